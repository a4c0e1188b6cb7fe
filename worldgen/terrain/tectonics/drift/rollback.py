"""Trenches roll back into arcs, and open young seas behind them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from worldgen.compute import exact
from worldgen.compute.arrays import Array, Mask
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.geometry import cross, dot, normalised
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, OCEANIC_KM, UNFOLDED_MYR
from worldgen.terrain.patterns import Pattern
from worldgen.terrain.tectonics.contacts import Contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.drift.parcels import Parcels
from worldgen.terrain.tectonics.drift.past import carried
from worldgen.terrain.tectonics.pieces import in_one_piece


class ArcKind(NamedTuple):
    length_km: tuple[float, float]
    width_km: tuple[float, float]  # of the strip that the trench takes along
    bulge: tuple[float, float]  # of its length
    retreat: float  # it rolls back where `RETREAT` is above this


ISLAND_ARCS = ArcKind((1600, 3400), (280, 400), (0.2, 0.3), -2)
# Rifted from a continent's edge, as Japan was.
CONTINENTAL_ARCS = ArcKind((1400, 2700), (260, 400), (0.28, 0.42), -0.15)
# In the last floor of a collision, as in the Tyrrhenian Sea.
COLLISION_ARCS = ArcKind((1000, 1700), (220, 320), (0.35, 0.5), 0.8)
WIDEST_ARC_KM = max(kind.width_km[1] for kind in (ISLAND_ARCS, CONTINENTAL_ARCS, COLLISION_ARCS))

# A whole margin either retreats or holds, so that a cordillera runs on unbroken.
RETREAT = Pattern("retreat", 12000, 6000, gain=0.3)
BACK_ARC_AGE_MYR = (14, 40)
REMNANT_KM, REMNANT_THICKNESS_KM = 130, 27  # the ridge that an island arc leaves behind
# A strip that bows out is stretched until it parts. Volcanoes on thick floor link its pieces.
PIECES, PARTED = Pattern("pieces", 1300, 600), 0.3
SMALLEST_SLAB = 0.01  # of the sphere; a smaller plate does not roll back
CONTINENTAL_SHARE = 0.3  # the share of continent behind a stretch that makes it a continent's edge
ARC_SPACING, ARC_REACH = 1.5, 1.4  # in half lengths: to the next arc, and to all that this moves
SWEEP = np.arange(5, -1, -1) / 5  # the shares of its way at which a moving arc is looked for


class Arc(NamedTuple):
    """One stretch of trench that rolls back. Lengths are in radians."""

    kind: ArcKind
    cell: int  # at its middle
    upper: int  # the plates
    lower: int
    place: Array
    seaward: Array
    half_length: Array
    width: Array
    bulge: Array
    age_myr: Array  # of the sea that it opens


def roll_back(shell: Lithosphere, arcs: Sequence[Arc], noise: Noise) -> None:
    """Bow stretches of trench seaward. Each takes its arc along, even a strip of continent."""
    (contacts, trench), radius_km = _trenches(shell), noise.radius_km
    nearest = dijkstra_transform(DRIFT_GRID, contacts.on_grid(trench), WIDEST_ARC_KM / radius_km)
    behind = nearest.distance.ravel()

    source, age = np.arange(DRIFT_GRID.size), np.zeros(DRIFT_GRID.size)
    remnant, stretched = np.zeros((2, DRIFT_GRID.size), bool)
    for arc in arcs:
        strip = (shell.plate == arc.upper) & (behind < arc.width)
        cells, origin = _swept(shell, arc, strip)
        source[cells] = np.where(strip[origin], origin, arc.cell)
        age[cells], stretched[cells] = ~strip[origin] * arc.age_myr, arc.kind is CONTINENTAL_ARCS
        rear = strip[cells] & (behind[cells] > arc.width - REMNANT_KM / radius_km)
        remnant[cells] = rear & (arc.kind is ISLAND_ARCS)

    moved = shell.parcels.take(shell.top[source])
    moved.place = DRIFT_GRID.points.reshape(3, -1).copy()
    opened = age > 0
    _make_floor(
        moved, opened, np.where(remnant[opened], REMNANT_THICKNESS_KM, OCEANIC_KM), age[opened]
    )
    parted = np.flatnonzero(stretched & moved.continent)
    parted = parted[PIECES(noise, moved.place[:, parted]) > PARTED]
    _make_floor(moved, parted, REMNANT_THICKNESS_KM, BACK_ARC_AGE_MYR[1])
    shell.lay_on_grid(moved)
    shell.reassign(in_one_piece(shell.plate))


def younger_arcs(shell: Lithosphere, arcs: Sequence[Arc], myr: float) -> Iterator[Arc]:
    """Today's arcs on the lithosphere of `myr` ago, as far as they had rolled back by then."""
    contacts, trench = _trenches(shell)
    for arc in arcs:
        own = np.flatnonzero(trench & (shell.plate[contacts.cell] == arc.upper))
        if own.size and arc.age_myr > myr:
            vectors = np.column_stack([arc.place, arc.seaward])
            place, seaward = carried(vectors, np.full(2, arc.upper), shell.rotation, -myr).T
            cell = contacts.cell[own[dot(contacts.place[:, own], place).argmax()]]
            age_myr = arc.age_myr - myr
            bulge = arc.bulge * age_myr / arc.age_myr
            yield arc._replace(
                cell=cell, place=place, seaward=seaward, bulge=bulge, age_myr=age_myr
            )


def _trenches(shell: Lithosphere) -> tuple[Contacts, Mask]:
    """The contacts, and which of them lie above a slab that is large enough to roll back."""
    contacts, lightness = shell.contacts(), shell.lightness
    trench = contacts.converging & (lightness[contacts.cell] > lightness[contacts.across])
    return contacts, trench & (shell.areas[shell.plate[contacts.across]] > SMALLEST_SLAB)


def random_arcs(shell: Lithosphere, rng: np.random.Generator, noise: Noise) -> Iterator[Arc]:
    """Try places along the trenches at random, each clear of those before it."""
    contacts, trench = _trenches(shell)
    uppers, lowers = shell.plate[contacts.cell], shell.plate[contacts.across]
    free, radius_km, widest = trench.copy(), noise.radius_km, WIDEST_ARC_KM / noise.radius_km
    ashore = shell.continent[DRIFT_GRID.cells_of(contacts.place - widest * contacts.normal)]
    retreat, close_by = RETREAT(noise, contacts.place), exact.cos(2 * widest)
    while free.any():
        entry = rng.choice(np.flatnonzero(free))
        place, upper, lower = contacts.place[:, entry], uppers[entry], lowers[entry]
        nearness = np.where(uppers == upper, dot(contacts.place, place), -1)
        kind = (
            CONTINENTAL_ARCS
            if ashore[nearness > close_by].mean() > CONTINENTAL_SHARE
            else ISLAND_ARCS
        )
        kind = COLLISION_ARCS if shell.continent[contacts.across[entry]] else kind
        half = exact.uniform(rng, *kind.length_km) / 2 / radius_km
        free &= nearness < exact.cos(ARC_SPACING * half)
        if retreat[entry] >= kind.retreat:
            stretch = (lowers == lower) & (nearness > exact.cos(half))
            yield Arc(
                kind,
                contacts.cell[entry],
                upper,
                lower,
                place,
                seaward=normalised(contacts.normal[:, stretch].sum(axis=1)),
                half_length=half,
                width=exact.uniform(rng, *kind.width_km) / radius_km,
                bulge=2 * half * exact.uniform(rng, *kind.bulge),
                age_myr=exact.uniform(rng, *BACK_ARC_AGE_MYR),
            )


def _swept(shell: Lithosphere, arc: Arc, strip: Array) -> tuple[Array, Array]:
    """The cells that an arc's strip passes over, and where each one's new crust would come from."""
    points, reach = DRIFT_GRID.points.reshape(3, -1), float(exact.cos(ARC_REACH * arc.half_length))
    cells = np.flatnonzero(dot(points, arc.place) > reach)
    sinks = ~shell.continent[cells] | (arc.kind is COLLISION_ARCS)
    cells = cells[strip[cells] | (shell.plate[cells] == arc.lower) & sinks]
    points = points.take(cells, axis=1)
    along = dot(points, cross(arc.place, arc.seaward)) / arc.half_length
    shift = arc.seaward[:, None] * arc.bulge * np.maximum(1 - along * along, 0)
    origins = DRIFT_GRID.cells_of(points[:, None] - SWEEP[:, None] * shift[:, None])
    passed = strip[origins].any(axis=0) & (abs(along) < 1)
    return cells[passed], origins[0][passed]


def _make_floor(
    crust: Parcels, chosen: Array, thickness_km: Array | float, age_myr: Array | float
) -> None:
    crust.continent[chosen], crust.belt_age[chosen] = False, UNFOLDED_MYR
    crust.thickness[chosen], crust.age[chosen] = thickness_km, age_myr
