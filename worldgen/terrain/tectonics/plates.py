"""The plates before they drift: outlines, motions, and the age of the floor they have made."""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.core.fields.terrain import START_AGE, START_CONTINENT, START_PLATE, START_ROTATION
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.geometry import cross, dot, random_points
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.patterns import Pattern, Warp, landform_noise
from worldgen.terrain.tectonics.contacts import find_contacts
from worldgen.terrain.tectonics.motion import at_speed, sum_by_plate
from worldgen.terrain.tectonics.pieces import in_one_piece

MAJOR_SHARE = 0.35  # of the plates, beyond the first two
EARTH_RADIUS_KM, KM_PER_MYR_PER_CM_YR = 6371, 10

OUTLINES = Warp("outlines", 9000, 500, shift_km=480, gain=0.45)
VORONOI_WEIGHT = 1.2  # the spread of the plates' sizes
OUTFLOW, OWN_MOTION = 2.0, (0.3, 0.9)  # the weights of a plate's two first motions

SHIELDS = Pattern("shields", 5000, 1000)
SHIELD_MYR, SHIELD_SPREAD_MYR, SHIELD_LIMITS_MYR = 1800, 600, (500, 4000)
OLDEST_FLOOR_MYR = 150.0
SPREADING_SPEED = 1.2  # each side of a ridge, against the typical plate


class PlateParams(Params):
    """The tectonic plates."""

    count: int = param(
        16, ge=1, le=100, help="How many there are at the end of the drift. 1 is a stagnant lid."
    )
    speed_cm_yr: float = param(
        5.0, ge=0.5, le=10, help="Their typical speed, on a planet of Earth's size."
    )

    @property
    def majors(self) -> int:
        """How many drive the drift. The rest are microplates that break off near its end."""
        return min(self.count, 2 + round(MAJOR_SHARE * self.count))

    @property
    def radians_per_myr(self) -> float:
        return self.speed_cm_yr * KM_PER_MYR_PER_CM_YR / EARTH_RADIUS_KM


@stage(
    reads=[START_CONTINENT],
    writes=[START_PLATE, START_ROTATION, START_AGE],
    stream="starting_plates",
)
def starting_plates(
    plates: PlateParams, rng: np.random.Generator, noise: Noise, start_continent: Array
) -> dict[str, Array]:
    """Break the lithosphere into its major plates, and set them moving apart."""
    noise = landform_noise(noise)
    plate = in_one_piece(_outlines(plates.majors, rng, noise))
    plate = np.unique(plate, return_inverse=True)[1].reshape(plate.shape).astype(np.int32)
    rotation = at_speed(_first_motions(plate, start_continent, rng), plate, plates.radians_per_myr)
    age = steady_age(plate, rotation, start_continent, plates.radians_per_myr, noise)
    return {"start_plate": plate, "start_rotation": rotation, "start_age": age}


def _outlines(count: int, rng: np.random.Generator, noise: Noise) -> Array:
    """Weighted Voronoi cells of a warped sphere."""
    points = OUTLINES(noise)
    centres, weight = (
        random_points(rng, count),
        exact.uniform(rng, 0, VORONOI_WEIGHT, count) / count,
    )
    nearness = [dot(points, centres[:, i].astype(np.float32)) + weight[i] for i in range(count)]
    return np.argmax(nearness, axis=0).astype(np.int32)


def _first_motions(plate: Array, continent: Array, rng: np.random.Generator) -> Array:
    """Continents insulate the mantle, which wells up under them and carries their plates apart."""
    count, area = plate.max() + 1, DRIFT_GRID.cell_area
    outflow = cross(DRIFT_GRID.points, -gradient(smooth(continent, 0.5))) * area
    apart = sum_by_plate(plate, outflow, count) / sum_by_plate(plate, area[None], count)
    return OUTFLOW * apart + random_points(rng, count) * exact.uniform(rng, *OWN_MOTION, count)


def steady_age(
    plate: Array, rotation: Array, continent: Array, speed: float, noise: Noise
) -> Array:
    """The crust's age in Myr, as if today's ridges had always been spreading."""
    contacts = find_contacts(plate, rotation)
    ridges = contacts.on_grid(contacts.diverging) & ~continent
    floor = dijkstra_transform(DRIFT_GRID, ridges).distance / (SPREADING_SPEED * speed)
    shields = (SHIELD_MYR + SHIELD_SPREAD_MYR * SHIELDS(noise)).clip(*SHIELD_LIMITS_MYR)
    return np.where(continent, shields, OLDEST_FLOOR_MYR * exact.tanh(floor / OLDEST_FLOOR_MYR))
