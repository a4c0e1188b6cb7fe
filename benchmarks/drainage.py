"""Time depression routing plus accumulation against pyflwdir and fastscapelib, on one thread.

    pip install pyflwdir fastscapelib
    python benchmarks/drainage.py [RESOLUTION]

We route the land of a planet that is 71% sea. Each peer gets a square of as many cells, all land,
cut from the same relief at the same spacing. Building a grid and compiling are not timed.
"""

import sys
from math import isqrt

import fastscapelib
import numpy as np
import pyflwdir
from timing import seconds

from worldgen.compute.arrays import Array
from worldgen.compute.threads import thread_limit
from worldgen.sphere.drainage.land import find_land
from worldgen.sphere.drainage.routing import accumulate, route
from worldgen.sphere.geometry import from_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

RADIUS_KM = 6371.0
# How strong each octave is beside the last: the rougher the ground, the more depressions.
RELIEFS = {"smooth": 0.5, "rough": 0.7, "all pits": 1.0}


def ours(grid: Grid, height: Array, sea: Array) -> float:
    return seconds(lambda: accumulate(route(grid, height, find_land(grid, ~sea)), grid.cell_area))


def with_pyflwdir(square: Array) -> float:
    return seconds(lambda: pyflwdir.from_dem(square).upstream_area())


def with_fastscapelib(square: Array) -> float:
    """The fastest of its ways through depressions."""
    grid = fastscapelib.RasterGrid(square.shape, [1.0, 1.0], fastscapelib.NodeStatus.FIXED_VALUE)
    router, height = fastscapelib.SingleFlowRouter, square.astype(float)
    trees = fastscapelib.MSTMethod.KRUSKAL, fastscapelib.MSTMethod.BORUVKA
    methods = [
        [fastscapelib.PFloodSinkResolver(), router()],
        *([router(), fastscapelib.MSTSinkResolver(tree)] for tree in trees),
    ]

    def timed(graph: fastscapelib.FlowGraph) -> float:
        return seconds(lambda: (graph.update_routes(height), graph.accumulate(1.0)))

    return min(timed(fastscapelib.FlowGraph(grid, method)) for method in methods)


def main(resolution: int = 512) -> None:
    grid, noise = Grid(resolution), Noise(1, RADIUS_KM)
    shortest_km = 2 * grid.spacing * RADIUS_KM
    continents = noise.fbm("land", grid.points, 8000, 1000)
    sea = continents < np.quantile(continents, 0.71)
    side = isqrt(int((~sea).sum()))
    degrees = np.degrees((np.arange(side) - side / 2) * grid.spacing)
    places = grid.points, from_lat_lon(*np.meshgrid(degrees, degrees))
    print(f"{side * side:,} land cells")
    for name, gain in RELIEFS.items():
        height, square = (100 + noise.fbm("relief", at, 2000, shortest_km, gain) for at in places)
        own = ours(grid, np.where(sea, 0, height).astype(np.float32), sea)
        print(
            f"{name:<9} {own * 1000:4.0f} ms: {with_pyflwdir(square) / own:.1f} times as fast as "
            f"pyflwdir, {with_fastscapelib(square) / own:.1f} times as fast as fastscapelib"
        )


if __name__ == "__main__":
    with thread_limit(1):
        main(*map(int, sys.argv[1:]))
