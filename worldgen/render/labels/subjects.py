"""Find each feature on a map: its place, and its cells or its line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from worldgen.compute.arrays import Array
from worldgen.gazetteer import Feature
from worldgen.gazetteer.feature import points_of
from worldgen.render.labels.sheet import Sheet
from worldgen.render.vector.marks import distances_along
from worldgen.sphere.grid import Grid

SALT_WATERS = ("ocean", "sea", "gulf", "bay", "strait", "trench")
MOST_ENLARGEMENT = 1.25  # a feature that a projection enlarges more is not named any sooner
_FLOW_RATIO = np.log(2.2)  # a drawn stream may be a river whose flow is within this ratio
_LEAST_VOTES = 4  # a river must match more of a drawn line's places than this
_CONTINENT_SHOWN = 0.3  # the share of one that must be in view for its name to be


@dataclass(frozen=True)
class Subject:
    feature: Feature
    place: complex  # NaN if its point is off the map
    size: float  # in pixels, of what is in view
    cells: Array | None = None
    lines: Sequence[Array] = ()


class Finder:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.survey = sheet, sheet.survey
        self._on_grid = cache(lambda n: Grid(n).cells_of(sheet.points))
        self._areas: dict[int, dict[int, Array]] = {}

    def subjects(self, features: Sequence[Feature]) -> Iterator[Subject]:
        """Those that are in view."""
        frame, pixel = self.survey.frame, self.survey.look.pixel
        places = frame.places(points_of(features))
        places[~frame.holds(places)] = np.nan
        lines = self.river_lines([each for each in features if each.course.size])
        for feature, place in zip(features, places.tolist(), strict=True):
            if feature.course.size:
                if drawn := lines.get(feature):
                    size = sum(distances_along(line)[-1] for line in drawn)
                    yield Subject(feature, place, size, lines=drawn)
            elif (cells := self._cells(feature, place)).size:
                size = np.sqrt(cells.size) * self.sheet.cell
                if feature.kind in SALT_WATERS[1:-1]:
                    size = min(size, feature.size / pixel)
                elif feature.size:
                    size = min(size, MOST_ENLARGEMENT * feature.size / pixel)
                if feature.kind != "continent" or self._is_mostly_shown(feature, cells):
                    yield Subject(feature, place, size, cells)
            elif np.isfinite(place) and (feature.area is None or feature.is_users):
                yield Subject(feature, place, feature.size / pixel)

    @cached_property
    def bodies(self) -> dict[str, Array]:
        """The picture's own islands and lakes, numbered from 1."""
        masks = {"island": self.sheet.is_land, "lake": self.sheet.is_lake}
        return {kind: ndimage.label(mask, np.ones((3, 3)))[0] for kind, mask in masks.items()}

    def body_of(self, feature: Feature, place: complex) -> int:
        """Which of `bodies` an island or a lake is, or 0."""
        if feature.area:
            cells = self._area_cells(feature)
        else:
            cells = self.sheet.cells(np.array([place] * bool(np.isfinite(place)), complex))
        counts = np.bincount(self.bodies[feature.kind].flat[cells], minlength=1)
        counts[0] = 0
        body = int(counts.argmax())
        # An island too small for this picture must not lend its name to the mainland.
        most = max(
            8 * cells.size, 4 * (feature.size / self.survey.look.pixel / self.sheet.cell) ** 2
        )
        return (
            body
            if body and (not feature.area or self._body_cells[feature.kind][body].size < most)
            else 0
        )

    @cached_property
    def _body_cells(self) -> dict[str, dict[int, Array]]:
        return {kind: _grouped(labels, 0) for kind, labels in self.bodies.items()}

    def _cells(self, feature: Feature, place: complex) -> Array:
        if feature.kind in self.bodies:
            body = self.body_of(feature, place)
            return self._body_cells[feature.kind].get(body, np.empty(0, int))
        cells = self._area_cells(feature)
        if feature.kind == "archipelago":
            return cells
        ground = self.sheet.is_sea if feature.kind in SALT_WATERS else self.sheet.is_land
        return cells[ground.flat[cells]]

    def _area_cells(self, feature: Feature) -> Array:
        if feature.area is None:
            return np.empty(0, int)
        labels, number = feature.area
        if id(labels) not in self._areas:
            found = np.where(self.sheet.on_map, labels.flat[self._on_grid(labels.shape[-1])], -1)
            self._areas[id(labels)] = _grouped(found, -1)
        return self._areas[id(labels)].get(number, np.empty(0, int))

    def _is_mostly_shown(self, feature: Feature, cells: Array) -> bool:
        assert feature.area
        grid = Grid(feature.area.labels.shape[-1])
        own = np.flatnonzero(feature.area.labels == feature.area.label)[::7]
        places = self.survey.frame.places(grid.points.reshape(3, -1)[:, own])
        return bool(cells.size and self.survey.frame.holds(places).mean() > _CONTINENT_SHOWN)

    def river_lines(self, rivers: Sequence[Feature]) -> dict[Feature, list[Array]]:
        """The stretches of the drawn rivers that run where each of these does, with its flow."""
        found = defaultdict(list)
        for river, number, part in self.river_matches(rivers):
            found[river].append(self.survey.rivers[number].places[part])
        return found

    def river_matches(self, rivers: Sequence[Feature]) -> Iterator[tuple[Feature, int, slice]]:
        drawn, cell = self.survey.rivers, Grid(self.survey.world.resolution).spacing
        if not (rivers and drawn):
            return

        def key(points: Array, flow: Array) -> Array:
            return np.vstack([points / cell, np.log(np.maximum(flow, 1e-3)) / _FLOW_RATIO]).T

        courses = np.hstack([river.course for river in rivers])
        owners = np.repeat(np.arange(len(rivers)), [river.course.shape[1] for river in rivers])
        places, flow, _ = map(np.concatenate, zip(*drawn, strict=True))
        wanted = key(np.nan_to_num(self.survey.points(places)), flow)
        nearest = KDTree(key(courses[:3], courses[3])).query(wanted, distance_upper_bound=1.2)[1]
        stops = np.cumsum([river.places.size for river in drawn])
        for number, votes in enumerate(np.split(np.append(owners, -1)[nearest], stops[:-1])):
            for owner in sorted(set(votes.tolist()) - {-1}) if votes.size > _LEAST_VOTES else ():
                own = np.flatnonzero(votes == owner)
                if own.size > max(0.7 * (own[-1] - own[0]), _LEAST_VOTES):
                    yield rivers[owner], number, slice(own[0], own[-1] + 1)


def _grouped(labels: Array, none: int) -> dict[int, Array]:
    """The flat indices of the cells that hold each number."""
    found = ndimage.value_indices(labels.ravel(), ignore_value=none)
    return {int(number): cells for number, (cells,) in found.items()}
