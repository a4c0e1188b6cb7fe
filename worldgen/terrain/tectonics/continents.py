"""The continents before they drift, with the eroded belts of still older collisions."""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields.terrain import (
    START_BELT_AGE,
    START_CONTINENT,
    START_FOLD,
    START_THICKNESS,
)
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.geometry import (
    cross,
    dot,
    great_circle_distance,
    normalised,
    random_points,
)
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import (
    CONTINENTAL_KM,
    DRIFT_GRID,
    OCEANIC_KM,
    UNFOLDED_MYR,
)
from worldgen.terrain.patterns import Pattern, Warp, landform_noise
from worldgen.terrain.surface.sea_level import SeaParams, shore

MOST_CONTINENTS = 9  # that a seed picks
# Drowned crust, as shares of the sphere: margins, and what even a landless planet has.
DROWNED_MARGINS, DROWNED_PLATEAUS = 0.245, 0.006

SIZE_SPREADS = (0.15, 0.8)  # of the logarithms of one planet's continents' areas
SHARE_LIMITS = (0.01, 0.999)  # keep a disc from being a point or the whole sphere
LARGEST_LATITUDE_DEG = 14  # a spinning planet turns its largest load towards the equator
# A continent's length over its width: log-normal at this radius in radians, and more below it.
ASPECT_LOG, ASPECT_SPREAD, ASPECT_RADIUS, ASPECT_POWER = 0.42, 0.3, 0.6, 0.6
# Bends and lobes. Their lengths and shifts are in radii of a typical continent.
BEND_LENGTH, BEND_SHIFT, SHORTEST_BEND_KM, BEND_GAIN = 3, 0.17, 600, 0.42
LOBE_LENGTH, LOBE_SHIFT, LOBE_LIMITS_KM, LOBE_GAIN = 1.5, 0.15, (400, 6000), 0.48

CRATON_AREA_KM2 = 1.5e7
SUTURES = Warp("seams", 5000, 1000, shift_km=380, gain=0.4)
SUTURE_YOUTH, YOUNG_SUTURE = Pattern("youth", 6000, 3000), (-0.3, 1.2)
SUTURE_ROOT_KM, SUTURE_WIDTH_KM = 22, 170
OLDEST_SUTURE_MYR, SUTURE_AGES_MYR = 600, 400


class ContinentParams(Params):
    """The continents before they drift."""

    count: int | None = param(
        None, ge=1, le=100, help="How many there are at the start. Unset, the seed picks 1 to 9."
    )
    crust_fraction: float | None = param(
        None,
        ge=0,
        le=1,
        help="Share of the surface that is continental crust. Unset, it suits the sea; "
        "set, sea.water_fraction floods or drains the same continents.",
    )


@stage(
    writes=[START_CONTINENT, START_THICKNESS, START_BELT_AGE, START_FOLD], stream="starting_crust"
)
def starting_crust(
    continents: ContinentParams, sea: SeaParams, rng: np.random.Generator, noise: Noise
) -> dict[str, Array]:
    """Scatter continents of different sizes and shapes."""
    noise = landform_noise(noise)
    share = continents.crust_fraction
    if share is None:
        land = 1 - sea.shaping_fraction
        share = land + DROWNED_MARGINS * land * (1 - land) + DROWNED_PLATEAUS * (1 - land)
    picked = int(rng.integers(1, MOST_CONTINENTS + 1))
    potential = _continent_potential(continents.count or picked, share, rng, noise)
    continent = ~shore(DRIFT_GRID, potential, 1 - share)[1]

    belt, belt_age, fold = old_belts(rng, noise)
    return {
        "start_continent": continent,
        "start_thickness": np.where(continent, CONTINENTAL_KM + belt, OCEANIC_KM),
        "start_belt_age": np.where(continent & (belt > 1), belt_age, UNFOLDED_MYR),
        "start_fold": fold,
    }


def _continent_potential(count: int, share: float, rng: np.random.Generator, noise: Noise) -> Array:
    """A field that is highest at the centres of `count` continents of different sizes."""
    sizes = np.sort(exact.exp(exact.uniform(rng, *SIZE_SPREADS) * exact.normal(rng, count)))[::-1]
    radii = exact.arccos(1 - 2 * np.clip(share, *SHARE_LIMITS) * sizes / sizes.sum())
    centres = _spread_out(radii, rng)
    typical_km = float(radii[count // 2]) * noise.radius_km
    bend_km, shift_km = BEND_LENGTH * typical_km, BEND_SHIFT * typical_km
    points = Warp("shape", bend_km, SHORTEST_BEND_KM, shift_km, BEND_GAIN)(noise)
    depth = np.full(DRIFT_GRID.shape, -np.pi, np.float32)
    for centre, radius in zip(centres.T, radii, strict=True):
        np.maximum(depth, radius - _oval_distance(points, centre, radius, rng), out=depth)
    shortest_km, longest_km = LOBE_LIMITS_KM
    lobes = Pattern("lobes", min(LOBE_LENGTH * typical_km, longest_km), shortest_km, LOBE_GAIN)
    return depth * noise.radius_km / typical_km + LOBE_SHIFT * lobes(noise, points)


def _oval_distance(points: Array, centre: Array, radius: float, rng: np.random.Generator) -> Array:
    """Distance from the centre, shrunk along one axis: small continents are mostly slivers."""
    aspect = ASPECT_LOG + ASPECT_SPREAD * exact.normal(rng)
    aspect = np.clip(
        exact.exp(aspect + ASPECT_POWER * exact.log(ASPECT_RADIUS / radius)), 1, 5
    ).item()
    axis = normalised(cross(centre, random_points(rng, 1)[:, 0]))
    nearness, along = (dot(points, way.astype(np.float32)).clip(-1, 1) for way in (centre, axis))
    lengthwise = np.minimum(along**2 / (1.0001 - nearness**2), 1)
    return exact.arccos(nearness) * np.sqrt(lengthwise / aspect + (1 - lengthwise) * aspect)


def _spread_out(radii: Array, rng: np.random.Generator) -> Array:
    """A centre for each disc, by best-candidate sampling: the farthest from those before it."""
    centres = random_points(rng, radii.size)
    cos, sin = exact.cos_sin(np.radians(LARGEST_LATITUDE_DEG) * exact.normal(rng))
    centres[:, 0] = cos, 0, sin
    for i in range(1, radii.size):
        tries = random_points(rng, 6)
        gaps = great_circle_distance(tries[:, :, None], centres[:, None, :i]) - radii[:i]
        centres[:, i] = tries[:, gaps.min(axis=1).argmax()]
    return centres


def old_belts(rng: np.random.Generator, noise: Noise) -> tuple[Array, Array, Array]:
    """Extra crust in km along sutures between cratons, its age, and the distance across them."""
    count = round(4 * np.pi * noise.radius_km * noise.radius_km / CRATON_AREA_KM2)
    centres = random_points(rng, count).astype(np.float32)
    points = SUTURES(noise)
    best, second = np.full((2, *DRIFT_GRID.shape), -2, np.float32)
    first_craton, second_craton = np.zeros((2, *DRIFT_GRID.shape), np.int32)
    for craton, centre in enumerate(centres.T):
        nearness = dot(points, centre)
        second_craton[nearness > second] = craton
        np.copyto(second_craton, first_craton, where=nearness > best)
        first_craton[nearness > best] = craton
        best, second = np.maximum(best, nearness), np.maximum(second, np.minimum(best, nearness))
    to_second, to_best = exact.arccos(np.clip([second, best], -1, 1))
    suture_km = (to_second - to_best) / 2 * noise.radius_km
    youth = smoothstep(SUTURE_YOUTH(noise, points), *YOUNG_SUTURE)
    fold = np.where(first_craton < second_craton, suture_km, -suture_km)
    root_km = SUTURE_ROOT_KM * youth * exact.exp(-np.square(suture_km / SUTURE_WIDTH_KM))
    return root_km, OLDEST_SUTURE_MYR - SUTURE_AGES_MYR * youth, fold
