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
COASTAL_RISE_M, COASTAL_RISE_KM, INLAND_RISE_M, INLAND_RISE_KM = 95, 200, 290, 1300
PLAIN_M_PER_LIFT, PLAIN_SWELL_M = 44, 13
INTERIOR_LIFT, INTERIOR_KM = 0.4, (200, 1600)  # a continent's heart stands higher
SWELL_LIFT = 0.1  # frays a tableland's edge

# Past a threshold of lift, a scarp leads up to a tableland, which goes on rising.
SCARP_M, SCARP_LIFT = 330, (0.58, 1.2)
TABLELAND_M_PER_LIFT, TABLELAND_LIFT, TABLELAND_ASHORE_KM = 460, 0.5, (-120, 420)

SHOULDER_M, ESCARPMENT_KM, SHOULDER_BACK_KM = 600, (0, 170), (900, 200)  # from the shore
ESCARPMENT_SWAY_KM = 30

# Near the shore, swells and hills make bays and islands. Ice has cut polar ones deeper.
SHORE_ZONE_KM, SHORE_SWELL_M, SHORE_HILL_M, FJORD_ROUGHNESS = 300, 17, 15, 3.5
LOWLAND_HILL_M, HILL_PER_UPLAND_M = 3.5, 0.065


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
        return plain + upland + hills * rough * (LOWLAND_HILL_M + HILL_PER_UPLAND_M * upland)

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
    scarp = SCARP_M * smoothstep(lift, *SCARP_LIFT)
    top = TABLELAND_M_PER_LIFT * np.maximum(lift - TABLELAND_LIFT, 0)
    return (scarp + top) * smoothstep(ashore_km, *TABLELAND_ASHORE_KM)


def _escarpment(ashore_km: Array, shoulder: Array, swell: Array) -> Array:
    face = smoothstep(ashore_km + ESCARPMENT_SWAY_KM * swell, *ESCARPMENT_KM)
    return SHOULDER_M * shoulder * face * smoothstep(ashore_km, *SHOULDER_BACK_KM)
