"""Build worlds one after another, running only the stages whose inputs have changed."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from worldgen.build.pipeline import Fields, run_stage
from worldgen.build.recipe import Recipe
from worldgen.build.stage_keys import StageKeys
from worldgen.climate.seasons import draft_seasons, seasons
from worldgen.config.schema import Config
from worldgen.core.errors import WorldgenWarning
from worldgen.core.stage import Stage
from worldgen.core.statistics import climate_warning
from worldgen.dataset import Dataset
from worldgen.sphere.grid import Grid

_FINEST_CACHED = 1024  # above this resolution, the fields between stages would take gigabytes

_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class Superseded(Exception):
    """A newer change has made this build useless."""


class Built(NamedTuple):
    world: Dataset
    notices: list[str]


class _Result(NamedTuple):
    key: str
    fields: Fields
    notices: list[str]


class Builder:
    """It keeps each stage's latest result for each purpose, such as "preview", so its memory does
    not grow. Only a "full" world gets more than a draft climate. Threads may build at once.
    """

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], _Result] = {}

    def build(self, recipe: Recipe, purpose: str, is_wanted: Callable[[], bool]) -> Built:
        """Raises `Superseded` before the next stage, once the world is no longer wanted."""
        keys = StageKeys()

        def run(stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
            if not is_wanted():
                raise Superseded
            if stage is seasons and purpose != "full":
                stage = draft_seasons
            key = keys.key(stage, config, fields)
            # The drift has a grid of its own, so a preview's serves the full world too.
            result = next((each for each in [*self._latest.values()] if each.key == key), None)
            if result is None:
                with collecting_notices() as own:
                    result = _Result(key, run_stage(stage, config, grid, fields), own)
            if grid.n <= _FINEST_CACHED:
                self._latest[purpose, stage.name] = result
            notices.extend(result.notices)
            return result.fields

        with collecting_notices() as notices:
            notices.extend(recipe.start.notices)
            world = recipe.build(run)
        return Built(world, list(dict.fromkeys(filter(None, [*notices, climate_warning(world)]))))


@contextmanager
def routing_warnings() -> Iterator[None]:
    """Meanwhile `collecting_notices` works. `catch_warnings` alone would span all threads."""
    with warnings.catch_warnings(action="always", category=WorldgenWarning):
        show_others = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *where: Any) -> None:
            if category is WorldgenWarning and (notices := _notices.get()) is not None:
                notices.append(str(message))
            else:
                show_others(message, category, *where)

        warnings.showwarning = show  # type: ignore[assignment]
        yield


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Yields the warnings that this thread issues meanwhile, for the page to show."""
    notices: list[str] = []
    token = _notices.set(notices)
    try:
        yield notices
    finally:
        _notices.reset(token)
