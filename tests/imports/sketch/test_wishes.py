"""Drawn rivers, deserts, forests and regions come out where they were drawn."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import worldgen
from tests.imports.sketch.drawings import WIDTH, drawing, oval, overlap, pixel, saved
from tests.support import ROOT
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import LAKE, SEA

INPUTS = Path(__file__).parent / "inputs"
REGION = ROOT / "configs/region.png"
QUICK = {"planet.axial_tilt_deg": 0, "planet.eccentricity": 0}
RIVER = [(25, 45), (12, 70), (16, 100), (-12, 105)]  # which stops short of the sea
DESERTS = (0, -65), (2, 120)
CROSSING = [(5, -70), (0, -100), (2, -122)]  # through the range


def with_lines(picture, *lines):
    for line in lines:
        ImageDraw.Draw(picture).line([pixel(*place) for place in line], "blue", 2)
    return picture


def followed(world, lat, lon):
    """The cells from the largest stream near a place down to its end."""
    grid = Grid(world.resolution)
    is_near = great_circle_distance(grid.points, from_lat_lon(lat, lon)) < 1.2 * grid.spacing
    cells = [np.argmax(world["discharge"] * is_near)]
    while world["elevation"].flat[cells[-1]] > 0 and world["downstream"].flat[cells[-1]] >= 0:
        cells.append(world["downstream"].flat[cells[-1]])
    return np.array(cells)


def assert_runs_along(world, line):
    cells, grid = followed(world, *line[0]), Grid(world.resolution)
    assert world["elevation"].flat[cells[-1]] <= 0
    assert (np.diff(world["water_level"].flat[cells[:-1]]) <= 0).all()
    assert world["discharge"].flat[cells[:-1]].min() >= 100
    points = grid.points.reshape(3, -1)[:, cells]
    for place in line:
        assert great_circle_distance(points, from_lat_lon(*place)).min() < 1.3 * grid.spacing


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    picture, folder = drawing(), tmp_path_factory.mktemp("wishes")
    for place in DESERTS:
        ImageDraw.Draw(picture).ellipse(oval(*place, 6, 8), "#edc978")
    ImageDraw.Draw(picture).ellipse(oval(30, 70, 7, 12), "#1e5a28")
    file = saved(with_lines(picture, RIVER), folder / "map.png")
    world = worldgen.generate(sketch=file, seed=1, resolution=64, settings=QUICK)
    worldgen.save(world, folder / "world.h5")
    return world, folder


def test_a_river_runs_downhill_where_it_was_drawn_and_on_to_the_sea(drawn):
    assert_runs_along(drawn[0], RIVER)


def test_a_river_in_an_edit_leaves_its_mountain_standing(drawn):
    world, folder = drawn
    file = saved(with_lines(Image.new("RGBA", (WIDTH, WIDTH // 2)), CROSSING), folder / "edit.png")
    edited = worldgen.generate(folder / "world.h5", sketch=file)
    assert_runs_along(edited, CROSSING)
    assert_runs_along(edited, RIVER)
    assert world.sample("elevation", 0.5, -110) > 1500
    assert 0 < (world["elevation"] - edited["elevation"]).max() <= 250


def test_painted_sand_is_a_low_desert_and_dark_green_a_forest_in_every_field(drawn):
    world = drawn[0]

    def at(place):
        names = (world.classes(name)[world.sample(name, *place)] for name in ("koppen", "biome"))
        return *names, world.sample("rain_factor", *place)

    for place in DESERTS:
        assert at(place)[:2] == ("BWh", "hot_desert")
        assert world.sample("elevation", *place) < 600
    assert min(at(place)[2] for place in DESERTS) < 0.5  # one lies in a wet climate
    assert at((30, 70))[1].endswith("forest")
    assert at((-30, -85))[2] == 1
    np.testing.assert_allclose(world["precipitation"].sum(0), world["annual_precipitation"], atol=2)


def test_the_sample_of_sand_is_a_desert_and_the_reading_says_what_that_took(cli, tmp_path):
    small = "--resolution", 48, "--seed", 1, "--no-images", "-o", tmp_path
    said = " ".join(cli("generate", "--sketch", INPUTS / "sand_desert.png", *small).err.split())
    assert "#edc978 desert 1.0%" in said and "where the climate would give" in said
    world = worldgen.load(tmp_path / "world.h5")
    assert world.sample("elevation", 22, 12) < 600
    assert world.classes("biome")[world.sample("biome", 22, 12)].endswith("desert")


BOUNDS = {"sketch.bounds_deg": "-5.7,41.9,5.7,48.1"}


def in_region(x, y):
    """The latitude and longitude of a pixel of region.png."""
    return 48.1 - 6.2 * np.divide(y, 700), -5.7 + 11.4 * np.divide(x, 900)


@pytest.fixture(scope="module")
def kingdom(tmp_path_factory):
    world = worldgen.generate(sketch=REGION, seed=1, resolution=192, settings=BOUNDS)
    worldgen.save(world, path := tmp_path_factory.mktemp("kingdom") / "world.h5")
    return world, path


def test_a_region_lies_on_the_cells_as_drawn_and_its_land_carries_on(kingdom):
    world, (y, x) = kingdom[0], np.mgrid[10:700:20, 10:900:20]
    drawn_sea = np.array(Image.open(REGION))[y, x, 2] == 200
    assert np.mean((world.sample("elevation", *in_region(x, y)) <= 0) == drawn_sea) > 0.93
    assert world.sample("elevation", *in_region(165, 350)) > 1000
    assert world.sample("lake_depth", *in_region(350, 310)) > 0
    assert_runs_along(world, [in_region(x, y) for x, y in ((430, 303), (560, 283))])
    beyond = in_region([-100, -100, 250, 250], [150, 550, -100, 800])
    assert (world.sample("elevation", *beyond) > 0).all()


@pytest.mark.afresh
def test_a_region_is_kept_without_its_file_and_undone_like_any_edit(kingdom):
    world, path = kingdom
    assert 'edits = ["region.png?bounds_deg=-5.7,41.9,5.7,48.1"]' in world.config
    with warnings.catch_warnings(action="error"):
        coarser = worldgen.generate(path, resolution=48)
    np.testing.assert_array_equal(coarser["region_paints"], world["region_paints"])
    assert coarser.sample("elevation", *in_region(200, 350)) > 0
    far = great_circle_distance(Grid(192).points, from_lat_lon(45, 0)) * 6371 > 3200
    assert not world["step_change"][0][far].any()


def test_close_ups_show_a_regions_coast_lake_range_and_river_as_drawn(kingdom):
    y, x = np.mgrid[3:700:6, 3:900:6]
    red, _, blue = np.moveaxis(np.array(Image.open(REGION))[y, x], -1, 0)
    zoom, area = zoom_of(kingdom[0]), np.ones(x.shape)
    ground = zoom.surface(from_lat_lon(*in_region(x, y)), 2000)
    assert overlap(ground.water == SEA, blue == 200, area) > 0.95
    assert overlap((ground.water == LAKE) & (x > 250), blue == 255, area) > 0.75
    assert np.median(ground.height[red == 130]) > 1500 > 3 * np.median(ground.height[red == 70])
    streams = zoom.streams(from_lat_lon(*in_region(490, 292)), 150e3, 2000, least_discharge=100)
    for place in ((430, 303), (490, 290), (560, 283)):
        away = great_circle_distance(streams.start, from_lat_lon(*in_region(*place)))
        assert 6371 * away.min() < 12
