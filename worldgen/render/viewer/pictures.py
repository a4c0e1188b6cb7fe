"""The layers as the globe shows them, and the offline globe's pictures of the cube's six faces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array, Raster
from worldgen.compute.sharing import keep_sharing, sharing
from worldgen.compute.threads import in_parallel
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset
from worldgen.raster.frame import Block
from worldgen.raster.pixels import Pixels
from worldgen.render.colour import rgb, to_pixels
from worldgen.render.layers import Layer, Look, Paint, flows, layers_of, make_layer, pen_for
from worldgen.render.layers.charts import PLAIN_LAND, on_ground
from worldgen.render.layers.clouds import with_clouds
from worldgen.render.layers.satellite import satellite_views
from worldgen.render.viewer.quadtree import CubeTile, lit_pixels, tile_pixel
from worldgen.surface.base import Surface
from worldgen.surface.grid import GridSurface
from worldgen.surface.materials.cover import MonthlyField

# Offline, the browser colours these from their numbers, which take less room than twelve pictures.
_COLOURED_IN_BROWSER = ("temperature", "precipitation", "winds", "currents")
_SEASONS = {f"satellite {month}": month for month in range(1, MONTHS + 1)}
_STRIP_ROWS = 256  # with fewer, the threads would wait more often for the interpreter
_MID_GREY = 0.214  # in linear light; blending by "hard light" leaves a colour as it is under this


def globe_layer(surface: Surface, name: str, look: Look) -> Layer:
    """A layer, or "clouds": their opacity in grey. The page draws flows' lines itself."""
    if name == "clouds":
        return with_clouds(Layer("", lambda at: Paint(_grey(at, 0))), surface.world, look)
    if name in ("winds", "currents"):
        return getattr(flows, name)(surface, look, arrows=False)
    return make_layer(surface, name, look)


def face_side(world: Dataset) -> int:
    """In pixels, for the finest of the offline pictures."""
    return min(max(4 * world.resolution, 128), 1024)


def picture_sides(world: Dataset) -> dict[str, int]:
    """By the name that the page knows each picture by."""
    full = face_side(world)
    usual, drawn = 3 * full // 4, set(layers_of(world)) - set(_COLOURED_IN_BROWSER)
    return (
        {"shading": usual, "land": usual, "clouds": full // 2}
        | {name: full if name in ("satellite", "relief") else usual for name in sorted(drawn)}
        | dict.fromkeys(_SEASONS, full // 2)
    )


def draw_pictures(
    world: Dataset, field: MonthlyField, sides: Mapping[str, int]
) -> dict[str, Image.Image]:
    """Each face of each picture, as "NAME/FACE". Those of one size share the ground under them."""
    pictures: dict[str, Image.Image] = {}
    counts = Counter(sides.values())
    # The size with most pixels goes last, and takes over the memory that the others worked in.
    for side in sorted(counts, key=lambda side: counts[side] * side * side):
        names = [name for name in sides if sides[name] == side]
        with sharing():
            pictures |= _painted(_picture_layers(world, field, names, side), side)
    return pictures


def _painted(layers: Mapping[str, Layer], side: int) -> dict[str, Image.Image]:
    faces = {name: np.empty((6, side, side, 4), np.uint8) for name in layers}

    def paint(strip: tuple[int, int]) -> None:
        face, top = strip
        rows = range(side)[top : top + _STRIP_ROWS]
        block = Block(CubeTile(0, face).frame(side), rows, range(side), margin=1)
        pixels = lit_pixels(block)
        for name, layer in layers.items():
            to_pixels(layer.paint(pixels).colour, block.margin, faces[name][face][block.slices])

    in_parallel(paint, product(range(6), range(0, side, _STRIP_ROWS)))
    return {f"{name}/{face}": _image(faces[name][face]) for name in faces for face in range(6)}


def _picture_layers(
    world: Dataset, field: MonthlyField, names: Sequence[str], side: int
) -> dict[str, Layer]:
    make = keep_sharing(partial(_picture_layer, world, side=side))
    others = [name for name in names if name not in _SEASONS]
    # The first makes the ground that the rest share.
    made = [*map(make, others[:1]), *in_parallel(make, others[1:])]
    layers = dict(zip(others, made, strict=True))
    if seasons := [name for name in names if name in _SEASONS]:
        views = satellite_views(GridSurface(world, _look(side).pixel), _look(side), field)
        layers |= zip(seasons, in_parallel(views.layer, map(_SEASONS.get, seasons)), strict=True)
    return layers


def _picture_layer(world: Dataset, name: str, side: int) -> Layer:
    """The browser lays "shading" and "land" over the layers that it colours itself."""
    look = _look(side)
    surface = GridSurface(world, look.pixel)
    if name not in ("shading", "land"):
        return globe_layer(surface, name, look)
    ground = surface.terrain()
    if name == "shading":
        return Layer("", lambda at: Paint(on_ground(_grey(at, _MID_GREY), ground(at), look)))
    return Layer("", lambda at: Paint(rgb(PLAIN_LAND) * ground(at).land))


def _look(side: int) -> Look:
    return Look(tile_pixel(0, side), pen_for(4 * side))


def _grey(pixels: Pixels, light: Array | float) -> Array:
    return np.broadcast_to(np.float32(light), (3, *pixels.shape))


def _image(rows: Raster) -> Image.Image:
    return Image.frombuffer("RGBX", rows.shape[1::-1], rows, "raw", "RGBX", 0, 1)
