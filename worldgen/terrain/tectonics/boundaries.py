"""Today's boundaries: how far each cell is from a trench or a collision, and how fast that is."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import dijkstra_transform
from worldgen.terrain.crust import DRIFT_GRID, landform_radius
from worldgen.terrain.detail import softened
from worldgen.terrain.tectonics.contacts import Contacts, buoyancy, find_contacts

FAST_CONVERGENCE = 0.004  # radians per Myr, or 2.5 cm a year on Earth
MAX_FRONT_DISTANCE = 0.3  # radians, beyond every landform of a boundary
COLLISION_EXTRA = 0.6  # continents close slowly, because they resist, so their speed counts more
NEAR_RIDGE = (0, 0.1)  # of the blurred rate of opening
# How far along a boundary its rate is averaged and its length summed.
ALONG_CELLS, BULK_CELLS = 1.8, 7
MIN_WEIGHT = 0.005  # of a blurred boundary; keeps a mean finite far from any
JUMP_CELLS, JUMP_BLUR_CELLS, NEAR_JUMP = 2.6, 1.3, (0.3, 0.02)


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
) -> dict[str, Array]:
    """Measure the distance to the nearest front, and how active each boundary is."""
    radius_km = landform_radius(radius_km)
    contacts, plate = find_contacts(drifted_plate, plate_rotation), drifted_plate.ravel()
    lightness = buoyancy(drifted_plate, continent, drifted_age, plate_rotation.shape[1]).ravel()
    colliding = continent.ravel()[contacts.cell] & continent.ravel()[contacts.across]
    closing = np.tanh(contacts.closing / FAST_CONVERGENCE * (1 + COLLISION_EXTRA * colliding))
    closing *= contacts.converging

    distance, source = dijkstra_transform(
        DRIFT_GRID, contacts.on_grid(contacts.converging), MAX_FRONT_DISTANCE
    )
    distance = np.minimum(distance, MAX_FRONT_DISTANCE) + DRIFT_GRID.spacing / 2
    on_top = contacts.on_grid(lightness[contacts.cell] > lightness[contacts.across]).ravel()[source]
    # The distance changes sign at the front, so it stays sharp on any finer grid.
    offset = np.where(on_top == (plate[source] == drifted_plate), distance, -distance)
    in_reach = _continuity(offset) * (source >= 0)
    subduction = _mean_along_boundary(contacts, closing * ~colliding).ravel()[source] * in_reach
    collision = _mean_along_boundary(contacts, closing * colliding).ravel()[source] * in_reach
    bulk = np.maximum(
        *(_sum_along_boundary(contacts, closing * kind) for kind in (colliding, ~colliding))
    )

    opening = np.tanh(np.maximum(-contacts.closing, 0) / FAST_CONVERGENCE * 2) * contacts.diverging
    near_ridge = smoothstep(softened(contacts.on_grid(opening), 2), *NEAR_RIDGE)
    return {
        "front_offset": softened(offset * radius_km),
        "front_distance": softened(distance * radius_km),
        "subduction": softened(subduction),
        "collision": softened(collision),
        "front_bulk": softened(bulk.ravel()[source]),
        "spreading": _mean_along_boundary(contacts, opening) * near_ridge,
    }


def _continuity(offset: Array) -> Array:
    """0 where the signed distance jumps, as between two fronts: blurred, that looks like one."""
    jump = abs(offset.ravel()[DRIFT_GRID.side_neighbours] - offset.reshape(-1, 1)).max(axis=1)
    is_jump = jump.reshape(offset.shape) > JUMP_CELLS * DRIFT_GRID.spacing
    return smoothstep(softened(is_jump, JUMP_BLUR_CELLS), *NEAR_JUMP)


def _sum_along_boundary(contacts: Contacts, values: Array) -> Array:
    """Summed along the boundary nearby, as a share of what an endless one would give."""
    return softened(contacts.on_grid(values), BULK_CELLS) * (BULK_CELLS * (np.pi / 2) ** 0.5)


def _mean_along_boundary(contacts: Contacts, values: Array) -> Array:
    """Averaged along the boundary, so that landforms taper where it changes its kind."""
    presence = softened(contacts.on_grid(np.ones_like(values)), ALONG_CELLS)
    return softened(contacts.on_grid(values), ALONG_CELLS) / (presence + MIN_WEIGHT)
