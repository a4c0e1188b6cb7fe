"""Today's boundaries: how far each cell is from a trench or a collision, and how lively it is."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.terrain.crust import DRIFT_GRID, landform_radius
from worldgen.terrain.detail import softened
from worldgen.terrain.tectonics.contacts import Contacts, buoyancy, find_contacts

BRISK = 0.004  # radians per Myr, or 2.5 cm a year on Earth
FAR = 0.3  # radians, past all that a boundary shapes


@stage(
    reads=[fields.DRIFTED_PLATE, fields.PLATE_ROTATION, fields.CONTINENT, fields.DRIFTED_AGE],
    writes=[
        fields.FRONT_OFFSET,
        fields.FRONT_DISTANCE,
        fields.SUBDUCTION,
        fields.COLLISION,
        fields.FRONT_BULK,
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
    # Continents close slowly, because they resist.
    closing = np.tanh(contacts.closing / BRISK * (1 + 0.6 * colliding)) * contacts.converging

    distance, source = distance_transform(DRIFT_GRID, contacts.on_grid(contacts.converging), FAR)
    distance = np.minimum(distance, FAR) + DRIFT_GRID.spacing / 2
    on_top = contacts.on_grid(lightness[contacts.cell] > lightness[contacts.across]).ravel()[source]
    # The distance changes sign at the front, so it stays sharp on any finer grid.
    offset = np.where(on_top == (plate[source] == drifted_plate), distance, -distance)
    in_reach = _untorn(offset) * (source >= 0)
    subduction = _vigour(contacts, closing * ~colliding).ravel()[source] * in_reach
    collision = _vigour(contacts, closing * colliding).ravel()[source] * in_reach
    bulk = np.maximum(*(_bulk(contacts, closing * kind) for kind in (colliding, ~colliding)))

    opening = np.tanh(np.maximum(-contacts.closing, 0) / BRISK * 2) * contacts.diverging
    spreading = _vigour(contacts, opening) * smoothstep(
        softened(contacts.on_grid(opening), 2), 0, 0.1
    )
    found = offset * radius_km, distance * radius_km, subduction, collision, bulk.ravel()[source]
    return *map(softened, found), spreading


def _untorn(offset: Array) -> Array:
    """0 where the offset leaps, past a front's end or between two: a blur would fake one there."""
    leap = abs(offset.ravel()[DRIFT_GRID.side_neighbours] - offset.reshape(-1, 1)).max(axis=1)
    torn = leap.reshape(offset.shape) > 2.6 * DRIFT_GRID.spacing
    return smoothstep(softened(torn, 1.3), 0.3, 0.02)


def _bulk(contacts: Contacts, values: Array, reach: float = 7) -> Array:
    """Summed along the boundary for `reach` cells, as a share of what an endless one would give."""
    return softened(contacts.on_grid(values), reach) * (reach * (np.pi / 2) ** 0.5)


def _vigour(contacts: Contacts, values: Array) -> Array:
    """Averaged along the boundary, so that landforms taper where it changes its kind."""
    presence = softened(contacts.on_grid(np.ones_like(values)), 1.8)
    return softened(contacts.on_grid(values), 1.8) / (presence + 0.005)
