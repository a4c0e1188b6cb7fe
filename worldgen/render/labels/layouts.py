"""The ways that a name can be set, and the places where each could go.

Every name lies along an arc, which may be straight. Many arcs are tried at once and given a cost,
by the rules of Imhof's "Positioning names on maps" (1975).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import distance_transform_edt

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.render.labels.sheet import Sheet
from worldgen.render.vector.fonts import Font, needs_shaping
from worldgen.render.vector.marks import evenly

_LEADING, _BASELINE = 1.08, 0.3  # from line to line, and from a line's middle down, in type sizes
_CENTRES, _LIKELY = 48, 100  # tried in an area, and arcs that are then looked at closely
_ANGLES = np.radians([0, *range(-75, 0, 15), *range(15, 76, 15), -88])
_BENDS = np.array([0, -0.3, 0.3, -0.6, 0.6])
# The sides of a point from the best, clockwise from its right, and what each costs.
_SIDES = np.exp(1j * np.radians([-40, 40, 0, -140, 140, 180, -90, 90, -65, 65, -115, 115]))
_SIDE_COSTS = np.array([0, 1.5, 1, 2.5, 3.5, 3, 3, 4, 3.5, 4.5, 4, 5]) / 25


@dataclass(frozen=True)
class Layout:
    lines: tuple[str, ...]
    font: Font
    size: float
    spacing: float = 0  # between letters, as a share of the size
    capitals: bool = False

    @cached_property
    def length(self) -> float:
        lines = (line.upper() if self.capitals else line for line in self.lines)
        widths = (self.font.width(line) + self.spacing * (len(line) - 1) for line in lines)
        return self.size * max(widths)

    @property
    def leading(self) -> float:
        return self.size * (_LEADING + 0.6 * self.spacing)

    @property
    def height(self) -> float:
        return self.size + self.leading * (len(self.lines) - 1)

    @cached_property
    def can_bend(self) -> bool:
        return len(self.lines) == 1 and not needs_shaping(self.lines[0])


class Arcs(NamedTuple):
    """Parabolic arcs. Each array has a value for every arc, or is a scalar for one."""

    middle: Array
    direction: Array  # a unit step along the text
    bend: Array  # the ends lie a quarter of this share of the length below the middle

    def at(self, layout: Layout, along: Array, across: Array) -> Array:
        """Places `(arcs, ...)`, from -0.5 to 0.5 along the text and in pixels below its middle."""
        middle, direction, bend = map(np.ravel, self)
        places = np.empty((middle.size, across.size, along.size), complex)
        _follow_arcs(middle, direction, bend, layout.length, along, across, places)
        return places

    def cells(self, layout: Layout, sheet: Sheet) -> Array:
        """Some of the cells under each, `(arcs, count)`."""
        along = _steps(min(max(int(1.2 * layout.length / sheet.em), 7), 21))
        across = 0.9 * layout.height * _steps(2 * len(layout.lines) + 1)
        return sheet.cells(self.at(layout, along, across)).reshape(self.middle.size, -1)

    def picked(self, index: int | Array) -> "Arcs":
        return Arcs(*(part[index] for part in self))

    def outline(self, layout: Layout, margin: float) -> Array:
        along = np.linspace(-1, 1, 9) * (0.5 + 1.5 * margin / layout.length)
        sides = self.at(layout, along, np.array([-1, 1]) * (layout.height / 2 + margin))[0]
        return np.append(sides[0], sides[1, ::-1])

    def baselines(self, layout: Layout) -> Array:
        """One for each line, and longer than it, so that a name can be edited in place."""
        rows = np.arange(len(layout.lines)) - (len(layout.lines) - 1) / 2
        along = np.linspace(-0.75, 0.75, 41 if self.bend else 2)
        return self.at(layout, along, rows * layout.leading + _BASELINE * layout.size)[0]


class Candidates(NamedTuple):
    arcs: Arcs
    costs: Array  # infinite where the name does not fit


class Suitability:
    """An area, with how well each cell suits its name, from 0 to 1: the deeper inside the better.

    With a `fringe`, in pixels, the name goes along the edge, and leaves the middle to be seen.
    """

    def __init__(self, sheet: Sheet, cells: Array, fringe: float = 0) -> None:
        self.places, pad = sheet.places.take(cells), 1 + int(2 * fringe / sheet.cell)
        rows, columns = np.divmod(cells, sheet.taken.shape[1])
        top, left = rows.min() - pad, columns.min() - pad
        mask = np.zeros((rows.max() + pad + 1 - top, columns.max() + pad + 1 - left), bool)
        mask[rows - top, columns - left] = True
        depth = distance_transform_edt(mask)
        if fringe:
            outside = (distance_transform_edt(~mask) - depth) * sheet.cell / fringe
            merit = np.where(
                outside > 0, 1 - (outside / 2) ** 2, 0.5 + 0.5 / (1 - outside.clip(max=0))
            )
        else:
            merit = np.sqrt(depth / depth.max())
        rows, columns = np.nonzero(merit > 0)
        merit, places = (
            merit[rows, columns],
            sheet.cell * (columns + left + 0.5 + 1j * (rows + top + 0.5)),
        )
        self.merit = np.zeros(sheet.taken.size, np.float32)
        self.merit[sheet.cells(places)] = merit
        # The best place, and others spread evenly over the better part.
        self.best, good = places[merit.argmax()], places[merit > (0.8 if fringe else 0.55)]
        picks = (np.arange(_CENTRES) * (np.sqrt(5) - 1) / 2 % 1 * good.size).astype(int)
        self.centres = np.unique([self.best, *good[picks]])


def within(
    layout: Layout,
    sheet: Sheet,
    area: Suitability,
    ground: Array,
    slant: float,
    most_overrun: float,
) -> Candidates:
    """Across an area, along its middle. `ground` is where the name may run over from it."""
    turns = bool(slant) and len(layout.lines) == 1
    shapes, cost = _shapes(
        slant, turns, turns and layout.can_bend and layout.length > 5 * layout.size
    )
    # A few places along each tell which arcs are worth a closer look.
    offsets = shapes.at(layout, _steps(5), np.zeros(1))[:, 0].T
    sampled = sheet.cells(offsets[..., None] + area.centres)
    merit = (area.merit.take(sampled) - np.float32(9) * sheet.taken.take(sampled)).mean(axis=0)
    excess = (cost[:, None] - merit).ravel()
    likely = np.flatnonzero(
        excess <= np.partition(excess, min(_LIKELY, excess.size) - 1)[:_LIKELY].max()
    )
    shape, centre = np.divmod(
        likely[excess[likely].argsort(kind="stable")[:_LIKELY]], area.centres.size
    )
    arcs, cost = shapes.picked(shape)._replace(middle=area.centres[centre]), cost[shape]
    cells = arcs.cells(layout, sheet)
    merit, overrun = area.merit[cells], 1 - ground.take(cells).mean(axis=1)
    cost += 1 - merit.mean(axis=1) + 3 * overrun + 2 * sheet.lines.take(cells).mean(axis=1)
    is_out = ((merit > 0).mean(axis=1) < 0.7) | (overrun > most_overrun)
    return Candidates(arcs, np.where(is_out | sheet.taken.take(cells).any(axis=1), np.inf, cost))


@cache
def _shapes(slant: float, turns: bool, bends: bool) -> Candidates:
    """The arcs that a name may lie on, about the place 0."""
    angles = _ANGLES[abs(_ANGLES) < 0.6 + 3 * slant] if turns else _ANGLES[:1]
    bend, angle = (part.ravel() for part in np.meshgrid(_BENDS if bends else _BENDS[:1], angles))
    # A sloping name should curve: a straight one looks accidental.
    cost = (1.05 - slant) * (0.3 * abs(angle) + 0.08 * (angle != 0) + 0.12 * abs(bend))
    cost += 0.04 * ((angle != 0) & (bend == 0)) + 0.04 * abs(bend) + 0.05 * (abs(angle) > 1.2)
    return Candidates(Arcs(np.zeros(cost.size, complex), np.exp(1j * angle), bend), cost)


def beside(
    layout: Layout,
    sheet: Sheet,
    shape: Array,
    gap: float,
    ground: Array | None,
    most: float = np.inf,
) -> Candidates:
    """Level, and next to some places. Best all on `ground`, or else on one side of a shore."""
    middle = shape.mean()
    reach = ((shape[:, None] - middle) / _SIDES).real.argmax(axis=0)
    half = (layout.length + 0.8j * layout.height) / 2
    lean = np.clip(1.6 * _SIDES.real, -1, 1), np.clip(1.6 * _SIDES.imag, -1, 1)
    touching = shape[reach] + lean[0] * half.real + 1j * lean[1] * half.imag
    gaps = gap + sheet.em * np.array([0, 0.45])[:, None]
    arcs = _level((touching + gaps * _SIDES).ravel())
    cells = arcs.cells(layout, sheet)
    wet = sheet.is_sea.take(cells).mean(axis=1)
    overrun = (
        2 * np.minimum(wet, 1 - wet) if ground is None else 1 - ground.take(cells).mean(axis=1)
    )
    cost = np.append(_SIDE_COSTS, _SIDE_COSTS + 0.2) + 1.5 * overrun
    cost += 2 * sheet.lines.take(cells).mean(axis=1)
    return Candidates(
        arcs, np.where((cost >= most) | sheet.taken.take(cells).any(axis=1), np.inf, cost)
    )


def over(
    layout: Layout, sheet: Sheet, place: complex, ground: Array, most_overrun: float
) -> Candidates:
    """Level, on a place or as near to it as `ground` allows."""
    steps = _steps(7)
    shift = (steps * layout.length + 1j * steps[:, None] * (layout.height + 2 * sheet.em)).ravel()
    arcs = _level(place + shift)
    cells = arcs.cells(layout, sheet)
    overrun = 1 - ground.take(cells).mean(axis=1)
    is_out = (overrun > most_overrun) | sheet.taken.take(cells).any(axis=1)
    return Candidates(arcs, np.where(is_out, np.inf, 0.08 * abs(shift) / sheet.em + 3 * overrun))


def along(layout: Layout, sheet: Sheet, line: Array) -> Iterator[Candidates]:
    """Beside a river, on the arc that best fits each stretch of it."""
    step = sheet.em / 4
    line, count = evenly(line, step), int(1.25 * layout.length / step) + 3
    if line.size < count:
        return
    stretch = np.lib.stride_tricks.sliding_window_view(line, count)[::2]
    middle = stretch.mean(axis=1, keepdims=True)
    direction = np.exp(0.5j * np.angle(((stretch - middle) ** 2).sum(axis=1, keepdims=True)))
    local = (stretch - middle) / direction / layout.length
    powers = local.real[..., None] ** np.arange(3)
    bend = (np.linalg.pinv(powers) @ local.imag[..., None])[:, 2]
    bend = bend.clip(-0.6, 0.6) * (abs(bend) > 0.06) * layout.can_bend
    offset = (local.imag - bend * local.real**2) * layout.length
    # Prefer the lower course, where the name can't be taken for a tributary's.
    upstream = abs(np.linspace(-0.65, 0.35, len(stretch)))
    for side in (-1, 1):
        bank = side * (side * offset).max(axis=1, keepdims=True)
        clear = side * (0.5 * layout.size + 0.12 * sheet.em)
        arcs = Arcs((middle + 1j * direction * (bank + clear))[:, 0], direction[:, 0], bend[:, 0])
        cells, gap = arcs.cells(layout, sheet), abs(offset - bank).mean(axis=1) / sheet.em
        cost = gap + 0.15 * abs(arcs.bend) + 0.15 * abs(arcs.direction.imag) + 0.3 * upstream
        cost += 0.06 * (side + 1) + 2.5 * sheet.lines.take(cells).mean(axis=1)
        is_out = (sheet.is_dry.take(cells).mean(axis=1) < 0.9) | (gap > 0.7)
        yield Candidates(arcs, np.where(is_out | sheet.taken.take(cells).any(axis=1), np.inf, cost))


@cache
def _steps(count: int) -> Array:
    return np.linspace(-0.5, 0.5, count)


def _level(middles: Array) -> Arcs:
    return Arcs(middles, np.ones_like(middles), np.zeros(middles.size))


@kernel
def _follow_arcs(
    middle: Array,
    direction: Array,
    bend: Array,
    length: float,
    along: Array,
    across: Array,
    places: Array,
) -> None:
    """The loop of `Arcs.at`. It fills `places`, `(arcs, across, along)`, in pixels."""
    for arc in range(middle.size):
        for i in range(along.size):
            slope = 2 * bend[arc] * along[i]
            on_arc = middle[arc] + direction[arc] * length * along[i] * complex(1, slope / 2)
            below = direction[arc] * complex(-slope, 1) * (1 / np.sqrt(1 + slope * slope))
            for k in range(across.size):
                places[arc, k, i] = on_arc + across[k] * below
