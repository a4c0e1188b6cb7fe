"""Choose which names a map has room for, and set each in its best free place."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.gazetteer import Feature
from worldgen.gazetteer.feature import SETTLEMENTS
from worldgen.render.labels.layouts import (
    Arcs,
    Candidates,
    Layout,
    Suitability,
    along,
    beside,
    over,
    within,
)
from worldgen.render.labels.sheet import Sheet
from worldgen.render.labels.signs import DRAWN_RADII, RADII, drawn_sign, plain_sign
from worldgen.render.labels.styles import STYLES, InkChoice, TextStyle
from worldgen.render.labels.subjects import SALT_WATERS, Subject
from worldgen.render.vector.fonts import needs_shaping
from worldgen.render.vector.marks import Mark, Text, circle

_MARGIN = 0.3  # ems kept clear round a name
_TRIED = 10  # of a name's cheapest places, which are checked cell by cell
_FULL_PROMINENCE = 8.0  # times the least size that is named: type grows no more
_CLEAR_PROMINENCE = 1.3
DRAWN_PEAK_EMS = 1.15  # the radius of a named peak, on a map that draws its mountains
_DRAWN_TOWNS_REACH = 0.5  # radians: a wider map has no room for buildings
_CROWD_EMS = 1.0  # towns this near one whose name had no room are taken to have none
_BROAD_RANGE_EMS = 13
_MOST_OVERRUN = 0.05  # of a name, off the ground that it names
_SHRINKING, _SECOND_LINE, _SHORTENED, _OUTSIDE = 0.45, 0.1, 0.18, 0.75  # what each costs

# Each is a layout, what finds the places for it, and a cost for the layout itself.
Choices = Iterator[tuple[Layout, Callable[[], Candidates], float]]


class Label(NamedTuple):
    feature: Feature
    marks: Callable[[InkChoice], list[Mark]]
    outline: Array  # round its text
    place: complex


class Typesetter:
    """On a `pictorial` map, peaks are drawn as mountains, and have no sign or height."""

    def __init__(self, sheet: Sheet, pictorial: bool) -> None:
        self._sheet, self._pictorial, self._styles = sheet, pictorial, STYLES
        self._radii = RADII | ({"peak": DRAWN_PEAK_EMS} if self._pictorial else {})
        self._draws_towns = pictorial and sheet.survey.look.reach < _DRAWN_TOWNS_REACH
        self._radii |= DRAWN_RADII if self._draws_towns else {}
        # By the scale bar, names and signs, without their margins.
        self._inked = sheet.taken & ~sheet.edge
        # The length of the shortest town's name that found no room near each cell.
        self._no_room = np.full(sheet.taken.shape, np.inf, np.float32)

    def labels(self, subjects: list[Subject]) -> list[Label]:
        """The user's own places come first. Of the rest, those that are large for their kind."""
        subjects = [
            each for each in subjects if each.feature.is_users or self._prominence(each) >= 1
        ]
        if self._pictorial:  # such a map shows nothing of the sea floor
            subjects = [each for each in subjects if each.feature.kind != "trench"]
        sheet, labels = self._sheet, list[Label]()
        subjects = [each for each in subjects if not self._is_on_border(each)]
        # Capitals are set in capital letters, unless the realms' names are.
        if any(each.feature.kind == "realm" for each in subjects):
            self._styles = STYLES | {"capital": STYLES["capital"]._replace(capitals=False)}
        subjects.sort(key=self._precedence, reverse=True)
        towns = [each for each in subjects if each.feature.kind in SETTLEMENTS]
        # A name avoids the signs of lesser towns where it can, and otherwise displaces them.
        sheet.discourage(np.array([town.place for town in towns]), RADII["town"] * sheet.em)
        for town in towns:
            # Our own towns are spaced to suit the map, so even a realm's name keeps off them.
            is_spaced = not town.feature.is_users and self._prominence(town) > _CLEAR_PROMINENCE
            if is_spaced or town.feature.kind == "capital":
                sheet.take(self._ring(town))
        for subject in subjects:
            if label := self._label(subject):
                labels.append(label)
        named = {label.feature for label in labels}
        for town in towns:
            if town.feature not in named and self._claim_sign(town):
                marks = partial(self._symbol, town)
                labels.append(Label(town.feature, marks, np.empty(0), town.place))
        return labels

    def _is_on_border(self, subject: Subject) -> bool:
        """Whether the sign of one of our towns would be drawn over the map's border."""
        sheet, feature = self._sheet, subject.feature
        if not sheet.border or feature.is_users or feature.kind not in SETTLEMENTS:
            return False
        inset = sheet.border + sheet.em * self._radii[feature.kind]
        return not sheet.survey.frame.holds(np.array(subject.place), inset)

    def _claim_sign(self, town: Subject) -> bool:
        """Take the room for a town's sign, unless a name or another sign is there."""
        at = self._sheet.disc(town.place, self._sheet.em * self._radii[town.feature.kind])
        if is_free := not self._inked.flat[at].any():
            self._sheet.taken.flat[at] = self._inked.flat[at] = True
        return is_free

    def _prominence(self, subject: Subject) -> float:
        least = STYLES[subject.feature.kind].least * self._sheet.em
        if subject.feature.is_users and subject.feature.kind in SETTLEMENTS:
            return _FULL_PROMINENCE
        return subject.size / least if least else 1

    def _precedence(self, subject: Subject) -> tuple[bool, float, float]:
        rank = STYLES[subject.feature.kind].rank * min(max(self._prominence(subject), 1), 6)
        return subject.feature.is_users, rank, subject.feature.figures.get("population", 0)

    def _label(self, subject: Subject) -> Label | None:
        sheet, feature = self._sheet, subject.feature
        if feature.kind == "peak" and not sheet.is_free(self._ring(subject)):
            return None
        if is_town := feature.kind in SETTLEMENTS:
            # In a crowd most towns have no room, and this spares each its own search.
            if len(feature.name) >= self._no_room.flat[sheet.cells(np.array(subject.place))]:
                return None
            if self._inked.flat[
                sheet.disc(subject.place, sheet.em * self._radii[feature.kind])
            ].any():
                return None
        for layout, arc in islice(_cheapest_first(self._choices(subject)), 4 * _TRIED):
            if sheet.is_free(outline := arc.outline(layout, 0.03 * layout.size)):
                sheet.take(
                    arc.outline(layout, _MARGIN * sheet.em + 0.3 * layout.spacing * layout.size)
                )
                self._inked.flat[sheet.under(outline)] = True
                if feature.kind in RADII:
                    sheet.take(self._ring(subject))
                    self._inked.flat[sheet.under(self._ring(subject))] = True
                marks = partial(self._marks, subject, layout, arc.baselines(layout), outline)
                return Label(feature, marks, outline, subject.place)
        if is_town:
            near = sheet.disc(subject.place, _CROWD_EMS * sheet.em)
            self._no_room.flat[near] = np.minimum(self._no_room.flat[near], len(feature.name) - 2)
        return None

    def _marks(
        self, subject: Subject, layout: Layout, baselines: Array, outline: Array, ink: InkChoice
    ) -> list[Mark]:
        feature, inks, tracking = subject.feature, ink(outline), layout.spacing * layout.size
        colour = getattr(inks, STYLES[feature.kind].ink)
        texts: list[Mark] = []
        for line, baseline in zip(layout.lines, baselines, strict=True):
            is_height = feature.kind == "peak" and line not in feature.name
            size, halo = layout.size * (0.88 if is_height else 1), (inks.halo, inks.halo_opacity)
            texts.append(
                Text(line, layout.font, size, baseline, colour, tracking, *halo, layout.capitals)
            )
        is_signed = feature.kind in SETTLEMENTS or (feature.kind == "peak" and not self._pictorial)
        return texts + (self._symbol(subject, ink) if is_signed else [])

    def _choices(self, subject: Subject) -> Choices:
        sheet, feature = self._sheet, subject.feature
        kind, style, place = feature.kind, self._styles[feature.kind], np.array([subject.place])
        size = sheet.em * np.interp(np.log2(max(self._prominence(subject), 1)), (0, 3), style.sizes)
        if subject.lines:
            for layout, cost in _layouts(feature.name, style, size, sheet.em, most_lines=1):
                for line in subject.lines:
                    yield from (
                        (layout, partial(Candidates, *found), cost)
                        for found in along(layout, sheet, line)
                    )
        elif subject.cells is not None:
            yield from self._in_area(subject, style, size)
        elif kind in RADII or kind in ("cape", "river"):
            gap = sheet.em * max(self._radii.get(kind, 0), RADII.get(kind, 0) + 0.42)
            gap += 0.3 * sheet.em * (self._draws_towns and kind in SETTLEMENTS)
            is_measured = "elevation_m" in feature.figures and not self._pictorial
            heights = (f"{feature.height_m:,.0f} m",) if is_measured else ()
            ground = sheet.is_sea if kind == "cape" else None
            for layout, cost in _layouts(feature.name, style, size, sheet.em, 2 - len(heights)):
                layout = replace(layout, lines=layout.lines + heights, spacing=0)
                find = partial(beside, layout, sheet, place, gap, ground)
                # A capital's name would sooner cross a river than look like a lesser town's.
                yield layout, find, cost * (4 if kind == "capital" else 1) + 0.5 * len(layout.lines)
        else:
            for layout, cost in _layouts(feature.name, style, size, sheet.em):
                yield layout, partial(over, layout, sheet, subject.place, sheet.on_map, 0), cost

    def _in_area(self, subject: Subject, style: TextStyle, size: float) -> Choices:
        sheet, name, kind = self._sheet, subject.feature.name, subject.feature.kind
        assert subject.cells is not None
        # Mountains are not drawn under a name, so a narrow range is named beside it.
        is_narrow = (
            self._pictorial and kind == "range" and subject.size < _BROAD_RANGE_EMS * sheet.em
        )
        area = Suitability(sheet, subject.cells, fringe=0.8 * size * is_narrow)
        is_wet = kind in SALT_WATERS or kind == "archipelago"
        ground = sheet.is_sea if is_wet else sheet.is_lake if kind == "lake" else sheet.is_land
        if kind in ("plain", "plateau", "hills", "forest", "marsh", "desert"):
            ground = ground & ~sheet.is_lake
        wordings = {name: 0.0}
        if not subject.feature.is_users:
            wordings.setdefault(name.replace(" Mountains", " Mts"), _SHORTENED)
        for wording, extra in wordings.items():
            for layout, cost in _layouts(wording, style, size, sheet.em):
                if layout.length * layout.height < 1.5 * subject.size**2 or style.slant == 1:
                    # An archipelago's name must hide none of its islands.
                    most_overrun = 0 if kind == "archipelago" else _MOST_OVERRUN
                    find = partial(within, layout, sheet, area, ground, style.slant, most_overrun)
                    yield layout, find, cost + extra
        small = min(size, 1.1 * sheet.em * style.sizes[0])
        for layout, cost in _layouts(name, style._replace(spacing=0), small, sheet.em):
            if kind in ("island", "lake", "archipelago") and subject.size < 8 * sheet.em:
                around = sheet.is_dry if kind == "lake" else sheet.is_sea
                shape = area.places[~around.flat[subject.cells]]
                if shape.size:
                    find = partial(beside, layout, sheet, shape, 0.3 * sheet.em, around, most=0.6)
                    yield layout, find, cost + _OUTSIDE
            elif kind in SALT_WATERS[1:-1]:
                yield (
                    layout,
                    partial(over, layout, sheet, area.best, ground, 0.02),
                    cost + _OUTSIDE,
                )
            if subject.feature.is_users:
                yield (
                    layout,
                    partial(over, layout, sheet, area.best, ground, 1),
                    cost + 3 * _OUTSIDE,
                )

    def _ring(self, subject: Subject) -> Array:
        return circle(subject.place, self._sheet.em * self._radii[subject.feature.kind])

    def _symbol(self, subject: Subject, ink: InkChoice) -> list[Mark]:
        kind = subject.feature.kind
        sign = drawn_sign if self._draws_towns and kind != "peak" else plain_sign
        # A town that is barely named has a smaller sign.
        scale = (
            np.interp(self._prominence(subject), (1, 4), (0.7, 1))
            if kind in ("capital", "city")
            else 1
        )
        return sign(kind, subject.place, self._sheet.em * float(scale), ink(self._ring(subject)))


def _cheapest_first(choices: Choices) -> Iterator[tuple[Layout, Arcs]]:
    """Best-first search. A layout's own cost is a lower bound, so its places are found lazily."""
    waiting, order = list[tuple[float, int, Layout, Arcs, int]](), count()

    def below(limit: float) -> Iterator[tuple[Layout, Arcs]]:
        while waiting and waiting[0][0] <= limit:
            _, _, layout, arcs, k = heappop(waiting)
            yield layout, arcs.picked(k)

    for layout, find, extra in sorted(choices, key=lambda choice: choice[2]):
        yield from below(extra)
        arcs, costs = find()
        for k in costs.argsort(kind="stable")[:_TRIED].tolist():
            if costs[k] < np.inf:
                heappush(waiting, (costs[k] + extra, next(order), layout, arcs, k))
    yield from below(np.inf)


def _layouts(
    name: str, style: TextStyle, size: float, em: float, most_lines: int = 2
) -> Iterator[tuple[Layout, float]]:
    """A name should be large, on one line, and spread over what it names."""
    font = style.font.with_letters(name + name.upper() * style.capitals)
    if not font.letters.issuperset(name.upper()):  # as in Georgian, which is not capitalised
        font, style = style.font.with_letters(name), style._replace(capitals=False)
    forms: list[tuple[str, ...]] = [(name,)]
    if most_lines > 1 and (breaks := [k for k, letter in enumerate(name) if letter == " "]):
        at = min(breaks, key=lambda k: abs(k - len(name) / 2))
        forms.append((name[:at], name[at + 1 :]))
    tight = 0.08 if style.capitals else 0
    spacings = {tight, *(share * style.spacing for share in (0.3, 0.6, 1) if style.spacing > 0.2)}
    spacings = {0} if needs_shaping(name) else spacings | {style.spacing}
    for smaller in {size, max(0.8 * size, style.sizes[0] * em), style.sizes[0] * em}:
        for spacing in sorted(spacings if smaller == size else spacings & {0, tight}):
            for lines in forms:
                cost = _SHRINKING * (1 - smaller / size) + _SECOND_LINE * (len(lines) - 1)
                if spacing >= tight or needs_shaping(name):
                    yield (
                        Layout(lines, font, smaller, spacing, style.capitals),
                        cost - 0.28 * np.sqrt(spacing),
                    )
