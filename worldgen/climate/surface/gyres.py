"""Wind-driven gyres in a flat sea with linear friction r (Stommel 1948):

r laplacian(psi) + beta d(psi)/dx = curl(wind stress) / density,    for the stream function psi.
"""

import numpy as np

from worldgen.climate.body import EARTH_RADIUS_M
from worldgen.climate.domain import Domain
from worldgen.climate.numerics.transport import Transport
from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input
from worldgen.sphere.regions import label_regions

_BLOCKING_LAND = 0.4  # share of a cell that stops a current
_BOUNDARY_CELLS = 0.15  # the e-folding width of a western boundary current, before the grid's blur
_LEAST_FRICTION = 1e-6  # 1/s
_LEAK = 1e-4  # of the stream function in each sweep, which fixes its level
_SWEEPS = 60


class Gyres:
    """The stream function drifts west and spreads, as a tracer would.

    Each land mass is one unknown. So the stream function is level along a coast, no water crosses
    it, and water can still circle an island or a polar continent.
    """

    def __init__(self, domain: Domain) -> None:
        # Linear currents would flush a small planet's seas in days, so they count as Earth-sized.
        self.radius_m = radius = max(domain.body.radius_m, EARTH_RADIUS_M)
        self._cells = cells = domain.cells
        grid, land = cells.grid, domain.land > _BLOCKING_LAND
        masses, count = label_regions(grid, land.reshape(grid.shape).astype("u1"), diagonal=True)
        self._unknown = np.where(land, masses.ravel(), count + np.arange(grid.size))
        self._count = count + grid.size

        beta = 2 * domain.body.spin / radius
        friction = max(abs(beta) * radius * grid.spacing * _BOUNDARY_CELLS, _LEAST_FRICTION)
        drift = (-beta * np.cos(cells.lat))[None] + 0j
        links = (Transport(cells, drift, friction, radius).links() * cells.area).T
        sources = self._unknown[cells.neighbours.T]
        targets = np.broadcast_to(self._unknown[:, None], sources.shape)
        used = (sources != targets) & (links > 0)
        total = np.bincount(targets[used], links[used], self._count) * (1 + _LEAK)
        self._lifetime = np.divide(1, total, np.zeros(self._count), where=total > 0)
        order = np.argsort(targets[used], kind="stable")
        self._links = (
            flat_input(
                np.searchsorted(targets[used][order], np.arange(self._count + 1)), np.uint32
            ),
            flat_input(sources[used][order], np.uint32),
            flat_input((links * self._lifetime[targets])[used][order]),
        )

    def improved(self, stream: Array, stress: Array) -> Array:
        """A better stream function, `(1, cells)` in m3/s, for a stress over density in m2/s2."""
        cells, cos = self._cells, np.cos(self._cells.lat)
        curl = cells.gradient(stress.imag).real - cells.gradient(stress.real * cos).imag / cos
        forcing = self._totals(-curl / self.radius_m) * self._lifetime
        level = (self._totals(stream) / (self._totals(1) + 1e-30)).astype(np.float32)
        _sweep(*self._links, flat_input(forcing), level)
        return level[self._unknown][None]

    def transport(self, stream: Array) -> Array:
        """m2/s, as vectors."""
        return 1j * self._cells.gradient(stream) / self.radius_m

    def _totals(self, values: Array | float) -> Array:
        return np.bincount(self._unknown, (values * self._cells.area).ravel(), self._count)


@kernel
def _sweep(starts: Array, sources: Array, weights: Array, forcing: Array, level: Array) -> None:
    """Damped Jacobi sweeps on `level`, `(unknowns,)` in m3/s, with a matrix in compressed rows."""
    new = np.empty_like(level)
    for _ in range(_SWEEPS):
        for row in range(level.size):
            total = forcing[row]
            for link in range(starts[row], starts[row + 1]):
                total += weights[link] * level[sources[link]]
            new[row] = total
        for row in range(level.size):
            level[row] += np.float32(0.9) * (new[row] - level[row])
