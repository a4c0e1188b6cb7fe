"""Plates on the world's grid, with their ridges broken into steps by transform faults.

Two plates part along small circles about their relative pole (Morgan 1968). Between two such
circles a ridge lies square to the motion; along them it is offset, and leaves a fracture zone.
"""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.threads import BLOCK, ahead_of_time, in_parallel, over_blocks
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.geometry import cross, dot, normalised, tangent_part
from worldgen.sphere.grid import Grid, Sites, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.regions import outline
from worldgen.sphere.resample import Refiner
from worldgen.terrain.crust import DRIFT_GRID, bump
from worldgen.terrain.detail import depth_inside, softened
from worldgen.terrain.patterns import Pattern, landform_noise
from worldgen.terrain.tectonics.contacts import find_contacts
from worldgen.terrain.tectonics.pieces import in_one_piece

CREST_BLUR_MYR = 6.0  # what the coarse grid adds to the age at a crest
CREST_PER_SPREADING = 1.5  # so even a slow ridge has a crest of age 0
UNKNOWN_AGE_MYR = 100  # on a planet that has no floor

# Of a blurred plate, from 0 to 1: the least that may win a cell, and its lead deep inside it.
MIN_CLAIM, FULL_LEAD = 0.004, 0.97

# A ridge's segments have log-normal lengths. Each is squared to the motion, and set to one side.
SEGMENT_KM, SEGMENT_LOG, SEGMENT_SPREAD, SEGMENT_LIMITS = 330.0, -0.1, 0.5, (0.4, 2.5)
SEGMENTS = 400  # enough to reach from pole to pole
SQUARENESS, STAGGER_KM = 0.85, 60.0
SWAY, SWAY_KM = Pattern("sway", 1800, 900), 14  # of the faults, off their small circles
# Where the pattern fades.
TRENCH_CLEARANCE_KM, CLEARANCE_KM, FROM_POLE_KM = 100, (30, 300), (800, 2000)

# Each fault leaves a fracture zone, whose strength, up to 1, sets its trough's depth and length.
FRACTURE_STRENGTHS, FAINT_TROUGH = (0.1, 1), 0.35
TROUGH_KM, NARROWEST_TROUGH_CELLS = 24.0, 0.8
SHORTEST_FRACTURE_KM, FRACTURE_KM, FRESH_FRACTURE_KM = 900, 4500, 200
BURIAL, EXPOSED = Pattern("healed", 1500, 700), (-1.3, 0.6)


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
    stream="ridges",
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
) -> dict[str, Array]:
    """Draw the plates and the floor's age on the world's grid, stepped by transform faults."""
    noise = landform_noise(noise)
    coarse = drifted_plate, plate_rotation, continent, front_distance
    get_faults = ahead_of_time(lambda: _Transforms(grid, *coarse, rng, noise))
    plates, ages = _PlateOutlines(drifted_plate), Interpolator(_floor_age(continent, drifted_age))
    crests, faults = Interpolator(spreading), get_faults()
    n, plate = grid.n, np.empty(grid.size, np.int16)
    interior, floor_age, fracture = np.empty((3, grid.size), np.float32)

    def draw(top: int, bottom: int) -> None:
        block = slice(top * n, bottom * n)
        shifted, fracture[block] = faults.shift(top, bottom)
        sites = locate(shifted)
        plate[block], lead = plates.at(sites)
        age, near = ages.linear(sites), np.flatnonzero(lead < 1)
        crest = CREST_PER_SPREADING * crests.linear(_some(sites, near))
        age[near] -= np.minimum(age[near], CREST_BLUR_MYR) * np.minimum(crest, 1) * (1 - lead[near])
        interior[block], floor_age[block] = lead, age

    over_blocks(draw, 6 * n, block=2 * BLOCK // n)
    plate = in_one_piece(_with_every_plate(grid, plate, drifted_plate).reshape(grid.shape), grid)
    contacts = find_contacts(plate, plate_rotation, grid)
    kind = np.select([contacts.converging, contacts.diverging], [1, 2], 3).astype(np.uint8)
    return {
        "plate": plate,
        "boundary": contacts.on_grid(kind),
        "plate_interior": interior.reshape(grid.shape),
        "floor_age": floor_age.reshape(grid.shape),
        "fracture": fracture.reshape(grid.shape),
    }


def _with_every_plate(grid: Grid, plate: Array, coarse: Array) -> Array:
    """Put back, as the coarse grid has it, any plate so thin that the blur lost it."""
    seen = np.bincount(plate[grid.cells_of(DRIFT_GRID.points)].ravel(), minlength=coarse.max() + 1)
    for lost in np.flatnonzero(
        (np.bincount(coarse.ravel(), minlength=seen.size) > 0) & (seen == 0)
    ):
        plate[coarse.take(DRIFT_GRID.cells_of(grid.points).ravel()) == lost] = lost
        plate[grid.cells_of(DRIFT_GRID.points[:, coarse == lost][:, :1])] = lost
    return plate


def _some(sites: Sites, chosen: Array) -> Sites:
    return Sites(*(part.take(chosen) for part in sites))


def _floor_age(continent: Array, age: Array) -> Array:
    nearest_floor = dijkstra_transform(DRIFT_GRID, ~continent).source
    return softened(np.where(nearest_floor >= 0, age.ravel()[nearest_floor], UNKNOWN_AGE_MYR))


class _PlateOutlines:
    """Smooth outlines from a coarse map: each plate is blurred, and the strongest takes a site."""

    def __init__(self, plate: Array) -> None:
        self.plate = plate.ravel()
        blurred = np.stack(in_parallel(lambda p: softened(plate == p, 1), range(plate.max() + 1)))
        self.claims = [Interpolator(claim) for claim in blurred]
        self.reaches = (blurred > MIN_CLAIM).reshape(len(blurred), -1)
        self.contested = self.reaches.sum(axis=0) > 1

    def at(self, sites: Sites) -> tuple[Array, Array]:
        """The plate at each site, and its lead over the next."""
        cells = DRIFT_GRID.cells_at(sites)
        plate, lead = self.plate.take(cells), np.ones(cells.size, np.float32)
        near = np.flatnonzero(self.contested.take(cells))
        best, second = np.zeros((2, near.size), np.float32)
        for number, reaches in enumerate(self.reaches.take(cells.take(near), axis=1)):
            chosen = np.flatnonzero(reaches)
            if chosen.size:
                claim = self.claims[number].spline(_some(sites, near.take(chosen)))
                leader = best.take(chosen)
                plate[near.take(chosen[claim > leader])] = number
                second[chosen] = np.maximum(second.take(chosen), np.minimum(leader, claim))
                best[chosen] = np.maximum(leader, claim)
        lead[near] = np.minimum((best - second) / FULL_LEAD, 1)
        return plate, lead


class _Transforms:
    """The small circles of the ridge that made each part of the floor."""

    def __init__(
        self,
        grid: Grid,
        plate: Array,
        rotation: Array,
        continent: Array,
        front_distance: Array,
        rng: np.random.Generator,
        noise: Noise,
    ) -> None:
        self.grid, self.radius_km = grid, noise.radius_km
        contacts, count = find_contacts(plate, rotation), rotation.shape[1]
        pairs = np.sort([plate.ravel()[contacts.cell], plate.ravel()[contacts.across]], axis=0)
        at_ridge = contacts.on_grid(contacts.diverging)
        distance, source = dijkstra_transform(DRIFT_GRID, at_ridge)
        first, second = (contacts.on_grid(side).ravel()[source] for side in pairs)
        self.pole = (
            normalised(rotation[:, first] - rotation[:, second]).reshape(3, -1).astype(np.float32)
        )

        # The pattern fades out wherever it would meet another ridge's, or a coast, or a trench.
        made_here = (source >= 0) & ((plate == first) | (plate == second))
        ridge = np.where(made_here, first * count + second, -1)
        clear = made_here & ~outline(DRIFT_GRID, ridge) & ~continent
        clearance_km = np.minimum(
            depth_inside(clear, self.radius_km), front_distance - TRENCH_CLEARANCE_KM
        )
        coarse = (
            smoothstep(clearance_km, *CLEARANCE_KM),
            np.minimum(distance, np.pi) * self.radius_km,
            SWAY_KM * SWAY(noise),
            smoothstep(BURIAL(noise), *EXPOSED),
        )
        self.fields = [Refiner(field, grid.n) for field in coarse]

        lengths = rng.lognormal(SEGMENT_LOG, SEGMENT_SPREAD, SEGMENTS)
        lengths = SEGMENT_KM * lengths.clip(*SEGMENT_LIMITS)
        faults = np.cumsum(lengths) - lengths[0]
        km = np.arange(int(np.pi * self.radius_km) + 2)
        segment = np.searchsorted(faults, km, side="right") - 1
        fault = segment + (km > faults[segment] + lengths[segment + 1] / 2)
        strengths = rng.uniform(*FRACTURE_STRENGTHS, faults.size) ** 2
        by_km = (
            faults[segment] + lengths[segment + 1] / 2 - km,
            rng.normal(0, STAGGER_KM, faults.size)[segment],
            km - faults[fault],
            strengths[fault],
        )
        self.to_middle, self.stagger, self.past_fault, self.fracture_strength = np.array(
            by_km, np.float32
        )

    def shift(self, top: int, bottom: int) -> tuple[Array, Array]:
        """For some rows: where to read the coarse fields, and the fracture zones' relief."""
        points = self.grid.points.reshape(3, -1)[:, top * self.grid.n : bottom * self.grid.n].copy()
        values = [field.rows(top, bottom).ravel() for field in self.fields]
        cells, relief = np.flatnonzero(values[0] > 0), np.zeros(values[0].size, np.float32)
        shifted, relief[cells] = self._faulted(
            *(part.take(cells, axis=-1) for part in (points, *values))
        )
        for axis in range(3):
            points[axis, cells] = shifted[axis]
        return points, relief

    def _faulted(
        self, points: Array, strength: Array, from_ridge_km: Array, sway_km: Array, exposed: Array
    ) -> tuple[Array, Array]:
        pole = self.pole.take(DRIFT_GRID.cells_of(points), axis=1)
        from_pole = np.arccos(np.clip(dot(points, pole), -1, 1)) * self.radius_km + sway_km
        km = np.clip(from_pole.astype(np.intp), 0, self.fracture_strength.size - 1)
        from_either_pole = np.minimum(from_pole, np.pi * self.radius_km - from_pole)
        strength = strength * smoothstep(from_either_pole, *FROM_POLE_KM)
        outward = normalised(-tangent_part(pole, points))
        step = outward * (SQUARENESS * self.to_middle.take(km))
        step += cross(points, outward) * self.stagger.take(km)

        # A trough narrower than a cell is drawn wider and shallower, not as a dotted line.
        width = max(TROUGH_KM, NARROWEST_TROUGH_CELLS * self.grid.spacing * self.radius_km)
        fracture_strength = self.fracture_strength.take(km)
        ends_km = SHORTEST_FRACTURE_KM + FRACTURE_KM * fracture_strength
        fading = smoothstep(from_ridge_km, ends_km, FRESH_FRACTURE_KM * fracture_strength) * exposed
        trough = bump(self.past_fault.take(km), width) * (FAINT_TROUGH + fracture_strength) * fading
        trough *= TROUGH_KM / width
        return points + step * (strength / self.radius_km), -trough * strength
