"""A world's features and their names, worked out from its fields and its seed when asked for."""

from collections.abc import Callable, Iterable, Iterator

from worldgen.dataset import Dataset
from worldgen.gazetteer import inland, lands, seas
from worldgen.gazetteer.chart import Chart
from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.naming import Namer

__all__ = ["FIELDS_READ", "Feature", "Names"]

FIELDS_READ = ("elevation", "biome", "lake_depth", *inland.RIVER_FIELDS)

# The kinds that each search finds.
_SEARCHES: dict[Callable[[Chart], Iterable[Feature]], tuple[str, ...]] = {
    seas.waters: ("ocean", "sea", "gulf", "bay", "strait"),
    seas.trenches: ("trench",),
    lands.land_masses: ("continent", "island"),
    lands.archipelagos: ("archipelago",),
    lands.capes: ("cape",),
    lands.ranges: ("range",),
    lands.peaks: ("peak",),
    lands.deserts: ("desert",),
    lands.tracts: ("plain", "plateau", "hills", "forest", "marsh"),
    inland.lakes: ("lake",),
    inland.rivers: ("river",),
}


class Names:
    """Only as much is sought and named as is read."""

    def __init__(self, world: Dataset) -> None:
        self.namer, self.chart = Namer(world.seed), Chart(world)
        self._found: dict[object, list[Feature]] = {}

    def of(self, kind: str) -> Iterator[Feature]:
        """The features of a kind and of those found with it, from the greatest."""
        search = next(search for search, kinds in _SEARCHES.items() if kind in kinds)
        return self.namer.named(_SEARCHES[search][0], search(self.chart))

    def __iter__(self) -> Iterator[Feature]:
        return self.down_to(lambda _: True)

    def down_to(self, is_wanted: Callable[[Feature], bool]) -> Iterator[Feature]:
        """Of each search, all as far as the last that is wanted, since those choose names first."""
        for search, kinds in _SEARCHES.items():
            if search not in self._found:
                self._found[search] = list(search(self.chart))
            found = self._found[search]
            count = max((k + 1 for k, each in enumerate(found) if is_wanted(each)), default=0)
            yield from self.namer.named(kinds[0], found[:count])
