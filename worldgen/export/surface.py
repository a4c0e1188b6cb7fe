"""How the surface looks and takes light, as images on a frame."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.export.greys import greys_for
from worldgen.export.output import Description
from worldgen.export.request import Request
from worldgen.raster.frames import Frame, MapFrame, Planet
from worldgen.render.baking import layer_colours
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.layers.satellite import natural_waters
from worldgen.render.layers.waters import Waters
from worldgen.render.sampling.pixels import Pixels
from worldgen.sphere.geometry import dot, length, normalised
from worldgen.surface.heights import GridHeights, lake_levels

_WATER_ROUGHNESS, _ICE_ROUGHNESS, _LAND_ROUGHNESS = 0.3, 0.55, 0.95


def look_for(request: Request, pixel: float) -> Look:
    pen = 1 if request.detail else pen_for(min(2 * np.pi / pixel, 8192))
    return Look(pixel, pen, month=request.month, closeup=request.detail)


def layer_for(world: Dataset, request: Request, pixel: float) -> Layer:
    return make_layer(
        world, request.layer or "satellite", look_for(request, pixel), request.texture
    )


def painter(world: Dataset, request: Request, pixel: float) -> Callable[[Frame], Array]:
    """A function that gives a frame's unlit colours, in sRGB."""
    paint = layer_colours(layer_for(world, request, pixel))

    def colours(frame: Frame) -> Array:
        def strip(y: Array, x: Array) -> Array:
            # Footprints come from neighbours, which a last strip of one row would lack.
            return paint(frame.points(np.vstack([y, y[-1:] + 1]), x))[:-1]

        return frame.in_strips(strip, np.uint8, 3)

    return colours


def colour_source(request: Request) -> Description:
    if request.texture:
        return {"texture": request.texture.name}
    return {"layer": request.layer or "satellite", "month": request.month}


def grid_maps(
    world: Dataset, frame: MapFrame, request: Request, exaggeration: float, names: Sequence[str]
) -> Iterator[Array]:
    """The named maps of a frame or a tile, from the world's cells. "biomes" gives one for each."""
    # A tile's slopes and shores need its neighbours' pixels, or its edges would not match theirs.
    maps = _GridMaps(world, frame.widened() if frame.part else frame, request, exaggeration)
    inner = np.s_[1:-1, 1:-1] if frame.part else np.s_[:, :]
    for name in names:
        yield from (image[inner] for image in getattr(maps, name)())


class _GridMaps:
    """Each method yields the images of one name."""

    def __init__(
        self, world: Dataset, frame: MapFrame, request: Request, exaggeration: float
    ) -> None:
        self._world, self._frame, self._request = world, frame, request
        self._per_radius = exaggeration / (1000 * world.radius_km)

    @cached_property
    def _ground(self) -> Array:
        is_model = self._request.format != "textures"
        return GridHeights(self._world, self._frame, is_model, self._request.ice).heights()

    @cached_property
    def _lakes(self) -> tuple[Array, Array]:
        return lake_levels(self._world, self._frame)

    @property
    def _is_wet(self) -> Array:
        return (self._ground <= 0) | self._lakes[0]

    @property
    def _water_level(self) -> Array:
        lake, level = self._lakes
        return np.where(lake & (self._ground > 0), level, np.maximum(self._ground, 0))

    def colour(self) -> Iterator[Array]:
        yield painter(self._world, self._request, self._frame.pixel)(self._frame)

    def water(self) -> Iterator[Array]:
        yield as_bytes(self._is_wet)

    def water_height(self) -> Iterator[Array]:
        greys = greys_for(self._request.elevation(self._world), self._request.preset)
        yield greys.of(self._water_level)

    def river(self) -> Iterator[Array]:
        waters = natural_waters(self._world, look_for(self._request, self._frame.pixel))
        images = self._frame.in_blocks(lambda at: {"river": river_mask(waters, Pixels(at))}, 1)
        yield as_bytes(images["river"] & ~self._is_wet)

    def roughness(self) -> Iterator[Array]:
        world, month = self._world, self._request.month
        frozen = np.maximum(world.field("sea_ice", month), world.field("snow", month))
        yield roughness_map(
            self._is_wet, self._frame.sample(np.maximum(frozen, world["ice_sheet"]))
        )

    def normal(self) -> Iterator[Array]:
        frame, heights = self._frame, self._ground if self._request.sea_floor else self._water_level
        ringed = _ringed(frame, heights * self._per_radius)

        def strip(y: Array, x: Array) -> Array:
            right = frame.points(y, x + 0.5) - frame.points(y, x - 0.5)
            up = frame.points(y - 0.5, x) - frame.points(y + 0.5, x)
            width = np.maximum(length(right), 1e-6 * frame.pixel)
            y, x = y - frame.shown[0].start, x - frame.shown[1].start
            rightward = (ringed[y + 1, x + 2] - ringed[y + 1, x]) / (2 * width)
            # Far from a region's centre, its rows and columns are not quite at right angles.
            lean = dot(up, right) / width
            rise = (ringed[y, x + 1] - ringed[y + 2, x + 1]) / 2 - rightward * lean
            return normal_map(
                rightward, rise / np.sqrt(dot(up, up) - lean * lean), self._request.green
            )

        yield frame.in_strips(strip, np.uint8, 3)

    def biomes(self) -> Iterator[Array]:
        """They blend into each other over a cell, and end sharply at the ground's own coast."""
        frame, biome, land = self._frame, self._world["biome"], self._world["elevation"] > 0
        land_share = frame.sample(land.astype(np.float32))
        dry = (self._ground > 0) & (land_share > 0)
        # Differences of rounded running totals add up exactly, where rounded weights would not.
        before = np.zeros(frame.shape, np.uint8)
        for index in range(len(BIOME.classes)):
            total = before
            if (biome == index).any():
                so_far = frame.sample((land & (biome <= index)).astype(np.float32))
                share = np.divide(so_far, land_share, out=np.ones_like(so_far), where=dry)
                total = np.maximum(as_bytes(np.minimum(share, 1)), before)
            yield total - before
            before = total


def normal_map(rightward: Array, upward: Array, green: str) -> Array:
    """From slopes, in tangent space: red to the image's right, and blue off the surface."""
    upward = upward if green == "up" else -upward
    normal = normalised(np.stack([-rightward, -upward, np.ones_like(upward)]))
    return as_bytes(np.moveaxis(normal, 0, -1) / 2 + 0.5)


def roughness_map(is_wet: Array, frozen: Array) -> Array:
    bare = np.where(is_wet, np.float32(_WATER_ROUGHNESS), np.float32(_LAND_ROUGHNESS))
    return as_bytes(bare + (_ICE_ROUGHNESS - bare) * frozen)


def river_mask(waters: Waters, pixels: Pixels) -> Array:
    """The rivers that the colours show, each wide enough for its pixels to join up."""
    rivers = waters.rivers_near(pixels)
    return Strokes(rivers.starts, rivers.ends, np.maximum(rivers.widths, 1.1))(pixels) > 0.5


def as_bytes(shares: Array) -> Array:
    return np.rint(255 * shares).astype(np.uint8)


def _ringed(frame: Frame, heights: Array) -> Array:
    """One more pixel all round: the slope carried on, or the map's other end."""
    ringed = np.pad(heights, 1, "reflect", reflect_type="odd")
    if isinstance(frame, Planet) and not frame.part:
        ringed[:, 0] = ringed[:, -2 - frame.on_bounds]
        ringed[:, -1] = ringed[:, 1 + frame.on_bounds]
    return ringed
