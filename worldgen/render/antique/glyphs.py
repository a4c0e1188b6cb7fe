"""Mountains, hills and plants as a pen draws them, lit from the left.

Each is about 1 wide, and stands on the place 0.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from worldgen.compute.arrays import Array
from worldgen.render.vector.marks import distances_along, evenly

_VARIANTS = 24


class Glyph(NamedTuple):
    ink: list[Array]  # polygons
    body: Array | None = None  # hides what stands behind
    shadow: Array | None = None


@cache
def glyphs_of(kind: str) -> list[Glyph]:
    rng = np.random.default_rng(list(kind.encode()))
    return [_DRAWINGS[kind](rng) for _ in range(_VARIANTS)]


def stroke(line: Array, *widths: float) -> Array:
    """The outline of a pen's stroke, whose width runs through these values."""
    along = distances_along(line)
    half = np.interp(along, np.linspace(0, along[-1], len(widths)), widths) / 2
    side = 1j * half * np.exp(1j * np.angle(np.gradient(line)))
    return np.concatenate([line + side, (line - side)[::-1]])


def _flank(rng: Generator, top: complex, foot: float) -> Array:
    """Steep below the summit and easing to the plain, with a shoulder or two."""
    out = np.linspace(0, 1, 9)
    drop = out ** rng.uniform(0.78, 0.98)
    drop[1:-1] += rng.normal(0, 0.022, 7)
    shoulder = rng.integers(2, 6)
    drop[shoulder + 1] = drop[shoulder] + rng.uniform(-0.05, 0.06)
    return top.real + (foot - top.real) * out + 1j * top.imag * (1 - drop)


def _mountain(rng: Generator) -> Glyph:
    top = complex(rng.normal(0, 0.04), -rng.uniform(0.5, 0.68))
    left, right = _flank(rng, top, -0.55), _flank(rng, top, 0.55)
    down = np.linspace(0, 1, 6)
    swing = (
        np.array([0, -0.5, 0.7, -0.3, 1, 0.6]) * rng.uniform(0.03, 0.08)
        + rng.normal(0, 0.012, 6) * down
    )
    spur = top + swing + down * (rng.uniform(-0.04, 0.1) - 1.06j * top.imag)
    ink = [
        stroke(left, 0.034, 0.028, 0.008),
        stroke(right, 0.04, 0.045, 0.012),
        stroke(spur, 0.03, 0.024, 0.004),
    ]
    # Hachures fall from the spur across the shaded face.
    for start in evenly(spur, 0.075)[1:-1]:
        reach = np.interp(start.imag + 0.12, np.sort(right.imag), right.real) - start.real
        end = start + reach * rng.uniform(0.6, 0.85) * (1 + 0.55j)
        end = complex(end.real, min(end.imag, 0.03))
        ink.append(stroke(np.array([start, end]), 0.024, 0.004))
    for start in left[rng.choice([2, 3, 4, 5], 2, replace=False)]:
        ink.append(
            stroke(start + np.array([0.02 + 0.03j, 0.01 + 0.09j, -0.04 + 0.15j]), 0.016, 0.003)
        )
    return Glyph(ink, np.concatenate([left[::-1], right, spur[-1:]]), np.append(right, spur[::-1]))


def _hill(rng: Generator) -> Glyph:
    x, height = np.linspace(-0.55, 0.55, 15), rng.uniform(0.24, 0.36)
    crest = (
        x
        - 1j
        * height
        * abs(np.cos(np.pi * (x / 1.1 + rng.uniform(-0.3, 0.3) * (0.3 - x * x)))) ** 1.5
    )
    ink = [stroke(crest, 0.008, 0.045, 0.06, 0.012)]
    for start in crest[8:12]:
        fall = -start.imag * rng.uniform(0.6, 0.85)
        ink.append(stroke(start + fall * np.array([0.12j, -0.1 + 0.55j, -0.32 + 1j]), 0.036, 0.006))
    return Glyph(ink, crest, np.append(crest[7:], [0.05, 0.1 - 0.5j * height]))


def _tree(rng: Generator) -> Glyph:
    turn = np.linspace(0, 2 * np.pi, 31)
    lobes = 0.39 + 0.08 * abs(np.sin(rng.choice([2.5, 3]) * turn + rng.uniform(0, 3)))
    crown = -0.68j + 1j * lobes * (np.cos(turn) * rng.uniform(0.85, 1) + 1j * np.sin(turn))
    ink = [
        stroke(crown, 0.09, 0.05, 0.05, 0.1, 0.12),
        stroke(np.array([-0.28j, 0.03j]), 0.09, 0.12),
    ]
    shadow = np.append(crown[16:], [-0.1 - 0.45j, 0.14 - 0.6j])
    return Glyph(ink, crown, shadow)


def _conifer(rng: Generator) -> Glyph:
    tiers = np.array(
        [-1.3j, 0.2 - 0.9j, 0.1 - 0.9j, 0.3 - 0.55j, 0.17 - 0.56j, 0.39 - 0.2j, -0.22j]
    )
    right = tiers.real * rng.uniform(0.85, 1.05) + 1j * tiers.imag * rng.uniform(0.88, 1.05)
    left = -right.conj()
    ink = [stroke(left, 0.055), stroke(right, 0.07, 0.11), stroke(np.array([-0.22j, 0.03j]), 0.1)]
    return Glyph(ink, np.append(right, left[::-1]), right)


def _tuft(rng: Generator) -> Glyph:
    leans = np.linspace(-1, 1, rng.integers(3, 5))
    blades = (
        lean * np.array([0.14, 0.2, 0.36]) - 1j * (0.5 - 0.16 * abs(lean)) * np.array([0, 0.55, 1])
        for lean in leans
    )
    return Glyph([stroke(blade, 0.07, 0.015) for blade in blades])


def _reeds(rng: Generator) -> Glyph:
    ripples = (
        np.linspace(-half, half, 3) + rng.normal(0, 0.08) + drop
        for half, drop in ((0.6, 0.05j), (0.33, 0.22j))
    )
    return Glyph(_tuft(rng).ink + [stroke(ripple, 0.02, 0.06, 0.02) for ripple in ripples])


def _dune(rng: Generator) -> Glyph:
    x = np.linspace(-0.5, 0.5, 11)
    crest = x - 1j * rng.uniform(0.08, 0.15) * np.exp(
        -(((x - 0.1) / np.where(x < 0.1, 0.33, 0.17)) ** 2)
    )
    grains = rng.normal(0.15, 0.2, 9) + 1j * rng.uniform(0, 0.2, 9)
    dots = [stroke(grain + np.array([0, 0.032]), 0.032) for grain in grains]
    return Glyph([stroke(crest, 0.004, 0.024, 0.034, 0.004), *dots])


_DRAWINGS: dict[str, Callable[[Generator], Glyph]] = {
    "mountain": _mountain,
    "hill": _hill,
    "tree": _tree,
    "conifer": _conifer,
    "tuft": _tuft,
    "reeds": _reeds,
    "dune": _dune,
}
