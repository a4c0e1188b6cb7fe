"""What each hex of a game's map holds."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.core.fields.water import BIOME
from worldgen.gazetteer.feature import points_of
from worldgen.gazetteer.listing import coordinates
from worldgen.people.ground import FERRY
from worldgen.people.hex_grids import Hexes, planet_hexes, region_hexes
from worldgen.people.lines import resampled
from worldgen.people.roads import HIGHWAY, ROAD
from worldgen.people.view import View
from worldgen.raster.frame import Frame
from worldgen.sphere.geometry import (
    east_north,
    from_lat_lon,
    great_circle_distance,
    normalised,
)
from worldgen.surface.base import Surface
from worldgen.surface.zoom.surface import LAKE, SEA

PIXELS_A_HEX = 16  # on the surface that hexes are read from
HILLS_M, MOUNTAINS_M = 170.0, 560.0  # of local relief
_RELIEF_KM = 10.0  # relief grows as the square root of the distance, and is stated for this one
_LEAST_RIVER_M3_S = 2.5  # for each km of a hex's width
_WIDEST_REGION = 1.3  # radians from a map's middle to its edge


def hexes_on(frame: Frame, width: float) -> Hexes:
    """Hexes of so many radians over a frame: its own if it is a region, or else the planet's."""
    middle = frame.points(np.array([frame.height / 2]), np.array([frame.width / 2]))[:, 0]
    share = np.linspace(0, 1, 9)
    points = frame.points(frame.height * share[:, None], frame.width * share).reshape(3, -1)
    angle = great_circle_distance(points, middle[:, None])
    if not (angle < _WIDEST_REGION).all():
        return planet_hexes(width)
    across, down = (
        abs(axis @ points / np.sinc(angle / np.pi)).max() for axis in east_north(middle)
    )
    return region_hexes(middle, (2 * across, 2 * down), width)


def hex_table(hexes: Hexes, view: View, surface: Surface, frame: Frame) -> Iterator[dict[str, Any]]:
    """A row for each hex. `view` and `frame` cover them all."""
    people, tree, count = view.people, KDTree(hexes.centres.T), len(hexes.names)
    counts, lat, lon, flow = surface.river_courses(frame)
    least = _LEAST_RIVER_M3_S * hexes.width * people.world.radius_km
    stops = np.cumsum(counts)[:-1]
    courses = zip(
        np.split(from_lat_lon(lat, lon), stops, axis=1), np.split(flow, stops), strict=True
    )
    rivers = _crossed_edges(hexes, tree, (line[:, flows >= least] for line, flows in courses))
    ways = view.ways((HIGHWAY, ROAD))
    roads = _crossed_edges(hexes, tree, (way.points for way in ways if way.kind != FERRY))
    places = [*view.towns, *view.villages][::-1]  # so that the largest in a hex is kept
    distance, nearest = tree.query(points_of(places).T)
    towns = {
        k: place
        for k, d, place in zip(nearest, distance, places, strict=True)
        if d < 0.7 * hexes.width
    }
    terrain, biomes, heights = _ground(hexes, view, surface, np.isin(range(count), list(towns)))
    is_land = ~np.isin(terrain, ("sea", "lake"))
    realms = np.where(is_land, people.realms.at(hexes.centres), -1)
    for k, sides in zip(range(count), hexes.sides.tolist(), strict=True):
        town = towns.get(k)
        yield {
            "hex": hexes.names[k],
            **coordinates(hexes.centres[:, k]),
            "terrain": str(terrain[k]),
            "biome": BIOME.classes[biomes[k]],
            "elevation_m": round(heights[k]),
            "rivers": np.flatnonzero(rivers[k]).tolist(),
            "roads": np.flatnonzero(roads[k]).tolist(),
            "town": town and town.name,
            "town_kind": town and town.kind,
            "town_population": town and town.figures["population"],
            "realm": people.realms.all[realms[k]].name if realms[k] >= 0 else None,
            "neighbours": [hexes.names[n] if n >= 0 else None for n in hexes.neighbours[k, :sides]],
        }


def _ground(
    hexes: Hexes, view: View, surface: Surface, has_town: Mask
) -> tuple[Array, Indices, Array]:
    """Each hex's terrain, commonest biome and mean height, from 19 points in it."""
    centres, corners = hexes.centres[..., None], hexes.corners
    edges = (corners + np.roll(corners, -1, axis=2)) / 2
    parts = centres, centres + 0.8 * (corners - centres), centres + 0.8 * (edges - centres)
    points = normalised(np.concatenate([*parts, centres + 0.4 * (corners - centres)], axis=2))
    water = surface.read(points, lambda patch: patch.water)
    height = surface.read(points, lambda patch: patch.heights(ice=True, water=False))
    biome = surface.read(points, lambda patch: patch.field("biome")).astype(int)
    is_wet = (np.isin(water, (SEA, LAKE)).mean(axis=1) > 0.5) & ~has_town
    is_lake = is_wet & ((water == LAKE).sum(axis=1) > (water == SEA).sum(axis=1))
    is_sea = is_wet & ~is_lake
    # A hex of land takes no biome from the water in it.
    votes = ((water == SEA) == is_sea[:, None]) & ((water == LAKE) == is_lake[:, None])
    agreeing = ((biome[..., None] == biome[:, None]) * votes[:, None]).sum(axis=2)
    biomes = biome[np.arange(len(biome)), agreeing.argmax(axis=1)]

    land, width_km = view.people.land, hexes.width * surface.world.radius_km
    if surface.has_own_features:
        relief = np.ptp(height.clip(0), axis=1) * (_RELIEF_KM / width_km) ** 0.5
    else:
        relief = land.relief_m[land.grid.cells_of(points)].mean(axis=1)
    kinds = {
        "sea": is_sea,
        "lake": is_lake,
        "ice": biomes == BIOME.classes.index("ice_sheet"),
        "mountains": relief > MOUNTAINS_M,
        "hills": relief > HILLS_M,
        "marsh": biomes == BIOME.classes.index("wetland"),
    }
    return (
        np.select(list(kinds.values()), list(kinds), "plain"),
        biomes,
        np.average(height, axis=1, weights=votes + 1e-9),
    )


def _crossed_edges(hexes: Hexes, tree: KDTree, lines: Iterable[Points]) -> Mask:
    """Which edges of each hex some lines cross, `(hexes, 6)`. Both hexes at an edge agree."""
    crossed = np.zeros(hexes.neighbours.shape, bool)
    for line in lines:
        if line.shape[1] > 1:
            distance, visited = tree.query(resampled(line, hexes.width / 12).T)
            path = _without_loops(visited[distance < 0.7 * hexes.width].tolist())
            for here, there in ((path[:-1], path[1:]), (path[1:], path[:-1])):
                crossed[here] |= hexes.neighbours[here] == there[:, None]
    return crossed


def _without_loops(visited: list[int]) -> Indices:
    """A line that wanders out of a hex and back has not left it."""
    path: list[int] = []
    for here in visited:
        if here in path[-4:]:
            del path[len(path) - path[::-1].index(here) :]
        else:
            path.append(here)
    return np.array(path, int)
