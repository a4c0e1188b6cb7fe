"""A world file as the start of another world: its settings, its steps and its fields."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from worldgen import store
from worldgen.compute.arrays import Array, CellValues
from worldgen.config.history import Step, parse_step, subjects
from worldgen.config.reading import parse_settings
from worldgen.config.schema import Config, schema_of
from worldgen.config.settings import Setting, to_config
from worldgen.core.fields import Field
from worldgen.core.fields.imported import STEP_CHANGE
from worldgen.core.fields.terrain import ELEVATION
from worldgen.dataset import stored_fields
from worldgen.plugins.stand_in import StandIn, stand_in
from worldgen.plugins.user_stage import UserStage
from worldgen.sphere.grid import Grid


def stored_settings(text: str, source: str, schema: type[Config] = Config) -> list[Setting]:
    """A world's settings, less its history and the keys of users' stages that the schema lacks."""
    settings = parse_settings(text, source)
    stages = {key.partition(".")[2] for key, *_ in settings if key.startswith("stages.")}
    keys = schema().flat()
    kept = (s for s in settings if s.key in keys or s.key.split(".")[0] not in {"stages", *stages})
    return [setting for setting in kept if setting.key != "history"]


@dataclass(frozen=True)
class StoredWorld:
    """Each part of the file is read when it is first needed."""

    path: Path

    @cached_property
    def text(self) -> str:
        return store.load_fields(self.path, []).config

    @cached_property
    def config(self) -> Config:
        """Its config, without its history and its users' stages."""
        return to_config(stored_settings(self.text, str(self.path)))

    @cached_property
    def _written(self) -> dict[str, Any]:
        return {key: value for key, value, _ in parse_settings(self.text, "")}

    @cached_property
    def values(self) -> dict[str, Any]:
        """Its config by dotted key, with the sections of its users' stages."""
        return self._written | self.config.flat() | {"history": tuple(map(str, self.steps))}

    @property
    def user_stages(self) -> list[str]:
        return [key.partition(".")[2] for key in self._written if key.startswith("stages.")]

    @cached_property
    def steps(self) -> list[Step]:
        if "history" in self._written:
            return list(map(parse_step, self._written["history"]))
        return self._inferred_steps()

    def _inferred_steps(self) -> list[Step]:
        """Formats 1 and 2 recorded no order, nor which of the users' stages changed the ground."""
        sea, edits = self.config.sea, self.config.sketch.edits
        steps = [Step("edit", number + 1) for number in range(len(edits))]
        steps += [Step("stage", n) for n in self.user_stages if n not in Config.model_fields]
        if sea.shaping_fraction == sea.water_fraction:
            return steps
        # Flooding is right to half a cell, unless a later step moved the coast.
        grid, flooding = Grid(self.config.resolution), Step("sea", sea.water_fraction)
        share = np.average(self.fields([ELEVATION])[ELEVATION] <= 0, weights=grid.cell_area)
        came_last = abs(share - sea.water_fraction) < 1 / grid.size
        return [*steps, flooding] if came_last else [flooding, *steps]

    @cached_property
    def changes(self) -> list[CellValues | None]:
        """What each step added to `elevation`. It is None for steps taken before format 3."""
        known = list(self.fields([STEP_CHANGE]).get(STEP_CHANGE, ()))
        return [*[None] * (len(self.steps) - len(known)), *known]

    def fields(self, wanted: Collection[Field]) -> Mapping[Field, Array]:
        """Those of the fields that the file has."""
        world = store.load_fields(self.path, [field.name for field in wanted])
        held = stored_fields(world)
        return {field: held[field.name] for field in wanted if field.name in held}

    def schema(self, given: Iterable[UserStage], steps: list[Step]) -> type[Config]:
        """The config's keys with these stages, and a stand-in for any other that `steps` names."""
        stages = {stage.name: stage for stage in given if not isinstance(stage, StandIn)}
        absent = (name for name in subjects(steps, "stage") if name not in stages)
        stand_ins = [self._stand_ins[name] for name in absent if name in self._stand_ins]
        return schema_of((*stand_ins, *stages.values()))

    @cached_property
    def _stand_ins(self) -> dict[str, StandIn]:
        def keys_of(name: str) -> dict[str, Any]:
            parts = ((*key.partition("."), value) for key, value in self._written.items())
            return {key: value for section, _, key, value in parts if section == name}

        def change_by(name: str) -> CellValues | None:
            return self.changes[self.steps.index(Step("stage", name))]

        digests = {name: self._written[f"stages.{name}"] for name in subjects(self.steps, "stage")}
        return {n: stand_in(n, d, keys_of(n), partial(change_by, n)) for n, d in digests.items()}
