"""A block of a picture: where on the sphere each pixel lies, and how much of it each one spans."""

from collections.abc import Callable, Hashable
from copy import copy
from typing import Any, TypeVar

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points, Raster
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.lazy import lazy
from worldgen.sphere.geometry import dot, length, normalised
from worldgen.sphere.grid import flat_input, locate

Result = TypeVar("Result")
Light = tuple[Array | float, Array | float]

# Map readers see hills as hills only when the light comes from the upper left.
UPPER_LEFT = (-0.68, -0.73)
_FINE_PIXEL = 1e-4  # radians, below which float32 places would make uneven steps
_PER_QUARTER_TURN = np.float32(2 / np.pi)
_ANYWHERE = np.array([1, 0, 0], np.float32)[:, None, None]


class Pixels:
    """Unit vectors, `(3, rows, columns)`, with NaN where the picture shows no ground.

    Sizes and slopes come from the differences between neighbours, so they are right in any
    projection. `light` points to the light, rightwards and downwards; None leaves relief unlit.
    `opacity` is the share of each pixel that shows ground, where a map's edge crosses the block.
    """

    def __init__(
        self, points: Points, light: Light | None = None, opacity: Raster | None = None
    ) -> None:
        self.on_ground = np.ascontiguousarray(np.isfinite(points[0]))
        self.points = points.astype(np.float32, order="C")
        self._is_whole = bool(self.on_ground.all())
        if not self._is_whole:
            np.copyto(self.points, _ANYWHERE, where=~self.on_ground)
        self.shape = points.shape[1:]
        self.light, self.opacity = light, opacity
        self._given, self._known = points, dict[Hashable, Any]()

    @property
    def exact_points(self) -> Points:
        """As float64. A pixel that shows no ground is given the point of one that does."""
        points, on_ground = self._given.astype(float), self.on_ground
        if not self._is_whole:
            points[:, ~on_ground] = points[:, on_ground][:, :1] if on_ground.any() else 1
        return normalised(points)

    @property
    def across(self) -> Array:
        """The vector from one column to the next."""
        return self._sides[0]

    @property
    def down(self) -> Array:
        return self._sides[1]

    @lazy
    def _sides(self) -> Array:
        sides = self.steps(self.points)
        if self._is_whole and abs(sides[0, :, 0, 0]).max() < _FINE_PIXEL:
            return self.steps(self._given - self._given[:, :1, :1])
        return sides

    def once(self, key: Hashable, make: Callable[["Pixels"], Result]) -> Result:
        """What `make` finds on this block, shared by all who give the key."""
        if key not in self._known:
            self._known[key] = make(self)
        return self._known[key]

    def steps(self, values: Array) -> Array:
        """How much values change from one column, and from one row, to the next."""
        across, down = both = np.empty((2, *values.shape), np.float32)
        on_ground = flat_input(self.on_ground, np.bool_)
        _steps(
            flat_input(values), on_ground, self._rim, self.shape[1], across.ravel(), down.ravel()
        )
        return both

    @lazy
    def _rim(self) -> Indices:
        """The pixels that lack a neighbour on the ground."""
        on, is_amid = self.on_ground, np.zeros(self.shape, bool)
        is_amid[1:-1, 1:-1] = on[:-2, 1:-1] & on[2:, 1:-1] & on[1:-1, :-2] & on[1:-1, 2:]
        return np.flatnonzero(~is_amid)

    def slopes(self, across: Array, down: Array) -> tuple[Array, Array]:
        """Steps per pixel as slopes per radian, rightwards and at a right angle to that."""
        width, lean, height = self._parallelogram
        rightwards = across / width
        return rightwards, (down - rightwards * lean) / height

    @lazy
    def _parallelogram(self) -> tuple[Raster, Raster, Raster]:
        """A pixel's width, how far its foot leans to the right, and its height."""
        width = np.maximum(length(self.across), 1e-9)
        lean = dot(self.across, self.down) / width
        return width, lean, np.sqrt(np.maximum(dot(self.down, self.down) - lean * lean, 1e-18))

    def inside(self, level: Array) -> Array:
        """The share of each pixel where a smooth field is above zero."""
        return np.clip(0.5 + self.distance_inside(level), 0, 1)

    def distance_inside(self, level: Array) -> Array:
        """How many pixels lie between each one and a smooth field's zero line, with its sign."""
        across, down = self.steps(level)
        across *= across
        across += np.square(down, out=down)
        across += 1e-12
        return level / np.sqrt(across, out=across)

    @lazy
    def on_cube(self) -> Array:
        """Footprints on the cube's faces, as `Texture.sample` takes them."""
        footprints = np.empty((7, *self.shape), np.float32)
        footprints[0], footprints[1], footprints[2] = locate(self.points)
        points, across, down = (
            part.reshape(3, -1) for part in (self.points, self.across, self.down)
        )
        _footprints_on_faces(points, across, down, footprints.reshape(7, -1))
        return footprints

    @lazy
    def on_map(self) -> Array:
        """Footprints on an equirectangular image."""
        x, y, z = self.points
        squared = np.maximum(x * x + y * y, 1e-12)
        radius = np.sqrt(squared)
        footprints = [
            np.zeros_like(x),
            np.arctan2(radius, z) / np.pi,
            np.arctan2(y, x) / 2 / np.pi + 0.5,
        ]
        for step in (self.across, self.down):
            southwards = z * (x * step[0] + y * step[1]) / radius - radius * step[2]
            footprints += [southwards / np.pi, (x * step[1] - y * step[0]) / squared / (2 * np.pi)]
        return np.stack(footprints)


class Subset:
    """Some of a block's pixels, in a row, so that work on land costs nothing at sea."""

    def __init__(self, mask: Array) -> None:
        self.places, self._size = mask.ravel().nonzero()[0], mask.size

    def __bool__(self) -> bool:
        return self.places.size > 0

    def where(self, chosen: Array) -> "Subset":
        """Those of these pixels that are `chosen`."""
        subset = copy(self)
        subset.places = self.places[chosen]
        return subset

    def of(self, block: Array) -> Array:
        """`(..., rows, columns)` as `(..., count)`."""
        rows = block.reshape(*block.shape[:-2], -1)
        is_all = self.places.size == self._size
        return rows.copy() if is_all else rows.take(self.places, axis=-1, mode="clip")

    def put(self, block: Array, values: Array) -> None:
        """The reverse of `of`, into a contiguous block."""
        planes = block.reshape(-1, self._size)
        for plane, row in zip(planes, values.reshape(len(planes), -1), strict=True):
            plane[self.places] = row

    def blend(self, block: Array, values: Array, share: Array) -> None:
        """Mix in `values`, `(planes, count)`, or one for each plane."""
        planes = block.reshape(-1, self._size)
        _blend(planes, self.places, flat_input(values).reshape(len(planes), -1), flat_input(share))


@kernel
def _blend(planes: Array, places: Array, values: Array, share: Array) -> None:
    stride = np.uint64(values.shape[1] > 1)
    for plane in range(len(planes)):
        for i in range(np.uint64(places.size)):
            at = np.uint64(places[i])
            planes[plane, at] += (values[plane, i * stride] - planes[plane, at]) * share[i]


@kernel
def _steps(
    values: Array, on_ground: Array, rim: Indices, columns: int, across: Array, down: Array
) -> None:
    """Central differences, or one-sided on the `rim`, in the values' unit a pixel.

    `on_ground` is a flat block of rows of `columns`, and the other arrays are any number of them.
    """
    size, half, one, stride = on_ground.size, np.float32(0.5), np.uint64(1), np.uint64(columns)
    for k in range(stride, np.uint64(max(values.size - columns, 0))):
        across[k] = (values[k + one] - values[k - one]) * half
        down[k] = (values[k + stride] - values[k - stride]) * half
    for i in rim:
        column = i % columns
        left = 1 if column > 0 and on_ground[np.uint64(i - 1)] else 0
        right = 1 if column < columns - 1 and on_ground[np.uint64(i + 1)] else 0
        above = columns if i >= columns and on_ground[np.uint64(i - columns)] else 0
        below = columns if i + columns < size and on_ground[np.uint64(i + columns)] else 0
        for at in range(i, values.size, size):
            step = values[np.uint64(at + right)] - values[np.uint64(at - left)]
            across[np.uint64(at)] = step * half if left == right else step
            step = values[np.uint64(at + below)] - values[np.uint64(at - above)]
            down[np.uint64(at)] = step * half if above == below else step


@inlined
def _turn(a: Scalar, b: Scalar, step_a: Scalar, step_b: Scalar) -> Scalar:
    """The change in arctan(b / a), in quarter turns."""
    return (a * step_b - b * step_a) * (_PER_QUARTER_TURN / (a * a + b * b))


@kernel
def _footprints_on_faces(points: Array, across: Array, down: Array, footprints: Array) -> None:
    """Fill rows 3 to 6 of `footprints`, `(7, count)`, with each pixel's sides in face widths.

    The vectors are `(3, count)`: places, and steps in radians a pixel. A face's y and x are angles
    about two of the planet's three axes.
    """
    for row, step in ((3, across), (5, down)):
        for i in range(footprints.shape[1]):
            face, x, y, z = footprints[0, i], points[0, i], points[1, i], points[2, i]
            about_x = _turn(y, z, step[1, i], step[2, i])
            about_y = _turn(z, x, step[2, i], step[0, i])
            about_z = _turn(x, y, step[0, i], step[1, i])
            downwards = about_x if (face == 1) | (face == 3) else about_y
            footprints[row, i] = -downwards if (face == 1) | (face == 2) else downwards
            footprints[row + 1, i] = about_z if face < 4 else (about_x if face == 5 else -about_x)
