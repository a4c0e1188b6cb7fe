"""Craters on ground that is already made: by plates, a sketch or a heightmap."""

import numpy as np

from worldgen.compute.arrays import CellValues
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.calculus import blurred, smooth
from worldgen.sphere.grid import Grid
from worldgen.terrain.impacts.params import ImpactParams
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.overprint import overprint
from worldgen.terrain.surface.sea_level import SeaParams, flood, keep_shore, shore
from worldgen.terrain.tectonics.plates import PlateParams

YOUNG_CRUST_MYR = (400, 200)
# On a map, lava plains are told by being smooth and low. Height counts this much, in deviations.
LOWNESS, PLAIN_EDGE, ROUGHNESS_CELLS = 0.25, 0.15, 1.5


@stage(reads=[fields.CRUST_AGE], writes=[fields.RESURFACED])
def young_crust(crust_age: CellValues) -> CellValues:
    """Plates renew the sea floor, so it has few craters."""
    return smoothstep(crust_age, *YOUNG_CRUST_MYR)


@stage(reads=[fields.ELEVATION], writes=[fields.RESURFACED])
def smooth_plains(
    grid: Grid, plates: PlateParams, lid: LidParams, elevation: CellValues
) -> CellValues:
    """Guess a map's young ground: on a lid its smoothest plains, and otherwise its sea floor."""
    if plates.count > 1 or lid.resurfaced_fraction == 0:
        return (elevation <= 0) * np.float32(plates.count > 1)
    rough = np.log(
        smooth(abs(elevation - blurred(elevation)), ROUGHNESS_CELLS * grid.spacing).clip(0.1)
    )
    old = rough / (rough.std() + 1e-3) + LOWNESS * elevation / (elevation.std() + 1)
    edge = shore(grid, old, lid.resurfaced_fraction)[0]
    return smoothstep(old, edge + PLAIN_EDGE, edge - PLAIN_EDGE)


@stage(reads=[fields.ELEVATION, fields.RESURFACED], writes=[fields.ELEVATION])
def impact_craters(
    grid: Grid,
    seed: int,
    sea: SeaParams,
    impacts: ImpactParams,
    gravity_m_s2: float,
    radius_km: float,
    elevation: CellValues,
    resurfaced: CellValues,
) -> CellValues:
    """Stamp craters, and let the sea into those that it reaches."""
    craters = overprint(seed, radius_km, gravity_m_s2, impacts, lid=None).on_grid(resurfaced)
    return flood(grid, elevation + craters, sea.water_fraction)


@stage(reads=[fields.ELEVATION, fields.RESURFACED], writes=[fields.ELEVATION])
def craters_on_map(
    seed: int,
    plates: PlateParams,
    lid: LidParams,
    impacts: ImpactParams,
    gravity_m_s2: float,
    radius_km: float,
    elevation: CellValues,
    resurfaced: CellValues,
) -> CellValues:
    """Stamp craters on a heightmap or a sketch, whose coast stays where it was given."""
    own_lid = lid if plates.count == 1 else None
    landforms = overprint(seed, radius_km, gravity_m_s2, impacts, own_lid, is_users=True)
    craters = landforms.on_grid(resurfaced)
    return keep_shore(elevation + craters, elevation <= 0)
