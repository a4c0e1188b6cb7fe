"""Globes."""

import numpy as np
from PIL import Image

from worldgen.render.layers import Look, make_layer
from worldgen.render.pixels import UPPER_LEFT, Pixels
from worldgen.render.tiles import draw_tiles
from worldgen.sphere.geometry import Array, from_lat_lon
from worldgen.world import World


def render_globe(
    world: World, layer: str = "relief", *, lat: float = 20, lon: float = 0, size: int = 1024
) -> Image.Image:
    radius = 0.46 * size
    paint = make_layer(world, layer, Look(1 / radius)).paint
    axes = np.stack(
        [from_lat_lon(0, lon + 90), from_lat_lon(lat - 90, lon), from_lat_lon(lat, lon)]
    )

    def shade(y: Array, x: Array) -> tuple[Array, Array]:
        right, down = np.meshgrid((x - size / 2) / radius, (y - size / 2) / radius)
        out = np.hypot(right, down)
        near = np.sqrt(np.maximum(1 - out * out, 0))
        points = np.einsum("ak,ayx->kyx", axes, np.stack([right, down, near]) / np.maximum(out, 1))
        colour = paint(Pixels(points, UPPER_LEFT)).colour * (0.3 + 0.7 * near)
        return colour, np.clip((1 - out) * radius + 0.5, 0, 1)

    image = Image.new("RGB", (size, size))
    draw_tiles(image, size, size, shade)
    return image
