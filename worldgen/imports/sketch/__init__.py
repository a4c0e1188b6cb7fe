"""A user's drawing, as paints on the grid on which worlds keep them."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.files import PathLike
from worldgen.imports.formats import Unfit, opening, read_rgba
from worldgen.sphere.grid import Grid, read_only
from worldgen.terrain.drawn.paint import DRAWING_GRID, Drawn

WIDTH = 4 * DRAWING_GRID.n  # of the raster from which the grid is filled
SHAPE_TOLERANCE = 0.02  # pictures that were cropped by hand are a few pixels out
LEAST_CLEAR = 0.005  # of an edit; a whole drawing may have a transparent seam or two


def read_sketch(file: PathLike) -> Array:
    """A `Drawn` for each cell of `DRAWING_GRID`. Only an edit has any that are clear."""
    with opening(file, "sketch") as path:
        status = path.stat()
        return _read(path.resolve(), (status.st_mtime_ns, status.st_size))


def is_edit(file: PathLike) -> bool:
    return bool((read_sketch(file) == Drawn.CLEAR).any())


@lru_cache(maxsize=4)
def _read(path: Path, _version: object) -> Array:
    from PIL import Image

    from worldgen.imports.sketch.colours import MID_GREY, paints_of

    rgba = read_rgba(path)
    rows, columns, _ = rgba.shape
    if abs(columns / (2 * rows) - 1) > SHAPE_TOLERANCE:
        raise Unfit(
            f"is {columns} by {rows} pixels, but a map of a whole planet is twice as wide as high. "
            f"Enlarge its canvas to {max(columns, 2 * rows)} by {max(columns // 2, rows)}."
        )
    if columns > WIDTH:
        rgba = np.array(Image.fromarray(rgba).resize((WIDTH, WIDTH // 2), Image.Resampling.BOX))
    clear = float(np.mean(rgba[..., 3] < MID_GREY))
    if clear == 1:
        raise Unfit(
            "is transparent all over. Paint on it, with a brush that is at least half opaque."
        )
    paints = paints_of(rgba, is_edit=clear > LEAST_CLEAR)
    if paints.shape != (WIDTH // 2, WIDTH):
        # Enlarging each paint smoothly, and taking the strongest, rounds off the pixels' steps.
        used = np.flatnonzero(np.bincount(paints.ravel())).astype(np.uint8)
        masks = (Image.fromarray((paints == paint) * np.uint8(255)) for paint in used)
        paints = used[np.array([mask.resize((WIDTH, WIDTH // 2)) for mask in masks]).argmax(axis=0)]
    return read_only(paints.take(_pixel_of_each_cell()))


@cache
def _pixel_of_each_cell() -> Array:
    lat, lon = Grid(DRAWING_GRID.n).lat_lon * np.float32(WIDTH / 360)
    rows, columns = (WIDTH / 4 - lat).astype(np.int32), (WIDTH / 2 + lon).astype(np.int32)
    return np.minimum(rows, WIDTH // 2 - 1) * WIDTH + columns % WIDTH
