"""How each level spends the relief that is left, and how rock varies it from place to place."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import Scalar, exact_inlined
from worldgen.compute.pointwise import clip, exp, greater, lesser, pointwise, ramp
from worldgen.surface.zoom.landforms.peaks import Flank, raise_peaks, under_ceiling
from worldgen.surface.zoom.layers import Layers
from worldgen.surface.zoom.noise import near_scale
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
    if cell_m > _DISTRICT_M and site.most.folding + site.most.faulting:
        on = np.flatnonzero(site.traits.folding + site.traits.faulting > 0)
        folded, step = points.take(on, 1), site.strike.take(on, 1) * (2 * cell_m / scale.radius_m)
        taps = (scale.noise("folds", folded + k * step, 4.5 * cell_m) for k in range(-6, 7))
        folds[on] = sum(taps) / 3.7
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
    return _with_lift(layers, traits, site.water_level(ground), site.scale.cell_m)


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
    traits, cell_m = in_climate(site.traits, ground), site.scale.cell_m / 2
    # Noise wider than two of the world's cells would move their means.
    local = min(site.planet.scale.cell_m / (8 * cell_m), 1) ** 1.5
    water, carved = site.water_level(ground), (valleys.bed, valleys.upland, valleys.distance_m)
    level = cell_m, local, plain_rise_m(site)
    new = _weathered(above, rise, carved, traits, texture, structure, water, level)
    for guidance in site.guidance:
        new.kept[:] *= guidance.follow(new.height, new.relief, water, cell_m)
    return _finished(above, new, rise, texture.form, traits, site.flank, water, cell_m)


class _Weathered(NamedTuple):
    height: PointValues  # the mean
    relief: PointValues  # these are as in `Layers`
    upland: PointValues
    basin: PointValues
    kept: PointValues  # the share of the last level's relief


@pointwise
def _weathered(
    above: Layers,
    rise: PointValues,
    carved: tuple[PointValues, ...],
    traits: Traits,
    texture: Texture,
    structure: Structure,
    water: PointValues,
    level: tuple[float, float, float],
) -> _Weathered:
    (floor, old_upland, distance_m), (cell_m, local, plain_m) = carved, level
    district = cell_m / (cell_m + _DISTRICT_M)
    folded = greater(traits.folding, traits.faulting)
    folds = folded * texture.folds
    resistance = (1 - folded / 2) * texture.resistance + folds

    # While cells are wide, a plain may still gain outliers, and a range basins.
    basin = (2 - district) * clip(above.basin, -3.0, 3.0)
    basin += _FRAY_CELLS * (0.5 + district) * resistance
    basin = lesser(basin, structure.range_m / cell_m + 0.5)
    # `basin` stops at 3, so it tells the distance to a plain only when it is well under that.
    upland = lesser(old_upland, cell_m * (basin if basin < 1 else basin**8))
    change = _DISTRICT_RELIEF * district * resistance
    change += _OUTCROP_RELIEF * (1 - district) * texture.form
    change *= local * patchiness(traits)
    levelled = (1 - _PLAIN_RELIEF) * local * ramp(upland, 0.0, -1.5 * cell_m)
    kept = exp(change - change**2 / 2) * (1 - levelled) * (1 - structure.spent)
    kept *= 1 - _share(traits, 2 * cell_m)
    relief = above.relief * kept

    folds *= 1 - _MOUNTAIN_FOLDS * traits.mountain
    bumps = _BUMP_LIFT * above.lift + _BUMP_RISE * cell_m / (cell_m + _CREEP_M) * rise
    bumps = bumps * texture.bumps + _FOLD_LIFT * district * above.lift * folds
    on_shore = 1 / (1 + ((floor - water) / (rise + 0.01)) ** 2)
    bed = floor + local * bumps * ramp(upland, -cell_m, cell_m)
    bed += _BUMP_SHORE * district * on_shore * rise * texture.bumps
    # No bump digs a hole for the sea inland.
    bed += greater(lesser(floor, floor / 2) - bed, 0.0) * traits.inland**8

    # A plain by the shore is filled as it is levelled, or the sea would drown it.
    freeboard = floor + above.relief - water
    bed += greater(levelled * above.relief - abs(freeboard) / 2, 0.0) * ramp(basin, 1.0, 0.0)
    bed += plain_m * interfluve(basin, distance_m / (2 * cell_m), bed + relief - water)
    bed += structure.rise * above.relief * ramp(old_upland, -cell_m, 0.0)
    bed += lesser(structure.apron_m, greater(freeboard, 0.0) / 2)
    return _Weathered(bed + relief, relief, upland, basin, kept)


def plain_rise_m(site: Site) -> float:
    """The little that a plain rises between the streams of a site's level."""
    return _PLAIN_M * near_scale(site.scale.cell_m, _PLAIN_CELL_M) ** 0.5


@exact_inlined
def interfluve(basin: Scalar, cells_away: Scalar, freeboard: Scalar) -> Scalar:
    """The share of that rise, so far from a stream."""
    return ramp(cells_away, 0.0, 2.0) * ramp(basin, 1.0, 0.0) * ramp(freeboard, 0.0, _PLAIN_M)


@pointwise
def _finished(
    above: Layers,
    new: _Weathered,
    rise: PointValues,
    form: PointValues,
    traits: Traits,
    flank: Flank,
    water: PointValues,
    cell_m: float,
) -> Layers:
    # The ridges to come stand as far above the mean as their valleys lie below it, and even
    # slopes will carry them higher.
    to_come, district = new.relief + above.steepness * cell_m / 2, cell_m / (cell_m + _DISTRICT_M)
    margin = district / 4 * traits.relief
    height = under_ceiling(new.height + to_come, traits.ceiling, margin, flank.out) - to_come
    height, cone = raise_peaks(height, flank, cell_m)
    kept, form = new.kept * (1 - 0.6 * cone), _DISTRICT_FORM * district * form
    layers = Layers(
        bed=height - above.relief * kept,
        relief=above.relief,
        reserve=above.reserve * kept,
        lift=above.lift,
        # Where gorges have made the ground steeper, its spurs and crests follow.
        steepness=above.steepness + greater(rise / (2 * cell_m) - above.steepness, 0.0) / 2,
        evenness=clip(above.evenness + form, 0.0, 0.95),
        convexity=clip(above.convexity - form, -1.0, 1.0),
        upland=new.upland,
        basin=new.basin,
    )
    return _with_lift(layers, traits, water, cell_m)


@pointwise
def _with_lift(layers: Layers, traits: Traits, water: PointValues, cell_m: float) -> Layers:
    """The layers with what the next level is to raise."""
    bed, _, reserve, _, steepness, evenness, convexity, upland, basin = layers
    above_water = _COAST_RELIEF * (bed - water + drowned_depth(traits))
    relief = lesser(reserve, greater(lesser(above_water, (traits.ceiling - bed) / 2), 0.0))
    lift = relief * _share(traits, cell_m) / MEAN_LIFT
    steepness = lesser(steepness + _STEEPENING / cell_m * lift, _REPOSE)
    return Layers(bed, relief, reserve, lift, steepness, evenness, convexity, upland, basin)


@exact_inlined
def _share(traits: Traits, cell_m: float) -> Scalar:
    """Of the remaining relief, what the streams of a level spend."""
    hillside_m = (_HILLSIDE_M + _HILLSIDE_RELIEF * traits.relief) * (1 + _ICE_HILLSIDE * traits.ice)
    coarse = _COARSE_SHARE * (1 - traits.faulting)  # faults, and not streams, part those ranges
    return coarse + (_FINE_SHARE - coarse) / (1 + (cell_m / hillside_m) ** 2)
