"""A stored world is the authority on its own ground, whichever release or processor made it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, cast

from worldgen import store
from worldgen.build.pipeline import Fields, deciding_settings, relief_stages, run_stages, stages_for
from worldgen.compute.arrays import Array
from worldgen.config.reading import parse_settings
from worldgen.config.schema import Config
from worldgen.config.settings import Setting, to_config
from worldgen.core.fields import CELLS, Field
from worldgen.core.fields.imported import IMPORTED_HEIGHT, SOURCES
from worldgen.core.fields.terrain import EDITS, ELEVATION
from worldgen.core.stage import Stage
from worldgen.imports.heightmap import regrid_heightmap
from worldgen.plugins.user_stage import UserStage
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.terrain.surface.sea_level import flood

# These reach the terrain's stages, and leave the planet the same one.
_SAME_PLANET = {"resolution", "sea.water_fraction", "sea.original_fraction", "drift.snapshots"}
_ROUNDING_M = 100  # how far another processor's arithmetic may move a cell of the same ground


class Start(NamedTuple):
    """What a world has before its first stage runs."""

    fields: Fields
    done: Collection[str] = ()  # the stages whose results those are
    notice: str = ""  # for the user


def stored_settings(text: str, source: str, schema: type[Config] = Config) -> list[Setting]:
    """A world's settings, less those of users' stages and keys that the schema lacks."""
    settings = parse_settings(text, source)
    stages = {key.partition(".")[2] for key, *_ in settings if key.startswith("stages.")}
    keys = schema().flat()
    return [s for s in settings if s.key in keys or s.key.split(".")[0] not in {"stages", *stages}]


@dataclass(frozen=True)
class StoredWorld:
    """A world file, as the start of another world."""

    path: Path

    @cached_property
    def text(self) -> str:
        return store.load_fields(self.path, []).config

    @cached_property
    def values(self) -> dict[str, object]:
        """Its config by dotted key, with the sections of its users' stages."""
        ours = to_config(stored_settings(self.text, str(self.path))).flat()
        return {key: value for key, value, _ in parse_settings(self.text, "")} | ours

    @property
    def edits(self) -> tuple[str, ...]:
        return cast(tuple[str, ...], self.values["sketch.edits"])

    @property
    def user_stages(self) -> list[str]:
        return [key.partition(".")[2] for key in self.values if key.startswith("stages.")]

    def with_its_continents(self, config: Config) -> Config:
        """The config, so that another water fraction floods the land and does not reshape it."""
        kept = self.values["sea.original_fraction"]
        original = self.values["sea.water_fraction"] if kept is None else kept
        if config.sea.original_fraction not in (kept, original):
            return config
        floods = config.sea.water_fraction != original and not _has_own_coast(config)
        value = original if floods and not self._reshaping(config) else kept
        sea = config.sea.model_copy(update={"original_fraction": value})
        return config.model_copy(update={"sea": sea})

    def start(self, config: Config) -> Start:
        """The file's ground, or its map, on the config's grid. Newer edits are still to come."""
        pairs = zip(config.sketch.edits, self.edits, strict=False)
        edits = tuple(name for name, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        sketch = config.sketch.model_copy(update={"edits": edits})
        config = config.model_copy(update={"sketch": sketch})
        sources = self._held(SOURCES)
        given = _on_grid(sources, config.resolution)
        if edits != self.edits:
            held_edits = given.pop(EDITS.name)[: len(edits)]
            notice = f"The ground of {self.path} is built again, since sketch.edits changed."
            return Start(given | ({EDITS.name: held_edits} if edits else {}), notice=notice)
        if keys := self._reshaping(config):
            notice = f"This is a new planet, not that of {self.path}, since {keys[0]} changed."
            return Start(given, notice="" if _has_own_coast(config) else notice)

        stages = self._ground_stages(config)
        held, missing = self._held_ground(stages, config)
        falls_short = missing or config.resolution != self.values["resolution"]
        if falls_short and self._repeats(stages, config, sources, held[ELEVATION]):
            return Start(given)
        ground = _on_grid(held, config.resolution)
        ground[ELEVATION.name] = self._flooded(ground[ELEVATION.name], config)
        return Start(given | ground, {s.name for s in stages}, self._loss(config, missing))

    def _held(self, fields: Collection[Field]) -> dict[Field, Array]:
        """Those of the fields that the file has."""
        world = store.load_fields(self.path, [field.name for field in fields])
        return {field: world[field.name] for field in fields if field.name in world}

    def _held_ground(
        self, stages: list[Stage], config: Config
    ) -> tuple[dict[Field, Array], list[str]]:
        """What the file has of the stages' results, and the names of those that it lacks."""
        written = dict.fromkeys(field for stage in stages for field in stage.writes if field.stored)
        history = [field for field in written if "snapshot" in field.dims]
        outdated = history if self.values["drift.snapshots"] != config.drift.snapshots else []
        held = self._held([field for field in written if field not in outdated])
        missing = written.keys() - held.keys() - set([] if config.drift.snapshots else history)
        return held, sorted(field.name for field in missing)

    def _flooded(self, elevation: Array, config: Config) -> Array:
        """The file's ground, with its sea where the config wants it."""
        fraction = config.sea.water_fraction
        keeps_coast = _has_own_coast(config) and not config.heightmap.flood
        if keeps_coast or fraction == self.values["sea.water_fraction"]:
            return elevation
        return ELEVATION.finished(flood(Grid(config.resolution), elevation, fraction))

    def _loss(self, config: Config, missing: list[str]) -> str:
        """A notice of what the kept ground lacks, if anything."""
        losses = []
        if config.resolution > cast(int, self.values["resolution"]):
            losses.append("it is interpolated, with no new detail")
        if missing:
            losses.append(f"it has no {', '.join(missing)}")
        kept = f"The ground of {self.path} is kept. Its seed gives other ground here"
        return f"{kept}, so {', and '.join(losses)}." if losses else ""

    def _ground_stages(self, config: Config) -> list[Stage]:
        """The stages whose work the file's ground already holds, in their order."""
        relief = relief_stages(config)
        stages: list[Stage] = []
        wanted = {field.name for stage in relief for field in stage.writes}
        for stage in reversed(stages_for(config)):
            shapes = any(field.name in wanted for field in stage.writes)
            was_run = isinstance(stage, UserStage) and stage.name in self.user_stages
            if stage in relief or (was_run and shapes):
                stages.insert(0, stage)
                wanted |= {field.name for field in stage.reads}
        return stages

    def _reshaping(self, config: Config) -> list[str]:
        """The keys that shape the terrain, and differ from the file's."""
        deciding: dict[str, object] = {}
        for stage in self._ground_stages(config):
            deciding |= deciding_settings(stage, config)
        fractions = self.values["sea.water_fraction"], self.values["sea.original_fraction"]
        harmless = _SAME_PLANET - (
            set() if config.sea.original_fraction in fractions else {"sea.original_fraction"}
        )
        return [k for k, v in deciding.items() if k not in harmless and v != self.values.get(k)]

    def _repeats(
        self, stages: list[Stage], config: Config, sources: Mapping[Field, Array], elevation: Array
    ) -> bool:
        """Whether this program makes the file's ground from the file's config."""
        then = {key: self.values[key] for key in _SAME_PLANET - {"drift.snapshots"}}
        settings = (Setting(*pair) for pair in (config.flat() | then).items())
        config = to_config(settings, type(config))
        ordered = stages_for(config)
        last = max(i for i, stage in enumerate(ordered) if stage.name == stages[-1].name)
        names = {stage.name for stage in stages}
        again = [s for s in ordered[: last + 1] if s.name in names or not isinstance(s, UserStage)]
        fields = run_stages(again, config, _on_grid(sources, config.resolution))
        return bool(abs(fields[ELEVATION.name] - elevation).max() < _ROUNDING_M)


def _has_own_coast(config: Config) -> bool:
    return bool(config.heightmap.file or config.sketch.file)


def _on_grid(fields: Mapping[Field, Array], resolution: int) -> dict[str, Array]:
    grid = Grid(resolution)
    return {field.name: _regridded(field, values, grid) for field, values in fields.items()}


def _regridded(field: Field, values: Array, grid: Grid) -> Array:
    if field.dims != CELLS or values.shape == grid.shape:
        return values
    if field in (ELEVATION, IMPORTED_HEIGHT):
        return field.finished(regrid_heightmap(values, grid))
    # The rest are classes, or have steps as the crust's age does.
    return field.finished(Interpolator(values).nearest(locate(grid.points)))
