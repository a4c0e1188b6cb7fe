"""What the served globe has that the offline one lacks."""

import numpy as np

from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset
from worldgen.render.pyramid import Pyramid, pixel_at
from worldgen.render.viewer import page
from worldgen.render.viewer.contents import Json, contents
from worldgen.render.viewer.pictures import full_width
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.closeup import Closeup
from worldgen.surface.selection import is_closeup

_LEAST_ZOOM = 3  # a coarser tile would curve too much for its patch
_MOST_STRETCH = 2  # of the finest tiles' pixels


def served_page(world: Dataset, pyramid: Pyramid) -> str:
    close = (z for z in range(pyramid.last_zoom) if is_closeup(world, pixel_at(z)))
    server = {
        "leastZoom": _LEAST_ZOOM,
        "mostZoom": pyramid.finest_zoom,
        "pictureWidth": full_width(world),
        # The planet's radius on the screen, in pixels: at most, and when the zoom's ground appears.
        "mostRadius": _MOST_STRETCH / pixel_at(pyramid.finest_zoom),
        "closeRadius": 0.75 / pixel_at(next(close, pyramid.last_zoom)),
    }
    return page(world, contents(world, world.field) | {"server": server})


def facts_at(world: Dataset, lat: float, lon: float, pixel_m: float) -> Json:
    """The readout on the zoom's ground, in the form of `factsAt` in data.js."""
    near = Closeup(world, from_lat_lon(np.full((1, 1), lat), np.full((1, 1), lon)), pixel_m)
    warmth, rain = (
        [near.field(name, month + 1).item() for month in range(MONTHS)]
        for name in ("temperature", "precipitation")
    )
    classes = {name: near.field(name).item() for name in ("koppen", "biome")}
    return {"height": near.ground.height.item(), **classes, "warmth": warmth, "rain": rain}
