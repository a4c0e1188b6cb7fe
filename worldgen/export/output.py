"""Writing an export's files: all or none, never over a world, and with their description."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.files import atomic_write_all, check_writable, discard
from worldgen.core.limits import check_memory
from worldgen.core.statistics import climate_warning
from worldgen.dataset import Dataset
from worldgen.export.earlier import earlier_files
from worldgen.export.request import Request
from worldgen.imports.formats.description import DESCRIPTION_KEY
from worldgen.render.output.png import write_png
from worldgen.store import is_hdf5

Description = dict[str, Any]


def check_destinations(paths: Sequence[Path]) -> None:
    for path in paths:
        if check_writable(path).exists() and _may_be_a_world(path):
            raise WorldgenError(f"{path} is a world file, which no export replaces. Rename either.")


@contextmanager
def writing(paths: Sequence[Path]) -> Iterator[Mapping[Path, Path]]:
    """Yield where to write each path. None takes its place until all are written.

    The last is the description, if there is one. Files that only its forerunner listed are deleted.
    """
    check_destinations(paths)
    outdated = earlier_files(paths[-1]).difference(paths)
    with atomic_write_all(paths) as partials:
        yield partials
    discard(path for path in outdated if not _may_be_a_world(path))


def check_room(needed_bytes: float, option: str = "--width") -> None:
    check_memory(needed_bytes, "This export", f"Choose a smaller {option}.")


def described(world: Dataset, request: Request) -> Description:
    """What every export says of itself."""
    return {
        "generator": f"worldgen {world.version}",
        "format": request.format,
        "seed": world.seed,
        "planet_radius_km": world.radius_km,
        **{name: True for name in ("detail", "ice") if getattr(request, name, False)},
        **({"climate_warning": warning} if (warning := climate_warning(world)) else {}),
    }


def save_json(path: Path, description: Description) -> None:
    path.write_text(json.dumps(description, indent=2, ensure_ascii=False) + "\n", "utf-8")


def save_features(path: Path, description: Description, features: Iterable[str]) -> None:
    """A GeoJSON collection, with one feature to a line."""
    head = f'{{"type": "FeatureCollection", "worldgen": {json.dumps(description)}, "features": [\n'
    path.write_text(head + ",\n".join(features) + "\n]}\n", "utf-8", newline="")


def save_png(path: Path, pixels: Array, description: Description | None = None) -> None:
    with path.open("wb") as file:
        write_png(file, pixels, {DESCRIPTION_KEY: json.dumps(description)} if description else None)


def _may_be_a_world(path: Path) -> bool:
    """Of HDF5 files, only those that open and show no sign of being a world are safe to lose."""
    try:
        if not is_hdf5(path):
            return False
        with path.open("rb") as stream, h5py.File(stream, "r") as file:
            return "format_version" in file.attrs
    except (OSError, RuntimeError, KeyError):
        return path.suffix != ".nc"
