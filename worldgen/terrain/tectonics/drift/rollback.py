"""Trenches roll back into arcs, and open young seas behind them."""

from typing import NamedTuple

import numpy as np

from worldgen.compute import exact
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.geometry import cross, dot, normalised
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, OCEANIC_KM, UNFOLDED_MYR
from worldgen.terrain.patterns import Pattern
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.pieces import in_one_piece


class Arcs(NamedTuple):
    length_km: tuple[float, float]
    width_km: tuple[float, float]  # of the strip that the trench takes along
    bulge: tuple[float, float]  # of its length
    retreat: float  # it rolls back where `RETREAT` is above this


ISLAND_ARCS = Arcs((1600, 3400), (280, 400), (0.2, 0.3), -2)
FESTOONS = Arcs((1400, 2700), (260, 400), (0.28, 0.42), -0.15)  # torn from a continent's edge
HORSESHOES = Arcs((1000, 1700), (220, 320), (0.35, 0.5), 0.8)  # the last floor in a collision

# A whole margin either retreats or holds, so that a cordillera runs on unbroken.
RETREAT = Pattern("retreat", 12000, 6000, gain=0.3)
BACK_ARC_AGE_MYR = (14, 40)
REMNANT_KM, REMNANT_THICKNESS_KM = 130, 27  # the ridge that an island arc leaves behind
# A strip that bows out is stretched until it parts. Volcanoes on thick floor link its pieces.
PIECES, PARTED = Pattern("pieces", 1300, 600), 0.3
SMALLEST_SLAB = 0.01  # of the sphere; a smaller plate does not roll back
CONTINENTAL_ARC = 0.3  # the share of continent behind a stretch that makes it a continent's edge
ARC_SPACING, ARC_REACH = 1.5, 1.4  # in half lengths: to the next arc, and to all that this moves
SWEEP = np.arange(5, -1, -1) / 5  # the shares of its way at which a moving arc is looked for


def roll_back(shell: Lithosphere, rng: np.random.Generator, noise: Noise) -> None:
    """Bow stretches of trench seaward. Each takes its arc along, even a strip of continent."""
    contacts, lightness, radius_km = shell.contacts(), shell.lightness, noise.radius_km
    plate, continent = shell.plate, shell.continent
    points, crust = DRIFT_GRID.points.reshape(3, -1), shell.parcels.take(shell.top)
    uppers, lowers = plate[contacts.cell], plate[contacts.across]
    free = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    free &= shell.areas[lowers] > SMALLEST_SLAB
    widest = max(kind.width_km[1] for kind in (ISLAND_ARCS, FESTOONS, HORSESHOES)) / radius_km
    behind = dijkstra_transform(DRIFT_GRID, contacts.on_grid(free), widest).distance.ravel()
    hinterland = DRIFT_GRID.cells_of(contacts.place - widest * contacts.normal)
    retreat, close_by = RETREAT(noise, contacts.place), exact.cos(2 * widest)
    source, age = np.arange(plate.size), np.zeros(plate.size)
    remnant, stretched = np.zeros((2, plate.size), bool)
    while free.any():
        entry = rng.choice(np.flatnonzero(free))
        place, upper, lower = contacts.place[:, entry], uppers[entry], lowers[entry]
        nearness = np.where(uppers == upper, dot(contacts.place, place), -1)
        kind = HORSESHOES if continent[contacts.across[entry]] else ISLAND_ARCS
        ashore = continent[hinterland[nearness > close_by]].mean() > CONTINENTAL_ARC
        kind = FESTOONS if ashore and kind is ISLAND_ARCS else kind
        half = exact.uniform(rng, *kind.length_km) / 2 / radius_km
        free &= nearness < exact.cos(ARC_SPACING * half)
        if retreat[entry] < kind.retreat:
            continue

        stretch = (lowers == lower) & (nearness > exact.cos(half))
        seaward = normalised(contacts.normal[:, stretch].sum(axis=1))
        width = exact.uniform(rng, *kind.width_km) / radius_km
        arc = (plate == upper) & (behind < width)
        yields = arc | ((plate == lower) & (~continent | (kind is HORSESHOES)))
        cells = np.flatnonzero(yields & (dot(points, place) > float(exact.cos(ARC_REACH * half))))
        along = dot(points[:, cells], cross(place, seaward)) / half
        bulge = 2 * half * exact.uniform(rng, *kind.bulge)
        shift = seaward[:, None] * bulge * np.maximum(1 - along * along, 0)
        origins = DRIFT_GRID.cells_of(points[:, None, cells] - SWEEP[:, None] * shift[:, None])
        swept = arc[origins].any(axis=0) & (abs(along) < 1)
        cells, origin = cells[swept], origins[0][swept]
        source[cells] = np.where(arc[origin], origin, contacts.cell[entry])
        age[cells] = ~arc[origin] * exact.uniform(rng, *BACK_ARC_AGE_MYR)
        stretched[cells] = kind is FESTOONS
        rear = arc[cells] & (behind[cells] > width - REMNANT_KM / radius_km)
        remnant[cells] = rear & (kind is ISLAND_ARCS)

    moved, opened = crust.take(source), age > 0
    moved.place = points.copy()
    moved.continent[opened], moved.belt_age[opened] = False, UNFOLDED_MYR
    moved.thickness[opened] = np.where(remnant[opened], REMNANT_THICKNESS_KM, OCEANIC_KM)
    moved.age[opened] = age[opened]
    parted = np.flatnonzero(stretched & moved.continent)
    parted = parted[PIECES(noise, points[:, parted]) > PARTED]
    moved.continent[parted], moved.thickness[parted] = False, REMNANT_THICKNESS_KM
    moved.age[parted], moved.belt_age[parted] = BACK_ARC_AGE_MYR[1], UNFOLDED_MYR
    shell.lay_on_grid(moved)
    shell.reassign(in_one_piece(shell.plate))
