"""The signs for towns and peaks: plain ones, and buildings as a pen draws them."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.render.labels.styles import Inks
from worldgen.render.vector.marks import Mark, Shape, circle, rectangle

# In ems.
RADII = {
    "capital": 0.42,
    "city": 0.33,
    "port": 0.45,
    "town": 0.26,
    "village": 0.13,
    "castle": 0.42,
    "ruin": 0.32,
    "peak": 0.3,
}
DRAWN_RADII = {
    "capital": 1.1,
    "city": 0.85,
    "port": 0.75,
    "town": 0.6,
    "village": 0.33,
    "castle": 0.7,
    "ruin": 0.6,
}
_TRIANGLE = np.exp(2j * np.pi * np.array([9, 1, 5, 9]) / 12)
_ROOF = "#b0512f"
_HOUSE, _SPIRE, _TOWER, _BROKEN = range(4)
# From the back: each building's shape, middle, width and height, in radii.
_BUILDINGS: dict[str, list[tuple[int, float, float, float]]] = {
    "capital": [
        (_SPIRE, -0.42, 0.26, 0.95),
        (_SPIRE, 0.45, 0.24, 0.8),
        (_TOWER, 0.02, 0.42, 1.2),
        (_TOWER, 0, 1.5, 0.48),
        (_SPIRE, -0.8, 0.3, 0.6),
        (_SPIRE, 0.8, 0.3, 0.6),
    ],
    "city": [
        (_SPIRE, 0.1, 0.3, 1.05),
        (_HOUSE, -0.35, 0.5, 0.68),
        (_TOWER, 0, 1.45, 0.45),
        (_TOWER, -0.75, 0.36, 0.72),
        (_TOWER, 0.75, 0.36, 0.72),
    ],
    "town": [(_SPIRE, 0.05, 0.42, 1.0), (_HOUSE, -0.52, 0.75, 0.5), (_HOUSE, 0.55, 0.7, 0.42)],
    "village": [(_HOUSE, 0, 1.4, 0.75)],
    "castle": [(_TOWER, 0, 1.2, 0.7), (_TOWER, -0.62, 0.5, 1.25), (_TOWER, 0.62, 0.5, 1.25)],
    "ruin": [(_BROKEN, 0.3, 1.2, 0.55), (_BROKEN, -0.5, 0.6, 1.25)],
}
_BUILDINGS["port"] = _BUILDINGS["town"]


def plain_sign(kind: str, place: complex, em: float, inks: Inks) -> list[Mark]:
    radius, pen = em * RADII[kind], em / 13
    if kind == "peak":
        return [Shape([place + radius * _TRIANGLE], inks.halo, 0.5 * pen, inks.land)]
    if kind == "castle":
        keep = place + radius * _outline(_TOWER, 0.8j, 1.4, 1.6)
        return [Shape([keep], inks.halo, 0.5 * pen, inks.land)]
    if kind == "ruin":
        dots = [circle(place + 0.7 * radius * corner, 0.34 * radius) for corner in _TRIANGLE[:3]]
        return [Shape(dots, inks.halo, 0.4 * pen, inks.land)]
    marks: list[Mark] = [Shape([circle(place, radius)], inks.land, 1.1 * pen, inks.halo)]
    if kind == "port":
        marks.append(Shape(_anchor(place, 0.68 * radius), inks.land, 0.9 * pen))
    elif kind != "town":
        share = {"capital": 0.6, "city": 0.35, "village": 1}[kind]
        marks.append(Shape([circle(place, share * radius)], fill=inks.land))
    return marks


def drawn_sign(kind: str, place: complex, em: float, inks: Inks) -> list[Mark]:
    radius, pen, marks = em * DRAWN_RADII[kind], em / 19, list[Mark]()
    foot = place + 0.55j * radius

    def add(outline: Array, fill: str) -> None:
        marks.append(Shape([foot + radius * outline], inks.land, pen, fill))

    for shape, middle, width, height in _BUILDINGS[kind]:
        add(_outline(shape, middle, width, height), inks.halo)
        if shape in (_HOUSE, _SPIRE):
            rise = (0.5 if shape == _HOUSE else 1.5) * width
            add(
                middle
                - 1j * height
                + np.array([-0.62 * width, -1j * rise, 0.62 * width, -0.62 * width]),
                _ROOF,
            )
    if kind in ("capital", "city", "castle"):
        add(np.array([-0.1, -0.1 - 0.2j, -0.29j, 0.1 - 0.2j, 0.1, -0.1]), inks.land)
    if kind == "capital":
        add(0.02 - 1.2j + np.array([0, -0.48j, 0.36 - 0.37j, -0.26j, 0]), _ROOF)
    if kind == "port":
        marks.append(Shape(_anchor(foot + 0.42j * radius, 0.34 * radius), inks.land, 1.2 * pen))
    return [*marks, Shape([foot + radius * np.array([-1.1, 1.1])], inks.land, 1.3 * pen)]


def _outline(shape: int, foot: complex, width: float, height: float) -> Array:
    """A wall that stands on a place: plain, with battlements, or broken off."""
    if shape == _TOWER:
        steps = 2 * max(round(width / 0.3), 1) + 1 if height < 1.5 else 5
        x = np.linspace(-0.5, 0.5, steps + 1).repeat(2)[1:-1]
        top = width * x - 1j * height * (
            1 - (0.2 if height > 1.5 else 0.11 / height) * (np.arange(x.size) // 2 % 2)
        )
    elif shape == _BROKEN:
        top = width * np.linspace(-0.5, 0.5, 6) - 1j * height * np.array(
            [1, 0.95, 0.65, 0.75, 0.4, 0.3]
        )
    else:
        return rectangle(foot - width / 2, complex(width, -height))
    return foot + np.array([-width / 2, *top, width / 2, -width / 2])


def _anchor(place: complex, radius: float) -> list[Array]:
    flukes = 0.85 * np.exp(1j * np.linspace(0.25, np.pi - 0.25, 9)) + 0.1j
    return [
        place + radius * np.array(part)
        for part in ([-1j, 0.95j], [-0.45 - 0.5j, 0.45 - 0.5j], flukes)
    ]
