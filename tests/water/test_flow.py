import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import make_world
from tests.water.landscapes import YEAR_S, crater, km_from, watered
from tests.water.laws import LAWS, flat
from worldgen.compute.threads import thread_limit
from worldgen.core.fields.water import BIOME
from worldgen.core.statistics import read_gazetteer
from worldgen.sphere.drainage.land import find_land
from worldgen.sphere.drainage.routing import route
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample

SEEDS = range(1, 6)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_worlds_obey(seed, law):
    law(flat(make_world(seed, 256)))


@pytest.mark.parametrize("seed", SEEDS)
def test_little_land_is_gorge(seed):
    cells = flat(make_world(seed, 256))
    gorge = cells.land & (cells.water_level < cells.elevation)
    assert cells.cell_area[gorge].sum() < 0.03 * cells.cell_area[cells.land].sum()


@st.composite
def landscapes(draw):
    """Rough or terraced ground with any share of sea, under patchy rain."""
    n, rng = draw(st.integers(8, 28)), np.random.default_rng(draw(st.integers(0, 10_000)))

    def patches():
        values = resample(rng.random((6, 8, 8)), n) + draw(st.floats(0, 1)) * rng.random((6, n, n))
        return (values - values.min()) / np.ptp(values)

    step = draw(st.sampled_from([0.25, 50, 700]))
    height = 2000 * (patches() - draw(st.sampled_from([-0.5, 0.1, 0.3, 0.5, 1])))
    return watered(
        np.ceil(height / step) * step,
        rain=patches() ** 3 * draw(st.sampled_from([0, 300, 2000, 9000])),
        demand=patches() * draw(st.sampled_from([0, 800, 3000])),
        incision=draw(st.sampled_from([0, 0.05, 1, 10])),
        ice_sheet=patches() > draw(st.sampled_from([0.7, 1])),
        summer_temperature=np.where(patches() > draw(st.sampled_from([-1, 0.6, 1])), -20, 20),
    )


@settings(max_examples=300)
@given(landscapes())
def test_any_landscape_obeys_every_law(fields):
    assert all(np.isfinite(values).all() for values in fields.values())
    for law in LAWS:
        law(flat(fields))


@pytest.mark.parametrize(("rain", "demand"), [(0, 900), (300, 2000), (1000, 1000), (3000, 0)])
def test_runoff_is_rain_less_what_budyko_evaporates(rain, demand):
    fields = watered(crater(16), rain, demand)
    evaporation = rain * demand / (rain**1.8 + demand**1.8) ** (1 / 1.8)
    expected = np.where(fields["elevation"] > 0, rain - evaporation, 0)
    assert np.allclose(fields["runoff"], expected, atol=0.26)


def test_a_wet_bowl_fills_to_its_rim_and_spills():
    fields = watered(crater(), rain=2000, incision=0)
    height, cells = fields["elevation"], flat(fields)
    brim = route(cells.grid, height, find_land(cells.grid, height > 0)).level
    assert np.array_equal(cells.water_level[cells.land], brim[cells.land])
    assert cells.sinks.size == 0
    lake = cells.lake_depth > 0
    assert {BIOME.classes[biome] for biome in cells.biome[lake]} == {"lake"}
    # A lake gains its rain and loses its potential evaporation.
    lake_km2, outlet = cells.cell_area[lake].sum(), cells.discharge.argmax()
    from_shores = cells.runoff.max() * (cells.drainage_area[outlet] - lake_km2)
    outflow = ((2000 - 1000) * lake_km2 + from_shores) * 1e3 / YEAR_S
    assert cells.discharge[outlet] == pytest.approx(outflow, rel=0.01)


def test_a_dry_bowl_holds_the_lake_that_its_inflow_can_feed():
    rain, demand = 700, 1500
    cells = flat(watered(crater(), rain, demand, incision=0))
    (sink,) = cells.sinks
    lake = cells.lake_depth > 0
    lake_km2, runoff = cells.cell_area[lake].sum(), cells.runoff.max()
    # runoff * (basin - lake) = (demand - rain) * lake, less what the rivers lose on their way.
    most_km2 = runoff * cells.drainage_area[sink] / (demand - rain + runoff)
    assert 0.8 * most_km2 < lake_km2 <= most_km2
    assert {BIOME.classes[biome] for biome in cells.biome[lake]} == {"salt_lake"}
    assert "salt_flat" in {BIOME.classes[biome] for biome in cells.biome}


def test_a_rainless_bowl_ends_in_a_salt_flat_and_keeps_its_drainage_area():
    cells = flat(watered(crater(), rain=0))
    (sink,) = cells.sinks
    assert BIOME.classes[cells.biome[sink]] == "salt_flat"
    assert not cells.discharge.any()
    assert not cells.lake_depth.any()
    assert cells.drainage_area[sink] == pytest.approx(np.pi * 1500**2, rel=0.1)


def test_lakes_grow_with_rain_and_shrink_with_incision():
    def volume(rain, incision):
        return watered(crater(48), rain, 1500, incision)["lake_depth"].sum()

    assert volume(300, 0) < volume(700, 0) < volume(1200, 0) < volume(3000, 0)
    assert volume(3000, 0) > volume(3000, 0.1) > volume(3000, 0.3) > volume(3000, 1)


def test_a_great_river_leaves_by_a_gorge_one_cell_wide():
    fields = watered(crater(rim_m=300), rain=2500)
    cells = flat(fields)
    assert not cells.lake_depth.any()
    assert cells.sinks.size == 0
    gorge = cells.land & (cells.water_level < cells.elevation - 100)
    assert 3 < gorge.sum() < 25
    assert (cells.basin[gorge] == 0).all()


@pytest.mark.parametrize("rain", [0, 1])
def test_a_trickle_does_not_flood_a_frozen_world_with_no_sea(rain):
    fields = watered(1 + km_from(32, 10, 10), rain, demand=0)
    assert (fields["lake_depth"] > 0).mean() <= 0.03 * rain


def test_ice_buries_a_hollow():
    cells = flat(watered(crater(), rain=20, demand=0, ice_sheet=1))
    assert cells.sinks.size == 0
    assert not cells.lake_depth.any()
    assert not cells.stream_order.any()


def test_a_river_that_dwindles_in_a_desert_keeps_its_course():
    distance = km_from(128, 0, 0)
    mountains = distance < 500
    fields = watered(3000 - distance, np.where(mountains, 500, 0), np.where(mountains, 500, 6000))
    cells, fed = flat(fields), np.flatnonzero(fields["stream_order"].ravel() > 0)
    mouths = np.intersect1d(cells.mouths, fed)
    assert cells.sinks.size == 0
    assert mouths.size > 3
    assert cells.discharge[mouths].max() < 0.5 * cells.discharge.max()
    desert = cells.land & (distance.ravel() > 600)
    assert cells.vegetation[desert & (cells.discharge > 100)].min() > 0
    assert not cells.vegetation[desert & (cells.discharge == 0) & (cells.stream_order == 0)].any()


def test_threads_change_nothing():
    height = resample(np.random.default_rng(0).random((6, 60, 60)), Grid(140).n) * 900 - 200
    with thread_limit(1):
        alone = watered(height, 600)
    with thread_limit(2):
        together = watered(height, 600)
    assert all(np.array_equal(alone[name], together[name]) for name in alone)


def test_lakes_and_closed_basins_take_an_earthlike_share_of_the_land():
    worlds = [read_gazetteer(make_world(seed, 256)["gazetteer"])["statistics"] for seed in SEEDS]
    assert 0.5 < np.median([world["lake_percent"] for world in worlds]) < 4
    assert 3 < np.median([world["closed_basin_percent"] for world in worlds]) < 30
