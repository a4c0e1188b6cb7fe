"""Ranges and highlands where they were drawn. A kind that is drawn nowhere is left to the seed."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.fields.imported import DRAWN_DESERT
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import interpolate
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import DRIFT_GRID, bump
from worldgen.terrain.detail import cell_by_cell, softened
from worldgen.terrain.drawn.paint import Drawn, depth_in
from worldgen.terrain.landforms.mountains import UPLIFT
from worldgen.terrain.patterns import Pattern, Warp, landform_noise

# Yellow that lies only this near to brown is the soft edge of a brush, and so is a mere speck.
HALO_KM, LEAST_HIGHLAND = 250, 0.002  # of the sphere

STROKE_GRID, THINNEST_STROKE = Grid(192), 0.15  # the share of a cell that it must cover
# By the share of the country around it that is mountain, a mark is a speck, a stroke or a massif.
MARKED_KM, AROUND_CELLS, STROKE, MASSIF = (-90, 30), 2.2, (0.02, 0.36), (0.45, 0.9)
SPECK_M, STROKE_M, MASSIF_M = 1400, 2650, 3400
STROKE_FOOT_KM, MASSIF_FOOT_KM = 110, 50  # outside the paint
# A drawn range has a foot all round, so its back is kept this far ahead. That leaves a stroke
# all rim, and gives a massif a plateau for its heart.
STROKE_BACK_KM, MASSIF_BACK_KM = 135, 1500
# Along its line a range swells, higher and wider, and pinches to passes. Spurs leave its sides.
SWELLING, SWELL_SPREAD, SWELL_KM = Pattern("swelling", 2600, 1300, gain=0.7), 0.2, 45
SPURS, SPUR_KM = Pattern("spurs", 800, 400, gain=0.7), 38
# Its foothills are folded ground and outlying ranges, wide in some parts and narrow in others.
FOOTHILL_M, FOOTHILL_KM, FOOTHILL_SPREAD = 620, 330, 0.45  # the last is of a logarithm
FOOTHILLS, WIDEST_FOOTHILLS_KM = Pattern("foothills", 2200, 550), (-720, -400)
OUTLIER_SQUEEZE, OUTLIERS_KM = 0.45, (-720, -120)
# Where highland is drawn round a range, that is its flank, and bears some of its height.
FLANK_KM, FLANK_BLUR_CELLS, FLANKED = 90, 3.5, (0.15, 0.6)
FLANKED_FOOT_KM, FLANKED_M = 70, 450

WORN_BELTS = 0.3  # the share of their height that the seed's belts keep beside drawn ranges
OLD_BELTS_KM = (-900, -1300)  # and they keep this far from them
HIGHLAND_EDGES = Warp("highland edges", 1100, 270, shift_km=65, gain=0.75)
HIGHLAND_BELT_M, HIGHLAND_BELTS = 160, Pattern("highland belts", 1800, 450)
HIGHLAND_LIFT, HIGHLAND_LIFT_SPREAD = 1.5, 0.2
# Highland that is drawn to the shore keeps its height, behind an escarpment.
HIGHLAND_SHOULDER, LEAST_LAND = 0.8, 0.3  # the second is a share of the country around
LOWLAND_LIFT, LOWLAND_SHOULDER = 0.35, 0.5  # the most that green keeps, beside drawn highlands
NARROWEST_SHELF_KM = 45
DESERT = (0.05, 0.5)  # the share of sand in the country around, from none to all desert
_HEIGHTS = ("belt_height", "belt_summit", "range_height")


@stage(
    reads=[fields.DRAWING],
    writes=[fields.DRAWN_RANGE, fields.DRAWN_HIGHLAND, DRAWN_DESERT, fields.DRAWN_KINDS],
    stream="drawn_uplands",
)
def drawn_uplands(noise: Noise, drawing: Array) -> dict[str, Array]:
    """Find the drawing's ranges and highlands."""
    noise = landform_noise(noise)
    depth = depth_in(STROKE_GRID, drawing == Drawn.MOUNTAINS, noise.radius_km, THINNEST_STROKE)
    depth = resample(depth, DRIFT_GRID.n)
    highland = resample(drawing == Drawn.HIGHLAND, DRIFT_GRID.n)
    has_highland = np.mean(highland * (depth < -HALO_KM)) > LEAST_HIGHLAND
    return {
        "drawn_range": depth,
        "drawn_highland": interpolate(highland, HIGHLAND_EDGES(noise)),
        "drawn_desert": softened(resample(drawing == Drawn.DESERT, DRIFT_GRID.n), 1.5),
        "drawn_kinds": np.array([depth.max() > -HALO_KM, has_highland]),
    }


@stage(
    reads=[fields.DRAWN_RANGE, fields.DRAWN_HIGHLAND, DRAWN_DESERT, fields.DRAWN_KINDS, *UPLIFT],
    writes=UPLIFT,
    stream="drawn_ranges",
)
def drawn_ranges(
    noise: Noise,
    drawn_range: Array,
    drawn_highland: Array,
    drawn_desert: Array,
    drawn_kinds: Array,
    **uplift: Array,
) -> dict[str, Array]:
    """Put the drawn ranges in place of those that the plates would raise."""
    has_ranges, has_highlands = drawn_kinds
    uplift |= {name: uplift[name] * _not_desert(drawn_desert) for name in _HEIGHTS}
    noise = landform_noise(noise)
    rugged = HIGHLAND_BELT_M * softened(drawn_highland) * (1 + np.tanh(HIGHLAND_BELTS(noise)))
    if not has_ranges:
        return uplift | {"belt_height": uplift["belt_height"] + rugged}

    flanked = _flanked(drawn_range, drawn_highland)
    beside_km = softened(drawn_range, 1)
    reach_km = FOOTHILL_KM * np.exp(FOOTHILL_SPREAD * FOOTHILLS(noise))
    skirt = smoothstep(beside_km, *WIDEST_FOOTHILLS_KM)
    foothills = FOOTHILL_M * bump(np.minimum(beside_km, 0), reach_km) * skirt * (1 - flanked)
    old = (0 if has_highlands else WORN_BELTS) * smoothstep(beside_km, *OLD_BELTS_KM)
    return {
        "belt_height": uplift["belt_height"] * old + rugged + foothills,
        "belt_summit": uplift["belt_summit"] * old + rugged + foothills,
        "belt_youth": uplift["belt_youth"] * old,
        "belt_across": np.where(old > 0, uplift["belt_across"], beside_km),
        **_range(noise, drawn_range, flanked),
        "range_squeeze": OUTLIER_SQUEEZE * smoothstep(beside_km, *OUTLIERS_KM) * (1 - flanked),
    }


def _not_desert(desert: Array) -> Array:
    """A painted desert is low, so the seed raises nothing there."""
    return 1 - smoothstep(desert, *DESERT)


def _flanked(range_km: Array, highland: Array) -> Array:
    """Whether the nearest range stands in highland, from 0 to 1."""
    flank = bump(range_km + FLANK_KM, FLANK_KM)
    total = softened(flank, FLANK_BLUR_CELLS)
    return smoothstep(softened(flank * highland, FLANK_BLUR_CELLS) / (total + 1e-9), *FLANKED)


def _range(noise: Noise, range_km: Array, flanked: Array) -> dict[str, Array]:
    """The size and place of the nearest range."""
    around = softened(smoothstep(range_km, *MARKED_KM), AROUND_CELLS)
    stroke, massif = smoothstep(around, *STROKE), smoothstep(around, *MASSIF)
    swell = SWELLING(noise).clip(-1, 2) * (1 - massif / 2)
    height = SPECK_M + (STROKE_M - SPECK_M) * stroke + (MASSIF_M - STROKE_M) * massif
    foot_km = STROKE_FOOT_KM + (MASSIF_FOOT_KM - STROKE_FOOT_KM) * massif
    wandering_km = SWELL_KM * swell + SPUR_KM * SPURS(noise)
    # It may widen more than it narrows, or a thin stroke would break.
    foot_km += np.maximum(wandering_km, wandering_km / 4) * (1 - flanked)
    inward_km = softened(range_km, 0.5) + foot_km - FLANKED_FOOT_KM * flanked * (1 - massif)
    height -= FLANKED_M * flanked * (1 - massif)
    back_km = STROKE_BACK_KM + MASSIF_BACK_KM * massif * massif
    return {
        "range_height": height * np.exp(SWELL_SPREAD * swell),
        "range_inward": inward_km,
        "range_width": np.maximum(inward_km, STROKE_FOOT_KM) + back_km,
    }


_STEERED = [fields.INLAND, fields.LIFT, fields.SHOULDER]


@stage(
    reads=[
        fields.DRAWN_ASHORE,
        fields.DRAWN_RANGE,
        fields.DRAWN_HIGHLAND,
        DRAWN_DESERT,
        fields.DRAWN_KINDS,
        *_STEERED,
    ],
    writes=[fields.ASHORE, *_STEERED],
)
def drawn_provinces(
    grid: Grid,
    drawn_ashore: Array,
    drawn_range: Array,
    drawn_highland: Array,
    drawn_desert: Array,
    drawn_kinds: Array,
    inland: Array,
    lift: Array,
    shoulder: Array,
) -> dict[str, Array]:
    """Let the plains rise from the drawn shore, and lift them where highland was drawn."""

    def with_shelf(_points: Array, inland: Array, ashore_km: Array) -> Array:
        return np.maximum(inland, ashore_km + NARROWEST_SHELF_KM)

    high, raised = drawn_highland, HIGHLAND_LIFT + HIGHLAND_LIFT_SPREAD * lift
    if drawn_kinds[1]:
        high = np.maximum(drawn_highland, drawn_range > 0)
        lift = np.minimum(lift, LOWLAND_LIFT * np.tanh(abs(lift) / LOWLAND_LIFT))
        shoulder = shoulder * LOWLAND_SHOULDER
    lift = np.minimum(lift, lift * _not_desert(drawn_desert))
    shoulder = shoulder * _not_desert(drawn_desert)
    # As a share of the land, or the sea would thin it along every coast.
    land = softened(resample(drawn_ashore > 0, DRIFT_GRID.n))
    high = np.minimum(softened(high) / np.maximum(land, LEAST_LAND), 1)
    return {
        "ashore": drawn_ashore,
        "inland": cell_by_cell(grid, with_shelf, inland, drawn_ashore),
        "lift": lift + (raised - lift) * high,
        "shoulder": shoulder + (HIGHLAND_SHOULDER - shoulder) * high,
    }
