"""A batch's worlds, numbered from 0 and worked out one at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import product, takewhile
from math import prod
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from worldgen.batch.plan.axes import Axis
from worldgen.batch.plan.conditions import Condition
from worldgen.batch.plan.inputs import InputFile, input_file
from worldgen.batch.plan.outputs import Outputs
from worldgen.build.pipeline import deciding_settings, stages_for, user_fields
from worldgen.build.recipe import Recipe
from worldgen.build.sources import read_sources
from worldgen.climate.refine import MONTHLY
from worldgen.config.settings import Setting
from worldgen.core.errors import WorldgenError
from worldgen.core.fields import FIELDS, Field
from worldgen.core.files import check_readable, guarding_inputs
from worldgen.core.limits import MIN_RESOLUTION
from worldgen.core.params import Params
from worldgen.core.stage import Stage
from worldgen.core.statistics import PEOPLE_STATISTICS, STATISTICS, Statistic, user_statistics
from worldgen.core.version import VERSION
from worldgen.people.food import Inhabited
from worldgen.plugins.loading import packed
from worldgen.plugins.stand_in import StandIn

MAX_WORLDS = 10_000_000
# The keys behind the fields that come from files.
_READING = ("heightmap.", "sketch.", "resolution")
_FILE_KEYS = ("heightmap.file", "sketch.file", "sketch.edits")


@dataclass
class Plan:
    """The product of the axes, of which the last changes fastest."""

    base: Recipe
    axes: list[Axis]
    varied: list[str]  # the keys besides the seed, as the user listed them
    name: str = ""
    outputs: Outputs = field(default_factory=Outputs)
    conditions: tuple[Condition, ...] = ()
    preview: bool = True
    stop_after: int | None = None
    inputs: list[InputFile] = field(default_factory=list)

    @cached_property
    def count(self) -> int:
        return prod(axis.size for axis in self.axes)

    def settings(self, number: int) -> list[Setting]:
        settings = []
        for axis in reversed(self.axes):
            number, step = divmod(number, axis.size)
            settings += axis.settings(step)
        return settings

    def recipe(self, number: int) -> Recipe:
        return self.base.changed(self.settings(number))

    def values(self, number: int) -> dict[str, Any]:
        """A world's seed and varied keys, as its config has them."""
        config = self.recipe(number).config.flat()
        return {key: self._shown(key, config[key]) for key in ("seed", *self.varied)}

    def _shown(self, key: str, value: Any) -> Any:
        """A value as the batch records it. A path keeps only what tells it from the others."""
        if key not in _FILE_KEYS or not value:
            return value
        if not isinstance(value, str):
            return [self._shown(key, each) for each in value]
        return "/".join(Path(value).absolute().parts[self._shared_folders.get(key, -1) :])

    @cached_property
    def _shared_folders(self) -> dict[str, int]:
        """For each varied file, how many leading folders all its paths have in common."""
        counts = {}
        for axis in (axis for axis in self.axes if axis.keys[0] in _FILE_KEYS):
            levels = zip(*(Path(f).absolute().parent.parts for f in axis.identity), strict=False)
            counts[axis.keys[0]] = len(list(takewhile(lambda names: len({*names}) == 1, levels)))
        return counts

    @property
    def statistics(self) -> dict[str, Statistic]:
        people = PEOPLE_STATISTICS if self.outputs.people else {}
        return STATISTICS | people | user_statistics(user_fields(self.base.config))

    def folder_name(self, number: int) -> str:
        seed = next(setting.value for setting in self.settings(number) if setting.key == "seed")
        return f"{number + 1:0{len(str(self.count))}}-seed-{seed}"

    @cached_property
    def sharing(self) -> dict[str, int]:
        """For each stage, how many worlds in a row get the same result from it."""
        sharing = {}
        for stage, keys in _reaching(self.base):
            moving = [
                i for i, axis in enumerate(self.axes) if axis.size > 1 and keys & {*axis.keys}
            ]
            sharing[stage.name] = prod(a.size for a in self.axes[max(moving, default=-1) + 1 :])
        return sharing

    @cached_property
    def largest_resolution(self) -> int:
        axes = [axis for axis in self.axes if "resolution" in axis.keys]
        values = (each[0].value for each in _combinations(axes, ["resolution"]) if each)
        return int(max(values, default=self.base.config.resolution))

    def available_fields(self) -> dict[str, Field]:
        written = (field for stage in stages_for(self.base.config) for field in stage.writes)
        derived = [
            *map(FIELDS.__getitem__, MONTHLY),
            *(each.field for each in Inhabited.on_request),
        ]
        return {f.name: f for f in (*derived, *(f for f in written if f.stored))}

    @cached_property
    def packed_stages(self) -> bytes:
        return packed(s for s in self.base.config.user_stages if not isinstance(s, StandIn))

    def identity(self) -> dict[str, Any]:
        """All that decides what a batch holds. Its name and where it stops may change."""
        varied = {key: axis.identity for axis in self.axes for key in axis.keys}
        values = self.base.config.flat() | varied
        return {
            "worldgen version": VERSION,
            **{key: self._shown(key, value) for key, value in values.items()},
            "order of the varied keys": list(varied),
            "input file": [file.digest for file in self.inputs],
            "batch.where": sorted(self.conditions),
            "batch.preview": self.preview,
            **{f"batch.{name}": value for name, value in asdict(self.outputs).items()},
        }


def make_plan(base: Recipe, axes: Sequence[Axis]) -> Plan:
    """Check every world's config, and order the worlds so that neighbours share the most."""
    reaching = [keys for _, keys in _reaching(base)]

    def stages_reached(axis: Axis) -> int:
        return sum(not keys.isdisjoint(axis.keys) for keys in reaching)

    varied = [key for axis in axes for key in axis.keys if key != "seed"]
    plan = Plan(base, sorted(axes, key=stages_reached, reverse=True), varied)
    if plan.count > MAX_WORLDS:
        raise WorldgenError(
            f"This plan has {plan.count:,} worlds, and the limit is {MAX_WORLDS:,}. "
            "Use fewer seeds or values, or sample with [batch.ranges]."
        )
    for section in dict.fromkeys(key.rpartition(".")[0] for key in varied):
        _check_section(base, section, axes)
    plan.inputs = list(map(input_file, _files_read(base, axes)))
    return plan


def _reaching(recipe: Recipe) -> Iterator[tuple[Stage, set[str]]]:
    """Each stage, with the config keys that reach it directly or through its inputs."""
    behind: dict[str, set[str]] = {}
    from_map = {key for key in recipe.config.flat() if key.startswith(_READING)}
    for stage in stages_for(recipe.config):
        inputs = (behind.get(field.name, from_map) for field in stage.reads)
        keys = set(deciding_settings(stage, recipe.config)).union(*inputs)
        behind.update({field.name: keys for field in stage.writes})
        yield stage, keys


def _combinations(axes: Iterable[Axis], keys: Sequence[str]) -> Iterator[list[Setting]]:
    """Every way in which the axes set these keys."""
    axes = [axis for axis in axes if not set(keys).isdisjoint(axis.keys)]
    for steps in product(*(range(axis.size) for axis in axes)):
        chosen = (axis.settings(step) for axis, step in zip(axes, steps, strict=True))
        yield [setting for settings in chosen for setting in settings if setting.key in keys]


def _check_section(base: Recipe, section: str, axes: Sequence[Axis]) -> None:
    params: Params = getattr(base.config, section) if section else base.config
    varied = (key for axis in axes for key in axis.keys if key != "seed")
    keys = [key for key in varied if key.rpartition(".")[0] == section]
    # Only a rule that ties keys together needs them in every combination.
    tied = type(params).__pydantic_decorators__.model_validators
    groups = [keys] if tied else [[key for key in axis.keys if key in keys] for axis in axes]
    usual = dict(params)
    for settings in (each for group in groups for each in _combinations(axes, group)):
        with suppress(ValidationError):
            params.model_validate(usual | {s.key.rpartition(".")[2]: s.value for s in settings})
            continue
        base.changed(settings)  # the same check, far slower, which words the error


def _files_read(base: Recipe, axes: Sequence[Axis]) -> list[Path]:
    """Each map is read once, so that a bad one is found before the work."""
    naming = [key for key in base.config.flat() if key.endswith((".file", ".variable"))]
    with guarding_inputs() as files:
        for settings in _combinations(axes, naming):
            recipe = base.changed([*settings, Setting("resolution", MIN_RESOLUTION)])
            if recipe.stored:
                check_readable(recipe.stored.path, "world file")
            read_sources(recipe.config, recipe.stored, recipe.home)
    return list(files)
