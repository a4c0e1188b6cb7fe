"""The maps of a material: how a surface looks and takes light, as images on a frame."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array, Raster
from worldgen.core.fields.water import BIOME
from worldgen.export.output import Description
from worldgen.export.request import Coloured, Detailed
from worldgen.raster.frame import Frame, Images
from worldgen.raster.pixels import Pixels
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers import make_layer
from worldgen.render.layers.layer import Look, pen_for
from worldgen.render.layers.waters import NATURAL, Rivers, styled_rivers
from worldgen.sphere.geometry import normalised
from worldgen.surface.base import Patch, Surface
from worldgen.surface.materials import cover_of
from worldgen.surface.materials.rules import Materials
from worldgen.surface.zoom.surface import DRY, LAKE, RIVER, SEA

_WATER_ROUGHNESS, _ICE_ROUGHNESS, _LAND_ROUGHNESS = 0.3, 0.55, 0.95
_WIDEST_PEN_MAP = 8192  # pixels round the planet, past which lines grow no wider
_LEAST_RIVER_PIXELS = 1.1  # wide enough for a river's pixels to join up

SPLATS = tuple(f"splat_{name}" for name in Materials._fields)

# From a block and the surface under it to some maps, by name.
Drawer = Callable[[Pixels, Patch], Images]


def draw_maps(surface: Surface, frame: Frame, drawers: Sequence[Drawer]) -> Images:
    """All in one pass, so that they show one shore."""

    def draw(pixels: Pixels, patch: Patch) -> Images:
        return {name: image for each in drawers for name, image in each(pixels, patch).items()}

    return surface.images(frame, draw, margin=1)


def look_for(request: Coloured, pixel: float) -> Look:
    is_fine = isinstance(request, Detailed) and request.detail
    pen = 1 if is_fine else pen_for(min(2 * np.pi / pixel, _WIDEST_PEN_MAP))
    return Look(pixel, pen, month=request.month)


def colour_source(request: Coloured) -> Description:
    if request.texture:
        return {"texture": request.texture.name}
    return {"layer": request.layer or "satellite", "month": request.month}


def colour(surface: Surface, request: Coloured) -> Drawer:
    """Unlit, in sRGB."""
    look = look_for(request, surface.pixel)
    layer = make_layer(surface, request.layer or "satellite", look, request.texture)
    return lambda pixels, _: {"colour": layer.srgb(pixels)}


def normals(
    surface: Surface, exaggeration: float, *, ice: bool, water: bool = True, green: str = "up"
) -> Drawer:
    """In tangent space: red to the image's right, and blue off the surface."""
    per_radius = exaggeration / (1000 * surface.world.radius_km)

    def draw(pixels: Pixels, patch: Patch) -> Images:
        right, down = pixels.slopes(*pixels.steps(patch.heights(ice=ice, water=water) * per_radius))
        normal = normalised(
            np.stack([-right, down if green == "up" else -down, np.ones_like(down)])
        )
        return {"normal": as_bytes(np.moveaxis(normal, 0, -1) / 2 + 0.5)}

    return draw


def roughness(month: int | None) -> Drawer:
    def draw(_: Pixels, patch: Patch) -> Images:
        bare = np.where(
            patch.water == DRY, np.float32(_LAND_ROUGHNESS), np.float32(_WATER_ROUGHNESS)
        )
        return {"roughness": as_bytes(bare + (_ICE_ROUGHNESS - bare) * patch.frozen(month))}

    return draw


def waters(surface: Surface, request: Coloured) -> Drawer:
    """Masks of still water, and of the rivers that the satellite's colours show."""

    def strokes(rivers: Rivers) -> Strokes:
        return Strokes(rivers.starts, rivers.ends, np.maximum(rivers.widths, _LEAST_RIVER_PIXELS))

    rivers_near = styled_rivers(surface, look_for(request, surface.pixel).pen, NATURAL, strokes)

    fresh_water = surface.fresh_water()

    def draw(pixels: Pixels, patch: Patch) -> Images:
        is_still = (patch.water == SEA) | (patch.water == LAKE)
        flowing = fresh_water(pixels, ~is_still * np.float32(1)).flowing
        lines = rivers_near(pixels, pixels.on_ground)(pixels) * flowing
        is_river = (lines > 0.5) | (patch.water == RIVER)
        return {"water": as_bytes(is_still), "river": as_bytes(is_river & ~is_still)}

    return draw


def biomes(_: Pixels, patch: Patch) -> Images:
    shares = patch.class_shares("biome")
    return weights((f"biome_{BIOME.classes[kind]}", share) for kind, share in shares)


def splats(surface: Surface, month: int | None) -> Drawer:
    """One for each material."""
    materials = cover_of(surface).materials(month)
    return lambda pixels, _: weights(zip(SPLATS, materials(pixels), strict=True))


def weights(shares: Iterable[tuple[str, Raster]]) -> Images:
    """Shares that sum to 1, as bytes that sum to 255.

    Differences of rounded running totals add up exactly, where rounded shares would not.
    """
    images: Images = {}
    total: Any = np.float32(0)
    before: Any = np.uint8(0)
    for name, share in shares:
        total = total + share
        so_far = as_bytes(np.minimum(total, 1))
        images[name], before = so_far - before, so_far
    return images


def as_bytes(shares: Array) -> Array:
    return np.rint(np.float32(255) * shares).astype(np.uint8)
