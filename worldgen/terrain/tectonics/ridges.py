"""Plates on the world's grid, with their ridges broken into steps by transform faults.

Two plates part along small circles about their relative pole (Morgan 1968). Between two such
circles a ridge lies square to the motion; along them it is offset, and leaves a fracture zone.
"""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.threads import in_parallel, over_blocks
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import cross, dot, normalised, tangent_part
from worldgen.sphere.grid import Grid, Sites, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, bump, landform_noise
from worldgen.terrain.detail import depth_inside, softened
from worldgen.terrain.tectonics.contacts import find_contacts
from worldgen.terrain.tectonics.pieces import in_one_piece

CREST_BLUR_MYR = 6.0  # what the coarse grid adds to the age at a crest
SEGMENT_KM, STAGGER_KM, TROUGH_KM = 330.0, 60.0, 24.0


@stage(
    reads=[
        fields.DRIFTED_PLATE,
        fields.PLATE_ROTATION,
        fields.CONTINENT,
        fields.DRIFTED_AGE,
        fields.FRONT_DISTANCE,
        fields.SPREADING,
    ],
    writes=[
        fields.PLATE,
        fields.BOUNDARY,
        fields.PLATE_INTERIOR,
        fields.FLOOR_AGE,
        fields.FRACTURE,
    ],
)
def ridges(
    grid: Grid,
    rng: np.random.Generator,
    noise: Noise,
    drifted_plate: Array,
    plate_rotation: Array,
    continent: Array,
    drifted_age: Array,
    front_distance: Array,
    spreading: Array,
) -> tuple[Array, ...]:
    noise = landform_noise(noise)
    age = _floor_age(continent, drifted_age)
    faults = _Transforms(drifted_plate, plate_rotation, continent, front_distance, rng, noise)
    plates, ages, crests = _PlateOutlines(drifted_plate), Interpolator(age), Interpolator(spreading)
    points, plate = grid.points.reshape(3, -1), np.empty(grid.size, np.int16)
    interior, floor_age, fracture = np.empty((3, grid.size), np.float32)

    def draw(start: int, stop: int) -> None:
        block = slice(start, stop)
        shifted, fracture[block] = faults.shift(points[:, block], grid.spacing)
        sites = locate(shifted)
        plate[block], interior[block] = plates.at(sites)
        crest = np.minimum(1.5 * crests.linear(sites), 1) * (1 - interior[block])
        age = ages.linear(sites)
        floor_age[block] = age - np.minimum(age, CREST_BLUR_MYR) * crest

    over_blocks(draw, grid.size)
    plate = in_one_piece(_with_every_plate(grid, plate, drifted_plate).reshape(grid.shape), grid)
    contacts = find_contacts(plate, plate_rotation, grid)
    kind = np.select([contacts.converging, contacts.diverging], [1, 2], 3).astype(np.uint8)
    detail = (field.reshape(grid.shape) for field in (interior, floor_age, fracture))
    return plate, contacts.on_grid(kind), *detail


def _with_every_plate(grid: Grid, plate: Array, coarse: Array) -> Array:
    """Put back, as the coarse grid has it, any plate so thin that the blur lost it."""
    seen = plate[grid.cells_of(DRIFT_GRID.points)]
    for lost in np.setdiff1d(coarse, seen):
        plate[coarse.take(DRIFT_GRID.cells_of(grid.points).ravel()) == lost] = lost
        plate[grid.cells_of(DRIFT_GRID.points[:, coarse == lost][:, :1])] = lost
    return plate


def _floor_age(continent: Array, age: Array) -> Array:
    nearest_floor = distance_transform(DRIFT_GRID, ~continent).source
    return softened(np.where(nearest_floor >= 0, age.ravel()[nearest_floor], 100))


class _PlateOutlines:
    """Smooth outlines from a coarse map: each plate is blurred, and the strongest takes a site."""

    def __init__(self, plate: Array) -> None:
        self.plate = plate.ravel()
        blurred = np.stack(in_parallel(lambda p: softened(plate == p, 1), range(plate.max() + 1)))
        self.claims = [Interpolator(claim) for claim in blurred]
        self.reaches = (blurred > 0.004).reshape(len(blurred), -1)
        self.contested = self.reaches.sum(axis=0) > 1

    def at(self, sites: Sites) -> tuple[Array, Array]:
        """The plate at each site, and its lead over the next."""
        cells = DRIFT_GRID.cells_at(sites)
        plate, lead = self.plate[cells], np.ones(cells.size, np.float32)
        near = np.flatnonzero(self.contested[cells])
        best, second = np.zeros((2, near.size), np.float32)
        for number, reaches in enumerate(self.reaches):
            chosen = np.flatnonzero(reaches[cells[near]])
            if chosen.size:
                claim = self.claims[number].spline(Sites(*(part[near[chosen]] for part in sites)))
                plate[near[chosen[claim > best[chosen]]]] = number
                second[chosen] = np.maximum(second[chosen], np.minimum(best[chosen], claim))
                best[chosen] = np.maximum(best[chosen], claim)
        lead[near] = np.minimum((best - second) / 0.97, 1)
        return plate, lead


class _Transforms:
    """The small circles of the ridge that made each part of the floor."""

    def __init__(
        self,
        plate: Array,
        rotation: Array,
        continent: Array,
        front_distance: Array,
        rng: np.random.Generator,
        noise: Noise,
    ) -> None:
        self.radius_km = noise.radius_km
        contacts, count = find_contacts(plate, rotation), rotation.shape[1]
        pairs = np.sort([plate.ravel()[contacts.cell], plate.ravel()[contacts.across]], axis=0)
        at_ridge = contacts.on_grid(contacts.diverging)
        distance, source = distance_transform(DRIFT_GRID, at_ridge)
        first, second = (contacts.on_grid(side).ravel()[source] for side in pairs)
        self.pole = normalised(rotation[:, first] - rotation[:, second]).reshape(3, -1)

        # The pattern fades out wherever it would meet another ridge's, or a coast, or a trench.
        made_here = (source >= 0) & ((plate == first) | (plate == second))
        ridge = np.where(made_here, first * count + second, -1)
        clear = made_here & (ridge.ravel() == ridge.ravel()[DRIFT_GRID.side_neighbours].T).all(
            0
        ).reshape(plate.shape)
        room_km = np.minimum(depth_inside(clear & ~continent, self.radius_km), front_distance - 100)
        self.strength = Interpolator(smoothstep(room_km, 30, 300))
        self.length = Interpolator(np.minimum(distance, np.pi) * self.radius_km)
        self.noise = noise

        lengths = SEGMENT_KM * rng.lognormal(-0.1, 0.5, 400).clip(0.4, 2.5)
        faults = np.cumsum(lengths) - lengths[0]
        km = np.arange(int(np.pi * self.radius_km) + 2)
        segment = np.searchsorted(faults, km, side="right") - 1
        fault = segment + (km > faults[segment] + lengths[segment + 1] / 2)
        scars = rng.uniform(0.1, 1, faults.size) ** 2
        by_km = (
            faults[segment] + lengths[segment + 1] / 2 - km,
            rng.normal(0, STAGGER_KM, faults.size)[segment],
            km - faults[fault],
            scars[fault],
        )
        self.to_middle, self.stagger, self.past_fault, self.scar = np.array(by_km, np.float32)

    def shift(self, points: Array, spacing: float) -> tuple[Array, Array]:
        """Where to read the coarse fields for these points, and the fracture zones' relief."""
        sites = locate(points)
        pole, strength = (
            self.pole.take(DRIFT_GRID.cells_at(sites), axis=1),
            self.strength.linear(sites),
        )
        from_pole = np.arccos(np.clip(dot(points, pole), -1, 1)) * self.radius_km
        from_pole += 14 * self.noise.fbm("sway", points, 1800, 900)
        km = np.clip(from_pole.astype(np.int32), 0, self.scar.size - 1)
        strength *= smoothstep(np.minimum(from_pole, np.pi * self.radius_km - from_pole), 800, 2000)
        outward = normalised(-tangent_part(pole, points))
        step = outward * (0.85 * self.to_middle[km]) + cross(points, outward) * self.stagger[km]

        # A trough narrower than a cell is drawn wider and shallower, not as a dotted line.
        width = max(TROUGH_KM, 0.8 * spacing * self.radius_km)
        scar = self.scar[km]
        fading = smoothstep(self.length.linear(sites), 900 + 4500 * scar, 200 * scar)
        fading *= smoothstep(self.noise.fbm("healed", points, 1500, 700), -1.3, 0.6)
        trough = bump(self.past_fault[km], width) * (0.35 + scar) * fading * (TROUGH_KM / width)
        return points + step * (strength / self.radius_km), -trough * strength
