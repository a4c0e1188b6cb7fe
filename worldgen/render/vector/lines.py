"""Coasts, lakes and rivers as lines."""

from collections import defaultdict

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.render.cartography.survey import Survey
from worldgen.render.vector.marks import Mark, Shape
from worldgen.sphere.geometry import length, normalised

_WIDTH_STEPS = 8  # a river's width is rounded to this share of a pen
_STEP_PIXELS = 4
_MOST_STRETCH = 12  # a step that the projection stretches more than this crosses a cut


def water_lines(survey: Survey, colour: str, shore: float, river: float) -> dict[str, list[Mark]]:
    """`shore` is a width in pens, and `river` multiplies the rivers' own widths."""
    pen, reaches = survey.look.pen, defaultdict[int, list[Array]](list)
    for places, _, widths in survey.rivers:
        steps = np.ceil(widths[:-1] * (_WIDTH_STEPS / pen)).astype(int)
        starts = [0, *((steps[1:] != steps[:-1]).nonzero()[0] + 1).tolist()]
        # Between its own banks a river needs no line.
        is_thin = survey.at(survey.in_fresh, places) < 1
        all_thin = is_thin.all()
        for start, stop in zip(starts, [*starts[1:], steps.size], strict=True):
            part = slice(start, stop + 1)
            reaches[steps[start]] += (
                [places[part]] if all_thin else runs(places[part], is_thin[part])
            )
    return {
        "rivers": [
            Shape(lines, colour, river * pen * steps / _WIDTH_STEPS)
            for steps, lines in sorted(reaches.items())
            if lines
        ],
        "lakes": _strokes(survey.contours(survey.in_fresh), colour, 0.75 * shore * pen),
        "coasts": _strokes(survey.contours(survey.inland), colour, shore * pen),
    }


def on_map(survey: Survey, line: Points) -> list[Array]:
    """The parts of a line on the sphere that a map shows, broken where the map is cut."""
    frame, step = survey.frame, _STEP_PIXELS * survey.frame.pixel
    parts = np.ceil(length(np.diff(line)) / step).clip(1)
    along = np.append(0, np.cumsum(parts))
    places = frame.places(
        normalised(np.stack([np.interp(np.arange(along[-1] + 1), along, axis) for axis in line]))
    )
    jumps = np.append(abs(np.diff(places)) > _MOST_STRETCH * _STEP_PIXELS, False)
    return runs(places, frame.holds(places) & ~jumps)


def runs(line: Array, kept: Array) -> list[Array]:
    """The unbroken parts of a line that are kept."""
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False))
    return [line[start:stop] for start, stop in edges.reshape(-1, 2) if stop - start > 1]


def _strokes(lines: list[Array], colour: str, width: float) -> list[Mark]:
    return [Shape(lines, colour, width)] if lines else []
