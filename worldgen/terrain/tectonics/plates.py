"""The plates before they drift: outlines, motions, and the age of the floor they have made."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.terrain import START_AGE, START_CONTINENT, START_PLATE, START_ROTATION
from worldgen.core.params import Params, param
from worldgen.core.stage import stage
from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import cross, dot, random_points
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, landform_noise
from worldgen.terrain.tectonics.contacts import find_contacts
from worldgen.terrain.tectonics.motion import at_speed, sum_by_plate
from worldgen.terrain.tectonics.pieces import in_one_piece

OLDEST_FLOOR_MYR = 150.0


class PlateParams(Params):
    """The tectonic plates."""

    count: int = param(16, ge=2, le=100, help="How many there are at the end of the drift.")
    speed_cm_yr: float = param(
        5.0, ge=0.5, le=10, help="Their typical speed, on a planet of Earth's size."
    )

    @property
    def majors(self) -> int:
        """How many drive the drift. The rest are chips that break off near its end."""
        return min(self.count, 2 + round(0.35 * self.count))

    @property
    def radians_per_myr(self) -> float:
        return self.speed_cm_yr * 10 / 6371


@stage(reads=[START_CONTINENT], writes=[START_PLATE, START_ROTATION, START_AGE])
def starting_plates(
    plates: PlateParams, rng: np.random.Generator, noise: Noise, start_continent: Array
) -> tuple[Array, Array, Array]:
    noise = landform_noise(noise)
    plate = in_one_piece(_outlines(plates.majors, rng, noise))
    plate = np.unique(plate, return_inverse=True)[1].reshape(plate.shape).astype(np.int32)
    rotation = at_speed(_first_motions(plate, start_continent, rng), plate, plates.radians_per_myr)
    shield_age = 1800 + 600 * noise.fbm("shields", DRIFT_GRID.points, 5000, 1000)
    floor_age = _floor_age(plate, rotation, start_continent, plates.radians_per_myr)
    return plate, rotation, np.where(start_continent, shield_age.clip(500, 4000), floor_age)


def _outlines(count: int, rng: np.random.Generator, noise: Noise) -> Array:
    """Weighted Voronoi cells of a warped sphere."""
    points = noise.warp("outlines", DRIFT_GRID.points, 9000, 500, 480, 0.45)
    centres, head_start = random_points(rng, count), rng.uniform(0, 1.2, count) / count
    nearness = [dot(points, centres[:, i].astype(np.float32)) + head_start[i] for i in range(count)]
    return np.argmax(nearness, axis=0).astype(np.int32)


def _first_motions(plate: Array, continent: Array, rng: np.random.Generator) -> Array:
    """Continents blanket the mantle, which wells up under them and carries their plates apart."""
    count, area = plate.max() + 1, DRIFT_GRID.cell_area
    outflow = cross(DRIFT_GRID.points, -gradient(smooth(continent, 0.5))) * area
    apart = sum_by_plate(plate, outflow, count) / sum_by_plate(plate, area[None], count)
    return 2.0 * apart + random_points(rng, count) * rng.uniform(0.3, 0.9, count)


def _floor_age(plate: Array, rotation: Array, continent: Array, speed: float) -> Array:
    """As if today's ridges had always been spreading."""
    contacts = find_contacts(plate, rotation)
    ridges = contacts.on_grid(contacts.diverging) & ~continent
    age = distance_transform(DRIFT_GRID, ridges).distance / (1.2 * speed)
    return OLDEST_FLOOR_MYR * np.tanh(age / OLDEST_FLOOR_MYR)
