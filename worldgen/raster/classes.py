"""Classes as colours. They are never averaged as numbers: only their colours are blended."""

import numpy as np
from numpy import float32, uint64
from numpy.lib.stride_tricks import sliding_window_view

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.lazy import once
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.texture import Texture, cube_texture
from worldgen.sphere.grid import Grid

_SHRUNK = 0.7, 1.1  # cells to a pixel, over which the vote gives way to the mean
_ZERO, _TINY, _HALF, _MIDDLE = np.array([0, 1e-12, 0.5, 0.75], float32)


class ClassTexture:
    """A `(6, n, n)` field of indices into `colours`. Cells of -1 take their neighbours' colour.

    Enlarged, each pixel takes the class that wins a vote of the cells around, which draws smooth
    borders. Shrunk, it takes the mean of the light.
    """

    def __init__(self, classes: Array, colours: Array, filter: str = "auto") -> None:
        self._n, self._colours = classes.shape[-1], np.ascontiguousarray(colours, np.float32)
        self._classes, self._filter = classes, filter
        cells = Grid(self._n).ringed_indices
        self._ringed = np.where(cells < 0, -1, classes.astype(np.int32).reshape(-1)[cells])
        own = self._ringed[:, 1:-1, 1:-1]
        around = sliding_window_view(self._ringed, own.shape[1:], axis=(1, 2))
        self._is_agreed = (around == own[:, None, None]).all(axis=(1, 2))

    @once
    def _mean(self) -> Texture:
        shown = (self._classes >= 0).astype(np.float32)
        return cube_texture(
            *(self._colours.take(self._classes, 1) * shown), shown, filter=self._filter
        )

    def __call__(self, pixels: Pixels) -> Array:
        footprints = pixels.on_cube
        cells = self._n * pixels.once(_widths, _widths)  # to a pixel
        if self._filter != "auto" or cells.min() >= _SHRUNK[1]:
            return self._blended(pixels)
        voted = np.empty((3, *pixels.shape), np.float32)
        _vote(
            self._ringed,
            self._is_agreed,
            self._colours,
            footprints.reshape(7, -1),
            cells.ravel(),
            voted.reshape(3, -1),
        )
        if shrunk := Subset(cells > _SHRUNK[0]):
            shrunk.blend(
                voted, self._blended(pixels, shrunk), smoothstep(shrunk.of(cells), *_SHRUNK)
            )
        return voted

    def _blended(self, pixels: Pixels, subset: Subset | None = None) -> Array:
        sums = self._mean()(pixels, subset)
        return np.clip((sums[:3] + 5e-4) / (np.maximum(sums[3], 0) + 1e-3), 0, 1)


def _widths(pixels: Pixels) -> Array:
    """As shares of a face."""
    return np.sqrt(np.einsum("i...,i...", pixels.on_cube[3:], pixels.on_cube[3:]) / 2)


@inlined
def _weights(t: Scalar) -> tuple[Scalar, Scalar, Scalar]:
    """The quadratic B-spline, under which a cell always wins the vote at its own centre."""
    return (_HALF - t) * (_HALF - t) * _HALF, _MIDDLE - t * t, (_HALF + t) * (_HALF + t) * _HALF


@kernel
def _vote(
    ringed: Array, is_agreed: Array, colours: Array, footprints: Array, cells: Array, result: Array
) -> None:
    """Fill `result`, `(3, count)`, with the light of the class that wins in each pixel.

    `ringed` is `(6, n + 2, n + 2)` indices into `colours`, `(3, classes)`, and `is_agreed` marks
    the cells whose neighbours are all like them. `footprints` is `(7, count)`, and `cells` is each
    pixel's width in cells.
    """
    n, one = is_agreed.shape[1], uint64(1)
    candidates, votes = np.empty(9, np.uint32), np.empty(9, float32)
    for i in range(uint64(cells.size)):
        y, x = footprints[1, i] * float32(n), footprints[2, i] * float32(n)
        face = uint64(int(footprints[0, i]))
        row, column = uint64(min(int(y), n - 1)), uint64(min(int(x), n - 1))
        if is_agreed[face, row, column]:
            own = ringed[face, row + one, column + one]
            for channel in range(3):
                result[channel, i] = colours[channel, uint64(own)] if own >= 0 else _HALF
            continue
        down, across = _weights(y - float32(row) - _HALF), _weights(x - float32(column) - _HALF)
        count, best = 0, _ZERO
        for dy in range(3):
            for dx in range(3):
                voter = ringed[face, row + uint64(dy), column + uint64(dx)]
                if voter < 0:
                    continue
                k = 0
                while k < count and candidates[k] != voter:
                    k += 1
                if k == count:
                    candidates[k], votes[k] = voter, 0
                    count += 1
                votes[k] += down[dy] * across[dx]
                best = max(best, votes[k])
        # A runner-up within about a pixel of winning shares the pixel.
        margin = cells[i] * (best + best) + float32(1e-6)
        red = green = blue = _HALF * _TINY
        total = _TINY
        for k in range(count):
            share, kind = max(votes[k] - best + margin, _ZERO), candidates[k]
            red, green = red + share * colours[0, kind], green + share * colours[1, kind]
            blue, total = blue + share * colours[2, kind], total + share
        result[0, i], result[1, i], result[2, i] = red / total, green / total, blue / total
