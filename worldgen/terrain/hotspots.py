"""Volcanoes: chains that plates carry off their hotspots, and lone seamounts."""

import numpy as np

from worldgen.core.fields import terrain as fields
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import Array, length, normalised, random_points, rotate
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise import Noise
from worldgen.sphere.splat import splat
from worldgen.terrain.crust import DRIFT_GRID, landform_noise, ramp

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
    cones, swells = np.zeros((2, *grid.shape), np.float32)
    places = random_points(rng, round(4 * np.pi * radius_km**2 / KM2_PER_SEAMOUNT))
    # They gather in provinces, where the mantle has been warm.
    warmth = ramp(noise.fbm("provinces", places, 4000, 1000), -0.3, 1.5)
    heights = np.minimum(rng.exponential(120 + 900 * warmth**2), 3800)
    heights *= ~continent.ravel()[DRIFT_GRID.cells_of(places)]
    splat(grid, cones, places, (28 + heights / 70) / radius_km, heights, CONE)

    for hotspot in random_points(rng, hotspots.count).T:
        plate = drifted_plate.ravel()[DRIFT_GRID.cells_of(hotspot[:, None])[0]]
        places, age = hotspot_track(hotspot, plate_rotation[:, plate], radius_km, rng)
        cells = DRIFT_GRID.cells_of(places)
        # A chain ends where its plate does, and can't be older than the floor beneath it.
        carried = (drifted_plate.ravel()[cells] == plate) & (drifted_age.ravel()[cells] >= age)
        vigour = rng.uniform(0.45, 1.1) * np.logical_and.accumulate(carried)
        vigour *= np.where(continent.ravel()[cells], 0.3, 1)
        youth = np.exp(-age / SINKING_MYR)
        heights = vigour * (3000 + 3900 * youth) * rng.uniform(0.35, 1.1, age.size)
        splat(grid, cones, places, (45 + heights / 75) / radius_km, heights, CONE)
        # Lava joins the volcanoes into a ridge.
        splat(grid, cones, places, np.full(age.size, 150 / radius_km), vigour * 1000, SWELL)
        reach = np.full(age.size, 480 / radius_km)
        splat(grid, swells, places[:, ::4], reach[::4], (vigour * (250 + 900 * youth))[::4], SWELL)
    return cones + swells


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
