from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import worldgen
from worldgen.climate.refine import MONTHLY
from worldgen.compute.threads import thread_limit
from worldgen.core.errors import WorldgenError


@pytest.mark.parametrize("name", MONTHLY)
def test_a_month_is_part_of_the_year_and_no_month_is_the_mean(world, name):
    year = world[name]
    assert year.shape == (12, *world["elevation"].shape)
    assert (world.field(name, 7) == year[6]).all()
    assert np.allclose(world.field(name), year.mean(axis=0), atol=1e-4)


@pytest.mark.parametrize("name", MONTHLY)
def test_a_loaded_world_has_the_same_months_on_any_threads(world, world_file, name):
    with thread_limit(3):
        assert (worldgen.load(world_file)[name] == world[name]).all()


@pytest.mark.parametrize("step", [1, 97])
@pytest.mark.parametrize(
    ("name", "month"), [("elevation", None), ("koppen", None), *((name, 2) for name in MONTHLY)]
)
def test_a_sample_at_a_cells_centre_is_that_cell(world, name, month, step):
    lat, lon, values = (
        part.ravel()[::step] for part in (world["lat"], world["lon"], world.field(name, month))
    )
    error = abs(world.sample(name, lat, lon, month) - values.astype(float))
    assert error.max() <= 0.003 * np.ptp(values) * (name != "koppen")


@given(st.floats(-90, 90), st.floats(-720, 720))
def test_a_sample_of_a_known_field_is_its_value(world, lat, lon):
    known = np.cos(np.radians(world["lat"])) * np.sin(np.radians(world["lon"]))
    sample = worldgen.World(world.config, {"elevation": known}).sample("elevation", lat, lon)
    assert sample == pytest.approx(np.cos(np.radians(lat)) * np.sin(np.radians(lon)), abs=1e-3)


@pytest.mark.parametrize("name", ["temperature", "snow", "wind_east", "elevation", "koppen"])
def test_samples_take_the_shape_of_their_places(world, name):
    assert np.isscalar(world.sample(name, lat=48.2, lon=16.4))
    assert world.sample(name, [[0], [10]], [1, 2, 3]).shape == (2, 3)
    assert world.sample(name, [], []).shape == (0,)


def test_july_is_summer_in_the_north_only(world):
    lon = np.arange(-180, 180, 10)
    july, january = (world.sample("temperature", [[50], [-50]], lon, month) for month in (7, 1))
    assert ((july > january) == [[True], [False]]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("temprature", 0, 0), "temperature"),
        (("temperature", 91, 0), "-90 to 90"),
        (("temperature", np.nan, 0), "-90 to 90"),
        (("temperature", 0, np.inf), "finite"),
        (("temperature", "north", 0), "numbers in degrees"),
        (("temperature", [1, 2], [1, 2, 3]), "shapes match"),
        *((("temperature", 0, 0, month), "1 to 12") for month in (0, 13, 1.5, True, "May")),
        (("elevation", 0, 0, 1), "has no months"),
        (("coarse_cloud", 0, 0), "not on the world's grid"),
    ],
)
def test_a_bad_request_names_its_cure(world, arguments, message):
    with pytest.raises(WorldgenError, match=message):
        world.sample(*arguments)


def test_every_field_is_read_only(world):
    assert {"elevation", *MONTHLY} < set(world)
    assert not any(world[name].flags.writeable for name in world)
    assert not world.field("temperature", 1).flags.writeable


def test_a_notebook_shows_a_map(world):
    picture = Image.open(BytesIO(world._repr_png_()))
    assert picture.width > 1.5 * picture.height > 300
    assert len(np.unique(np.asarray(picture.convert("L")))) > 50
