"""The sea floor: thermal subsidence, sediment, abyssal hills, plateaus and island arcs."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import METRES_PER_KM_OF_CRUST, OCEANIC_KM, bump, floor_depth
from worldgen.terrain.detail import cell_by_cell, depth_inside, softened
from worldgen.terrain.patterns import Pattern, Warp, finest_km, landform_noise

ABOVE_COOLING_LAW_M = 50  # tuned, so that the mean depth of the ocean is Earth's
SWELLS, SWELL_M = Pattern("swells", 4200, 900, gain=0.55), 270  # from the mantle's flow
CREST_M, CREST_MYR = 350, 5  # a ridge's crest, which the grid's blur would flatten

# Sediment buries the floor, from 0 to 1: silt near land, and ooze everywhere.
SEDIMENT_M, MOST_BURIED = 1150, 0.95
SILT_REACH_KM, SILTING_MYR, SILT_AT_COAST, OOZE_MYR = 520, (0, 45), 1.25, 900
SILT_TRAP_KM = 500  # a trench traps what would have spread over the floor

# Hills and fracture zones are fresh and steep on a ridge's flanks, and draped further out.
HILLS, CRAGS = Pattern("hills", 420, gain=0.78), Pattern("crags", 520, gain=0.62, ridged=True)
HILL_M, FRACTURE_DEPTH_M = 76, 800.0
OLD_STEEPNESS, FRESH_EXTRA, FRESH_MYR = 0.55, 1.1, 22

# Lava plateaus stand where a pattern, frayed by hills and crags, is high. So do dead arcs.
PLATEAUS, PLATEAU_LOBES = Pattern("plateaus", 4400, 500), Warp("lobes", 2000, 500, shift_km=150)
PLATEAU_M, PLATEAU_WHERE, PLATEAU_MYR = 3000, (1.5, 3.5), (5, 40)
FRAYED_BY_HILLS, FRAYED_BY_CRAGS = 0.05, 0.13
DEAD_ARC_SHARE = 0.8  # of the height at which its crust would float
HIGHEST_PLATEAU_M, TOP_MEAN, TOP_CRAGS = -700, 0.93, 0.04

# Across a trench, in km onto the upper plate: the sinking plate's bulge, the arc, and its base.
TRENCH_ACTIVITY = (0.15, 0.65)
OUTER_RISE_M, OUTER_RISE_KM, OUTER_RISE_WIDTH_KM = 300, -190, 110
ARC_BASE_M, ARC_BASE_KM, ARC_BASE_WIDTH_KM = 900, 260, 220
ARC_CREST_M, ARC_KM, ARC_WIDTH_KM, ARC_SWAY_KM = -80.0, 190.0, 100.0, 10
ARC_CRAG_M, ARC_PER_SWELL = 520, 2.2  # these decide which parts are islands


@stage(
    reads=[
        fields.CONTINENT,
        fields.THICKNESS,
        fields.FRONT_OFFSET,
        fields.SUBDUCTION,
        fields.FLOOR_AGE,
        fields.FRACTURE,
    ],
    writes=[fields.FLOOR_HEIGHT],
    stream="sea_floor",
)
def sea_floor(
    grid: Grid,
    noise: Noise,
    continent: Array,
    thickness: Array,
    front_offset: Array,
    subduction: Array,
    floor_age: Array,
    fracture: Array,
) -> Array:
    """Sink the floor by its age, and add sediment, hills, plateaus and island arcs."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    offshore_km = -depth_inside(continent, noise.radius_km)
    trapped = subduction * bump(front_offset, SILT_TRAP_KM)
    silt = np.exp(-offshore_km.clip(0) / SILT_REACH_KM) * (1 - trapped)
    dead_arcs = softened(np.where(continent, 0, thickness - OCEANIC_KM)) * METRES_PER_KM_OF_CRUST
    swells, lava = SWELL_M * SWELLS(noise), PLATEAUS(noise, PLATEAU_LOBES(noise))

    def height(
        points: Array,
        age: Array,
        fracture: Array,
        silt: Array,
        dead_arcs: Array,
        swells: Array,
        lava: Array,
        offset_km: Array,
        subduction: Array,
    ) -> Array:
        hills, crags = HILLS(noise, points, finest), CRAGS(noise, points, finest)
        floor = _abyss(age, swells, silt, HILL_M * hills + FRACTURE_DEPTH_M * fracture)
        raised = dead_arcs * DEAD_ARC_SHARE + _plateaus(lava, age, hills, crags)
        floor += np.minimum(raised, HIGHEST_PLATEAU_M - floor) * (TOP_MEAN + TOP_CRAGS * crags)

        activity = smoothstep(subduction, *TRENCH_ACTIVITY)
        floor += activity * _trench_flanks(offset_km)
        arc = activity * bump(offset_km - ARC_KM + ARC_SWAY_KM * hills, ARC_WIDTH_KM)
        return floor + arc * (ARC_CREST_M + ARC_CRAG_M * crags + ARC_PER_SWELL * swells - floor)

    coarse_fields = silt, dead_arcs, swells, lava, front_offset, subduction
    return cell_by_cell(grid, height, floor_age, fracture, *coarse_fields)


def _abyss(age: Array, swells: Array, silt: Array, roughness_m: Array) -> Array:
    silted = silt * smoothstep(age, *SILTING_MYR) * SILT_AT_COAST
    buried = np.minimum(silted + age / OOZE_MYR, MOST_BURIED)
    floor = swells - floor_depth(age) + SEDIMENT_M * buried * buried + ABOVE_COOLING_LAW_M
    steepness = OLD_STEEPNESS + FRESH_EXTRA * np.exp(-age / FRESH_MYR)
    return floor + roughness_m * steepness * (1 - buried) + CREST_M * np.exp(-age / CREST_MYR)


def _plateaus(lava: Array, age: Array, hills: Array, crags: Array) -> Array:
    frayed = lava + FRAYED_BY_HILLS * hills + FRAYED_BY_CRAGS * crags
    return PLATEAU_M * smoothstep(frayed, *PLATEAU_WHERE) * smoothstep(age, *PLATEAU_MYR)


def _trench_flanks(offset_km: Array) -> Array:
    outer_rise = OUTER_RISE_M * bump(offset_km - OUTER_RISE_KM, OUTER_RISE_WIDTH_KM)
    return outer_rise + ARC_BASE_M * bump(offset_km - ARC_BASE_KM, ARC_BASE_WIDTH_KM)
