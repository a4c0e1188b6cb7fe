"""Volcanoes: chains that plates carry off their hotspots, and lone seamounts."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import length, normalised, random_points, rotate
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.splat import splat
from worldgen.terrain.crust import DRIFT_GRID, landform_noise
from worldgen.terrain.detail import cell_by_cell

CONE = np.linspace(1, 0, 33) ** 1.5
SWELL = np.cos(np.linspace(0, np.pi / 2, 33)) ** 2
SPACING_KM, SINKING_MYR, LONGEST_LIFE_MYR = 75.0, 26.0, 110.0
KM2_PER_SEAMOUNT = 6e4


class HotspotParams(Params):
    """Mantle plumes, which leave chains of islands on the plates that pass over them."""

    count: int = param(22, ge=0, le=500, help="How many there are.")


@stage(
    reads=[fields.DRIFTED_PLATE, fields.PLATE_ROTATION, fields.CONTINENT, fields.DRIFTED_AGE],
    writes=[fields.VOLCANO_HEIGHT],
)
def volcanoes(
    grid: Grid,
    hotspots: HotspotParams,
    rng: np.random.Generator,
    noise: Noise,
    drifted_plate: Array,
    plate_rotation: Array,
    continent: Array,
    drifted_age: Array,
) -> Array:
    noise = landform_noise(noise)
    radius_km = noise.radius_km
    seamounts, seamount_heights = _seamounts(continent, rng, noise)
    places, age, vigour = _chains(
        hotspots.count, drifted_plate, plate_rotation, continent, drifted_age, radius_km, rng
    )
    youth = np.exp(-age / SINKING_MYR)
    heights = vigour * (3000 + 3900 * youth) * rng.uniform(0.35, 1.1, age.size)

    peaks, swells = np.zeros(grid.shape, np.float32), np.zeros(DRIFT_GRID.shape, np.float32)
    splat(grid, peaks, seamounts, (28 + seamount_heights / 70) / radius_km, seamount_heights, CONE)
    splat(grid, peaks, places, (45 + heights / 75) / radius_km, heights, CONE)
    # Lava joins a chain's volcanoes into a ridge, and the plume lifts the floor around it.
    splat(grid, peaks, places, np.full(age.size, 150 / radius_km), 1000 * vigour, SWELL)
    reach = np.full(age.size, 480 / radius_km)
    splat(DRIFT_GRID, swells, places, reach, vigour * (250 + 900 * youth), SWELL)
    return cell_by_cell(grid, lambda _points, peaks, swells: peaks + swells, peaks, swells)


def _seamounts(continent: Array, rng: np.random.Generator, noise: Noise) -> tuple[Array, Array]:
    """Places and heights. They gather in provinces, where the mantle has been warm."""
    places = random_points(rng, round(4 * np.pi * noise.radius_km**2 / KM2_PER_SEAMOUNT))
    places = places[:, ~continent.ravel()[DRIFT_GRID.cells_of(places)]]
    warmth = smoothstep(noise.fbm("provinces", places, 4000, 1000), -0.3, 1.5)
    return places, np.minimum(rng.exponential(120 + 900 * warmth**2), 3800)


def _chains(
    count: int,
    plate: Array,
    rotation: Array,
    continent: Array,
    floor_age: Array,
    radius_km: float,
    rng: np.random.Generator,
) -> tuple[Array, Array, Array]:
    """The place, age and vigour of every hotspot's volcanoes."""
    chains = [np.empty((5, 0))]
    for hotspot in random_points(rng, count).T:
        carrier = plate.take(DRIFT_GRID.cells_of(hotspot[:, None])[0])
        places, age = hotspot_track(hotspot, rotation[:, carrier], radius_km, rng)
        cells = DRIFT_GRID.cells_of(places)
        vigour = rng.uniform(0.45, 1.1) * np.where(continent.take(cells), 0.3, 1)
        # A chain ends where its plate does, and can't be older than the floor beneath it.
        carried = (plate.take(cells) == carrier) & (floor_age.take(cells) >= age)
        chains.append(np.vstack([places, age, vigour])[:, np.logical_and.accumulate(carried)])
    table = np.hstack(chains)
    return table[:3], table[3], table[4]


def hotspot_track(
    hotspot: Array, rotation: Array, radius_km: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Where a hotspot's volcanoes are now, and their ages: each has ridden the plate since."""
    pole, rate = normalised(rotation), length(rotation)
    km_per_myr = max(float(np.linalg.norm(np.cross(rotation, hotspot))) * radius_km, 5)
    age = np.cumsum(np.append(0, rng.gamma(1.5, SPACING_KM / 1.5, 70))) / km_per_myr
    age = age[age <= rng.uniform(0.2, 1) * LONGEST_LIFE_MYR]
    vents = hotspot[:, None] + rng.normal(0, 42 / radius_km, (3, age.size))
    return normalised(rotate(vents, pole, rate * age)), age
