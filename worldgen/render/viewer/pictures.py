"""The whole-planet pictures that the globe wears."""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset
from worldgen.raster import frames
from worldgen.raster.frame import Block
from worldgen.raster.lattice import pixels_of
from worldgen.raster.pixels import UPPER_LEFT, Pixels
from worldgen.render.colour import to_pixels
from worldgen.render.layers import Layer, Look, Paint, layers_of, make_layer, pen_for
from worldgen.render.layers.charts import on_ground
from worldgen.render.layers.clouds import with_clouds
from worldgen.render.layers.layer import MonthlyField
from worldgen.render.layers.satellite import Satellite
from worldgen.surface.grid import GridSurface

# The browser colours these from their numbers, which take less room than twelve pictures.
COLOURED_LIVE = ("temperature", "precipitation", "winds", "currents")
_SEASONS = {f"satellite {month}": month for month in range(1, MONTHS + 1)}
_WIDEST = 4096  # what every WebGL2 device of note can hold


def full_width(world: Dataset) -> int:
    return min(max(16 * world.resolution, 512), _WIDEST)


def look_for(width: int) -> Look:
    return Look(2 * np.pi / width, pen_for(width))


def widths_of(world: Dataset) -> dict[str, int]:
    """Each picture's, by the name that the page knows it by."""
    full = full_width(world)
    usual = 3 * full // 4
    # The shader combines the first three, which are grey, with a layer's colours.
    return (
        {"ground": usual, "sea": usual, "clouds": full // 2}
        | {
            name: full if name in ("satellite", "relief") else usual
            for name in layers_of(world)
            if name not in COLOURED_LIVE
        }
        | dict.fromkeys(_SEASONS, full // 2)
    )


def draw_pictures(
    world: Dataset, field: MonthlyField, widths: Mapping[str, int]
) -> dict[str, Image.Image]:
    """Those of one width are painted together, so that they share the ground under them."""
    layers = {
        name: picture_layer(world, name, widths[name]) for name in widths if name not in _SEASONS
    }
    if seasons := [name for name in widths if name in _SEASONS]:
        look = look_for(widths[seasons[0]])
        views = Satellite(GridSurface(world, look.pixel), look, field)
        layers |= zip(seasons, in_parallel(views.layer, map(_SEASONS.get, seasons)), strict=True)
    pictures = {name: np.empty((width // 2, width, 4), np.uint8) for name, width in widths.items()}

    def paint(block: Block) -> None:
        if pixels := pixels_of(block, UPPER_LEFT):
            for name in (name for name in widths if widths[name] == block.frame.width):
                pictures[name][block.slices] = to_pixels(
                    layers[name].paint(pixels).colour, margin=1
                )

    for width in set(widths.values()):
        frames.planet(width).each_block(paint)
    return {
        name: Image.frombuffer("RGBX", rows.shape[1::-1], rows, "raw", "RGBX", 0, 1)
        for name, rows in pictures.items()
    }


def picture_layer(world: Dataset, name: str, width: int) -> Layer:
    look = look_for(width)
    if name == "clouds":
        return with_clouds(Layer("", lambda at: Paint(_grey(at, 0))), world, look)
    surface = GridSurface(world, look.pixel)
    ground = surface.terrain()
    if name == "ground":
        return Layer("", lambda at: Paint(on_ground(_grey(at, 0.8), ground(at), look)))
    if name == "sea":
        return Layer("", lambda at: Paint(_grey(at, 1 - ground(at).land)))
    return make_layer(surface, name, look)


def _grey(pixels: Pixels, light: Array | float) -> Array:
    return np.broadcast_to(np.float32(light), (3, *pixels.shape))
