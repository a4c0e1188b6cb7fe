"""People on a map: borders, fields and roads as lines, and the towns and realms to be named."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from scipy import ndimage

from worldgen.compute.arrays import Array, Mask, Points
from worldgen.gazetteer.feature import Area, Feature
from worldgen.people.ground import FERRY
from worldgen.people.roads import HIGHWAY, ROAD, SEA_LANE
from worldgen.people.society import People
from worldgen.people.view import TRACK, View
from worldgen.render.labels.sheet import Sheet
from worldgen.render.people.farms import farms
from worldgen.render.vector.lines import on_map, runs
from worldgen.render.vector.marks import Mark, Shape, evenly
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.zoom.surface import DRY, LAKE, RIVER, SEA

_VILLAGE_EMS = 6.5  # villages are shown once they lie this far apart
# The most km to an em at which each is drawn.
_SHOWN_KM = {HIGHWAY: 110, SEA_LANE: 110, ROAD: 26}
_BORDERS_KM, _TRACKS_KM = 110, 3
_WIDEST_REALM = 8  # times the radius of a map that names it
_FLAT_REACH, _STRETCH = 0.3, 1.3  # in a map of fewer radians, no pixel is narrower than by this
_ROAD_COST = 0.5  # of writing over one, where a shore costs 1


class Pen(NamedTuple):
    colour: str
    width: float  # in pens
    dashes: tuple[float, ...] = ()  # in widths
    opacity: float = 1
    casing: str | None = None  # a wider, faint line beneath


PRINTED = {
    SEA_LANE: Pen("#27588c", 0.8, (5, 5), 0.6),
    TRACK: Pen("#6b4a2c", 0.65, (4, 3), 0.8),
    FERRY: Pen("#7a3b1e", 1.0, (2, 3)),
    ROAD: Pen("#7a3f1c", 1.1, casing="#fff6e0"),
    HIGHWAY: Pen("#a8281c", 1.5, casing="#fff6e0"),
    "border": Pen("#5b2a72", 1.1, (6, 2.5, 0.5, 2.5), 0.85, "#b377cf"),
}
DRAWN = {
    SEA_LANE: Pen("#3a2716", 0.8, (6, 7), 0.45),
    TRACK: Pen("#5a2c14", 1.0, (0.01, 3), 0.8),
    FERRY: Pen("#3a2716", 1.0, (3, 3), 0.7),
    ROAD: Pen("#5a2c14", 1.6, (0.01, 2.6)),
    HIGHWAY: Pen("#5a2c14", 1.7, (2.6, 2.4)),
    "border": Pen("#8a2a1c", 1.0, (7, 3, 0.5, 3), 0.8, "#c4553c"),
}


class Settled:
    """The people on one map. On a `pictorial` one they are drawn as with a pen."""

    def __init__(self, people: People, sheet: Sheet, *, pictorial: bool) -> None:
        self._people, self._sheet, self._pictorial = people, sheet, pictorial
        survey, look = sheet.survey, sheet.survey.look
        self._em_km = sheet.em * look.pixel * people.world.radius_km
        centre, villages = from_lat_lon(*look.centre), _VILLAGE_EMS * sheet.em
        window = self._is_shown if look.reach < _FLAT_REACH else None
        self._view = View(people, survey.surface, centre, look.reach, villages, self._drawn, window)

    def _is_shown(self, points: Points, margin: float) -> Mask:
        survey = self._sheet.survey
        return survey.frame.holds(
            survey.frame.places(points), -_STRETCH * margin / survey.look.pixel
        )

    def _drawn(self, points: Points) -> tuple[Array, Array]:
        """The ground as the map shows it, which spares the zoom from working it out again."""
        survey = self._sheet.survey
        places = np.nan_to_num(survey.frame.places(points), nan=-1)
        rows_columns = np.stack([places.imag, places.real]) / survey.step - 0.5
        height = ndimage.map_coordinates(survey.height, rows_columns, float, 1, "nearest").clip(0)
        height[~(survey.frame.holds(places) & survey.at(survey.on_map, places))] = np.nan
        kinds = [survey.at(each, places) for each in (survey.is_dry, survey.is_sea, survey.is_lake)]
        return height, np.select(kinds, [DRY, SEA, LAKE], RIVER)

    def towns(self) -> list[Feature]:
        return [*self._view.towns, *self._view.villages]

    @property
    def shows_borders(self) -> bool:
        return self._em_km < _BORDERS_KM

    def realms(self) -> Iterator[Feature]:
        realms, land = self._people.realms, self._people.land
        labels = realms.labels.reshape(land.grid.shape)
        for number, realm in enumerate(realms.all):
            width, point = realm.area_km2**0.5 / land.world.radius_km, realm.capital.point
            if realm.name and width < _WIDEST_REALM * self._sheet.survey.look.reach:
                yield Feature(
                    "realm",
                    point,
                    width,
                    Area(labels, number),
                    name=realm.name,
                    is_users=realm.is_users,
                )

    def layers(self, *, borders: bool) -> dict[str, list[Mark]]:
        """From the lowest. Names and scenery then keep off the roads and borders."""
        sheet, lines = self._sheet, defaultdict[str, list[Array]](list)
        kinds = [kind for kind, km in _SHOWN_KM.items() if self._em_km < km]
        for way in self._view.ways(kinds) if kinds else ():
            lines[way.kind] += on_map(sheet.survey, way.points)
        for track in self._view.tracks() if self._em_km < _TRACKS_KM else ():
            lines[TRACK] += on_map(sheet.survey, track)
        frontiers = self._borders() if borders and self.shows_borders else []
        for line in (*frontiers, *lines[TRACK], *lines[ROAD], *lines[HIGHWAY]):
            cells = sheet.cells(evenly(line, sheet.cell))
            sheet.lines.flat[cells] = np.maximum(sheet.lines.flat[cells], _ROAD_COST)
        return {
            "fields": farms(sheet, self.towns(), pictorial=self._pictorial),
            "realms": self._stroked("border", frontiers),
            "sea lanes": self._stroked(SEA_LANE, lines[SEA_LANE]),
            "roads": [
                m
                for kind in (TRACK, FERRY, ROAD, HIGHWAY)
                for m in self._stroked(kind, lines[kind])
            ],
        }

    def _stroked(self, kind: str, lines: Sequence[Array]) -> list[Mark]:
        pen = (DRAWN if self._pictorial else PRINTED)[kind]
        # Lines are finer on a map of a whole continent.
        width = (
            pen.width * self._sheet.em / 14 * float(np.interp(self._em_km, (15, 100), (1, 0.55)))
        )
        dashes = tuple(width * part for part in pen.dashes)
        marks: list[Mark] = [Shape(lines, pen.colour, width, opacity=pen.opacity, dashes=dashes)]
        if pen.casing:
            wide, faint = (5.5, 0.28) if kind == "border" else (2.2, 0.55)
            marks.insert(0, Shape(lines, pen.casing, wide * width, opacity=faint))
        return marks if lines else []

    def _borders(self) -> list[Array]:
        """Each once, on land, with the edges of the unclaimed wastes."""
        sheet, lines = self._sheet, []
        labels, lead = self._people.realms.vote(np.where(sheet.on_map, sheet.points, 1))
        labels[~sheet.on_map] = -2
        for realm, box in enumerate(ndimage.find_objects(labels + 1)):
            if box:
                rows, columns = (slice(max(part.start - 2, 0), part.stop + 2) for part in box)
                near, corner = labels[rows, columns], sheet.places[rows.start, columns.start]
                level = np.where(near == realm, 1, -1) * (lead[rows, columns] + 1e-3)
                is_own_side = ndimage.minimum_filter(np.where(near == -1, realm, near), 3) >= realm
                for ring in contour_generator(z=level).lines(0):
                    xy: Array = np.asarray(ring)
                    line, (x, y) = corner + sheet.cell * (xy @ [1, 1j]), np.rint(xy.T).astype(int)
                    survey = sheet.survey
                    lines += runs(line, is_own_side[y, x] & ~survey.at(survey.is_sea, line))
        return lines
