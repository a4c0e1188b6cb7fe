"""The layers that lie on the actual ground: ice, wet ground, beds, the sea's floor and shores."""

import numpy as np

from worldgen.compute.arrays import PointValues, Raster
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import exact_kernel
from worldgen.compute.pointwise import greater, lesser, pointwise, ramp
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.hills import Texture
from worldgen.surface.zoom.layers import ACTUAL, Cover, Layers
from worldgen.surface.zoom.site import Site
from worldgen.surface.zoom.structure import Structure
from worldgen.surface.zoom.traits import LAPSE_K_M, Traits
from worldgen.surface.zoom.valleys import Valleys

_SEA_HILLS, _SEA_HILLS_M, _SEA_HILL_WIDTH_M = 0.04, 60.0, 4000.0  # of the depth; at most; across
_WATERING_M3_S = 3.0  # a stream of this flow waters its floor by 70%
# Glaciers and shores are laid out by the first level whose cells are no wider than this.
_GLACIER_CELL_M, _SHORE_CELL_M = 400.0, 900.0
_DRY_GLACIER_K = 8.0  # how much colder a desert must be
_GLACIER_C = 7.5, -4.0  # the warmest month, from no ice in a valley to its full thickness
_GLACIER_M, _GLACIER_HALF_WIDTH_M = 110.0, 1100.0
_WARP_SLOPE, _WARP_CELL_M = 0.008, 4000.0  # the rise of flat beds over a cell, up to such cells
_OUTCROP_CELL_M = 320.0  # the first of the three levels that place them
# Crests stand out by so much more, at cells up to this width. Knobs, which rise less than the
# last share of a cell, are left alone.
_ARETE, _ARETE_CELL_M, _KNOB = 1.0, 1000.0, 0.1
_NO_ICE_M = -1e4


def first_cover(site: Site) -> Cover:
    cells = site.face, *site.cells.round().astype(int)
    return bare(site.planet.depth[cells], site.planet.is_water[cells].astype(np.float32))


def bare(depth: PointValues, offshore: PointValues) -> Cover:
    """With nothing laid on it yet."""
    none = np.zeros_like(offshore)
    return Cover(none + _NO_ICE_M, none, depth, offshore, none, none + 1, none, none)


def next_cover(
    site: Site,
    above: Cover,
    valleys: Valleys,
    reaches: reach.Reaches,
    texture: Texture,
    structure: Structure,
) -> Cover:
    cell_m = site.scale.cell_m / 2
    _water(above.riverside, valleys, reaches, cell_m)
    dip = (
        structure.anticline_m + _WARP_SLOPE * cell_m * (cell_m < _WARP_CELL_M) * texture.resistance
    )
    if _OUTCROP_CELL_M / 8 < cell_m <= _OUTCROP_CELL_M:
        above.outcrops[:] += 0.6 * texture.resistance
    return above._replace(depth=next_depth(above.depth, texture.bumps, cell_m), dip=above.dip + dip)


@exact_kernel
def _water(riverside: PointValues, valleys: Valleys, reaches: reach.Reaches, cell_m: float) -> None:
    floors, wet = np.empty(len(reaches)), np.empty(len(reaches))
    for k, row in enumerate(reaches):
        flow, floors[k] = row[reach.DISCHARGE], row[reach.FLOOR + ACTUAL] + 10
        # A floor far narrower than a cell is left to finer levels, and a far wider one is done.
        is_due = lesser(floors[k] / cell_m, 1.0) ** 2 * (floors[k] < 4 * cell_m)
        wet[k] = np.sqrt(flow / (flow + _WATERING_M3_S)) * is_due
    for i, k in enumerate(valleys.nearest):
        if k >= 0:
            near = ramp(valleys.distance_m[i] - floors[k], cell_m, -0.5 * cell_m)
            riverside[i] = greater(riverside[i], wet[k] * near)


@pointwise
def next_depth(depth: PointValues, bumps: PointValues, cell_m: float) -> PointValues:
    """With one more octave of hills on the sea's floor."""
    shown = cell_m / (cell_m + _SEA_HILL_WIDTH_M)
    return depth + lesser(_SEA_HILLS * depth, _SEA_HILLS_M) * shown * bumps


def spread(cover: Cover, layers: Layers, traits: Traits, columns: int, cell_m: float) -> None:
    """Fill in the layers that need a cell's neighbours, for a rectangle of cells."""
    height = (layers.bed + layers.relief).reshape(-1, columns)
    if cell_m < _ARETE_CELL_M and traits.ice.any():
        # Glaciers on both sides of a ridge whet it into an arete.
        crest = (height.ravel() - _blurred(height, 1)).clip(0)
        crest *= crest / (crest + _KNOB * cell_m)
        layers.bed[:] += _ARETE * traits.ice * crest * smoothstep(layers.upland, 0, cell_m)
    if _SHORE_CELL_M / 2 < cell_m <= _SHORE_CELL_M:
        cover.ashore[:] = _blurred(smoothstep(height, -0.5, 0.5), 5)
        change = np.hypot(*np.gradient(cover.ashore.reshape(-1, columns))).ravel()
        cover.shore_m[:] = 0.9 * cell_m / (change + 0.02)
    if _GLACIER_CELL_M / 2 < cell_m <= _GLACIER_CELL_M:
        # Ice is level across its valley, so it stands over the lowest ground nearby.
        ringed = np.pad(height, 1, "edge")
        beside = ringed[2:, 1:-1], ringed[:-2, 1:-1], ringed[1:-1, 2:], ringed[1:-1, :-2]
        floor = _blurred(np.minimum.reduce([height, *beside]), 1)
        cold = coldness(traits, floor) * smoothstep(layers.upland, _GLACIER_HALF_WIDTH_M, 0)
        cover.ice_top[:] = floor + _GLACIER_M * (2 * cold - 1 - 2 * np.square(np.square(1 - cold)))
    elif _GLACIER_CELL_M / 8 < cell_m <= _GLACIER_CELL_M:
        cover.ice_top[:] = _blurred(cover.ice_top.reshape(-1, columns), 4)


@pointwise
def coldness(traits: Traits, height: PointValues) -> PointValues:
    """From 0 where no glacier can lie at these heights, to 1 where it has its full thickness."""
    summer_c = traits.sea_level_summer - LAPSE_K_M * height + _DRY_GLACIER_K * traits.arid
    return ramp(summer_c, *_GLACIER_C) * ramp(traits.ice, 0.0, 0.6)


@exact_kernel
def _blurred(values: Raster, passes: int) -> PointValues:
    """Each pass adds half a cell squared to the variance, and spoils one ring at the border."""
    (rows, columns), values, down, quarter = (
        values.shape,
        values.copy(),
        values.copy(),
        np.float32(0.25),
    )
    for _ in range(passes):
        for y in range(rows):
            here, row = values[y], down[y]
            above, below = (values[y - 1], values[y + 1]) if 0 < y < rows - 1 else (here, here)
            for x in range(columns):
                row[x] = (above[x] + below[x] + (here[x] + here[x])) * quarter
        for y in range(rows):
            row, here = down[y], values[y]
            here[0], here[-1] = row[0], row[-1]
            for x in range(columns - 2):
                here[x + 1] = (row[x] + row[x + 2] + (row[x + 1] + row[x + 1])) * quarter
    return values.ravel()
