"""Lava floods a lid's low ground and old basins. In ice, warm plumes break the crust into chaos."""

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.calculus import smooth
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.terrain.detail import cell_by_cell
from worldgen.terrain.impacts.params import ImpactParams
from worldgen.terrain.lid.crust import lid_noise
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.overprint import overprint
from worldgen.terrain.patterns import Pattern, finest_km
from worldgen.terrain.surface.sea_level import shore

# Lava is too stiff to find one level, so its surface follows this share of the regional height.
FOLLOWING, REGION = 0.62, 0.16  # the last in radians
# Magma rises higher through thin crust. This is its head, in m on Mars, for one deviation.
THIN_CRUST_M = 800.0
VENT_REACH, VENTLESS = 0.045, 2.0  # radians; m of head lost for each that a district stands dry
COVERING_M = 130.0  # this much lava hides the ground under it
SAGGING, SAG_WIDTH = 0.8, 0.15  # the lid sinks by this share of the lava's thickness; in radians
# A young lid's plains have buckled since they were flooded.
BUCKLES, BUCKLE_M = Pattern("buckles", 1500, gain=0.7), 210.0
COLD_SHARE = 0.14  # of that height, on the oldest plains
CHAOS, CHAOS_EDGE, CHAOS_M = Pattern("chaos", 2600, gain=0.74), 0.25, -120.0


@stage(
    reads=[
        fields.CRUST_HEIGHT,
        fields.THIN_CRUST,
        fields.PLUME_HEIGHT,
        fields.PLUME_COVER,
        fields.CHASM_DEPTH,
    ],
    writes=[fields.RAW_HEIGHT, fields.RESURFACED, fields.CRATER_RELIEF],
    stream="resurfacing",
)
def resurfacing(
    grid: Grid,
    seed: int,
    lid: LidParams,
    impacts: ImpactParams,
    gravity_m_s2: float,
    radius_km: float,
    noise: Noise,
    crust_height: CellValues,
    thin_crust: Array,
    plume_height: CellValues,
    plume_cover: CellValues,
    chasm_depth: CellValues,
) -> dict[str, CellValues]:
    """Crater the crust, and bury part of it. Then add the later craters, and the faults."""
    noise, scale = lid_noise(noise), lid.height_scale(gravity_m_s2, radius_km)
    finest = finest_km(grid, noise)
    landforms = overprint(seed, radius_km, gravity_m_s2, impacts, lid)
    if lid.crust == "ice":
        warmth = cell_by_cell(grid, lambda points: CHAOS(noise, points, finest))
        warmth = _top_share(grid, warmth, lid.resurfaced_fraction)
        chaos = fields.RESURFACED.finished(smoothstep(warmth, -CHAOS_EDGE, CHAOS_EDGE))
        marks = landforms.on_grid(chaos)
        height = crust_height + CHAOS_M * chaos + marks
        return {"raw_height": height, "resurfaced": chaos, "crater_relief": marks}

    plume_cover = fields.RESURFACED.finished(plume_cover)
    old_craters, craters = landforms.craters.then_and_now(grid.points, grid.spacing, plume_cover)
    old = crust_height + old_craters
    regional = resample(smooth(old, REGION), thin_crust.shape[-1])
    head = FOLLOWING * regional + scale * THIN_CRUST_M * smooth(thin_crust, REGION)
    below = resample(head, grid.n) - old
    # A lone crater in high ground has no vent under it, however deep it is.
    around = smooth(below, VENT_REACH)
    dry_m = np.maximum(-_top_share(grid, around, lid.resurfaced_fraction), 0)
    below -= np.minimum(VENTLESS * dry_m, np.maximum(below - around, 0))
    lava = np.maximum(_top_share(grid, below, lid.resurfaced_fraction), 0)
    cover = np.maximum(smoothstep(lava, 0, COVERING_M * scale), plume_cover)
    cover = fields.RESURFACED.finished(cover)

    # Where lava has hidden old craters, later ones have none to level.
    flooded = cover != plume_cover
    on_lava = landforms.craters.then_and_now(grid.points[:, flooded], grid.spacing, cover[flooded])
    old_craters[flooded], craters[flooded] = on_lava
    if landforms.lineaments:
        craters += landforms.lineaments.at(grid.points, grid.spacing, cover)[0]
    added = craters - old_craters + plume_height - chasm_depth - SAGGING * smooth(lava, SAG_WIDTH)
    buckle_m = BUCKLE_M * scale * lid.relief * max(lid.youth, COLD_SHARE)

    def buckled(points: Points, height: Array) -> Array:
        return height + buckle_m * BUCKLES(noise, points, finest)

    height = cell_by_cell(grid, buckled, old + lava + added)
    return {"raw_height": height, "resurfaced": cover, "crater_relief": craters}


def _top_share(grid: Grid, values: CellValues, share: float) -> CellValues:
    """The values less a constant, so that this share of the surface is positive."""
    level = shore(grid, values, 1 - share)[0]
    return values - np.float32(level + (1e4 if share == 0 else 0))
