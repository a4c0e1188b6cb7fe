"""Realms and their provinces: the land that each seat of government reaches first.

Travel is slow in mountains, deserts and marshes and across rivers, so the borders fall there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.jit import kernel
from worldgen.compute.lazy import lazy, once
from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.naming import Namer
from worldgen.gazetteer.places_file import Place
from worldgen.people.geography import Geography
from worldgen.people.travel import CROSS_COUNTRY_KM_DAY, Search, graph_of
from worldgen.sphere.distance import dijkstra_transform
from worldgen.sphere.grid import Sites, flat_input, locate
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.surface.votes import OUTSIDE, vote

REACH_DAYS = 1200.0  # counted with the barriers below, from a middling capital to its farthest land
POWER = 0.25  # a realm's reach grows as this power of its capital's population
BARRIER = 3.0  # hard going counts to this power in the reach of a state
RIVER_BARRIER = 50.0  # how many times over a river's crossing counts
SEA_BARRIER, LANDING_DAYS = 7.0, 10.0  # a day under sail counts as so many, and a landing as these
OPEN_SEA_KM = 150.0  # no realm reaches across water that is several times this wide
WASTE_KM2, WASTE_WITHIN_KM = 0.35, 70.0  # nobody claims land with fewer people round it
SPECK_KM2 = 25_000.0  # a smaller waste or exclave has no border of its own
LUCK, _LUCK_KM = 0.4, (500.0, 80.0)  # e-folds of cost, and the sizes of its patches
TOWNS_A_PROVINCE = 6
_FARTHEST_KM = 1200.0  # isolation beyond this makes a town no likelier a seat
_WIGGLE_CELLS = 0.075  # how far a border strays from the smooth line between its cells
_COLOURS = 7


class Realm(NamedTuple):
    name: str
    capital: Feature
    population: int
    area_km2: int
    colour: int  # from 0 to 6; it differs from its neighbours'
    is_users: bool


class Province(NamedTuple):
    """It bears the name of its seat."""

    seat: Feature
    realm: int


def isolation_km(points: Points, radius_km: float) -> Array:
    """How far each town is from an earlier one, up to a limit."""
    return np.minimum(_to_earlier(np.array(points, float, order="C")) * radius_km, _FARTHEST_KM)


@kernel
def _to_earlier(points: Points) -> Array:
    x, y, z, squares = points[0], points[1], points[2], np.empty(points.shape[1])
    for k in range(x.size):
        least = np.inf
        for j in range(k):
            least = min(least, (x[j] - x[k]) ** 2 + (y[j] - y[k]) ** 2 + (z[j] - z[k]) ** 2)
        squares[k] = least
    return np.sqrt(squares)


def seats_of(points: Points, population: Array, radius_km: float) -> Indices:
    """Towns, given from the largest, ranked by their size and their distance from a larger one."""
    return np.argsort(-population * isolation_km(points, radius_km) ** 2, kind="stable")


class Realms:
    """`towns` are given from the largest, with their `cells`. Labels are -1 on unclaimed land."""

    def __init__(
        self,
        land: Geography,
        density: CellValues,
        towns: Sequence[Feature],
        cells: Indices,
        places: Sequence[Place],
    ) -> None:
        self._land, self._density, self._towns, self._cells = land, density, towns, cells
        self._places = places
        self._capitals = np.array(
            [k for k, town in enumerate(towns) if town.kind == "capital"], int
        )
        self._population = np.array([town.figures["population"] for town in towns], float)
        graph = graph_of(land)
        going = np.where(land.is_dry, graph.pace * CROSS_COUNTRY_KM_DAY, 1)
        # A river is a costly cell, and no highway as it is to travellers, so realms meet along it.
        rivers = RIVER_BARRIER * graph.crossing / land.cell_km * land.is_dry
        # Chance stands in for history, or the borders across a plain would be straight.
        noise, luck = Noise(land.world.seed, land.world.radius_km), np.ones_like(going)
        points = land.grid.points.reshape(3, -1)[:, land.dry_cells]
        luck[land.dry_cells] = np.exp(LUCK * noise.fbm("realms", points, *_LUCK_KM, gain=0.7))
        self._graph = graph._replace(
            pace=flat_input(graph.pace * going ** (BARRIER - 1) * luck + rivers),
            crossing=flat_input(RIVER_BARRIER / 2 * graph.crossing),
            zone=(land.mean_within(land.is_dry, OPEN_SEA_KM) < 1e-3).astype(np.int32)
            * ~land.is_dry,
            landing=np.full_like(graph.landing, LANDING_DAYS),
            sailing=graph.sailing / np.float32(SEA_BARRIER),
        )

    @lazy
    def _reached(self) -> Indices:
        """The realm that reaches each cell first, over water and wastes too."""
        search, size = Search(self._graph), np.maximum(self._population[self._capitals], 1000)
        if size.size:
            search.spread(
                self._cells[self._capitals], REACH_DAYS, (np.median(size) / size) ** POWER
            )
        return search.source

    @property
    @once
    def labels(self) -> Indices:
        """Each cell's realm. Water has that of its shore, so that borders run out to sea."""
        land, is_town = self._land, np.zeros(self._land.grid.size, bool)
        is_town[self._cells] = True
        people = land.mean_within(self._density, WASTE_WITHIN_KM)
        is_settled = people > WASTE_KM2 * land.params.crowding * land.mean_within(
            land.is_dry, WASTE_WITHIN_KM
        )
        is_settled &= land["ice_sheet"] < 0.5
        is_settled[land.around(self._cells)[:, :4]] = True
        labels = np.where((is_settled | is_town) & land.is_dry, self._reached, OUTSIDE)
        return self._offshore(self._without_specks(labels, is_town), ~land.is_dry)

    def _without_specks(self, labels: Indices, is_town: Mask) -> Indices:
        """Small wastes go to the realms round them, and so do small exclaves with no town."""
        land = self._land
        parts, count = label_regions(land.grid, np.where(land.is_dry, labels + 1, -1))
        is_small = region_areas(land.grid, parts, count) * land.world.radius_km**2 < SPECK_KM2
        parts = parts.ravel()
        is_small[parts[is_town & land.is_dry]] = False
        cells = land.dry_cells[is_small[parts[land.dry_cells]]]
        labels, is_kept = labels.copy(), land.is_dry.copy()
        is_kept[cells] = False
        while True:  # from their edges inwards. An islet has no neighbour, and stays as it is
            around = land.around(cells)[:, :4]
            offers = np.where(is_kept[around], labels[around], OUTSIDE - 1).max(axis=1)
            if not (is_edge := offers >= OUTSIDE).any():
                return labels
            labels[cells[is_edge]], is_kept[cells[is_edge]] = offers[is_edge], True
            cells = cells[~is_edge]

    @lazy
    def all(self) -> list[Realm]:
        land, labels = self._land, np.where(self._land.is_dry, self.labels, OUTSIDE) + 1
        area = land.grid.cell_area.ravel() * land.world.radius_km**2
        areas, people = (
            np.bincount(labels, each, self._capitals.size + 1)[1:]
            for each in (area, area * self._density)
        )
        renamed = {int(self.at(place.point[:, None])[0]): place.name for place in self._places}
        namer, taken = Namer(land.world.seed), {town.name for town in self._towns}
        realms = []
        for number, (k, colour) in enumerate(zip(self._capitals, self._colours(), strict=True)):
            capital = self._towns[k]
            name = namer.named_by(
                f"realm {self._cells[k]}", Feature("realm", capital.point), taken
            ).name
            count, km2 = (int(float(f"{each[number]:.3g}")) for each in (people, areas))
            realms.append(
                Realm(renamed.get(number, name), capital, count, km2, colour, number in renamed)
            )
        return realms

    @lazy
    def provinces(self) -> list[Province]:
        return [Province(self._towns[k], int(self.labels[self._cells[k]])) for k in self._seats]

    @property
    @once
    def province_labels(self) -> Indices:
        is_held = self._land.is_dry & (self.labels >= 0)
        search = Search(self._graph._replace(zone=np.where(is_held, self.labels, self._reached)))
        search.spread(self._cells[self._seats])
        return self._offshore(np.where(self.labels < 0, OUTSIDE, search.source), ~self._land.is_dry)

    def at(self, points: Points, *, provinces: bool = False) -> Indices:
        return self.vote(points, provinces=provinces)[0]

    def vote(self, points: Points, *, provinces: bool = False) -> tuple[Indices, Array]:
        """The realm or province at any points, and by how much it leads there, from 0 to 1."""
        labels = self.province_labels if provinces else self.labels
        # Unclaimed land has a vote too.
        winner, lead = vote((labels + 1).reshape(self._land.grid.shape), self._wiggled(points))
        return winner - 1, lead

    def _wiggled(self, points: Points) -> Sites:
        land = self._land
        noise, km = Noise(land.world.seed, land.world.radius_km), land.cell_km
        flat = points.reshape(3, -1).astype(np.float32)
        shift = np.stack(
            [noise.fbm(f"border {axis}", flat, 1.6 * km, km / 12, 0.43) for axis in "xyz"]
        )
        return locate((flat + _WIGGLE_CELLS * land.grid.spacing * shift).reshape(points.shape))

    @lazy
    def _seats(self) -> Indices:
        """Each capital, and the towns of most standing in its realm."""
        seats, realm_of = [], self.labels[self._cells]
        for number, capital in enumerate(self._capitals):
            own = np.flatnonzero((realm_of == number) & (self._population >= 1000))
            own = np.append(capital, own[own != capital])
            points, size = self._land.centres(self._cells[own]), self._population[own]
            size[0] = size.max() + 1
            ranked = own[seats_of(points, size, self._land.world.radius_km)]
            seats += ranked[: max(round(own.size / TOWNS_A_PROVINCE), 1)].tolist()
        return np.array(seats, int)

    def _offshore(self, labels: Indices, is_water: Mask) -> Indices:
        """Give the water beside a shore the label of the nearest land, and the rest none."""
        land = self._land
        nearest = dijkstra_transform(land.grid, ~is_water, 2.5 * land.grid.spacing).source.ravel()
        return np.where(nearest < 0, OUTSIDE, labels[nearest]).astype(np.int32)

    def _colours(self) -> list[int]:
        """Greedy colouring: each takes the least used colour that no neighbour has."""
        count, labels = self._capitals.size, self.labels
        cells = np.flatnonzero(labels >= 0)
        touches = np.zeros((count + 1, count + 1), bool)
        touches[labels[cells, None], labels[self._land.around(cells)]] = True
        colours, used = np.full(count + 1, _COLOURS), np.zeros(_COLOURS + 1, int)
        for realm in np.argsort(-touches[:count].sum(axis=1), kind="stable"):
            clashes = np.bincount(colours[touches[realm]], minlength=_COLOURS + 1)
            colours[realm] = (clashes * count + used)[:_COLOURS].argmin()
            used[colours[realm]] += 1
        return colours[:count].tolist()
