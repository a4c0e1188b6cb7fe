"""The ground at any points: one more carving, the landforms, and then the water."""

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.compute.pointwise import clip, pointwise, ramp
from worldgen.surface.zoom.cover import coldness
from worldgen.surface.zoom.debt import Debt
from worldgen.surface.zoom.hills import interfluve, plain_rise_m
from worldgen.surface.zoom.landforms import coasts, dunes, rock, volcanoes
from worldgen.surface.zoom.landforms.draft import Draft
from worldgen.surface.zoom.landforms.peaks import raise_peaks, under_ceiling
from worldgen.surface.zoom.layers import ACTUAL, Cover, Layers
from worldgen.surface.zoom.ramps import smoothstep
from worldgen.surface.zoom.reaches import AREA, DISCHARGE, START, Reaches, nodes
from worldgen.surface.zoom.site import Site, in_drawn_water
from worldgen.surface.zoom.surface import DRY, RIVER_CELLS, Ground, river_width_m
from worldgen.surface.zoom.valleys import MEAN_LIFT, VALLEY_KM2, carve
from worldgen.surface.zoom.water import Water, deepen, flood

_ICE_EDGE_M = 14.0
_FAN_SLOPE = 0.008, 0.03  # from silt to gravel


def sample(
    site: Site,
    above: Layers,
    rise: PointValues,
    cover: Cover,
    reaches: Reaches,
    rivers: Reaches,
    pixel_m: float,
    debt: Debt | None,
) -> Ground:
    """`rise` is that of `above.bed` over a cell, and `rivers` are those of `Tile`."""
    cell_m, peaks = site.scale.cell_m, site.planet.peaks
    valleys = carve(site.bins, reaches, above, ACTUAL, site.scale, True)
    # The finest valleys fade in as the pixels get small enough for them.
    shown = min(max(cell_m / pixel_m - 0.55, 0.6), 1)
    carved, level = (valleys.bed, valleys.upland, valleys.distance_m), (cell_m, plain_rise_m(site))
    height, slope, gravel, alluvium = _bare(
        above, rise, carved, site.water_level(ACTUAL), level, shown
    )
    if debt:
        height += debt.repayment(site, height, above.relief)
    draft = Draft(site, pixel_m, height, slope, above._replace(upland=valleys.upland), cover)
    draft.gravel, draft.alluvium = gravel, alluvium

    # A new landform on dry ground goes in this list.
    for lay in (rock.cut_beds, rock.dissolve, rock.roughen, _fill_glaciers):
        lay(draft)
    draft.height = under_ceiling(
        draft.height, site.traits.ceiling, site.traits.relief / 10, site.flank.out
    )
    dunes.heap_dunes(draft)
    draft.height = raise_peaks(draft.height, peaks, site.flank, cell_m / 2)[0]
    volcanoes.erupt(draft)
    coasts.cut_cliffs(draft)
    coasts.keep_land(draft)
    for guidance in site.guidance:  # no stream builds a spit there
        on = guidance.open_water
        draft.height[on] = np.minimum(draft.height[on], site.lake[0][on] - 1)
    standing = deepen(draft)
    coasts.build_shores(draft)
    coasts.grow_atolls(draft)
    np.minimum(draft.height, peaks.highest_m, out=draft.height)

    width_m = river_width_m(reaches[:, DISCHARGE])
    is_shown = (
        (width_m >= pixel_m) & (width_m <= RIVER_CELLS * cell_m) & (reaches[:, AREA] >= VALLEY_KM2)
    )
    wide = rivers[river_width_m(rivers[:, DISCHARGE]) >= pixel_m]
    shown_rivers = np.concatenate([wide, reaches[is_shown]])
    is_ashore = ~in_drawn_water(site.planet, nodes(shown_rivers, START))
    water = flood(draft, standing, shown_rivers[is_ashore])
    level, share = _wetted(draft.height, water, pixel_m)
    return Ground(
        draft.height,
        level,
        water.kind,
        share,
        draft.slope,
        cover.riverside,
        *(getattr(draft, name) for name in Ground._fields[6:]),
    )


@pointwise
def _bare(
    above: Layers,
    rise: PointValues,
    carved: tuple[PointValues, ...],
    water: PointValues,
    level: tuple[float, float],
    shown: float,
) -> tuple[PointValues, PointValues, PointValues, PointValues]:
    """The height and the slope before any landform, and the floors' gravel and alluvium."""
    (floor, upland, distance_m), (cell_m, plain_m) = carved, level
    height = above.bed + above.relief + (floor - above.bed - MEAN_LIFT * above.lift) * shown
    height += plain_m * interfluve(above.basin, distance_m / cell_m, height - water) * shown
    slope = np.sqrt(rise**2 + (above.lift / 2) ** 2 * (upland > 0)) / cell_m
    deposits = ramp(upland, cell_m / 2, -cell_m / 2) * ramp(slope, 0.3, 0.15)
    gravel = deposits * ramp(slope, *_FAN_SLOPE)
    return height, slope, gravel, deposits - gravel


@pointwise
def _wetted(height: PointValues, water: Water, pixel_m: float) -> tuple[PointValues, PointValues]:
    """`Ground.water_level` and `Ground.cover`."""
    share = 0.5 + water.shore_m / pixel_m
    return (
        (height, clip(share, 0.0, 0.5))
        if water.kind == DRY
        else (water.level, clip(share, 0.501, 1.0))
    )


def _fill_glaciers(draft: Draft) -> None:
    if not (thickness := (draft.cover.ice_top - draft.height).clip(0)).any():
        return
    thickness *= smoothstep(coldness(draft.traits, draft.cover.ice_top), 0, 0.8)
    thickness *= smoothstep(draft.height, 0, 20)
    # Its edges are steep, and so its top is convex.
    edge = _ICE_EDGE_M + 0.6 * draft.noise("icefalls", slice(None), 500, 5)
    draft.glacier = thickness + edge * np.tanh(thickness / _ICE_EDGE_M)
    draft.height += draft.glacier
    buried = smoothstep(draft.glacier, 0, 5)
    draft.slope += (np.minimum(draft.slope, 0.15) - draft.slope) * buried
    for deposit in (draft.alluvium, draft.gravel, draft.talus, draft.cliff):
        deposit *= 1 - buried
