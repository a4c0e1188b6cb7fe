"""A stage: a pure function that declares what it reads and writes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from worldgen.core.fields import Field


@dataclass(frozen=True)
class Stage:
    """The pipeline fills each of the function's arguments by its name, with one of:

    - a field in `reads`, read-only;
    - a section of the config (`sea`), or one of the planet's constants (`radius_km`);
    - `grid`, the world's grid;
    - `rng` or `noise`, the stage's own randomness.

    The function returns its fields by name, or a bare array if it writes only one.
    """

    function: Callable[..., Any]
    reads: tuple[Field, ...]
    writes: tuple[Field, ...]
    stream: str  # names the stage's random numbers, so changing it changes every planet

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.function).parameters)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


def stage(
    *, reads: Sequence[Field] = (), writes: Sequence[Field], stream: str = ""
) -> Callable[[Callable[..., Any]], Stage]:
    return lambda function: Stage(
        function, tuple(reads), tuple(writes), stream or function.__name__
    )
