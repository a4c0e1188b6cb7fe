"""Coasts, lakes, rivers and climate zones on the zoom's ground."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import KOPPEN
from worldgen.dataset import Dataset
from worldgen.export.vectors.cells import LAYERS, Features, river_lines
from worldgen.export.vectors.outlines import OUTSIDE, Outlines
from worldgen.raster.frames import Images, Region, Window
from worldgen.render.layers import Look
from worldgen.render.layers.waters import Rivers, drawn_rivers
from worldgen.sphere.geometry import to_lat_lon
from worldgen.surface.closeup import Closeup
from worldgen.surface.zoom.surface import LAKE, SEA


class CloseFeatures:
    """The features in one of a region's windows, on the ground of the region's own pixels."""

    def __init__(self, world: Dataset, region: Region, window: Window) -> None:
        self._world, self._region, self._window = world, region, window

    def __call__(self, layer: str) -> Features:
        layers: dict[str, Callable[[], Features]] = {
            "coasts": self._coasts,
            "climate_zones": self._climate_zones,
            "lakes": self._lakes,
            "rivers": self._rivers,
        }
        return layers[layer]() if layer in layers else LAYERS[layer](self._world, self._window)

    @cached_property
    def _images(self) -> Images:
        def block(points: Array) -> Images:
            near = Closeup(self._world, points, self._region.pixel_m(self._world.radius_km))
            return {
                "water": near.surface.water,
                "to_shore": abs(near.surface.cover - np.float32(0.5)) + np.float32(0.01),
                **{name: near.field(name) for name in ("koppen", "water_level", "lake_depth")},
            }

        return self._window.in_blocks(block)

    def _outlines(self, classes: Array, inside: Array) -> Outlines:
        return Outlines(self._window, classes, np.where(inside, 1, -1) * self._images["to_shore"])

    def _coasts(self) -> Features:
        land = self._images["water"] != SEA
        for _, shapes in self._outlines(land, land).areas():
            for shape in shapes.geoms:
                yield {"area_km2": None}, shapely.MultiPolygon([shape])

    def _climate_zones(self) -> Features:
        land = self._images["water"] != SEA
        for index, shape in self._outlines(self._images["koppen"], land).areas():
            yield {"koppen": KOPPEN.classes[index]}, shape

    def _lakes(self) -> Features:
        wet = self._images["water"] == LAKE
        lake, count = ndimage.label(wet, np.ones((3, 3)))
        levels, depths = np.zeros((2, count + 1))
        np.maximum.at(levels, lake[wet], self._images["water_level"][wet])
        np.maximum.at(depths, lake[wet], self._images["lake_depth"][wet])
        for index, shape in self._outlines(lake, wet).areas():
            sizes = {"depth_m": round(depths[index], 2), "level_m": round(levels[index], 2)}
            yield {"area_km2": None} | sizes, shape

    def _rivers(self) -> Features:
        region = self._region
        look = Look(
            region.pixel, centre=(region.lat, region.lon), reach=0.72 * region.side, closeup=True
        )
        rivers = drawn_rivers(self._world, look)
        if courses := _courses(rivers):
            points = np.hstack([np.c_[rivers.starts[:, c], rivers.ends[:, c[-1]]] for c in courses])
            flows = np.hstack([rivers.flow[[*course, course[-1]]] for course in courses])
            counts = np.array([len(course) + 1 for course in courses])
            yield from river_lines(self._world, self._window, counts, *to_lat_lon(points), flows)


def _courses(rivers: Rivers) -> list[list[int]]:
    """Segments chained into rivers. Where two meet, the larger goes on."""
    largest_into = {
        rivers.ends[:, k].tobytes(): k for k in np.argsort(rivers.flow, kind="stable").tolist()
    }
    before = [largest_into.get(start.tobytes(), OUTSIDE) for start in rivers.starts.T]
    after = {earlier: later for later, earlier in enumerate(before) if earlier != OUTSIDE}
    continuing = set(after.values())
    courses = [[k] for k in range(len(before)) if k not in continuing]
    for course in courses:
        while course[-1] in after:
            course.append(after[course[-1]])
    return courses
