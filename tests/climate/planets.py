"""Invented reliefs, and their climates."""

import json
from functools import cache, cached_property

import numpy as np

from worldgen.climate.body import Body
from worldgen.climate.constants import FITTED
from worldgen.climate.domain import Relief
from worldgen.climate.model import DRAFT_N
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.outcome import downscaling
from worldgen.climate.params import ClimateParams
from worldgen.climate.refine import Refinement
from worldgen.climate.report import report
from worldgen.climate.seasons import solve
from worldgen.core.planet import PlanetParams
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid

GRID = Grid(128)
LAT, LON = to_lat_lon(GRID.points)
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
    """On the draft grid, which is enough for a planet's means, unless it is `fine`."""

    def __init__(self, relief, fine=False, grows_ice=False, **keys):
        self.elevation = RELIEFS[relief]().astype(np.float32)
        air = {key: keys.pop(key) for key in ClimateParams.model_fields if key in keys}
        self.body = body = Body(PlanetParams(**keys), ClimateParams(**air))
        ground = Relief(self.elevation, downscaling(body))
        self.outcome = solve(body, ground, FITTED, grows_ice, CLIMATE_GRID.n if fine else DRAFT_N)
        self.year, self.domain = self.outcome.year, self.outcome.domain
        self.lat, self.lon = to_lat_lon(self.domain.cells.points)
        self.land, self.coarse = self.domain.land, self.outcome.fields()
        self.refined = cache(self._refined)

    def _refined(self, name):
        monthly = Refinement(self.coarse, self.elevation, self.body.planet.radius_km)
        return monthly.field(name, slice(None))

    @cached_property
    def report(self):
        told = json.loads(report(self.outcome).tobytes())
        return told["statistics"] | {"warning": told["warning"]}

    def __getitem__(self, name):
        return self.coarse[f"coarse_{name}"].reshape(12, -1)

    def mean(self, name, where=1):
        weights = self.domain.cells.area * where
        return np.average(self[name].mean(axis=0), weights=weights)

    def warmth(self, where=1):
        """degC at the ground."""
        domain = self.domain
        height = np.average(domain.height + domain.raised, weights=domain.cells.area * where)
        return self.mean("temperature", where) - (self.year.lapse_rate * height if self.year else 0)

    def box(self, south, north, west=-180, east=180):
        return (south < self.lat) & (north > self.lat) & (west < self.lon) & (east > self.lon)


climate = cache(Climate)


def fine(relief, **keys):
    return climate(relief, fine=True, **keys)
