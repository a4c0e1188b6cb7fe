"""A scale bar that says where it is true, and is true there."""

from itertools import pairwise
from math import floor, log10
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MILE_KM
from worldgen.raster.frame import Frame
from worldgen.render.cartography.graticule import degrees_text
from worldgen.render.vector.fonts import ITALIC, ROMAN, Font
from worldgen.render.vector.marks import Mark, Shape, Text, level, rectangle
from worldgen.sphere.geometry import great_circle_distance, to_lat_lon

_EVEN = 0.02  # a map whose scale strays less than this has one scale
_LONGEST_EMS, _LONGEST_SHARE = 15, 0.24  # of the map's width
_PARTS = {1: 4, 2: 4, 3: 3, 4: 4, 5: 5}  # of a bar, by its length's first digit
_PARALLEL_STEPS = (1, 2, 5, 10, 15, 30)  # degrees
_METRIC, _IMPERIAL = {"km": 1, "m": 0.001}, {"mi": MILE_KM, "ft": MILE_KM / 5280}
_MOST_PARALLELS = 3
_PADDING_EMS = 0.75


class Bar(NamedTuple):
    label: str  # its latitude, if there are several
    ticks: Array  # pixels from its left end


class ScaleBar(NamedTuple):
    distances: Array  # at each tick
    unit: str
    bars: list[Bar]
    note: str


def measure(frame: Frame, radius_km: float, em: float, *, miles: bool = False) -> ScaleBar:
    """One bar if the scale is even. Otherwise one for each of some parallels, if those are level,
    or else one for the middle of the map."""
    # The cube's middle is a corner of its faces.
    middle = frame.width * (0.375 if frame.projection.name == "cube" else 0.5)
    rows, note = {"": frame.height / 2}, ""
    if not _is_even(frame):
        parallels = _level_parallels(frame, middle)
        rows = parallels or rows
        note = "along the parallels" if parallels else "true across the middle of the map"
    room = min(_LONGEST_EMS * em, _LONGEST_SHARE * frame.width)
    x = np.linspace(-room / 2, room / 2, 401)
    along = {}
    for label, y in rows.items():
        points = frame.points(np.full_like(x, y), middle + x)
        steps = great_circle_distance(points[:, :-1], points[:, 1:]) * radius_km
        if np.isfinite(steps).all():
            along[label] = np.append(0, np.cumsum(steps)) - steps[: x.size // 2].sum()
    if not along:
        raise WorldgenError("This map has a gap in its middle, so it can't have a scale bar.")
    most = min(2 * min(-km[0], km[-1]) for km in along.values())
    units = _IMPERIAL if miles else _METRIC
    unit = next((name for name, km in units.items() if most >= km), [*units][-1])
    most /= units[unit]
    power = 10.0 ** floor(log10(most))
    digit = min(int(most / power), 5)
    distances = np.linspace(0, digit * power, _PARTS[digit] + 1)
    km = distances * units[unit]
    ticks = {label: np.interp(km - km[-1] / 2, row, x) for label, row in along.items()}
    return ScaleBar(distances, unit, [Bar(label, at - at[0]) for label, at in ticks.items()], note)


def _is_even(frame: Frame) -> bool:
    share = np.linspace(0.02, 0.98, 9)
    y, x = share[:, None] * frame.height, share * frame.width
    here = frame.points(y, x)
    moves = ((0, 0.1), (0.1, 0), (0.06, 0.08), (0.06, -0.08))
    steps = np.stack([great_circle_distance(here, frame.points(y + a, x + b)) for a, b in moves])
    return bool(np.all(abs(steps / steps[0, 4, 4] - 1) < _EVEN))


def _level_parallels(frame: Frame, middle: float) -> dict[str, float]:
    """A few round latitudes and their rows, if each row of the map is a parallel."""
    y = np.linspace(0, frame.height, 2001)[1:-1]
    lat, aside = (
        to_lat_lon(frame.points(y, np.full_like(y, x)))[0]
        for x in (middle, middle + frame.width / 9)
    )
    y, lat, aside = (part[np.isfinite(lat + aside)] for part in (y, lat, aside))
    if y.size < 2 or abs(lat - aside).max() > 1e-4 * np.ptp(lat) or np.any(np.diff(lat) >= 0):
        return {}
    for step in _PARALLEL_STEPS:
        shown = [
            each for each in range(-90, 90, step) if lat[-1] < each < lat[0] and abs(each) < 85
        ]
        # North and south share a bar.
        shown = sorted((each for each in shown if each >= 0 or -each not in shown), key=abs)
        if len(shown) <= _MOST_PARALLELS:
            break
    sides = ("", "") if lat[-1] < 0 < lat[0] else ("N", "S")
    return {degrees_text(each, *sides): np.interp(-each, -lat, y) for each in shown}


def size_of(scale: ScaleBar, em: float) -> complex:
    longest = max(bar.ticks[-1] for bar in scale.bars)
    width = max(longest + sum(_margins(scale)) * em, (ITALIC.width(scale.note) + 2) * 0.9 * em)
    return width + 1j * em * (2 + len(scale.bars) + 1.1 * bool(scale.note))


def _figures(scale: ScaleBar) -> tuple[list[str], str]:
    return [f"{figure:,.6g}" for figure in scale.distances], f" {scale.unit}"


def _margins(scale: ScaleBar) -> tuple[float, float]:
    """In ems: room for the latitudes on the left, and the last figure and its unit on the right."""
    figures, unit = _figures(scale)
    left = max(0.9 * ROMAN.width(bar.label) + 0.35 for bar in scale.bars)
    return left + _PADDING_EMS, 0.9 * (
        ROMAN.width(figures[-1]) / 2 + ROMAN.width(unit)
    ) + _PADDING_EMS


def draw(scale: ScaleBar, corner: complex, em: float, ink: str, paper: str) -> list[Mark]:
    """The longest bar is at the top, with the figures over it."""
    size, bars = size_of(scale, em), sorted(scale.bars, key=lambda bar: -bar.ticks[-1])
    before, after = _margins(scale)
    start = corner + (size.real - bars[0].ticks[-1] + (before - after) * em) / 2 + 1.7j * em
    marks: list[Mark] = []

    def write(text: str, place: complex, font: Font = ROMAN) -> None:
        marks.append(Text(text, font, 0.9 * em, level(place), ink))

    texts, unit = _figures(scale)
    is_crowded = np.diff(bars[0].ticks).min() < (ROMAN.width(texts[-1]) + 0.4) * 0.9 * em
    for number in range(0, len(texts) - 1, len(texts) if is_crowded else 1):
        write(texts[number], start + bars[0].ticks[number] - 0.35j * em)
    write(texts[-1] + unit, start + bars[0].ticks[-1] + (0.45 * ROMAN.width(unit) - 0.35j) * em)
    for row, (label, ticks) in enumerate(bars):
        left = start + 1j * row * em
        parts = [rectangle(left + a, b - a + 0.36j * em) for a, b in pairwise(ticks)]
        marks += [Shape(parts[0::2], ink, em / 18, ink), Shape(parts[1::2], ink, em / 18, paper)]
        if label:
            write(label, left - (0.45 * ROMAN.width(label) + 0.35 - 0.48j) * em)
    if scale.note:
        write(scale.note, corner + size.real / 2 + 1j * (size.imag - 0.7 * em), ITALIC)
    return marks
