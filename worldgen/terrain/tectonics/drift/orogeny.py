"""Crust thickens where plates converge, and wears down again with time."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.sphere.distance import dijkstra_transform
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM, THICKEST_KM, bump
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere

# Kilometres of crust gained, at a belt's crest, for each kilometre of convergence.
ARC_GAIN, CORDILLERA_GAIN, COLLISION_GAIN = 0.010, 0.011, 0.06
ARC_KM, ARC_WIDTH_KM = 170.0, 110.0
NARROWEST_BELT_KM, WIDEST_PLATEAU_KM = 170.0, 1100.0
WEAR_MYR = 32.0


def build_mountains(
    shell: Lithosphere, contacts: Contacts, weakness: Array, radius_km: float, myr: float
) -> None:
    """`weakness`, from 0 to 1 on the grid, is how readily a belt spreads into a plateau."""
    parcels, continent, lightness = shell.parcels, shell.continent, shell.buoyancy()[shell.top]
    on_top = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    fronts = dijkstra_transform(DRIFT_GRID, contacts.on_grid(on_top), WIDEST_PLATEAU_KM / radius_km)
    front = fronts.source.take(shell.cells)
    near = np.flatnonzero(front >= 0)
    front = front[near]
    entry = contacts.on_grid(np.arange(contacts.cell.size)).take(front)
    inland_km = (fronts.distance.ravel()[shell.cells[near]] + DRIFT_GRID.spacing / 2) * radius_km

    above = parcels.plate[near] == shell.plate[front]
    collision = continent[contacts.across[entry]]
    on_continent, weak = parcels.continent[near], weakness.ravel()[front]
    arc = bump(inland_km - ARC_KM, ARC_WIDTH_KM) * above
    cordillera = np.maximum(
        arc,
        0.8 * _plateau(inland_km, ARC_KM + 600 * weak**4) * above * smoothstep(inland_km, 50, 200),
    )
    # Crust can stand only so high, so a belt that nears the limit grows sideways.
    height = smoothstep(parcels.thickness[shell.top[front]], CONTINENTAL_KM + 8, THICKEST_KM - 8)
    reach_km = (
        NARROWEST_BELT_KM + (WIDEST_PLATEAU_KM - NARROWEST_BELT_KM) * height * np.sqrt(weak) * above
    )
    gain = np.where(
        collision,
        COLLISION_GAIN * _plateau(inland_km, reach_km) * on_continent,
        np.where(on_continent, CORDILLERA_GAIN * cordillera, ARC_GAIN * arc)
        * (0.25 + 1.3 * weak**2),
    )
    growth = gain * contacts.closing[entry] * radius_km * myr
    ceiling = np.where(on_continent, THICKEST_KM, CONTINENTAL_KM - 8)
    room = np.maximum(ceiling - parcels.thickness[near], 0)
    # New folds overprint old ones, as far as they outgrow them.
    old_root = np.maximum(parcels.thickness[near] - CONTINENTAL_KM, 0)
    overprint = (growth + 0.02) / (growth + 0.02 + 0.25 * old_root)
    parcels.fold[near] += (np.where(above, inland_km, -inland_km) - parcels.fold[near]) * overprint
    parcels.thickness[near] += room * -np.expm1(-growth / 20)
    parcels.belt_age[near[growth > 0.08 * myr]] = 0


def wear_down(shell: Lithosphere, myr: float) -> None:
    """Young belts lose height fast, and old ones linger as hills."""
    parcels = shell.parcels
    normal = np.where(parcels.continent, np.float32(CONTINENTAL_KM), np.float32(OCEANIC_KM))
    excess = np.maximum(parcels.thickness - normal, 0)
    parcels.thickness -= excess * myr / (WEAR_MYR + myr + 0.4 * parcels.belt_age)


def _plateau(inland_km: Array, reach_km: Array) -> Array:
    return smoothstep(inland_km, reach_km + 60, reach_km - 140)
