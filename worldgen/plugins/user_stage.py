"""A user's stage, checked before it runs and after."""

import inspect
import re
import traceback
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from worldgen import climate
from worldgen.climate.refine import MONTHLY
from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.fields import CELLS, FIELDS, Field
from worldgen.core.fields.field import PLAIN_NAME
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.layers import ANTIQUE, HEIGHT_LAYERS, LAYERS
from worldgen.core.planet import PlanetParams
from worldgen.core.stage import Stage
from worldgen.plugins.digest import code_digest

_SERVICES = ("grid", "rng", "noise", *PlanetParams.model_fields)
_NAME = re.compile(PLAIN_NAME)
_DIMENSIONS = {dim for field in FIELDS.values() for dim in field.dims}
# These fields are ours unless a stage declares its own.
_SHARED_NAMES = {"temperature_high", "temperature_low", "rock", "soil", "population_density"}
_TAKEN_NAMES = {*_SERVICES, *_DIMENSIONS, *LAYERS, ANTIQUE, *HEIGHT_LAYERS, "crs"}
_READ_ONLY = ("lat", "lon", "cell_area", "step_change")
_MOST_CLASSES = 255
_HIGHEST_M = 100_000


@dataclass(frozen=True)
class UserStage(Stage):
    """Its arguments with defaults are the keys of a config section that has its name."""

    digest: str  # of its code

    @property
    def keys(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.function).parameters
        filled = {*_SERVICES, *(field.name for field in self.reads)}
        return {
            name: each
            for name, each in parameters.items()
            if each.default is not each.empty and name not in filled
        }

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.function).parameters)

    def error(self, problem: str) -> WorldgenError:
        return WorldgenError(f"Stage {self.name} {problem}")

    def run(self, arguments: Mapping[str, Any], shapes: Mapping[str, tuple]) -> dict[str, Array]:
        """The fields that it writes, each of which must have its shape in `shapes`."""
        own = {k: v.copy() if isinstance(v, np.ndarray) else v for k, v in arguments.items()}
        try:
            results = self.function(**own)
        except MemoryError:
            raise
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[:2][-1]
            place = f"{Path(line.filename).name}, line {line.lineno}"
            raise self.error(f"failed in {place}: {type(error).__name__}: {error}") from error
        names = [field.name for field in self.writes]
        if not isinstance(results, Mapping) and len(names) == 1:
            results = {names[0]: results}
        if not isinstance(results, Mapping) or set(results) != set(names):
            raise self.error(f"must return a dict with just these keys: {', '.join(names)}.")
        return {f.name: self._checked(f, results[f.name], shapes[f.name]) for f in self.writes}

    def _checked(self, field: Field, result: object, shape: tuple) -> Array:
        if not isinstance(result, np.ndarray) or result.dtype.kind not in "biuf":
            kind = getattr(result, "dtype", type(result).__name__)
            raise self.error(f"returned {kind} for {field.name}. Return an array of real numbers.")
        if result.shape != shape:
            raise self.error(f"returned the shape {result.shape} for {field.name}, not {shape}.")
        with np.errstate(over="ignore"):
            values = np.array(np.ma.filled(result.astype(np.float32), np.nan))
        if faults := np.count_nonzero(~np.isfinite(values)):
            raise self.error(f"returned NaN or infinity in {faults:,} cells of {field.name}.")
        if field.classes and not np.isin(values, range(len(field.classes))).all():
            last = len(field.classes) - 1
            raise self.error(f"must return whole numbers from 0 to {last} for {field.name}.")
        if field.name == "elevation" and abs(values).max() > _HIGHEST_M:
            raise self.error(f"returned an elevation more than {_HIGHEST_M:,} m from sea level.")
        return field.finished(values)


def is_users(field: Field) -> bool:
    return field != FIELDS.get(field.name)


def checked_stages(stages: Iterable[Stage], sections: Collection[str]) -> tuple[UserStage, ...]:
    """The stages, with what they declare checked. `sections` are the config's own."""
    stages, taken, result = list(stages), {*sections, "batch", "stages"}, []
    offered = {name: f for name, f in FIELDS.items() if f.stored or f.dims == ("month", *CELLS)}
    declared: dict[str, Field] = {}
    for stage in stages:
        for field in stage.writes:
            is_free = field.name not in FIELDS or field.name in _SHARED_NAMES
            if is_users(field) and field.dims and is_free and field.name not in declared:
                declared[field.name] = _checked_field(stage, field)
    offered |= declared
    for stage in stages:
        if stage.name in taken or not _NAME.fullmatch(stage.name) or "model_" in stage.name[:6]:
            problem = "is taken" if stage.name in taken else "must be in plain lower case"
            raise WorldgenError(f"The name of the stage {stage.name} {problem}. Rename it.")
        taken.add(stage.name)
        reads = tuple(_looked_up(stage, "reads", field, offered) for field in stage.reads)
        writes = tuple(_looked_up(stage, "writes", field, offered) for field in stage.writes)
        digest = code_digest(stage.function)
        own = UserStage(stage.function, _with_sources(reads), writes, stage.stream, digest)
        _check_signature(own)
        result.append(own)
    return tuple(result)


def _with_sources(reads: tuple[Field, ...]) -> tuple[Field, ...]:
    """A monthly field is worked out from the climate's results, so its reader reads those too."""
    if not any(field.name in MONTHLY and not is_users(field) for field in reads):
        return reads
    sources = (field for stage in climate.STAGES for field in stage.writes if field.stored)
    return tuple(dict.fromkeys([*reads, ELEVATION, *sources]))


def _checked_field(stage: Stage, field: Field) -> Field:
    start = f"Stage {stage.name} writes {field.name!r:.80}"
    plain = Field(field.name, unit=field.unit, description=field.description, classes=field.classes)
    if field != plain or not all(isinstance(t, str) for t in (field.unit, field.description)):
        raise WorldgenError(f"{start}. Declare it as Field(name, unit='...', description='...').")
    if not _NAME.fullmatch(str(field.name)) or field.name in _TAKEN_NAMES - _SHARED_NAMES:
        raise WorldgenError(f"{start}. Choose another name, of small letters, digits and _.")
    listed = isinstance(field.classes, tuple) and len(field.classes) <= _MOST_CLASSES
    if not listed or len(set(" ".join(map(str, field.classes)).split())) != len(field.classes):
        raise WorldgenError(
            f"{start}. List at most {_MOST_CLASSES} different classes, each as one word."
        )
    return field


def _looked_up(stage: Stage, verb: str, field: Field, offered: Mapping[str, Field]) -> Field:
    if field.name not in offered:
        cure = " Declare a new one with worldgen.Field." if verb == "writes" else ""
        problem = unknown("field", field.name, offered)
        raise WorldgenError(f"Stage {stage.name} {verb} what no stage makes. {problem}{cure}")
    known = offered[field.name]
    if field.dims and field != known and is_users(field):
        raise WorldgenError(
            f"Stage {stage.name} declares {field.name}, which another stage has declared. "
            f"Rename it, or to change that field list it as {field.name!r}."
        )
    # Kernels trust indices and coordinates, and monthly fields are never held whole.
    changeable = known.stored and "face" in known.dims and (known.is_numeric or known.classes)
    if verb == "writes" and (not changeable or known.name in _READ_ONLY):
        coarse = f"coarse_{known.name}"
        cure = f"Write {coarse}." if coarse in offered else "Write a new field."
        raise WorldgenError(f"Stage {stage.name} can't change {known.name}. {cure}")
    return known


def _check_signature(stage: UserStage) -> None:
    if not stage.writes:
        raise stage.error("writes nothing. List its fields in writes=[...].")
    known = [*(field.name for field in stage.reads), *stage.keys, *_SERVICES]
    for name in stage.arguments:
        if name not in known:
            cure = "List it in reads=[...]." if name in FIELDS else unknown("input", name, known)
            raise stage.error(f"has the argument {name}, which nothing fills. {cure}")
    for name in stage.keys:
        if not _NAME.fullmatch(name):
            raise stage.error(f"has the key {name}. Name it in plain lower case.")
