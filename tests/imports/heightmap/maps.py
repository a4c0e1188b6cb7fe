"""A planet in closed form, with no symmetry that could hide a turn or a mirror."""

import numpy as np

from worldgen.imports.heightmap import HeightmapParams, read_heightmap
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid

GRID = Grid(16)
LAT, LON = np.arange(89.0, -90, -2), np.arange(-179.0, 180, 2)
RANGE = {"min_m": -5000, "max_m": 5000}


def truth(lat, lon):
    lat, lon = np.radians(lat), np.radians(lon)
    waves = 1800 * np.sin(lon + 0.4) + 900 * np.cos(lat) * np.cos(2 * lon)
    return 1500 * np.sin(lat) + np.cos(lat) * waves - 300


def heights(lat=LAT, lon=LON):
    return truth(lat[:, None], np.asarray(lon))


def greys(dtype):
    return np.rint((heights() + 5000) / 10000 * np.iinfo(dtype).max).astype(dtype)


def read(path, grid=GRID, **settings):
    return read_heightmap(HeightmapParams(file=str(path), **settings), grid)


def read_array(folder, values, grid=GRID, **settings):
    np.save(folder / "map.npy", values)
    return read(folder / "map.npy", grid, **settings)


def assert_true(found, metres=6):
    """A shift of half a pixel would give a mean error of some 15 m."""
    error = abs(found - truth(*to_lat_lon(GRID.points)))
    assert error.mean() < metres
    assert error.max() < 100 + metres
