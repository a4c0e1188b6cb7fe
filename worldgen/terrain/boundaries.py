"""Today's boundaries: how far each cell is from a trench or a collision, and how lively it is."""

import numpy as np

from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import Array
from worldgen.terrain.contacts import Contacts, buoyancy, find_contacts
from worldgen.terrain.crust import DRIFT_GRID, landform_radius, ramp
from worldgen.terrain.detail import softened

BRISK = 0.005  # radians per Myr, or 3 cm a year on Earth
FAR = 0.3  # radians, past all that a boundary shapes


@stage(
    reads=[fields.DRIFTED_PLATE, fields.PLATE_ROTATION, fields.CONTINENT, fields.DRIFTED_AGE],
    writes=[
        fields.TRENCH_OFFSET,
        fields.TRENCH_DISTANCE,
        fields.SUBDUCTION,
        fields.SUTURE_DISTANCE,
        fields.COLLISION,
        fields.SPREADING,
    ],
)
def boundaries(
    radius_km: float,
    drifted_plate: Array,
    plate_rotation: Array,
    continent: Array,
    drifted_age: Array,
) -> tuple[Array, ...]:
    radius_km = landform_radius(radius_km)
    contacts, plate = find_contacts(drifted_plate, plate_rotation), drifted_plate.ravel()
    lightness = buoyancy(drifted_plate, continent, drifted_age, plate_rotation.shape[1]).ravel()
    colliding = continent.ravel()[contacts.cell] & continent.ravel()[contacts.across]
    closing = np.tanh(np.maximum(contacts.closing, 0) / BRISK) * contacts.converging

    trench, source = _nearest(contacts, contacts.converging & ~colliding)
    on_top = contacts.on_grid(lightness[contacts.cell] > lightness[contacts.across]).ravel()[source]
    # The distance changes sign at the trench, so it stays sharp on any finer grid.
    offset = np.where(on_top == (plate[source] == drifted_plate), trench, -trench)
    subduction = _vigour(contacts, closing * ~colliding).ravel()[source] * _untorn(offset)

    suture, source = _nearest(contacts, contacts.converging & colliding)
    collision = _vigour(contacts, closing * colliding).ravel()[source]

    opening = np.tanh(np.maximum(-contacts.closing, 0) / BRISK * 2) * contacts.diverging
    spreading = _vigour(contacts, opening) * ramp(softened(contacts.on_grid(opening), 2), 0, 0.1)
    found = offset * radius_km, trench * radius_km, subduction, suture * radius_km, collision
    return *map(softened, found), spreading


def _nearest(contacts: Contacts, chosen: Array) -> tuple[Array, Array]:
    distance, source = distance_transform(DRIFT_GRID, contacts.on_grid(chosen), FAR)
    return np.minimum(distance, FAR) + DRIFT_GRID.spacing / 2, source


def _untorn(offset: Array) -> Array:
    """0 where the offset leaps, past a trench's end or between two: a blur would fake one there."""
    leap = abs(offset.ravel()[DRIFT_GRID.side_neighbours] - offset.reshape(-1, 1)).max(axis=1)
    torn = leap.reshape(offset.shape) > 2.6 * DRIFT_GRID.spacing
    return ramp(softened(torn, 1.3), 0.3, 0.02)


def _vigour(contacts: Contacts, values: Array) -> Array:
    """Averaged along the boundary, so that landforms taper where it changes its kind."""
    presence = softened(contacts.on_grid(np.ones_like(values)), 1.8)
    return softened(contacts.on_grid(values), 1.8) / (presence + 0.005)
