"""Water runs only where it can be liquid."""

import numpy as np
import pytest

import worldgen
from tests.support import make_world
from worldgen.core.fields.water import BIOME
from worldgen.core.phases import boiling_point
from worldgen.dataset import Dataset, stored_fields
from worldgen.water.liquid import liquid, river_lines, seas_are_dry

pytestmark = pytest.mark.filterwarnings("ignore:Don't rely on this climate")
STEADY = {"planet.axial_tilt_deg": 0, "planet.eccentricity": 0}


def made(settings):
    return worldgen.generate(seed=1, resolution=32, settings=STEADY | settings)


def stored_before(world, **changes):
    """As formats 1 and 2 kept a world: with rivers whatever the climate."""
    fields = {**stored_fields(world), **changes}
    del fields["downscaling"]
    return Dataset(world.config, fields)


@pytest.mark.parametrize(("bar", "celsius"), [(0.00611, 0), (0.1, 45.8), (1.013, 100), (10, 179.9)])
def test_water_boils_as_the_steam_tables_say(bar, celsius):
    assert boiling_point(bar) == pytest.approx(celsius, abs=1.1)


def test_no_river_or_lake_lies_under_a_snowballs_ice():
    world = make_world(1, 32, "snowball")
    icy = world["ice_sheet"] > 0.5
    assert icy.any()
    for name in ("discharge", "lake_depth", "stream_order"):
        assert not world[name][icy].any()


def test_below_the_triple_point_nothing_flows_or_grows_and_the_sea_is_ice():
    world = made({"climate.pressure_bar": 0.005})
    for name in ("discharge", "lake_depth", "river_point_count", "vegetation"):
        assert not world[name].any(), name
    assert world.field("sea_ice")[world["elevation"] <= 0].min() > 0.99


def test_a_runaway_has_bare_sea_beds_and_no_rivers():
    world = made({"planet.solar_constant_w_m2": 2200})
    assert seas_are_dry(world)
    assert not liquid(world).any()
    assert {BIOME.classes[biome] for biome in np.unique(world["biome"])} == {"hot_desert"}
    for name in ("discharge", "river_point_count", "vegetation", "sea_temperature"):
        assert not world[name].any(), name


def test_a_new_worlds_rivers_need_no_cutting():
    world = make_world(1, 48, "ice_age")
    assert not seas_are_dry(world)
    assert np.array_equal(river_lines(world)[0], world["river_point_count"])


def test_an_older_worlds_rivers_are_cut_at_its_ice(world):
    north = (world["lat"] > 0).astype(np.float32)
    counts, lat, lon, flow = river_lines(stored_before(world, ice_sheet=north))
    assert counts.sum() == lat.size == lon.size == flow.size
    assert counts.min() >= 2
    assert lat.max() < 2 * 90 / world.resolution
    assert np.isin(world["river_lat"][abs(world["river_lat"] + 25) < 20], lat).all()


def test_an_older_runaway_has_no_sea_and_no_river(world):
    boiling = stored_before(world, annual_temperature=world["annual_temperature"] + 110)
    assert seas_are_dry(boiling)
    assert not river_lines(boiling)[0].size
    assert not seas_are_dry(stored_before(world))
