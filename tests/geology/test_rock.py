"""Rock: its shares, its structure, and what may not move it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import make_world
from worldgen.build.recipe import read_recipe
from worldgen.core.fields.geology import ROCK
from worldgen.dataset import Dataset, geology_of, stored_fields
from worldgen.geology.model import Geology
from worldgen.geology.origin import Origin
from worldgen.geology.sand import sand_drift
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import dot, east_north, from_lat_lon, great_circle_distance, length
from worldgen.sphere.grid import Grid

# Per cent of Earth's land that is free of ice (Hartmann and Moosdorf 2012).
KINDS = {
    ("alluvium", "sand", "salt"): 27,
    ("folded_beds", "sandstone", "shale", "limestone"): 44,
    ("gneiss", "schist"): 14,
    ("granite",): 8,
    ("andesite", "basalt"): 7,
}
GRID = Grid(128)


def shares_of_kinds(world):
    bare = (world["elevation"] > 0) & (world["ice_sheet"] < 0.5)
    areas = np.bincount(world["rock"][bare], world["cell_area"][bare], len(ROCK.classes))
    return [100 * sum(areas[ROCK.classes.index(n)] for n in kind) / areas.sum() for kind in KINDS]


def km_from(lat, lon, grid=GRID):
    return 6371 * great_circle_distance(grid.points, from_lat_lon(lat, lon).reshape(3, 1, 1, 1))


def of_relief(elevation):
    return Geology({"elevation": elevation.astype(np.float32)}, 1, 6371.0, Origin())


def steering(geology, points):
    *intensities, strike = geology.structure(points)
    return np.stack([*geology.bedrock(points), *intensities, *strike])


def test_planets_have_about_earths_shares_of_rock():
    found = np.mean([shares_of_kinds(make_world(seed)) for seed in (1, 2, 3)], axis=0)
    np.testing.assert_allclose(found, list(KINDS.values()), rtol=0.35)


def test_only_the_sea_has_no_rock(world):
    np.testing.assert_array_equal(world["rock"] == 0, world["elevation"] <= 0)


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_shares_sum_to_one_and_directions_are_unit_tangents(world, lat, lon):
    geology, point = geology_of(world), from_lat_lon([lat], [lon])
    shares, (*intensities, strike) = np.array(geology.bedrock(point)), geology.structure(point)
    dunes = geology.dunes(point)
    assert shares.sum() == pytest.approx(1, abs=1e-5)
    assert all(0 <= v <= 1 + 1e-6 for v in (*shares, *intensities, dunes.share, dunes.steadiness))
    for direction in (strike, dunes.drift):
        assert (length(direction), dot(direction, point)) == pytest.approx((1, 0), abs=1e-4)


@pytest.mark.parametrize("pole", [(90, 0), (0, 0), (-35, 45), (20, 100)])
def test_a_range_is_folded_along_its_length_and_sheds_alluvium(pole):
    """It runs round a great circle, on a low plain."""
    across_km = km_from(*pole) - 6371 * np.pi / 2
    geology = of_relief(150 + 3500 * np.exp(-((across_km / 110) ** 2)))
    crest, foot = (GRID.points[:, abs(abs(across_km) - km) < 45] for km in (0, 450))
    structure = geology.structure(crest)
    assert np.median(structure.folding) > 0.95
    assert abs(dot(structure.strike, from_lat_lon(*pole))).max() < 0.1
    assert geology.structure(foot).folding.max() < 0.05
    assert geology.bedrock(foot).alluvium.mean() > 0.8


def test_a_map_has_an_arc_behind_its_trench_and_basalt_on_its_ocean_island():
    inland_km = 3000 - km_from(0, 0)
    coast = np.interp(inland_km, [-400, -150, 0, 150, 600], [-4200, -7500, 0, 1500, 300])
    geology = of_relief(np.maximum(coast, 1500 - 60 * km_from(10, 150)))
    arc, interior = (GRID.points[:, abs(inland_km - km) < 30] for km in (120, 1500))
    assert geology.bedrock(arc).andesite.mean() > 0.35
    assert geology.bedrock(interior).andesite.max() == 0
    assert geology.bedrock(from_lat_lon([10], [150])).basalt == 1


def test_a_far_edit_moves_no_rock():
    rough = np.random.default_rng(0).normal(400, 150, GRID.shape)
    away_km = km_from(30, 40)
    edited = rough + 5000 * np.maximum(1 - away_km / 900, 0)
    before, after = (steering(of_relief(each), GRID.points) for each in (rough, edited))
    np.testing.assert_array_equal(before[:, away_km > 3000], after[:, away_km > 3000])
    assert abs(before - after)[:, away_km < 900].max() > 0.9


def test_the_bedrock_reads_no_climate(world):
    ground = {name: world[name] for name in ("elevation", "boundary", "crust", "crust_age")}
    points, bare = Grid(16).points, geology_of(Dataset(world.config, ground))
    np.testing.assert_array_equal(steering(bare, points), steering(geology_of(world), points))


def test_continents_keep_their_rock_when_the_sea_lies_far_below_them(world):
    """As on a desert world, where all land is some kilometres high."""
    high = {**stored_fields(world), "elevation": world["elevation"] + 4000}
    drained = Geology(high, world.seed, world.radius_km, Origin("plates", water_fraction=0.2))
    inland = Grid(world.resolution).points[:, blurred(world["elevation"] > 0) == 1]
    before, after = (each.structure(inland).folding for each in (geology_of(world), drained))
    assert after.mean() == pytest.approx(before.mean(), abs=0.15)


@pytest.mark.parametrize(
    ("preset", "plains", "highlands"),
    [
        ("moon", "basalt", "anorthosite"),
        *((preset, "basalt", "basalt") for preset in ("mars", "mercury", "venus")),
        ("ice_moon", "ice", "ice"),
    ],
)
def test_a_dry_lid_has_only_its_lavas_and_its_first_crust(preset, plains, highlands):
    grid, origin = Grid(32), Origin.of(read_recipe(preset).config.model_dump())
    flooded = (km_from(0, 0, grid) < 3000).astype(np.float32)
    lid = Geology({"elevation": 3000 - 2000 * flooded, "resurfaced": flooded}, 1, 1737.0, origin)
    rock = lid.bedrock(from_lat_lon([0, 40], [0, 120]))
    assert getattr(rock, plains)[0] == getattr(rock, highlands)[1] == 1


def test_sand_seas_need_drought_and_wind(world):
    def sand(**changes):
        scaled = {name: world[name] * times for name, times in changes.items()}
        rock = Dataset(world.config, {**stored_fields(world), **scaled})["rock"]
        return np.mean(rock[rock > 0] == ROCK.classes.index("sand"))

    assert 0.1 < sand(annual_precipitation=0) < 0.45
    assert sand(potential_evaporation=0) == 0
    assert sand(annual_precipitation=0, coarse_wind_east=0, coarse_wind_north=0) == 0


@pytest.mark.parametrize(
    ("east", "north", "expected"),
    [
        ([100] * 12, [0] * 12, (1, 0)),
        ([100, -100] * 6, [0] * 12, (0, 0)),
        ([100, 0] * 6, [0, -100] * 6, (0.5, -0.5)),
        ([200] + [-100] * 8 + [0] * 3, [0] * 12, (0, 0)),  # the flux grows as the cube
    ],
)
def test_sand_drifts_by_the_cube_of_the_wind(east, north, expected):
    grid = Grid(2)
    winds = (np.multiply.outer(part, np.ones(grid.shape)) for part in (east, north))
    drift = sand_drift(*winds)
    for axis, value in zip(east_north(grid.points), expected, strict=True):
        np.testing.assert_allclose(dot(drift, axis), value, atol=0.01)
