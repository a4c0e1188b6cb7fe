"""The borders between a field's classes, as lines and polygons in longitude and latitude.

They are traced on a map that ends at the date line and the poles, so every shape comes out
already cut there. Neighbours share their border point for point, with no gap and no overlap.
"""

from collections.abc import Iterator
from math import ceil, log10

import numpy as np
import shapely

from worldgen.compute.arrays import Array
from worldgen.raster.frame import Frame
from worldgen.sphere.grid import Sites, locate
from worldgen.surface.base import Regions
from worldgen.surface.votes import OUTSIDE

_CLEARANCE = 0.02  # of a step: borders that came closer to a node could touch once rounded
_TOLERANCE = 0.2  # of a step
_LONGEST_EDGE_DEG = 5


def decimals_for(frame: Frame) -> int:
    """How many a degree needs, for borders that keep their clearance not to touch."""
    return max(5, ceil(-log10(np.degrees(frame.pixel) * _CLEARANCE / 20)))


class Outlines:
    """Marching squares for any number of classes. A place is `x + iy`, in steps of the map."""

    def __init__(self, frame: Frame, regions: Regions) -> None:
        self._frame, self._shore = frame, regions.level
        self._lead = np.broadcast_to(regions.lead, frame.shape)
        self._class = np.where(
            regions.level > 0, regions.labels.astype(np.int32), np.int32(OUTSIDE)
        )

    def borders(self) -> tuple[Array, Array]:
        """Short segments, `(count, 2)` places, and the two classes beside each, in order."""
        kind = self._class
        first = kind[:-1, :-1]
        mixed = (first != kind[1:, :-1]) | (first != kind[:-1, 1:]) | (first != kind[1:, 1:])
        top, left = np.nonzero(mixed)
        # A square's corners run clockwise, and side k joins corner k to the next.
        y, x = np.add.outer(top, [0, 0, 1, 1]), np.add.outer(left, [0, 1, 1, 0])
        starts, ends = [0, 1, 3, 0], [1, 2, 2, 3]
        places = self._crossings(y[:, starts], x[:, starts], y[:, ends], x[:, ends])
        corners = kind[y, x]
        sides = np.sort(np.stack([corners[:, starts], corners[:, ends]], axis=-1))
        crossed = sides[..., 0] != sides[..., 1]
        count = crossed.sum(axis=1, keepdims=True)

        # Where opposite corners agree, the stronger pair is joined and the others are cut off.
        strength = (self._lead[y, x] * abs(self._shore[y, x])).reshape(-1, 2, 2).sum(axis=1) + 1
        strength *= (corners[:, :2] == corners[:, 2:]) & (count == 4)
        saddle = strength.any(axis=1, keepdims=True)
        facing = np.where(strength[:, :1] >= strength[:, 1:], [1, 0, 3, 2], [3, 2, 1, 0])
        facing = np.where(count == 2, (crossed @ np.arange(4))[:, None] - np.arange(4), facing) % 4
        is_junction = (count > 2) & ~saddle
        middle = (places * crossed).sum(axis=1, keepdims=True) / count
        others = np.where(is_junction, middle, np.take_along_axis(places, facing, axis=1))
        drawn = crossed & (is_junction | (facing > np.arange(4)))
        return np.stack([places[drawn], others[drawn]], axis=1), sides[drawn]

    def areas(self) -> Iterator[tuple[int, shapely.Geometry]]:
        """Each class with its polygons, whose outer rings run anticlockwise."""
        segments = self.borders()[0]
        lines = shapely.linestrings(_xy(np.vstack([segments, self._edge(segments)])))
        faces = shapely.get_parts(shapely.polygonize(lines))
        classes = np.array([self._class_of(face) for face in faces])
        faces = shapely.coverage_simplify(faces, _TOLERANCE, simplify_boundary=False)
        faces = shapely.orient_polygons(shapely.transform(faces, self._degrees))
        order = np.argsort(classes, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
            if (kind := int(classes[group[0]])) != OUTSIDE:
                yield kind, shapely.MultiPolygon(list(faces[group]))

    def lines(self, segments: Array) -> shapely.Geometry:
        merged = shapely.line_merge(shapely.multilinestrings(_xy(segments)))
        simple = shapely.segmentize(shapely.simplify(merged, _TOLERANCE / 2), self._longest_edge)
        return shapely.multilinestrings(shapely.get_parts(shapely.transform(simple, self._degrees)))

    def sites(self, places: Array) -> Sites:
        return locate(self._frame.points(places.imag + 0.5, places.real + 0.5))

    @property
    def _longest_edge(self) -> int:
        return max(int(self._frame.steps[1] * _LONGEST_EDGE_DEG // self._span[0]), 1)

    @property
    def _span(self) -> tuple[float, float]:
        """In degrees, rightwards and downwards."""
        west, south, east, north = self._frame.bounds
        return east - west, south - north

    def _crossings(self, y0: Array, x0: Array, y1: Array, x1: Array) -> Array:
        """Where the class changes, on the way from some nodes to their neighbours."""
        at_shore = (self._shore[y0, x0] > 0) != (self._shore[y1, x1] > 0)
        here, there = (
            np.where(at_shore, abs(self._shore[node]), self._lead[node]).astype(float) + 1e-9
            for node in ((y0, x0), (y1, x1))
        )
        share = np.clip(here / (here + there), _CLEARANCE, 1 - _CLEARANCE)
        return x0 + (x1 - x0) * share + 1j * (y0 + (y1 - y0) * share)

    def _edge(self, segments: Array) -> Array:
        """Segments round the map's edge, which meet the borders that end there."""
        (down, across), places, sides = self._frame.steps, segments.ravel(), []
        xs, ys = (np.append(np.arange(0, end, self._longest_edge), end) for end in (across, down))
        for y in (0, down):
            sides.append(np.union1d(xs, places.real[places.imag == y]) + 1j * y)
        for x in (0, across):
            sides.append(x + 1j * np.union1d(ys, places.imag[places.real == x]))
        return np.vstack([np.stack([side[:-1], side[1:]], axis=1) for side in sides])

    def _class_of(self, face: shapely.Polygon) -> int:
        """Of the nodes round any of a face's points, at least one lies in the face."""
        x, y = face.exterior.coords[0]
        x, y = np.meshgrid([np.floor(x), np.ceil(x)], [np.floor(y), np.ceil(y)])
        inside = shapely.intersects_xy(face, x, y)
        return int(self._class[int(y[inside][0]), int(x[inside][0])])

    def _degrees(self, xy: Array) -> Array:
        down, across = self._frame.steps
        corner = self._frame.bounds[::3]
        return (xy / (across, down) * self._span + corner).round(decimals_for(self._frame))


def _xy(places: Array) -> Array:
    return np.stack([places.real, places.imag], axis=-1)
