"""From the settings that a user gives, in their order, to a config whose history is complete."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from worldgen.build.history import has_own_coast, steps_of, with_sea_level
from worldgen.build.pipeline import READING_KEYS
from worldgen.build.rebuild import reshaping_keys
from worldgen.build.stored import StoredWorld, stored_settings
from worldgen.config.history import Step, parse_step, subjects
from worldgen.config.schema import Config
from worldgen.config.settings import Setting, cleaned, tidy_key, to_config
from worldgen.core.errors import WorldgenError
from worldgen.imports.sketch import is_transparent
from worldgen.plugins.stand_in import StandIn

GROUND_FILES = ("heightmap.file", "sketch.file")


def resolve(
    stored: StoredWorld | None, settings: Sequence[Setting], schema: type[Config]
) -> tuple[Config, StoredWorld | None]:
    """The config, and the stored world again unless the settings replace its ground."""
    settings, edits = _apart_from_edits(settings, has_ground=stored is not None)
    if stored and any(tidy_key(setting.key) in GROUND_FILES for setting in settings):
        gone = (*GROUND_FILES, *READING_KEYS, "sketch.edits", "sea.original_fraction")
        kept = stored_settings(stored.text, str(stored.path), schema)
        settings, stored = [*(each for each in kept if each.key not in gone), *settings], None
    if stored is None:
        return _completed(_configured(settings, edits, schema)), None
    config = _continued(stored, settings, edits, schema, keeps_stages=True)
    if reshaping_keys(stored, config):
        config = _continued(stored, settings, edits, schema, keeps_stages=False)
        if not subjects(stored.steps, "sea") and not _last(settings, "sea.original_fraction"):
            config = _unflooded(config) if not _last(settings, "history") else config
    return _completed(config), stored


def _continued(
    stored: StoredWorld,
    settings: Sequence[Setting],
    edits: list[str],
    schema: type[Config],
    *,
    keeps_stages: bool,
) -> Config:
    """The stored world's config with these settings. Another water fraction becomes a step.

    `keeps_stages` says whether the work of stages that were not given stays in the history.
    """
    asked = _last(settings, "history")
    steps = list(map(parse_step, to_config([asked]).history)) if asked else stored.steps
    schema = stored.schema(schema.user_stages, steps if keeps_stages else [])
    named = {stage.name for stage in schema.user_stages}
    history = [str(s) for s in stored.steps if s.kind != "stage" or s.subject in named]
    before = [Setting("history", history), *stored_settings(stored.text, str(stored.path), schema)]
    original = Setting("sea.original_fraction", stored.config.sea.shaping_fraction)
    config = _configured([*before, original, *settings], edits, schema)
    _check_stand_ins(config, stored)

    steps, sea = list(map(parse_step, config.history)), config.sea
    if not has_own_coast(config) and steps == stored.steps:
        fixed = sum(change is None for change in stored.changes) if steps else 0
        steps = with_sea_level(steps, sea.shaping_fraction, sea.water_fraction, fixed)
        config = config.model_copy(update={"history": tuple(map(str, steps))})
    return config if subjects(steps_of(config), "sea") else _unflooded(config)


def _unflooded(config: Config) -> Config:
    """The config with no change of sea level, so that its water fraction shapes the ground."""
    history = tuple(step for step in config.history if parse_step(step).kind != "sea")
    sea = config.sea.model_copy(update={"original_fraction": None})
    return config.model_copy(update={"history": history, "sea": sea})


def _completed(config: Config) -> Config:
    return config.model_copy(update={"history": tuple(map(str, steps_of(config)))})


def _configured(settings: Sequence[Setting], more_edits: list[str], schema: type[Config]) -> Config:
    config = to_config(settings, schema)
    if config.heightmap.file and config.sketch.file:
        raise WorldgenError(
            f"The heightmap {config.heightmap.file} and the sketch {config.sketch.file} each give "
            "the whole ground. Choose one, or make the sketch transparent but for its changes."
        )
    implied = _implied_by_history(config, settings)
    edits = [*implied.pop("sketch.edits", config.sketch.edits), *more_edits]
    if not implied and edits == list(config.sketch.edits):
        return config
    more = (Setting(*pair) for pair in {**implied, "sketch.edits": edits}.items())
    return to_config([*settings, *more], schema)


def _implied_by_history(config: Config, settings: Sequence[Setting]) -> dict[str, Any]:
    """`history` and the keys that it orders may disagree. Whichever was set last wins."""
    if not (history := _last(settings, "history")):
        return {}
    steps: list[Step] = list(map(parse_step, config.history))
    given = {stage.name for stage in config.user_stages}
    for name in (name for name in subjects(steps, "stage") if name not in given):
        cleaned(history._replace(key=f"stages.{name}"))  # which refuses it, naming the stage
    later = {tidy_key(s.key) for s in takewhile(lambda s: s is not history, reversed(settings))}
    implied: dict[str, Any] = {}
    if "sketch.edits" not in later:
        if (count := len(subjects(steps, "edit"))) > len(config.sketch.edits):
            raise history.error(f"history has edit {count}, which sketch.edits does not list.")
        implied["sketch.edits"] = config.sketch.edits[:count]
    fractions = [config.sea.shaping_fraction, *subjects(steps, "sea")]
    if "sea.water_fraction" not in later:
        implied["sea.water_fraction"] = fractions[-1]
    if len(fractions) > 1:
        implied["sea.original_fraction"] = fractions[0]
    return implied


def _check_stand_ins(config: Config, stored: StoredWorld) -> None:
    now = config.flat()
    for stage in config.user_stages:
        for key in (f"{stage.name}.{key}" for key in stage.keys if isinstance(stage, StandIn)):
            if now[key] != stored.values[key]:
                raise WorldgenError(
                    f"Changing {key} needs the stage. Give it with --stage MODULE:{stage.name} "
                    "(stages=)."
                )


def _last(settings: Sequence[Setting], key: str) -> Setting | None:
    return next((each for each in reversed(settings) if tidy_key(each.key) == key), None)


def _apart_from_edits(
    settings: Sequence[Setting], has_ground: bool
) -> tuple[list[Setting], list[str]]:
    """Take out each sketch that goes on top of the ground, with the keys that say how to read it.

    That is a region, or a transparent picture where there is a world, a map or a drawing to edit.
    """
    files = [each for each in settings if tidy_key(each.key) == "sketch.file" and each.value]
    has_ground |= any(tidy_key(each.key) == "heightmap.file" and each.value for each in settings)
    others, edits = list(settings), []
    for file in files:
        # A config file's keys go with its own sketch, and all others with the last.
        rivals = {other.is_from_file for other in files if other is not file}
        keys = [
            each
            for each in others
            if tidy_key(each.key) in READING_KEYS
            and (each.is_from_file == file.is_from_file or each.is_from_file not in rivals)
            and (file is files[-1] or file.is_from_file)
        ]
        sketch = to_config([*keys, file]).sketch
        if sketch.file and (
            sketch.options.is_region or (has_ground and is_transparent(sketch.file))
        ):
            # A bare name would stand for an edit that a stored world keeps.
            edits.append(sketch.options.entry(str(Path(sketch.file).absolute())))
            others = [each for each in others if not any(each is gone for gone in (file, *keys))]
        has_ground = True
    return others, edits
