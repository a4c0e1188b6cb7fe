"""A finished world: its fields by name, sampled at any place and month."""

import hashlib
import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.fields import CELLS, FIELDS
from worldgen.core.fields.imported import IMPORTED_HEIGHT
from worldgen.core.version import VERSION
from worldgen.sphere.geometry import Array, from_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.interpolate import Interpolator


class World:
    """Read-only arrays by name, with the config that made them. See `generate` and `load`."""

    def __init__(self, config: str, fields: Mapping[str, Array], version: str = VERSION) -> None:
        self.config = config
        self.version = version
        self._stored = dict(fields)

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return tomllib.loads(self.config)

    @property
    def seed(self) -> int:
        return self._settings["seed"]

    @property
    def resolution(self) -> int:
        return self._settings["resolution"]

    @property
    def radius_km(self) -> float:
        return self._settings["planet"]["radius_km"]

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __contains__(self, name: object) -> bool:
        return name in self._stored

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise unknown("field", name, self)
        return self._stored[name]

    def __repr__(self) -> str:
        return f"<World seed={self.seed} resolution={self.resolution}>"

    def field(self, name: str, month: int | None = None) -> Array:
        """A field on the world's grid, `(6, n, n)`."""
        values = self[name]
        if FIELDS[name].dims != CELLS or month is not None:
            raise WorldgenError(f"{name} has no such values on the world's grid.")
        return values

    def sample(self, name: str, lat: ArrayLike, lon: ArrayLike, month: int | None = None) -> Any:
        """A field at places given in degrees: bilinear, or the nearest cell for classes."""
        if not (np.all(np.abs(lat) <= 90) and np.all(np.isfinite(lon))):
            raise WorldgenError("lat must lie from -90 to 90 degrees, and lon must be finite.")
        field, sites = Interpolator(self.field(name, month)), locate(from_lat_lon(lat, lon))
        return (field.linear(sites) if FIELDS[name].is_numeric else field.nearest(sites))[()]


def stored_fields(world: World) -> Mapping[str, Array]:
    """What a world's file holds, without the fields that are worked out when asked for."""
    return world._stored


def fingerprint(config: str, fields: Mapping[str, Array], version: str = VERSION) -> str:
    """A digest of all that decides a world, known before it is built."""
    digest = hashlib.sha256(f"{version}\n{config}".encode())
    if IMPORTED_HEIGHT.name in fields:
        digest.update(np.ascontiguousarray(fields[IMPORTED_HEIGHT.name]).data)
    return digest.hexdigest()
