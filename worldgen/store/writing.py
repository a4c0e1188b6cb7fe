"""Save a world, and never over a different one."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import ahead_of_time
from worldgen.core.errors import WorldgenError
from worldgen.core.fields import CELLS, FIELDS
from worldgen.core.fields.grid import CELL_AREA, LAT, LON
from worldgen.core.files import PathLike, check_writable, guarding_inputs
from worldgen.dataset import Dataset, field_table, fingerprint, stored_fields
from worldgen.store import netcdf
from worldgen.store.chunks import Chunks, packed
from worldgen.store.reading import FORMAT_VERSION, USER_FIELD, differences, stored_fingerprint

_DIFFERENT = "holds a different world"


def save(world: Dataset, path: PathLike, *, force: bool = False) -> None:
    """Write a world atomically. Replacing anything but the same world takes `force`."""
    Writer().save(world, path, force=force)


class Writer:
    """Saves one world, whose first fields it can compress while later ones are being built."""

    def __init__(self) -> None:
        self._packing: dict[str, tuple[Array, Callable[[], Chunks]]] = {}

    def begin_packing(self, fields: Mapping[str, Array]) -> None:
        """Start on those that are new, or that a stage has changed."""
        for name, values in fields.items():
            begun = name in self._packing and self._packing[name][0] is values
            if not begun and (name not in FIELDS or FIELDS[name].stored):
                self._packing[name] = values, ahead_of_time(partial(packed, values))

    def save(self, world: Dataset, path: PathLike, *, force: bool = False) -> None:
        fields, table = stored_fields(world), field_table(world)
        check_writable(path)
        attributes = netcdf.world_attributes(world) | {
            "format_version": np.int32(FORMAT_VERSION),
            "worldgen_version": world.version,
            "fingerprint": fingerprint(world.config, fields, world.version),
        }
        located = {"coordinates": "lat lon", "cell_measures": "area: cell_area"}
        with netcdf.create(path, attributes) as file:
            if any("month" in table[name].dims for name in fields):
                netcdf.add_coordinate(
                    file, "month", np.arange(1, 13, dtype="i4"), long_name="Month"
                )
            for name, values in fields.items():
                field = table[name]
                on_grid = field.dims == CELLS and field not in (LAT, LON, CELL_AREA)
                packed_values, packing = self._packing.pop(name, (None, dict))
                chunks = packing() if packed_values is values else None
                notes = (located if on_grid else {}) | (
                    {} if field == FIELDS.get(name) else {USER_FIELD: "true"}
                )
                netcdf.add_variable(file, field, field.dims, values, chunks, **notes)
            # Last, since another run may take the name while this one is compressing.
            if not force:
                _refuse(path, what_is_lost(path, world))


def check_destination(path: PathLike, identity: str, *, force: bool = False) -> None:
    """Before any work, refuse a place that can't be written, or whose world has another recipe."""
    check_writable(path)
    if not force:
        _refuse(
            path, _problem(path, lambda: "" if stored_fingerprint(path) == identity else _DIFFERENT)
        )


def what_is_lost(path: PathLike, world: Dataset) -> str:
    """Why the world can't stand in for the file, if so. Equal recipes can give other arrays."""

    def loss() -> str:
        names = list(differences(path, stored_fields(world)))
        if any(name in world for name in names):
            return _DIFFERENT
        return f"holds {names[0]}, which this world lacks" if names else ""

    return _problem(path, loss)


def _problem(path: PathLike, loss: Callable[[], str]) -> str:
    try:
        with guarding_inputs():  # looking at a destination does not make it an input
            return loss() if Path(path).exists() else ""
    except WorldgenError:
        return "exists, and is not a world that this version can read"


def _refuse(path: PathLike, problem: str) -> None:
    if problem:
        raise WorldgenError(
            f"{path} {problem}. Choose another place, or replace it with --force (force=True)."
        )
