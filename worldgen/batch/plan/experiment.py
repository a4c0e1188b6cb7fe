"""From a batch file and flags to a checked plan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from worldgen import store
from worldgen.batch.plan import outputs
from worldgen.batch.plan.axes import SAMPLINGS, Axis, grid_axis, sample_axis, seed_axis
from worldgen.batch.plan.conditions import parse_conditions
from worldgen.batch.plan.inputs import input_file
from worldgen.batch.plan.values import listed, seed_ranges, whole_number, yes_or_no
from worldgen.batch.plan.worlds import MAX_WORLDS, Plan, make_plan
from worldgen.build.recipe import Recipe, beside, find_config, read_recipe, schema_for
from worldgen.config.reading import read_settings
from worldgen.config.schema import Config
from worldgen.config.settings import Setting, tidy_key
from worldgen.core.errors import unknown
from worldgen.core.fields import Field
from worldgen.core.files import PathLike
from worldgen.core.limits import MAX_IMAGE_WIDTH, MAX_SEED
from worldgen.core.statistics import PEOPLE_STATISTICS
from worldgen.export.request import Coloured, Peopled
from worldgen.plugins.loading import StagesLike

MAX_SAMPLES = 1_000_000

_KEYS = (
    *("name", "base", "seeds", "vary", "ranges", "samples", "sampling", "sampling_seed"),
    *("where", "stop_after", "preview"),
    *("fields", "images", "maps", "globes", "image_width", "exports", "people"),
)
_MIN_IMAGE_WIDTH = 64
_VARIED = ("vary.", "ranges.")

Keys = dict[str, Setting]  # the batch's own settings, by their keys without "batch."


def read_experiment(
    source: PathLike | None, changes: Iterable[Setting] = (), stages: StagesLike = None
) -> Plan:
    """The plan in a TOML file, a preset or a world file, with some changes."""
    path = None if source is None else find_config(source)
    is_text = path is not None and not store.is_hdf5(path)
    home = path.parent if path else Path()
    keys, in_file = _sorted_out(beside(path, read_settings(path)) if path and is_text else [], home)
    flagged_keys, flagged = _sorted_out(changes, Path())
    # A flag that sets or varies a key takes the place of whatever the file did with it.
    taken = {tidy_key(setting.key) for setting in flagged} | _varied(flagged_keys).keys()
    overruled = {prefix + key for prefix in _VARIED for key in taken}
    keys = {name: keys[name] for name in keys if name not in overruled} | flagged_keys
    for setting in flagged:
        if tidy_key(setting.key) in _varied(flagged_keys):
            raise setting.error(f"{setting.key} is both set and varied. Keep one of them.")

    base = keys["base"].value if "base" in keys else None if is_text else source
    schema = schema_for(stages)
    axes = _axes(keys, schema)
    # A varied key may be what makes the rest valid, so the base takes each one's first value.
    first = [setting for axis in axes for setting in axis.settings(0)]
    recipe = read_recipe(base, [*in_file, *flagged, *first], schema)
    if "seeds" not in keys:
        axes.insert(0, _one_seed(recipe))
    plan = make_plan(recipe, axes)
    plan.name = str(keys["name"].value) if "name" in keys else ""
    plan.outputs = _outputs(keys, plan.available_fields(), home)
    plan.inputs += [
        input_file(each.texture)
        for each in plan.outputs.exports
        if isinstance(each, Coloured) and each.texture
    ]
    plan.inputs += [
        input_file(each.places)
        for each in plan.outputs.exports
        if isinstance(each, Peopled) and each.places
    ]
    _read_search(keys, plan)
    recipe.warn(plan.varied)
    return plan


def _sorted_out(settings: Iterable[Setting], home: Path) -> tuple[Keys, list[Setting]]:
    """The batch's own settings, with paths taken from `home`, and the worlds' settings."""
    keys: Keys = {}
    others = []
    for setting in settings:
        section, _, name = tidy_key(setting.key).partition(".")
        if section != "batch":
            others.append(setting)
            continue
        if f"{name}." in _VARIED:
            raise setting.error(f"batch.{name} is a table. List keys under [batch.{name}].")
        if name not in _KEYS and not name.startswith(_VARIED):
            raise setting.error(str(unknown("key in [batch]", name, _KEYS)))
        if name in ("vary.heightmap.file", "vary.sketch.file"):
            setting = setting._replace(value=[str(home / str(file)) for file in listed(setting)])
        if name == "vary.sketch.edits":
            raise setting.error(
                "A batch can't vary a list. To vary the last edit, vary sketch.file."
            )
        if name == "base":
            file = home / str(setting.value)
            setting = setting._replace(value=str(file if file.is_file() else setting.value))
        if name.startswith(_VARIED) and name.partition(".")[2] in _varied(keys):
            raise setting.error(f"{name.partition('.')[2]} is varied twice. Keep one of them.")
        keys[name] = setting._replace(key=f"batch.{name}")
    return keys, others


def _varied(keys: Keys, prefixes: tuple[str, ...] = _VARIED) -> Keys:
    """The lists or ranges of values, by the config key that they are for."""
    found = {name.partition(".")[2]: keys[name] for name in keys if name.startswith(prefixes)}
    return {key: setting._replace(key=key) for key, setting in found.items()}


def _axes(keys: Keys, schema: type[Config]) -> list[Axis]:
    axes = [seed_axis(seed_ranges(keys["seeds"]))] if "seeds" in keys else []
    axes += (grid_axis(setting, schema) for setting in _varied(keys, ("vary.",)).values())
    if ranges := list(_varied(keys, ("ranges.",)).values()):
        return [*axes, _sample(keys, ranges, schema)]
    if "samples" in keys:
        raise keys["samples"].error("There is nothing to sample. List keys under [batch.ranges].")
    return axes


def _sample(keys: Keys, ranges: Sequence[Setting], schema: type[Config]) -> Axis:
    if "samples" not in keys:
        raise ranges[0].error("Say how many points to draw from the ranges, with batch.samples.")
    sampling = tidy_key(str(keys["sampling"].value)) if "sampling" in keys else SAMPLINGS[0]
    if sampling not in SAMPLINGS:
        raise keys["sampling"].error(str(unknown("sampling", sampling, SAMPLINGS)))
    seed = whole_number(keys["sampling_seed"], 0, MAX_SEED) if "sampling_seed" in keys else 0
    return sample_axis(
        ranges, whole_number(keys["samples"], 1, MAX_SAMPLES), sampling, seed, schema
    )


def _one_seed(recipe: Recipe) -> Axis:
    """A seed chosen by chance would make each rerun a different experiment."""
    seed = recipe.config.seed
    if seed is None:
        seed = 0 if recipe.config.heightmap.file else 1  # as `generate` gives a map
    return seed_axis([range(seed, seed + 1)])


def _outputs(keys: Keys, available: Mapping[str, Field], home: Path) -> outputs.Outputs:
    def layers(name: str) -> tuple[str, ...] | None:
        flat = name == "maps"
        return outputs.read_layers(keys[name], available, flat=flat) if name in keys else None

    width = keys.get("image_width")
    pixels = whole_number(width, _MIN_IMAGE_WIDTH, MAX_IMAGE_WIDTH) if width else None
    if width and pixels and pixels % 2:
        raise width.error(f"batch.image_width is {pixels}. Choose an even width.")
    return outputs.Outputs(
        fields=outputs.read_fields(keys["fields"], available) if "fields" in keys else None,
        images=yes_or_no(keys["images"]) if "images" in keys else True,
        maps=layers("maps"),
        globes=layers("globes"),
        image_width=pixels,
        people=yes_or_no(keys["people"]) if "people" in keys else False,
        exports=outputs.read_exports(keys["exports"], available, home) if "exports" in keys else (),
    )


def _read_search(keys: Keys, plan: Plan) -> None:
    if "where" in keys:
        plan.conditions = tuple(
            parse_conditions(keys["where"], plan.statistics | PEOPLE_STATISTICS)
        )
        if any(each.statistic in PEOPLE_STATISTICS for each in plan.conditions):
            plan.outputs = replace(plan.outputs, people=True)
    if "preview" in keys:
        plan.preview = yes_or_no(keys["preview"])
    if "stop_after" in keys:
        plan.stop_after = whole_number(keys["stop_after"], 1, MAX_WORLDS)
