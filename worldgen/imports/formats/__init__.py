"""The files that people bring, each family decoded by one library."""

import logging
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike, check_readable
from worldgen.imports.formats.arrays import RAW_TYPES, read_npy, read_raw
from worldgen.imports.formats.exr import read_exr
from worldgen.imports.formats.pictures import read_picture
from worldgen.imports.formats.source import Source, Unfit

__all__ = ["Unfit", "decode", "opening", "read_rgba"]

# They would print their own remarks on a file, above ours.
for _library in ("imagecodecs", "tifffile"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_ACCEPTED = "PNG, TIFF, OpenEXR, netCDF or .npy"
_DECODING_ERRORS = (
    *(OSError, EOFError, ValueError, TypeError, LookupError, SyntaxError, RuntimeError),
    *(ArithmeticError, struct.error, zlib.error, TokenError),
)


@contextmanager
def opening(file: PathLike, what: str) -> Iterator[Path]:
    """Yield the path of a readable file, and put its name before any `Unfit` complaint."""
    path = check_readable(file, what)
    try:
        yield path
    except Unfit as error:
        raise WorldgenError(f"The {what} {path} {error}") from None


def decode(path: Path, variable: str | None = None) -> Source:
    from PIL import UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):
            return _by_first_bytes(path, variable)
    except WorldgenError:
        raise
    except UnidentifiedImageError:
        raise Unfit(f"is in no format that worldgen reads. Save it as {_ACCEPTED}.") from None
    except NotImplementedError as error:
        raise Unfit(f"is of a kind that can't be read ({error}). Save it as {_ACCEPTED}.") from None
    except _DECODING_ERRORS as error:
        raise Unfit(f"is damaged or cut off ({error}). Save or copy it again.") from error


def read_rgba(path: Path) -> Array:
    """Any picture as viewers show it: `(rows, columns, 4)` bytes, with alpha 0 for transparent."""
    source = decode(path)
    if not (source.is_picture and source.white):
        raise Unfit("holds numbers, not colours. Save it as a PNG, or give it with --heightmap.")
    pixels = np.atleast_3d(np.ma.getdata(source.pixels))
    if source.white != 255:
        pixels = (pixels * np.float32(255 / source.white)).round()
    rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    rgba[..., :3] = pixels[..., : 3 if pixels.shape[2] >= 3 else 1]
    if pixels.shape[2] in (2, 4):
        rgba[..., 3] = pixels[..., -1]
    if np.ma.is_masked(source.pixels):
        rgba[np.atleast_3d(np.ma.getmaskarray(source.pixels))[..., 0], 3] = 0
    return rgba


def _by_first_bytes(path: Path, variable: str | None) -> Source:
    """Files get renamed, so only RAW goes by its suffix."""
    with path.open("rb") as file:
        start = file.read(8)
    if not start:
        raise Unfit("is empty. Save or copy it again.")
    is_raw = path.suffix.lower() in RAW_TYPES
    if start.startswith((b"\x89HDF", b"CDF")) and not is_raw:
        from worldgen.imports.formats.netcdf import read_netcdf

        return read_netcdf(path, variable)
    if start.startswith(b"v/1\x01") and not is_raw:
        return read_exr(path, variable)
    if variable:
        raise Unfit("is not netCDF or OpenEXR. Leave heightmap.variable unset.")
    if is_raw:
        return read_raw(path)
    if start.startswith(b"\x93NUMPY"):
        return read_npy(path)
    if start.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")):
        from worldgen.imports.formats.tiff import read_tiff

        return read_tiff(path)
    if start.startswith((b"PK", b"\x1f\x8b")):
        raise Unfit(f"is an archive. Unpack it, and give the {_ACCEPTED} file inside.")
    return read_picture(path)
