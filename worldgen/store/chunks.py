"""HDF5's shuffle, deflate and Fletcher-32 filters, run on all threads: the library uses one."""

from itertools import product

import h5py
import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import in_parallel
from worldgen.sphere.grid import flat_input

try:
    from isal import isal_zlib as zlib  # the same format, up to four times as fast
except ImportError:  # it has no build for some processors
    import zlib  # type: ignore[no-redef]

_CHUNK_VALUES = 1 << 18
_LEVEL = 1
_OUR_FILTERS = [h5py.h5z.FILTER_SHUFFLE, h5py.h5z.FILTER_DEFLATE, h5py.h5z.FILTER_FLETCHER32]


Chunks = dict[tuple[int, ...], bytes]  # by each one's first corner


def packed(values: Array) -> Chunks:
    """The chunks that `write_chunks` stores."""
    if values.size == 0:
        return {}
    shape = _chunk_shape(values.shape)

    def encode(corner: tuple[int, ...]) -> bytes:
        part = values[_slices(corner, shape)]
        if part.shape != shape:
            part = np.pad(part, [(0, a - b) for a, b in zip(shape, part.shape, strict=True)])
        return _filtered(part)

    corners = _corners(values.shape, shape)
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


def read_chunks(dataset: h5py.Dataset) -> Array:
    """A dataset's values. HDF5 itself reads one that another program has packed in its own way."""
    shape = dataset.chunks
    if filters_of(dataset) != _OUR_FILTERS or shape != _chunk_shape(dataset.shape):
        return dataset[...]
    values = np.empty(dataset.shape, dataset.dtype)

    def decode(corner: tuple[int, ...]) -> None:
        skipped_filters, chunk = dataset.id.read_direct_chunk(corner)
        part = values[where := _slices(corner, shape)]
        whole = dataset[where] if skipped_filters else _unfiltered(chunk, shape, values.dtype)
        part[...] = whole[tuple(map(slice, part.shape))]

    in_parallel(decode, _corners(values.shape, shape))
    return values


def filters_of(dataset: h5py.Dataset) -> list[int]:
    setup = dataset.id.get_create_plist()
    return [setup.get_filter(i)[0] for i in range(setup.get_nfilters())]


def _corners(total: tuple[int, ...], chunk: tuple[int, ...]) -> list[tuple[int, ...]]:
    return list(product(*(range(0, a, b) for a, b in zip(total, chunk, strict=True))))


def _slices(corner: tuple[int, ...], shape: tuple[int, ...]) -> tuple[slice, ...]:
    return tuple(slice(at, at + size) for at, size in zip(corner, shape, strict=True))


def _chunk_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    sizes, room = [], _CHUNK_VALUES
    for total in reversed(shape):
        pieces = -(-total // max(room, 1))
        sizes.append(-(-total // pieces))
        room //= total
    return tuple(reversed(sizes))


def _filtered(part: Array) -> bytes:
    planes = np.ascontiguousarray(part).reshape(-1, 1).view(np.uint8).T
    if len(planes) == 4:
        _shuffle(flat_input(planes.T, np.uint8), planes := np.empty(planes.shape, np.uint8))
    data = zlib.compress(np.ascontiguousarray(planes).data, _LEVEL)
    return data + _fletcher32(np.frombuffer(data, np.uint8)).to_bytes(4, "little")


def _unfiltered(chunk: bytes, shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """Deflate has a checksum of its own, so the Fletcher-32 that follows it is left unread."""
    values, stream = np.empty(shape, dtype), zlib.decompressobj()
    try:
        data = stream.decompress(chunk, values.nbytes + 1)
    except zlib.error as error:  # type: ignore[misc]
        raise OSError(error) from error
    if not stream.eof or len(data) != values.nbytes:
        raise OSError("a chunk has the wrong length")
    interleaved = values.reshape(-1, 1).view(np.uint8)
    for byte, plane in enumerate(np.frombuffer(data, np.uint8).reshape(dtype.itemsize, -1)):
        interleaved[:, byte] = plane
    return values


@kernel
def _shuffle(data: Array, planes: Array) -> None:
    """Transpose a flat `(values, 4)` of bytes, several times as fast as NumPy."""
    for i in range(planes.shape[1]):
        for byte in range(4):
            planes[byte, i] = data[np.uint64(4 * i + byte)]


@kernel
def _fletcher32(data: Array) -> int:
    """The checksum of `data`, `(bytes,)`: sums of big-endian 16-bit words in ones' complement."""
    words = (data.size + 1) // 2
    plain = running = data[-1] * 256 if data.size % 2 else 0
    for i in range(data.size // 2):
        word = data[np.uint64(2 * i)] * 256 + data[np.uint64(2 * i + 1)]
        plain += word
        running += word * (words - i)  # it counts in each running sum from here on
    if plain == 0:  # only nothing sums to zero
        return 0
    return ((running - 1) % 65535 + 1) << 16 | ((plain - 1) % 65535 + 1)
