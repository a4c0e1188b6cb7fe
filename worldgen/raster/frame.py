"""A rectangle of pixels on the sphere, and the loop over its blocks.

Pixel coordinates count from the top left corner, so pixels' centres lie at halves.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from threading import Lock
from typing import NamedTuple, Self

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Mask, Points, PointValues, Raster
from worldgen.compute.progress import listening, with_progress
from worldgen.raster.projections import EQUIRECTANGULAR, Bounds, Projection, facing, turned
from worldgen.sphere.geometry import cross, great_circle_distance, length, normalised, to_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.seams import Seamless

Images = dict[str, Raster]

BLOCK_SIDE = 256  # pixels; smaller blocks keep threads waiting for the interpreter
_SURVEY_SIDE = 48  # points each way, from which a frame's shape is judged


@dataclass(frozen=True)
class Frame:
    """The `bounds` of a projection's plane, with the sphere turned to bring `centre` to its origin.

    `frames.py` has the usual ones.
    """

    projection: Projection
    bounds: Bounds
    width: int
    height: int
    pixel: float  # a typical pixel's width, in radians
    centre: tuple[float, float] = (0, 0)  # latitude and longitude
    on_bounds: bool = False  # whether the outer pixels' centres, not their edges, lie on the bounds
    part: tuple[range, range] | None = None  # the rows and columns of a tile

    @cached_property
    def rotation(self) -> Array:
        return facing(*self.centre)

    @property
    def steps(self) -> tuple[int, int]:
        """How many pixels' widths span the bounds, down and across."""
        return self.height - self.on_bounds, self.width - self.on_bounds

    @property
    def shown(self) -> tuple[range, range]:
        return self.part or (range(self.height), range(self.width))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.shown[0]), len(self.shown[1])

    @property
    def wraps(self) -> bool:
        """Whether the right edge joins the left."""
        return self.projection is EQUIRECTANGULAR and self.bounds[2] - self.bounds[0] == 360

    def tile(self, top: int, left: int, rows: int, columns: int) -> Self:
        """The same frame, showing only some of its pixels, or some beyond it."""
        return replace(self, part=(range(top, top + rows), range(left, left + columns)))

    def plane(self, y: Array, x: Array) -> tuple[Array, Array]:
        """Pixel coordinates as the projection's x and y."""
        (left, bottom, right, top), (down, across) = self.bounds, self.steps
        y, x = (y - self.on_bounds / 2) / down, (x - self.on_bounds / 2) / across
        return left + (right - left) * x, top - (top - bottom) * y

    def points(self, y: Array, x: Array) -> Points:
        """The ground at pixel coordinates, with NaN where the projection shows none."""
        points = self.projection.inverse(*self.plane(y, x))
        return turned(self.rotation, points) if any(self.centre) else points

    def grid(self, margin: int = 0) -> Points:
        """The ground at the centre of every pixel that is shown."""
        return Block(self, *self.shown, margin).points

    def places(self, points: Points) -> Array:
        """The inverse of `points`, as `x + iy`, with NaN for what the projection does not show."""
        (left, bottom, right, top), (down, across) = self.bounds, self.steps
        x, y = self.projection.forward(turned(self.rotation.T, points.astype(float)))
        x, y = (np.where(np.isfinite(x) & np.isfinite(y), part, np.nan) for part in (x, y))
        x, y = (x - left) * (across / (right - left)), (top - y) * (down / (top - bottom))
        return x + 1j * y + self.on_bounds * (0.5 + 0.5j)

    def holds(self, places: Array, inset: float = 0) -> Mask:
        """Which places lie at least this far inside the rectangle."""
        across = abs(places.real - self.width / 2) <= self.width / 2 - inset
        return across & (abs(places.imag - self.height / 2) <= self.height / 2 - inset)

    @cached_property
    def survey(self) -> tuple[Points, PointValues]:
        """Points spread over the ground that is shown, and a pixel's solid angle at each."""
        share = (np.arange(_SURVEY_SIDE) + 0.5) / _SURVEY_SIDE
        y, x = share[:, None] * self.height, share * self.width
        points = self.points(y, x)
        area = length(cross(self.points(y + 0.1, x) - points, self.points(y, x + 0.1) - points))
        return points[:, np.isfinite(area)], 100 * area[np.isfinite(area)]

    @property
    def is_full(self) -> bool:
        """Whether ground fills the rectangle."""
        return self.survey[1].size == _SURVEY_SIDE**2

    @property
    def cap(self) -> tuple[tuple[float, float], float]:
        """The middle and the radius of a circle on the sphere that holds all that is shown."""
        points = self.survey[0]
        middle = normalised(points.mean(axis=1) + 1e-9)
        lat, lon = to_lat_lon(middle)
        reach = 1.15 * float(great_circle_distance(points, middle[:, None]).max())
        return ((float(lat), float(lon)), reach) if reach < 2 else ((0, 0), np.pi)

    def each_block(
        self, work: Callable[["Block"], None], margin: int = 1, shape: tuple[int, int] | None = None
    ) -> None:
        """Work on every block, on all threads, and report the progress.

        A margin gives slopes their neighbours, so that no seam shows. Neighbouring blocks follow
        one another, while the zoom still holds the ground that they share.
        """
        (rows, columns), (down, across) = self.shown, shape or (BLOCK_SIDE, 2 * BLOCK_SIDE)
        corners = [
            (y, x) for y in range(0, len(rows), down) for x in range(0, len(columns), across)
        ]

        def on_block(corner: tuple[int, int]) -> None:
            top, left = corner
            work(Block(self, rows[top : top + down], columns[left : left + across], margin))

        with_progress(on_block, sorted(corners, key=lambda corner: z_order(*corner)))

    def images(
        self,
        draw: Callable[["Block"], Images],
        margin: int = 0,
        shape: tuple[int, int] | None = None,
    ) -> Images:
        """Whole images by name, from their blocks. What a block leaves out is zero there."""
        images: Images = {}
        allocating = Lock()

        def place(block: Block) -> None:
            for name, values in draw(block).items():
                with allocating:
                    if name not in images:
                        images[name] = np.zeros((*self.shape, *values.shape[2:]), values.dtype)
                images[name][block.slices] = block.inner(values)

        self.each_block(place, margin, shape)
        return images

    def image(self, draw: Callable[["Block"], Raster], side: int = BLOCK_SIDE) -> Raster:
        """One quick image, which reports no progress."""
        with listening(None):
            return self.images(lambda block: {"": draw(block)}, shape=(side, side))[""]

    def samples(self, y: Array, x: Array, count: int) -> "Samples":
        """`count` by `count` points in each of the pixels that have these centres."""
        if count == 1:
            return Samples(self.points(y, x))
        down, across = (np.indices((count, count)).reshape(2, -1) + 0.5) / count - 0.5
        y, x = y[..., None] + down, x[..., None] + across
        # Of the frames that are averaged, only this one's scale changes much within a pixel.
        is_uneven = self.projection is EQUIRECTANGULAR
        areas = abs(np.cos(np.radians(self.plane(y, x)[1]))) if is_uneven else np.ones(count**2)
        weights = areas / areas.sum(axis=-1, keepdims=True)
        return Samples(self.points(y, x), weights.astype(np.float32))

    def sample(self, values: CellValues, *, nearest: bool = False) -> Raster:
        """A field: bilinear, or averaged where a pixel spans two cells. Classes want `nearest`."""
        cube = Seamless(values)
        if nearest:
            return self.image(lambda block: cube.nearest(locate(block.points)))
        count = samples_per_side(self.pixel, values.shape[-1])

        def average(block: Block) -> Raster:
            samples = self.samples(block.y[:, None], block.x, count)
            return samples.mean(cube.linear(locate(samples.points)))

        return self.image(average, max(BLOCK_SIDE // count, 1))


class Samples(NamedTuple):
    """Points that stand for some pixels. With weights, each has several, on a last axis."""

    points: Points
    weights: Array | None = None

    def mean(self, values: PointValues) -> Array:
        return values if self.weights is None else (values * self.weights).sum(axis=-1)


@dataclass(frozen=True)
class Block:
    """Some of a frame's rows and columns, and a margin of more pixels round them."""

    frame: Frame
    rows: range
    columns: range
    margin: int

    @property
    def y(self) -> Array:
        """Of the rows' centres, with the margin."""
        return np.arange(self.rows.start - self.margin, self.rows.stop + self.margin) + 0.5

    @property
    def x(self) -> Array:
        return np.arange(self.columns.start - self.margin, self.columns.stop + self.margin) + 0.5

    @property
    def points(self) -> Points:
        return self.frame.points(self.y[:, None], self.x)

    @property
    def slices(self) -> tuple[slice, slice]:
        """Where the block lies in an image of what the frame shows."""
        rows, columns = self.frame.shown
        top, left = self.rows.start - rows.start, self.columns.start - columns.start
        return slice(top, top + len(self.rows)), slice(left, left + len(self.columns))

    def inner(self, values: Raster) -> Raster:
        """Without the margin."""
        inner = slice(self.margin, -self.margin or None)
        return values[inner, inner]


def z_order(row: int, column: int) -> int:
    """Morton's key, which finishes each square before the next, at every size of square."""
    return 2 * int(f"{row:b}", 4) + int(f"{column:b}", 4)


def samples_per_side(pixel: float, resolution: int) -> int:
    """How many it takes to average a pixel of this many radians, if it spans two cells or more."""
    cells_per_pixel = round(pixel * resolution / (np.pi / 2), 6)
    return ceil(cells_per_pixel) if cells_per_pixel >= 2 else 1
