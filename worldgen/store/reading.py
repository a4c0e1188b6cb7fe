"""Open a stored world, and say exactly why when a file is not one."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.fields import CELLS, FIELDS, Field
from worldgen.core.fields.field import PLAIN_NAME
from worldgen.core.files import PathLike, check_readable
from worldgen.core.limits import check_memory
from worldgen.dataset import Dataset
from worldgen.sphere.grid import read_only
from worldgen.store.chunks import filters_of, read_chunks
from worldgen.store.privacy import without_folders

FORMAT_VERSION = 3
USER_FIELD = "user_field"  # the attribute that marks a field from a user's stage

_NEWER_SECTIONS = "history", "impacts", "lid", "people"  # of the config, since format 3
_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_RESTORE = "Restore it from a copy, or generate it again."


def load(path: PathLike) -> Dataset:
    """Read a world that `save` or `worldgen generate` wrote."""
    return load_fields(path, None)


def load_fields(path: PathLike, names: Collection[str] | None) -> Dataset:
    """A world with only those of `names` that the file holds, which is quicker than all."""
    with _opened(path) as file:
        # Formats 1 and 2 kept the folders of the user's files.
        config = _stages_renamed(without_folders(_text(file, "config")))
        version = _text(file, "worldgen_version")
        n = Dataset(config, {}).resolution
        wanted = _fields(file, names)
        datasets = {field.name: _dataset(file, field, n) for field in wanted}
        needed = sum(dataset.nbytes for dataset in datasets.values())
        check_memory(needed, f"Opening {path}", "Close other programs, or use a larger machine.")
        fields = {name: read_only(read_chunks(data)) for name, data in datasets.items()}
        return Dataset(config, fields, version, wanted)


def differences(path: PathLike, fields: Mapping[str, Array]) -> Iterator[str]:
    """The names of the file's fields that `fields` lacks, or holds with other values."""
    with _opened(path) as file:
        n = Dataset(_text(file, "config"), {}).resolution
        for field in _fields(file, None):
            dataset, ours = _dataset(file, field, n), fields.get(field.name)
            if ours is None or ours.shape != dataset.shape or (read_chunks(dataset) != ours).any():
                yield field.name


def stored_fingerprint(path: PathLike) -> str:
    with _opened(path) as file:
        return _text(file, "fingerprint")


def is_hdf5(path: Path) -> bool:
    """Whether a file begins as HDF5 does, even if it ends within the signature."""
    with path.open("rb") as file:
        start = file.read(len(_SIGNATURE))
    return bool(start) and _SIGNATURE.startswith(start)


@contextmanager
def _opened(given: PathLike) -> Iterator[h5py.File]:
    path = check_readable(given, "world file")
    if not path.stat().st_size:
        raise WorldgenError(f"{path} is empty. {_RESTORE}")
    if not is_hdf5(path):
        raise WorldgenError(f"{path} is not a world file. Give a world.h5 that worldgen wrote.")
    try:
        # Through a stream HDF5 takes no lock. Some file systems have none, and a save needs none.
        with path.open("rb") as stream, h5py.File(stream, "r") as file:
            _check_format(file, path)
            yield file
    except WorldgenError:
        raise
    except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
        if "truncated" in str(error) or path.stat().st_size < 48:
            raise WorldgenError(f"{path} is cut off: its end is missing. {_RESTORE}") from None
        raise WorldgenError(f"{path} is corrupt: it fails its checks. {_RESTORE}") from error


def _check_format(file: h5py.File, path: Path) -> None:
    if not {"worldgen_version", "format_version"} <= set(file.attrs):
        raise WorldgenError(
            f"{path} is an HDF5 file, but not a worldgen world. "
            "Give a world.h5, or pass a map of heights with --heightmap."
        )
    version = int(np.ravel(file.attrs["format_version"])[0])
    if version > FORMAT_VERSION:
        raise WorldgenError(
            f"{path} has the newer format version {version}, and this worldgen reads up to "
            f"{FORMAT_VERSION}. Upgrade worldgen."
        )
    if "elevation" not in file:
        raise KeyError("elevation")


def _fields(file: h5py.File, names: Collection[str] | None) -> list[Field]:
    """What the file holds of `names`. A user's field describes itself, so it needs no stage."""
    fields = []
    for name in (name for name in file if names is None or name in names):
        is_plain = isinstance(file.get(name, getlink=True), h5py.HardLink)
        if is_plain and USER_FIELD in file[name].attrs:
            if not re.fullmatch(PLAIN_NAME, name):
                raise ValueError(f"{name!r} is no field's name")
            unit, about, classes = (
                _text(file[name], key) if key in file[name].attrs else ""
                for key in ("units", "long_name", "flag_meanings")
            )
            fields.append(Field(name, unit=unit, description=about, classes=(*classes.split(),)))
        elif name in FIELDS:
            fields.append(FIELDS[name])
    return fields


def _stages_renamed(config: str) -> str:
    """In format 2 a user's stage could have a name that is now ours. It gains `user_`."""
    before, table, stages = config.partition("\n[stages]\n")
    if not table:
        return config
    listed, gap, sections = stages.partition("\n\n")
    for name in re.findall(rf"(?m)^({'|'.join(_NEWER_SECTIONS)}) = ", listed):
        listed = re.sub(rf"(?m)^{name} = ", f"user_{name} = ", listed)
        sections = re.sub(rf"(?m)^\[{name}\]$", f"[user_{name}]", sections)
    return before + table + listed + gap + sections


def _text(holder: h5py.HLObject, name: str) -> str:
    value = holder.attrs[name]
    return value.decode() if isinstance(value, bytes) else str(value)


def _dataset(file: h5py.File, field: Field, n: int) -> h5py.Dataset:
    # A link, or data kept outside, would have us read some other file on the user's machine.
    if not isinstance(file.get(field.name, getlink=True), h5py.HardLink):
        raise TypeError(f"{field.name} is a link")
    dataset = file[field.name]
    if not isinstance(dataset, h5py.Dataset) or dataset.external or dataset.is_virtual:
        raise TypeError(f"{field.name} is not a plain dataset")
    # Any other filter would make HDF5 look for a plugin to run.
    if any(not 1 <= each <= h5py.h5z.FILTER_FLETCHER32 for each in filters_of(dataset)):
        raise TypeError(f"{field.name} has a foreign filter")
    on_grid = field.dims[-3:] == CELLS
    fits = dataset.ndim == len(field.dims) and (dataset.shape[-3:] == (6, n, n) or not on_grid)
    if not fits or dataset.dtype != field.dtype:
        raise TypeError(f"{field.name} has the wrong shape or type")
    return dataset
