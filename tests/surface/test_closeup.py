"""Climate and plants on the zoom's ground."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import worldgen
from tests.export.reading import highest_place
from tests.render.worlds import changed
from worldgen.climate.downscaling import Downscaling
from worldgen.core.fields import FIELDS
from worldgen.raster.frames import region
from worldgen.surface.closeup import FINE_FIELDS, Closeup
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import DRY

PIXEL_M, SIDE = 2000, 128


@pytest.fixture(scope="module")
def points(world):
    side = SIDE * PIXEL_M / 1000 / world.radius_km
    return region(**highest_place(world), side=side, width=SIDE).grid()


@pytest.fixture(scope="module")
def near(world, points):
    return Closeup(world, points, PIXEL_M)


@pytest.fixture
def same_ground(world, monkeypatch):
    """Changed copies of the world keep its zoom."""
    monkeypatch.setattr("worldgen.surface.closeup.zoom_of", lambda _: zoom_of(world))


def places(points):
    return np.degrees(np.arcsin(points[2])), np.degrees(np.arctan2(points[1], points[0]))


def test_neighbours_differ_in_temperature_by_the_lapse_rate(world, near):
    for month in (None, 7):
        rise, warming = np.diff(near.top).ravel(), np.diff(near.field("temperature", month)).ravel()
        slope = np.polyfit(rise / 1000, warming, 1)[0]
        assert -slope == pytest.approx(Downscaling.of(world).lapse_rate, rel=0.05)


def test_the_months_add_up_to_the_year_and_the_window_to_the_worlds_climate(world, near, points):
    warmth, rain = (
        np.stack([near.field(name, month) for month in range(1, 13)])
        for name in ("temperature", "precipitation")
    )
    assert warmth.mean(axis=0) == pytest.approx(near.field("annual_temperature"), abs=0.1)
    assert rain.sum(axis=0) == pytest.approx(near.field("annual_precipitation"), rel=0.02)
    # A window on a summit stands above its cells, and is colder for that.
    rise_km = (near.top - world.sample("elevation", *places(points))).mean() / 1000
    january = world.sample("temperature", *places(points), 1).mean()
    assert warmth[0].mean() == pytest.approx(january - 6 * rise_km, abs=2)


def test_a_tree_line_parts_woods_from_tundra(world, near, points, same_ground):
    """The world is watered and warmed until the tree line runs through the window's middle."""
    warming = np.float32(10 - np.median(near.field("summer_temperature")))
    names = ("annual_temperature", "summer_temperature", "winter_temperature")
    wet = changed(
        world,
        **{name: world[name] + warming for name in names},
        potential_evaporation=world["annual_precipitation"] / 2,
    )
    near = Closeup(wet, points, PIXEL_M)
    kind = np.array(FIELDS["biome"].classes)[near.field("biome")]
    woods, summer = np.char.endswith(kind, "forest"), near.field("summer_temperature")
    assert 0.1 < woods.mean() < 0.6
    assert summer[woods].min() > 8.5
    assert near.top[woods].mean() < near.top[kind == "tundra"].mean()
    assert (
        near.field("vegetation")[woods].mean() > near.field("vegetation")[kind == "tundra"].mean()
    )


def test_thick_ice_hides_the_valleys_and_thin_ice_only_fills_them(world, points, same_ground):
    def under(metres):
        thickness = np.float32(metres) * (world["elevation"] > 0)
        return Closeup(changed(world, ice_thickness=thickness), points, PIXEL_M)

    thin, thick = under(200), under(4000)
    assert np.diff(thick.top, 2).std() < 0.1 * np.diff(thick.ground.height, 2).std()
    assert (thin.top >= thin.ground.height).all()
    hollow = ndimage.laplace(thin.ground.height) > 0
    assert thin.ice_thickness[hollow].mean() > thin.ice_thickness[~hollow].mean()
    assert (thick.field("ice_sheet")[thick.ground.height > 100] == 1).all()


def test_no_lake_or_low_ground_makes_a_pit_in_an_ice_sheet(world, points):
    plain = np.full_like(world["elevation"], 5)
    lake = np.random.default_rng(0).random(plain.shape, np.float32) < 0.5
    water = {"water_level": plain + 1, "lake_depth": lake * np.float32(1)}
    icy = changed(world, elevation=plain, ice_thickness=400 * plain, **water)
    near = Closeup(icy, points, PIXEL_M)
    assert near.top == pytest.approx(2005, abs=1)
    assert (near.ground.water == DRY).all()


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([*FINE_FIELDS, "basin", "wind_east"]))
def test_a_place_has_one_value_whatever_else_is_asked(world, near, points, seed, name):
    if name in world:
        y, x = np.random.default_rng(seed).integers(SIDE, size=(2, 7))
        values = world.sample(name, *places(points[:, y, x]), detail_m=PIXEL_M)
        assert values.dtype == FIELDS[name].dtype
        assert values == pytest.approx(near.field(name)[y, x], rel=1e-3, abs=0.01)


def test_sample_takes_one_place_or_none(world):
    place = highest_place(world)
    assert np.isscalar(world.sample("elevation", **place, detail_m=PIXEL_M))
    assert world.sample("biome", [], [], detail_m=PIXEL_M).shape == (0,)


@pytest.mark.parametrize("detail_m", [0, -5, np.nan, np.inf, "90", True])
def test_a_wrong_pixel_is_named(world, detail_m):
    with pytest.raises(worldgen.WorldgenError, match="detail_m"):
        world.sample("elevation", 0, 0, detail_m=detail_m)
