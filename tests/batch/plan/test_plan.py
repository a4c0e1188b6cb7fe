import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldgen
from tests.batch.helpers import SLOPE, plan_of
from tests.support import ROOT
from worldgen.batch.plan.conditions import all_hold, parse_conditions
from worldgen.batch.plan.experiment import read_experiment
from worldgen.batch.plan.values import seed_ranges
from worldgen.config.settings import Setting
from worldgen.core.statistics import STATISTICS

TILT = "planet.axial_tilt_deg"
CLEAN = """resolution = 16
[batch]
name = "Été"
seeds = "1-3, 7"
where = ["desert_percent < 20.5"]
stop_after = 2
maps = ["koppen"]
exports = [{format = "netcdf", width = 64}]
[batch.vary]
planet.axial_tilt_deg = [0, 22.5]
"""


def worlds(plan):
    return [tuple(plan.values(number).values()) for number in range(plan.count)]


def test_a_grid_holds_every_combination_once_with_shared_terrain_together(tmp_path):
    text = f"[batch]\nseeds = [4, 9]\n[batch.vary]\n{TILT} = [0, 30, 60]\nplates.count = [8, 12]"
    plan = plan_of(text, tmp_path)
    assert sorted(worlds(plan)) == list(product([4, 9], [0, 30, 60], [8, 12]))
    assert worlds(plan)[:3] == [(4, 0, 8), (4, 30, 8), (4, 60, 8)]
    assert (plan.sharing["sea_level"], plan.sharing["seasons"]) == (3, 1)


@pytest.mark.parametrize("sampling", ["latin_hypercube", "random"])
def test_samples_cover_their_ranges_and_repeat(tmp_path, sampling):
    text = f"""[batch]\nsamples = 40\nsampling = "{sampling}"
    [batch.ranges]\n{TILT} = [10, 50]\nplates.count = [5, 8]"""
    points = worlds(plan_of(text, tmp_path))
    _, tilts, counts = np.array(points).T
    assert 10 <= tilts.min() < tilts.max() <= 50
    assert set(counts) == {5, 6, 7, 8}
    assert abs(np.corrcoef(tilts, counts)[0, 1]) < 0.5
    one_in_each_slice = sorted(tilts.astype(int)) == list(range(10, 50))
    assert one_in_each_slice == (sampling == "latin_hypercube")
    assert worlds(plan_of(text, tmp_path)) == points
    assert worlds(plan_of(text, tmp_path, batch={"sampling_seed": 1})) != points


def test_millions_of_worlds_take_no_room(tmp_path):
    plan_of("", tmp_path)
    tracemalloc.start()
    plan = plan_of(f'[batch]\nseeds = "1-2000000"\nvary.{TILT} = [1, 2, 3]', tmp_path)
    last = plan.values(plan.count - 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (plan.count, last) == (6_000_000, {"seed": 2_000_000, TILT: 3})
    assert peak < 3e6


def test_flags_overrule_the_file(tmp_path):
    assert worlds(plan_of(CLEAN, tmp_path, batch={"seeds": 5, "vary": {TILT: "9"}})) == [(5, 9)]
    pinned = plan_of(CLEAN, tmp_path, planet={"axial_tilt_deg": 3})
    assert (pinned.count, pinned.varied) == (4, [])
    assert pinned.recipe(3).config.planet.axial_tilt_deg == 3


def test_a_base_is_a_preset_or_a_file_beside_the_batch_file(tmp_path):
    (tmp_path / "mine.toml").write_text("seed = 8\n[plates]\ncount = 9")
    config = plan_of('resolution = 20\n[batch]\nbase = "mine.toml"', tmp_path).recipe(0).config
    assert (config.seed, config.plates.count, config.resolution) == (8, 9, 20)
    named = plan_of('[batch]\nbase = "Archipelago"', tmp_path)
    assert named.identity() == read_experiment("archipelago").identity()


@pytest.mark.parametrize(
    "messy",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.upper().replace("ÉTÉ", "Été").encode(),
        CLEAN.replace('"1-3, 7"', "1\N{EN DASH}3, 7").encode(),
        CLEAN.replace('"1-3, 7"', '[1, "2", 3, 7]').encode(),
        CLEAN.replace("[0, 22.5]", '["0", "22,5"]').encode(),
        CLEAN.replace("[0, 22.5]", "0; 22,5").encode(),
        CLEAN.replace("[0, 22.5]", "0, 22.5").encode(),
        CLEAN.replace("= 2", '= "2"').replace("= 64", '= "64"').encode(),
        CLEAN.replace('["desert_percent < 20.5"]', '"20,5 % > Desert percent"').encode(),
        CLEAN.replace('["koppen"]', "Köppen").replace("stop_after", "stop-after").encode(),
    ],
    ids=range(12),
)
def test_a_messy_file_gives_the_same_plan(tmp_path, messy):
    (tmp_path / "messy.toml").write_bytes(messy)
    plan, clean = read_experiment(tmp_path / "messy.toml"), plan_of(CLEAN, tmp_path)
    assert (plan.identity(), plan.name, plan.stop_after) == (clean.identity(), "Été", 2)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("seeds = '5-1'", "not a seed or a range"),
        ("seeds = -1", "not a seed or a range"),
        ("seeds = 1.5", "not a seed or a range"),
        ("seeds = '1-5,3'", "Seed 3 is listed twice"),
        ("seeds = []", "is empty"),
        ("seed = 4", "Did you mean 'seeds'"),
        (f"vary.{TILT} = [0, 45, 91]", "from 0 to 90"),
        (f"vary.{TILT} = [0, nan]", "finite"),
        (f"vary.{TILT} = [1, 1.0]", "twice"),
        (f"vary.{TILT} = []", "no values"),
        (f"vary.{TILT} = [[1, 2]]", "plain list"),
        ("vary.planet.tilt = [1]", TILT),
        ("vary.seed = [1, 2]", "--seeds"),
        ("vary.resolution = [32, 33.5]", "whole number"),
        ("vary = [1]", "is a table"),
        (f"ranges.{TILT} = [0, 40]", "batch.samples"),
        (f"ranges.{TILT} = [40, 0]\nsamples = 3", "two ends"),
        (f"ranges.{TILT} = [-1e308, 1e308]\nsamples = 3", "from 0 to 90"),
        (f"ranges.{TILT} = [0, 91]\nsamples = 3", "from 0 to 90"),
        ("ranges.noise.kind = ['simplex', 'x']\nsamples = 3", "numeric"),
        ("ranges.planet.rotation_period_h = [-30, 30]\nsamples = 50", "at least 4 hours"),
        ("samples = 3", "nothing to sample"),
        ("where = 'deserts < 3'", "Unknown statistic"),
        ("where = '__import__(\"os\").getcwd() > 1'", "not a condition"),
        ("where = 'continents'", "not a condition"),
        ("where = 'longest_river_km > 5,000'", "ambiguous"),
        ("where = '5 < continents < 3'", "No world can"),
        ("stop_after = 0", "from 1 to"),
        ("fields = ['kopen']", "Did you mean 'koppen'"),
        ("maps = ['river_lat']", "Unknown layer"),
        ("image_width = 101", "even"),
        ("images = 'maybe'", "true or false"),
        ("exports = ['netcfd']", "Did you mean 'netcdf'"),
        ("exports = [{format = 'glb', layer = 'nothing'}]", "Unknown layer"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, line, words):
    with pytest.raises(worldgen.WorldgenError, match=r"batch\.toml, line 2") as caught:
        plan_of(f"[batch]\n{line}", tmp_path)
    assert words in str(caught.value)


def test_a_plan_past_the_limit_is_refused(tmp_path):
    with pytest.raises(worldgen.WorldgenError, match="limit is 10,000,000"):
        plan_of(f"[batch]\nseeds = '0-{2**63 - 1}'", tmp_path)


def test_keys_that_clash_only_in_the_last_world_are_found(tmp_path):
    text = "[batch.vary.heightmap]\nmin_m = [-100, 500]\nmax_m = [900, 400]"
    with pytest.raises(worldgen.WorldgenError, match="min_m must be below max_m"):
        plan_of(text, tmp_path)


def test_every_heightmap_is_read_first_and_is_part_of_the_experiment(tmp_path):
    text, heights = "[batch.vary]\nheightmap.file = ['a.npy', 'b.npy']", SLOPE
    np.save(tmp_path / "a.npy", heights)
    with pytest.raises(worldgen.WorldgenError, match=r"b\.npy does not exist"):
        plan_of(text, tmp_path)
    np.save(tmp_path / "b.npy", heights)
    with pytest.raises(worldgen.WorldgenError, match="have no plates"):
        plan_of(text, tmp_path, batch={"maps": "plates"})
    before = plan_of(text, tmp_path).identity()
    np.save(tmp_path / "b.npy", heights + 1)
    assert plan_of(text, tmp_path).identity() != before


@pytest.mark.parametrize(
    "path", sorted((ROOT / "configs/experiments").iterdir()), ids=lambda p: p.name
)
def test_the_shipped_experiments_are_valid(path):
    assert read_experiment(path).count > 1


@given(st.lists(st.integers(0, 30), min_size=1, unique=True))
def test_seeds_keep_their_order(seeds):
    for value in (seeds, np.array(seeds), ",".join(map(str, seeds))):
        assert [seed for run in seed_ranges(Setting("seeds", value)) for seed in run] == seeds


@pytest.mark.parametrize(
    ("text", "passing"),
    [
        ("3 <= continents <= 5", [3, 4, 5]),
        ("5>continents>2", [3, 4]),
        ("continents = 4", [4]),
        ("Continents \N{GREATER-THAN OR EQUAL TO} 5", [5, 6]),
        ("continents > 1 and continents < 3", [2]),
        ("continents > 1 AND continents < 3", [2]),
        ("continents>1,continents<=2,5", [2]),
        ("-1.5 < continents < 1e0", [0]),
    ],
)
def test_conditions_mean_what_they_say(text, passing):
    conditions = parse_conditions(Setting("where", text))
    assert [n for n in range(7) if all_hold(conditions, {"continents": n})] == passing


@pytest.mark.parametrize(("name", "statistic"), STATISTICS.items(), ids=STATISTICS)
def test_the_manual_lists_each_statistic_with_its_margin(name, statistic):
    manual = (ROOT / "docs/batches.md").read_text("utf-8")
    screen = manual.split(f"| `{name}` | {statistic.description} |")[1].splitlines()[0]
    margin = statistic.preview_margin
    assert f"margin {margin:g} " in screen if margin else "margin" not in screen


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *(("seeds", text) for text in ("1-1,000", "1-10,000", "1 to 2,500", "1,000", "7,12,050")),
        ("vary.planet.radius_km", "3,000,6371"),
        ("vary.plates.count", "1,500"),
        *(
            ("vary.climate.co2_ppm", text)
            for text in ("280,1,120", "280, 560, 1,120", "1,120,2,240", "180,12,500")
        ),
    ],
)
def test_a_comma_that_may_mark_thousands_is_refused(tmp_path, key, text):
    with pytest.raises(worldgen.WorldgenError, match="is ambiguous"):
        plan_of("", tmp_path, batch={key: text})


@pytest.mark.parametrize(
    ("text", "count"),
    [("64,128", 2), ("1,10,100", 3), ("1-2, 500", 3), ("1-100,250", 101), ("007,008,010", 3)],
)
def test_a_plain_list_is_not(tmp_path, text, count):
    assert plan_of("", tmp_path, batch={"seeds": text}).count == count


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("climate.co2_ppm", "280, 1, 120"),
        ("climate.co2_ppm", "1,120,280"),
        ("climate.co2_ppm", "560,280,140"),
        ("planet.perihelion_deg", "270,90,180"),  # 90,180 is out of range as one number
    ],
)
def test_nor_are_values_in_order_or_with_spaces(tmp_path, key, text):
    plan = plan_of("", tmp_path, batch={f"vary.{key}": text})
    assert [value for _, value in worlds(plan)] == list(map(float, text.split(",")))


def test_a_path_serves_as_a_setting(tmp_path):
    np.save(file := tmp_path / "a.npy", SLOPE)
    for flags in ({"heightmap.file": file}, {"batch.vary.heightmap.file": [file]}):
        assert plan_of("", tmp_path, **flags).recipe(0).config.heightmap.file == str(file)


def test_a_batch_takes_each_layer_where_the_commands_do(tmp_path):
    exports = [{"format": "tiles", "layer": "terrarium"}, {"format": "cubemap", "layer": "height"}]
    outputs = plan_of("", tmp_path, batch={"maps": "antique", "exports": exports}).outputs
    assert outputs.maps == ("antique",)
    assert [request.layer for request in outputs.exports] == ["terrarium", "height"]
    for wrong in ({"globes": "antique"}, {"exports": [{"format": "glb", "layer": "terrarium"}]}):
        with pytest.raises(worldgen.WorldgenError, match="Unknown layer"):
            plan_of("", tmp_path, batch=wrong)
