"""What most layers stand on: heights, shores and hillshade, pixel by pixel."""

from typing import NamedTuple

import numpy as np

from worldgen.render.layers.layer import Look
from worldgen.render.pixels import Pixels
from worldgen.render.texture import cube_texture
from worldgen.sphere.geometry import Array
from worldgen.sphere.halo import with_halo
from worldgen.world import World


class Place(NamedTuple):
    height: Array  # m
    land: Array  # the share of the pixel that is not sea
    inland: Array  # pixels from the coast, negative at sea; true only near it
    shade: Array  # from -1 in full shadow to 1 in full light, and 0 on the flat


class Ground:
    def __init__(self, world: World, look: Look) -> None:
        elevation = world["elevation"]
        cell = np.pi / 2 / elevation.shape[-1]
        self._texture = cube_texture(elevation, shore_level(elevation), filter=look.filter)
        # Slopes flatten as they are measured over longer steps, so small scales exaggerate more.
        step_km = max(cell, 1.5 * look.pixel) * world.radius_km
        self._steepening = 3.6 * step_km**0.6 / (1000 * world.radius_km)

    def __call__(self, pixels: Pixels) -> Place:
        height, shore = self._texture(pixels)
        inland = pixels.distance_inside(shore)
        shade = hillshade(pixels, height * self._steepening)
        return Place(height, np.clip(inland + 0.5, 0, 1), inland, shade)


def hillshade(pixels: Pixels, height: Array) -> Array:
    """Light and shadow on heights given in radii, already exaggerated."""
    if pixels.light is None:
        return np.zeros_like(height)
    right, down = pixels.slopes(*pixels.steps(height))
    steepness = np.sqrt(right * right + down * down)
    facing = -(right * pixels.light[0] + down * pixels.light[1])
    # Gentle slopes count for more than their share, and steep ones darken whichever way they face.
    return (facing - 0.18 * steepness) / np.sqrt((steepness + 0.12) * (steepness + 1.6))


def shore_level(height: Array) -> Array:
    """A field that is positive just where `height` is, and whose zero line is a smooth shore.

    Heights themselves would not do: beside a deep sea, a low coast would shrink to its cells' centres.
    """
    side = np.where(height > 0, np.float32(1), np.float32(-1))
    level = 0.75 * blurred(side) + 0.35 * height / (abs(height) + 80)
    return side * np.maximum(level * side, 0.14)


def blurred(values: Array) -> Array:
    """Each cell mixed with its eight neighbours."""
    ringed = with_halo(values)
    rows = ringed[:, :-2] + ringed[:, 2:] + 2 * ringed[:, 1:-1]
    return (rows[..., :-2] + rows[..., 2:] + 2 * rows[..., 1:-1]) / 16
