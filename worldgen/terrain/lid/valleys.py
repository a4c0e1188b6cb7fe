"""Valley networks: the dry beds of rivers that ran on a lid's oldest ground, as on Mars.

They are a few km wide and 10 to 20 km apart (Hynek, Beach and Hoke 2010), so the cells hold their
courses but not their depth. Only pixels finer than the cells show them.
"""

from statistics import NormalDist

import numpy as np

from worldgen.compute.arrays import CellValues, Indices, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.sphere.geometry import normalised
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.noise.fractal import Noise

# Half of the width of a valley that drains 1,000 km2, and its growth with the area.
HALF_WIDTH_KM, WIDTH_EXPONENT, WALL_SLOPE = 1.4, 0.25, 0.11
WIDEST_CELLS, JITTER_CELLS, WANDER_CELLS = 0.2, 0.22, 0.1
VISIBLE_CELLS = (0.6, 0.25)  # the pixels over which they fade in
DISTRICT_KM = (1800.0, 200.0)  # the sizes of the patches that had rain
ICY_LATITUDES = (0.72, 0.88)  # as sines; ground ice has since smoothed them away


class Valleys:
    def __init__(
        self, noise: Noise, downstream: Indices, area_km2: CellValues, fraction: float
    ) -> None:
        self._noise, self._grid = noise, (grid := Grid(downstream.shape[-1]))
        self._edge = NormalDist().inv_cdf(min(max(1 - fraction, 1e-4), 1 - 1e-4))
        self._downstream = flat_input(downstream, np.int32)
        jitter = np.random.default_rng([noise.seed, *b"valleys"]).uniform(-1, 1, (3, grid.size))
        self._nodes = normalised(grid.points.reshape(3, -1) + JITTER_CELLS * grid.spacing * jitter)
        # A valley starts from nothing, and gains its own cell's water on the way to the next.
        own_km2 = grid.cell_area * noise.radius_km**2
        areas = np.stack([(area_km2 - 1.01 * own_km2).clip(0), area_km2]).reshape(2, -1)
        half_km = HALF_WIDTH_KM * (areas / 1000) ** WIDTH_EXPONENT
        self._half_widths = np.minimum(half_km / noise.radius_km, WIDEST_CELLS * grid.spacing)

    def depth_m(self, points: Points, pixel: float, resurfaced: PointValues) -> PointValues:
        """For pixels of this width in radians. Younger ground has buried them."""
        noise, spacing, flat = self._noise, self._grid.spacing, points.reshape(3, -1)
        depth = np.zeros(flat.shape[1], np.float32)
        if shown := float(smoothstep(np.array(pixel / spacing), *VISIBLE_CELLS)):
            share = smoothstep(noise.fbm("rains", flat, *DISTRICT_KM) - self._edge, -0.5, 0.5)
            share *= smoothstep(abs(flat[2]), *ICY_LATITUDES[::-1]) * (1 - resurfaced.ravel())
            on, cell_km = np.flatnonzero(share), spacing * noise.radius_km
            sizes = 2 * cell_km, max(4 * pixel * noise.radius_km, cell_km / 64)
            bent = noise.warp("valleys", flat[:, on], *sizes, WANDER_CELLS * cell_km)
            network = self._grid.neighbours, self._downstream, self._nodes, self._half_widths
            cells = flat_input(self._grid.cells_of(bent), np.int32)
            cut = _cut(np.array(bent, float, order="C"), cells, 0.7 * pixel, *network)
            depth[on] = shown * share[on] * cut * (WALL_SLOPE * 1000 * noise.radius_km)
        return depth.reshape(points.shape[1:])


@kernel
def _cut(
    points: Points,
    cells: Indices,
    blur: float,
    neighbours: Indices,
    downstream: Indices,
    nodes: Points,
    half_widths: CellValues,
) -> PointValues:
    """The depth of the deepest valley at each point, over the slope of its walls."""
    depth = np.zeros(cells.size)
    for i in range(cells.size):
        for k in range(9):
            cell = cells[i] if k == 8 else neighbours[cells[i], k]
            if cell < 0 or downstream[cell] < 0:
                continue
            below = downstream[cell]
            length, along, away = 0.0, 0.0, 0.0
            for axis in range(3):
                step = nodes[axis, below] - nodes[axis, cell]
                offset = points[axis, i] - nodes[axis, cell]
                length, along, away = length + step**2, along + step * offset, away + offset**2
            share = min(max(along / length, 0.0), 1.0)
            away += share * (share * length - 2 * along)
            half = half_widths[0, cell] + (half_widths[1, cell] - half_widths[0, cell]) * share
            # One that is narrower than a pixel is drawn wider and shallower.
            square = half * half + blur * blur
            inside = max(1 - away / square, 0.0)
            depth[i] = max(depth[i], half * half / np.sqrt(square) * inside**2 * (3 - 2 * inside))
    return depth
