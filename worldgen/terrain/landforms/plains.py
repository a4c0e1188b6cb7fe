"""A continent's surface without its ranges: shelves, plains, basins and tablelands."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import bump, ice_scour
from worldgen.terrain.detail import cell_by_cell, where_chosen
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise

FAR_OFFSHORE_KM = 900.0  # past the foot of the widest slope
SWELLS, HILLS = Pattern("swell", 900, gain=0.6), Pattern("hills", 320, gain=0.72)

# A plain climbs from the shore, quickly and then slowly: so many metres, over about so many km.
COASTAL_RISE_M, COASTAL_RISE_KM, INLAND_RISE_M, INLAND_RISE_KM = 110, 190, 190, 1300
PLAIN_M_PER_LIFT, PLAIN_SWELL_M = 40, 13
INTERIOR_LIFT, INTERIOR_KM = 0.4, (200, 1600)  # a continent's interior stands higher
SWELL_LIFT = 0.06  # frays a tableland's edge

# Lifted land ramps up to a tableland: slowly at first, and then by so much for each unit of lift.
TABLELAND_M_PER_LIFT, TABLELAND_LIFT, RAMP_LIFT = 570, 0.4, 0.45
TABLELAND_ASHORE_KM = (-100, 330)

SHOULDER_M, ESCARPMENT_KM, SHOULDER_BACK_KM = 600, (0, 170), (900, 200)  # from the shore
ESCARPMENT_SWAY_KM = 30

# Near the shore, swells and hills make bays and islands. Ice has cut polar ones deeper.
SHORE_ZONE_KM, SHORE_SWELL_M, SHORE_HILL_M, FJORD_ROUGHNESS = 300, 14, 12, 4.0
LOWLAND_HILL_M, HILL_PER_UPLAND_M = 3.5, 0.06
# A tableland is level but for its massifs, which stand on its swells.
LEVEL_TOP, MASSIF_SWELL, MASSIF_ROUGHNESS, MASSIF_SHARE = 0.4, (0.2, 2.4), 2.2, 0.35


@stage(
    reads=[fields.INLAND, fields.ASHORE, fields.LIFT, fields.SHOULDER, fields.ROUGHNESS],
    writes=[fields.PLAIN_HEIGHT],
    stream="plains",
)
def plains(
    grid: Grid,
    noise: Noise,
    inland: Array,
    ashore: Array,
    lift: Array,
    shoulder: Array,
    roughness: Array,
) -> Array:
    """Raise the land from its shelf to plains, escarpments and tablelands."""
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)

    def surface(
        points: Array, inland: Array, ashore_km: Array, lift: Array, shoulder: Array, rough: Array
    ) -> Array:
        swell, hills = SWELLS(noise, points, finest), HILLS(noise, points, finest)
        lift = lift + INTERIOR_LIFT * smoothstep(inland, *INTERIOR_KM) + SWELL_LIFT * swell
        upland = _tableland(ashore_km, lift) + _escarpment(ashore_km, shoulder, swell)
        plain = _lowland(ashore_km, lift, swell)
        plain += _bays(ashore_km, swell, hills) * (rough + FJORD_ROUGHNESS * ice_scour(points))
        massif = smoothstep(swell * np.sqrt(rough), *MASSIF_SWELL)
        hill_m = HILL_PER_UPLAND_M * upland * (LEVEL_TOP + MASSIF_ROUGHNESS * massif)
        upland *= 1 + MASSIF_SHARE * massif
        return plain + upland + hills * rough * (LOWLAND_HILL_M + hill_m)

    def height(points: Array, inland: Array, *provinces: Array) -> Array:
        return where_chosen(inland > -FAR_OFFSHORE_KM, surface, points, inland, *provinces)

    return cell_by_cell(grid, height, inland, ashore, lift, shoulder, roughness)


def _lowland(ashore_km: Array, lift: Array, swell: Array) -> Array:
    coastal = COASTAL_RISE_M * np.tanh(ashore_km / COASTAL_RISE_KM)
    inland = INLAND_RISE_M * np.tanh(ashore_km / INLAND_RISE_KM)
    return coastal + inland + PLAIN_M_PER_LIFT * lift + PLAIN_SWELL_M * swell


def _bays(ashore_km: Array, swell: Array, hills: Array) -> Array:
    return bump(ashore_km, SHORE_ZONE_KM) * (SHORE_SWELL_M * swell + SHORE_HILL_M * hills)


def _tableland(ashore_km: Array, lift: Array) -> Array:
    above = lift - TABLELAND_LIFT
    ramp = (above + np.sqrt(above * above + RAMP_LIFT**2)) / 2
    return TABLELAND_M_PER_LIFT * ramp * smoothstep(ashore_km, *TABLELAND_ASHORE_KM)


def _escarpment(ashore_km: Array, shoulder: Array, swell: Array) -> Array:
    face = smoothstep(ashore_km + ESCARPMENT_SWAY_KM * swell, *ESCARPMENT_KM)
    return SHOULDER_M * shoulder * face * smoothstep(ashore_km, *SHOULDER_BACK_KM)
