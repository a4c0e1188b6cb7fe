"""Finite-volume advection and diffusion of a tracer on the climate's cells."""

from copy import copy
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from worldgen.climate.numerics.cells import Cells
from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, kernel
from worldgen.sphere.grid import STEPS, flat_input


class Transport:
    """The operator for one flow (m/s) and diffusivity (m2/s), each `(months, cells)`.

    One month's operator serves any number of months. What leaves one cell enters the next if it
    is `conserving`. Otherwise the flow only advects, and its convergence piles nothing up.
    `opening`, `(8, cells)`, narrows the links.
    """

    def __init__(
        self,
        cells: Cells,
        flow: Array,
        diffusivity: Array | float,
        radius_m: float,
        opening: Array | None = None,
        conserving: bool = False,
    ) -> None:
        self._layout = layout = _ringed_layout(cells)
        self._inflow = np.empty((len(flow), 8, 6 * layout.side**2), np.float32)
        self.outflow = np.empty(flow.shape, np.float32)  # a rate, per second
        widths, half_spans = _ringed_links(cells)
        if opening is not None:
            widths = widths * opening.take(layout.cells, axis=1)
        east, north, mixing = (
            flat_input(part).reshape(flow.shape).take(layout.cells, axis=1)
            for part in (flow.real, flow.imag, np.broadcast_to(diffusivity / radius_m, flow.shape))
        )
        _link(
            east,
            north,
            mixing,
            half_spans,
            widths * np.float32(1 / radius_m),
            layout.places,
            layout.side,
            np.float32(conserving),
            self._inflow,
            self.outflow,
        )

    def relax(self, values: Array, source: Array, decay: Array | float, sweeps: int) -> Array:
        """Move `values` towards the state in which `source` = `decay` values + what is carried off.

        Jacobi sweeps have no preferred direction, so they keep the planet's symmetries.
        """
        result = np.empty(values.shape, np.float32)
        lifetime = np.broadcast_to(1 / (decay + self.outflow), values.shape)
        values, source, lifetime = map(flat_input, (values, source, lifetime))
        _sweep(values, source, lifetime, self._inflow, *self._layout[1:], sweeps, result)
        return result

    def yearly(self) -> Self:
        """The mean of the months' operators."""
        mean = copy(self)
        mean._inflow = self._inflow.mean(axis=0, keepdims=True)
        mean.outflow = self.outflow.mean(axis=0, keepdims=True)
        return mean

    def gain(self, values: Array) -> Array:
        """The rate at which transport changes `values`."""
        arriving = np.empty(values.shape, np.float32)
        zeros, ones = _plain_terms(values.size)
        _sweep(flat_input(values), zeros, ones, self._inflow, *self._layout[1:], 1, arriving)
        return arriving - self.outflow * values

    def links(self) -> Array:
        """The first month's rates of inflow from each neighbour, `(8, cells)`."""
        return self._inflow[0][:, self._layout.places]


@cache
def _plain_terms(size: int) -> tuple[Array, Array]:
    """No source, and a lifetime of 1: with these a sweep just sums what arrives."""
    return flat_input(np.zeros(size)), flat_input(np.ones(size))


class _Layout(NamedTuple):
    """Faces that are ringed by their neighbours, so that a sweep reads at fixed offsets."""

    cells: Array  # at each place
    places: Array  # of each cell
    ring: Array  # the places around the faces
    copied: Array  # and those that they stand for
    side: int


@cache
def _ringed_layout(cells: Cells) -> _Layout:
    ringed = cells.grid.ringed_indices
    inside = np.zeros(ringed.shape, bool)
    inside[:, 1:-1, 1:-1] = True
    ring, places = ~inside & (ringed >= 0), np.flatnonzero(inside)
    places, ring, copied = (
        flat_input(part, np.uint32) for part in (places, np.flatnonzero(ring), places[ringed[ring]])
    )
    return _Layout(
        np.maximum(ringed, 0).ravel().astype(np.intp), places, ring, copied, cells.grid.n + 2
    )


@cache
def _ringed_links(cells: Cells) -> tuple[Array, Array]:
    """Each link's width over its cell's area, `(8, places)`, and half of it, `(8, 4, places)`.

    The half is east and north, as seen from this end and from the other.
    """
    ends = cells.leaving.real, cells.leaving.imag, cells.arriving.real, cells.arriving.imag
    links = cells.conductance / cells.area, np.stack(ends, axis=1) * cells.span[:, None] / 2
    widths, halves = (
        part.astype(np.float32).take(_ringed_layout(cells).cells, axis=-1) for part in links
    )
    return widths, halves


@kernel
def _link(
    east: Array,
    north: Array,
    diffusivity: Array,
    half_span: Array,
    width: Array,
    places: Array,
    side: int,
    conserving: Scalar,
    inflow: Array,
    outflow: Array,
) -> None:
    """Fill `inflow`, `(months, 8, places)`, and `outflow`, `(months, cells)`, both in 1/s.

    The flow and the diffusivity over the radius are `(months, places)` in m/s. `half_span`, in
    radians, and `width`, in 1/m, are as from `_ringed_links`.
    """
    half, first, last = np.float32(0.5), np.uint64(side + 1), np.uint64(east.shape[1] - side - 1)
    leaving = np.empty(east.shape[1], np.float32)
    for month in range(len(outflow)):
        u, v, kappa = east[month], north[month], diffusivity[month]
        for i in range(leaving.size):
            leaving[i] = 0
        for k in range(8):
            step, span, rates = STEPS[k][0] * side + STEPS[k][1], half_span[k], inflow[month, k]
            for i in range(first):
                rates[i] = rates[last + i] = 0
            for i in range(first, last):
                j = np.uint64(np.int64(i) + step)
                away = u[i] * span[0, i] + v[i] * span[1, i] + u[j] * span[2, i] + v[j] * span[3, i]
                # Centred where mixing rules, upwind where the flow does, and never negative.
                mixing = (kappa[i] + kappa[j]) * half
                entering = np.sqrt(mixing * mixing + away * away * half * half) - away * half
                rates[i] = entering * width[k, i]
                leaving[i] += (entering + conserving * away) * width[k, i]
        for cell in range(places.size):
            outflow[month, cell] = leaving[places[cell]]


@kernel
def _sweep(
    values: Array,
    source: Array,
    lifetime: Array,
    inflow: Array,
    places: Array,
    ring: Array,
    copied: Array,
    side: int,
    sweeps: int,
    result: Array,
) -> None:
    """Jacobi sweeps from `values` to `result`, `(months, cells)`.

    `values`, `source` (per second) and `lifetime` (s) are flat, and `inflow` is as `_link` left it.
    """
    months, count = result.shape
    size = inflow.shape[2]
    work = np.zeros((4, size), np.float32)
    old, new, supply, scale = work[0], work[1], work[2], work[3]
    one, row = np.uint64(1), np.uint64(side)
    for month in range(months):
        for cell in range(count):
            at, place = np.uint64(month * count + cell), places[cell]
            old[place], supply[place], scale[place] = values[at], source[at], lifetime[at]
        w = inflow[month % len(inflow)]
        for _ in range(sweeps):
            for k in range(ring.size):
                old[ring[k]] = old[copied[k]]
            for i in range(row + one, np.uint64(size - side - 1)):
                sides = w[0, i] * old[i + one] + w[1, i] * old[i + row]
                sides += w[2, i] * old[i - one] + w[3, i] * old[i - row]
                corners = w[4, i] * old[i + row + one] + w[5, i] * old[i + row - one]
                corners += w[6, i] * old[i - row - one] + w[7, i] * old[i - row + one]
                new[i] = (supply[i] + sides + corners) * scale[i]
            old, new = new, old
        for cell in range(count):
            result[month, cell] = old[places[cell]]
