"""What must hold of every world, whatever its config."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import worldgen
from worldgen.build.pipeline import deciding_settings, run_stage, stages_for
from worldgen.config.presets import PRESETS
from worldgen.config.schema import config_keys
from worldgen.config.settings import Setting, to_config
from worldgen.core.fields import FIELDS
from worldgen.dataset import stored_fields
from worldgen.sphere.grid import Grid

# The keys of a heightmap, a sketch and the history have tests of their own.
KEYS = {
    key: info
    for key, info in config_keys().items()
    if not key.startswith(("heightmap.", "sketch.", "history"))
}
LONGEST_DRIFT_KM = 15_000


def bounds(key):
    rules = KEYS[key].metadata
    return [getattr(rule, end) for end in ("ge", "le") for rule in rules if hasattr(rule, end)]


def allowed_values(key):
    kind = KEYS[key].annotation
    if not bounds(key):
        return st.sampled_from(get_args(kind) or [False, True])
    low, high = (8, 24) if key == "resolution" else bounds(key)
    if int in (kind, *get_args(kind)):
        return st.integers(low, high)
    values = st.floats(low, high) | st.sampled_from([low, high])
    return values.filter(lambda hours: abs(hours) >= 4) if "rotation" in key else values


def another_value(key, value):
    if not bounds(key):
        choices = get_args(KEYS[key].annotation) or (False, True)
        return next(choice for choice in choices if choice != value)
    low, high = bounds(key)
    if value is None:
        return low + (high - low) // 5 if high > 1 else 0.5
    step = 3 if isinstance(value, int) else (high - low) / 5
    return value + step if value + step <= high else value - step


def differ(one, other):
    return one.keys() != other.keys() or any(not np.array_equal(one[k], other[k]) for k in one)


@pytest.fixture(scope="module")
def baseline():
    """A config, and each stage's inputs and results under it."""
    config, fields, steps = to_config([Setting("seed", 1), Setting("resolution", 96)]), {}, []
    for stage in stages_for(config):
        written = run_stage(stage, config, Grid(96), fields)
        steps.append((stage, fields, written))
        fields = fields | written
    return config, steps


# These choose other stages, or none, and have tests of their own.
@pytest.mark.parametrize(
    "key", [k for k in KEYS if not k.startswith(("lid.", "impacts.", "people."))]
)
def test_every_key_changes_the_world(baseline, key):
    config, steps = baseline
    values = config.flat() | {key: another_value(key, config.flat()[key])}
    changed, fields = to_config(Setting(*pair) for pair in values.items()), {}
    grid = Grid(changed.resolution)
    for stage, inputs, written in steps:
        same_inputs = all(fields[field.name] is inputs[field.name] for field in stage.reads)
        if same_inputs and key not in deciding_settings(stage, config):
            fields |= written
            continue
        new = run_stage(stage, changed, grid, fields)
        fields |= new
        kept = [{k: v for k, v in made.items() if FIELDS[k].stored} for made in (new, written)]
        if differ(*kept):
            return
    pytest.fail(f"{key} changed no stored field")


@pytest.mark.afresh
def test_each_stage_is_pure_and_each_field_has_one_writer(baseline):
    config, steps = baseline
    written_before = set()
    for stage, inputs, written in steps:
        assert not differ(run_stage(stage, config, Grid(96), inputs), written), stage.name
        assert not written_before & written.keys()
        written_before |= written.keys()
        for name, values in written.items():
            assert (values.dtype, values.flags.writeable) == (FIELDS[name].dtype, False)


def test_every_passing_field_is_read(baseline):
    stages = [stage for stage, _, _ in baseline[1]]
    passing = {field for stage in stages for field in stage.writes if not field.stored}
    assert passing <= {field for stage in stages for field in stage.reads}


@pytest.mark.afresh
def test_threads_change_nothing():
    # Large enough for the work to be split into several blocks.
    worlds = [worldgen.generate(seed=3, resolution=270, threads=count) for count in (1, 2, 3)]
    one, *others = map(stored_fields, worlds)
    assert not any(differ(one, other) for other in others)


def assert_valid(world, water_fraction):
    for name in world:
        assert np.isfinite(world[name]).all(), name
    sea, area = world["elevation"] <= 0, world["cell_area"].astype(float)
    assert abs(area[sea].sum() - water_fraction * area.sum()) <= area.max()
    # Without plates or a sea, heights count from the lowest cell, and gravity may be weak.
    assert abs(world["elevation"]).max() < (20_000 if "resurfaced" not in world else 200_000)
    assert world["precipitation"].min() >= 0
    assert world["temperature"].min() > -273.15
    below, level = world["downstream"].ravel(), world["water_level"].ravel()
    assert (below[sea.ravel()] == -1).all()
    assert (level[below[below >= 0]] <= level[below >= 0]).all()


def corner(end, **others):
    """Every bounded key at the low or the high end of its range."""
    values = {key: bounds(key)[end] for key in KEYS if bounds(key)}
    return values | {"resolution": 8} | {key.replace("__", "."): v for key, v in others.items()}


@pytest.mark.filterwarnings("ignore::worldgen.WorldgenWarning")
@settings(max_examples=4)
@given(st.fixed_dictionaries({key: allowed_values(key) for key in KEYS}))
@example(corner(0))
@example(corner(1, drift__duration_myr=100))
@example(corner(0, sea__water_fraction=1, drift__duration_myr=300, plates__speed_cm_yr=5))
@example(corner(1, sea__water_fraction=0, drift__duration_myr=50))
def test_any_allowed_config_gives_a_valid_world(values):
    # A drift costs as much as its plates travel: the longest at the top speed takes 20 s.
    most_myr = LONGEST_DRIFT_KM / (10 * values["plates.speed_cm_yr"])
    values = values | {"drift.duration_myr": min(values["drift.duration_myr"], most_myr)}
    values["drift.myr_ago"] = min(values["drift.myr_ago"], values["drift.duration_myr"])
    assert_valid(worldgen.generate(settings=values), values["sea.water_fraction"])


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_gives_a_valid_world(preset):
    world = worldgen.generate(preset, seed=1, resolution=32)
    assert_valid(world, worldgen.build.recipe.read_recipe(preset).config.sea.water_fraction)
