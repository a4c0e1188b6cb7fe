"""Worlds from drawings, and edits of worlds."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import worldgen
from tests.imports.sketch.drawings import PLACES, drawing, edit, oval, overlap, saved
from tests.support import needs_earth
from tests.terrain.stages import terrain_fields
from tests.terrain.statistics import earth, unlike_earth
from worldgen.batch.plan.experiment import read_experiment
from worldgen.config.settings import Setting
from worldgen.imports.sketch import read_sketch
from worldgen.raster.frames import planet
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, outline
from worldgen.sphere.resample import resample
from worldgen.terrain.drawn.paint import HIGHLAND_M, MOUNTAINS_M, Drawn

GRID = Grid(96)
NO_SEASONS = {"planet.axial_tilt_deg": 0, "planet.eccentricity": 0}  # which is quicker
INPUTS = Path(__file__).parents[1] / "heightmap/inputs"


def km_from(lat, lon):
    return 6371 * great_circle_distance(GRID.points, from_lat_lon(lat, lon))


def ground(sketch, seed=1, resolution=GRID.n, **settings):
    return terrain_fields(seed, resolution, sketch__file=str(sketch), **settings)


def drawn_land(sketch, n=GRID.n):
    return resample(read_sketch(sketch).paints != Drawn.SEA, n) > 0.5


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sketches")


@pytest.fixture(scope="module")
def sketch(folder):
    return saved(drawing(), folder / "map.png")


@pytest.fixture(scope="module")
def drawn(folder):
    """A world whose sketch's file is gone."""
    file = saved(drawing(), folder / "lost.png")
    world = worldgen.generate(sketch=file, seed=1, resolution=GRID.n, settings=NO_SEASONS)
    worldgen.save(world, folder / "world.h5")
    file.unlink()
    return world


def test_each_paint_becomes_its_landform(drawn):
    height, near = drawn["elevation"], {name: km_from(*PLACES[name]) < 200 for name in PLACES}
    assert height[near["sea"]].max() < -2000
    assert np.quantile(height[height > 0], 0.75) < 800 < np.median(height[near["highland"]]) < 2000
    assert height[near["range"]].max() > 2000
    assert height[near["island"]].min() > 0
    assert drawn["lake_depth"][near["lake"]].min() > 10


def test_highland_keeps_its_height_near_the_shore(folder):
    picture = drawing()
    ImageDraw.Draw(picture).ellipse(oval(-30, -10, 4, 20), "yellow")
    fields = ground(saved(picture, folder / "high island.png"))
    ashore = fields["drawn_ashore"]
    near_shore = (km_from(-30, -10) < 2000) & (ashore > 100) & (ashore < 200)
    between_valleys = np.quantile(fields["elevation"][near_shore], 0.75)
    assert HIGHLAND_M < between_valleys < MOUNTAINS_M


def test_a_range_has_foothills_and_a_trench_off_its_coast(sketch):
    fields = ground(sketch, sketch__coast_freedom_km=200)
    height, beside = fields["elevation"], -resample(fields["drawn_range"], GRID.n)
    bands = (-99, 0), (200, 400), (900, 1500)
    crest, foot, plain = (
        np.median(height[(height > 0) & (a < beside) & (beside < b)]) for a, b in bands
    )
    assert crest > 2 * foot > 3 * plain
    assert (fields["boundary"][(height < -3000) & (km_from(0, -125) < 1500)] == 1).any()


@pytest.mark.parametrize("freedom_km", [0, 200])
def test_the_coast_strays_no_further_than_it_may(sketch, freedom_km):
    land = ground(sketch, sketch__coast_freedom_km=freedom_km)["elevation"] > 0
    asked = drawn_land(sketch)
    off_km = 6371 * distance_transform(GRID, outline(GRID, asked)).distance
    assert off_km[land != asked].max(initial=0) <= freedom_km
    assert overlap(land, asked, GRID.cell_area) > (0.95 if freedom_km else 0.999)
    assert (outline(GRID, land).sum() > 1.05 * outline(GRID, asked).sum()) == bool(freedom_km)


def test_a_bare_outline_gets_other_mountains_from_each_seed(folder):
    mask = saved(drawing(bare=True, sea="black", land="white"), folder / "mask.png")
    one, other = (ground(mask, seed)["elevation"] for seed in (1, 2))
    np.testing.assert_array_equal(one > 0, other > 0)
    assert overlap(one > 2000, other > 2000, GRID.cell_area) < 0.4
    for height in (one, other):
        assert 0.01 < np.mean(height[height > 0] > 2000) < 0.2
        assert 400 < height[height > 0].mean() < 1100


@pytest.mark.parametrize("name", ["white_land_mask.png", "coloured.png"])
def test_pictures_that_are_no_heightmaps_work_as_sketches(name):
    height = ground(INPUTS / name, resolution=48)["elevation"]
    assert np.average(height > 0, weights=Grid(48).cell_area) == pytest.approx(0.293, abs=0.02)
    assert np.median(height[height > 0]) < 1000 < height.max()


@pytest.mark.parametrize(
    ("colour", "settings"),
    [
        ("blue", {"plates__count": 2}),
        ("green", {"planet__radius_km": 1000}),
        ("brown", {"plates__count": 40, "planet__radius_km": 20000}),
    ],
)
def test_a_picture_of_one_colour_is_a_planet_too(colour, settings, tmp_path):
    picture = saved(Image.new("RGB", (8, 4), colour), tmp_path / "plain.png")
    height = ground(picture, resolution=8, **settings)["elevation"]
    assert ((height > 0) == (colour != "blue")).all()
    assert abs(height).max() < 11_000


@needs_earth
def test_earth_in_four_colours_has_earths_landforms(tmp_path):
    colours = np.array([(0, 0, 255), (0, 160, 0), (230, 230, 0), (130, 60, 20)], np.uint8)
    picture = colours[np.digitize(planet(720).sample(earth(), nearest=True), (0.1, 800, 2000))]
    height = ground(saved(Image.fromarray(picture), tmp_path / "earth.png"), 1, 128)["elevation"]
    assert overlap(height > 0, earth() > 0, Grid(128).cell_area) > 0.93
    assert len(unlike_earth([height])) <= 2


def test_a_world_rebuilds_from_the_sketch_that_it_keeps(drawn, folder):
    with pytest.warns(worldgen.WorldgenWarning, match="water_fraction has no effect.*sketch"):
        other = worldgen.generate(folder / "world.h5", seed=2, settings={"sea.water_fraction": 0.5})
    np.testing.assert_array_equal(other["elevation"] > 0, drawn["elevation"] > 0)
    assert abs(other["elevation"] - drawn["elevation"]).mean() > 100


@pytest.fixture(scope="module")
def edited(drawn, folder):
    """Two edits, one after the other, from one file that is gone in the end."""
    worlds, file = [drawn], folder / "edit.png"
    first = (
        ("green", -50, 130, 4, 6),
        ("green", -50, 0, 9, 14),
        ("cyan", -50, 0, 3, 5),
        ("green", 0, -108, 12, 7),
    )
    second = ("brown", 5, 115, 2, 9), ("blue", 15, 45, 35, 2)
    for source, target, ovals in (("world", "once", first), ("once", "twice", second)):
        with warnings.catch_warnings(action="error"):
            worlds.append(worldgen.generate(folder / f"{source}.h5", sketch=edit(file, *ovals)))
        worldgen.save(worlds[-1], folder / f"{target}.h5")
    file.unlink()
    return worlds


def test_edits_add_an_island_remove_and_raise_ranges_and_flood_a_strait(edited):
    before, once, twice = (world["elevation"] for world in edited)
    island, old_range, new_range = (km_from(*at) < 200 for at in ((-50, 130), (0, -110), (5, 115)))
    assert before[island].max() < 0 < twice[island].min()
    assert twice[old_range].max() < 900 < 2000 < before[old_range].max()
    assert once[new_range].max() < 1200 < 2000 < twice[new_range].max()
    west, east = GRID.cells_of(from_lat_lon([15, 15], [32, 70]))
    masses = [label_regions(GRID, height > 0)[0].ravel() for height in (once, twice)]
    assert [mass[west] == mass[east] for mass in masses] == [True, False]
    assert edited[2].sample("lake_depth", -50, 0) > 10
    assert (edited[2]["discharge"][island] > 0).any()
    assert (edited[2]["annual_temperature"] < edited[1]["annual_temperature"] - 4)[new_range].any()


@pytest.mark.parametrize("number", [0, 1])
def test_an_edit_leaves_all_ground_over_1000_km_away_identical(edited, number):
    before, after = (world["elevation"] for world in edited[number : number + 2])
    painted = resample(edited[2]["edits"][number] != Drawn.CLEAR, GRID.n) > 0.5
    off_km = 6371 * distance_transform(GRID, painted).distance
    np.testing.assert_array_equal(after[off_km > 1000], before[off_km > 1000])
    assert abs(after - before)[off_km > 850].max() < 50  # so it ends in no step


@pytest.mark.afresh
def test_stored_edits_can_be_replayed_and_undone(edited, folder):
    with warnings.catch_warnings(action="error"):  # it would say so, if it had to interpolate
        finer = worldgen.generate(folder / "twice.h5", resolution=112)
    assert finer.sample("elevation", -50, 130) > 0
    undo = {"sketch.edits": [folder / "edit.png"]}
    with warnings.catch_warnings(action="error"):
        undone = worldgen.generate(folder / "twice.h5", settings=undo)
    np.testing.assert_array_equal(undone["elevation"], edited[1]["elevation"])


def test_the_picture_to_paint_over_reads_back_as_its_world(drawn, tmp_path):
    canvas = saved(worldgen.render_map(drawn, "sketch", width=720), tmp_path / "canvas.png")
    assert overlap(drawn_land(canvas), drawn["elevation"] > 0, GRID.cell_area) > 0.97
    ranges = resample(read_sketch(canvas).paints == Drawn.MOUNTAINS, GRID.n) > 0.5
    assert overlap(ranges, drawn["elevation"] > 2000, GRID.cell_area) > 0.6


def test_a_transparent_picture_with_no_world_is_a_planet_and_its_reading_is_shown(cli, tmp_path):
    file = edit(tmp_path / "land.png", ("green", 0, 0, 20, 20))
    arguments = "--sketch", file, "--seed", 1, "--resolution", 8, "--no-images", "-o", tmp_path
    said = " ".join(cli("generate", *arguments).err.split())
    assert "transparent sea 98.0% #008000 lowland 2.0%" in said
    assert worldgen.load(tmp_path / "world.h5").statistics["land_percent"] < 5
    assert (90, 170, 80) in {c for _, c in Image.open(tmp_path / "reading.png").getcolors(1 << 16)}
    # The same name, with other paint, is another world.
    edit(file, ("green", 0, 0, 30, 20))
    assert "different world" in cli("generate", *arguments).err


def test_a_batch_varies_seeds_and_sketches(sketch, tmp_path):
    other = saved(drawing(bare=True), tmp_path / "bare.png")
    settings = [Setting("batch.seeds", "1-2"), Setting("batch.vary.sketch.file", [sketch, other])]
    plan = read_experiment(None, settings)
    assert len({plan.recipe(number).fingerprint for number in range(plan.count)}) == 4
    assert len(plan.inputs) == 2


def test_a_sketch_and_a_heightmap_are_refused_together(sketch):
    with pytest.raises(worldgen.WorldgenError, match="Choose one"):
        worldgen.generate(sketch=sketch, heightmap=INPUTS / "second.npy")
