"""Invented reliefs, and their climates."""

from functools import cache

import numpy as np

from worldgen.climate.constants import FITTED
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.cells import CLIMATE_GRID, climate_cells
from worldgen.climate.refine import Refinement
from worldgen.climate.seasons import coarse_fields, simulate
from worldgen.climate.setting import Relief, Setting
from worldgen.core.planet import PlanetParams
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid

GRID = Grid(128)
LAT, LON = to_lat_lon(GRID.points)
COARSE_LAT, COARSE_LON = (part.ravel() for part in to_lat_lon(CLIMATE_GRID.points))
JANUARY, JULY = 0, 6


def _lopsided(x, y, z):
    waves = np.sin(3 * x + 1) * np.cos(2 * y + z) + 0.6 * np.sin(5 * y - 3 * z) * np.cos(4 * x)
    return 3000 * (waves - 0.3) * abs(waves)


def _continent(ridge):
    """From 60 S to 60 N and 40 W to 40 E, with a range along its middle."""
    land = (abs(LAT) < 60) & (abs(LON) < 40)
    return np.where(land, 100 + ridge * np.exp(-((LON / 2.5) ** 2)), -4000)


X, Y, Z = GRID.points.astype(float)
RELIEFS = {
    "sea": lambda: np.full(GRID.shape, -4000),
    "land": lambda: np.full(GRID.shape, 300),
    "peaks": lambda: 12 * _lopsided(X, Y, Z),
    "lakes": lambda: _lopsided(X, Y, Z) + 4000,
    "continent": lambda: _continent(0),
    "ridge": lambda: _continent(3000),
    "lopsided": lambda: _lopsided(X, Y, Z),
    "turned": lambda: _lopsided(Y, -X, Z),
    "mirrored": lambda: _lopsided(X, -Y, Z),
    "flipped": lambda: _lopsided(X, Y, -Z),
}


class Climate:
    def __init__(self, relief, greenhouse=0, **planet):
        self.elevation = RELIEFS[relief]().astype(np.float32)
        planet = PlanetParams(**planet)
        self.setting = Setting(Relief(self.elevation, Downscaling()), planet, greenhouse)
        self.year = simulate(self.setting, FITTED)
        self.coarse = coarse_fields(self.setting, FITTED, self.year)
        self.radius_km = planet.radius_km

    def refined(self, name):
        return Refinement(self.coarse, self.elevation, self.radius_km).field(name, slice(None))

    def __getitem__(self, name):
        return self.coarse[f"coarse_{name}"].reshape(12, -1)

    def mean(self, name):
        return climate_cells().mean(self[name]).mean()


climate = cache(Climate)


def box(south, north, west=-180, east=180):
    """Cells of the climate grid."""
    return (south < COARSE_LAT) & (north > COARSE_LAT) & (west < COARSE_LON) & (east > COARSE_LON)
