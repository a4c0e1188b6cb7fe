"""How each level spends the relief that is left, and how rock varies it from place to place."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.surface.zoom.landforms.peaks import raise_peaks, under_ceiling
from worldgen.surface.zoom.layers import Layers
from worldgen.surface.zoom.ramps import near_scale, smoothstep
from worldgen.surface.zoom.site import Site
from worldgen.surface.zoom.structure import Structure
from worldgen.surface.zoom.traits import Traits, drowned_depth, in_climate, patchiness
from worldgen.surface.zoom.valleys import MEAN_LIFT, Valleys

# A level spends the first share of the remaining relief if its cells are far wider than a
# hillside, and the second if they are far narrower.
_COARSE_SHARE, _FINE_SHARE = 0.145, 0.78
_HILLSIDE_M, _HILLSIDE_RELIEF = 420.0, 1.7  # its length: so much, plus so many times the relief
_ICE_HILLSIDE = 0.3  # the share by which glaciers lengthen it
_STEEPENING = 0.5  # the slope that a lift adds, as a share of its rise over a cell
_REPOSE = 0.8  # the steepest even hillside
_EVEN, _EVEN_RELIEF_M = 0.92, (50.0, 600.0)  # the evenness of mountains, and the way to it
_HILL_CONVEXITY, _MOUNTAIN_CONVEXITY, _ICE_CONVEXITY = 0.45, 0.2, -0.4  # the last is added

# Levels with wider cells than this make districts. Each varies the relief by the first share,
# and the slopes' form by the second. Finer ones vary what little is left by the third.
_DISTRICT_M, _DISTRICT_RELIEF, _DISTRICT_FORM, _OUTCROP_RELIEF = 1000.0, 0.2, 0.15, 0.25
# Bumps as shares of the lift and of the rise over a cell, and of that rise on a shore.
_BUMP_LIFT, _BUMP_RISE, _BUMP_SHORE = 0.15, 0.06, 0.25
_CREEP_M = 25.0  # narrower bumps are smoothed away
_FOLD_LIFT, _MOUNTAIN_FOLDS = 0.6, 0.8  # as a share of the lift, and what high ranges lack of it
_PLAIN_M, _PLAIN_CELL_M = 1.6, 300.0  # how far a plain rises between the streams of such cells
_FRAY_CELLS = 0.45  # how far a level moves the edge of a plain
_PLAIN_RELIEF = 0.4  # the share of its relief that a plain keeps at each level
_COAST_RELIEF = 4.0  # the relief is at most so many times the bed's height over `drowned_depth`


class Texture(NamedTuple):
    """One octave of noise each, with a deviation of 1."""

    bumps: PointValues
    resistance: PointValues
    form: PointValues
    folds: PointValues  # drawn out along the strike


def texture_of(site: Site) -> Texture:
    scale, points, cell_m = site.scale, site.points, site.scale.cell_m
    folds = np.zeros(points.shape[1], np.float32)
    if cell_m > _DISTRICT_M and (site.traits.folding.any() or site.traits.faulting.any()):
        step = site.strike * (2 * cell_m / scale.radius_m)
        for k in range(-6, 7):
            folds += scale.noise("folds", points + k * step, 4.5 * cell_m) / 3.7
    resistance, form = (scale.noise(name, points, 6 * cell_m) for name in ("resistance", "form"))
    return Texture(bumps_of(site), resistance, form, folds)


def bumps_of(site: Site) -> PointValues:
    return site.scale.noise("bumps", site.points, 4 * site.scale.cell_m)


def first_layers(site: Site, ground: int) -> Layers:
    """The layers of the world's own cells."""
    planet, traits = site.planet, in_climate(site.traits, ground)
    cells, none = (site.face, *site.cells.round().astype(int)), np.zeros_like(traits.relief)
    convexity = _HILL_CONVEXITY + (_MOUNTAIN_CONVEXITY - _HILL_CONVEXITY) * traits.mountain
    # Flat beds keep a level top, and ice leaves granite in domes.
    rounded = np.maximum(traits.plateau, traits.crystalline * traits.ice)
    layers = Layers(
        bed=planet.bed[ground][cells],
        relief=planet.relief[ground][cells],
        reserve=planet.relief[ground][cells],
        lift=none,
        steepness=none,
        evenness=_EVEN * smoothstep(traits.relief, *_EVEN_RELIEF_M) * (1 - 0.7 * rounded),
        convexity=convexity + _ICE_CONVEXITY * traits.ice,
        upland=none + site.scale.cell_m,
        basin=planet.basin[cells],
    )
    return _with_lift(site, layers, site.scale.cell_m, ground)


def next_layers(
    site: Site,
    above: Layers,
    rise: PointValues,
    valleys: Valleys,
    texture: Texture,
    structure: Structure,
    ground: int,
) -> Layers:
    """The layers of cells half as wide as the site's. `rise` is `above.bed`'s over a cell."""
    traits, cell_m = site.traits, site.scale.cell_m / 2
    district = cell_m / (cell_m + _DISTRICT_M)
    folded = np.maximum(traits.folding, traits.faulting)
    folds = folded * texture.folds
    resistance = (1 - folded / 2) * texture.resistance + folds

    # While cells are wide, a plain may still gain outliers, and a range basins.
    basin = (2 - district) * above.basin.clip(-3, 3) + _FRAY_CELLS * (0.5 + district) * resistance
    basin = np.minimum(basin, structure.range_m / cell_m + 0.5)
    upland = _with_basins(valleys.upland, basin, cell_m)
    change = _DISTRICT_RELIEF * district * resistance
    change += _OUTCROP_RELIEF * (1 - district) * texture.form
    folds *= 1 - _MOUNTAIN_FOLDS * traits.mountain
    # Noise wider than two of the world's cells would move their means.
    local = min(site.planet.scale.cell_m / (8 * cell_m), 1) ** 1.5
    change *= local * patchiness(traits)
    kept = np.exp(change - np.square(change) / 2)
    levelled = (1 - _PLAIN_RELIEF) * local * smoothstep(upland, 0, -1.5 * cell_m)
    kept *= (1 - levelled) * (1 - structure.spent)
    kept *= 1 - _share(in_climate(traits, ground), 2 * cell_m)
    relief = above.relief * kept

    bumps = _BUMP_LIFT * above.lift + _BUMP_RISE * cell_m / (cell_m + _CREEP_M) * rise
    bumps = bumps * texture.bumps + _FOLD_LIFT * district * above.lift * folds
    on_shore = 1 / (1 + np.square((valleys.bed - site.water_level(ground)) / (rise + 0.01)))
    bed = valleys.bed + local * bumps * smoothstep(upland, -cell_m, cell_m)
    bed += _BUMP_SHORE * district * on_shore * rise * texture.bumps
    # No bump digs a hole for the sea inland.
    bed += (np.minimum(valleys.bed, valleys.bed / 2) - bed).clip(0) * traits.inland**8

    # A plain by the shore is filled as it is levelled, or the sea would drown it.
    freeboard = valleys.bed + above.relief - site.water_level(ground)
    bed += (levelled * above.relief - abs(freeboard) / 2).clip(0) * smoothstep(basin, 1, 0)
    bed += interfluves(site, basin, valleys, bed + relief - site.water_level(ground))
    bed += structure.rise * above.relief * smoothstep(valleys.upland, -cell_m, 0)
    bed += np.minimum(structure.apron_m, freeboard.clip(0) / 2)

    height = bed + relief
    for guidance in site.guidance:
        kept *= guidance.follow(height, relief, site.water_level(ground), cell_m)
    # The ridges to come stand as far above the mean as their valleys lie below it, and even
    # slopes will carry them higher.
    to_come = relief + above.steepness * cell_m / 2
    height = under_ceiling(height + to_come, traits, site.flank, district / 4) - to_come
    height, cone = raise_peaks(height, site.planet.peaks, site.flank, cell_m)
    kept *= 1 - 0.6 * cone
    form = _DISTRICT_FORM * district * texture.form
    layers = above._replace(
        bed=height - above.relief * kept,
        reserve=above.reserve * kept,
        # Where gorges have made the ground steeper, its spurs and crests follow.
        steepness=above.steepness + (rise / (2 * cell_m) - above.steepness).clip(0) / 2,
        evenness=(above.evenness + form).clip(0, 0.95),
        convexity=(above.convexity - form).clip(-1, 1),
        upland=upland,
        basin=basin,
    )
    return _with_lift(site, layers, cell_m, ground)


def interfluves(
    site: Site, basin: PointValues, valleys: Valleys, freeboard: PointValues
) -> PointValues:
    """The little that a plain rises between one level's streams, in m."""
    cell_m = site.scale.cell_m
    rise_m = (
        _PLAIN_M
        * near_scale(cell_m, _PLAIN_CELL_M) ** 0.5
        * smoothstep(valleys.distance_m, 0, 2 * cell_m)
    )
    return rise_m * smoothstep(basin, 1, 0) * smoothstep(freeboard, 0, _PLAIN_M)


def _with_basins(upland: PointValues, basin: PointValues, cell_m: float) -> PointValues:
    """`basin` stops at 3, so it tells the distance to a plain only when it is well under that."""
    return np.minimum(
        upland, cell_m * np.where(basin < 1, basin, np.square(np.square(np.square(basin))))
    )


def _with_lift(site: Site, layers: Layers, cell_m: float, ground: int) -> Layers:
    """The layers with what the next level is to raise."""
    traits = in_climate(site.traits, ground)
    above_water = _COAST_RELIEF * (layers.bed - site.water_level(ground) + drowned_depth(traits))
    headroom = (traits.ceiling - layers.bed) / 2
    relief = np.minimum(layers.reserve, np.minimum(above_water, headroom).clip(0))
    lift = relief * _share(traits, cell_m) / MEAN_LIFT
    steepness = np.minimum(layers.steepness + _STEEPENING / cell_m * lift, _REPOSE)
    return layers._replace(relief=relief, lift=lift, steepness=steepness)


def _share(traits: Traits, cell_m: float) -> PointValues:
    """Of the remaining relief, what the streams of a level spend."""
    hillside_m = (_HILLSIDE_M + _HILLSIDE_RELIEF * traits.relief) * (1 + _ICE_HILLSIDE * traits.ice)
    coarse = _COARSE_SHARE * (1 - traits.faulting)  # faults, and not streams, part those ranges
    return coarse + (_FINE_SHARE - coarse) / (1 + np.square(cell_m / hillside_m))
