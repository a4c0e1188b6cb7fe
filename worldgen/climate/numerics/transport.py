"""Carry heat, vapour or anything else between the climate's cells, by flow and by mixing."""

from copy import copy
from functools import cache

import numpy as np

from worldgen.climate.numerics.cells import climate_cells
from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, kernel
from worldgen.sphere.grid import flat_input


class Transport:
    """The operator for one flow (m/s) and diffusivity (m2/s), each `(months, cells)`.

    What leaves one cell enters the next if it is `conserving`. Otherwise the flow only advects,
    and its convergence piles nothing up. `opening`, `(8, cells)`, narrows the links.
    """

    def __init__(
        self,
        flow: Array,
        diffusivity: Array | float,
        radius_m: float,
        opening: Array | float = 1.0,
        conserving: bool = False,
    ) -> None:
        cells, (places, _, _) = climate_cells(), _ringed_layout()
        self._inflow = np.zeros((len(flow), 8, _ringed_size()), np.float32)
        self.outflow = np.zeros(flow.shape, np.float32)  # a rate, per second
        _link(
            flat_input(flow.real),
            flat_input(flow.imag),
            flat_input(np.broadcast_to(diffusivity / radius_m, flow.shape)),
            flat_input(cells.neighbours, np.int32),
            _half_spans(),
            flat_input(opening * cells.conductance / (cells.area * radius_m)),
            places,
            np.float32(conserving),
            self._inflow,
            self.outflow,
        )

    def relax(self, values: Array, source: Array, decay: Array | float, sweeps: int) -> Array:
        """Move `values` towards the state in which `source` = `decay` values + what is carried off.

        Jacobi sweeps have no preferred direction, so they keep the planet's symmetries.
        """
        result = np.empty(self.outflow.shape, np.float32)
        values, source, lifetime = map(flat_input, (values, source, 1 / (decay + self.outflow)))
        side = climate_cells().grid.n + 2
        _sweep(values, source, lifetime, self._inflow, *_ringed_layout(), side, sweeps, result)
        return result

    def yearly(self) -> "Transport":
        """The mean of the months' operators."""
        mean = copy(self)
        mean._inflow = self._inflow.mean(axis=0, keepdims=True)
        mean.outflow = self.outflow.mean(axis=0, keepdims=True)
        return mean

    def gain(self, values: Array) -> Array:
        """The rate at which transport changes `values`."""
        rate = 1e-5  # any will do, if it keeps the division in `relax` finite
        arriving = self.relax(values, np.zeros_like(values), rate, 1) * (rate + self.outflow)
        return arriving - self.outflow * values


def _ringed_size() -> int:
    return 6 * (climate_cells().grid.n + 2) ** 2


@cache
def _ringed_layout() -> tuple[Array, Array, Array]:
    """In faces ringed by their neighbours: each cell's place, the rings', and what those copy."""
    ringed = climate_cells().grid.ringed_indices()
    inside = np.zeros(ringed.shape, bool)
    inside[:, 1:-1, 1:-1] = True
    ring, places = ~inside & (ringed >= 0), np.flatnonzero(inside)
    places, ring, copied = (
        flat_input(part, np.uint32) for part in (places, np.flatnonzero(ring), places[ringed[ring]])
    )
    return places, ring, copied


@cache
def _half_spans() -> Array:
    """For each link: half of it, east and north, as seen from this end and from the other."""
    cells = climate_cells()
    ends = cells.leaving.real, cells.leaving.imag, cells.arriving.real, cells.arriving.imag
    return flat_input(np.stack(ends, axis=-1) * cells.span[..., None] / 2)


@kernel
def _link(
    east: Array,
    north: Array,
    diffusivity: Array,
    neighbours: Array,
    half_span: Array,
    width: Array,
    places: Array,
    conserving: Scalar,
    inflow: Array,
    outflow: Array,
) -> None:
    months, count = outflow.shape
    half = np.float32(0.5)
    for month in range(months):
        for k in range(8):
            for cell in range(count):
                link = np.uint64(k * count + cell)
                if width[link] == 0:
                    continue
                i, j = np.uint64(month * count + cell), np.uint64(month * count + neighbours[link])
                at = 4 * (k * count + cell)
                away = east[i] * half_span[np.uint64(at)] + north[i] * half_span[np.uint64(at + 1)]
                away += east[j] * half_span[np.uint64(at + 2)]
                away += north[j] * half_span[np.uint64(at + 3)]
                # Centred where mixing rules, upwind where the flow does, and never negative.
                mixing = (diffusivity[i] + diffusivity[j]) * half
                entering = np.sqrt(mixing * mixing + away * away * half * half) - away * half
                inflow[month, k, places[cell]] = entering * width[link]
                outflow[month, cell] += (entering + conserving * away) * width[link]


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
    months, count = result.shape
    size = inflow.shape[2]
    work = np.zeros((4, size), np.float32)
    old, new, supply, scale = work[0], work[1], work[2], work[3]
    one, row = np.uint64(1), np.uint64(side)
    for month in range(months):
        for cell in range(count):
            at, place = np.uint64(month * count + cell), places[cell]
            old[place], supply[place], scale[place] = values[at], source[at], lifetime[at]
        w = inflow[month]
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
