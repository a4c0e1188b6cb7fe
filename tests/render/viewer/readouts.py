"""The readout against `World.sample`, for the offline globe and the served one."""

import numpy as np
import pytest

from tests.render.viewer.driving import number, show
from worldgen.sphere.geometry import random_points, to_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.surface.waters import open_lakes


def check_readouts(page, world):
    points = random_points(np.random.default_rng(0), 20_000)
    lat, lon = to_lat_lon(points)
    cell, height = Grid(world.resolution).cells_of(points), world.sample("elevation", lat, lon)
    on_land_cell, ice = world["elevation"].flat[cell] > 0, world.sample("ice_thickness", lat, lon)

    def rows_at(*place):
        show(page, "relief", pin="{}_{}".format(*place))
        return dict(
            zip(*(page.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True)
        )

    def best(score):
        return lat[score.argmax()], lon[score.argmax()], height[score.argmax()]

    # On a coast, the nearest cell may lie on the other side.
    *place, metres = best(height * ~on_land_cell * (ice == 0))
    rows = rows_at(*place)
    assert number(page, "height") == pytest.approx(metres, abs=1)
    assert metres > 50
    assert "Sea" not in (rows["Climate"], rows["Cover"])
    assert number(page, "temperature") == pytest.approx(
        world.sample("temperature", *place), abs=0.1
    )

    *place, metres = best(-height * on_land_cell)
    assert not {"Height", "Climate", "Cover"} & set(rows_at(*place))
    assert number(page, "depth") == pytest.approx(-metres, abs=1)
    assert metres < -50

    lake = (world["lake_depth"] * open_lakes(world)).argmax()
    place = world["lat"].flat[lake], world["lon"].flat[lake]
    assert "Lake surface" in rows_at(*place)
    for row, name in (("height", "water_level"), ("depth", "lake_depth")):
        assert number(page, row) == pytest.approx(world.sample(name, *place), abs=1.1)
    assert number(page, "depth") > 5

    *place, metres = best(ice * (height > 0))
    assert "Ice surface" in rows_at(*place)
    thickness = world.sample("ice_thickness", *place)
    shown = [number(page, row) for row in ("bedrock", "ice", "height")]
    assert shown == pytest.approx([metres, thickness, metres + thickness], abs=1.5)
    assert thickness > 100
