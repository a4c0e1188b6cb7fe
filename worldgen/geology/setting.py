"""The tectonic setting of each place: from the plates, or else guessed from the sea floor."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import CellValues, Mask
from worldgen.compute.curves import smoothstep
from worldgen.core.fields.terrain import BOUNDARY
from worldgen.sphere.calculus import smooth
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample

# Distances from a trench. Volcanoes stand where the slab lies about 100 km down.
ARC_BEGINS_KM, ARC_ENDS_KM = (60, 170), (470, 280)
BACK_ARC_BEGINS_KM, BACK_ARC_ENDS_KM = (300, 500), (1000, 650)
UPPER_PLATE_M = (-300, 200)  # how much higher it stands than the floor across the trench
RIFT_KM = (260, 40)  # from a divergent boundary
FARTHEST_KM = 1000.0
TYPICAL_AGE_MYR, AGE_SPREAD_MYR = 1850.0, 850.0  # of continental crust

# Without plates: a trench lies this far below the abyssal floor around it.
ABYSS_M, TRENCH_RELIEF_M, SURROUNDINGS_KM = -3000, 1050, 150.0
OCEAN_FLOOR_M = (-1500, -2600)  # an island stands on oceanic crust if its surroundings are so deep


class Setting(NamedTuple):
    """Each runs from 0 to 1, but for `craton`."""

    oceanic: CellValues  # on oceanic crust
    arc: CellValues  # over a sinking slab
    back_arc: CellValues  # behind an arc, where high crust may stretch
    rift: CellValues
    craton: CellValues  # how old the continent is, in deviations from the usual


class Plates(NamedTuple):
    """The fields of these names, on the world's grid."""

    boundary: CellValues
    crust: CellValues
    crust_age: CellValues


def from_plates(plates: Plates, elevation: CellValues, radius_km: float) -> Setting:
    grid = Grid(elevation.shape[-1])

    def beside(kind: str) -> Mask:
        return resample(plates.boundary == BOUNDARY.classes.index(kind), grid.n) > 0

    oceanic = smooth(resample(plates.crust == 0, grid.n), 60 / radius_km)
    # Where two continents meet there is no slab, and so no arc.
    trench = beside("convergent") & (oceanic > 0.3)
    rift = distance_transform(grid, beside("divergent"), RIFT_KM[0] / radius_km).distance
    age = np.where(plates.crust == 0, TYPICAL_AGE_MYR - AGE_SPREAD_MYR, plates.crust_age)
    arc, back_arc = _behind_trench(
        trench, smooth(elevation, SURROUNDINGS_KM / radius_km), radius_km
    )
    return Setting(
        smoothstep(oceanic, 0.5, 0.9),
        arc,
        back_arc,
        rift=smoothstep(rift * radius_km, *RIFT_KM),
        craton=(smooth(resample(age, grid.n), 80 / radius_km) - TYPICAL_AGE_MYR) / AGE_SPREAD_MYR,
    )


def from_sea_floor(elevation: CellValues, noise: Noise) -> Setting:
    """A map shows its trenches and its ocean islands. The age of its crust is left to the seed."""
    around = smooth(elevation, SURROUNDINGS_KM / noise.radius_km)
    abyss = smooth(np.minimum(elevation, ABYSS_M), SURROUNDINGS_KM / noise.radius_km)
    trench = elevation < abyss - TRENCH_RELIEF_M
    arc, back_arc = _behind_trench(trench, around, noise.radius_km)
    return Setting(
        smoothstep(around, *OCEAN_FLOOR_M),
        arc,
        back_arc,
        rift=np.zeros_like(around),
        craton=0.8 * noise.fbm("cratons", Grid(elevation.shape[-1]).points, 4500, 1000),
    )


def _behind_trench(trench: Mask, around: CellValues, radius_km: float) -> list[CellValues]:
    """The arc and the back-arc. They lie on the trench's higher side, which is the upper plate."""
    grid = Grid(trench.shape[-1])
    distance, source = distance_transform(grid, trench, FARTHEST_KM / radius_km)
    near, points = np.flatnonzero(source >= 0), grid.points.reshape(3, -1)
    opposite = grid.cells_of(2 * points[:, source.flat[near]] - points[:, near])
    upper = np.zeros(grid.shape, np.float32)
    upper.flat[near] = smoothstep(around.flat[near] - around.flat[opposite], *UPPER_PLATE_M)
    km = np.minimum(distance * radius_km, FARTHEST_KM)
    zones = (ARC_BEGINS_KM, ARC_ENDS_KM), (BACK_ARC_BEGINS_KM, BACK_ARC_ENDS_KM)
    return [upper * smoothstep(km, *begins) * smoothstep(km, *ends) for begins, ends in zones]
