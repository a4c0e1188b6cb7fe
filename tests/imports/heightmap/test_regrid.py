import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldgen
from tests.imports.heightmap.maps import GRID, assert_true, heights, read, read_array, truth
from tests.support import EARTH, needs_earth
from worldgen.imports.heightmap import regrid_heightmap
from worldgen.imports.heightmap.layout import Raster
from worldgen.imports.heightmap.regrid import raster_to_cells
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid


def centres(rows):
    return 90 - (np.arange(rows) + 0.5) * 180 / rows, (np.arange(2 * rows) + 0.5) * 180 / rows - 180


def land_share(grid, height):
    return np.average(height > 0, weights=grid.cell_area)


def test_finer_pixels_are_averaged(tmp_path):
    noise = np.random.default_rng(0).uniform(-900, 900, (720, 1440))
    assert_true(read_array(tmp_path, heights(*centres(720)) + noise + 6000) - 6000, metres=25)


def test_coarser_pixels_are_interpolated_over_the_poles_and_the_date_line(tmp_path):
    grid = Grid(64)
    found = read_array(tmp_path, heights(*centres(36)) + 6000, grid) - 6000
    assert abs(found - truth(*to_lat_lon(grid.points))).max() < 10


@pytest.mark.parametrize("rows", [24, 96, 720])
def test_a_low_coast_beside_a_deep_sea_stays_where_it_was(tmp_path, rows):
    land = heights(*centres(rows)) > 0
    grid, weights = Grid(32), np.cos(np.radians(centres(rows)[0]))
    found = read_array(tmp_path, np.where(land, 0.01, -6000), grid)
    assert land_share(grid, found) == pytest.approx(
        np.average(land.mean(1), None, weights), abs=0.004
    )
    assert ((found > 0) == (truth(*to_lat_lon(grid.points)) > 0)).mean() > 0.985
    for n in (12, 80):
        share = land_share(Grid(n), regrid_heightmap(found, Grid(n)))
        assert share == pytest.approx(land_share(grid, found), abs=0.01)


def test_a_terrace_has_no_moat_at_its_foot(tmp_path):
    steps = np.tile(np.repeat([100.0, 400, 500, 10], 10), (20, 1))
    grid = Grid(64)
    found, (lat, lon) = read_array(tmp_path, steps, grid), to_lat_lon(grid.points)
    on_the_first = (lon > -160) & (lon < -80) & (abs(lat) < 70)
    assert found[on_the_first].min() == pytest.approx(100)


@given(st.integers(0, 1000), st.integers(1, 30))
def test_a_quarter_turn_of_any_map_turns_the_faces(seed, size):
    values = np.random.default_rng(seed).normal(0, 2000, (2 * size, 4 * size)).astype(np.float32)
    found, turned = (
        raster_to_cells(Raster(np.roll(values, shift, 1), 90 - 45 / size, 45 / size - 180), GRID)
        for shift in (0, size)
    )
    assert turned[[1, 2, 3, 0]] == pytest.approx(found[:4], abs=0.01)
    assert values.min() <= found.min() <= found.max() <= values.max()


def test_the_map_keeps_its_sea_unless_flooded(tmp_path):
    np.save(path := tmp_path / "map.npy", heights())
    for flood, sea in ((False, 1 - land_share(GRID, read(path))), (True, 0.2)):
        settings = {"heightmap.flood": flood, "sea.water_fraction": 0.2}
        world = worldgen.generate(heightmap=path, resolution=16, settings=settings)
        assert land_share(GRID, world["elevation"]) == pytest.approx(1 - sea, abs=0.001)
        assert "plate" not in world


def test_a_world_is_rebuilt_without_its_image(tmp_path):
    np.save(path := tmp_path / "map.npy", heights())
    first = worldgen.generate(heightmap=path, resolution=16, settings={"heightmap.flood": True})
    worldgen.save(first, tmp_path / "world.h5")
    path.unlink()
    again = worldgen.generate(tmp_path / "world.h5")
    assert all(np.array_equal(first[name], again[name]) for name in ("elevation", "koppen"))
    drained = worldgen.generate(tmp_path / "world.h5", settings={"heightmap.flood": False})
    assert_true(drained["elevation"])
    finer = worldgen.generate(tmp_path / "world.h5", resolution=24)
    wanted = first.sample("elevation", finer["lat"], finer["lon"])
    assert abs(finer["elevation"] - wanted).mean() < 30


def test_a_bad_map_stops_the_command_before_any_work(cli, tmp_path):
    np.save(path := tmp_path / "map.npy", heights()[:, :100])
    result = cli("generate", "--heightmap", path, "-o", tmp_path / "out")
    assert result.status == 2
    assert "2:1" in result.err
    assert not (tmp_path / "out").exists()


@needs_earth
def test_earth_and_mars_are_the_right_way_round():
    earth = worldgen.generate(heightmap=EARTH / "earth_elevation.nc", resolution=32)
    assert land_share(Grid(32), earth["elevation"]) == pytest.approx(0.29, abs=0.01)
    assert earth.sample("elevation", 33, 88) > 4000  # Tibet
    settings = {"heightmap.flood": True, "sea.water_fraction": 0.35}
    mars = worldgen.generate(
        heightmap=EARTH / "mars_elevation.nc", resolution=32, settings=settings
    )
    assert mars.sample("elevation", 18.6, -133.8) > 12000  # Olympus Mons
    assert mars.sample("elevation", [-42, 65], [70, 0]).max() < 0  # Hellas and the northern plains
