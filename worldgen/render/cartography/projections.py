"""Projections, as functions from a plane to the sphere.

Each is worked out about 0 N 0 E, and the sphere is then turned to the chosen centre.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import pi

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError, unknown
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.sphere.grid import face_points, locate

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

# The PROJ string of each, on the unit sphere, and its half width and half height.
_NAMED = {
    "equal_earth": ("+proj=eqearth", 2.70663, 1.31737),
    "mollweide": ("+proj=moll", 8**0.5, 2**0.5),
    "robinson": ("+proj=robin", 0.8487 * pi, 1.3523),
    "mercator": ("+proj=merc", pi, pi),
    "orthographic": ("+proj=ortho", 1.0, 1.0),
    "polar_stereographic": ("+proj=stere", 2.0, 2.0),
}
PROJECTIONS = ("equirectangular", *_NAMED, "azimuthal_equidistant", "cube")

_CUBE_FACES = np.array([[-1, 4, -1, -1], [3, 0, 1, 2], [-1, 5, -1, -1]])
_MOST_STRETCH = 6  # a projection with no edge of its own ends where its scale has grown this much


@dataclass(frozen=True)
class Projection:
    name: str
    inverse: Callable[[Array, Array], Array]  # x and y to points, with NaN off the map
    forward: Callable[[Array], tuple[Array, Array]]
    bounds: Bounds


def find_projection(name: str, radius_km: float, *, windowed: bool = False) -> Projection:
    """A projection by its name or its PROJ string. A window may reach past its usual bounds."""
    key = re.sub(r"[- ]", "_", name.strip().lower())
    if key == "equirectangular":
        return Projection(key, _plate_carree, _to_plate_carree, (-pi, -pi / 2, pi, pi / 2))
    if key == "azimuthal_equidistant":
        return Projection(key, _equidistant, _to_equidistant, (-pi, -pi, pi, pi))
    if key == "cube":
        return Projection(key, _unfolded_cube, _to_unfolded_cube, (0, 0, 4, 3))
    if key in _NAMED:
        definition, x, y = _NAMED[key]
        hemisphere = key == "polar_stereographic" and not windowed
        return Projection(key, *_through_proj(f"{definition} +R=1", hemisphere), (-x, -y, x, y))
    if not re.search(r"[=:]", name):
        raise WorldgenError(f"{unknown('projection', name, PROJECTIONS)} A PROJ string also works.")
    if "proj=" in name and not re.search(r"\b(R|a|ellps|datum)=", name):
        name = f"{name} +R={radius_km * 1000}"
    inverse, forward = _through_proj(name, hemisphere=False)
    return Projection(name, inverse, forward, _natural_bounds(name, forward))


def _plate_carree(x: Array, y: Array) -> Array:
    return from_lat_lon(np.degrees(y), np.degrees(x))


def _to_plate_carree(points: Array) -> tuple[Array, Array]:
    lat, lon = to_lat_lon(points)
    return np.radians(lon), np.radians(lat)


def _equidistant(x: Array, y: Array) -> Array:
    arc = np.hypot(x, y)
    shrink = np.sinc(arc / pi)
    return np.where(arc <= pi, np.stack([np.cos(arc), x * shrink, y * shrink]), np.nan)


def _to_equidistant(points: Array) -> tuple[Array, Array]:
    near, right, up = points
    stretch = 1 / np.sinc(np.arctan2(np.hypot(right, up), near) / pi)
    return right * stretch, up * stretch


def _unfolded_cube(x: Array, y: Array) -> Array:
    x, y = np.broadcast_arrays(x, 3 - y)
    row, column = np.clip(y, 0, 2).astype(int), np.clip(x, 0, 3).astype(int)
    face = _CUBE_FACES[row, column]
    points = face_points(
        face, np.tan((y - row - 0.5) * pi / 2), np.tan((x - column - 0.5) * pi / 2)
    )
    return np.where(face >= 0, points, np.nan)


def _to_unfolded_cube(points: Array) -> tuple[Array, Array]:
    face, y, x = locate(points)
    rows, columns = np.divmod(np.argsort(_CUBE_FACES, axis=None)[-6:], 4)
    return columns[face] + x, 3 - rows[face] - y


def _through_proj(
    definition: str, hemisphere: bool
) -> tuple[Callable[[Array, Array], Array], Callable[[Array], tuple[Array, Array]]]:
    import pyproj

    try:
        proj = pyproj.Proj(definition)
    except (pyproj.exceptions.ProjError, ValueError) as error:
        raise WorldgenError(
            f"PROJ does not accept {definition!r}: {error}. Give a string like '+proj=wintri'."
        ) from None
    if not (proj.has_inverse and proj.crs.is_projected):
        raise WorldgenError(
            f"{definition!r} is not a projection that PROJ can invert. Choose another."
        )

    tolerance = 1e-3 * (proj.crs.ellipsoid.semi_major_metre if proj.crs.ellipsoid else 1)

    def forward(points: Array) -> tuple[Array, Array]:
        lat, lon = to_lat_lon(points)
        return proj(lon, np.where(points[0] >= 0, lat, np.nan) if hemisphere else lat)

    def inverse(x: Array, y: Array) -> Array:
        x, y = (np.array(part) for part in np.broadcast_arrays(x, y))
        lon, lat = proj(x, y, inverse=True)
        # Off the map, PROJ often answers with a place that is drawn elsewhere.
        back_x, back_y = proj(lon, lat)
        with np.errstate(invalid="ignore"):
            points = from_lat_lon(lat, lon)
            on_map = np.hypot(back_x - x, back_y - y) < tolerance
        return np.where(on_map & (points[0] >= 0) if hemisphere else on_map, points, np.nan)

    return inverse, forward


def _natural_bounds(name: str, forward: Callable[[Array], tuple[Array, Array]]) -> Bounds:
    lat, lon = np.meshgrid(np.linspace(-89.99, 89.98, 181), np.linspace(-179.99, 179.98, 361))
    here, north, east = (
        np.stack(forward(from_lat_lon(lat + a, lon + b)))
        for a, b in ((0, 0), (0.005, 0), (0, 0.005))
    )
    with np.errstate(invalid="ignore"):
        north, east = north - here, (east - here) / np.cos(np.radians(lat))
        area = abs(north[0] * east[1] - north[1] * east[0])
    if not (area > 0).any() or not np.isfinite(area).any():
        raise WorldgenError(f"The projection {name!r} shows no ground. Check its parameters.")
    x, y = here[:, area <= _MOST_STRETCH**2 * np.percentile(area[np.isfinite(area)], 25)]
    margin = 0.005 * max(np.ptp(x), np.ptp(y))
    return x.min() - margin, y.min() - margin, x.max() + margin, y.max() + margin
