"""Bare rock: cliffs and benches along the beds, crags, and karst."""

from functools import lru_cache

import numpy as np

from worldgen.compute.arrays import Array, Indices
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import inlined, kernel
from worldgen.compute.pointwise import greater, lesser, pointwise, ramp, tanh
from worldgen.surface.zoom.landforms.draft import Draft, add_cover, where
from worldgen.surface.zoom.landforms.peaks import VOLCANO
from worldgen.surface.zoom.traits import Traits

_FORMATION_M, _BED_M = 170.0, 27.0  # the usual height of one cliff with its slope and its bench
_CYCLES, _PARTS = 16, 48  # after which the pile of beds repeats
# Where a part starts, how far the steps raise that height, and the growth of that rise with height.
_START, _RISE, _GAIN = range(3)
# A cycle's slope, cliff and bench: their shares of its height, unweathered and weathered.
_SMOOTH, _STEPPED = (0.5, 0.07, 0.43), (0.44, 0.5, 0.06)
_HUMID_STEPS, _FOLDED_STEPS = 0.3, 0.25  # the shares of that weathering which other beds show
_REPOSE = 0.6  # the slope of scree; crags stand where the ground is steeper
_CRAG_M, _CRAG_ROUGHNESS = 260.0, 0.045  # the widest, and their height as a share of their width
_HUMMOCK_M, _HUMMOCK_HEIGHT_M = 90.0, (0.06, 0.6)  # the widest; on a plain, and on scree
_KARST_PATCH_M = 9000.0
_TOWER_M, _TOWER_SPACING_M, _TOWER_RELIEF_M = 190.0, 420.0, 150.0  # the last gives them full height
_SINKHOLE_M, _SINKHOLE_SPACING_M = 22.0, 170.0


def cut_beds(draft: Draft) -> None:
    """Hard beds stand in cliffs, with a bench above. The heights keep their order, and so drain."""
    traits, flank = draft.traits, draft.site.flank
    draft.stratum = draft.height + draft.cover.dip
    ground = draft.height, draft.slope, draft.upland, draft.cover.outcrops
    exposed = _exposure(ground, traits, flank.kind, flank.out)
    for cycle_m in (_FORMATION_M, _BED_M):
        strength = _steps_shown(exposed, traits.relief, draft.slope, draft.pixel_m, cycle_m)
        if (on := np.flatnonzero(strength > 0)).size:
            changed = draft.height, draft.slope, draft.talus, draft.cliff
            pile = _pile(draft.site.scale.seed, cycle_m)
            _step(on, changed, strength, draft.cover.dip, draft.upland, pile, draft.pixel_m / 3)


@kernel
def _step(
    on: Indices,
    changed: tuple[Array, Array, Array, Array],
    strength: Array,
    dip: Array,
    upland: Array,
    pile: Array,
    half_pixel_m: float,
) -> None:
    height, slope, talus, cliff = changed
    for i in on:
        place, half_m = np.float64(height[i] + dip[i]), half_pixel_m * slope[i]
        # The mean of a pixel's two halves, or a thin cliff would show as a row of dots.
        rise = (_in_pile(pile, place + half_m)[0] + _in_pile(pile, place - half_m)[0]) / 2
        room, (_, part) = greater(lesser(upland[i], height[i]), 1e-3), _in_pile(pile, place)
        share = rise * strength[i] / room
        height[i] += room * tanh(share)
        slope[i] *= 1 + pile[part, _GAIN] * strength[i] / (1 + share * share)
        bare = strength[i] * ramp(slope[i], _REPOSE / 4, _REPOSE)
        talus[i] = greater(talus[i], bare * (part % 3 == 0))
        cliff[i] = greater(cliff[i], bare * (part % 3 == 1))


@inlined
def _in_pile(pile: Array, height: float) -> tuple[float, int]:
    """How far the steps raise a height, and the part that it lies in."""
    height -= np.floor(height / pile[_PARTS, _START]) * pile[_PARTS, _START]
    part = 0
    for halving in range(6):
        step = 32 >> halving
        part += step * (pile[np.uint64(min(part + step, _PARTS)), _START] < height)
    part = min(part, _PARTS - 1)
    return pile[part, _RISE] + pile[part, _GAIN] * (height - pile[part, _START]), part


@pointwise
def _exposure(ground: tuple[Array, ...], traits: Traits, peak_kind: Array, out: Array) -> Array:
    """From 0 to 1: how fully the beds weather into steps."""
    height, slope, upland, outcrops = ground
    ledges = ramp(slope, _REPOSE / 2, _REPOSE) * ramp(outcrops, 0.0, 1.0)
    exposed = _FOLDED_STEPS * (1 - traits.plateau) * (1 - traits.crystalline / 2) * ledges
    exposed += traits.plateau * (_HUMID_STEPS + (1 - _HUMID_STEPS) * traits.arid)
    exposed *= (upland > 0) * (height > 0) * (1 - traits.dunes)
    return exposed * (ramp(out, 0.5, 1.0) if peak_kind == VOLCANO else 1.0)


@pointwise
def _steps_shown(
    exposed: Array, relief: Array, slope: Array, pixel_m: float, cycle_m: float
) -> Array:
    """Steps closer than the pixels blend into a slope."""
    is_apart = ramp(slope * pixel_m, cycle_m / 2, cycle_m / 6)
    return exposed * ramp(relief, cycle_m / 3, cycle_m) * is_apart


@lru_cache(maxsize=8)
def _pile(seed: int, cycle_m: float) -> Array:
    """A row for each part of each cycle, and one for the pile's top."""
    cycles = cycle_m * (0.5 + np.random.default_rng([seed, int(cycle_m)]).random(_CYCLES))
    smooth, stepped = (
        np.cumsum([0, *np.outer(cycles, shares).ravel()]) for shares in (_SMOOTH, _STEPPED)
    )
    rises = stepped - smooth
    gains = np.append(np.diff(rises) / np.diff(smooth), 0)
    return np.stack([smooth, rises - rises.min(), gains], axis=1, dtype=np.float32)


def roughen(draft: Draft) -> None:
    """Crags where no soil holds, scree below them, and hummocks everywhere else."""
    steep = smoothstep(draft.slope, 0, _REPOSE)
    if draft.shows(_CRAG_M) and (on := where(draft.slope - _REPOSE)) is not None:
        bare = smoothstep(draft.slope[on], _REPOSE, 1) * draft.off_floor[on]
        bare *= smoothstep(draft.cover.outcrops[on], -0.5, 1)
        for width_m in (_CRAG_M / 2**octave for octave in range(6)):
            if shown := draft.shows(width_m):
                ridges = 1 - abs(draft.noise("crags", on, width_m, 1))
                draft.height[on] += (
                    ridges
                    * bare
                    * (_CRAG_ROUGHNESS * width_m * shown * (width_m / _CRAG_M) ** (1 / 6))
                )
        add_cover(draft.cliff, on, bare)
    scree = np.square(np.square(steep)) * draft.traits.mountain
    draft.talus = np.maximum(draft.talus, scree) * (1 - draft.cliff)
    if draft.shows(_HUMMOCK_M):
        least_m, most_m = _HUMMOCK_HEIGHT_M
        size_m = (least_m + most_m * np.sqrt(steep)) * (1 - draft.traits.dunes)
        size_m *= smoothstep(abs(draft.height), 0, 2)
        draft.height += size_m * draft.noise("hummocks", slice(None), _HUMMOCK_M, 4)


def dissolve(draft: Draft) -> None:
    """Wet limestone stands in towers where it is hot, and is pitted with sinkholes elsewhere."""
    traits, shown = draft.traits, draft.shows(_TOWER_SPACING_M)
    if not shown or (on := where(traits.karst - 1 / 4)) is None:
        return
    share = smoothstep(
        traits.karst[on] * (1 + draft.noise("karst", on, _KARST_PATCH_M, 3) / 4), 1 / 3, 1
    )
    share *= smoothstep(traits.karst[on], 1 / 4, 1 / 2) * draft.off_floor[on]
    share *= smoothstep(draft.height[on], -_SINKHOLE_M, 0)
    # Where the limestone is nearly gone, and beside rivers, only the widest towers are left.
    cone = draft.cones(on, _TOWER_SPACING_M)[0] * (
        1 + draft.noise("towers", on, _TOWER_SPACING_M / 2, 4) / 8
    )
    flank = (2 * (cone - 1 + share) - 1 / 4).clip(0, 1)
    size_m = (
        _TOWER_M * shown * traits.towers[on] * smoothstep(traits.relief[on], 0, _TOWER_RELIEF_M)
    )
    draft.height[on] += size_m * flank * (2 - flank)
    steep = size_m * (flank > 0) * (1 - flank) * (4 / _TOWER_SPACING_M)
    draft.slope[on] = np.hypot(draft.slope[on], steep)
    add_cover(draft.cliff, on, smoothstep(steep, _REPOSE, 2))
    if shown := draft.shows(_SINKHOLE_SPACING_M):
        cone = draft.cones(on, _SINKHOLE_SPACING_M, 2 / 3)[0]
        pit = smoothstep(
            cone * (1 + draft.noise("sinkholes", on, _SINKHOLE_SPACING_M, 2) / 8), 0, 1
        )
        depth_m = np.minimum(_SINKHOLE_M, draft.height[on].clip(0) / 2) * (1 - traits.towers[on])
        draft.height[on] -= (
            depth_m * pit * share * shown * smoothstep(draft.cover.outcrops[on], -2, 0)
        )
