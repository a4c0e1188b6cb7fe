"""What a world's pictures ask of its water and its rain. A later one paints over an earlier."""

import numpy as np

from worldgen.compute.arrays import Array, CellValues
from worldgen.core.fields import imported
from worldgen.core.fields.terrain import DRAWING, EDITS, ELEVATION, SPRING_FED
from worldgen.core.stage import stage
from worldgen.sphere.calculus import smooth
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.terrain.drawn.coast import past_lake_shore
from worldgen.terrain.drawn.paint import Drawn
from worldgen.terrain.drawn.params import SketchParams
from worldgen.terrain.drawn.rivers import Courses
from worldgen.terrain.drawn.sketches import DETAILS, sketches_in

SOFT_EDGE_KM, SOFT_EDGE = 70.0, 0.02  # of a desert or a forest; in a region, a share of its size
FRAYED = 0.25  # noise moves that edge by this share of its width


@stage(
    reads=[ELEVATION, DRAWING, EDITS, *DETAILS],
    writes=[SPRING_FED, imported.DRAWN_COURSES, imported.DRAWN_WETNESS],
)
def drawn_waters(
    grid: Grid, sketch: SketchParams, radius_km: float, elevation: CellValues, **pictures: Array
) -> dict[str, Array]:
    """Find the drawn lakes, rivers, deserts and forests. A world may lack a drawing, or edits."""
    lakes, wetness = np.zeros(grid.shape, bool), np.zeros(grid.shape, np.float32)
    noise, sketches = Noise(0, radius_km), sketches_in(pictures)
    for each in sketches:
        if not each.paints.any():
            continue
        kept = resample(each.paints == Drawn.CLEAR, grid.n)
        lakes &= kept > 0.5
        if each.bounds:
            from worldgen.terrain.drawn.inlay import Setting  # which imports SciPy

            setting = Setting(grid, each, radius_km, sketch.coast_freedom_km)
            lakes |= setting.lakes
            edge_km = min(SOFT_EDGE_KM, SOFT_EDGE * setting.region.size_km)
        else:
            lakes |= past_lake_shore(grid, sketch, radius_km, each.paints) > 0
            edge_km = SOFT_EDGE_KM
        wetness *= kept
        for paint, sign in ((Drawn.DESERT, -1), (Drawn.FOREST, 1)):
            if (each.paints == paint).any():
                wetness += sign * _softened(grid, noise, each.paints == paint, edge_km)
    courses = Courses(grid, radius_km, elevation, lakes)
    for each in sketches:
        courses.add(each.rivers)
    wetness = wetness.clip(-1, 1) * (elevation > 0)
    return {"spring_fed": lakes, "drawn_courses": courses.pairs(), "drawn_wetness": wetness}


def _softened(grid: Grid, noise: Noise, shape: Array, edge_km: float) -> CellValues:
    """1 inside a shape, fading to 0 beyond its edge."""
    cell_km = grid.spacing * noise.radius_km
    share = smooth(resample(shape, grid.n), max(edge_km, cell_km / 2) / noise.radius_km)
    edge = (share > 0.01) & (share < 0.99)
    frays = noise.fbm("frays", grid.points[:, edge], 8 * max(edge_km, cell_km), 2 * cell_km)
    share[edge] *= np.exp(FRAYED * frays)
    return (1.8 * share - 0.05).clip(0, 1)
