"""Classes as colours. They are never averaged as numbers: only their colours are blended."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import inlined, kernel
from worldgen.compute.lazy import once
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.texture import Texture, cube_texture
from worldgen.sphere.grid import Grid

_SHRUNK = 0.7, 1.1  # cells to a pixel, over which the vote gives way to the mean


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
def _weight(offset: int, t: float) -> float:
    """The quadratic B-spline, under which a cell always wins the vote at its own centre."""
    return 0.75 - t * t if offset == 0 else (0.5 + offset * t) ** 2 / 2


@kernel
def _vote(ringed: Array, colours: Array, footprints: Array, cells: Array, result: Array) -> None:
    """Fill `result`, `(3, count)`, with the light of the class that wins in each pixel.

    `ringed` is `(6, n + 2, n + 2)` indices into `colours`, `(3, classes)`. `footprints` is
    `(7, count)`, and `cells` is each pixel's width in cells.
    """
    n = ringed.shape[1] - 2
    candidates, votes = np.empty(9, np.int32), np.empty(9)
    last, own, is_agreed = -1, -1, False
    for i in range(cells.size):
        face, y, x = int(footprints[0, i]), footprints[1, i] * n, footprints[2, i] * n
        row, column, count, best = min(int(y), n - 1), min(int(x), n - 1), 0, 0.0
        if (face * n + row) * n + column != last:
            last, own = (face * n + row) * n + column, ringed[face, row + 1, column + 1]
            is_agreed = True
            for y_at in range(np.uint64(row), np.uint64(row + 3)):
                for x_at in range(np.uint64(column), np.uint64(column + 3)):
                    is_agreed &= ringed[np.uint64(face), y_at, x_at] == own
        if is_agreed:
            for channel in range(3):
                result[channel, i] = colours[channel, own] if own >= 0 else 0.5
            continue
        for dy in range(-1, 2):
            for dx in range(-1, 2):
                voter = ringed[face, row + 1 + dy, column + 1 + dx]
                if voter < 0:
                    continue
                k = 0
                while k < count and candidates[k] != voter:
                    k += 1
                if k == count:
                    candidates[k], votes[k] = voter, 0
                    count += 1
                votes[k] += _weight(dy, y - row - 0.5) * _weight(dx, x - column - 0.5)
                best = max(best, votes[k])
        # A runner-up within about a pixel of winning shares the pixel.
        margin = cells[i] * 2 * best + 1e-6
        for channel in range(3):
            light, total = 0.5e-12, 1e-12
            for k in range(count):
                share = max(votes[k] - best + margin, 0.0)
                light, total = light + share * colours[channel, candidates[k]], total + share
            result[channel, i] = light / total
