"""Flat maps."""

import numpy as np
from PIL import Image

from worldgen.render.layers import Look, make_layer
from worldgen.render.pixels import UPPER_LEFT, Pixels
from worldgen.render.tiles import draw_tiles
from worldgen.sphere.geometry import Array, from_lat_lon
from worldgen.world import World


def render_map(world: World, layer: str = "relief", *, width: int = 2048) -> Image.Image:
    paint = make_layer(world, layer, Look(2 * np.pi / width)).paint

    def shade(y: Array, x: Array) -> tuple[Array, None]:
        points = from_lat_lon(90 - y[:, None] * 360 / width, x * 360 / width - 180)
        return paint(Pixels(points, UPPER_LEFT)).colour, None

    image = Image.new("RGB", (width, width // 2))
    draw_tiles(image, *image.size, shade)
    return image
