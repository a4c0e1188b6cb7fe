"""A finished world's fields, by name."""

import hashlib
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from worldgen.climate.refine import ALL_MONTHS, MONTHLY, Refinement, monthly_fields
from worldgen.compute.arrays import Array, CellValues, Mask
from worldgen.compute.lazy import once
from worldgen.compute.threads import ahead_of_time
from worldgen.core.errors import MissingField, WorldgenError, unknown
from worldgen.core.fields import CELLS, FIELDS, Field
from worldgen.core.fields.climate import MONTHS
from worldgen.core.fields.geology import ROCK, SOIL
from worldgen.core.fields.imported import SOURCES
from worldgen.core.fields.terrain import CRUST, ELEVATION
from worldgen.core.limits import check_memory, check_month
from worldgen.core.version import VERSION
from worldgen.geology.classes import ROCK_SOURCES, SOIL_SOURCES, rock_map, soil_map
from worldgen.geology.model import Geology
from worldgen.geology.origin import Origin
from worldgen.sphere.grid import locate, read_only
from worldgen.sphere.seams import Seamless, at_seam
from worldgen.sphere.stencil import linear_stencil
from worldgen.water.liquid import liquid, seas_are_dry


class OnRequest(NamedTuple):
    """A field that is worked out when it is first asked for, and is never stored.

    It stays out of `FIELDS`, so a user's own field may have its name, and then takes its place.
    """

    field: Field
    needs: Callable[["Dataset"], bool]  # whether a world holds all that it is made from
    compute: Callable[["Dataset"], CellValues]


@once
def geology_of(world: "Dataset") -> Geology:
    """The world's rock, structure and sand seas, to be read at any points."""
    ground = world._ground
    if ground and all(world._stored.get(name) is kept for name, kept in ground._stored.items()):
        return geology_of(ground).with_climate(world)
    return Geology(world, world.seed, world.radius_km, Origin.of(world._settings))


def begin_geology(config: str, fields: Mapping[str, Array]) -> Callable[["Dataset"], None]:
    """Start on the geology of a ground that has no climate yet, if a thread is free.

    Call the result with the finished world. It uses the work unless its ground has since changed.
    """
    read = ELEVATION.name, CRUST.name, *Origin.of(tomllib.loads(config)).sources
    ground = Dataset(config, {name: fields[name] for name in read if name in fields})
    ahead_of_time(lambda: geology_of(ground))
    return lambda world: setattr(world, "_ground", ground)


def _land(world: "Dataset") -> Mask:
    return (world[ELEVATION.name] > 0) | seas_are_dry(world)


def _rock(world: "Dataset") -> CellValues:
    return rock_map(geology_of(world), world, _land(world))


def _soil(world: "Dataset") -> CellValues:
    return soil_map(geology_of(world), world, _land(world), liquid(world))


def _has_rock(world: "Dataset") -> bool:
    needed = *ROCK_SOURCES, *Origin.of(world._settings).sources
    return all(name in world._stored for name in needed)


def _has_soil(world: "Dataset") -> bool:
    return _has_rock(world) and all(name in world._stored for name in SOIL_SOURCES)


class Dataset:
    """Read-only arrays by name, with the config that made them."""

    # A subclass in a higher layer may add to these.
    on_request: ClassVar[tuple[OnRequest, ...]] = (
        OnRequest(ROCK, _has_rock, _rock),
        OnRequest(SOIL, _has_soil, _soil),
    )

    def __init__(
        self,
        config: str,
        fields: Mapping[str, Array],
        version: str = VERSION,
        user_fields: Iterable[Field] = (),
    ) -> None:
        self.config = config
        self.version = version
        self._stored = dict(fields)
        self._ground: Dataset | None = None  # from `begin_geology`
        ours = {each.field.name: each.field for each in self.on_request}
        self._table = FIELDS | ours | {field.name: field for field in user_fields}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle leaves out what was worked out, and the locks that guard it."""
        return type(self), (self.config, self._stored, self.version, tuple(self._table.values()))

    @once
    def _worked_out(self, name: str) -> CellValues:
        field, _, compute = next(each for each in self.on_request if each.field.name == name)
        return field.finished(compute(self))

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

    @cached_property
    def _monthly_names(self) -> tuple[str, ...]:
        return tuple(name for name in monthly_fields(self._stored) if name not in self._stored)

    @cached_property
    def _monthly(self) -> Refinement:
        return Refinement(self._stored, self._stored[ELEVATION.name], self.radius_km)

    def __iter__(self) -> Iterator[str]:
        offered = (each.field.name for each in self.on_request if each.needs(self))
        return iter(dict.fromkeys([*self._stored, *self._monthly_names, *offered]))

    def __contains__(self, name: object) -> bool:
        if name in (*self._stored, *self._monthly_names):
            return True
        return any(each.field.name == name and each.needs(self) for each in self.on_request)

    def __getitem__(self, name: str) -> Array:
        """A whole field. A monthly one is `(12, 6, n, n)`, and is worked out on each call."""
        self._check_has(name)
        if name in self._stored:
            return self._stored[name]
        if name not in self._monthly_names:
            return self._worked_out(name)
        needed = 4 * MONTHS * self[ELEVATION.name].size
        check_memory(needed, f"A year of {name}", "Ask for one month with world.field.")
        return read_only(self._monthly.field(name, ALL_MONTHS))

    def __repr__(self) -> str:
        return f"<World seed={self.seed} resolution={self.resolution}>"

    def field(self, name: str, month: int | None = None) -> Array:
        """A field on the world's grid, `(6, n, n)`.

        A monthly field takes a month from 1 to 12, and without one gives the mean of the months.
        """
        months = self._months(name, month)
        if name not in self._monthly_names:
            return self[name]
        return read_only(self._monthly.field(name, months, mean=True)[0])

    def months_at(self, name: str, cells: Array) -> Array:
        """A monthly field at some cells, given as flat indices: `(12, cells)`."""
        if name in self._monthly_names:
            return self._monthly.at(name, cells)
        return np.stack([self.field(name, k + 1).ravel()[cells] for k in range(MONTHS)])

    def interpolate(self, name: str, points: Array, month: int | None = None) -> Any:
        """`field` at unit vectors `(3, ...)`: bilinear, or the nearest cell for classes."""
        months = self._months(name, month)
        sites = locate(points)
        n, is_numeric = self.resolution, self._table[name].is_numeric
        if not is_numeric or sites.face.size > n * n / 4 or at_seam(n, sites).any():
            field = Seamless(self.field(name, month))
            return (field.linear(sites) if is_numeric else field.nearest(sites))[()]
        cells, weights = linear_stencil(n, sites)
        if name not in self._monthly_names:
            values = self[name].reshape(-1)[cells]
        else:
            values = self._monthly.at(name, cells.ravel(), months).mean(axis=0).reshape(cells.shape)
        # Differences from one of the cells leave a level field exactly level.
        first = values[:, :1]
        blended = first[:, 0] + ((values - first) * weights).sum(axis=1)
        return blended.reshape(sites.face.shape)[()]

    def _check_has(self, name: str) -> None:
        if name not in self:
            raise MissingField(name) if name in [*self._table] else unknown("field", name, self)

    def _months(self, name: str, month: object) -> slice:
        """Check a request for a field on the world's grid, and say which months it covers."""
        self._check_has(name)
        if self._table[name].dims[-3:] != CELLS:
            raise WorldgenError(f"{name} is not on the world's grid. Read it as world[{name!r}].")
        if month is None:
            return ALL_MONTHS
        if name not in self._monthly_names:
            monthly = ", ".join(each for each in MONTHLY if each != name)
            raise WorldgenError(
                f"{name} has no months. Leave the month out, or choose from: {monthly}."
            )
        number = check_month(month)
        return slice(number - 1, number)


def stored_fields(world: Dataset) -> Mapping[str, Array]:
    """What a world's file holds, without the fields that are worked out when asked for."""
    return world._stored


def field_table(world: Dataset) -> Mapping[str, Field]:
    """What is known of every field by name: ours, and those that users' stages gave this world."""
    return world._table


def is_users(world: Dataset, name: str) -> bool:
    """Whether a field is a user's own, even if one of ours has its name."""
    return name in world._stored and world._table[name] != FIELDS.get(name)


def fingerprint(config: str, fields: Mapping[str, Array], version: str = VERSION) -> str:
    """A digest of all that decides a world, known before it is built."""
    digest = hashlib.sha256(f"{version}\n{config}".encode())
    for field in SOURCES:
        if field.name in fields:
            digest.update(np.ascontiguousarray(fields[field.name]).data)
    return digest.hexdigest()
