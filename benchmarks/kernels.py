"""Time our noise and our distance transforms against their peers, on one thread.

pip install pyfastnoiselite
python benchmarks/kernels.py [RESOLUTION]
"""

import sys

import numpy as np
from pyfastnoiselite.pyfastnoiselite import FastNoiseLite, FractalType, NoiseType
from scipy import sparse
from timing import seconds

from worldgen.compute.threads import thread_limit
from worldgen.sphere.distance import dijkstra_transform, distance_transform
from worldgen.sphere.geometry import great_circle_distance
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import WAVELENGTH, Noise
from worldgen.sphere.regions import outline

RADIUS_KM, WAVELENGTH_KM = 6371.0, 1000.0


def time_noise(grid: Grid, octaves: int) -> None:
    """At each cell. opensimplex's jitted function is called from a compiled loop."""
    points = grid.points.reshape(3, -1).copy()
    peer = FastNoiseLite(1)
    peer.noise_type = NoiseType.NoiseType_OpenSimplex2
    peer.frequency = WAVELENGTH * RADIUS_KM / WAVELENGTH_KM
    if octaves > 1:
        peer.fractal_type, peer.fractal_octaves = FractalType.FractalType_FBm, octaves

    def fbm(kind: str) -> float:
        noise, shortest_km = Noise(1, RADIUS_KM, kind), WAVELENGTH_KM / 2 ** (octaves - 1)
        return seconds(lambda: noise.fbm("hills", points, WAVELENGTH_KM, shortest_km))

    ours = fbm("simplex")
    print(
        f"noise, {octaves} octaves: {ours / grid.size / octaves * 1e9:.1f} ns a sample, "
        f"{seconds(lambda: peer.gen_from_coords(points)) / ours:.1f} times as fast as "
        f"FastNoiseLite, {fbm('opensimplex') / ours:.1f} times as fast as opensimplex"
    )


def time_distance(grid: Grid) -> None:
    """From the coasts of a planet. Building SciPy's graph is not timed."""
    coasts = outline(grid, Noise(1, RADIUS_KM).fbm("land", grid.points, 8000, 500) > 0.6)
    cells, ways = np.nonzero(grid.neighbours >= 0)
    others, points = grid.neighbours[cells, ways], grid.points.reshape(3, -1)
    steps = great_circle_distance(points[:, cells], points[:, others]).astype(float)
    graph = sparse.csr_array((steps, (cells.astype(np.int32), others)), (grid.size,) * 2)
    options = {"indices": np.flatnonzero(coasts), "min_only": True, "return_predecessors": True}
    peer = seconds(lambda: sparse.csgraph.dijkstra(graph, **options))
    for transform in (distance_transform, dijkstra_transform):
        ours = seconds(lambda transform=transform: transform(grid, coasts))
        print(f"{transform.__name__}: {ours:.2f} s, {peer / ours:.1f} times as fast as SciPy")


if __name__ == "__main__":
    cells = Grid(int(sys.argv[1]) if len(sys.argv) > 1 else 512)
    with thread_limit(1):
        time_noise(cells, 1)
        time_noise(cells, 5)
        time_distance(cells)
