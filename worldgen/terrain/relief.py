"""Continents set into the sea floor: plains, uplands, rifts, shelves, slopes and trenches."""

import numpy as np

from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import resample
from worldgen.sphere.noise import Noise
from worldgen.terrain.crust import DRIFT_GRID, bump, landform_noise, ramp
from worldgen.terrain.detail import cell_by_cell, depth_inside, finest_km, softened

TRENCH_DEPTH_M, TRENCH_WIDTH_KM = 3300.0, 44.0
RIFT_DEPTH_M = 750.0


@stage(
    reads=[
        fields.CONTINENT,
        fields.DRIFTED_AGE,
        fields.TRENCH_OFFSET,
        fields.TRENCH_DISTANCE,
        fields.SUBDUCTION,
        fields.SPREADING,
        fields.PLATE_INTERIOR,
        fields.FLOOR_AGE,
        fields.FLOOR_HEIGHT,
        fields.MOUNTAIN_HEIGHT,
        fields.VOLCANO_HEIGHT,
    ],
    writes=[fields.RAW_HEIGHT, fields.CRUST, fields.CRUST_AGE],
)
def relief(
    grid: Grid,
    noise: Noise,
    continent: Array,
    drifted_age: Array,
    trench_offset: Array,
    trench_distance: Array,
    subduction: Array,
    spreading: Array,
    plate_interior: Array,
    floor_age: Array,
    floor_height: Array,
    mountain_height: Array,
    volcano_height: Array,
) -> tuple[Array, Array, Array]:
    noise = landform_noise(noise)
    finest = finest_km(grid, noise)
    coarse_inland = depth_inside(continent, noise.radius_km)
    active = ramp(subduction, 0.1, 0.5) * ramp(trench_distance, 800, 400)

    # Some margins broke cleanly, and others into blocks and straits.
    broken = ramp(noise.fbm("broken", DRIFT_GRID.points, 6000, 1500), 0, 1.6)

    def ragged(points: Array, inland: Array, broken: Array) -> Array:
        blocks = noise.fbm("margin", points, 1000, finest, 0.55)
        return inland + (22 + 125 * broken * bump(inland, 650)) * blocks

    inland = cell_by_cell(grid, ragged, coarse_inland, broken * (1 - 0.7 * active))
    platform = _platform(grid, noise, inland, coarse_inland, active, spreading, plate_interior)

    def height(
        _points: Array,
        inland: Array,
        active: Array,
        land: Array,
        ranges: Array,
        floor: Array,
        volcanoes: Array,
        offset: Array,
        subduction: Array,
    ) -> Array:
        land = land + ranges * ramp(inland, -60, 150)
        # A steep slope below the shelf's edge, and then a long, gentle rise of sediment.
        offshore = np.maximum(25 - inland, 0) / (125 - 50 * active)
        sunk = 1 - np.exp(-offshore * offshore / (0.35 + offshore))
        surface = land + (floor - land) * sunk + volcanoes * ramp(floor, 0, -4000)
        axis = bump(offset, TRENCH_WIDTH_KM)
        return surface - TRENCH_DEPTH_M * ramp(subduction, 0.2, 0.95) * axis * sunk

    surfaces = platform, mountain_height, floor_height, volcano_height
    trenches = trench_offset, subduction
    raw = cell_by_cell(grid, height, inland, active, *surfaces, *trenches)
    continental = inland > 0
    age = np.where(continental, resample(_continent_age(continent, drifted_age), grid.n), floor_age)
    return raw, continental, age


def _platform(
    grid: Grid,
    noise: Noise,
    inland: Array,
    coarse_inland: Array,
    active: Array,
    spreading: Array,
    plate_interior: Array,
) -> Array:
    """A continent's surface without its ranges, in metres above a nominal sea."""
    finest = finest_km(grid, noise)
    coarse = noise.warp("provinces", DRIFT_GRID.points, 3000, 700, 170)
    shelf_km = (
        70 * np.exp(0.85 * noise.fbm("shelves", coarse, 4500, 1100)).clip(max=7) * (1 - active)
    )
    # The mantle lifts some provinces into tablelands, and lets others sag into basins.
    lift = noise.fbm("lift", coarse, 6000, 700, 0.5) + 0.5 * ramp(coarse_inland, 200, 1600)
    shoulder = ramp(noise.fbm("shoulders", coarse, 3800, 1800), 0.3, 1.7) * (1 - active)
    old_rift = noise.fbm("old rifts", coarse, 11000, 1300, 0.4)
    rifted = ramp(noise.fbm("rifted", coarse, 4200, 2100), 0.75, 1.35)
    # Ice has scoured the polar margins into islands and fjords.
    scoured = ramp(abs(coarse[2]), 0.72, 0.92)
    rough = np.exp(0.45 * noise.fbm("roughness", coarse, 2200, 500))

    def height(
        points: Array,
        inland: Array,
        shelf_km: Array,
        lift: Array,
        shoulder: Array,
        old_rift: Array,
        rifted: Array,
        rough: Array,
        scoured: Array,
        spreading: Array,
        interior: Array,
    ) -> Array:
        swell = noise.fbm("swell", points, 900, finest, 0.6)
        hills = noise.fbm("hills", points, 320, finest, 0.72)
        ashore = inland - shelf_km
        lift = lift + 0.10 * swell
        upland = 300 * ramp(lift, 0.5, 1.1) + 300 * np.maximum(lift - 0.4, 0)
        upland *= ramp(ashore, -120, 420)
        upland += 600 * shoulder * ramp(ashore + 30 * swell, 0, 170) * ramp(ashore, 900, 200)
        plain = 120 * np.tanh(ashore / 200) + 260 * np.tanh(ashore / 1100) + 58 * lift + 20 * swell

        coast = bump(ashore, 320)
        plain += coast * (22 * swell + 16 * hills) * (rough + 3 * scoured)

        off_axis = np.minimum(abs(old_rift + 0.012 * swell) * 10, 3)
        rifts = 0.7 * rifted * _rift_profile(off_axis) + spreading * _rift_profile(3 * interior**2)
        return plain + upland + RIFT_DEPTH_M * rifts + hills * rough * (9 + 0.06 * upland)

    provinces = shelf_km, lift, shoulder, old_rift, rifted, rough, scoured, spreading
    return cell_by_cell(grid, height, inland, *provinces, plate_interior)


def _rift_profile(off_axis: Array) -> Array:
    """A sunken floor between raised shoulders, which end at an `off_axis` of 3."""
    return 0.75 * ramp(off_axis, 3, 0.5) - 1.35 * ramp(off_axis, 0.55, 0.15)


def _continent_age(continent: Array, age: Array) -> Array:
    nearest = distance_transform(DRIFT_GRID, continent).source
    return softened(age.ravel()[nearest])
