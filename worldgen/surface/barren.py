"""The ground of a lid with no sea, at any points and any size of pixel.

No river runs on it, so it needs no tiles: it is a smooth surface through the world's cells, with
the craters, ridges, folds and dry valleys drawn on it again at each scale.
"""

import tomllib
from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.lazy import lazy, once
from worldgen.core.summits import Summits, cell_centres
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import east_north, normalised
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface.zoom.surface import FINEST_PIXEL_M
from worldgen.terrain.impacts.params import ImpactParams
from worldgen.terrain.lid.folds import Folds
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.lid.valleys import Valleys
from worldgen.terrain.octaves import noise_pyramid
from worldgen.terrain.overprint import Overprint, overprint
from worldgen.water.liquid import seas_are_dry

_HILL_CELLS, _HILLS_PER_ROUGHNESS = 2.5, 0.55  # the longest wave that the cells can't hold
_BLOCK_KM, _BLOCK_M = 14.0, 70.0  # the rafts of ice in chaos
_LEDGE_KM, _LEDGE_M, _STRIPPED_KM = 60.0, 80.0, (700.0, 60.0)  # the last: sizes of districts
_FOLDING_YOUTH = 0.1
_SUMMITS, _SUMMIT_SPACING, _SEARCH_SIDE = 40, 0.1, 9  # in radians; points along a search's square


class Landscape(NamedTuple):
    height: PointValues  # m
    craters: PointValues  # m: their part of the height
    stain: PointValues  # along cracks in ice, from 0 to 1
    resurfaced: PointValues
    roughness: PointValues  # of the ground between the craters, over the planet's mean


def _section(world: Dataset, name: str) -> dict[str, Any]:
    return _settings(world).get(name, {})


@once
def _settings(world: Dataset) -> dict[str, Any]:
    return tomllib.loads(world.config)


def lid_of(world: Dataset) -> LidParams | None:
    """None for a world with plates."""
    is_lid = _section(world, "plates").get("count") == 1
    return LidParams(**_section(world, "lid")) if is_lid else None


@once
def is_barren(world: Dataset) -> bool:
    """Whether a world is a stagnant lid with no sea."""
    if lid_of(world) is None or "resurfaced" not in world or "elevation" not in world:
        return False
    return seas_are_dry(world) or bool(world["elevation"].min() > 0)


@once
def overprint_of(world: Dataset) -> Overprint | None:
    """The world's craters and ridges, as its stages drew them. None if it has neither."""
    lid, impacts = lid_of(world), ImpactParams(**_section(world, "impacts"))
    if not (lid or impacts.surface_age_gyr) or "resurfaced" not in world:
        return None
    is_imported = "file" in _section(world, "heightmap")
    impacts = impacts.under(_section(world, "climate")["pressure_bar"])
    return overprint(
        world.seed,
        world.radius_km,
        _section(world, "planet")["gravity_m_s2"],
        impacts,
        lid,
        is_users=is_imported or "file" in _section(world, "sketch"),
        map_grid=Grid(world.resolution) if is_imported and impacts.in_heightmap else None,
    )


@once
def barren_ground(world: Dataset) -> "BarrenGround":
    return BarrenGround(world)


class BarrenGround:
    def __init__(self, world: Dataset) -> None:
        landforms = overprint_of(world)
        assert landforms is not None
        self.landforms, self._elevation = landforms, world["elevation"]
        self._grid, self._noise = Grid(world.resolution), Noise(world.seed, world.radius_km)
        self._finest = FINEST_PIXEL_M / (1000 * world.radius_km)
        is_known = "crater_relief" in world
        marks = world["crater_relief"] if is_known else landforms.on_grid(world["resurfaced"])
        smooth = self._elevation - marks
        roughness = blurred(abs(smooth - blurred(smooth)))
        self._smooth, self._roughness = Interpolator(smooth), Interpolator(roughness)
        self._usual_roughness = roughness.mean() + np.float32(1e-3)
        self._resurfaced = Interpolator(world["resurfaced"])
        self._valleys, self._folds, lid = None, None, lid_of(world)
        assert lid is not None
        if lid.crust == "rock" and lid.youth > _FOLDING_YOUTH:
            self._folds = Folds(self._noise, smooth, lid.youth)
        if lid.dissected_fraction and "downstream" in world:
            network = world["downstream"], world["drainage_area"]
            self._valleys = Valleys(self._noise, *network, lid.dissected_fraction)

    def at(self, points: Points, pixel: float) -> Landscape:
        """`pixel` is in radians. No ground is higher than the highest of the `summits`."""
        found = self._unlimited(points, pixel)
        return found._replace(height=np.minimum(found.height, self._highest_m))

    def slope(self, points: Points, pixel: float) -> PointValues:
        """Rise over run, across one pixel."""
        step = max(pixel, self._finest)
        aside = (normalised(points + step * axis) for axis in east_north(points))
        here, east, north = (self.at(each, pixel).height for each in (points, *aside))
        return np.hypot(east - here, north - here) / np.float32(1000 * self._noise.radius_km * step)

    @lazy
    def summits(self) -> Summits:
        """The highest cells that stand apart, each climbed to its top on the finest ground."""
        grid, heights, chosen = self._grid, self._elevation.ravel(), list[int]()
        places, count = grid.points.reshape(3, -1), max(heights.size // 50, 1)
        cells = np.argpartition(-heights, count)[:count]
        cells = cells[np.lexsort((cells, -heights[cells]))]
        while cells.size and len(chosen) < _SUMMITS:
            chosen.append(cells[0])
            cells = cells[places[:, cells[0]] @ places[:, cells] < np.cos(_SUMMIT_SPACING)]
        points, span = cell_centres(grid, np.array(chosen)), 1.5 * grid.spacing
        y, x = np.mgrid[-1 : 1 : _SEARCH_SIDE * 1j, -1 : 1 : _SEARCH_SIDE * 1j].reshape(2, 1, -1)
        while True:
            east, north = (axis[..., None] for axis in east_north(points))
            square = normalised(points[..., None] + span * (x * east + y * north))
            pixel = max(2 * span / _SEARCH_SIDE, self._finest)
            found = self._unlimited(square, pixel).height
            points = square[:, np.arange(len(chosen)), found.argmax(axis=1)]
            if pixel == self._finest:
                break
            span /= 2.5
        # A cell's mean can't be above the ground in it.
        tops = np.maximum(np.floor(found.max(axis=1)), np.ceil(heights[chosen]))
        order = np.argsort(-tops, kind="stable")
        return Summits(grid.cells_of(points[:, order]), points[:, order], tops[order])

    @lazy
    def _highest_m(self) -> np.float32:
        return np.float32(self.summits.height_m[0])

    def _unlimited(self, points: Points, pixel: float) -> Landscape:
        pixel, sites = float(np.clip(pixel, self._finest, self._grid.spacing)), locate(points)
        resurfaced = self._resurfaced.cubic(sites).clip(0, 1)
        craters = self.landforms.craters.relief(points, pixel, resurfaced)
        height, stain = self._smooth.cubic(sites) + craters, np.zeros_like(craters)
        if self.landforms.lineaments:
            ridges, stain = self.landforms.lineaments.at(points, pixel, resurfaced)
            height += ridges
        hills = self._fractal(points, _HILL_CELLS * self._grid.spacing, pixel)
        height += _HILLS_PER_ROUGHNESS * (roughness := self._roughness.linear(sites)) * hills
        if self._valleys:
            height -= self._valleys.depth_m(points, pixel, resurfaced)
        if self._folds:
            height += self._folds.height_m(points, pixel, resurfaced)
        if self.landforms.craters.pressure_bar:
            height += self._ledges(points, pixel)
        if self.landforms.craters.is_ice:
            rafts = self._fractal(points, _BLOCK_KM / self._noise.radius_km, pixel, gain=0.62)
            height += _BLOCK_M * resurfaced * (smoothstep(rafts, 0.5, 0.9) + 0.15 * rafts - 0.25)
        return Landscape(height, craters, stain, resurfaced, roughness / self._usual_roughness)

    def _ledges(self, points: Points, pixel: float) -> PointValues:
        """Wind strips layers of dust and lava back to ragged scarps, and leaves mesas and knobs."""
        longest = min(_LEDGE_KM / self._noise.radius_km, 2 * self._grid.spacing)
        if pixel > longest / 2:
            return np.zeros(points.shape[1:], np.float32)
        layers = self._fractal(points, longest, pixel, gain=0.54)
        blur = 0.1 + 4 * (pixel / longest) ** 0.9  # about the noise's change across a pixel
        steps = sum(smoothstep(layers, edge - blur, edge + blur) - 0.5 for edge in (-1.3, 1.3))
        bare = smoothstep(self._noise.fbm("stripped", points, *_STRIPPED_KM), 0.2, 1.4)
        return _LEDGE_M * (bare * steps + 0.12 * layers)

    def _fractal(self, points: Points, longest: float, pixel: float, gain: float = 0.42) -> Array:
        flat = points.reshape(3, -1)
        return noise_pyramid(self._noise, flat, longest, 1, pixel, gain)[0].reshape(
            points.shape[1:]
        )
