"""Projections, as functions from a plane to the sphere.

Each is worked out about 0 N 0 E, and the sphere is then turned to the chosen centre.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import pi

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.core.errors import WorldgenError, unknown
from worldgen.sphere.geometry import from_lat_lon, normalised, to_lat_lon
from worldgen.sphere.grid import face_points, locate

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

# Those that PROJ draws: the string for each, and its half width and height on the unit sphere.
_NAMED = {
    "equal_earth": ("+proj=eqearth", 2.70663, 1.31737),
    "mollweide": ("+proj=moll", 8**0.5, 2**0.5),
    "robinson": ("+proj=robin", 0.8487 * pi, 1.3523),
    "polar_stereographic": ("+proj=stere", 2.0, 2.0),
}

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
    if key in _OWN:
        return _OWN[key]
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


def facing(lat: float, lon: float) -> Array:
    """The rotation that takes 0 N 0 E to a place, with north still up.

    Its columns point to the viewer, to the right and up.
    """
    axes = from_lat_lon(lat, lon), from_lat_lon(0, lon + 90), from_lat_lon(lat + 90, lon)
    return np.stack(axes, axis=1)


def turned(rotation: Array, points: Array) -> Array:
    return np.stack(
        [row[0] * points[0] + row[1] * points[1] + row[2] * points[2] for row in rotation]
    )


def _plate_carree(lon: Array, lat: Array) -> Points:
    return from_lat_lon(lat, (lon + 180) % 360 - 180)  # both ends of a map are the very same points


def _to_plate_carree(points: Points) -> tuple[Array, Array]:
    lat, lon = to_lat_lon(points)
    return lon, lat


def _mercator(x: Array, y: Array) -> Points:
    return from_lat_lon(np.degrees(np.arctan(np.sinh(y))), np.degrees(x))


def _to_mercator(points: Points) -> tuple[Array, Array]:
    lat, lon = np.radians(to_lat_lon(points))
    return lon, np.arcsinh(np.tan(lat))


def _orthographic(x: Array, y: Array) -> Points:
    with np.errstate(invalid="ignore"):
        near = np.sqrt(1 - x * x - y * y)
    return np.stack([near, x + 0 * near, y + 0 * near])


def _to_orthographic(points: Points) -> tuple[Array, Array]:
    return np.where(points[0] >= 0, points[1], np.nan), points[2]


def _gnomonic(x: Array, y: Array) -> Points:
    return normalised(np.stack(np.broadcast_arrays(1.0, x, y)))


def _to_gnomonic(points: Points) -> tuple[Array, Array]:
    near = np.where(points[0] > 0, points[0], np.nan)
    return points[1] / near, points[2] / near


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


EQUIRECTANGULAR = Projection(
    "equirectangular", _plate_carree, _to_plate_carree, (-180, -90, 180, 90)
)
MERCATOR = Projection("mercator", _mercator, _to_mercator, (-pi, -pi, pi, pi))
ORTHOGRAPHIC = Projection("orthographic", _orthographic, _to_orthographic, (-1, -1, 1, 1))
GNOMONIC = Projection("gnomonic", _gnomonic, _to_gnomonic, (-1, -1, 1, 1))
AZIMUTHAL_EQUIDISTANT = Projection(
    "azimuthal_equidistant", _equidistant, _to_equidistant, (-pi, -pi, pi, pi)
)
_CUBE = Projection("cube", _unfolded_cube, _to_unfolded_cube, (0, 0, 4, 3))
_OWN = {
    each.name: each
    for each in (EQUIRECTANGULAR, MERCATOR, ORTHOGRAPHIC, AZIMUTHAL_EQUIDISTANT, _CUBE)
}
PROJECTIONS = (*_OWN, *_NAMED)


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
