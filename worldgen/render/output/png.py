"""PNG, compressed on all cores. With Pillow's one core, saving would take as long as drawing."""

import struct
from pathlib import Path

import numpy as np
from PIL import Image

from worldgen.compute.threads import in_parallel

try:
    from isal import isal_zlib as zlib
except ImportError:  # it has no build for some processors
    import zlib  # type: ignore[no-redef]

_STRIP_BYTES, _STRIPS_AT_ONCE = 1 << 19, 32
_UP = 2  # the filter that stores each byte less the one above it
_COLOUR_TYPES = {"RGB": 2, "RGBA": 6}


def write_png(image: Image.Image, path: Path) -> None:
    """Strips are deflated one by one and flushed to a whole byte, so they join into one stream."""
    rows = max(_STRIP_BYTES // (image.width * len(image.mode)), 1)

    def deflated(top: int) -> tuple[bytes, bytes]:
        bottom = min(top + rows, image.height)
        # The row above the first is cropped as zeros, which is what the filter expects.
        strip = np.asarray(image.crop((0, top - 1, image.width, bottom)))
        strip = strip.reshape(len(strip), -1)
        filtered = np.full((bottom - top, strip.shape[1] + 1), _UP, np.uint8)
        np.subtract(strip[1:], strip[:-1], out=filtered[:, 1:])
        plain, stream = filtered.tobytes(), zlib.compressobj(1, wbits=-15)
        end = zlib.Z_FINISH if bottom == image.height else zlib.Z_SYNC_FLUSH
        return plain, _chunk(b"IDAT", stream.compress(plain) + stream.flush(end))

    header = struct.pack(">IIBBBBB", *image.size, 8, _COLOUR_TYPES[image.mode], 0, 0, 0)
    tops, checksum = range(0, image.height, rows), 1
    with path.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", b"\x78\x01"))
        for first in range(0, len(tops), _STRIPS_AT_ONCE):
            for plain, chunk in in_parallel(deflated, tops[first : first + _STRIPS_AT_ONCE]):
                checksum = zlib.adler32(plain, checksum)
                file.write(chunk)
        file.write(_chunk(b"IDAT", struct.pack(">I", checksum)) + _chunk(b"IEND", b""))


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(data, zlib.crc32(kind))
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)
