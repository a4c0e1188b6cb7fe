"""A world in a sketch's colours, to paint over."""

import numpy as np

from worldgen.compute.curves import mix
from worldgen.raster.pixels import Pixels
from worldgen.render.colour import palette, rgb
from worldgen.render.layers.layer import Layer, Look, Paint, Swatch
from worldgen.render.layers.waters import Waters
from worldgen.surface.base import Surface
from worldgen.terrain.drawn.paint import HIGHLAND_M, MOUNTAINS_M

SEA, LAKE = Swatch("Sea", "#3c6ec8"), Swatch("Lake", "#40dcdc")
LAND = Swatch("Lowland", "#5aaa50"), Swatch("Highland", "#dcc85a"), Swatch("Mountains", "#a0602c")
SHADING = 0.35  # it only lightens and darkens, which leaves each hue its meaning


def sketch(surface: Surface, look: Look) -> Layer:
    ground, waters = surface.terrain(), Waters(surface, look)
    tints = palette(*(swatch.colour for swatch in LAND))

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        land = tints[:, np.digitize(terrain.height, (HIGHLAND_M, MOUNTAINS_M))]
        land = mix(land, rgb(LAKE.colour), waters(pixels, terrain.land).lake)
        colour = mix(rgb(SEA.colour), land, terrain.land)
        return Paint(colour * (1 + SHADING * terrain.shade.clip(-1, 1)))

    return Layer("Sketch", paint, [], [SEA, LAKE, *LAND])
