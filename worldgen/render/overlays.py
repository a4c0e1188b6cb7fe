"""What goes over a map of any style: lines, a scale bar, the graticule's figures and names."""

from collections.abc import Callable, Sequence

import numpy as np

from worldgen.core.errors import WorldgenError
from worldgen.core.text import tidy_name
from worldgen.gazetteer import Feature
from worldgen.gazetteer.feature import points_of
from worldgen.gazetteer.places_file import Place
from worldgen.raster.frame import Frame
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.graticule import graticule_labels
from worldgen.render.cartography.page import Box, Caption, Page, touches
from worldgen.render.cartography.survey import Survey
from worldgen.render.labels import scale_bar
from worldgen.render.labels.names import inks_on, set_names
from worldgen.render.labels.sheet import Sheet
from worldgen.render.labels.styles import ON_LIGHT, InkChoice, Inks
from worldgen.render.labels.typesetter import Label
from worldgen.render.layers import Look
from worldgen.render.layers.relief import WATER_LINE
from worldgen.render.vector.lines import water_lines
from worldgen.render.vector.marks import Drawing, Mark, Shape, rectangle
from worldgen.surface.base import Surface

EM_PENS = 14  # the size of a small name on a world map
_REGIONAL_SIZE = 1.15  # of names, against a world map's


def enlargement(look: Look, regional: float) -> float:
    """From 1 on a world map to `regional` on a close one, which has fewer names to fit."""
    return float(np.interp(look.reach, (0.3, 1.5), (regional, 1)))


def modern_overlay(
    surface: Surface,
    frame: Frame,
    look: Look,
    contents: Contents,
    blank: Page,
) -> Callable[[Page, bool], Drawing]:
    """Lay out a map's lettering. What this gives inks it, and maybe the lines, to suit a page."""
    survey = Survey(surface, frame, look, is_coarse=not contents.as_lines)
    em = EM_PENS * look.pen * enlargement(look, _REGIONAL_SIZE)
    lettering = Lettering(Sheet(survey, em), contents)
    lettering.add_scale_bar(ON_LIGHT, panel_opacity=0.8)
    figures = lettering.add_graticule_figures(blank)
    lettering.add_names(pictorial=False)

    def over(page: Page, with_lines: bool) -> Drawing:
        page.label(figures)
        lines = water_lines(survey, WATER_LINE, shore=0.7, river=1) if with_lines else {}
        return lettering.drawing(page, lines, inks_on(page.image, page.corner))

    return over


class Lettering:
    """Each part keeps clear of those that were added before it."""

    def __init__(self, sheet: Sheet, contents: Contents, border: float = 0) -> None:
        self.sheet, self._contents, self._border = sheet, contents, border
        self._places: Sequence[Place] = contents.own_places
        self._over_ground: dict[str, list[Mark]] = {}
        self._scale_bar: list[Mark] = []
        self._boxes: list[Box] = []
        self.labels: list[Label] = []

    def corner_for(self, size: complex) -> complex | None:
        """Reserve a box in the corner where it hides least, if the map has room for it."""
        sheet, frame = self.sheet, self.sheet.survey.frame
        inset = self._border + 0.8 * sheet.em
        far = complex(frame.width - inset, frame.height - inset) - size
        corners = [complex(x, y) for y in (far.imag, inset) for x in (inset, far.real)]
        towns = frame.places(points_of(self._places))
        costs = {}
        for order, corner in enumerate(corners if min(far.real, far.imag) >= inset else []):
            if not any(touches(_box(corner, size), other) for other in self._boxes):
                cells = sheet.under(rectangle(corner, size))
                hidden = np.isin(sheet.cells(towns[frame.holds(towns)]), cells).sum()
                hidden += 2 * sheet.is_land.flat[cells].mean() + sheet.on_map.flat[cells].mean()
                costs[corner] = hidden + 0.05 * order
        return self.reserve(min(costs, key=costs.__getitem__), size) if costs else None

    def reserve(self, corner: complex, size: complex) -> complex:
        self._boxes.append(_box(corner, size))
        self.sheet.take(rectangle(corner, size))
        return corner

    def add_scale_bar(self, inks: Inks, panel_opacity: float) -> None:
        if not self._contents.scale_bar:
            return
        sheet, survey = self.sheet, self.sheet.survey
        scale = scale_bar.measure(
            survey.frame, survey.world.radius_km, sheet.em, miles=self._contents.miles
        )
        size = scale_bar.size_of(scale, sheet.em)
        if (corner := self.corner_for(size)) is None:
            raise WorldgenError("This map is too small for a scale bar. Choose a larger width.")
        panel = rectangle(corner, size)
        if survey.at(survey.on_map, panel).any():
            self._scale_bar.append(
                Shape([panel], inks.land, sheet.em / 24, inks.halo, panel_opacity)
            )
        self._scale_bar += scale_bar.draw(scale, corner, sheet.em, inks.land, inks.halo)

    def add_graticule_figures(self, page: Page) -> list[Caption]:
        """Those that have room, for the page to write."""
        survey = self.sheet.survey
        figures = graticule_labels(survey.frame, survey.look, self._border)
        kept = page.fitting(figures if self._contents.graticule else (), self._boxes)
        for left, top, right, bottom in kept.values():
            self.sheet.take(rectangle(complex(left, top), complex(right - left, bottom - top)))
        return list(kept)

    def add_names(self, pictorial: bool) -> None:
        """With the people and the hexes, if they were asked for."""
        contents, places = self._contents, self._places
        others, is_political = list[Feature](), tidy_name(contents.layer) == "political"
        if contents.towns or (is_political and (contents.labels or places)):
            from worldgen.people.society import PEOPLES_KINDS, people_of
            from worldgen.render.people import Settled

            settled = Settled(
                people_of(self.sheet.survey.world, places), self.sheet, pictorial=pictorial
            )
            others += settled.realms() if is_political or settled.shows_borders else ()
            if contents.towns:
                self._over_ground = settled.layers(borders=not is_political)
                others += settled.towns()
            taken = PEOPLES_KINDS if contents.towns else ("realm",)
            places = [place for place in places if place.kind not in taken]
        if contents.labels or places or others:
            self.labels = set_names(self.sheet, pictorial, contents.labels, places, others)
        if contents.hex_km is not None:
            from worldgen.render.people.hex_grid import hex_grid

            self._over_ground["hexes"] = hex_grid(self.sheet, contents.hex_km)

    def drawing(
        self,
        page: Page,
        beneath: dict[str, list[Mark]],
        inks: InkChoice,
        above: dict[str, list[Mark]] | None = None,
    ) -> Drawing:
        names = [mark for label in self.labels for mark in label.marks(inks)]
        layers = beneath | self._over_ground | (above or {})
        layers |= {"names": names, "scale bar": self._scale_bar, "captions": page.texts}
        named = list(dict.fromkeys(label.feature for label in self.labels))
        return Drawing(page.image, page.corner, {k: v for k, v in layers.items() if v}, named)


def _box(corner: complex, size: complex) -> Box:
    return corner.real, corner.imag, corner.real + size.real, corner.imag + size.imag
