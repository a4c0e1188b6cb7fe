"""The time that it takes to go from cell to cell, and the quickest ways.

Speeds are those of the Roman world in ORBIS (Scheidel and Meeks 2012): 30 km a day by road, 65 down
a river, and about 150 under sail.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from worldgen.compute.arrays import Array, CellValues, Indices, Mask, Points
from worldgen.compute.jit import Scalar, kernel
from worldgen.compute.lazy import once
from worldgen.compute.simd import prefetch
from worldgen.core.fields.water import BIOME
from worldgen.people.geography import NAVIGABLE_M3_S, Geography
from worldgen.people.heap import EMPTY, drop_least, enlarged, push
from worldgen.sphere.calculus import blurred
from worldgen.sphere.geometry import east_north
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.resample import resample

ROAD_KM_DAY, CROSS_COUNTRY_KM_DAY, DOWNRIVER_KM_DAY = 30.0, 20.0, 65.0
ROWING_KM_DAY, SLEDGE_KM_DAY = 45.0, 15.0  # on a lake or in a calm, and over sea ice
SAIL_KM_DAY = 18.0  # for each m/s of wind on the beam
STRONGEST_WIND_M_S = 8.0  # a ship shortens sail in more
FAIR_WIND = 0.5  # the share of that speed gained before the wind, and lost against it
CLIMB_M_DAY = 2500.0  # of rise or fall that adds a day
ROUGH_RELIEF_M = 1100.0  # local relief that halves a day's journey
VALLEY_M, VALLEY_EASE = 100.0, 0.7  # so far below the cells around, that share of it is spared
FERRY_DAYS = 0.6  # to cross a river of 1,000 m3/s where no road does; it grows with the width
HARBOUR_DAYS, BEACH_DAYS = 1.0, 5.0  # to find a boat or leave one, in a town and elsewhere
# How much longer a journey takes than on open land. A road takes the square root of this.
GOING = {
    "wetland": 2.5,
    "ice_sheet": 4.0,
    "polar_desert": 2.0,
    "tundra": 1.4,
    "boreal_forest": 1.4,
    "temperate_forest": 1.15,
    "temperate_rainforest": 1.6,
    "tropical_seasonal_forest": 1.3,
    "tropical_rainforest": 2.0,
    "cold_desert": 1.6,
    "hot_desert": 1.8,
    "salt_flat": 1.8,
}
_WIND_GRID = 32
_TICKS_A_DAY, _LONGEST_DAYS = 4096, 5e5  # so that a time fits in 31 bits
_KM_DAY = 86.4  # in one m/s


class Graph(NamedTuple):
    """The cells, and what it costs to cross them. Arrays have a value for each cell."""

    points: Points
    neighbours: Indices
    is_dry: Mask
    height_m: CellValues
    pace: CellValues  # days a km on land, with no road
    road_pace: CellValues
    crossing: CellValues  # days to cross the cell's river, with no road
    boat: Indices  # the cell that a river boat goes on to, or -1
    downstream: Indices
    landing: CellValues  # days to board or leave a boat
    roads: Array  # a bit for each neighbour that a road leads to
    zone: Indices  # no step leaves its zone
    sailing: Array  # (6, m, m, 4): km a day in any direction, and the vector that adds to it
    radius_km: float
    by_land: bool = True
    by_water: bool = True
    by_river: bool = False


@once
def graph_of(land: Geography) -> Graph:
    """With no roads or harbours. It is shared, so a caller replaces what it would change."""
    going = np.array([GOING.get(name, 1) for name in BIOME.classes], np.float32)[land["biome"]]
    height, flow = land["elevation"].clip(0), land["discharge"]
    # The relief slows a way over a ridge more, and one along a valley less.
    above = height - blurred(height.reshape(land.grid.shape)).ravel()
    rough = 1 + land.relief_m / ROUGH_RELIEF_M * (1 + VALLEY_EASE * np.tanh(above / VALLEY_M))
    # Water that is not the sea has no wind, which a pace of -1 marks.
    pace = np.where(land.is_dry, going * rough / CROSS_COUNTRY_KM_DAY, -1.0 * ~land.is_sea)
    return Graph(
        points=land.grid.points.reshape(3, -1),
        neighbours=land.grid.neighbours,
        is_dry=land.is_dry,
        height_m=flat_input(land["elevation"]),
        pace=flat_input(pace),
        road_pace=flat_input(np.sqrt(going * rough) / ROAD_KM_DAY),
        crossing=flat_input(FERRY_DAYS * np.sqrt(flow / 1000).clip(max=3)),
        boat=flat_input(np.where(flow > NAVIGABLE_M3_S, land["downstream"], -1), np.int32),
        downstream=flat_input(land["downstream"], np.int32),
        landing=np.full(land.grid.size, BEACH_DAYS, np.float32),
        roads=np.zeros(land.grid.size, np.uint8),
        zone=np.zeros(land.grid.size, np.int32),
        sailing=_sailing(land),
        radius_km=float(land.world.radius_km),
    )


def _sailing(land: Geography) -> Array:
    """From the year's mean wind and current. Where monsoons reverse, only their speed remains."""

    def months(name: str) -> Array:
        return np.stack([resample(month, _WIND_GRID) for month in land.world[f"coarse_{name}"]])

    east, north = east_north(Grid(_WIND_GRID).points)
    u, v = months("wind_east"), months("wind_north")
    wind = np.hypot(u, v)
    used = SAIL_KM_DAY * np.minimum(STRONGEST_WIND_M_S / (wind + 1e-3), 1)
    towards_east, towards_north = (
        (FAIR_WIND * used * part + _KM_DAY * months(f"current_{way}")).mean(axis=0)
        for part, way in ((u, "east"), (v, "north"))
    )
    # Ships wait for the months of open water.
    is_open = (1 - months("sea_ice").min(axis=0)).clip(0, 1) ** 2
    speed = SLEDGE_KM_DAY + is_open * (ROWING_KM_DAY - SLEDGE_KM_DAY + (used * wind).mean(axis=0))
    drift = is_open * (towards_east * east + towards_north * north)
    return np.ascontiguousarray(np.stack([speed, *drift], axis=-1), np.float32)


class Search:
    """Dijkstra's search from many sources, or A* to one goal. Its arrays hold the last result."""

    def __init__(self, graph: Graph) -> None:
        self.graph, size = graph, graph.is_dry.size
        self.days = np.full(size, np.inf, np.float32)
        self.source, self.previous = np.full((2, size), -1, np.int32)
        self._visited = np.zeros(size + 1, np.int32)  # how many, and then which
        _, *drift = np.moveaxis(graph.sailing, -1, 0)
        fastest_ship = float((graph.sailing[..., 0] + np.linalg.norm(drift, axis=0)).max())
        on_land = DOWNRIVER_KM_DAY if graph.by_river else ROAD_KM_DAY
        self._top_speed = max(fastest_ship, on_land) if graph.by_water else on_land

    def spread(
        self, sources: Indices, most_days: float = np.inf, slowness: Array | None = None
    ) -> None:
        """Give each cell the source that reaches it first. `slowness` scales each one's time."""
        self._run(sources, slowness, np.array([-1]), most_days, builds=False)

    def path(self, start: int, goal: int) -> Indices:
        """The cells of the quickest way, or none."""
        return self._run(np.array([start]), None, np.array([goal]), np.inf, builds=False)[0]

    def build(self, starts: Indices, goals: Indices) -> list[Indices]:
        """The `path` of each pair in turn. Its steps on land become roads, for the next to use."""
        cells, stops = self._run(starts, None, goals, np.inf, builds=True)
        return np.split(cells, stops)[:-1]

    def _run(
        self, sources: Indices, slowness: Array | None, goals: Indices, days: float, *, builds: bool
    ) -> tuple[Indices, Indices]:
        rates = np.ones(sources.size) if slowness is None else slowness.astype(float)
        results = self.days, self.source, self.previous, self._visited
        limits = float(min(days, _LONGEST_DAYS)), 1 / self._top_speed
        ends = sources.astype(np.int32), goals.astype(np.int32)
        return _searches(self.graph, ends, rates, limits, results, builds)


@kernel
def _searches(
    graph: Graph,
    ends: tuple[Indices, Indices],
    slowness: Array,
    limits: tuple[float, float],
    results: tuple[Array, Array, Array, Array],
    builds: bool,
) -> tuple[Indices, Indices]:
    """A search from each source to its goal, or from all at once if the one goal is -1.

    Returns the ways' cells end to end, and where each way stops.
    """
    (sources, goals), (days, source, previous, visited) = ends, results
    neighbours, is_dry, roads = graph.neighbours, graph.is_dry, graph.roads
    cells, stops = [np.int32(0)][:0], np.empty(goals.size, np.int64)
    for k, goal in enumerate(goals):
        for stale in visited[1 : 1 + visited[0]]:
            days[stale], source[stale] = np.inf, -1
        starts = sources if goal < 0 else sources[k : k + 1]
        visited[0] = _search(
            graph, starts, slowness, goal, limits, (days, source, previous, visited[1:])
        )
        first, here = len(cells), goal if goal >= 0 and source[goal] >= 0 else -1
        while here >= 0:
            cells.append(np.int32(here))
            there = previous[here]
            if builds and there >= 0 and is_dry[here] and is_dry[there]:
                for way in range(8):
                    roads[here] |= (neighbours[here, way] == there) << way
                    roads[there] |= (neighbours[there, way] == here) << way
            here = there
        stops[k] = len(cells)
        for i in range((len(cells) - first) // 2):
            cells[first + i], cells[-1 - i] = cells[-1 - i], cells[first + i]
    return np.array(cells), stops


@kernel
def _search(
    graph: Graph,
    sources: Indices,
    slowness: Array,
    goal: int,
    limits: tuple[float, float],
    results: tuple[Array, Array, Array, Array],
) -> int:
    """Dijkstra (1959), which with a goal of 0 or more is A* (Hart, Nilsson and Raphael 1968).

    `limits` are the most days, and the fewest that a km can take. `results` are each cell's days,
    source and previous cell, and a list of the cells reached, whose length this returns.
    """
    # The steps are closures, since arrays that are passed on would be reference-counted each time.
    points, neighbours, is_dry, height, pace, road_pace, crossing, boat, downstream = graph[:9]
    landing, roads, zone, sailing, radius_km, by_land, by_water, by_river = graph[9:]
    (most_days, least_pace), (days, source, previous, visited) = limits, results
    n, m = uint32(round(np.sqrt(is_dry.size / 6))), uint32(sailing.shape[1])
    seas = sailing.reshape(-1, 4)

    def km_between(a: Scalar, b: Scalar) -> float:
        x, y = points[0, b] - points[0, a], points[1, b] - points[1, a]
        return radius_km * np.sqrt(x * x + y * y + (points[2, b] - points[2, a]) ** 2)

    def flanks(a: Scalar, way: int) -> tuple[Scalar, Scalar]:
        """The cells on either side of a diagonal step."""
        return uint32(neighbours[a, way & 3]), uint32(neighbours[a, (way + 1) & 3])

    def overland(a: Scalar, b: Scalar, way: int, km: float) -> float:
        climb = abs(height[b] - height[a]) / CLIMB_M_DAY
        if by_river and boat[a] == b:
            return km / DOWNRIVER_KM_DAY
        if roads[a] >> way & 1:
            return km * (road_pace[a] + road_pace[b]) / 2 + climb
        # Joining a river or leaving it costs half a crossing, and following it nothing.
        is_along = (downstream[a] == b) | (downstream[b] == a)
        river = abs(crossing[a] - crossing[b]) if is_along else max(crossing[a], crossing[b])
        if way >= 4:  # it may cross a river that runs from one flank to the other
            left, right = flanks(a, way)
            if downstream[left] == right or downstream[right] == left:
                river = max(river, 2 * min(crossing[left], crossing[right]))
        return km * (pace[a] + pace[b]) / 2 + climb + river / 2

    def under_sail(a: Scalar, b: Scalar, km: float, sea: Scalar) -> Scalar:
        fair = 0.0
        for axis in range(3):
            fair += seas[sea, axis + 1] * (points[axis, b] - points[axis, a])
        return km / max(seas[sea, 0] + fair * radius_km / km, SLEDGE_KM_DAY)

    def step(a: Scalar, b: Scalar, way: int, sea: Scalar) -> Scalar:
        km = km_between(a, b)
        if not (by_water or (is_dry[a] and is_dry[b])):
            return np.inf
        if is_dry[a] != is_dry[b]:
            return km / ROWING_KM_DAY + landing[a if is_dry[a] else b] if way < 4 else np.inf
        # A diagonal step on land cuts no corner of water, and one on water crosses no isthmus.
        if way >= 4:
            left, right = flanks(a, way)
            if is_dry[a] != (is_dry[left] & is_dry[right]):
                return np.inf
        if is_dry[a]:
            return overland(a, b, way, km) if by_land else np.inf
        return km / ROWING_KM_DAY if pace[a] < 0 else under_sail(a, b, km, sea)

    def priority(cell: Scalar) -> Scalar:
        """The days so far and the least still to go, above the cell: one integer sorts fastest."""
        ahead = least_pace * km_between(cell, uint32(goal)) if goal >= 0 else 0.0
        return np.int64((days[cell] + ahead) * _TICKS_A_DAY) << 32 | np.int64(cell)

    queue, queued, count = np.full(sources.size + 64, EMPTY), 0, 0
    for number in range(sources.size):
        cell = uint32(sources[number])
        if source[cell] < 0:
            days[cell], source[cell], previous[cell], visited[count] = 0, number, -1, cell
            queued, count = push(queue, queued, priority(cell)), count + 1
    while queued:
        key, queued = queue[0], drop_least(queue, queued)
        here, soon = uint32(key), queue[0] & 0xFFFFFFFF
        # The front is scattered over the planet, so most of the time goes to waiting for memory.
        prefetch(neighbours, 8 * soon)
        prefetch(source, soon)
        for near in (soon - n, soon, soon + n):
            prefetch(days, near)
            prefetch(zone, near)
            prefetch(is_dry, near)
            prefetch(pace, near)
            for axis in range(3):
                prefetch(points, axis * days.size + near)
        if here == goal:
            break
        if key > priority(here) + (1 << 32):  # it has been reached sooner since
            continue
        if queued + 16 > queue.size:
            queue = enlarged(queue, 2 * queue.size)
        row = uint32(here // n)
        sea = uint32(uint32(row * m) // n * m + uint32(uint32(here - row * n) * m) // n)
        for way in range(8):
            there = uint32(neighbours[here, way]) if neighbours[here, way] >= 0 else here
            if (days[there] <= days[here]) | (zone[there] != zone[here]):
                continue
            total = np.float32(days[here] + slowness[source[here]] * step(here, there, way, sea))
            if total < days[there] and total <= most_days:
                if source[there] < 0:
                    visited[count] = there
                    count += 1
                days[there], source[there], previous[there] = total, source[here], here
                queued = push(queue, queued, priority(there))
    return count
