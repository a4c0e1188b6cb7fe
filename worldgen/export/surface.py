"""How the surface looks and takes light, as images on a frame."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.export.output import Description
from worldgen.export.request import Request
from worldgen.render.baking import layer_colours
from worldgen.sphere.geometry import dot, length, normalised
from worldgen.world import World
from worldgen.zoom.frames import Frame, MapFrame, Planet
from worldgen.zoom.heights import GridHeights, lake_levels

_WATER_ROUGHNESS, _ICE_ROUGHNESS, _LAND_ROUGHNESS = 0.3, 0.55, 0.95


def painter(world: World, request: Request, pixel: float) -> Callable[[Frame], Array]:
    """A function that gives a frame's unlit colours, in sRGB."""
    layer = request.layer or "satellite"
    paint = layer_colours(world, layer, pixel, month=request.month, texture=request.texture)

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


class SurfaceMaps:
    def __init__(
        self, world: World, frame: MapFrame, request: Request, smooth: bool = False
    ) -> None:
        self._world, self._frame, self._request = world, frame, request
        self.ground = GridHeights(world, frame, smooth).heights()
        self._lake, self._lake_level = lake_levels(world, frame)

    @cached_property
    def water(self) -> Array:
        return (self.ground <= 0) | self._lake

    def roughness(self) -> Array:
        world, month = self._world, self._request.month
        frozen = np.maximum(world.field("sea_ice", month), world.field("snow", month))
        ice = self._frame.sample(np.maximum(frozen, world["ice_sheet"]))
        bare = np.where(self.water, np.float32(_WATER_ROUGHNESS), np.float32(_LAND_ROUGHNESS))
        return as_bytes(bare + (_ICE_ROUGHNESS - bare) * ice)

    def normals(self, exaggeration: float, green: str = "up") -> Array:
        """In tangent space: red to the image's right, green to its top, blue off the surface."""
        frame, heights = self._frame, self.ground
        if not self._request.sea_floor:
            heights = np.where(self._lake & (heights > 0), self._lake_level, np.maximum(heights, 0))
        ringed = _ringed(frame, heights * (exaggeration / (1000 * self._world.radius_km)))

        def strip(y: Array, x: Array) -> Array:
            right = frame.points(y, x + 0.5) - frame.points(y, x - 0.5)
            up = frame.points(y - 0.5, x) - frame.points(y + 0.5, x)
            width = np.maximum(length(right), 1e-6 * frame.pixel)
            rightward = (ringed[y + 1, x + 2] - ringed[y + 1, x]) / (2 * width)
            # Far from a region's centre, its rows and columns are not quite at right angles.
            lean = dot(up, right) / width
            rise = (ringed[y, x + 1] - ringed[y + 2, x + 1]) / 2 - rightward * lean
            upward = rise / np.sqrt(dot(up, up) - lean * lean) * (1 if green == "up" else -1)
            normal = normalised(np.stack([-rightward, -upward, np.ones_like(upward)]))
            return as_bytes(np.moveaxis(normal, 0, -1) / 2 + 0.5)

        return frame.in_strips(strip, np.uint8, 3)


def as_bytes(shares: Array) -> Array:
    return np.rint(255 * shares).astype(np.uint8)


def _ringed(frame: Frame, heights: Array) -> Array:
    """One more pixel all round: the slope carried on, or the map's other end."""
    ringed = np.pad(heights, 1, "reflect", reflect_type="odd")
    if isinstance(frame, Planet):
        ringed[:, 0], ringed[:, -1] = (
            ringed[:, -2 - frame.on_bounds],
            ringed[:, 1 + frame.on_bounds],
        )
    return ringed
