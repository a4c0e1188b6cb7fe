"""A world's towns: ours, as the user's places change them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.lazy import once
from worldgen.dataset import Dataset
from worldgen.gazetteer.feature import Feature, points_of
from worldgen.gazetteer.naming import Namer
from worldgen.gazetteer.places_file import Place
from worldgen.people.food import population_density
from worldgen.people.geography import Geography, geography_of
from worldgen.people.lines import is_amid
from worldgen.people.sites import town_sites
from worldgen.sphere.geometry import length
from worldgen.surface.zoom.planet import clear_of_streams

CITY = 50_000  # people, on a world of the usual crowding
# The people of a user's place of each kind, unless the file or the town that it replaces says.
USUAL_POPULATION = {
    "capital": 100_000,
    "city": 60_000,
    "port": 12_000,
    "town": 6000,
    "village": 400,
    "castle": 200,
    "ruin": 0,
}
_REPLACING = ("capital", "city", "port", "town", None)  # kinds that take over a town of ours
_SAME_TOWN_CELLS = 1.0  # a close-up moves a port this far at most, to its shore


class Origin(NamedTuple):
    """Where one of our towns was founded."""

    cell: int
    to_stream: float  # radians from its point, if that lies beside one of the zoom's streams; or 0


@once
def generated_towns(world: Dataset) -> tuple[list[Feature], dict[str, Origin]]:
    """From the largest, and by name. Each stands beside its stream, or at its cell's centre."""
    land, namer, taken = geography_of(world), Namer(world.seed), set[str]()
    cells, population, reasons = town_sites(land, population_density(world).ravel())
    points, to_stream = clear_of_streams(world, cells)
    # Near a shore, only the centre is dry both between the cells and on the zoom's ground.
    is_inland = is_amid(land, on_land=True)(points) & ~land.beside(~land.is_dry)[cells]
    points = np.where(is_inland, points, land.centres(cells)).T.copy()
    towns, origins = {}, {}
    rows = cells.tolist(), (to_stream * is_inland).tolist(), population.tolist(), range(cells.size)
    # They are named in the order of their cells, which a change in their sizes leaves alone.
    for cell, away, size, k in sorted(zip(*rows, strict=True)):
        kind = "city" if size >= CITY * land.params.crowding else "town"
        figures = {"population": int(float(f"{size:.3g}")), "reason": reasons[k]}
        towns[k] = namer.named_by(f"town {cell}", Feature(kind, points[k], figures=figures), taken)
        origins[towns[k].name] = Origin(cell, away)
    return [towns[k] for k in range(cells.size)], origins


def with_places(land: Geography, towns: list[Feature], places: Sequence[Place]) -> list[Feature]:
    """A place with a town's name moves it. One beside a town replaces it, or with no name removes
    it. Any other is added."""
    ours, users, unmatched = dict(enumerate(towns)), [], []
    numbers = {town.name.casefold(): k for k, town in ours.items()}
    points, reach = points_of(towns), _SAME_TOWN_CELLS * land.grid.spacing
    for place in places:
        if (number := numbers.pop(place.name.casefold(), None)) is None:
            unmatched.append(place)
        else:
            stays = np.linalg.norm(towns[number].point - place.point) < reach
            users.append(_town(place, ours.pop(number), bool(stays)))
    for place in unmatched:
        apart = length(points - place.point[:, None])
        replaces = (apart < reach).any() and place.kind in _REPLACING
        town = ours.pop(int(apart.argmin()), None) if replaces else None
        if place.name:
            users.append(_town(place, town, stays=True))
    return sorted([*users, *ours.values()], key=lambda town: -town.figures["population"])


def _town(place: Place, ours: Feature | None, stays: bool) -> Feature:
    kind = place.kind or (ours.kind if ours else "town")
    keeps_size = ours and kind in _REPLACING
    population = ours.figures["population"] if ours and keeps_size else USUAL_POPULATION[kind]
    if ours and kind != ours.kind and kind in ("capital", "city"):
        population = max(population, USUAL_POPULATION["city"])
    reason = ours.figures["reason"] if ours and stays else ""
    figures = {"population": int(place.population or population), "reason": reason}
    return Feature(kind, place.point, figures=figures, name=place.name, is_users=True)


def cells_of(land: Geography, points: Points) -> Indices:
    """Each point's cell, or if that is water the nearest dry one beside it."""
    cells = land.grid.cells_of(points)
    near = np.column_stack([cells, land.around(cells)])
    nearness: Array = (land.grid.points.reshape(3, -1)[:, near] * points[..., None]).sum(axis=0)
    nearness[:, 0] = 1
    return near[np.arange(cells.size), (nearness + 2 * land.is_dry[near]).argmax(axis=1)]
