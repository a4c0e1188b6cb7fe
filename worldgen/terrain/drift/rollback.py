"""Trenches at sea roll back into arcs, and open young basins behind them."""

import numpy as np

from worldgen.sphere.geometry import dot, normalised
from worldgen.terrain.crust import DRIFT_GRID, OCEANIC_KM
from worldgen.terrain.drift.lithosphere import Lithosphere
from worldgen.terrain.pieces import in_one_piece

ARC_RADIUS_KM = (800, 1900)
BULGE = 0.3  # of the arc's radius
BACK_ARC_AGE_MYR = 22.0


def roll_back(shell: Lithosphere, radius_km: float, rng: np.random.Generator) -> None:
    """A slab bends like a dent in a ball, so each stretch of trench becomes part of a circle."""
    contacts, lightness = shell.contacts(), shell.buoyancy()[shell.top]
    before, ocean, areas = shell.plate, ~shell.continent, shell.areas()
    plate, points = before.copy(), DRIFT_GRID.points.reshape(3, -1)
    free = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    free &= ocean[contacts.cell] & (areas[before[contacts.across]] > 0.02)
    while free.any():
        entry = rng.choice(np.flatnonzero(free))
        upper, lower = before[contacts.cell[entry]], before[contacts.across[entry]]
        radius = rng.uniform(*ARC_RADIUS_KM) / radius_km
        place, on_upper = contacts.place[:, entry], before[contacts.cell] == upper
        nearness = dot(contacts.place, place)
        stretch = on_upper & (before[contacts.across] == lower) & (nearness > np.cos(radius / 2))
        seaward = normalised(contacts.normal[:, stretch].sum(axis=1))
        centre = normalised(place - seaward * np.tan(radius * (1 - BULGE)))
        plate[(dot(points, centre) > np.cos(radius)) & (before == lower) & ocean] = upper
        free &= ~(on_upper & (nearness > np.cos(radius)))
    opened = shell.top[plate != before]
    shell.parcels.age[opened] = np.minimum(shell.parcels.age[opened], BACK_ARC_AGE_MYR)
    shell.parcels.thickness[opened] = OCEANIC_KM
    shell.reassign(in_one_piece(plate))
