"""Layers: what colour a world has at any pixels."""

from worldgen.core.errors import unknown
from worldgen.render.layers.layer import Layer, Look
from worldgen.render.layers.relief import relief
from worldgen.world import World


def make_layer(world: World, name: str, look: Look) -> Layer:
    if name != "relief":
        raise unknown("layer", name, ["relief"])
    return relief(world, look)
