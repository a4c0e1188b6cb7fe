"""Trenches roll back into arcs, and open young seas behind them."""

import numpy as np

from worldgen.compute import exact
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.geometry import dot, normalised
from worldgen.terrain.crust import DRIFT_GRID, OCEANIC_KM, UNFOLDED_MYR
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.pieces import in_one_piece

ARC_LENGTH_KM, ARC_WIDTH_KM = (1700, 3800), (300, 480)
BULGE = 0.25  # of the arc's length
TEARS_CONTINENT = 0.3  # the odds that an arc on a continent's edge pulls away from it
BACK_ARC_AGE_MYR = 24.0
SMALLEST_SLAB = 0.015  # of the sphere; a smaller plate does not roll back
CONTINENTAL_ARC = 0.3  # the share of continent along a stretch that makes it a continent's edge
ARC_SPACING, ARC_REACH = 1.4, 1.3  # in half lengths: to the next arc, and to all that this moves
SWEEP = (1, 0.67, 0.33, 0)  # the shares of its way at which a moving arc is looked for


def roll_back(shell: Lithosphere, radius_km: float, rng: np.random.Generator) -> None:
    """Bow stretches of trench seaward. Each takes its arc along, even a strip of continent."""
    contacts, lightness = shell.contacts(), shell.buoyancy()[shell.top]
    plate, continent, areas = shell.plate, shell.continent, shell.areas()
    points, crust = DRIFT_GRID.points.reshape(3, -1), shell.parcels.take(shell.top)
    free = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    free &= ~continent[contacts.across] & (areas[plate[contacts.across]] > SMALLEST_SLAB)
    behind = dijkstra_transform(DRIFT_GRID, contacts.on_grid(free), ARC_WIDTH_KM[1] / radius_km)
    source, opened = np.arange(plate.size), np.zeros(plate.size, bool)
    while free.any():
        entry = rng.choice(np.flatnonzero(free))
        place, half = contacts.place[:, entry], exact.uniform(rng, *ARC_LENGTH_KM) / 2 / radius_km
        upper, lower = plate[contacts.cell[entry]], plate[contacts.across[entry]]
        nearness = np.where(plate[contacts.cell] == upper, dot(contacts.place, place), -1)
        stretch = (plate[contacts.across] == lower) & (nearness > exact.cos(half))
        free &= nearness < exact.cos(ARC_SPACING * half)
        continental = continent[contacts.cell[stretch]].mean() > CONTINENTAL_ARC
        if continental and rng.random() > TEARS_CONTINENT:
            continue

        seaward = normalised(contacts.normal[:, stretch].sum(axis=1))
        cells = np.flatnonzero(dot(points, place) > exact.cos(ARC_REACH * half))
        along = dot(points[:, cells], np.cross(place, seaward)) / half
        shift = seaward[:, None] * 2 * half * BULGE * np.maximum(1 - along**2, 0)
        width = exact.uniform(rng, *ARC_WIDTH_KM) / radius_km
        arc = (plate == upper) & (behind.distance.ravel() < width)
        yields = (arc | ((plate == lower) & ~continent))[cells] & (abs(along) < 1)
        cells, shift = cells[yields], shift[:, yields]
        origins = [DRIFT_GRID.cells_of(points[:, cells] - share * shift) for share in SWEEP]
        swept = np.any([arc[origin] for origin in origins], axis=0)
        lands = arc[origins[0]]
        source[cells[swept]] = np.where(lands, origins[0], contacts.cell[entry])[swept]
        opened[cells[swept]] = ~lands[swept]

    moved = crust.take(source)
    moved.place = points.copy()
    moved.continent[opened], moved.thickness[opened] = False, OCEANIC_KM
    moved.age[opened], moved.belt_age[opened] = BACK_ARC_AGE_MYR, UNFOLDED_MYR
    shell.lay_on_grid(moved)
    shell.reassign(in_one_piece(shell.plate))
