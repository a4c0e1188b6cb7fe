"""From any file that we accept to heights in metres, north first."""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from tokenize import TokenError

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.files import check_readable
from worldgen.imports.heightmap.images import grey_of, read_image, read_raw
from worldgen.imports.heightmap.layout import Raster, laid_out
from worldgen.imports.heightmap.netcdf import read_netcdf
from worldgen.imports.heightmap.params import MAX_HEIGHT_M, HeightmapParams
from worldgen.imports.heightmap.source import GreyScale, Source, Unfit, check_size, white_of
from worldgen.imports.heightmap.tiff import read_tiff

_ACCEPTED = ".npy, netCDF, GeoTIFF, PNG, TIFF or JPEG"
_STATE_RANGE = (
    "Give the heights of black and white, as in --set heightmap.min_m=-5000 "
    "--set heightmap.max_m=6000, and heightmap.sea_grey if the shore is at a grey of your choice."
)
# What programs write for "no data" without saying so.
_MARKERS = (-9999, -32767, -32768, -99999, -999999, 32767, 65535)
_DECODING_ERRORS = (
    *(OSError, EOFError, ValueError, TypeError, LookupError, SyntaxError, RuntimeError),
    *(struct.error, zlib.error, TokenError),
)


def read_raster(heightmap: HeightmapParams) -> Raster:
    path = check_readable(heightmap.file or "", "heightmap")
    try:
        source = _decoded(path, heightmap.variable)
        raster = laid_out(source)
        return raster._replace(values=_in_metres(raster.values, source, heightmap))
    except Unfit as error:
        raise WorldgenError(f"The heightmap {path} {error}") from None


def _decoded(path: Path, variable: str | None) -> Source:
    reader = _reader_for(path)
    if variable and reader is not read_netcdf:
        raise Unfit("is not netCDF, so it has no variables. Leave heightmap.variable unset.")
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return read_netcdf(path, variable) if variable else reader(path)
    except WorldgenError:
        raise
    except _DECODING_ERRORS as error:
        raise Unfit(f"is damaged or cut off ({error}). Save or copy it again.") from error


def _reader_for(path: Path) -> Callable[[Path], Source]:
    """Go by the first bytes, since files get renamed."""
    if path.suffix.lower() in (".r16", ".raw"):
        return read_raw
    with path.open("rb") as file:
        start = file.read(8)
    readers: dict[tuple[bytes, ...], Callable[[Path], Source]] = {
        (b"\x93NUMPY",): _read_npy,
        (b"\x89HDF", b"CDF"): read_netcdf,
        (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"): read_tiff,
        (b"\x89PNG", b"\xff\xd8\xff"): read_image,
    }
    for signatures, reader in readers.items():
        if start.startswith(signatures):
            return reader
    if start.startswith((b"PK", b"\x1f\x8b")):
        raise Unfit(f"is an archive. Unpack it, and give the {_ACCEPTED} file inside.")
    problem = "is in no format that worldgen reads" if start else "is empty"
    raise Unfit(f"{problem}. Save it as {_ACCEPTED}.")


def _read_npy(path: Path) -> Source:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False).squeeze()
    except ValueError as error:
        if "object" not in str(error):
            raise
        raise Unfit("holds Python objects. Save a plain array of numbers.") from None
    if array.dtype.kind not in "iuf":
        raise Unfit(f"holds {array.dtype} values. Save an array of heights in metres.")
    has_channels = array.ndim == 3 and array.shape[2] <= 4 and white_of(array)
    if array.ndim != 2 and not has_channels:
        raise Unfit(f"has the shape {array.shape}. Save one array of rows by columns.")
    check_size(array.shape[:2])
    return Source(grey_of(array), white_of(array), is_picture=bool(has_channels))


def _in_metres(values: Array, source: Source, heightmap: HeightmapParams) -> Array:
    scale = source.scale
    if heightmap.min_m is not None and heightmap.max_m is not None:
        scale = GreyScale(heightmap.min_m, heightmap.max_m, heightmap.sea_grey)
    if source.is_picture and not scale:
        raise Unfit(f"holds greys from 0 to {source.white}, not metres. {_STATE_RANGE}")
    if not (scale and source.white):
        _blank_markers(values)
    low, high = _extremes(values)
    if np.isnan(low):
        raise Unfit("has no data: every pixel is missing or transparent. Check how it was saved.")
    if scale:
        if not source.white and (low < -0.1 or high > 1.1):
            raise Unfit(
                f"is in metres already ({low:g} to {high:g}). "
                "Leave heightmap.min_m and heightmap.max_m unset."
            )
        return _scaled(values, source.white or 1, scale)
    if 0 <= low < high <= 1 and ((low < values) & (values < high)).any():
        raise Unfit(f"runs only from {low:g} to {high:g}, so it is not in metres. {_STATE_RANGE}")
    if max(-low, high) > MAX_HEIGHT_M:
        raise Unfit(
            f"runs from {low:g} to {high:g}, and the limit is {MAX_HEIGHT_M} m either way. "
            "Give metres above sea level, with NaN where there is no data."
        )
    return values


def _extremes(values: Array) -> tuple[float, float]:
    return float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))


def _blank_markers(values: Array) -> None:
    """Turn undeclared no-data into NaN. A marker is told from a real height by standing alone."""
    values[(values > 1e20) | (values < -1e20)] = np.nan
    for extreme in set(_extremes(values)).intersection(_MARKERS):
        marked = values == extreme
        if not ((values > extreme - 100) & (values < extreme + 100) & ~marked).any():
            values[marked] = np.nan


def _scaled(greys: Array, white: float, scale: GreyScale) -> Array:
    if scale.sea_grey is None:
        levels, heights = [0, white], [scale.min_m, scale.max_m]
    elif scale.sea_grey >= white:
        raise Unfit(f"has greys up to {white}. Give a heightmap.sea_grey below that.")
    else:
        levels, heights = [0, scale.sea_grey, white], [scale.min_m, 0, scale.max_m]
    for row in greys:
        row[:] = np.interp(row, levels, heights)
    return greys
