"""Texture sampling for maps and globes alike: cube fields and world maps.

Colours are given as linear light, so that they are filtered as light.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.core.errors import unknown
from worldgen.raster import filtering
from worldgen.raster.filtering import BORDER, CLAMP, FILTERS, NEXT_FACE, REPEAT
from worldgen.raster.pixels import Pixels, Subset
from worldgen.sphere.halo import with_halo
from worldgen.sphere.resample import resample
from worldgen.sphere.seams import seamless_halo


@dataclass(frozen=True)
class Layout:
    """How a texture's sheets join up."""

    edges: tuple[int, int]  # what lies past the top and bottom, and past the sides
    bordered: Callable[[Array], Array]
    smallest: int  # texels along the longer side of the last mipmap


def check_filter(name: str) -> str:
    if name not in FILTERS:
        raise unknown("filter", name, FILTERS)
    return name


def mipmap_for(resolution: int, pixel: float, filter: str) -> int:
    """The resolution to draw from: halved while its cells stay under a pixel of so many radians."""
    while filter == "auto" and resolution >= 64 and resolution * pixel >= 0.999 * np.pi:
        resolution //= 2
    return resolution


def coarsened(values: Array, n: int) -> Array:
    """A field as float32, averaged onto a grid of `n` if its own is finer."""
    values = values.astype(np.float32, copy=False)
    return values if values.shape[-1] <= n else resample(values, n)


def for_weights(filter: str) -> str:
    """The nearest filter that suits a sum to be divided by its weight: a cubic could give 0."""
    return {"auto": "anisotropic", "bicubic": "bilinear"}.get(filter, filter)


class Texture:
    """Channels of float texels with their mipmaps. Make one with a function below."""

    def __init__(self, channels: Sequence[Array], layout: Layout, filter: str) -> None:
        self._layout, self._filter = layout, FILTERS.index(check_filter(filter))
        self._largest = filtering.one_tap_serves(self._filter)
        sheets, height, width = channels[0].shape
        levels, end = [], 0
        while True:
            levels.append((end, height, width))
            end += sheets * (height + 2 * BORDER) * (width + 2 * BORDER)
            if max(height, width) <= layout.smallest:
                break
            height, width = (height + 1) // 2, (width + 1) // 2
        self._levels, self._texels = np.array(levels), np.empty((len(channels), end), np.float32)

        def fill(channel: int) -> None:
            values = channels[channel].astype(np.float32, copy=False)
            for start, height, width in levels:
                if start:
                    values = _halved(values, height, width)
                is_enlarged = layout is _CUBE and not start
                bordered = (seamless_halo if is_enlarged else layout.bordered)(values).ravel()
                self._texels[channel, start : start + bordered.size] = bordered

        in_parallel(fill, range(len(channels)))

    def __call__(self, pixels: Pixels, subset: Subset | None = None) -> Array:
        """The channels of a texture that covers the sphere, on the first axis."""
        footprints = pixels.on_cube if self._layout is _CUBE else pixels.on_map
        key = self._layout, *self._levels[0].tolist(), self._largest
        return self._read(footprints, pixels.once(key, lambda _: self._taps(footprints)), subset)

    def sample(self, footprints: Array) -> Array:
        """The channels under pixels' footprints.

        Those have seven values on their first axis: the sheet, y and x from 0 to 1 across it, the
        change of y and x over a pixel's width, and their change over its height.
        """
        footprints = np.require(footprints, np.float32, ["C", "W"])
        return self._read(footprints, self._taps(footprints), None)

    def _taps(self, footprints: Array) -> tuple[Array, Array]:
        count, (_, height, width) = footprints[0].size, self._levels[0]
        taps = np.empty(count, np.int32), np.empty((2, count), np.float32)
        filtering.find_taps(footprints.reshape(7, -1), height, width, self._largest, *taps)
        return taps

    def _read(self, footprints: Array, taps: tuple[Array, Array], subset: Subset | None) -> Array:
        shape = footprints.shape[1:] if subset is None else subset.places.shape
        result = np.zeros((len(self._texels), *shape), np.float32)
        filtering.sample(
            self._texels.ravel(),
            self._levels,
            self._layout.edges,
            self._filter,
            footprints.reshape(7, -1),
            *taps,
            np.empty(0, np.intp) if subset is None else subset.places,
            result.reshape(len(result), -1),
        )
        return result


def cube_texture(*fields: Array, filter: str = "auto") -> Texture:
    """Fields of one grid, each `(6, n, n)`."""
    return Texture(fields, _CUBE, filter)


def map_texture(channels: Iterable[Array], filter: str = "auto") -> Texture:
    """An equirectangular image, `(channels, rows, columns)`."""
    return Texture([channel[None] for channel in channels], _MAP, filter)


def _halved(sheets: Array, height: int, width: int) -> Array:
    if sheets.shape[1:] == (2 * height, 2 * width):
        rows = sheets[:, ::2] + sheets[:, 1::2]
        return (rows[..., ::2] + rows[..., 1::2]) * np.float32(0.25)
    if len(sheets) == 6:
        return resample(sheets, height)
    return _shrunk(_shrunk(sheets, height).swapaxes(1, 2), width).swapaxes(1, 2)


def _shrunk(sheets: Array, rows: int) -> Array:
    """Fewer rows, each the mean of the up to three that it overlaps."""
    count = sheets.shape[1]
    edges = np.arange(rows + 1) * count / rows
    result = np.zeros((len(sheets), rows, sheets.shape[2]), np.float32)
    for step in range(3):
        row = edges[:-1].astype(int) + step
        overlap = np.maximum(np.minimum(row + 1, edges[1:]) - np.maximum(row, edges[:-1]), 0)
        share = (overlap * rows / count).astype(np.float32)
        result += sheets[:, np.minimum(row, count - 1)] * share[:, None]
    return result


def _over_the_poles(sheets: Array) -> Array:
    padded = np.pad(sheets, ((0, 0), (BORDER, BORDER), (0, 0)), "symmetric")
    for rows in (slice(BORDER), slice(-BORDER, None)):
        padded[:, rows] = np.roll(padded[:, rows], sheets.shape[2] // 2, axis=2)
    return np.pad(padded, ((0, 0), (0, 0), (BORDER, BORDER)), "wrap")


_CUBE = Layout((NEXT_FACE, NEXT_FACE), lambda sheets: with_halo(sheets, BORDER), smallest=8)
_MAP = Layout((CLAMP, REPEAT), _over_the_poles, smallest=2)
