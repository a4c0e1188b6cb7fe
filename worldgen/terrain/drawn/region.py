"""The relief of a drawn region, on its own raster, which is finer than the world's cells.

Plains rise from the sea along the cheapest way inland. That way is cheap along a river and free
across a lake, so lakes are level, rivers run downhill, and each lies in a valley.
"""

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from worldgen.compute.arrays import Array, Mask, Points, PointValues, Raster
from worldgen.compute.curves import smoothstep
from worldgen.compute.lazy import lazy
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.drawn.paint import Drawn
from worldgen.terrain.drawn.pixel_graph import pixel_graph
from worldgen.terrain.drawn.rivers import trees_of
from worldgen.terrain.drawn.sketches import REGION_PIXELS, Sketch

# Lengths are shares of the region's size, unless they have a unit.
SHORE_FREEDOM, LONGEST_BAY = 0.02, 0.12  # the most that a shore strays, and its longest wave
PLAIN_M, PLAIN_RISE, RIVER_COST = 420, 0.45, 0.4  # it nears that height at that far inland
SHORE_M = 20  # the least that the land rises behind a shore
HILLS = 0.55  # the deviation of the logarithm of the plain's slope
HIGHLAND_M, ESCARPMENT = 900, 0.02
RANGE_FOOT, RANGE_CREST, RANGE_SPURS = 0.045, 0.03, 0.005  # outside the paint; inside; its wander
RANGE_M_ROOT_KM, HIGHEST_RANGE_M = 370, 3800  # its height goes as the root of its half width
RIDGES = 0.1  # of its height
VALLEY_SLOPE = 0.07
SHELF_M_KM, LAKE_M_KM, DEEPEST_LAKE_M, LOWEST_LAKE_M = 2.0, 5.0, 120, 20
_COARSE = 4  # pixels to a side of those on which smooth things are worked out


class Region:
    """Rasters have north at the top."""

    def __init__(self, sketch: Sketch, radius_km: float, freedom_km: float) -> None:
        assert sketch.bounds
        assert sketch.region is not None
        self.bounds, self._sketch = sketch.bounds, sketch
        self.noise = Noise(0, radius_km)  # so that a region is the same under every seed
        west, south, east, north = sketch.bounds
        across = (east - west) * np.cos(np.radians((north + south) / 2))
        self.sides_km = np.radians([north - south, across]) * radius_km
        self.size_km = float(np.sqrt(self.sides_km.prod()))
        self.pixel_km = tuple(self.sides_km / REGION_PIXELS)
        self._freedom_km = min(freedom_km, SHORE_FREEDOM * self.size_km)
        self._paints = sketch.region

    def place(self, points: Points) -> tuple[Array, PointValues]:
        """The points' rows and columns, `(2, ...)`, and how many km they lie outside the region."""
        west, south, east, north = self.bounds
        lat, lon = to_lat_lon(points)
        eastward = (lon - (west + east) / 2 + 180) % 360 - 180
        shares = np.stack([(north - lat) / (north - south), 0.5 + eastward / (east - west)])
        beyond = np.maximum(abs(shares - 0.5) - 0.5, 0)
        outside_km = np.hypot(beyond[0] * self.sides_km[0], beyond[1] * self.sides_km[1])
        return shares * REGION_PIXELS - 0.5, outside_km

    def blurred(self, raster: Raster, cell_km: float) -> Raster:
        """A raster's mean over a cell of this size round each pixel."""
        widths = [round(cell_km / pixel) // 2 * 2 + 1 for pixel in self.pixel_km]
        return ndimage.uniform_filter(raster.astype(np.float32), widths, mode="nearest")

    @lazy
    def ashore_km(self) -> Raster:
        """Past the shore of the sea, which has gained bays and capes; negative at sea."""
        return self._natural_depth(self._paints != Drawn.SEA, self._freedom_km)

    @lazy
    def in_lake_km(self) -> Raster:
        depth = self._natural_depth(self._paints == Drawn.LAKE, self._freedom_km / 2)
        return np.minimum(depth, self.ashore_km - 2 * max(self.pixel_km))

    @lazy
    def rivers(self) -> list[Points]:
        """Each river's line from its source down, with its tributaries' lines after it."""
        lines = []
        for tree in trees_of(self._sketch.rivers):
            ends, _ = self.place(tree.points[:, tree.ends])
            mouth = ndimage.map_coordinates(self._plain_m, ends, order=1, mode="nearest").argmin()
            lines += [tree.points[:, path[::-1]] for path in tree.paths_from(tree.ends[mouth])]
        return lines

    @lazy
    def surface(self) -> tuple[Raster, Raster]:
        """In metres: the ground's height, and the level of the nearest lake, if any."""
        ashore_km, lake_km = self.ashore_km, self.in_lake_km
        shore = np.tanh(np.maximum(ashore_km, 0) / (ESCARPMENT * self.size_km / 2))
        land = 1 + (SHORE_M + self._plain_m + self._highlands_m() + self._ranges_m()) * shore
        land, level = self._with_lakes(self._with_valleys(land), lake_km)
        height = np.where(ashore_km > 0, land, SHELF_M_KM * ashore_km - 1)
        return height.astype(np.float32), level

    def _waves(self, name: str, longest: float, gain: float = 0.55, ridged: bool = False) -> Raster:
        """Fractal noise with a deviation near 1, made on half as many pixels each way."""
        octaves = self.noise.ridged if ridged else self.noise.fbm
        finest_km = 4 * max(self.pixel_km)
        coarse = octaves(
            name, self._points, max(longest * self.size_km, finest_km), finest_km, gain
        )
        return _enlarged(coarse)

    @lazy
    def _points(self) -> Points:
        west, south, east, north = self.bounds
        shares = (np.arange(REGION_PIXELS // 2) + 0.5) / (REGION_PIXELS // 2)
        lat, lon = north + (south - north) * shares, west + (east - west) * shares
        return from_lat_lon(*np.meshgrid(lat, lon, indexing="ij")).astype(np.float32)

    def _depth_km(self, shape: Mask) -> Raster:
        """The signed distance from a shape's edge, positive inside it."""
        if shape.all() or not shape.any():
            return np.full(shape.shape, self.size_km * (1 if shape.any() else -1), np.float32)
        edge = ndimage.maximum_filter(shape, 3) & ~shape
        away = ndimage.distance_transform_edt(~edge, self.pixel_km).astype(np.float32)
        return np.where(shape, away, -away) - np.float32(min(self.pixel_km) / 2)

    def _natural_depth(self, shape: Mask, freedom_km: float) -> Raster:
        depth = self._depth_km(shape)
        if not freedom_km or shape.all() or not shape.any():
            return depth
        # An islet or a strait is given only as much freedom as it has width.
        reach = [round(4 * freedom_km / pixel / _COARSE) + 1 for pixel in self.pixel_km]
        coarse = depth[::_COARSE, ::_COARSE]
        room = np.minimum(*(ndimage.maximum_filter(side, reach) for side in (coarse, -coarse)))
        room = _enlarged(ndimage.uniform_filter(room, reach)).clip(0, 2 * freedom_km) / 2
        return depth + room * np.tanh(0.4 * self._bays)

    @lazy
    def _bays(self) -> Raster:
        return self._waves("region's bays", LONGEST_BAY, gain=0.65)

    @lazy
    def _river_pixels(self) -> Mask:
        on_river = np.zeros(self._paints.shape, bool)
        for tree in trees_of(self._sketch.rivers):
            for path in tree.paths_from(tree.ends[0]):
                on_river[tuple(self._pixels_along(tree.points[:, path]))] = True
        return on_river

    def _pixels_along(self, line: Points) -> Array:
        places, _ = self.place(line)
        along = np.append(0, np.cumsum(np.hypot(*np.diff(places))))
        steps = np.linspace(0, along[-1], int(2 * along[-1]) + 2)
        pixels = np.round([np.interp(steps, along, part) for part in places])
        return pixels.astype(int).clip(0, REGION_PIXELS - 1)

    @lazy
    def _plain_m(self) -> Raster:
        def coarse(raster: Raster) -> Raster:
            return raster[_COARSE // 2 :: _COARSE, _COARSE // 2 :: _COARSE]

        cost = np.exp(HILLS * coarse(self._waves("region's hills", 0.2)))
        cost[coarse(ndimage.maximum_filter(self._river_pixels, _COARSE + 1))] = RIVER_COST
        cost[coarse(self.in_lake_km) > 0] = 1e-6
        outlets = coarse(self.ashore_km) <= 0
        if not outlets.any():  # an inland region drains to its edges
            outlets = np.pad(outlets[1:-1, 1:-1], 1, constant_values=True)
        sides = _COARSE * self.pixel_km[0], _COARSE * self.pixel_km[1]
        graph = pixel_graph(np.ones_like(outlets), cost, sides)
        way = dijkstra(graph, False, np.flatnonzero(outlets), min_only=True).reshape(cost.shape)
        rise = -np.expm1(-way / (PLAIN_RISE * self.size_km)) * PLAIN_M
        return _enlarged(ndimage.gaussian_filter(rise, 1, mode="nearest"))

    def _highlands_m(self) -> Raster | float:
        if not (highland := self._paints == Drawn.HIGHLAND).any():
            return 0.0
        edge_km = ESCARPMENT * self.size_km
        depth_km = self._depth_km(highland | (self._paints == Drawn.MOUNTAINS) & _beside(highland))
        return HIGHLAND_M * smoothstep(depth_km + edge_km / 3 * self._bays, -edge_km, edge_km)

    def _ranges_m(self) -> Raster | float:
        if not (mountains := self._paints == Drawn.MOUNTAINS).any():
            return 0.0
        depth_km = ndimage.gaussian_filter(self._depth_km(mountains), 3)
        foot_km = RANGE_FOOT * self.size_km
        crest_km = min(float(depth_km.max()), RANGE_CREST * self.size_km)
        depth_km += RANGE_SPURS * self.size_km * self._waves("region's spurs", 0.1, gain=0.45)
        up = ((depth_km + foot_km) / (foot_km + crest_km)).clip(0, 1.1)
        top_m = min(RANGE_M_ROOT_KM * np.sqrt(foot_km + crest_km), HIGHEST_RANGE_M)
        ridges = self._waves("region's ridges", 0.1, ridged=True)
        return top_m * up * up * np.exp(RIDGES * ridges)

    def _with_valleys(self, height: Raster) -> Raster:
        """Cut each river's valley through whatever stands in its way."""
        if not self.rivers:
            return height
        level = np.full(height.shape, np.inf, np.float32)
        for line in self.rivers:
            pixels = tuple(self._pixels_along(line))
            level[pixels] = np.minimum(level[pixels], np.minimum.accumulate(height[pixels]))
        away_km, nearest = ndimage.distance_transform_edt(
            level == np.inf, self.pixel_km, True, True
        )
        return np.minimum(height, level[tuple(nearest)] + 1000 * VALLEY_SLOPE * away_km)

    def _with_lakes(self, height: Raster, lake_km: Raster) -> tuple[Raster, Raster]:
        lakes, count = ndimage.label(lake_km > 0)
        if not count:
            return height, np.zeros_like(lake_km)
        levels = np.maximum(ndimage.minimum(height, lakes, np.arange(count + 1)), LOWEST_LAKE_M)
        nearest = ndimage.distance_transform_edt(lakes == 0, self.pixel_km, False, True)
        level = levels.astype(np.float32)[lakes[tuple(nearest)]]
        deepest = np.minimum(DEEPEST_LAKE_M, 0.9 * level)
        bed = level - deepest * np.tanh(LAKE_M_KM * lake_km / deepest)
        # Higher ground comes down to the shore, and lower ground rises to it.
        shore = smoothstep(lake_km, -ESCARPMENT * self.size_km, 0)
        bank = height + (level - LAKE_M_KM * lake_km / 2 - height) * shore
        return np.where(lake_km > 0, bed, bank), level


def _beside(mask: Mask) -> Mask:
    return ndimage.maximum_filter(mask, REGION_PIXELS // 8)


def _enlarged(raster: Raster) -> Raster:
    picture = Image.fromarray(raster.astype(np.float32))
    return np.array(picture.resize((REGION_PIXELS,) * 2, Image.Resampling.BILINEAR))
