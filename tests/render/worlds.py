"""Worlds made from formulas, whose right pictures are known."""

import numpy as np

from worldgen import World
from worldgen.dataset import stored_fields
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid


def world_of(n, **formulas):
    """Each field is a function of the cells' unit vectors."""
    points = Grid(n).points
    fields = {name: np.asarray(formula(points)) for name, formula in formulas.items()}
    fields.setdefault("elevation", np.full(points.shape[1:], 500, np.float32))
    return World(f"seed = 1\nresolution = {n}\n[planet]\nradius_km = 6371.0", fields)


def changed(world, **fields):
    stored = dict(stored_fields(world))
    return World(world.config, stored | fields)


def island(lat, lon, radius_deg):
    """The heights of one round, flat island."""
    middle, edge = from_lat_lon(lat, lon), np.cos(np.radians(radius_deg))
    return lambda p: np.clip(1e4 * (np.tensordot(middle, p, 1) - edge), -900, 900).astype("f4")


def pixels(image):
    return np.asarray(image).astype(int)


def land_in(relief):
    """On a relief map without ice, only water is more blue than red."""
    values = pixels(relief)
    return values[..., 0] > values[..., 2]


def middle_of(mask):
    """Its row and column, measured from the picture's top left corner."""
    return np.argwhere(mask).mean(axis=0) + 0.5


def colour(code):
    return np.array(list(bytes.fromhex(code[1:])))
