"""A world's towns, with their roads and realms."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from worldgen.compute.lazy import once
from worldgen.dataset import Dataset
from worldgen.gazetteer.feature import SETTLEMENTS, Feature, points_of
from worldgen.gazetteer.places_file import Place
from worldgen.people.food import population_density
from worldgen.people.geography import geography_of
from worldgen.people.realms import Realms, isolation_km, seats_of
from worldgen.people.roads import Network, network_of
from worldgen.people.towns import cells_of, generated_towns, with_places

PEOPLES_KINDS = (*SETTLEMENTS, "realm", None)  # the kinds of the user's places that act on people
_LEAST_TOWNS_A_REALM = 4  # on average
_TOWN_KM = 2.5  # times the root of its population: the most room that a town is held to need


class People:
    """`towns` run from the largest, with their `points`, and the `cells` of their roads."""

    def __init__(self, world: Dataset, places: Sequence[Place]) -> None:
        self.world, self.places, self.land = world, places, geography_of(world)
        self.density = population_density(world).ravel()
        rows = [place for place in places if place.kind in (*SETTLEMENTS, None)]
        ours, self.origins = generated_towns(world)
        self.towns = self._with_capitals(with_places(self.land, ours, rows))
        self.points = points_of(self.towns)
        own = [-1 if town.is_users else self.origins[town.name].cell for town in self.towns]
        self.cells = np.where(np.less(own, 0), cells_of(self.land, self.points), own).astype(int)

    @property
    @once
    def network(self) -> Network:
        served = [k for k, town in enumerate(self.towns) if town.kind != "ruin"]
        # Of the user's places that share a cell, the largest stands for all.
        first = np.array(served, int)[np.sort(np.unique(self.cells[served], return_index=True)[1])]
        is_city = np.array([self.towns[k].kind in ("capital", "city", "port") for k in first], bool)
        return network_of(self.land, self.cells[first], self.points[:, first], is_city)

    @property
    @once
    def realms(self) -> Realms:
        rows = [place for place in self.places if place.kind == "realm"]
        return Realms(self.land, self.density, self.towns, self.cells, rows)

    def _with_capitals(self, towns: list[Feature]) -> list[Feature]:
        """The user's capitals outrank all others, and a town that the user gave a kind keeps it."""
        size = np.array([town.figures["population"] for town in towns], float)
        radius_km = self.world.radius_km
        is_chosen = np.array([town.kind == "capital" for town in towns], bool)
        order = np.argsort(~is_chosen, kind="stable")
        points = points_of(towns)
        ranked = order[seats_of(points[:, order], size[order], radius_km)]
        stated = {place.name for place in self.places if place.kind}
        free = [k for k in ranked.tolist() if not (towns[k].is_users and towns[k].name in stated)]
        count = min(self.land.params.realms, ceil(len(towns) / _LEAST_TOWNS_A_REALM))
        seats = set(free[: max(count - is_chosen.sum(), 0)])
        # A town is named on a map once there is room between it and any larger one.
        apart = np.minimum(isolation_km(points, radius_km), _TOWN_KM * np.sqrt(size))
        return [
            town.changed(kind="capital", size=2 * km / radius_km)
            if k in seats
            else town.changed(size=km / radius_km)
            for k, (town, km) in enumerate(zip(towns, apart.tolist(), strict=True))
        ]


def people_of(world: Dataset, places: Sequence[Place] = ()) -> People:
    """Those without the user's places are kept with the world, and so are the latest with any."""
    if not places:
        return _unedited(world)
    latest = _latest(world)
    people = latest.get(key := tuple(places)) or People(world, places)
    latest.clear()
    return latest.setdefault(key, people)


@once
def _unedited(world: Dataset) -> People:
    return People(world, ())


@once
def _latest(_world: Dataset) -> dict[tuple[Place, ...], People]:
    return {}
