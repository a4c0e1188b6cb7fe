"""A world's features, with their figures and names, found from its fields and seed on request."""

from collections.abc import Callable, Iterable, Iterator

from worldgen.compute.lazy import once
from worldgen.compute.threads import in_parallel
from worldgen.dataset import Dataset
from worldgen.gazetteer import craters, inland, lands, seas
from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.naming import Namer
from worldgen.gazetteer.search_grid import SearchGrid
from worldgen.surface.barren import is_barren

__all__ = ["FIELDS_READ", "Feature", "Gazetteer", "natural_features"]

FIELDS_READ = {"elevation", *inland.LAKE_FIELDS, *inland.RIVER_FIELDS, *inland.BASIN_FIELDS}

Search = Callable[[SearchGrid], Iterable[Feature]]

# The kinds that each search finds. Kinds that are found together share one pool of names.
_SEARCHES: dict[Search, tuple[str, ...]] = {
    seas.waters: ("ocean", "sea", "gulf", "bay", "strait"),
    seas.trenches: ("trench",),
    lands.land_masses: ("continent", "island"),
    lands.archipelagos: ("archipelago",),
    lands.capes: ("cape",),
    lands.ranges: ("range",),
    lands.peaks: ("peak",),
    lands.deserts: ("desert",),
    lands.districts: ("plain", "plateau", "hills", "forest", "marsh"),
    craters.craters: ("crater",),
    craters.lava_plains: ("mare", "chaos"),
    inland.lakes: ("lake",),
    inland.rivers: ("river",),
}
_MARINE = seas.waters, seas.trenches, lands.archipelagos, lands.capes
_EARTHLY = lands.land_masses, lands.deserts, lands.districts  # which a barren world lacks


class Gazetteer:
    """Each search runs once, when it is first needed. Features are named as they are read."""

    def __init__(self, world: Dataset) -> None:
        self.namer, self._grid = Namer(world.seed), SearchGrid(world)

    def __iter__(self) -> Iterator[Feature]:
        return self.where(lambda _: True)

    def search(self, kinds: Iterable[str]) -> None:
        """Find these kinds now, on all threads."""
        in_parallel(self._results, dict.fromkeys(map(_search_for, kinds)))

    def of(self, kind: str) -> Iterator[Feature]:
        """The features of a kind and of those found with it, from the greatest."""
        search = _search_for(kind)
        return self.namer.named(_SEARCHES[search][0], self._results(search))

    def where(self, is_wanted: Callable[[Feature], bool]) -> Iterator[Feature]:
        """The wanted features, and the greater ones of their kinds, which choose names first."""
        in_parallel(self._results, _SEARCHES)
        for search, kinds in _SEARCHES.items():
            found = self._results(search)
            count = max((k + 1 for k, each in enumerate(found) if is_wanted(each)), default=0)
            yield from self.namer.named(kinds[0], found[:count])

    def top(self, count: int, figure: str, *kinds: str) -> list[Feature]:
        """Those of some kinds, found together, that have the most of a figure."""
        found = self._results(search := _search_for(kinds[0]))
        ranks = [k for k, each in enumerate(found) if each.kind in kinds and figure in each.figures]
        ranks = sorted(ranks, key=lambda k: -found[k].figures[figure])[:count]
        named = list(self.namer.named(_SEARCHES[search][0], found[: max(ranks, default=-1) + 1]))
        return [named[k] for k in ranks]

    @once
    def _results(self, search: Search) -> list[Feature]:
        is_possible = self._grid.has_seas or search not in _MARINE
        is_possible &= not (search in _EARTHLY and is_barren(self._grid.world))
        return list(search(self._grid)) if is_possible else []


@once
def natural_features(world: Dataset) -> tuple[Feature, ...]:
    """All of them, found and named once for a world."""
    return tuple(Gazetteer(world))


def _search_for(kind: str) -> Search:
    return next(search for search, kinds in _SEARCHES.items() if kind in kinds)
