"""A continent's surface without its ranges: shelves, plains, basins and tablelands."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, bump, ice_scour, landform_noise
from worldgen.terrain.detail import cell_by_cell, finest_km, where_chosen

SHELF_KM, WIDEST_SHELF_KM = 110.0, 750.0
FAR_OFFSHORE_KM = 900.0  # past the foot of the widest slope


@stage(reads=[fields.INLAND, fields.ACTIVE_MARGIN, fields.FORELAND], writes=[fields.PLAIN_HEIGHT])
def plains(grid: Grid, noise: Noise, inland: Array, active_margin: Array, foreland: Array) -> Array:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    coarse = noise.warp("provinces", DRIFT_GRID.points, 3000, 700, 170)
    shelf_km = SHELF_KM * np.exp(0.95 * noise.fbm("shelves", coarse, 4500, 1100))
    shelf_km = np.minimum(shelf_km, WIDEST_SHELF_KM) * (1 - active_margin)
    # The mantle lifts some provinces into tablelands, and lets others sag into basins.
    lift = noise.fbm("lift", coarse, 6000, 700, 0.5)
    lift -= 0.8 * foreland * np.maximum(lift, 0)
    # A margin that rifted keeps a raised shoulder, behind an escarpment.
    shoulder = smoothstep(noise.fbm("shoulders", coarse, 3800, 1800), 0.4, 1.8)
    shoulder *= (1 - active_margin) * (1 - foreland)
    rough = np.exp(0.45 * noise.fbm("roughness", coarse, 2200, 500))

    def surface(
        points: Array, inland: Array, shelf_km: Array, lift: Array, shoulder: Array, rough: Array
    ) -> Array:
        swell = noise.fbm("swell", points, 900, finest, 0.6)
        hills = noise.fbm("hills", points, 320, finest, 0.72)
        ashore = inland - shelf_km
        lift = lift + 0.4 * smoothstep(inland, 200, 1600) + 0.1 * swell
        upland = 330 * smoothstep(lift, 0.58, 1.2) + 460 * np.maximum(lift - 0.5, 0)
        upland *= smoothstep(ashore, -120, 420)
        upland += (
            600 * shoulder * smoothstep(ashore + 30 * swell, 0, 170) * smoothstep(ashore, 900, 200)
        )
        plain = 95 * np.tanh(ashore / 200) + 290 * np.tanh(ashore / 1300) + 44 * lift + 13 * swell
        # Ice has cut the polar margins into islands and fjords.
        plain += bump(ashore, 300) * (17 * swell + 15 * hills) * (rough + 3.5 * ice_scour(points))
        return plain + upland + hills * rough * (3.5 + 0.065 * upland)

    def height(points: Array, inland: Array, *provinces: Array) -> Array:
        return where_chosen(inland > -FAR_OFFSHORE_KM, surface, points, inland, *provinces)

    return cell_by_cell(grid, height, inland, shelf_km, lift, shoulder, rough)
