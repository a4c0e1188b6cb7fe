"""How much of a stored world's ground a new world keeps, and how much it builds again.

The file is the authority on its own ground, whichever release or processor made it. Steps that
the two worlds begin with are kept, and the rest are undone by subtracting their recorded changes.
Only another resolution needs the seed, and only if the seed still gives the file's ground.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from worldgen.build.history import ground_fields, ground_stages, step_stages, steps_of
from worldgen.build.pipeline import (
    READING_KEYS,
    Fields,
    deciding_settings,
    effective,
    run_stages,
    stages_for,
)
from worldgen.build.stored import StoredWorld, stored_settings
from worldgen.compute.arrays import Array, CellValues
from worldgen.config.history import Step, subjects
from worldgen.config.schema import Config
from worldgen.config.settings import Setting, to_config
from worldgen.core.errors import WorldgenError
from worldgen.core.fields import CELLS, Field
from worldgen.core.fields.imported import IMPORTED_HEIGHT, SOURCES, STEP_CHANGE
from worldgen.core.fields.terrain import EDITS, ELEVATION
from worldgen.core.stage import Stage
from worldgen.imports.heightmap import regrid_heightmap
from worldgen.plugins.stand_in import StandIn
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample
from worldgen.terrain.drawn.sketches import DETAILS, as_fields, sketch_in, sketches_in

_SAME_PLANET = {"resolution", "drift.snapshots"}  # though they reach the terrain's stages
_ROUNDING_M = 100  # how far another processor's arithmetic may move a cell of the same ground


class Start(NamedTuple):
    """What a world has before its first stage runs."""

    fields: Fields
    done: Collection[Stage] = ()  # the stages whose results those are
    notices: Sequence[str] = ()  # for the user


def reshaping_keys(stored: StoredWorld, config: Config) -> list[str]:
    """The keys that make this config another planet than the file's."""
    now = config.flat()
    read_otherwise = [key for key in READING_KEYS if now[key] != stored.values[key]]
    keys = _changed_keys(stored, config, _through(config, ground_stages(config)[-1]))
    return keys + read_otherwise * bool(config.sketch.file)


def on_grid(fields: Mapping[Field, Array], resolution: int) -> dict[str, Array]:
    grid = Grid(resolution)
    return {field.name: _regridded(field, values, grid) for field, values in fields.items()}


class Rebuild:
    """The start of a world with this config. `sources` are its map, drawing and edits."""

    def __init__(self, stored: StoredWorld, config: Config, sources: Fields) -> None:
        self._stored, self._config, self._sources = stored, config, sources
        self._path: Path = stored.path
        self._steps, self._stages = steps_of(config), step_stages(config)
        # An older file's steps name even those of its stages that left the ground alone.
        idle = {stage.name for stage in config.user_stages if stage not in self._stages}
        records = [
            (step, change)
            for step, change in zip(stored.steps, stored.changes, strict=True)
            if step.subject not in idle or (change is not None and change.any())
        ]
        self._old_steps = [step for step, _ in records]
        self._changes = [change for _, change in records if change is not None]
        self._fixed = len(records) - len(self._changes)  # leading steps that can't be subtracted

    def start(self) -> Start:
        config, old = self._config, self._stored.config
        if keys := reshaping_keys(self._stored, config):
            notice = f"This is a new planet, not that of {self._path}, since {keys[0]} changed."
            is_seeds = not (config.heightmap.file or config.sketch.file)
            is_its_past = keys == ["drift.myr_ago"] and not self._old_steps
            return Start(self._sources, notices=[notice] * (is_seeds and not is_its_past))
        shared, undone = self._shared, self._old_steps[self._shared :]
        # A stage may have changed other fields than `elevation`, which only the seed restores.
        if shared >= self._fixed and not subjects(undone, "stage"):
            ground, missing = self._ground_after(shared)
            if config.resolution == old.resolution and not missing:
                return self._keeping(ground, shared)
        if self._fixed_stage_changed() or self._seed_repeats():
            return Start(self._sources, notices=self._replay_notices(0))
        if shared < self._fixed:
            raise WorldgenError(
                f"The step '{undone[0]}' of {self._path} can't be changed or undone: an earlier "
                "release took it, and this one can't make the ground under it again. Give any "
                "stage that made it (--stage), or start from the world before that step."
            )
        return self._interpolated()

    @cached_property
    def _shared(self) -> int:
        """How many steps the two histories begin with, under the same settings."""
        old = {f.name: values for f, values in self._stored.fields([EDITS, *DETAILS]).items()}

        def is_same(place: int) -> bool:
            step = self._steps[place]
            if step != self._old_steps[place] or self._keys_changed_in([self._stages[place]]):
                return False
            return step.kind != "edit" or sketch_in(old, step.subject).equals(
                sketch_in(self._sources, step.subject)
            )

        return len(list(takewhile(is_same, range(min(len(self._steps), len(self._old_steps))))))

    def _keys_changed_in(self, stages: Sequence[Stage]) -> list[str]:
        return _changed_keys(self._stored, self._config, stages)

    def _ground_after(self, count: int) -> tuple[dict[Field, Array], list[str]]:
        """The file's ground as it was after so many steps, and the names of fields it lacks."""
        stages = [*ground_stages(self._config), *self._stages[:count]]
        written = {f: None for s in stages for f in s.writes if f.stored and f not in SOURCES}
        snapshots = self._config.drift.snapshots
        of_drift = [field for field in written if "snapshot" in field.dims]
        outdated = of_drift if self._stored.config.drift.snapshots != snapshots else []
        ground = dict(self._stored.fields([field for field in written if field not in outdated]))
        missing = written.keys() - ground.keys() - set([] if snapshots else of_drift)
        if later := self._changes[count - self._fixed :]:
            ground[ELEVATION] = ELEVATION.finished(ground[ELEVATION] - sum(later))
        if earlier := self._changes[: count - self._fixed]:
            ground[STEP_CHANGE] = np.stack(earlier)
        return ground, sorted(field.name for field in missing)

    def _keeping(self, ground: Mapping[Field, Array], count: int, *notices: str) -> Start:
        fields = {**self._sources, **on_grid(ground, self._config.resolution)}
        done = [*ground_stages(self._config), *self._stages[:count]]
        return Start(fields, done, [*self._replay_notices(count), *notices])

    def _interpolated(self) -> Start:
        """The file's own ground on the new grid. The steps that can be are replayed there."""
        others = ground_fields(self._config) - {ELEVATION.name}
        unrepeatable = [
            place + 1
            for place, stage in enumerate(self._stages[: self._shared])
            if any(field.name in others for field in stage.writes)
        ]
        count = max([self._fixed, *unrepeatable])
        ground, missing = self._ground_after(count)
        losses = [f"it has no {', '.join(missing)}"] * bool(missing)
        if self._config.resolution > self._stored.config.resolution:
            losses.insert(0, "it is interpolated, with no new detail")
        notice = (
            f"This version does not make the ground of {self._path} from its config. "
            f"The file's ground is kept, so {', and '.join(losses)}."
        )
        return self._keeping(ground, count, *[notice] * bool(losses))

    def _replay_notices(self, kept: int) -> list[str]:
        """What the user should know of the old steps that run again."""
        again = [s for s in self._stages[kept:] if self._step_of(s) in self._old_steps]
        notices = [
            f"The ground of {self._path} is built again, since {key} changed."
            for key in self._keys_changed_in(again)[:1]
        ]
        return notices + [
            f"The stage {stage.name} was not given, so the change in height that it once made is "
            f"added as it was, with no new detail. To run it, give --stage MODULE:{stage.name}."
            for stage in again
            if isinstance(stage, StandIn) and self._moved_ground(self._step_of(stage))
        ]

    def _step_of(self, stage: Stage) -> Step:
        return self._steps[self._stages.index(stage)]

    def _moved_ground(self, step: Step) -> bool:
        place = self._old_steps.index(step) - self._fixed
        return place >= 0 and bool(self._changes[place].any())

    def _fixed_stage_changed(self) -> bool:
        """Whether an older file's stage is gone or rewritten, so that it can't be replayed."""
        now, then = self._config.flat(), self._stored.values
        keys = [f"stages.{name}" for name in subjects(self._old_steps[: self._fixed], "stage")]
        changed = any(now.get(key) != then[key] for key in keys)
        fixed = (self._step_of(s) for s in self._stages if isinstance(s, StandIn))
        return changed and not any(step in self._old_steps[: self._fixed] for step in fixed)

    def _seed_repeats(self) -> bool:
        """Whether this program makes the file's ground, under its fixed steps, from its config."""
        stored, steps = self._stored, self._old_steps
        schema = stored.schema(self._config.user_stages, steps)
        history = Setting("history", tuple(map(str, steps)))
        config = to_config([*stored_settings(stored.text, "", schema), history], schema)
        shaping = [ground_stages(config)[-1], *step_stages(config)[: self._fixed]]
        last = [stage for stage in shaping if ELEVATION in stage.writes][-1]
        sources = on_grid(stored.fields(SOURCES), config.resolution)
        sketches = sketches_in(sources)  # for format 2, this adds empty rivers and regions
        sources |= as_fields(sketches.pop(0) if config.sketch.file else None, sketches)
        built = run_stages(_through(config, last), config, sources)[ELEVATION.name]
        expected = stored.fields([ELEVATION])[ELEVATION] - sum(self._changes)
        return bool(abs(built - expected).max() < _ROUNDING_M)


def _through(config: Config, last: Stage) -> list[Stage]:
    """The stages up to this one, with any of the user's that come before it."""
    stages = stages_for(config)
    return stages[: stages.index(last) + 1]


def _changed_keys(stored: StoredWorld, config: Config, stages: Sequence[Stage]) -> list[str]:
    then = stored.values | effective(stored.config)
    now = {k: v for stage in stages for k, v in deciding_settings(stage, config).items()}
    return [key for key, value in now.items() if key not in _SAME_PLANET and value != then.get(key)]


def _regridded(field: Field, values: Array, grid: Grid) -> CellValues:
    if field.dims[-3:] != CELLS or values.shape[-3:] == grid.shape:
        return values
    if field is STEP_CHANGE:
        return field.finished(np.stack([resample(change, grid.n) for change in values]))
    if field in (ELEVATION, IMPORTED_HEIGHT):
        return field.finished(regrid_heightmap(values, grid))
    # The rest are classes, or have steps as the crust's age does.
    return field.finished(Interpolator(values).nearest(locate(grid.points)))
