"""A stage: a pure function that declares what it reads and writes."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from worldgen.core.errors import WorldgenError
from worldgen.core.fields import FIELDS, Field

FieldsLike = Iterable[Field | str] | Field | str


@dataclass(frozen=True)
class Stage:
    """The pipeline fills each of the function's arguments by its name, with one of:

    - a field in `reads`, or all of them for `**fields`;
    - a section of the config (`sea`), or one of the planet's constants (`radius_km`);
    - `grid`, the world's grid;
    - `rng` or `noise`, the stage's own randomness.

    Keyword-only arguments are left to other callers. The function returns its fields by name,
    or a bare array if it writes only one.
    """

    function: Callable[..., Any]
    reads: tuple[Field, ...]
    writes: tuple[Field, ...]
    stream: str  # names the stage's random numbers, so changing it changes every planet

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        parameters = inspect.signature(self.function).parameters.values()
        named = [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
        takes_all = any(each.kind == each.VAR_KEYWORD for each in parameters)
        rest = [field.name for field in self.reads] if takes_all else []
        return tuple(dict.fromkeys([*named, *rest]))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def stage(
    *, reads: FieldsLike = (), writes: FieldsLike, stream: str = ""
) -> Callable[[Callable[..., Any]], Stage]:
    """Declare a function as a stage. `worldgen.stage` documents the arguments."""

    def declared(function: Callable[..., Any]) -> Stage:
        name = function.__name__
        return Stage(function, _fields(reads, name), _fields(writes, name), stream or name)

    return declared


def _fields(listed: FieldsLike, stage_name: str) -> tuple[Field, ...]:
    fields = []
    for each in [listed] if isinstance(listed, Field | str) else listed:
        if not isinstance(each, Field | str):
            raise WorldgenError(f"Stage {stage_name} lists {each!r:.60}. Give a name or a Field.")
        # An unknown name may be another user's stage's field: a placeholder has no dimensions.
        fields.append(FIELDS.get(each, Field(each, dims=())) if isinstance(each, str) else each)
    return tuple(fields)
