"""The whole-planet pictures that the globe wears."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import MONTHS
from worldgen.render.layers import Layer, Look, Paint, layers_of, make_layer, pen_for
from worldgen.render.layers.charts import on_ground
from worldgen.render.layers.clouds import with_clouds
from worldgen.render.layers.ground import Topography
from worldgen.render.maps import whole_map
from worldgen.render.sampling.pixels import Pixels
from worldgen.world import World

# The browser colours these from their numbers, which take less room than twelve pictures.
COLOURED_LIVE = ("temperature", "precipitation", "winds", "currents")
_WIDEST = 4096  # what every WebGL2 device of note can hold


def full_width(world: World) -> int:
    return min(max(16 * world.resolution, 512), _WIDEST)


def look_for(width: int, month: int | None = None) -> Look:
    return Look(2 * np.pi / width, pen_for(width), month=month)


def painters(world: World) -> dict[str, Callable[[], Image.Image]]:
    """What draws each picture, by the name that the page knows it by."""
    full = full_width(world)
    usual = 3 * full // 4
    # The shader combines these three greys with a layer's colours.
    found: dict[str, Callable[[], Image.Image]] = {
        "ground": partial(_ground, world, usual),
        "sea": partial(_sea, world, usual),
        "clouds": partial(_clouds, world, full // 2),
    }
    for name in layers_of(world):
        if name not in COLOURED_LIVE:
            width = full if name in ("satellite", "relief") else usual
            found[name] = partial(_layer, world, name, width)
    for month in range(1, MONTHS + 1):
        found[f"satellite {month}"] = partial(_layer, world, "satellite", full // 2, month)
    return found


def _layer(world: World, name: str, width: int, month: int | None = None) -> Image.Image:
    return whole_map(make_layer(world, name, look_for(width, month)), width)


def _ground(world: World, width: int) -> Image.Image:
    look = look_for(width)
    ground = Topography(world, look)
    return whole_map(
        Layer("", lambda at: Paint(on_ground(_grey(at, 0.8), ground(at), look))), width
    )


def _sea(world: World, width: int) -> Image.Image:
    ground = Topography(world, look_for(width))
    return whole_map(Layer("", lambda at: Paint(_grey(at, 1 - ground(at).land))), width)


def _clouds(world: World, width: int) -> Image.Image:
    night = Layer("", lambda at: Paint(_grey(at, 0)))
    return whole_map(with_clouds(night, world, look_for(width)), width)


def _grey(pixels: Pixels, light: Array | float) -> Array:
    return np.broadcast_to(np.float32(light), (3, *pixels.shape))
