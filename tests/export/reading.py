"""Read exports as a stranger would: from their descriptions, with other people's libraries."""

import json

import numpy as np
import pyproj
from PIL import Image

from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import locate
from worldgen.sphere.seams import Seamless


def description(paths):
    return json.loads(paths[-1].read_text("utf-8"))


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def greys(path, about):
    """North first."""
    if path.suffix == ".png":
        return pixels(path)
    rows = np.fromfile(path, "<u2").reshape(about["height"], about["width"])
    return rows if about["first_row"] == "north" else rows[::-1]


def metres(values, about):
    return about["min_m"] + values / about["white"] * (about["max_m"] - about["min_m"])


def places(about):
    """The latitude and longitude of each pixel."""

    def shares(count):
        if about["edge_pixels_on_bounds"]:
            return np.linspace(-0.5, 0.5, count)
        return (np.arange(count) + 0.5) / count - 0.5

    x, y = np.meshgrid(shares(about["width"]), -shares(about["height"]))
    if about["coverage"] == "planet":
        return 180 * y, 360 * x
    side = 1000 * about["size_km"]
    return pyproj.Proj(about["crs"])(x * side, y * side, inverse=True)[::-1]


def lat_lon(x, y, z):
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def off_the_coast(world, lat, lon):
    """Where the cells around a place are all land or all sea."""
    land = Seamless((world["elevation"] > 0).astype(np.float32)).linear(
        locate(from_lat_lon(lat, lon))
    )
    return (land == 0) | (land == 1)


def on_land(world, lat, lon):
    """Whether the cell that holds a place is land."""
    return world.sample("koppen", lat, lon) > 0


def highest_place(world):
    peak = np.where(abs(world["lat"]) < 70, world["elevation"], -np.inf).argmax()
    return {"lat": float(world["lat"].flat[peak]), "lon": float(world["lon"].flat[peak])}


def close_up_error(world, heights, lat, lon):
    """A close view is cubic where `sample` is linear: their gap, as a share of the relief."""
    wanted = world.sample("elevation", lat, lon)
    return abs(heights - wanted).mean() / wanted.std()


def river_mouth(world):
    """Of the largest river that reaches a sea that never freezes."""
    ends = np.cumsum(world["river_point_count"]) - 1
    lat, lon = world["river_lat"][ends], world["river_lon"][ends]
    by_sea = world.sample("basin", lat, lon) < 0
    by_sea |= ~off_the_coast(world, lat, lon)
    first = (by_sea & (world.sample("winter_temperature", lat, lon) > 8)).argmax()
    return {"lat": float(lat[first]), "lon": float(lon[first])}
