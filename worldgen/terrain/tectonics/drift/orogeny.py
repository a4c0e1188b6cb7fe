"""Crust thickens where plates converge, and wears down again with time."""

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.sphere.distance import dijkstra_transform
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM, THICKEST_KM
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere

# Kilometres of crust gained, at a belt's crest, for each kilometre of convergence.
ARC_GAIN, CORDILLERA_GAIN, COLLISION_GAIN = 0.010, 0.011, 0.06
STRONG_ARC, WEAK_ARC_EXTRA = 0.25, 1.3  # shares of the first two gains, by the crust's weakness
THICKEST_ARC_KM = CONTINENTAL_KM - 8
SLOWING_KM = 20  # this much growth fills all but 1/e of the room below the limit

# Lengths inland from the front.
ARC_KM, ARC_WIDTH_KM = 170.0, 110.0
BACK_ARC_KM, BACK_ARC_BEGINS_KM, BACK_ARC_SHARE = 600, (50, 200), 0.8  # where crust is weakest
NARROWEST_BELT_KM, WIDEST_PLATEAU_KM = 170.0, 1100.0
PLATEAU_FOOT_KM, PLATEAU_BRINK_KM = 60, 140  # beyond its reach, and within it
# Crust can stand only so high, so a belt that nears the limit grows sideways.
SPREADING_THICKNESS_KM = (CONTINENTAL_KM + 8, THICKEST_KM - 8)

# New folds overprint old ones as far as they outgrow this share of the old root.
OLD_FOLD_WEIGHT, LEAST_GROWTH_KM = 0.25, 0.02
RISING_KM_PER_MYR = 0.08  # a belt that thickens faster is young again
WEAR_MYR, WEAR_MYR_PER_MYR = 32.0, 0.4  # a root's lifetime when new, and how that grows with age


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
    on_continent, weak = parcels.continent[near], weakness.ravel()[front]
    front_thickness = parcels.thickness[shell.top[front]]
    gain = np.where(
        continent[contacts.across[entry]],
        _collision_gain(inland_km, front_thickness, weak, above) * on_continent,
        _subduction_gain(inland_km, on_continent, weak) * above,
    )
    growth = gain * contacts.closing[entry] * radius_km * myr

    ceiling = np.where(on_continent, THICKEST_KM, THICKEST_ARC_KM)
    room = np.maximum(ceiling - parcels.thickness[near], 0)
    old_root = np.maximum(parcels.thickness[near] - CONTINENTAL_KM, 0)
    new_root = growth + LEAST_GROWTH_KM
    overprint = new_root / (new_root + OLD_FOLD_WEIGHT * old_root)
    parcels.fold[near] += (np.where(above, inland_km, -inland_km) - parcels.fold[near]) * overprint
    parcels.thickness[near] += room * (1 - exact.exp(-growth / SLOWING_KM))
    parcels.belt_age[near[growth > RISING_KM_PER_MYR * myr]] = 0


def _collision_gain(inland_km: Array, front_thickness: Array, weak: Array, above: Array) -> Array:
    height = smoothstep(front_thickness, *SPREADING_THICKNESS_KM)
    spread_km = (WIDEST_PLATEAU_KM - NARROWEST_BELT_KM) * height * np.sqrt(weak) * above
    return COLLISION_GAIN * _plateau(inland_km, NARROWEST_BELT_KM + spread_km)


def _subduction_gain(inland_km: Array, on_continent: Array, weak: Array) -> Array:
    arc = exact.exp(-np.square((inland_km - ARC_KM) / ARC_WIDTH_KM))
    back_arc = BACK_ARC_SHARE * _plateau(inland_km, ARC_KM + BACK_ARC_KM * np.square(weak * weak))
    cordillera = np.maximum(arc, back_arc * smoothstep(inland_km, *BACK_ARC_BEGINS_KM))
    gain = np.where(on_continent, CORDILLERA_GAIN * cordillera, ARC_GAIN * arc)
    return gain * (STRONG_ARC + WEAK_ARC_EXTRA * weak**2)


def wear_down(shell: Lithosphere, myr: float) -> None:
    """Young belts lose height fast, and old ones linger as hills."""
    parcels = shell.parcels
    normal = np.where(parcels.continent, np.float32(CONTINENTAL_KM), np.float32(OCEANIC_KM))
    excess = np.maximum(parcels.thickness - normal, 0)
    parcels.thickness -= excess * myr / (WEAR_MYR + myr + WEAR_MYR_PER_MYR * parcels.belt_age)


def _plateau(inland_km: Array, reach_km: Array) -> Array:
    return smoothstep(inland_km, reach_km + PLATEAU_FOOT_KM, reach_km - PLATEAU_BRINK_KM)
