"""PNG, compressed on all cores. With Pillow's one core, saving would take as long as drawing."""

import struct
from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import IO, Any

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel

try:
    from isal import isal_zlib as zlib
except ImportError:  # it has no build for some processors
    import zlib  # type: ignore[no-redef]

_STRIP_BYTES, _STRIPS_AT_ONCE = 1 << 19, 32
_UP = 2  # the filter that stores each byte less the one above it
_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}  # by the number of channels


def write_png(
    file: IO[bytes], pixels: Image.Image | Array, text: Mapping[str, str] | None = None
) -> None:
    """Grey, RGB or RGBA, of 8 or 16 bits. An array is `(rows, columns)`, with any channels last."""
    first_row = np.atleast_3d(_rows(pixels, 0, 1))
    _, width, channels = first_row.shape
    bits, colour_type = 8 * first_row.itemsize, _COLOUR_TYPES[channels]
    header = struct.pack(">IIBBBBB", width, _height(pixels), bits, colour_type, 0, 0, 0)
    file.write(b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header))
    for key, value in (text or {}).items():
        file.write(_chunk(b"tEXt", f"{key}\0{value}".encode("latin-1")))
    for piece in deflated_rows(pixels):
        file.write(_chunk(b"IDAT", piece))
    file.write(_chunk(b"IEND", b""))


def deflated_rows(pixels: Image.Image | Array) -> Iterator[bytes]:
    """The pieces of a zlib stream of filtered rows, as PNG and PDF hold them.

    Strips are deflated one by one and flushed to a whole byte, so they join into one stream.
    """
    height, rows = _height(pixels), max(_STRIP_BYTES // _rows(pixels, 0, 1).nbytes, 1)

    def deflated(top: int) -> tuple[Any, bytes]:
        bottom = min(top + rows, height)
        strip = _rows(pixels, max(top - 1, 0), bottom)
        strip = np.ascontiguousarray(strip, strip.dtype.newbyteorder(">"))
        strip = strip.reshape(len(strip), -1).view(np.uint8)
        if top == 0:
            strip = np.vstack([np.zeros_like(strip[:1]), strip])
        filtered = np.full((bottom - top, strip.shape[1] + 1), _UP, np.uint8)
        np.subtract(strip[1:], strip[:-1], out=filtered[:, 1:])
        stream, end = (
            zlib.compressobj(1, wbits=-15),
            zlib.Z_FINISH if bottom == height else zlib.Z_SYNC_FLUSH,
        )
        return filtered, stream.compress(filtered) + stream.flush(end)

    yield b"\x78\x01"
    tops, checksum = range(0, height, rows), 1
    for first in range(0, len(tops), _STRIPS_AT_ONCE):
        for plain, piece in in_parallel(deflated, tops[first : first + _STRIPS_AT_ONCE]):
            checksum = zlib.adler32(plain, checksum)
            yield piece
    yield struct.pack(">I", checksum)


def png_bytes(pixels: Image.Image | Array) -> bytes:
    write_png(file := BytesIO(), pixels)
    return file.getvalue()


def _height(pixels: Image.Image | Array) -> int:
    return pixels.height if isinstance(pixels, Image.Image) else len(pixels)


def _rows(pixels: Image.Image | Array, top: int, bottom: int) -> Array:
    if isinstance(pixels, Image.Image):  # as one array, it would be copied whole
        return np.asarray(pixels.crop((0, top, pixels.width, bottom)))
    return pixels[top:bottom]


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(data, zlib.crc32(kind))
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)
