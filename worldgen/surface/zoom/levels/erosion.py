"""One level's new valleys and ridges, between the streams of the levels above.

Water is routed over the parents' ground. The heights are then built up again from the streams,
along its ways, with slopes that ease as the water gathers (Flint's law). What that leaves of the
parents' mean height goes back on the hills.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.sphere.drainage.routing import fill
from worldgen.surface.zoom.levels import reaches as reach
from worldgen.surface.zoom.levels.drainage import accumulate, cut_dams, outlets, route
from worldgen.surface.zoom.levels.groundwork import Groundwork
from worldgen.surface.zoom.levels.layers import Layers
from worldgen.surface.zoom.levels.patch import Patch
from worldgen.surface.zoom.levels.valleys import Valleys

_STREAM_CELLS = 6.5  # the catchment at which a stream starts
_JOLT = 0.45  # how far chance turns the water, as a share of a cell's fall
_DROWNED, _FJORD = 0.12, 0.5  # rivers cut below the sea by this share of the relief; ice, further

# The share of the relief that a hillside climbs in a cell, above the grain and below it.
_COARSE_CLIMB, _FINE_CLIMB = 0.15, 0.7
_CATCH_UP = 1.3  # how much sooner a plateau's valley side reaches the top
_CONCAVITY = 0.5  # Flint's exponent, for rivers
_GULLY_CONCAVITY = 0.6  # the share of it that gullies have
_GULLY_M, _ICE_GULLY_M = 100.0, 250.0  # the side of the least catchment that cuts one; ice adds
_SCREE = 0.42  # a hillside this steep has half the concavity, since it slides as fast as it is cut
_EVENNESS = 0.95  # how nearly a district's hillsides share one slope
_EVEN_SLOPE = 0.1  # if they are well steeper than this
_HARDNESS = 0.35  # how much the rock varies a slope
_REPOSE, _CRAG = 0.78, 1.12  # the steepest hillside, and the steepest step between cells
_FAN = 0.03  # the steepest slope at the foot of the hills

_SHALLOWING = 0.55  # the share of the relief by which the least stream lies above a large one
_DEEPEST = 1.2  # no bed lies more times the relief below its cell, beside what the slope adds
_HIGHEST = 0.65  # nor does a level raise a summit by more
_KEPT_RELIEF = 0.85  # at each level above the grain
_RESTORING_PASSES = 4  # of blur, over which the mean is given back
_LEAST_HILLS = 0.5  # the share of the ground nearby that must be hills, to take it all
_CREST_CELLS2 = 0.15  # the variance of the finest ridge's profile, in cells squared
_EMBAYMENT_CELLS = 0.5  # how far a plain runs up a valley at each level
_SECONDS_A_YEAR = 3.156e7


class Flow(NamedTuple):
    order: Array  # the cells that are no outlets, each after its receiver
    receiver: Array
    is_outlet: Array
    on_bank: Array  # takes its height from the stream beside it
    step: Array  # cells to the receiver, or to that stream
    cells: Array  # the catchment
    outlet: Array  # where its water leaves the free cells
    base: Array  # m: the level from which an outlet or a bank rises


def drain(patch: Patch, work: Groundwork, near: Valleys, catch: Array | float) -> Flow:
    """`catch` is the share of each cell that counts towards a stream."""
    ground, is_wet, is_pinned = work.ground, work.is_wet, work.is_pinned
    climb = ground.relief * _climb(work)
    jolt = _JOLT * (work.tilt + climb) + 1e-3
    way = np.where(is_wet, ground.lake - jolt, ground.height) + jolt * work.dice[0]
    way = np.where(is_pinned, np.maximum(near.level, ground.height - climb), way)
    is_outlet = is_wet | is_pinned | patch.border()
    least_rise = jolt * (0.3 + 0.25 * work.dice[1])
    order, receiver, step = route(
        patch.neighbours, patch.spans, patch.nearness(), way, least_rise, is_outlet
    )
    # Sums of 256ths are exact, in whatever order a tile adds them.
    cells = accumulate(order, receiver, np.round(catch * (256 + 77 * work.dice[1])) / 256)

    on_bank = is_pinned.take(receiver) & (near.reach >= 0)
    step = np.where(on_bank, (near.distance / patch.cell_m).clip(0, 2), step)
    drowned = (_DROWNED + _FJORD * ground.ice) * ground.relief * work.rock * (ground.lake == 0)
    base = np.where(is_wet, ground.lake - drowned, np.where(on_bank, near.level, ground.height))
    return Flow(order, receiver, is_outlet, on_bank, step, cells, outlets(order, receiver), base)


def _climb(work: Groundwork) -> Array:
    return (_COARSE_CLIMB + (_FINE_CLIMB - _COARSE_CLIMB) * work.resolved) * work.hilly


def cut_beds(patch: Patch, work: Groundwork, flow: Flow) -> Array:
    """The height of the lowest ground in each cell."""
    ground, rock, cell_m = work.ground, work.rock, patch.cell_m
    mean_tilt = patch.blur(work.tilt * rock, 3) / (patch.blur(rock, 3) + 0.05)
    gully_m = _GULLY_M * (1 + ground.rounding) + _ICE_GULLY_M * ground.ice
    gullied = cell_m**2 / (cell_m**2 + np.square(gully_m))
    size = 1 + np.maximum(flow.cells - 1, 0) * gullied * ~flow.is_outlet
    riverine = _GULLY_CONCAVITY + (1 - _GULLY_CONCAVITY) * cell_m / (cell_m + 0.3 * work.grain)
    concavity = _CONCAVITY * riverine / (1 + np.square(mean_tilt / (_SCREE * cell_m)))
    ease = 1 / (1 + 2 * concavity * (np.sqrt(size) - 1))  # nearly size ** -concavity

    run = flow.step * ease * (1 + _HARDNESS * work.hardness * work.fresh).clip(0.3, 2)
    even = _EVENNESS * work.resolved * rock * (1 - ground.rounding)
    even *= work.fresh * mean_tilt / (mean_tilt + _EVEN_SLOPE * cell_m) + 0.25 * (1 - work.fresh)
    climb = _climb(work)
    foot = smoothstep(ground.upland, -3, -1.5) * (1 - rock)
    # Hard rock stands in cliffs, and debris eases the slope above a valley's floor.
    repose = _REPOSE * (1 + _HARDNESS * work.hardness).clip(0.5, 2)
    repose *= 0.6 + 0.4 * smoothstep(ground.upland, 0, 3)
    # Only ice cuts far below the sea.
    deepest = np.minimum(ground.relief, 0.9 * abs(ground.height) + ground.ice * ground.relief)
    lowest = ground.height - _DEEPEST * ground.relief - 2 * work.resolved * work.tilt
    return _rise(
        flow.order,
        flow.receiver,
        flow.on_bank,
        flow.base,
        height=np.where(work.is_wet, ground.lake, ground.height),
        follow=(1 - even) * (1 - (1 - ease) * rock),
        climb=(climb * ground.relief * (1 - ground.rounding) + even * mean_tilt) * run,
        catch_up=np.minimum(_CATCH_UP * climb * run, 1) * ground.rounding,
        depth=deepest * work.hilly * (1 - _SHALLOWING * ease),
        cutting=(1 - work.resolved) * rock,
        most=flow.step * cell_m * (_FAN + repose * np.square(1 - foot)),
        rim=np.maximum(work.rim, lowest),
    )


@kernel
def _rise(
    order: Array,
    receiver: Array,
    on_bank: Array,
    base: Array,
    height: Array,
    follow: Array,
    climb: Array,
    catch_up: Array,
    depth: Array,
    cutting: Array,
    most: Array,
    rim: Array,
) -> Array:
    """Beds in metres, from the outlets up.

    A bed rises over its receiver's by the share `follow` of the rise in `height`, by `climb`, and
    by the share `catch_up` of its depth, but by no more than `most`. It then cuts the share
    `cutting` of the way to `depth` under the height, and keeps above `rim`.
    """
    bed = base.copy()
    for cell in range(bed.size):
        if on_bank[cell] and receiver[cell] == cell:
            bed[cell] += min(
                climb[cell] + catch_up[cell] * max(height[cell] - base[cell], 0), most[cell]
            )
    for cell in order:
        below = receiver[cell]
        start = base[cell] if on_bank[cell] else bed[below]
        rise = max(follow[cell] * (height[cell] - height[below]), 1e-5 * most[cell])
        rise += climb[cell] + catch_up[cell] * max(height[below] - start, 0)
        rise -= cutting[cell] * min(max(start + rise + depth[cell] - height[cell], 0), 0.85 * rise)
        bed[cell] = max(start + min(rise, most[cell]), rim[cell])
    return bed


def raise_hills(patch: Patch, work: Groundwork, near: Valleys, flow: Flow, bed: Array) -> Array:
    """Each cell's mean height: the beds, with what they owe the parents given back."""
    ground, is_dry, is_free = work.ground, ~work.is_wet, ~work.is_pinned
    owed = patch.blur((ground.height - bed) * is_dry, _RESTORING_PASSES)
    base = flow.base.take(flow.outlet)
    # A valley that the cells can show keeps its floor, and its sides take the more.
    above = np.maximum(bed - base, 0)
    usual = patch.blur(above, 2)
    share = work.hilly * is_dry * (1 + work.resolved * (above - usual) / (above + usual + 1e-6))
    # What the hills nearby cannot take stays on the plain, as a terrace.
    hills = patch.blur(share, _RESTORING_PASSES)
    terrace = np.maximum(1 - hills / _LEAST_HILLS, 0) * (1 - work.resolved * work.is_pinned)
    given = owed * (share / np.maximum(hills, _LEAST_HILLS) + terrace)
    highest = ground.height + _HIGHEST * (ground.relief + work.resolved * work.tilt)
    height = np.minimum(bed + np.maximum(given, -0.7 * above), highest)
    height = np.where(is_dry, height, ground.lake)

    creep = np.maximum(1 - work.fresh, (1 - work.rock) * (ground.upland < -1.5))
    height += (patch.blur(height) - height) * creep * (is_free & is_dry)
    # Long cells hold finer ridges one way than the other, which would show as a grain.
    height = np.where(is_free & is_dry, patch.evened(height, _CREST_CELLS2), height)
    height = np.maximum(np.minimum(patch.slumped(height, _CRAG), near.ceiling), work.rim)
    # A stream that comes out above a plain builds a fan under itself.
    fan = near.level - np.maximum(near.distance, 0) * (_FAN + work.rock * is_free)
    height = np.maximum(height, np.where(near.reach >= 0, fan, height))
    height = np.where(is_dry, height, ground.height)
    fill(flow.order, flow.receiver, height)
    return height


def keep_means(
    patch: Patch, work: Groundwork, flow: Flow, height: Array, wanted: Array, family: Array
) -> Array:
    """The heights, with each family of cells brought back to the mean that `wanted` has."""
    is_dry = ~work.is_wet
    floor = np.minimum(flow.base.take(flow.outlet), height)
    floor = np.maximum(floor, np.minimum(height, work.ground.lake + 0.1 * abs(height)))
    weight = is_dry * (work.hilly + 1) / 2
    weights = np.maximum(np.bincount(family, weight), 2)
    for passes in (2, 1, 1, 0):
        owed = np.bincount(family, wanted - np.maximum(height, work.ground.lake)) / weights
        given = patch.blur(owed.astype(np.float32)[family], passes)
        before, height = height, np.maximum(height + weight * given, floor)
        # A bank that rose too far would dam the plateau behind it, and lift all of that.
        cut_dams(flow.order, flow.receiver, height, before)
        fill(flow.order, flow.receiver, height)
    return height


def finish(
    patch: Patch,
    work: Groundwork,
    near: Valleys,
    flow: Flow,
    bed: Array,
    height: Array,
    reaches: Array,
    is_core: Array,
) -> tuple[Layers, Array]:
    """The level's layers, and the new reaches of the streams that end in its core."""
    ground, is_wet, (order, receiver) = work.ground, work.is_wet, flow[:2]
    # On a plain a new stream runs near the surface, whatever was given back there.
    incised = np.maximum(height - bed, 0) * np.maximum(work.rock, 0.1)
    nodes, level = patch.points.copy(), np.where(is_wet, bed, height - incised)
    pinned = np.flatnonzero(work.is_pinned)
    reach.snap(reaches, pinned, near.reach, near.along, nodes, level)
    fill(order, receiver, level)

    is_stream = (flow.cells >= _STREAM_CELLS) & ~flow.is_outlet
    area_km2 = flow.cells * (patch.cell_m / 1000) ** 2
    discharge = accumulate(order, receiver, ground.runoff * (patch.cell_m**2 / _SECONDS_A_YEAR))
    starts = np.flatnonzero(is_stream & is_core.take(flow.outlet))
    born = reach.from_cells(
        starts, receiver, flow.is_outlet, is_wet, nodes, level, area_km2, discharge, ground.ice
    )

    unseen = patch.blur(np.maximum(height - bed, 0) * ~is_wet)
    return handed_down(work, height, unseen, is_stream | work.is_pinned), born


def handed_down(
    work: Groundwork, height: Array, unseen: Array | float, has_stream: Array
) -> Layers:
    """`unseen` is how far the level's beds lie below its heights, in m."""
    ground, inland = work.ground, np.where(has_stream, np.float32(-1), np.float32(0.6))
    return ground._replace(
        height=height,
        lake=ground.lake * work.is_wet,
        relief=ground.relief * _KEPT_RELIEF * (1 - work.resolved) + unseen * work.resolved,
        upland=ground.upland + _EMBAYMENT_CELLS * inland,
    )
