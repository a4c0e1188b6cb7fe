"""Materials: their rules, the splats, and the colours that come from them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldgen
from tests.export.reading import description, highest_place, pixels
from worldgen.render.layers.satellite.scatter import Scatter
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.materials.rules import Deposits, Land, Materials, Season

MEADOW = {"mean_c": 9, "summer_c": 18, "watered": 0.75, "slope": 0.02, "blur": 0}
DESERT = {"mean_c": 24, "summer_c": 34, "watered": 0}
SIGNED = ("hollow", "sunny", "stands", "grain")
SHARES = ("watered", "wetness", "cliff", "blur", "snow", *Deposits._fields)


def materials(snow=0, **conditions):
    given = dict.fromkeys([*Land.__dataclass_fields__, *Deposits._fields], 0) | MEADOW | conditions
    values = {name: np.array([value], np.float32) for name, value in given.items()}
    deposits = Deposits(*map(values.pop, Deposits._fields))
    land = Land(**values | {"deposits": deposits, "blur": given["blur"]})
    return Materials(*np.ravel(land.materials(Season(np.array([snow]), None, None, None))))


@pytest.mark.parametrize(
    ("expected", "conditions"),
    [
        ("grass", {}),
        ("forest", {"watered": 1, "slope": 0.7}),
        ("forest", {"watered": 1, "snow": 1}),
        ("grass", {"watered": 1, "summer_c": 9}),
        ("scree", {"watered": 1, "summer_c": 3, "slope": 0.6}),
        ("rock", {"watered": 1, "slope": 2, "snow": 1}),
        ("snow", {"snow": 1}),
        ("mud", {"wetness": 1.2, "slope": 0}),
        ("soil", DESERT),
        ("sand", DESERT | {"sand": 1, "slope": 0.55}),
        ("scree", DESERT | {"gravel": 1}),
        ("scree", {"watered": 1, "gravel": 1, "wetness": 0.85}),
        ("rock", DESERT | {"lava": 1}),
        ("mud", DESERT | {"salt": 1}),
    ],
)
def test_each_place_has_its_own_material(expected, conditions):
    assert getattr(materials(**conditions), expected) > 0.6


@given(st.fixed_dictionaries(dict.fromkeys(SIGNED, st.floats(-4, 4))))
def test_nothing_grows_without_water(noise):
    shares = materials(**DESERT, **noise)
    assert shares.grass == shares.forest == 0


def test_a_crust_of_ice_has_frost_in_place_of_soil(tmp_path):
    moon = worldgen.generate("ice_moon", seed=3, resolution=8)
    masks = splats(textures(moon, tmp_path, width=32)[0])
    assert "snow" in masks
    assert not {"soil", "grass", "forest"} & set(masks)


def test_the_shady_side_keeps_its_woods_and_its_snow():
    shady, sunny = (materials(watered=0.8, slope=0.5, snow=0.5, sunny=way) for way in (-1, 1))
    assert shady.forest > 0.9 > 0.2 > sunny.forest
    assert materials(snow=0.5, sunny=-1).snow > 0.9 > 0.1 > materials(snow=0.5, sunny=1).snow


@given(
    st.fixed_dictionaries(
        {"summer_c": st.floats(-200, 500), "slope": st.floats(0, 20)}
        | dict.fromkeys(SIGNED, st.floats(-4, 4))
        | dict.fromkeys(SHARES, st.floats(0, 1))
    )
)
def test_shares_are_never_negative_and_sum_to_one(conditions):
    shares = materials(**conditions)
    assert min(shares) >= -1e-6
    assert sum(shares) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("place", [(0, 0), (90, 0), (35.3, 45), (-60, -170)])
def test_scattered_things_cover_as_much_as_balls_of_their_size(place):
    """A plane through a lattice meets the balls' share of its volume, if they seldom overlap."""
    offsets = np.random.default_rng(0).uniform(-0.02, 0.02, (2, 40_000))
    places_m = 6.371e6 * from_lat_lon(place[0] + offsets[0], place[1] + 90 * offsets[1])
    things = Scatter(10, 0.3)(places_m, 0 * places_m, np.full(40_000, 0.5), pixel_m=0.01)
    assert things.cover.mean() == pytest.approx(0.5 * 4 / 3 * np.pi * 0.3**3, rel=0.1)


def textures(world, folder, **options):
    paths = worldgen.export_world(world, folder, "textures", **options)
    assert sorted(paths) == sorted(folder.iterdir())
    return {path.stem: pixels(path) for path in paths[:-1]}, description(paths)


def splats(images):
    return {name[6:]: image for name, image in images.items() if name.startswith("splat_")}


def driest_place(world):
    cell = np.where(world["elevation"] > 200, world["annual_precipitation"], np.inf)
    cell = np.where(world["annual_temperature"] > 10, cell, np.inf).argmin()
    return {"lat": float(world["lat"].flat[cell]), "lon": float(world["lon"].flat[cell])}


@pytest.mark.parametrize("close", [False, True])
def test_splats_sum_to_255_are_soft_and_match_the_colours(world, tmp_path, close):
    window = {"size_km": 400, "detail": True, **highest_place(world)} if close else {}
    images, about = textures(world, tmp_path, width=256, month=1, **window)
    masks = splats(images)
    assert set(masks) <= set(Materials._fields)
    assert {f"splat_{name}.png" for name in masks} == {f for f in about["files"] if "splat" in f}
    assert (np.sum(list(masks.values()), axis=0) == 255).all()
    assert all(mask.any() for mask in masks.values())
    assert len(np.unique(masks["scree"])) > 50
    dry = (images["water"] == 0) & (images["river"] == 0)
    colours = {name: images["colour"][dry & (mask > 230)] for name, mask in masks.items()}
    assert np.median(colours["snow"]) > 200
    if not close:
        red, green, blue = np.median(colours["forest"], axis=0)
        assert 130 > green > max(red, blue)


def test_a_desert_has_detail_at_two_metres_and_no_splat_of_what_is_absent(world, tmp_path):
    textures(world, tmp_path, width=64)  # its splats of snow and forest must not be left behind
    images, _ = textures(world, tmp_path, width=500, size_km=1, detail=True, **driest_place(world))
    assert not {"snow", "forest"} & set(splats(images))
    grey = images["colour"].mean(axis=2)
    assert abs(np.diff(grey)).mean() > 0.8


@pytest.mark.parametrize("biome", ["tropical_rainforest", "temperate_forest", "boreal_forest"])
def test_a_forest_is_still_one_close_up(world, tmp_path, biome):
    cell = blurred(blurred(1.0 * (world["biome"] == world.classes("biome").index(biome)))).argmax()
    place = {"lat": float(world["lat"].flat[cell]), "lon": float(world["lon"].flat[cell])}
    images, _ = textures(world, tmp_path, width=48, size_km=100, detail=True, **place)
    assert np.mean(images["splat_forest"][images["water"] == 0]) > 110


def test_close_up_rock_and_soil_are_mostly_those_of_their_cell(world):
    cells = np.flatnonzero((world["elevation"] > 100) & (world["soil"] > 0))[::9]
    lat, lon = world["lat"].take(cells), world["lon"].take(cells)
    for name in ("rock", "soil"):
        assert (
            np.mean(world.sample(name, lat, lon, detail_m=20_000) == world[name].take(cells)) > 0.5
        )
