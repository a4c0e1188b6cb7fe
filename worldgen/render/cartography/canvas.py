"""A map's rectangle of pixels, and the ground that each one shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from numbers import Real

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MAX_IMAGE_WIDTH, check_range
from worldgen.raster.frames import Region
from worldgen.render.cartography.projections import PROJECTIONS, Bounds, Projection, find_projection
from worldgen.render.cartography.view import check_place, check_side, facing, turned
from worldgen.sphere.geometry import (
    cross,
    from_lat_lon,
    great_circle_distance,
    length,
    normalised,
    to_lat_lon,
)

_SMALLEST_REGION_DEG, _SMALLEST_SIZE_KM = 0.01, 1
_FINE_PIXEL = 2e-4  # radians, below which float32 would show
_LATTICE = 8  # pixels between the places that are projected exactly, where the map is smooth
_SPARSE_WIDTH = 64 * _LATTICE  # on a wider map, no ground lies far from a point of the lattice
_EDGE_SAMPLES = (np.arange(4) - 1.5) / 4


@dataclass(frozen=True)
class Canvas:
    projection: Projection
    rotation: Array
    bounds: Bounds
    width: int
    height: int

    def points(self, y: Array, x: Array) -> Array:
        """The ground at pixel coordinates, which count from the top left corner."""
        left, bottom, right, top = self.bounds
        plane = left + x * ((right - left) / self.width), top - y * ((top - bottom) / self.height)
        return turned(self.rotation, self.projection.inverse(*plane))

    def places(self, points: Array) -> Array:
        """The reverse, as `x + iy`, with NaN for what the projection does not show."""
        left, bottom, right, top = self.bounds
        x, y = self.projection.forward(turned(self.rotation.T, points.astype(float)))
        x, y = (np.where(np.isfinite(x) & np.isfinite(y), part, np.nan) for part in (x, y))
        return (x - left) * (self.width / (right - left)) + 1j * (
            (top - y) * (self.height / (top - bottom))
        )

    def holds(self, places: Array, inset: float = 0) -> Array:
        """Which places lie at least this far inside the rectangle."""
        across = abs(places.real - self.width / 2) <= self.width / 2 - inset
        return across & (abs(places.imag - self.height / 2) <= self.height / 2 - inset)

    def tile(self, y: Array, x: Array) -> tuple[Array, Array | None] | None:
        """The points of some rows and columns, and how much of each pixel is map if not all."""
        lattice_y, lattice_x = (np.arange(a[0], a[-1] + 2 * _LATTICE, _LATTICE) for a in (y, x))
        lattice = self.points(lattice_y[:, None], lattice_x)
        if np.isnan(lattice).all() and self.width > _SPARSE_WIDTH:
            return None
        points = np.empty((3, y.size, x.size), float if self.pixel < _FINE_PIXEL else np.float32)
        _spread(lattice, np.empty((3, x.size)), points)
        if not (is_rough := _rough_squares(lattice)).any():
            return points, None
        if self.width > _SPARSE_WIDTH:
            is_rough &= _near_map(lattice)
        row, column = is_rough.repeat(_LATTICE, 0).repeat(_LATTICE, 1)[: y.size, : x.size].nonzero()
        points[:, row, column] = self.points(y[row], x[column])
        on_map = np.isfinite(points[0])
        return points, None if on_map.all() else self._soften_edge(points, on_map, y, x)

    def _soften_edge(self, points: Array, on_map: Array, y: Array, x: Array) -> Array:
        """Each pixel's opacity. A pixel whose centre is just off the map is given a point on it."""
        ringed = np.pad(on_map, 1, "edge")
        sides = ringed[:-2, 1:-1], ringed[2:, 1:-1], ringed[1:-1, :-2], ringed[1:-1, 2:]
        row, column = np.nonzero((np.stack(sides) != on_map).any(axis=0))
        samples = self.points(
            y[row, None, None] + _EDGE_SAMPLES[:, None], x[column, None, None] + _EDGE_SAMPLES
        ).reshape(3, row.size, _EDGE_SAMPLES.size**2)
        opacity = on_map.astype(np.float32)
        opacity[row, column] = np.isfinite(samples[0]).mean(axis=1)
        adopted = ~on_map[row, column] & (opacity[row, column] > 0)
        points[:, row[adopted], column[adopted]] = normalised(
            np.nansum(samples[:, adopted], axis=2)
        )
        return opacity

    @cached_property
    def _survey(self) -> tuple[Array, Array]:
        """Points spread over the picture, and the area of a pixel at each."""
        share = (np.arange(48) + 0.5) / 48
        y, x = share[:, None] * self.height, share * self.width
        points = self.points(y, x)
        area = length(cross(self.points(y + 0.1, x) - points, self.points(y, x + 0.1) - points))
        if np.isnan(area).all():
            raise WorldgenError("The map would show no ground. Check the projection and region.")
        return points[:, np.isfinite(area)], 100 * area[np.isfinite(area)]

    @cached_property
    def pixel(self) -> float:
        """A typical pixel's width in radians, rounded so that it is the same for any centre."""
        return float(f"{np.sqrt(np.percentile(self._survey[1], 70)):.4g}")

    @property
    def is_full(self) -> bool:
        return self._survey[1].size == 48 * 48

    @property
    def cap(self) -> tuple[tuple[float, float], float]:
        """The middle and the radius of a circle on the sphere that holds all that is shown."""
        points = self._survey[0]
        middle = normalised(points.mean(axis=1) + 1e-9)
        lat, lon = to_lat_lon(middle)
        reach = 1.15 * float(great_circle_distance(points, middle[:, None]).max())
        return ((float(lat), float(lon)), reach) if reach < 2 else ((0, 0), np.pi)


def make_canvas(
    name: str | None,
    width: int,
    radius_km: float,
    lat: float | None = None,
    lon: float | None = None,
    region: Sequence[float] | None = None,
    size_km: float | None = None,
) -> Canvas:
    """`region` is west, south, east and north. It is centred unless `lat` or `lon` is given.

    `size_km` is the side of a square round `lat` and `lon`, in place of a region.
    """
    check_side("The width", width)
    check_place(lat, lon)
    if size_km is not None:
        _check_size(size_km, radius_km, region)
        lat = lat or 0
    if name is None:
        name = "azimuthal_equidistant" if size_km else "equirectangular"
    projection = find_projection(name, radius_km, windowed=region is not None or bool(size_km))
    west, south, east, north = (-180, -90, 180, 90) if region is None else _checked(region)
    if lat is None:
        polar = 90 if south + north >= 0 else -90
        is_azimuthal = projection.name in ("orthographic", "azimuthal_equidistant")
        lat = (south + north) / 2 if is_azimuthal else 0
        lat = polar if projection.name == "polar_stereographic" else lat
    if lon is None:
        # A PROJ string states its own centre.
        lon = (west + east) / 2 if projection.name in PROJECTIONS else 0
    rotation, bounds = facing(lat, lon), projection.bounds
    if region is not None:
        inset = np.linspace(1e-9, 1 - 1e-9, 181)
        box = from_lat_lon((south + inset * (north - south))[:, None], west + inset * (east - west))
        bounds = _window(projection, turned(rotation.T, box))
    if size_km:
        pixel = np.arange(181)
        square = Region(181, 181, 0, 0, size_km / radius_km, on_bounds=True)
        bounds = _window(projection, square.points(pixel[:, None], pixel))
    left, bottom, right, top = bounds
    height = max(int(width * (top - bottom) / (right - left) + 0.49), 2)
    if height > MAX_IMAGE_WIDTH:
        raise WorldgenError(
            f"This map would be {height} pixels high, and the limit is {MAX_IMAGE_WIDTH}. "
            f"Choose a width up to {width * MAX_IMAGE_WIDTH // height}."
        )
    return Canvas(projection, rotation, bounds, width, height)


def _check_size(size_km: float, radius_km: float, region: Sequence[float] | None) -> None:
    if region is not None:
        raise WorldgenError("A map has either a region or a size in km. Leave one out.")
    if not isinstance(size_km, Real) or isinstance(size_km, bool):
        raise WorldgenError(f"The size is {size_km!r}. Give a number of km.")
    check_range("The size in km", size_km, _SMALLEST_SIZE_KM, int(np.pi * radius_km))


def _checked(region: Sequence[float]) -> Bounds:
    if np.shape(region) != (4,):
        raise WorldgenError("A region is four numbers: west, south, east and north, in degrees.")
    west, south, east, north = region
    check_place(south, west, "The region's ")
    check_place(north, east, "The region's ")
    if east < west:  # it crosses the date line
        east += 360
    if not (min(east - west, north - south) >= _SMALLEST_REGION_DEG and east - west <= 360):
        raise WorldgenError(
            f"The region {tuple(region)} must span from {_SMALLEST_REGION_DEG} to 360 degrees each "
            "way. Give it as west, south, east, north."
        )
    return west, south, east, north


def _window(projection: Projection, points: Array) -> Bounds:
    if projection.name == "cube":
        raise WorldgenError("The cube can't show a region. Choose another projection.")
    plane = np.stack(projection.forward(points))
    x, y = plane[:, np.isfinite(plane).all(axis=0)]
    left, bottom, right, top = projection.bounds
    if projection.name == "polar_stereographic":
        left, bottom, right, top = -8, -8, 8, 8
    x, y = np.clip(x, left, right), np.clip(y, bottom, top)
    if not x.size or min(np.ptp(x), np.ptp(y)) == 0:
        raise WorldgenError("The region lies off this map. Change the centre or the projection.")
    return x.min(), y.min(), x.max(), y.max()


def _rough_squares(lattice: Array) -> Array:
    """Where lines between a lattice's points may err by a tenth of a pixel, or meet NaN."""
    is_smooth = np.ones(lattice.shape[1:], bool)
    for points, smooth in ((lattice, is_smooth), (lattice.swapaxes(1, 2), is_smooth.T)):
        steps = np.diff(points, axis=1)
        # A chord misses its arc by an eighth of the second difference.
        is_near = length(np.diff(steps, axis=1)) / 8 < 0.1 * length(steps[:, 1:]) / _LATTICE
        smooth &= np.vstack([is_near[:1], is_near, is_near[-1:]])
    return ~(is_smooth[:-1, :-1] & is_smooth[:-1, 1:] & is_smooth[1:, :-1] & is_smooth[1:, 1:])


def _near_map(lattice: Array) -> Array:
    """The squares that lie within two of a point on the map, or of the lattice's own edge."""
    is_on = np.pad(np.isfinite(lattice[0]), 2, constant_values=True)
    return np.logical_or.reduce(sliding_window_view(is_on, (6, 6)), axis=(2, 3))


@kernel
def _spread(lattice: Array, line: Array, points: Array) -> None:
    """Fill `points`, `(3, rows, columns)`, with unit vectors between those of a coarser lattice.

    `line` is room for one row.
    """
    for y in range(points.shape[1]):
        row, down = y // _LATTICE, y % _LATTICE / _LATTICE
        for axis in range(3):
            last = 0.0
            for column in range(lattice.shape[2]):
                here = (
                    lattice[axis, row, column] * (1 - down) + lattice[axis, row + 1, column] * down
                )
                first = (column - 1) * _LATTICE
                for x in range(max(first, 0), min(first + _LATTICE, line.shape[1])):
                    line[axis, x] = last + (here - last) * ((x - first) / _LATTICE)
                last = here
        for x in range(line.shape[1]):
            scale = 1 / sqrt(
                line[0, x] * line[0, x] + line[1, x] * line[1, x] + line[2, x] * line[2, x]
            )
            for axis in range(3):
                points[axis, y, x] = line[axis, x] * scale
