"""Water runs only where it can be liquid, in every output, whichever release stored the world."""

import json

import numpy as np
import pytest

import worldgen
from tests.export.reading import pixels, river_mouth
from tests.render.worlds import changed
from worldgen.dataset import stored_fields


def shifted(world, kelvin):
    names = ("annual_temperature", "summer_temperature", "winter_temperature")
    return {name: world[name] + np.float32(kelvin) for name in names}


@pytest.fixture(scope="module")
def hostile(world):
    """With the rivers and lakes of a mild world still stored, as 0.2 would have left them."""
    land = (world["elevation"] > 0).astype(np.float32)
    thin = world.config.replace("pressure_bar = 1.013", "pressure_bar = 0.005")
    assert thin != world.config
    rules = json.loads(world["downscaling"].tobytes()) | {"dry_seas": None}
    rules = np.frombuffer(json.dumps(rules).encode(), np.uint8)
    return {
        "glaciated": changed(world, ice_sheet=land, ice_thickness=4000 * land),
        "thin air": worldgen.World(thin, stored_fields(world)),
        "boiled": changed(world, **shifted(world, 150), ice_sheet=0 * land, downscaling=rules),
    }


@pytest.mark.parametrize("detail", [False, True])
@pytest.mark.parametrize("name", ["mild", "glaciated", "thin air", "boiled"])
def test_no_export_has_rivers_or_lakes(export, world, hostile, name, detail, tmp_path):
    place = {"of": hostile.get(name, world), "size_km": 900, "width": 64, "detail": detail}
    place |= river_mouth(world)
    features = json.loads(export("geojson", **place)[0].read_text())["features"]
    found = {feature["properties"]["layer"] for feature in features}
    export("textures", "maps", **place)
    river, water = (pixels(tmp_path / f"maps/{stem}.png") > 0 for stem in ("river", "water"))
    if name == "mild":
        assert "rivers" in found and river.any()
    elif name == "glaciated" and detail:  # a sheet thins to nothing at the shore
        assert river.mean() < 0.005
    else:
        assert not (found & {"rivers", "lakes"} or river.any())
    assert water.any() == (name != "boiled")


@pytest.mark.parametrize("view", [{}, {"size_km": 900}])
@pytest.mark.parametrize("layer", ["relief", "satellite", "sketch"])
def test_a_boiled_planet_shows_no_blue(world, hostile, layer, view):
    def blue_share(shown):
        where = view and view | river_mouth(world)
        red, _, blue = np.array(worldgen.render_map(shown, layer, width=96, **where), int).T
        return (blue > red + 40).mean()

    assert blue_share(hostile["boiled"]) == 0 < blue_share(world)
