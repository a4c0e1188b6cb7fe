"""Where mountains stand: on the thick crust of old belts, and behind today's fronts."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import CONTINENTAL_KM, METRES_PER_KM_OF_CRUST
from worldgen.terrain.detail import softened
from worldgen.terrain.patterns import Pattern, landform_noise

EDGE_BLUR_CELLS, AGE_BLUR_CELLS, BULK_BLUR_CELLS = 0.6, 1.2, 1.5

PLANED_ROOT_KM = 1.2  # a belt with no more root than this has been worn flat
SLUMPING_MYR = 120  # a belt's youth falls by 1/e in this time
LOW_HILL_M = 20  # keeps ratios of heights finite on a plain

CORDILLERA_M, COLLISION_M = 3400.0, 5300.0
CORDILLERA_ACTIVITY, COLLISION_ACTIVITY = (0.03, 0.5), (0.1, 0.75)  # from no range to a full one
# Weak crust and a long front make a range high, and spread it into a plateau.
WEAKNESS, WEAK, LONG_FRONT = Pattern("weakness", 5000, 1200), (-0.4, 1.4), (0.25, 0.95)
USUAL_HEIGHT, WEAK_EXTRA = 0.82, 0.3  # shares of the full height
CORDILLERA_WEAK_EXTRA = 0.15  # little, so that it stays high where it is narrow
SHORT_FRONT_HEIGHT, LONG_FRONT_EXTRA = 0.7, 0.35
NARROWEST_KM, CORDILLERA_SPREAD_KM, COLLISION_SPREAD_KM = 260, 260, 1100
# A cordillera stands back from its trench, and a collision spills over its suture.
SETBACK_KM, SPILL_KM = 100, 190
# A wide range squeezes the crust behind it: the ramps are in km behind it, and km of its width.
SQUEEZE_BEGINS_KM, SQUEEZE_FADES_KM, SQUEEZING_WIDTH_KM = (-200, 50), (1200, 100), (280, 700)


@stage(
    reads=[fields.CONTINENT, fields.THICKNESS, fields.BELT_AGE, fields.FOLD],
    writes=[fields.BELT_HEIGHT, fields.BELT_SUMMIT, fields.BELT_YOUTH, fields.BELT_ACROSS],
)
def belts(continent: Array, thickness: Array, belt_age: Array, fold: Array) -> dict[str, Array]:
    """Raise the thick crust of past collisions, by Airy isostasy."""
    root = np.maximum(thickness - CONTINENTAL_KM - PLANED_ROOT_KM, 0) * continent
    height = softened(root, EDGE_BLUR_CELLS) * METRES_PER_KM_OF_CRUST
    return {
        "belt_height": height,
        "belt_summit": softened(height**2, 2) / (softened(height, 2) + LOW_HILL_M),
        "belt_youth": softened(np.exp(-belt_age / SLUMPING_MYR), AGE_BLUR_CELLS),
        "belt_across": softened(fold, AGE_BLUR_CELLS),
    }


@stage(
    reads=[
        fields.CONTINENT,
        fields.FRONT_OFFSET,
        fields.SUBDUCTION,
        fields.COLLISION,
        fields.FRONT_BULK,
    ],
    writes=[fields.RANGE_HEIGHT, fields.RANGE_INWARD, fields.RANGE_WIDTH, fields.RANGE_SQUEEZE],
    stream="mountains",
)
def active_ranges(
    noise: Noise,
    continent: Array,
    front_offset: Array,
    subduction: Array,
    collision: Array,
    front_bulk: Array,
) -> dict[str, Array]:
    """Lay out the cordilleras and plateaus that converging plates hold up today."""
    colliding = smoothstep(collision, *COLLISION_ACTIVITY)
    coastal = smoothstep(subduction, *CORDILLERA_ACTIVITY)
    weak = WEAKNESS(landform_noise(noise))
    bulk = smoothstep(softened(front_bulk, BULK_BLUR_CELLS), *LONG_FRONT)

    cordillera = CORDILLERA_M * coastal * (1 + CORDILLERA_WEAK_EXTRA * np.tanh(weak))
    plateau = COLLISION_M * colliding * (USUAL_HEIGHT + WEAK_EXTRA * np.tanh(weak))
    height = np.maximum(plateau, cordillera) * softened(continent, EDGE_BLUR_CELLS)
    height *= SHORT_FRONT_HEIGHT + LONG_FRONT_EXTRA * bulk

    inward_km = front_offset - SETBACK_KM + SPILL_KM * colliding
    spread_km = CORDILLERA_SPREAD_KM * coastal + COLLISION_SPREAD_KM * softened(colliding, 2)
    width_km = NARROWEST_KM + spread_km * bulk * smoothstep(weak + colliding, *WEAK)

    behind_km = inward_km - width_km
    squeeze = height / COLLISION_M * smoothstep(behind_km, *SQUEEZE_BEGINS_KM)
    squeeze *= smoothstep(behind_km, *SQUEEZE_FADES_KM)
    return {
        "range_height": height,
        "range_inward": inward_km,
        "range_width": width_km,
        "range_squeeze": squeeze * smoothstep(width_km, *SQUEEZING_WIDTH_KM),
    }
