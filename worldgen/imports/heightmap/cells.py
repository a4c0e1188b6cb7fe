"""A world's own land, kept in the description of a heightmap that it exports.

Pixels lie between the cells, which rounds off peaks, and have gorges cut in, which drain lakes.
No reader can undo that. So the description also holds the heights of the land's cells, and a
checksum of each block of pixels. Wherever nobody has painted since, the cells come back exactly.
"""

import zlib
from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.terrain import ELEVATION
from worldgen.imports.formats import Unfit
from worldgen.sphere.grid import Grid

LAND_KEY = "land_cells"
_BLOCK = 16  # pixels each way
_STEP_M = ELEVATION.step or 1
_MOST_CELLS = 6 * 1024**2  # beyond this, the record would outgrow what PNG readers accept as text


def land_record(elevation: Array, pixels: Array) -> dict[str, Any]:
    """For the description of a whole planet's `pixels`. Empty if they are coarser than cells."""
    n = elevation.shape[-1]
    if pixels.shape[1] < 4 * n or elevation.size > _MOST_CELLS:
        return {}
    steps = np.rint(np.maximum(elevation, 0) / _STEP_M)
    return {
        LAND_KEY: {"resolution": n, "steps": _packed(steps), "blocks": _packed(_checksums(pixels))}
    }


def with_recorded_land(
    cells: Array, grid: Grid, record: dict[str, Any], pixels: Array, lat: Array, lon: Array
) -> Array:
    """`cells` were made from `pixels`, whose rows and columns lie at `lat` and `lon`."""
    try:
        if record["resolution"] != grid.n:
            return cells
        land = (_unpacked(record["steps"]) * _STEP_M).astype(np.float32).reshape(grid.shape)
        now, then = _checksums(pixels), _unpacked(record["blocks"])
    except (LookupError, TypeError, ValueError, zlib.error):
        raise Unfit(f"has a damaged {LAND_KEY} in its description. Export it again.") from None
    if now.size != then.size:
        return cells
    row, column = (
        np.rint((at - axis[0]) / (axis[1] - axis[0])).clip(0, axis.size - 1).astype(int) // _BLOCK
        for at, axis in zip(grid.lat_lon, (lat, lon), strict=True)
    )
    recorded = np.where(land > 0, land, np.minimum(cells, 0))
    return np.where((now == then.reshape(now.shape))[row, column], recorded, cells)


def _checksums(pixels: Array) -> Array:
    def of_strip(top: int) -> list[int]:
        strip = np.ascontiguousarray(pixels[top : top + _BLOCK].T, "<f4")
        return [zlib.crc32(strip[k : k + _BLOCK].data) for k in range(0, len(strip), _BLOCK)]

    return np.array([of_strip(top) for top in range(0, len(pixels), _BLOCK)], np.uint32)


def _packed(numbers: Array) -> str:
    """32-bit numbers as text. Like bytes go together, which packs them far better."""
    planes = numbers.astype("<u4").reshape(-1, 1).view(np.uint8).T
    return b64encode(zlib.compress(planes.tobytes())).decode()


def _unpacked(text: str) -> Array:
    data = zlib.decompressobj().decompress(b64decode(text), 4 * _MOST_CELLS)
    return np.frombuffer(data, np.uint8).reshape(4, -1).T.copy().view("<u4").ravel()
