"""Plate motions answer to the forces on them (Forsyth and Uyeda 1975).

The mantle drags each plate along, sinking slabs pull, ridges push, and collisions hold back.
Forces are in units of the drag on one steradian of floor at the typical speed.
"""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import cross, dot
from worldgen.sphere.regions import totals
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.motion import at_speed, sum_by_plate, towards_continents

SLAB_PULL, RIDGE_PUSH, COLLISION_DRAG = 0.35, 0.12, 0.33  # for each radian of boundary
KEEL_DRAG = 2.5  # a continent's deep root adds this much to its drag
LEAST_DRAG = 0.05  # keeps a tiny plate's speed finite
GATHERING, WEAKEST_GATHERING, CYCLE_MYR = 3.6, 0.02, 350.0  # the mantle's flow towards continents
JAMMED_SUTURE = 0.55  # radians
RESPONSE_MYR, MANTLE_MEMORY_MYR = 15.0, 250.0
WANDERING = 0.4  # the deviation of the mantle's flow under a plate, along each axis


def update_motions(
    shell: Lithosphere, contacts: Contacts, speed: float, myr: float, rng: np.random.Generator
) -> None:
    plate, continent, lightness = shell.plate, shell.continent, shell.lightness
    here, there = plate[contacts.cell], plate[contacts.across]
    sinks = lightness[contacts.cell] < lightness[contacts.across]
    slab = contacts.converging & sinks & ~continent[contacts.cell]
    colliding = continent[contacts.cell] & continent[contacts.across] & (contacts.closing > 0)

    pull = speed * (SLAB_PULL * slab - RIDGE_PUSH * contacts.diverging)
    axis = cross(contacts.place, contacts.normal)
    # A collision draws the plate towards the other one's motion, but only across the boundary.
    grip = COLLISION_DRAG * colliding * DRIFT_GRID.spacing
    pull = pull * DRIFT_GRID.spacing + grip * dot(shell.rotation[:, there], axis)
    torque = sum_by_plate(here, axis * pull, shell.slots)
    resistance = sum_by_plate(here, (axis[:, None] * axis * grip).reshape(9, -1), shell.slots)

    weight = DRIFT_GRID.cell_area.ravel() * (1 + KEEL_DRAG * continent)
    drag = totals(plate, weight, shell.slots) + LEAST_DRAG
    traction = (4 * np.pi * shell.areas + LEAST_DRAG) * shell.mantle_flow
    # Slabs sink beneath scattered continents, and in time draw them together again. A collision
    # breaks the slabs off, and so ends their pull.
    suture = np.count_nonzero(colliding & contacts.converging) * DRIFT_GRID.spacing / 2
    cycle = (1 - exact.cos(2 * np.pi * shell.elapsed_myr / CYCLE_MYR)) / 2
    unjammed = exact.exp(-np.square(suture / JAMMED_SUTURE))
    gathering = GATHERING * speed * cycle * cycle * cycle * unjammed
    if gathering > WEAKEST_GATHERING * speed:
        traction += drag * gathering * towards_continents(plate, continent, shell.slots)
    balanced = _solve(resistance.reshape(3, 3, -1) + drag * np.eye(3)[..., None], torque + traction)

    shell.rotation += (balanced - shell.rotation) * (1 - exact.exp(-myr / RESPONSE_MYR))
    shell.rotation = at_speed(shell.rotation, plate, speed)
    shell.mantle_flow = _wandered(shell.mantle_flow, speed, myr, rng)
    shortening = np.bincount(here, colliding * contacts.closing * myr, shell.slots)
    shell.collided += shortening * DRIFT_GRID.spacing


def _solve(matrices: Array, sums: Array) -> Array:
    """Cramer's rule, for `(3, 3, plates)` and `(3, plates)`. LAPACK rounds by the processor."""
    a, b, c = matrices
    solution = cross(b, c) * sums[0] + cross(c, a) * sums[1] + cross(a, b) * sums[2]
    return solution / dot(a, cross(b, c))


def _wandered(flow: Array, speed: float, myr: float, rng: np.random.Generator) -> Array:
    kept = exact.exp(-myr / MANTLE_MEMORY_MYR)
    fresh = exact.normal(rng, *flow.shape) * WANDERING * speed
    return flow * kept + fresh * np.sqrt(1 - kept * kept)
