"""Crust thickens where plates converge, and wears down again with time."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import exact_inlined, exact_kernel
from worldgen.sphere.distance import dijkstra_transform
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM, THICKEST_KM
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere

# Kilometres of crust gained, at a belt's crest, for each kilometre of convergence.
ARC_GAIN, CORDILLERA_GAIN, COLLISION_GAIN = 0.010, 0.008, 0.055
STRONG_ARC, WEAK_ARC_EXTRA = 0.25, 1.3  # shares of the first two gains, by the crust's weakness
THICKEST_ARC_KM = CONTINENTAL_KM - 8
SLOWING_KM = 20  # this much growth fills two thirds of the room below the limit

# Lengths inland from the front.
ARC_KM, ARC_FOOT_KM = 170.0, 195.0  # to its crest, and from there to its foot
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
    parcels, lightness = shell.parcels, shell.lightness
    on_top = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    nearest = dijkstra_transform(
        DRIFT_GRID, contacts.on_grid(on_top), WIDEST_PLATEAU_KM / radius_km
    )
    entry = np.append(contacts.on_grid(np.arange(on_top.size)), -1).take(nearest.source)
    inland_km = (nearest.distance + DRIFT_GRID.spacing / 2) * radius_km

    weak, colliding = weakness.take(contacts.cell), shell.continent[contacts.across]
    height = smoothstep(parcels.thickness[shell.top[contacts.cell]], *SPREADING_THICKNESS_KM)
    plateau_km = NARROWEST_BELT_KM + (WIDEST_PLATEAU_KM - NARROWEST_BELT_KM) * height * np.sqrt(
        weak
    )
    reach_km = np.where(colliding, plateau_km, ARC_KM + BACK_ARC_KM * np.square(weak * weak))
    closed_km = contacts.closing * radius_km * myr
    closed_km *= np.where(colliding, 1, STRONG_ARC + WEAK_ARC_EXTRA * weak * weak)
    fronts = shell.plate[contacts.cell], colliding, reach_km.astype(float), closed_km
    crust = parcels.continent, parcels.thickness, parcels.belt_age, parcels.fold
    on_parcels = entry.take(shell.cells), inland_km.take(shell.cells), parcels.plate
    _thicken(*fronts, *on_parcels, *crust, myr)


@exact_kernel
def _thicken(
    upper_plate: Array,
    colliding: Array,
    reach_km: Array,
    closed_km: Array,
    front: Array,
    inland_km: Array,
    plate: Array,
    continent: Array,
    thickness: Array,
    belt_age: Array,
    fold: Array,
    myr: float,
) -> None:
    """Erode every parcel's root, and thicken it behind a front.

    d(root)/dt = gain(distance) * convergence - root / (32 Myr + 0.4 * belt age), with growth
    slowing as the crust nears its greatest thickness (after Cortial et al. 2019).

    The first four arrays are `(contacts,)`. The rest are `(parcels,)`, and `front` is each one's
    nearest contact, or -1.
    """
    for parcel in range(plate.size):
        normal = CONTINENTAL_KM if continent[parcel] else OCEANIC_KM
        # Young belts lose height fast, and old ones linger as hills.
        lifetime = WEAR_MYR + myr + WEAR_MYR_PER_MYR * belt_age[parcel]
        thickness[parcel] -= max(thickness[parcel] - normal, 0) * myr / lifetime
        i, km = front[parcel], inland_km[parcel]
        if i < 0:
            continue
        above = plate[parcel] == upper_plate[i]
        if colliding[i]:
            reach = reach_km[i] if above else NARROWEST_BELT_KM
            gain = COLLISION_GAIN * _plateau(km, reach) * continent[parcel]
        else:
            gain = _subduction_gain(km, reach_km[i], continent[parcel]) * above
        growth = gain * closed_km[i]

        old_root, new_root = max(thickness[parcel] - CONTINENTAL_KM, 0), growth + LEAST_GROWTH_KM
        overprint = new_root / (new_root + OLD_FOLD_WEIGHT * old_root)
        fold[parcel] += ((km if above else -km) - fold[parcel]) * overprint
        room = (THICKEST_KM if continent[parcel] else THICKEST_ARC_KM) - thickness[parcel]
        thickness[parcel] += max(room, 0) * min(growth / (SLOWING_KM + growth / 2), 1)
        if growth > RISING_KM_PER_MYR * myr:
            belt_age[parcel] = 0


@exact_inlined
def _subduction_gain(inland_km: float, reach_km: float, on_continent: bool) -> float:
    arc = _step(abs(inland_km - ARC_KM), ARC_FOOT_KM, 0)
    if not on_continent:
        return ARC_GAIN * arc
    back_arc = _plateau(inland_km, reach_km) * _step(inland_km, *BACK_ARC_BEGINS_KM)
    return CORDILLERA_GAIN * max(arc, BACK_ARC_SHARE * back_arc)


@exact_inlined
def _plateau(inland_km: float, reach_km: float) -> float:
    return _step(inland_km - reach_km, PLATEAU_FOOT_KM, -PLATEAU_BRINK_KM)


@exact_inlined
def _step(value: float, start: float, end: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)
