"""Shaded relief in hypsometric tints."""

import numpy as np

from worldgen.render.colour import Ramp, mix, rgb
from worldgen.render.layers.ground import Ground
from worldgen.render.layers.layer import Layer, Look, Surface
from worldgen.render.pixels import Pixels
from worldgen.sphere.geometry import Array
from worldgen.world import World

LAND = Ramp(
    {
        0: "#86ab84",
        150: "#9aba8d",
        400: "#bcca9c",
        800: "#dad6a8",
        1400: "#dcc596",
        2200: "#c8a782",
        3200: "#b8997f",
        4200: "#c2b2a6",
        5200: "#dfdad6",
        6500: "#fbfbfb",
    }
)
SEA = Ramp(
    {
        0: "#c9e4ef",
        -130: "#b9dbec",
        -500: "#a5cee6",
        -2000: "#8fbfde",
        -3500: "#79aed5",
        -5000: "#6399c7",
        -6500: "#4e83b6",
        -9000: "#335f96",
    }
)
_SHADOW, _SUNLIT, _COAST = rgb("#4c5068"), rgb("#fffbe8"), rgb("#4f7f9f")


def relief(world: World, look: Look) -> Layer:
    ground = Ground(world, look)

    def paint(pixels: Pixels) -> Surface:
        place = ground(pixels)
        colour = mix(SEA(place.height), LAND(place.height), place.land)
        colour = shaded(colour, place.shade * mix(0.45, 1.0, place.land))
        coast = np.clip(1 - abs(place.inland + 0.3), 0, 1)
        return Surface(mix(colour, _COAST, 0.6 * coast), 1 - place.land)

    return Layer("Relief", paint)


def shaded(colour: Array, shade: Array) -> Array:
    """Cool shadows and warm lights, as on a painted map."""
    colour = colour * (1 + (1 - _SHADOW) * np.maximum(1.25 * np.minimum(shade, 0), -1))
    return mix(colour, _SUNLIT, 0.75 * np.maximum(shade, 0))
