"""Plates form and vanish: rifting, suturing, subduction initiation and microplates."""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.sphere.geometry import cross, dot, normalised, random_points, rotate, tangent_part
from worldgen.sphere.regions import outline, totals
from worldgen.terrain.crust import DRIFT_GRID
from worldgen.terrain.detail import softened
from worldgen.terrain.patterns import Warp
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.forces import KEEL_DRAG
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.pieces import in_one_piece

SMALLEST_PLATE = 0.002  # of the sphere
WELDING_AREA = 0.12  # steradians of shortening after which a collision locks
WIDEST_PLATE = 2.7  # times the major plates' mean area
# Functions take the grid's places warped by this, so that a straight cut becomes a natural one.
CRACKS = Warp("crack", 6000, 350, shift_km=300, gain=0.47)

# Speeds are those at which new plates leave, relative to the typical speed.
INSULATION = 1.5  # heat builds up this much faster under a continent
RIFT_BENDS, RIFT_SHARES, RIFT_SPEED = (0.1, 0.6), (0.12, 0.88), 1.3  # radians; of the plate

SMALLEST_SLAB, LARGEST_SLAB_SHARE, SLAB_SPEED = 0.025, 0.9, 1.6  # of the sphere; of the plate
MARGIN_BLUR_CELLS, OFFSHORE = 2.5, 0.42  # floor breaks off where less than this is continent
LEADING_EDGE = 0.7  # how much the break favours the side towards which the plate moves

# Of the mean plate; of the largest.
LARGEST_MICROPLATE, MICROPLATE_WIDTHS, MICROPLATE_SPEED = 0.7, (0.08, 1), 0.7


def absorb_fragments(shell: Lithosphere) -> None:
    """Neighbours take over what is left of a subducted plate, and pieces cut off from theirs."""
    kept = np.where(shell.areas < SMALLEST_PLATE / 2, -1, np.arange(shell.slots, dtype=np.int32))
    shell.reassign(in_one_piece(kept.take(shell.plate)))


def weld(shell: Lithosphere, contacts: Contacts) -> None:
    """Join the plate that has collided longest to the one that it is locked against."""
    spent, plate, continent = int(shell.collided.argmax()), shell.plate, shell.continent
    if shell.collided[spent] < WELDING_AREA:
        return
    shell.collided[spent] = 0
    suture = (plate[contacts.cell] == spent) & continent[contacts.cell] & continent[contacts.across]
    suture &= contacts.converging & (plate[contacts.across] != spent)
    if suture.any():
        _merge(shell, spent, int(np.bincount(plate[contacts.across[suture]]).argmax()))


def rift(
    shell: Lithosphere, majors: int, speed: float, rng: np.random.Generator, cracks: Array
) -> None:
    """Split a plate if there are too few, or one is too wide to hold together."""
    areas, plate = shell.areas, shell.plate
    too_wide = areas.max() > WIDEST_PLATE / majors
    if np.count_nonzero(areas) >= majors and not too_wide:
        return
    heat = np.where(shell.continent, INSULATION, 1.0) * areas[plate] ** 2
    if too_wide:
        heat *= plate == areas.argmax()
    origin = rng.choice(plate.size, p=heat / heat.sum())
    parent, cells = int(plate[origin]), np.flatnonzero(plate == plate[origin])
    points = cracks.reshape(3, -1).take(cells, axis=1)
    centre = points[:, np.searchsorted(cells, origin)]
    # Two arms meet at an angle, as where the third arm of a triple rift has failed.
    heading = normalised(cross(centre, random_points(rng, 1)[:, 0]))
    arms = [rotate(heading, centre, side * exact.uniform(rng, *RIFT_BENDS)) for side in (-1, 1)]
    beyond = cells[np.minimum(dot(points, arms[0]), dot(points, arms[1])) > 0]
    if RIFT_SHARES[0] < beyond.size / cells.size < RIFT_SHARES[1]:
        _split(shell, parent, beyond, cross(centre, heading) * speed * RIFT_SPEED)


def start_subduction(
    shell: Lithosphere, speed: float, rng: np.random.Generator, cracks: Array
) -> None:
    """Old floor breaks from the continent that it is pushed ahead of, and starts to sink."""
    plate, continent = shell.plate, shell.continent
    land, floor = (totals(plate, kind, shell.slots) for kind in (continent, ~continent))
    odds = land * floor**2
    if not odds.any():
        return
    parent = int(rng.choice(odds.size, p=odds / odds.sum()))
    carried, cells = (plate == parent) & continent, np.flatnonzero(plate == parent)
    # The break runs smoothly along the margin, past its gulfs.
    offshore = softened(carried.reshape(DRIFT_GRID.shape), MARGIN_BLUR_CELLS).take(cells) < OFFSHORE
    centre = normalised(DRIFT_GRID.points.reshape(3, -1)[:, carried].sum(axis=1))
    points = cracks.reshape(3, -1).take(cells, axis=1)
    heading = normalised(tangent_part(points[:, offshore].sum(axis=1), centre))
    heading = normalised(
        heading + LEADING_EDGE * normalised(cross(shell.rotation[:, parent], centre))
    )
    beyond = cells[offshore & (dot(points, heading) > 0)]
    if SMALLEST_SLAB * DRIFT_GRID.size < beyond.size < LARGEST_SLAB_SHARE * cells.size:
        _split(shell, parent, beyond, cross(heading, centre) * speed * SLAB_SPEED)


def settle_count(
    shell: Lithosphere, count: int, speed: float, rng: np.random.Generator, cracks: Array
) -> None:
    """Merge the smallest plates, or break small ones off the large, until there are `count`."""
    while True:
        absorb_fragments(shell)
        plate, areas = shell.plate, shell.areas
        if not (surplus := np.count_nonzero(areas) - count):
            return
        if surplus > 0:
            smallest = np.where(areas > 0, areas, 1).argmin()
            shell.reassign(in_one_piece(np.where(plate == smallest, -1, plate)))
            continue
        parent = int(rng.choice(areas.size, p=areas**2 / (areas**2).sum()))
        cells = np.flatnonzero(plate == parent)
        points = cracks.reshape(3, -1).take(cells, axis=1)
        # A corner of the plate breaks off. Small plates are commoner than large ones (Bird 2003).
        corner = points[:, _corner(plate, cells, rng)]
        share = LARGEST_MICROPLATE * np.square(exact.uniform(rng, *MICROPLATE_WIDTHS)) / count
        share = min(share + SMALLEST_PLATE, areas[parent] / 3)
        nearest = np.argsort(-dot(points, corner), kind="stable")
        chip = cells[nearest[: max(int(share * DRIFT_GRID.size), 1)]]
        _split(
            shell,
            parent,
            chip,
            cross(corner, random_points(rng, 1)[:, 0]) * speed * MICROPLATE_SPEED,
        )


def _corner(plate: Array, cells: Array, rng: np.random.Generator) -> int:
    """Which of a plate's cells on its rim lies furthest in a random direction."""
    on_rim = outline(DRIFT_GRID, plate.reshape(DRIFT_GRID.shape)).take(cells)
    reach = dot(DRIFT_GRID.points.reshape(3, -1).take(cells, axis=1), random_points(rng, 1))
    return int((reach + 2 * on_rim).argmax())


def _split(shell: Lithosphere, parent: int, cells: Array, relative_motion: Array) -> None:
    plate = shell.plate.copy()
    drag = 1 + KEEL_DRAG * shell.continent
    share = drag[cells].sum() / drag[plate == parent].sum()
    plate[cells] = shell.add_plate(parent, relative_motion * (1 - share))
    for motion in (shell.rotation, shell.mantle_flow):
        motion[:, parent] -= relative_motion * share
    shell.reassign(in_one_piece(plate))


def _merge(shell: Lithosphere, one: int, other: int) -> None:
    weights, plate = shell.areas[[one, other]], shell.plate.copy()
    for motion in (shell.rotation, shell.mantle_flow):
        motion[:, other] = np.average(motion[:, [one, other]], axis=1, weights=weights)
    plate[plate == one] = other
    shell.collided[other] = 0
    shell.reassign(plate)
