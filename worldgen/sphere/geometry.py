"""Geometry on unit vectors. Angles are radians, except latitude, longitude and bearing."""

import numpy as np
from numpy.typing import ArrayLike

from worldgen.compute import exact
from worldgen.compute.arrays import Array


def dot(a: Array, b: Array) -> Array:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Array, b: Array) -> Array:
    return np.array([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def normalised(vectors: Array) -> Array:
    """Unit vectors; a zero vector stays zero."""
    return vectors / np.maximum(length(vectors), 1e-30)


def tangent_part(vectors: Array, points: Array) -> Array:
    return vectors - dot(vectors, points) * points


def from_lat_lon(lat: ArrayLike, lon: ArrayLike) -> Array:
    phi, lam = np.radians(lat), np.radians(lon)
    components = np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)
    return np.stack(np.broadcast_arrays(*components))


def to_lat_lon(points: Array) -> tuple[Array, Array]:
    x, y, z = points
    return np.degrees(np.arctan2(z, np.sqrt(x * x + y * y))), np.degrees(np.arctan2(y, x))


def random_points(rng: np.random.Generator, count: int) -> Array:
    return normalised(exact.normal(rng, 3, count))


def great_circle_distance(a: Array, b: Array) -> Array:
    # Unlike arccos of the dot product, this keeps its digits for near and opposite points.
    return exact.arctan2(length(cross(a, b)), dot(a, b))


def rotate(points: Array, pole: Array, angle: ArrayLike) -> Array:
    """Turn anticlockwise about `pole`, as seen from above it (Rodrigues' formula)."""
    cos, sin = exact.cos_sin(angle)
    across, along = cross(pole, points), dot(pole, points) * (1 - cos)
    return np.array([points[k] * cos + across[k] * sin + pole[k] * along for k in range(3)])


def east_north(points: Array) -> tuple[Array, Array]:
    """Unit vectors to the east and north. A pole counts as lying on longitude 0."""
    x, y, _ = points
    on_axis = (x == 0) & (y == 0)
    east = normalised(np.stack([-y, x + on_axis, np.zeros_like(x)]))
    return east, cross(points, east)


def from_speed_bearing(points: Array, speed: ArrayLike, bearing: ArrayLike) -> Array:
    """The tangent vector that heads `bearing` degrees clockwise from north."""
    east, north = east_north(points)
    return (east * np.sin(np.radians(bearing)) + north * np.cos(np.radians(bearing))) * speed
