"""The shores of a drawing's seas and lakes, and holding the relief to them."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import DRIFT_GRID, bump
from worldgen.terrain.detail import cell_by_cell, softened, where_chosen
from worldgen.terrain.drawn.paint import Drawn, natural_depth
from worldgen.terrain.drawn.params import SketchParams
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise
from worldgen.terrain.surface.sea_level import keep_shore
from worldgen.terrain.surface.shelves import planed

CRAGS = Pattern("crags", 300, gain=0.65, ridged=True)

# Ground that the landforms put on the wrong side of the shore is bent back, by about this much.
LOW_LAND_M, LOW_LAND_KM = 60, 200  # reached this far ashore
SHOAL_M, BANK_M, BANK_KM = 18, 520, (0, -260)  # on a shelf, and past the crust's edge
BANK_FROM_M, BANK_CRAGS = (-2800, -300), 0.75  # crags make a drowned arc a chain of peaks
BEACH_KM, SHALLOWS_KM = 18, 45  # over which the ground meets the water

# An islet is too small for the plains to raise, so it has hills of its own.
ISLET_M, ISLET_SPREAD = 190, 0.55
ISLET_BLUR_CELLS, ISLET_SHARE = 2.5, (0.5, 0.15)  # of land, around an islet
ISLET_RISE_KM = 60

LAKE_FREEDOM = 0.8  # against the sea's; more would scatter ponds round a lake
LAKE_BASIN_KM, LAKE_BASIN_SAG = 420, 0.5  # the land falls towards a lake, and so feeds it


@stage(reads=[fields.DRAWING], writes=[fields.DRAWN_ASHORE, fields.DRAWN_LAKE])
def drawn_coast(
    grid: Grid, sketch: SketchParams, radius_km: float, drawing: Array
) -> dict[str, Array]:
    """Give the drawn shores natural detail, which is the same for every seed."""
    return {
        "drawn_ashore": past_shore(grid, sketch.coast_freedom_km, radius_km, drawing != Drawn.SEA),
        "drawn_lake": past_lake_shore(grid, sketch, radius_km, drawing),
    }


def past_lake_shore(grid: Grid, sketch: SketchParams, radius_km: float, paint: Array) -> Array:
    return past_shore(grid, LAKE_FREEDOM * sketch.coast_freedom_km, radius_km, paint == Drawn.LAKE)


def past_shore(grid: Grid, freedom_km: float, radius_km: float, shape: Array) -> Array:
    """Kilometres inside a drawn shape, once its shore has gained detail."""
    noise = landform_noise(Noise(0, radius_km))
    # The landforms' km are longer than the user's on a giant planet.
    freedom_km *= min(noise.radius_km / radius_km, 1)
    return natural_depth(grid, shape, freedom_km, noise)


@stage(
    reads=[fields.RAW_HEIGHT, fields.INLAND, fields.DRAWN_ASHORE, fields.DRAWN_LAKE],
    writes=[fields.SHELVED_HEIGHT],
    stream="drawn_shelves",
)
def drawn_shelves(
    grid: Grid,
    noise: Noise,
    raw_height: Array,
    inland: Array,
    drawn_ashore: Array,
    drawn_lake: Array,
) -> Array:
    """Keep the drawn land dry and the drawn sea wet, and plane the shelves."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    land_around = softened(resample(drawn_ashore > 0, DRIFT_GRID.n), ISLET_BLUR_CELLS)

    def hills(points: Array, islet: Array, ashore_km: Array) -> Array:
        height = ISLET_M * np.exp(ISLET_SPREAD * CRAGS(noise, points, finest))
        return height * islet * (1 + np.tanh(ashore_km / ISLET_RISE_KM))

    def held(
        points: Array, raw: Array, inland: Array, ashore_km: Array, lake_km: Array, islet: Array
    ) -> Array:
        dry = ashore_km > 0
        land = _above_zero(raw, LOW_LAND_M * np.tanh(ashore_km / LOW_LAND_KM) + 1)
        land += where_chosen(dry & (islet > 0), hills, points, islet, ashore_km)
        land *= 1 - LAKE_BASIN_SAG * bump(np.minimum(lake_km, 0), LAKE_BASIN_KM)
        bank_m = BANK_M * (1 - BANK_CRAGS * np.tanh(CRAGS(noise, points, finest)))
        bank_m *= smoothstep(inland, *BANK_KM) * smoothstep(raw, *BANK_FROM_M)
        depth = planed(_above_zero(-raw, SHOAL_M + bank_m))
        taper = np.tanh(ashore_km / np.where(dry, np.float32(BEACH_KM), np.float32(SHALLOWS_KM)))
        return keep_shore(np.where(dry, land, depth) * taper, ~dry)

    islet = smoothstep(land_around, *ISLET_SHARE)
    return cell_by_cell(grid, held, raw_height, inland, drawn_ashore, drawn_lake, islet)


def _above_zero(values: Array, at_zero: Array) -> Array:
    """A hyperbola: large values stay, and the rest are pressed above zero with their relief."""
    return (values + np.sqrt(values * values + 4 * at_zero * at_zero)) / 2
