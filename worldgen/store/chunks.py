"""HDF5's shuffle, deflate and Fletcher-32 filters, run on all threads: the library uses one."""

from itertools import product

import h5py
import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import in_parallel

try:
    from isal.isal_zlib import compress  # the same format as zlib's, four times as fast
except ImportError:  # it has no build for some processors
    from zlib import compress

_CHUNK_VALUES = 1 << 18
_LEVEL = 1


Chunks = dict[tuple[int, ...], bytes]  # by each one's first corner


def packed(values: Array) -> Chunks:
    """The chunks that `write_chunks` stores."""
    if values.size == 0:
        return {}
    shape = _chunk_shape(values.shape)

    def encode(corner: tuple[int, ...]) -> bytes:
        part = values[tuple(slice(at, at + size) for at, size in zip(corner, shape, strict=True))]
        if part.shape != shape:
            part = np.pad(part, [(0, a - b) for a, b in zip(shape, part.shape, strict=True)])
        return _filtered(part)

    starts = (range(0, total, size) for total, size in zip(values.shape, shape, strict=True))
    corners = list(product(*starts))
    return dict(zip(corners, in_parallel(encode, corners), strict=True))


def write_chunks(
    file: h5py.File, name: str, values: Array, chunks: Chunks | None = None
) -> h5py.Dataset:
    """A compressed, checksummed dataset that any HDF5 reader can open."""
    if values.size == 0:
        return file.create_dataset(name, data=values, track_order=True)
    dataset = file.create_dataset(
        name,
        values.shape,
        values.dtype,
        chunks=_chunk_shape(values.shape),
        shuffle=True,
        compression="gzip",
        compression_opts=_LEVEL,
        fletcher32=True,
        track_order=True,
    )
    for corner, chunk in (chunks or packed(values)).items():
        dataset.id.write_direct_chunk(corner, chunk)
    return dataset


def _chunk_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    sizes, room = [], _CHUNK_VALUES
    for total in reversed(shape):
        pieces = -(-total // max(room, 1))
        sizes.append(-(-total // pieces))
        room //= total
    return tuple(reversed(sizes))


def _filtered(part: Array) -> bytes:
    planes = np.ascontiguousarray(part).reshape(-1, 1).view(np.uint8).T
    data = compress(np.ascontiguousarray(planes).data, _LEVEL)
    return data + _fletcher32(np.frombuffer(data, np.uint8)).to_bytes(4, "little")


@kernel
def _fletcher32(data: Array) -> int:
    """The checksum of `data`, `(bytes,)`: sums of big-endian 16-bit words in ones' complement."""
    plain, running = 0, 0
    for i in range(0, data.size, 2):
        plain += data[i] * 256 + (data[i + 1] * 1 if i + 1 < data.size else 0)
        running += plain
    if plain == 0:  # only nothing sums to zero
        return 0
    return ((running - 1) % 65535 + 1) << 16 | ((plain - 1) % 65535 + 1)
