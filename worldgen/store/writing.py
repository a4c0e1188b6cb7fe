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
from worldgen.store import netcdf
from worldgen.store.chunks import Chunks, packed
from worldgen.store.reading import FORMAT_VERSION, stored_fingerprint
from worldgen.world import World, fingerprint, stored_fields


def save(world: World, path: PathLike, *, force: bool = False) -> None:
    """Write a world atomically. Replacing anything but the same world takes `force`."""
    Writer().save(world, path, force=force)


class Writer:
    """Saves one world, whose first fields it can compress while later ones are being built."""

    def __init__(self) -> None:
        self._packing: dict[str, Callable[[], Chunks]] = {}

    def begin_packing(self, fields: Mapping[str, Array]) -> None:
        for name, values in fields.items():
            if FIELDS[name].stored:
                self._packing[name] = ahead_of_time(partial(packed, values))

    def save(self, world: World, path: PathLike, *, force: bool = False) -> None:
        fields = stored_fields(world)
        identity = fingerprint(world.config, fields, world.version)
        check_destination(path, identity, force=force)
        attributes = {
            "title": f"worldgen world, seed {world.seed}",
            "format_version": np.int32(FORMAT_VERSION),
            "worldgen_version": world.version,
            "fingerprint": identity,
            "config": world.config,
        }
        located = {"coordinates": "lat lon", "cell_measures": "area: cell_area"}
        with netcdf.create(path, attributes) as file:
            if any("month" in FIELDS[name].dims for name in fields):
                netcdf.add_coordinate(
                    file, "month", np.arange(1, 13, dtype="i4"), long_name="Month"
                )
            for name, values in fields.items():
                field = FIELDS[name]
                on_grid = field.dims == CELLS and field not in (LAT, LON, CELL_AREA)
                chunks = self._packing.pop(name)() if name in self._packing else None
                netcdf.add_variable(
                    file, field, field.dims, values, chunks, **(located if on_grid else {})
                )
            # Another run may have taken the name while this one was compressing.
            check_destination(path, identity, force=force)


def check_destination(path: PathLike, identity: str, *, force: bool = False) -> None:
    """Refuse a place that can't be written, or holds anything but the world with this print."""
    check_writable(path)
    if force or not Path(path).exists():
        return
    try:
        with guarding_inputs():  # looking at a destination does not make it an input
            if stored_fingerprint(path) == identity:
                return
        problem = "holds a different world"
    except WorldgenError:
        problem = "exists, and is not a world that this version can read"
    raise WorldgenError(
        f"{path} {problem}. Choose another place, or replace it with --force (force=True)."
    )
