"""The border, the compass rose and its rhumb lines."""

from itertools import pairwise

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.render.antique.paper import INK, PARCHMENT
from worldgen.render.cartography.survey import Survey
from worldgen.render.vector.fonts import BOLD
from worldgen.render.vector.lines import runs
from worldgen.render.vector.marks import Mark, Shape, Text, circle, evenly, level, rectangle
from worldgen.sphere.geometry import east_north, normalised

BORDER_EMS = 0.75
_BAND_EMS = 4  # the length of each dark or light part of the border


def border(survey: Survey, em: float) -> list[Mark]:
    """A chequered band round a map that fills its rectangle, and a plain line round any other."""
    frame, wide, pen = survey.frame, BORDER_EMS * em, survey.look.pen
    size = complex(frame.width, frame.height)
    if not frame.is_full:
        return [Shape(survey.outline(), INK, 2 * pen)]

    def inset(by: float) -> Array:
        return rectangle(by * (1 + 1j), size - 2 * by * (1 + 1j))

    dark = []
    band = inset(0.72 * wide)
    for start, end in pairwise(band):
        stops = np.linspace(start, end, 2 * round(abs(end - start) / (2 * _BAND_EMS * em)) + 2)
        across = 0.13j * wide * np.exp(1j * np.angle(end - start))
        for first, last in stops.reshape(-1, 2):
            dark.append(np.array([first - across, last - across, last + across, first + across]))
    return [
        Shape([inset(-2 * pen), inset(wide)[::-1]], fill=PARCHMENT),
        Shape([inset(0.14 * wide)], INK, 0.28 * wide),
        Shape([inset(0.56 * wide), inset(wide - pen)], INK, 0.8 * pen),
        Shape(dark, fill=INK),
    ]


def compass_rose(survey: Survey, middle: complex, radius: float) -> list[Mark]:
    north, pen = _north(survey, middle), survey.look.pen
    ticks = north * np.exp(2j * np.pi * np.arange(64) / 64)
    marks: list[Mark] = [
        Shape([circle(middle, 0.62 * radius)], INK, 1.3 * pen, PARCHMENT),
        Shape([circle(middle, 0.54 * radius), circle(middle, 0.33 * radius)], INK, 0.6 * pen),
        Shape([middle + tick * radius * np.array([0.54, 0.62]) for tick in ticks], INK, 0.5 * pen),
    ]
    for points, reach, waist in (
        (ticks[4::8], 0.47, 0.07),
        (ticks[8::16], 0.62, 0.11),
        (ticks[::16], 0.82, 0.11),
    ):
        for side, fill in ((1j, INK), (-1j, PARCHMENT)):
            half = radius * np.array([0, reach, waist * (1 + side), 0])
            marks.append(Shape([middle + point * half for point in points], INK, 0.7 * pen, fill))
    letter = level(middle + 0.97 * radius * north + 0.09j * radius)
    return [*marks, Text("N", BOLD, 0.27 * radius, letter, INK)]


def rhumbs(survey: Survey, middle: complex, open_water: Array) -> list[Mark]:
    """The lines that a sea chart rules from its rose."""
    reach = np.array([0, survey.frame.width + survey.frame.height])
    lines = []
    for bearing in _north(survey, middle) * np.exp(2j * np.pi * np.arange(32) / 32):
        ray = evenly(middle + bearing * reach, 2)
        kept = survey.frame.holds(ray) & survey.at(open_water, ray)
        lines += [run[[0, -1]] for run in runs(ray, kept)]
    return [Shape(lines, INK, 0.5 * survey.look.pen, opacity=0.25)] if lines else []


def _north(survey: Survey, place: complex) -> complex:
    """Its direction on the page."""
    point = survey.points(np.array([place]))
    step = normalised(point + east_north(point)[1] * survey.look.pixel)
    return np.exp(1j * np.angle(survey.frame.places(step)[0] - place))
