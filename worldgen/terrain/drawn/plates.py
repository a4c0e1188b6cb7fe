"""Plates that suit a drawing: trenches off its coastal ranges, sutures under its inland ones,
and ridges midway across its oceans.
"""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import cross, dot, normalised, random_points
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM, UNFOLDED_MYR
from worldgen.terrain.detail import softened
from worldgen.terrain.landforms.provinces import shelf_width
from worldgen.terrain.patterns import Pattern, Warp, landform_noise
from worldgen.terrain.tectonics.contacts import find_contacts
from worldgen.terrain.tectonics.continents import old_belts
from worldgen.terrain.tectonics.drift import CRUST_TODAY, crust_today
from worldgen.terrain.tectonics.drift.breakup import CRACKS, settle_count
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.drift.parcels import Parcels
from worldgen.terrain.tectonics.motion import at_speed
from worldgen.terrain.tectonics.pieces import in_one_piece
from worldgen.terrain.tectonics.plates import PlateParams, steady_age

# A trench runs this far off the smoothed coast, where there is open ocean beyond it.
COAST_BLUR_CELLS, TRENCH_KM, SLAB_KM, OPEN_OCEAN_KM = 3.0, 150, 330, 900
COASTAL_RANGE_KM = 850  # a range this near to such a line has a trench
ACTIVE_COASTS, ACTIVE = Pattern("active coasts", 9000, 4500), 0.55  # the seed adds some more
SMALLEST_SLAB_KM2, SMALLEST_CONTINENT_KM2, SMALLEST_SUTURE_KM2 = 4e5, 5e6, 8e5
SUTURE_HALF_KM = 130  # joins the parts of a range
ROOM_TO_COLLIDE_KM = 1200  # a bare continent that is this deep may be two
OCEAN_PLATE_KM = 2600  # floor further than this from every plate gets one of its own
BOUNDARIES, HELD_KM = Warp("boundaries", 7000, 600, shift_km=380, gain=0.45), (150, 1300)

# Motions are fitted to these wishes, by least squares. Each has a weight.
CONVERGING_WEIGHT, PARTING_WEIGHT, CHANCE_WEIGHT = 3.0, 1.0, 2.5
FLOOR_SPEED = 0.36  # today's ridges have not made all the floor, so it is older than they suggest
BELT_WEAR = 0.6  # the share of an old belt's root that a drift would have left
SHELF_BLUR_CELLS, SHELVED = 4.0, (0.03, 0.3)  # the share of land nearby that a full shelf takes


@stage(
    reads=[fields.DRAWN_ASHORE, fields.DRAWN_RANGE, fields.DRAWN_KINDS],
    writes=CRUST_TODAY,
    stream="drawn_plates",
)
def drawn_plates(
    plates: PlateParams,
    rng: np.random.Generator,
    noise: Noise,
    drawn_ashore: Array,
    drawn_range: Array,
    drawn_kinds: Array,
) -> dict[str, Array]:
    """Find plates, motions and crust that could have made the drawing."""
    noise, speed = landform_noise(noise), plates.radians_per_myr
    ashore_km = resample(drawn_ashore, DRIFT_GRID.n)
    coast_km = np.maximum(softened(ashore_km, COAST_BLUR_CELLS), ashore_km)
    cores = _continents(coast_km > -TRENCH_KM, plates.majors, noise)
    trench_line = _off_open_coasts(coast_km, noise) & (_km_to(cores >= 0, noise) < SLAB_KM)
    if drawn_kinds[0]:
        _split_along_ranges(cores, drawn_range, trench_line, noise)
    else:
        _split_widest(cores, ashore_km, rng, noise)
    active = (drawn_range > -COASTAL_RANGE_KM) | (ACTIVE_COASTS(noise) > ACTIVE)
    slabs = _largest(trench_line & active, SMALLEST_SLAB_KM2, plates.majors, noise)
    plate = _grown(np.where(slabs >= 0, slabs + cores.max() + 1, cores), rng, noise)

    by_trench = _km_to(slabs >= 0, noise) < TRENCH_KM
    continent = with_shelves(ashore_km, noise) & (_km_to(slabs >= 0, noise) > 0)
    continent |= by_trench & (cores >= 0)
    rotation = at_speed(_motions(plate, continent, by_trench, rng), plate, speed)
    root_km, belt_age, fold = old_belts(rng, noise)
    crust = (
        continent,
        np.where(continent, CONTINENTAL_KM + BELT_WEAR * root_km, OCEANIC_KM),
        steady_age(plate, rotation, continent, FLOOR_SPEED * speed, noise),
        np.where(continent & (root_km > 1), belt_age, UNFOLDED_MYR),
        fold,
    )
    parts = (part.flatten() for part in (plate, *crust))
    shell = Lithosphere(Parcels(DRIFT_GRID.points.reshape(3, -1).copy(), *parts), rotation)
    settle_count(shell, plates.count, speed, rng, CRACKS(noise))
    return crust_today(shell)


def with_shelves(ashore_km: Array, noise: Noise) -> Array:
    """The continental crust that carries this land. A lone island has hardly any shelf."""
    shelved = smoothstep(softened(ashore_km > 0, SHELF_BLUR_CELLS), *SHELVED)
    return ashore_km + shelf_width(noise, DRIFT_GRID.points) * shelved > 0


def _km_to(mask: Array, noise: Noise) -> Array:
    return distance_transform(DRIFT_GRID, mask).distance * noise.radius_km


def _largest(mask: Array, least_km2: float, most: int, noise: Noise) -> Array:
    """The mask's largest regions, numbered from 0, and -1 elsewhere."""
    labels, count = label_regions(DRIFT_GRID, mask, diagonal=True)
    areas = region_areas(DRIFT_GRID, labels, count) * noise.radius_km**2
    rank = np.argsort(np.argsort(-areas, kind="stable"))
    return np.append(np.where((areas > least_km2) & (rank < most), rank, -1), -1)[labels]


def _continents(land: Array, most: int, noise: Noise) -> Array:
    return _largest(land, SMALLEST_CONTINENT_KM2, most, noise)


def _off_open_coasts(coast_km: Array, noise: Noise) -> Array:
    faces_ocean = _km_to(coast_km < -OPEN_OCEAN_KM, noise) < OPEN_OCEAN_KM
    return (coast_km <= -TRENCH_KM) & (coast_km > -SLAB_KM) & faces_ocean


def _split_along_ranges(cores: Array, range_km: Array, trench_line: Array, noise: Noise) -> None:
    """Cut each continent in two, in place, along its largest range that no trench explains."""
    inland = (range_km > -SUTURE_HALF_KM) & (_km_to(trench_line, noise) > COASTAL_RANGE_KM)
    points = CRACKS(noise)
    for number in range(cores.max() + 1):
        suture = _largest(inland & (cores == number), SMALLEST_SUTURE_KM2, 1, noise) == 0
        if suture.any():
            along = DRIFT_GRID.points[:, suture].astype(float)
            pole = np.linalg.eigh(along @ along.T).eigenvectors[:, 0]
            pole *= np.sign(pole.sum())  # either sign is an eigenvector
            distance, source = distance_transform(DRIFT_GRID, suture)
            free = smoothstep(distance * noise.radius_km, *HELD_KM)
            crooked = DRIFT_GRID.points + (points - DRIFT_GRID.points) * free
            beyond = dot(crooked - DRIFT_GRID.points.reshape(3, -1)[:, source], pole) > 0
            cores[beyond & (cores == number)] = cores.max() + 1


def _split_widest(cores: Array, ashore_km: Array, rng: np.random.Generator, noise: Noise) -> None:
    """Cut a piece off a wide continent, in place, for the two to collide."""
    deep = np.flatnonzero((ashore_km > ROOM_TO_COLLIDE_KM) & (cores >= 0))
    if deep.size:
        cell, points = rng.choice(deep), CRACKS(noise)
        pole = normalised(cross(points.reshape(3, -1)[:, cell], random_points(rng, 1)[:, 0]))
        cores[(cores == cores.take(cell)) & (dot(points, pole) > 0)] = cores.max() + 1


def _grown(cores: Array, rng: np.random.Generator, noise: Noise) -> Array:
    """Each cell joins the nearest core. The widest oceans first get cores of their own."""
    cores, held = cores.copy(), smoothstep(_km_to(cores >= 0, noise).clip(max=HELD_KM[1]), *HELD_KM)
    while (far := np.flatnonzero(_km_to(cores >= 0, noise) > 2 * OCEAN_PLATE_KM)).size:
        cores.flat[rng.choice(far)] = cores.max() + 1
    nearest = cores.take(distance_transform(DRIFT_GRID, cores >= 0).source)
    places = DRIFT_GRID.points + (BOUNDARIES(noise) - DRIFT_GRID.points) * held
    plate = in_one_piece(nearest.take(DRIFT_GRID.cells_of(places)))
    return np.unique(plate, return_inverse=True)[1].reshape(plate.shape).astype(np.int32)


def _motions(plate: Array, continent: Array, by_trench: Array, rng: np.random.Generator) -> Array:
    """Euler vectors under which plates close on land and at trenches, and part elsewhere."""
    count = plate.max() + 1
    chance = random_points(rng, count)
    contacts = find_contacts(plate, chance)
    closes = (continent | by_trench).take(contacts.cell)
    weight = np.where(closes, CONVERGING_WEIGHT, PARTING_WEIGHT)
    # A contact closes at (one plate's Euler vector less the other's) . (place x normal).
    axes, rows = (cross(contacts.place, contacts.normal) * weight).T, np.arange(closes.size)
    terms = np.zeros((closes.size, count, 3))
    terms[rows, plate.take(contacts.cell)], terms[rows, plate.take(contacts.across)] = axes, -axes
    terms = np.vstack([terms.reshape(-1, 3 * count), CHANCE_WEIGHT * np.eye(3 * count)])
    wishes = np.append(np.where(closes, weight, -weight), CHANCE_WEIGHT * chance.T)
    return np.linalg.lstsq(terms, wishes)[0].reshape(count, 3).T
