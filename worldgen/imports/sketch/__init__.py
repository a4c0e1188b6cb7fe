"""A user's drawing, from its file to the `Sketch` that a world keeps."""

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from worldgen.compute.arrays import CellValues, Indices, Raster
from worldgen.core.bounds import Bounds
from worldgen.core.files import PathLike
from worldgen.imports.formats import Unfit, opening, read_rgba
from worldgen.sphere.grid import Grid, read_only
from worldgen.terrain.drawn.paint import DRAWING_GRID, Drawn
from worldgen.terrain.drawn.params import WHOLE_PLANET, ReadingOptions
from worldgen.terrain.drawn.sketches import REGION_PIXELS, Sketch

if TYPE_CHECKING:
    from worldgen.imports.sketch.reading import Reading

_SHAPE = 2 * DRAWING_GRID.n, 4 * DRAWING_GRID.n  # of the raster from which the grid is filled
_NO_OPTIONS = ReadingOptions()

_File = tuple[Path, int, int]  # with its time and size, so that a changed file is read again


def read_picture(
    file: PathLike, options: ReadingOptions = _NO_OPTIONS, *, is_edit: bool = False
) -> "Reading":
    """How a picture is read, even where that is in doubt."""
    with opening(file, "sketch") as path:
        return _reading(_stamped(path), options, is_edit and not options.is_region)


def read_sketch(
    file: PathLike, options: ReadingOptions = _NO_OPTIONS, *, is_edit: bool = False
) -> Sketch:
    """`is_edit` says that transparent parts leave a world as it is. Otherwise they are sea."""
    with opening(file, "sketch") as path:
        return _sketch(_stamped(path), options, is_edit and not options.is_region)


def is_transparent(file: PathLike) -> bool:
    """Whether more of a picture is than a stray seam."""
    with opening(file, "sketch") as path:
        return _is_transparent(_stamped(path))


def _stamped(path: Path) -> _File:
    status = path.stat()
    return path.resolve(), status.st_mtime_ns, status.st_size


@lru_cache(maxsize=1)
def _rgba(file: _File) -> Raster:
    return read_rgba(file[0])


@lru_cache(maxsize=64)
def _is_transparent(file: _File) -> bool:
    from worldgen.imports.sketch.reading import LEAST_CLEAR, clear_share

    return clear_share(_rgba(file)) > LEAST_CLEAR


@lru_cache(maxsize=2)
def _reading(file: _File, options: ReadingOptions, is_edit: bool) -> "Reading":
    from worldgen.imports.sketch.reading import read

    return read(_rgba(file), options, is_edit=is_edit)


@lru_cache(maxsize=16)
def _sketch(file: _File, options: ReadingOptions, is_edit: bool) -> Sketch:
    reading, bounds = _reading(file, options, is_edit), options.bounds
    if reading.doubt:
        raise Unfit(reading.doubt)
    down, across, joined = reading.rivers
    lat = bounds.north + (bounds.south - bounds.north) * down
    rivers = np.stack([lat, bounds.west + (bounds.east - bounds.west) * across, joined])
    paints = _on_cells(
        _resized(reading.paints, _SHAPE), bounds, is_part=options.is_region or is_edit
    )
    sketch = Sketch(read_only(paints), rivers.astype(np.float32))
    if not options.is_region:
        return sketch
    return sketch._replace(bounds=bounds, region=_resized(reading.paints, (REGION_PIXELS,) * 2))


def _resized(paints: Raster, shape: tuple[int, int]) -> Raster:
    """Resizing each paint smoothly, and taking the strongest, rounds off the pixels' steps."""
    from PIL import Image

    if paints.shape == shape:
        return paints
    used = np.flatnonzero(np.bincount(paints.ravel())).astype(np.uint8)
    masks = (Image.fromarray((paints == paint) * np.uint8(255)) for paint in used)
    return used[np.array([mask.resize(shape[::-1]) for mask in masks]).argmax(axis=0)]


def _on_cells(paints: Raster, bounds: Bounds, *, is_part: bool) -> CellValues:
    """Outside its bounds a part is clear, and a whole planet's last rows carry on."""
    pixels, is_inside = _whole_planet() if bounds == WHOLE_PLANET else _pixels_of_cells(bounds)
    return np.where(is_inside | (not is_part), paints.take(pixels), np.uint8(Drawn.CLEAR))


@cache
def _whole_planet() -> tuple[Indices, CellValues]:
    return _pixels_of_cells(WHOLE_PLANET)


def _pixels_of_cells(bounds: Bounds) -> tuple[Indices, CellValues]:
    (lat, lon), (rows, columns) = Grid(DRAWING_GRID.n).lat_lon, _SHAPE
    down = (bounds.north - lat) * np.float32(rows / (bounds.north - bounds.south))
    across = (lon - bounds.west) % 360 * np.float32(columns / (bounds.east - bounds.west))
    is_inside = (down >= 0) & (down <= rows) & (across <= columns)
    y, x = down.astype(np.int32).clip(0, rows - 1), across.astype(np.int32).clip(0, columns - 1)
    return y * columns + x, is_inside
