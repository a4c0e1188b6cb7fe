"""The surface's maps on the zoom's ground. All come from one close-up, so they show one shore."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.export.greys import greys_for
from worldgen.export.request import Request
from worldgen.export.surface import (
    layer_for,
    look_for,
    normal_map,
    river_mask,
    roughness_map,
)
from worldgen.raster.frames import Frame, Images
from worldgen.render.baking import painted
from worldgen.render.layers.ground import closeup_at
from worldgen.render.layers.satellite import natural_waters
from worldgen.render.sampling.pixels import Pixels
from worldgen.surface.zoom.surface import LAKE, RIVER, SEA


def detailed_maps(
    world: Dataset, frame: Frame, request: Request, exaggeration: float, names: Sequence[str]
) -> Iterator[Array]:
    """As `surface.grid_maps`."""
    look, month = look_for(request, frame.pixel), request.month
    layer = layer_for(world, request, frame.pixel)
    waters = natural_waters(world, look)
    greys = greys_for(request.elevation(world), request.preset, detail=True)
    per_radius = exaggeration / (1000 * world.radius_km)

    def block(points: Array) -> Images:
        pixels = Pixels(points)
        near = closeup_at(world, look, pixels)
        water, level = near.surface.water, near.heights(ice=request.ice, water=True)
        shown = near.heights(ice=request.ice, water=not request.sea_floor)
        is_still = (water == SEA) | (water == LAKE)

        def normals() -> Array:
            right, down = pixels.slopes(*pixels.steps(shown))
            return normal_map(right * per_radius, -down * per_radius, request.green)

        def roughness() -> Array:
            frozen = np.maximum(near.field("sea_ice", month), near.field("snow", month))
            return roughness_map(is_still | (water == RIVER), frozen)

        maps: dict[str, Callable[[], Array]] = {
            "colour": lambda: painted(layer, pixels),
            "normal": normals,
            "roughness": roughness,
            "water": lambda: _white(is_still),
            "river": lambda: _white((river_mask(waters, pixels) | (water == RIVER)) & ~is_still),
            "water_height": lambda: greys.of(level),
            "biomes": lambda: near.field("biome"),
        }
        return {name: maps[name]() for name in names}

    images = frame.in_blocks(block, margin=1)
    for name in names:
        image = images.pop(name)
        if name == "biomes":
            yield from (_white(image == index) for index in range(len(BIOME.classes)))
        else:
            yield image


def _white(mask: Array) -> Array:
    return mask * np.uint8(255)
