"""A lid's crust is uneven, and floats highest where it is thickest (Airy isostasy).

Lengths are in km on a globe of Mars's size, and heights are for its gravity.
"""

from dataclasses import replace

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.geometry import dot, from_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.detail import cell_by_cell, where_chosen
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.patterns import Pattern, finest_km

LID_RADIUS_KM = 3390.0

# The thin hemisphere is a little the smaller. It has a lobed edge, and a fretted scarp along it.
LOBES, LOBE_SHIFT, LOWLAND_EDGE = Pattern("lobes", 6500, 900, gain=0.5), 0.15, 0.2
LOWLAND_LATITUDES = (25, 55)  # of its middle, north or south
DICHOTOMY_M, SCARP_SHARE, SCARP_WIDTH, FRETTING = 6300.0, 0.46, 0.07, 0.022

SWELLS, SWELL_M = Pattern("swells", 7000, 850, gain=0.62), 520.0
HILLS, HILL_M = Pattern("hills", 520, gain=0.62), 125.0
# Where a young lid is thickest it stands as steep-sided plateaus, crumpled into ridges (tesserae).
# On an old one they have spread into broad domes.
PLATEAUS, PLATEAU_WHERE, PLATEAU_M = Pattern("plateaus", 5200, 500, gain=0.5), (1.5, 2.7), 2300.0
DOME_WHERE, DOME_SHARE = (0.6, 3.6), 0.6
TESSERAE, TESSERA_SHARE = Pattern("tesserae", 330, gain=0.65, ridged=True), 0.13


def lid_noise(noise: Noise) -> Noise:
    return replace(noise, radius_km=LID_RADIUS_KM)


@stage(writes=[fields.CRUST_HEIGHT, fields.THIN_CRUST], stream="lid_crust")
def lid_crust(
    grid: Grid,
    lid: LidParams,
    gravity_m_s2: float,
    radius_km: float,
    rng: np.random.Generator,
    noise: Noise,
) -> dict[str, Array]:
    """Give the lid a low hemisphere, swells and plateaus."""
    noise, scale = lid_noise(noise), lid.height_scale(gravity_m_s2, radius_km)
    finest = finest_km(grid, noise)
    lat = rng.uniform(*LOWLAND_LATITUDES) * rng.choice([-1, 1])
    pole = from_lat_lon(lat, rng.uniform(-180, 180)).astype(np.float32)
    lowland = dot(DRIFT_GRID.points, pole) + LOBE_SHIFT * LOBES(noise) - LOWLAND_EDGE
    swells, young = SWELLS(noise), float(smoothstep(np.array(lid.youth), 0.1, 0.4))

    def tesserae(points: Points) -> Array:
        return TESSERAE(noise, points, finest)

    def height(points: Points, lowland: Array, swells: Array, plateaus: Array) -> Array:
        hills = HILLS(noise, points, finest)
        scarp = smoothstep(lowland + FRETTING * hills, -SCARP_WIDTH, SCARP_WIDTH)
        dome = np.square(np.maximum(0.5 - lowland, 0) / 1.6)  # the thick side rises to its middle
        thinning = SCARP_SHARE * scarp - (1 - SCARP_SHARE) * dome
        plateau = DOME_SHARE * (1 - young) * smoothstep(plateaus, *DOME_WHERE)
        steep = young * smoothstep(plateaus + 0.1 * hills, *PLATEAU_WHERE)
        plateau += steep * (1 + TESSERA_SHARE * where_chosen(steep > 0, tesserae, points))
        uneven = SWELL_M * swells + HILL_M * hills + PLATEAU_M * plateau
        return scale * (lid.relief * uneven - lid.dichotomy * DICHOTOMY_M * thinning)

    thin = lid.dichotomy * DICHOTOMY_M * smoothstep(lowland, -0.35, 0.45)
    thin = thin - lid.relief * SWELL_M * swells
    return {
        "crust_height": cell_by_cell(grid, height, lowland, swells, PLATEAUS(noise)),
        "thin_crust": (thin - thin.mean()) / (thin.std() + 1),
    }
