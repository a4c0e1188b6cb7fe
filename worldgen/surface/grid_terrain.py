"""A picture's heights, coast and hillshade, filtered from the world's cells."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix
from worldgen.compute.sharing import shared
from worldgen.dataset import Dataset
from worldgen.raster.hillshade import hillshade
from worldgen.raster.pixels import Pixels, Subset
from worldgen.raster.texture import Texture, coarsened, cube_texture, mipmap_for
from worldgen.sphere.calculus import blurred
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface.base import Terrain
from worldgen.surface.heights import ice_surface
from worldgen.surface.waters import has_seas, land_cells, shore_of

_SHELF_M = 300


class GridTerrain:
    """With `crags`, ridged noise shades rough land more finely than its cells could."""

    def __init__(self, world: Dataset, pixel: float, filter: str, crags: bool) -> None:
        n = mipmap_for(world["elevation"].shape[-1], pixel, filter)
        self._lowest_land = 0 if has_seas(world) else -np.inf
        self._texture, self._shallows = _ground_textures(world, n, filter)
        self._noise = Noise(world.seed, world.radius_km)
        self._cell_km, pixel_km = np.pi / 2 / n * world.radius_km, pixel * world.radius_km
        self._finest_km = max(3 * pixel_km, self._cell_km / 16)
        self._crags = crags and filter == "auto" and self._finest_km <= 2 * self._cell_km
        self._crag_m = 15 * self._cell_km**0.6
        # Slopes flatten as they are measured over longer steps, so small scales exaggerate more.
        step_km = max(self._cell_km, 1.5 * pixel_km)
        self._exaggeration = 3.6 * step_km**0.6 / (1000 * world.radius_km)

    def __call__(self, pixels: Pixels) -> Terrain:
        height, shore, rugged = self._texture(pixels)
        inland = pixels.distance_inside(shore)
        land, rugged = (inland + 0.5).clip(0, 1) * pixels.on_ground, np.maximum(rugged, 0)
        if shelf := Subset((height > -_SHELF_M) & (land == 0)):
            # Beside deep water a cubic overshoots, and would line the shelf with false shoals.
            limit = self._shallows(pixels, shelf)[0]
            shelf.put(height, np.minimum(shelf.of(height), limit))
        if pixels.light is None:
            return Terrain(height, land, inland, rugged, np.zeros_like(height))
        # Water is level, so the sea floor's fall must not shade the land beside it.
        steps = pixels.steps(np.minimum(height, 0))
        if land.any():
            ashore = pixels.steps(self._with_crags(pixels, height, rugged * land))
            steps = mix(steps, ashore, land)
        return Terrain(height, land, inland, rugged, hillshade(pixels, steps, self._exaggeration))

    def _with_crags(self, pixels: Pixels, height: Array, rugged: Array) -> Array:
        height = np.maximum(height, self._lowest_land)
        if self._crags:
            rough = Subset(rugged > 0)
            points, longest_km = rough.of(pixels.points), 2 * self._cell_km
            ridges = self._noise.ridged("crags", points, longest_km, self._finest_km, gain=0.42)
            rough.put(height, rough.of(height) + ridges * rough.of(rugged) * self._crag_m)
        return height


@shared
def _ground_textures(world: Dataset, n: int, filter: str) -> tuple[Texture, Texture]:
    elevation = world["elevation"]
    height = coarsened(ice_surface(world), n)
    # A mean of heights would drown every low coast.
    shore = 2 * coarsened(land_cells(world), n) - 1 if n < elevation.shape[-1] else shore_of(world)
    cell_km = np.pi / 2 / n * world.radius_km
    above = np.maximum(height, 0) if has_seas(world) else height
    rugged = blurred(abs(above - blurred(above))) / np.float32(16 * cell_km**0.6)
    shallows = cube_texture(np.clip(height, -_SHELF_M, 0), filter=filter)
    return cube_texture(height, shore, np.minimum(rugged, 1.5), filter=filter), shallows
