"""The ground at any points: one more carving, the landforms, and then the water."""

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.pointwise import clip, pointwise, ramp
from worldgen.surface.zoom.cover import coldness
from worldgen.surface.zoom.debt import Debt
from worldgen.surface.zoom.hills import interfluve, plain_rise_m
from worldgen.surface.zoom.landforms import coasts, dunes, rock, volcanoes
from worldgen.surface.zoom.landforms.draft import Draft, where
from worldgen.surface.zoom.landforms.peaks import raise_peaks, under_ceiling
from worldgen.surface.zoom.layers import ACTUAL, Cover, Layers
from worldgen.surface.zoom.reaches import AREA, DISCHARGE, START, Reaches, nodes
from worldgen.surface.zoom.site import Site, in_drawn_water
from worldgen.surface.zoom.surface import DRY, RIVER_CELLS, UNIT_WIDTH_M, Ground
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
    draft.height = raise_peaks(draft.height, site.flank, cell_m / 2)[0]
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

    water = flood(draft, standing, _rivers_shown(site, reaches, rivers, pixel_m))
    water_level, share = _wetted(draft.height, water, pixel_m)
    return Ground(
        draft.height,
        water_level,
        water.kind,
        share,
        draft.slope,
        cover.riverside,
        *(getattr(draft, name) for name in Ground._fields[6:]),
    )


def _rivers_shown(site: Site, reaches: Reaches, rivers: Reaches, pixel_m: float) -> Reaches:
    """Those that are at least a pixel wide."""
    least, most = (
        np.square(each / UNIT_WIDTH_M) for each in (pixel_m, RIVER_CELLS * site.scale.cell_m)
    )
    narrow = reaches[reaches[:, DISCHARGE] >= least]
    narrow = narrow[(narrow[:, DISCHARGE] <= most) & (narrow[:, AREA] >= VALLEY_KM2)]
    shown = np.concatenate([rivers[rivers[:, DISCHARGE] >= least], narrow])
    return shown[~in_drawn_water(site.planet, nodes(shown, START))]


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
    if water.kind == DRY:
        return height, clip(share, 0.0, 0.5)
    return water.level, clip(share, 0.501, 1.0)


def _fill_glaciers(draft: Draft) -> None:
    if not draft.site.most.ice or (on := where(draft.cover.ice_top - draft.height)) is None:
        return
    top, ground, slope = draft.cover.ice_top[on], draft.height[on], draft.slope[on]
    cold = smoothstep(coldness(draft.traits, draft.cover.ice_top)[on], 0, 0.8)
    thickness = (top - ground) * cold * smoothstep(ground, 0, 20)
    # Its edges are steep, and so its top is convex.
    edge = _ICE_EDGE_M + 0.6 * draft.noise("icefalls", on, 500, 5)
    draft.glacier[on] = thickness = thickness + edge * np.tanh(thickness / _ICE_EDGE_M)
    draft.height[on], buried = ground + thickness, smoothstep(thickness, 0, 5)
    draft.slope[on] = slope + (np.minimum(slope, 0.15) - slope) * buried
    for deposit in (draft.alluvium, draft.gravel, draft.talus, draft.cliff):
        deposit[on] *= 1 - buried
