"""One world of a batch, as a worker builds it."""

import os
import secrets
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from worldgen.batch.plan.conditions import Condition, all_hold
from worldgen.batch.plan.outputs import Outputs
from worldgen.batch.run.reuse import Reuse
from worldgen.build.pipeline import Fields
from worldgen.build.recipe import Recipe
from worldgen.build.stored import StoredWorld
from worldgen.compute.threads import thread_limit
from worldgen.config.history import parse_step
from worldgen.config.schema import Config, schema_of
from worldgen.config.settings import flattened, to_config
from worldgen.core.errors import WorldgenError
from worldgen.core.files import lack_of_room
from worldgen.core.stage import Stage
from worldgen.core.statistics import STATISTICS, read_gazetteer, with_statistics
from worldgen.dataset import Dataset, field_table, stored_fields
from worldgen.gazetteer.statistics import statistics_of
from worldgen.plugins.loading import unpacked
from worldgen.sphere.grid import Grid
from worldgen.surface.barren import is_barren
from worldgen.water.gazetteer import RELIEF_FIELDS, relief_statistics

# Below this a preview costs nearly as much as the world, since the climate's grid is fixed.
PREVIEW_FROM, PREVIEW_RESOLUTION = 384, 128


@dataclass(frozen=True)
class Task:
    settings: dict[str, Any]  # the whole config
    stages: bytes  # the user's own, packed
    world_file: Path | None  # as `stored` in `Recipe`
    home: Path  # where the config's paths start from
    scratch: Path  # the run's folder for what is not finished
    caches: dict[str, Path]  # as in `Reuse`
    outputs: Outputs
    conditions: tuple[Condition, ...]
    preview: bool
    threads: int

    def recipe(self) -> Recipe:
        stages, steps = unpacked(self.stages, self.home), self.settings.get("history", ())
        stored = StoredWorld(self.world_file) if self.world_file else None
        schema = stored.schema(stages, [*map(parse_step, steps)]) if stored else schema_of(stages)
        return Recipe(to_config(flattened(self.settings), schema), stored, self.home)


class Outcome(NamedTuple):
    """A fault that no other world would escape either is "fatal"."""

    status: Literal["ok", "rejected", "failed", "fatal"]
    error: str = ""
    statistics: dict[str, float] | None = None
    draft: str = ""  # the folder within the scratch folder that holds the world's files
    warning: str = ""  # why not to trust its climate


class _Rejected(Exception):
    pass


def run_task(task: Task) -> Outcome:
    """Write a world into a folder of its own, for the runner to move into place."""
    if not task.scratch.is_dir():
        problem = f"A worker can't see {task.scratch.parent}."
        return Outcome("fatal", f"{problem} Choose a folder that all workers share, at one path.")
    draft = task.scratch / secrets.token_hex(8)
    try:
        with thread_limit(task.threads):
            return _attempt(task, draft)
    except _Rejected:
        return Outcome("rejected")
    except Exception as error:
        shutil.rmtree(draft, ignore_errors=True)
        return _failure(error, draft)


def _attempt(task: Task, draft: Path) -> Outcome:
    recipe = task.recipe()
    if task.preview and not _could_pass(task, recipe):
        raise _Rejected
    reuse = Reuse(task.caches)
    *_, last_of_relief = (
        stage.name for stage in recipe.stages if RELIEF_FIELDS & {f.name for f in stage.writes}
    )

    def run_and_screen(stage: Stage, config: Config, grid: Grid, fields: Fields) -> Fields:
        results = reuse(stage, config, grid, fields)
        known = {**fields, **results}
        screens = task.conditions and stage.name == last_of_relief and config.plates.count > 1
        if screens and not all_hold(task.conditions, relief_statistics(grid, known)):
            raise _Rejected
        return results

    world = recipe.build(run_and_screen)
    if is_barren(world):  # whose summits are found on its finest ground
        world = _with_figures(world, statistics_of(world))
    if task.outputs.people:
        world = _with_people(world)
    gazetteer = read_gazetteer(world["gazetteer"])
    if not all_hold(task.conditions, gazetteer["statistics"]):
        raise _Rejected
    task.outputs.save(world, draft)
    task.outputs.draw_and_export(world, draft)
    return Outcome("ok", "", gazetteer["statistics"], draft.name, gazetteer["warning"])


def _with_people(world: Dataset) -> Dataset:
    from worldgen.people.listing import people_statistics
    from worldgen.people.society import people_of

    return _with_figures(world, people_statistics(people_of(world)))


def _with_figures(world: Dataset, figures: dict[str, float]) -> Dataset:
    """These statistics are stored with the rest, so that a resumed batch finds them."""
    gazetteer = with_statistics(world["gazetteer"], figures)
    fields = {**stored_fields(world), "gazetteer": gazetteer}
    return Dataset(world.config, fields, world.version, field_table(world).values())


def _could_pass(task: Task, recipe: Recipe) -> bool:
    """False if a coarse copy of the world misses a condition by more than resolution explains."""
    ours = (each for each in task.conditions if each.statistic in STATISTICS)
    margins = {each: STATISTICS[each.statistic].preview_margin for each in ours}
    telling = {each: margin for each, margin in margins.items() if margin is not None}
    if not telling or recipe.config.resolution < PREVIEW_FROM:
        return True
    coarse = recipe.config.model_copy(update={"resolution": PREVIEW_RESOLUTION})
    world = replace(recipe, config=coarse).build(Reuse(task.caches))
    figures = read_gazetteer(world["gazetteer"])["statistics"]
    return all(each.holds(figures[each.statistic], margin) for each, margin in telling.items())


def _failure(error: Exception, draft: Path) -> Outcome:
    if lack_of_room(error):
        return Outcome("fatal", "The disk is full, or a file is over its limit. Make room.")
    if isinstance(error, MemoryError):
        return Outcome("failed", "Out of memory. Use fewer workers or a lower resolution.")
    kind = "" if isinstance(error, WorldgenError) else f"{type(error).__name__}: "
    return Outcome("failed", f"{kind}{error}".replace(f"{draft}{os.sep}", ""))
