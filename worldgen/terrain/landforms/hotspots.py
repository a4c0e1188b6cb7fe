"""Volcanoes: chains that plates carry off their hotspots, and lone seamounts."""

from functools import partial

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.threads import ahead_of_time
from worldgen.core.fields import terrain as fields
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import length, normalised, random_points, rotate
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.splat import splat
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.detail import cell_by_cell
from worldgen.terrain.patterns import Pattern, landform_noise

# Profiles, from the summit to the rim.
CONE = np.linspace(1, 0, 33) ** 1.5
SWELL = np.cos(np.linspace(0, np.pi / 2, 33)) ** 2

# A chain. Its heights are for a plume of activity 1, and fall from young to old as it sinks.
PLUME_ACTIVITY, THROUGH_CONTINENT = (0.45, 1.1), 0.3
LONGEST_LIFE_MYR, LIFE_SHARE, SINKING_MYR = 110.0, (0.2, 1), 26.0
SPACING_KM, SPACING_EVENNESS = 75.0, 1.5  # the mean and shape of a gamma distribution
MOST_VOLCANOES, SCATTER_KM, SLOWEST_KM_PER_MYR = 70, 42, 5
OLD_VOLCANO_M, YOUNG_EXTRA_M, VOLCANO_SIZES = 3000, 3900, (0.35, 1.1)
VOLCANO_BASE_KM, VOLCANO_M_PER_KM = 45, 75  # its least radius, and how that grows with height
LAVA_RIDGE_M, LAVA_RIDGE_KM = 1000, 150  # joins the volcanoes
OLD_SWELL_M, YOUNG_SWELL_EXTRA_M, SWELL_KM = 250, 900, 480  # the plume lifts the floor around

# Seamounts gather in provinces, where the mantle has been warm.
WARMTH, WARM = Pattern("provinces", 4000, 1000), (-0.3, 1.5)
KM2_PER_SEAMOUNT = 6e4
COLD_SEAMOUNT_M, WARM_EXTRA_M, TALLEST_SEAMOUNT_M = 120, 900, 3800  # the first two are means
SEAMOUNT_BASE_KM, SEAMOUNT_M_PER_KM = 28, 70


class HotspotParams(Params):
    """Mantle plumes, which leave chains of islands on the plates that pass over them."""

    count: int = param(22, ge=0, le=500, help="How many there are.")


@stage(
    reads=[fields.DRIFTED_PLATE, fields.PLATE_ROTATION, fields.CONTINENT, fields.DRIFTED_AGE],
    writes=[fields.VOLCANO_HEIGHT],
    stream="volcanoes",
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
    """Stamp seamounts, and each hotspot's chain of volcanoes on its ridge and swell."""
    noise = landform_noise(noise)
    radius_km = noise.radius_km
    seamounts, peaks, swells = (np.zeros(on.shape, np.float32) for on in (grid, grid, DRIFT_GRID))

    places, heights = _seamounts(continent, rng, noise)
    bases_km = SEAMOUNT_BASE_KM + heights / SEAMOUNT_M_PER_KM
    stamp_seamounts = ahead_of_time(
        partial(splat, grid, seamounts, places, bases_km / radius_km, heights, CONE)
    )

    places, age, activity = _chains(
        hotspots.count, drifted_plate, plate_rotation, continent, drifted_age, radius_km, rng
    )
    youth, sizes = np.exp(-age / SINKING_MYR), rng.uniform(*VOLCANO_SIZES, age.size)
    heights = activity * (OLD_VOLCANO_M + YOUNG_EXTRA_M * youth) * sizes
    bases_km = VOLCANO_BASE_KM + heights / VOLCANO_M_PER_KM
    splat(grid, peaks, places, bases_km / radius_km, heights, CONE)

    ridge, swell = (np.full(age.size, km / radius_km) for km in (LAVA_RIDGE_KM, SWELL_KM))
    splat(grid, peaks, places, ridge, LAVA_RIDGE_M * activity, SWELL)
    heights = activity * (OLD_SWELL_M + YOUNG_SWELL_EXTRA_M * youth)
    splat(DRIFT_GRID, swells, places, swell, heights, SWELL)
    stamp_seamounts()
    return cell_by_cell(
        grid, lambda _, a, b, base: np.maximum(a, b) + base, seamounts, peaks, swells
    )


def _seamounts(continent: Array, rng: np.random.Generator, noise: Noise) -> tuple[Array, Array]:
    """Places and heights."""
    places = random_points(rng, round(4 * np.pi * noise.radius_km**2 / KM2_PER_SEAMOUNT))
    places = places[:, ~continent.ravel()[DRIFT_GRID.cells_of(places)]]
    warmth = smoothstep(WARMTH(noise, places), *WARM)
    heights = rng.exponential(COLD_SEAMOUNT_M + WARM_EXTRA_M * warmth**2)
    return places, np.minimum(heights, TALLEST_SEAMOUNT_M)


def _chains(
    count: int,
    plate: Array,
    rotation: Array,
    continent: Array,
    floor_age: Array,
    radius_km: float,
    rng: np.random.Generator,
) -> tuple[Array, Array, Array]:
    """The place, age and activity of every hotspot's volcanoes."""
    chains = [np.empty((5, 0))]
    for hotspot in random_points(rng, count).T:
        carrier = plate.take(DRIFT_GRID.cells_of(hotspot[:, None])[0])
        places, age = hotspot_track(hotspot, rotation[:, carrier], radius_km, rng)
        cells = DRIFT_GRID.cells_of(places)
        activity = rng.uniform(*PLUME_ACTIVITY) * np.where(
            continent.take(cells), THROUGH_CONTINENT, 1
        )
        # A chain ends where its plate does, and can't be older than the floor beneath it.
        carried = (plate.take(cells) == carrier) & (floor_age.take(cells) >= age)
        chains.append(np.vstack([places, age, activity])[:, np.logical_and.accumulate(carried)])
    table = np.hstack(chains)
    return table[:3], table[3], table[4]


def hotspot_track(
    hotspot: Array, rotation: Array, radius_km: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Where a hotspot's volcanoes are now, and their ages: each has ridden the plate since."""
    pole, rate = normalised(rotation), length(rotation)
    km_per_myr = float(np.linalg.norm(np.cross(rotation, hotspot))) * radius_km
    gaps_km = rng.gamma(SPACING_EVENNESS, SPACING_KM / SPACING_EVENNESS, MOST_VOLCANOES)
    age = np.cumsum(np.append(0, gaps_km)) / max(km_per_myr, SLOWEST_KM_PER_MYR)
    age = age[age <= rng.uniform(*LIFE_SHARE) * LONGEST_LIFE_MYR]
    vents = hotspot[:, None] + rng.normal(0, SCATTER_KM / radius_km, (3, age.size))
    return normalised(rotate(vents, pole, rate * age)), age
