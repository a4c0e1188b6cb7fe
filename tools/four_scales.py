"""The gallery's picture of one place, from orbit down to one valley."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from worldgen import World, render_globe, render_map
from worldgen.raster.frames import region
from worldgen.render.globes import RADIUS
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import to_lat_lon

SIZES_KM = (1500, 170, 20)
SCOUTING_KM, SCOUTING_PIXELS = 200, 400


def four_scales(world: World, side: int) -> list[Image.Image]:
    """A globe and three maps. A square on each marks the next."""
    place = finest_valley(world, *green_range(world))
    views = {world.radius_km / RADIUS: render_globe(world, size=side, **place)}
    views |= {
        km: render_map(world, "satellite", size_km=km, width=side, **place) for km in SIZES_KM
    }
    for outer, inner in pairwise(views):
        low, high = (side / 2 * (1 + way * inner / outer) for way in (-1, 1))
        ImageDraw.Draw(views[outer]).rectangle((low, low, high, high), outline="#ffd95a", width=2)
    return list(views.values())


def green_range(world: World) -> tuple[float, float]:
    """The latitude and longitude of high, cool summits that have wet woods near them."""
    woods = (world["vegetation"] > 0.85) & (abs(world["lat"]) < 55)
    summits = (world["summer_temperature"] < 9) * np.maximum(world["elevation"], 0)
    cell = (blurred(blurred(summits)) * blurred(blurred(woods.astype(np.float32)))).argmax()
    return float(world["lat"].flat[cell]), float(world["lon"].flat[cell])


def finest_valley(world: World, lat: float, lon: float) -> dict[str, float]:
    """The place nearby whose closest view best mixes woods, snow and a lake."""
    frame = region(lat, lon, SCOUTING_KM / world.radius_km, SCOUTING_PIXELS)
    pixel_km = SCOUTING_KM / SCOUTING_PIXELS
    lats, lons = to_lat_lon(frame.grid())
    summer, depth = (
        world.sample(name, lats, lons, detail_m=1000 * pixel_km)
        for name in ("summer_temperature", "lake_depth")
    )
    view = round(0.7 * SIZES_KM[-1] / pixel_km)
    woods, snow, lake = (
        ndimage.uniform_filter(mask.astype(float), view, mode="constant")
        for mask in (summer > 13, summer < 6.5, depth > 0)
    )
    best = (woods * snow * (np.minimum(lake, 0.05) + 0.005)).argmax()
    return {"lat": float(lats.flat[best]), "lon": float(lons.flat[best])}
