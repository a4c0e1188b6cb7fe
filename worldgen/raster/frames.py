"""Where a raster's pixels lie on the planet: all of it, a region, or a face of a cube map."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil
from threading import Lock
from typing import Any, Self

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.progress import with_progress
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.geometry import dot, east_north, from_lat_lon, normalised, to_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator

Images = dict[str, Array]

_BLOCK_SIDE = 256  # pixels
_BAND_ROWS = 2048  # the zoom can keep the ground under a few columns of blocks this high


def block_corners(height: int, width: int, rows: int, columns: int) -> list[tuple[int, int]]:
    """The top left corners of blocks that cover a picture, with neighbours close in the list."""
    corners = [(top, left) for top in range(0, height, rows) for left in range(0, width, columns)]
    return sorted(corners, key=lambda at: (at[0] // _BAND_ROWS, at[1]))


@dataclass(frozen=True)
class Frame(ABC):
    """Pixel centres are at whole `(y, x)`, from the top left. A tile shows a part of its frame."""

    rows: int
    columns: int
    on_bounds: bool = field(default=False, kw_only=True)  # edge pixels' centres lie on the edge
    part: tuple[range, range] | None = field(default=None, kw_only=True)

    @abstractmethod
    def at(self, down: Array, across: Array) -> Array:
        """Unit vectors at shares, from 0 to 1, of the way down and across."""

    @property
    @abstractmethod
    def pixel(self) -> float:
        """A pixel's width in radians, at the frame's centre."""

    @property
    def shown(self) -> tuple[range, range]:
        return self.part or (range(self.rows), range(self.columns))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.shown[0]), len(self.shown[1])

    @property
    def steps(self) -> tuple[int, int]:
        """How many pixels' widths span the frame, down and across."""
        return self.rows - self.on_bounds, self.columns - self.on_bounds

    def tile(self, row: int, column: int, side: int) -> Self:
        top, left = row * (side - 1), column * (side - 1)
        return replace(self, part=(range(top, top + side), range(left, left + side)))

    def widened(self) -> Self:
        """With one more pixel all round."""
        rows, columns = (range(span.start - 1, span.stop + 1) for span in self.shown)
        return replace(self, part=(rows, columns))

    def points(self, y: Array, x: Array) -> Array:
        inset = 0 if self.on_bounds else 0.5
        return self.at((y + inset) / self.steps[0], (x + inset) / self.steps[1])

    def in_strips(
        self, draw: Callable[[Array, Array], Array], dtype: type, *channels: int, cost: int = 1
    ) -> Array:
        """An image from `draw(y, x)`, which is given a column of rows and a row of columns."""
        image: Array = np.empty((*self.shape, *channels), dtype)
        y, x = np.array(self.shown[0])[:, None], np.array(self.shown[1])

        def draw_strip(top: int, bottom: int) -> None:
            image[top:bottom] = draw(y[top:bottom], x)

        over_blocks(draw_strip, len(y), block=max(BLOCK // (x.size * cost), 1 if cost > 1 else 16))
        return image

    def in_blocks(self, draw: Callable[[Array], dict[str, Array]], margin: int = 0) -> Images:
        """Images by name from `draw(points)`, in squares: the zoom keeps only the ground nearby.

        Each square has a `margin` of pixels, which is cut off what is drawn.
        """
        images: Images = {}
        (rows, columns), first_block = self.shown, Lock()

        def draw_block(corner: tuple[int, int]) -> None:
            down, across = (slice(start, start + _BLOCK_SIDE) for start in corner)
            y, x = (
                np.arange(span[0] - margin, span[-1] + 1 + margin)
                for span in (rows[down], columns[across])
            )
            for name, block in draw(self.points(y[:, None], x)).items():
                with first_block:
                    if name not in images:
                        images[name] = np.empty((*self.shape, *block.shape[2:]), block.dtype)
                inner = slice(margin, -margin or None)
                images[name][down, across] = block[inner, inner]

        with_progress(draw_block, block_corners(*self.shape, _BLOCK_SIDE, _BLOCK_SIDE))
        return images

    def pixel_m(self, radius_km: float) -> float:
        return 1000 * radius_km * self.pixel

    def samples(self, resolution: int) -> int:
        """How many samples it takes, each way, to average a pixel that spans two cells or more."""
        cells_per_pixel = round(self.pixel * resolution / (np.pi / 2), 6)
        return ceil(cells_per_pixel) if cells_per_pixel >= 2 else 1

    def sample_points(self, y: Array, x: Array, samples: int) -> Array:
        """Points spread evenly over each pixel, along two more axes."""
        offsets = (np.arange(samples) + 0.5) / samples - 0.5
        return self.points(y[..., None, None] + offsets[:, None], x[..., None, None] + offsets)

    def sample(self, values: Array) -> Array:
        """A field, bilinear or averaged."""
        cube, samples = Interpolator(values), self.samples(values.shape[-1])

        def average(y: Array, x: Array) -> Array:
            return cube.linear(locate(self.sample_points(y, x, samples))).mean(axis=(-2, -1))

        return self.in_strips(average, np.float32, cost=samples**2)

    def nearest(self, values: Array) -> Array:
        cube = Interpolator(values)
        return self.in_strips(
            lambda y, x: cube.nearest(locate(self.points(y, x))), values.dtype.type
        )


@dataclass(frozen=True)
class MapFrame(Frame):
    """A frame that is a map: it can find places, and say what it shows."""

    @abstractmethod
    def shares(self, points: Array) -> tuple[Array, Array]:
        """The inverse of `at`."""

    @abstractmethod
    def crs(self, radius_km: float) -> str:
        """As a PROJ string."""

    @abstractmethod
    def coverage(self, radius_km: float) -> dict[str, Any]: ...

    @abstractmethod
    def size_m(self, radius_km: float) -> tuple[float, float]:
        """From west to east, and from north to south."""

    def place(self, points: Array) -> tuple[Array, Array]:
        (down, across), inset = self.shares(points), 0 if self.on_bounds else 0.5
        return down * self.steps[0] - inset, across * self.steps[1] - inset

    def pixel_size_m(self, radius_km: float) -> tuple[float, float]:
        across, down = self.size_m(radius_km)
        return across / self.steps[1], down / self.steps[0]

    def described(self, radius_km: float) -> dict[str, Any]:
        return {
            **self.coverage(radius_km),
            "crs": self.crs(radius_km),
            "width": self.shape[1],
            "height": self.shape[0],
            "first_row": "north",
            "first_column": "west",
            "edge_pixels_on_bounds": self.on_bounds,
            "pixel_size_m": list(self.pixel_size_m(radius_km)),
        }


@dataclass(frozen=True)
class Planet(MapFrame):
    """Equirectangular, from 180 W."""

    def at(self, down: Array, across: Array) -> Array:
        return from_lat_lon(90 - 180 * down, 360 * (across % 1) - 180)

    def shares(self, points: Array) -> tuple[Array, Array]:
        lat, lon = to_lat_lon(points)
        return (90 - lat) / 180, (lon + 180) / 360

    @property
    def pixel(self) -> float:
        return 2 * np.pi / self.steps[1]

    def size_m(self, radius_km: float) -> tuple[float, float]:
        return 2000 * np.pi * radius_km, 1000 * np.pi * radius_km

    def crs(self, radius_km: float) -> str:
        return f"+proj=longlat +R={1000 * radius_km:.3f} +no_defs"

    def coverage(self, _radius_km: float) -> dict[str, Any]:
        bounds = {"west": -180, "south": -90, "east": 180, "north": 90}
        return {"coverage": "planet", "projection": "equirectangular", "bounds_deg": bounds}


@dataclass(frozen=True)
class Region(MapFrame):
    """A square in the azimuthal equidistant projection, with north up at its centre."""

    lat: float
    lon: float
    side: float  # radians

    @property
    def axes(self) -> Array:
        """East, north and up at the centre, as rows."""
        up = from_lat_lon(self.lat, self.lon)
        return np.stack([*east_north(up), up])

    def at(self, down: Array, across: Array) -> Array:
        x, y = (across - 0.5) * self.side, (0.5 - down) * self.side
        arc = np.hypot(x, y)
        shrink, up = np.sinc(arc / np.pi), np.cos(arc)
        return np.stack([(e * x + n * y) * shrink + u * up for e, n, u in self.axes.T])

    def shares(self, points: Array) -> tuple[Array, Array]:
        x, y, up = (dot(axis, points) for axis in self.axes)
        stretch = 1 / np.sinc(np.arctan2(np.hypot(x, y), up) / np.pi) / self.side
        return 0.5 - y * stretch, 0.5 + x * stretch

    @property
    def pixel(self) -> float:
        return self.side / self.steps[1]

    def size_m(self, radius_km: float) -> tuple[float, float]:
        return (1000 * radius_km * self.side,) * 2

    def crs(self, radius_km: float) -> str:
        centre = f"+lat_0={self.lat} +lon_0={self.lon}"
        return f"+proj=aeqd {centre} +R={1000 * radius_km:.3f} +units=m +no_defs"

    def coverage(self, radius_km: float) -> dict[str, Any]:
        return {
            "coverage": "region",
            "projection": "azimuthal equidistant",
            "centre_deg": {"lat": self.lat, "lon": self.lon},
            "size_km": round(self.side * radius_km, 6),
        }


@dataclass(frozen=True)
class Window(Frame):
    """Between two meridians and two parallels, given in degrees."""

    west: float
    south: float
    east: float
    north: float

    def at(self, down: Array, across: Array) -> Array:
        lon = self.west + (self.east - self.west) * across
        return from_lat_lon(
            self.north - (self.north - self.south) * down, np.where(lon == 180, -180, lon)
        )

    @property
    def pixel(self) -> float:
        return np.radians(self.north - self.south) / self.steps[0]


@dataclass(frozen=True)
class CubeFace(Frame):
    axes: Array  # outward, rightward and downward, as rows

    def at(self, down: Array, across: Array) -> Array:
        s, t = 2 * across - 1, 2 * down - 1
        return normalised(np.stack([out + right * s + low * t for out, right, low in self.axes.T]))

    @property
    def pixel(self) -> float:
        return np.pi / 2 / self.columns
