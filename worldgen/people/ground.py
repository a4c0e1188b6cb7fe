"""Towns and roads on a surface finer than the cells: ports on the shore, and roads in the valleys.

Like the zoom, this works level by level, each four times finer than the last. A level looks only at
a small lattice round each place or stretch of road, so nothing depends on the map's window.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
import scipy  # which loads its slow parts only once a close-up needs them

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.compute.jit import kernel
from worldgen.compute.threads import in_parallel
from worldgen.gazetteer.feature import points_of
from worldgen.people.heap import EMPTY, drop_least, push
from worldgen.people.lines import distances_along, resampled, runs_of
from worldgen.raster.pixels import Pixels
from worldgen.sphere.geometry import cross, east_north, normalised
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface.base import Patch, Surface
from worldgen.surface.zoom.surface import DRY, FINEST_PIXEL_M, LAKE, RIVER, SEA

# What a place wants to be beside. A junction only stays near, and a user's place is fixed.
ANY, SHORE, BANK, NEAR, FIXED = range(5)
FERRY = "ferry"

_FIRST_STEP_CELLS, _REFINEMENT = 1 / 16, 4
# A level reads ground that suits pixels of so many steps. Its valleys then lie 8 steps apart, and
# cost the zoom a quarter as much.
_GROUND_STEPS = 2
_REACH_STEPS = 12  # how far a level looks from a place, or from a road's last line
FIRST_REACH_CELLS = _REACH_STEPS * _FIRST_STEP_CELLS
_PIECE_STEPS = 140  # the longest stretch of road that is laid in one search
_SITE_SLOPE = 0.08  # a site this steep is as bad as one at the edge of the search
_STEEP_GRADE = 0.05  # a road of this grade costs twice as much as a level one
_SIDE_SLOPE = 0.25  # and so does one along a slope this steep
_WATER_COST, _RIVER_COST, _SHORE_COST = 60.0, 12.0, 0.7  # for each step, beside 1 on a plain
_UNSEEN_COST = 0.22  # e-folds
_SEA_ROOM_STEPS = 6.0  # ships keep about this far off a shore
_MOVES = np.array([(y, x) for y in range(-2, 3) for x in range(-2, 3) if y % 2 or x % 2])


class Site(NamedTuple):
    point: tuple[float, float, float]
    wants: int = ANY
    flow: float = 0  # m3/s, of the river that it wants to be beside, or 0
    roam: float = 0  # radians within which it has yet to look for level ground


_NOWHERE = Site((0, 0, 0), FIXED)


class Stretch(NamedTuple):
    """Part of a way, between two sites."""

    kind: str
    points: Points
    ends: tuple[Site, Site] = _NOWHERE, _NOWHERE
    on_land: bool = True


# The height and the kind of water at some points, with a height of NaN where they are unknown.
Reader = Callable[[Points], tuple[Array, Array]]
# Which of some points lie in view, or within a margin of so many radians.
Window = Callable[[Points, float], Mask]


class Level(NamedTuple):
    step: float  # radians
    surface: Surface
    known: Reader | None = None  # which comes before the surface

    @property
    def step_m(self) -> float:
        return 1000 * self.surface.world.radius_km * self.step

    def read(self, points: Points) -> tuple[Array, Array]:
        """The height of the ground, ice or water, and the kind of water."""

        def both(patch: Patch) -> Array:  # a surface reads one number at a time
            heights = patch.heights(ice=True, water=True)
            return np.rint(heights * 16.0).astype(float) * 4 + patch.water

        height, water = self.known(points) if self.known else np.full((2, *points[0].shape), np.nan)
        if (is_unknown := np.isnan(height)).any():
            values = self.surface.read(np.ascontiguousarray(points[:, is_unknown]), both)
            height[is_unknown], water[is_unknown] = values // 4 / 16, values % 4
        return height, water

    def read_each(self, parts: Sequence[Points]) -> Iterable[tuple[Array, Array]]:
        if not parts:
            return []
        values = np.stack(self.read(np.hstack([part.reshape(3, -1) for part in parts])))
        split = np.split(values, np.cumsum([part[0].size for part in parts])[:-1], axis=1)
        return [
            tuple(each.reshape(2, *part.shape[1:])) for each, part in zip(split, parts, strict=True)
        ]


def level_of(surface: Surface, step: float) -> Level:
    return Level(step, replace(surface, pixel=_GROUND_STEPS * step))


class Ground:
    """On a surface with no features of its own, all stays as it is on the cells.

    `drawn` reads the surface where a map has already worked it out.
    """

    def __init__(self, surface: Surface, drawn: Reader | None = None) -> None:
        self.surface, world = surface, surface.world
        self._cell = Grid(world.resolution).spacing
        finest = max(surface.pixel, FINEST_PIXEL_M / (1000 * world.radius_km))
        steps = _FIRST_STEP_CELLS * self._cell / _REFINEMENT ** np.arange(16)
        levels = [level_of(surface, step) for step in steps[steps > 2 * finest].tolist()]
        # Beyond the map's edges, and for the rivers' lines, the last level's ground will do.
        beyond = levels[-1].surface if drawn and levels else replace(surface, pixel=finest)
        self.levels = [*levels, Level(finest, beyond, drawn)] if surface.has_own_features else []
        self._settled: list[dict[Site, Site]] = [{} for _ in self.levels]

    def place(
        self, sites: Sequence[Site], finer_than: float = np.inf, most_levels: int | None = None
    ) -> Points:
        """Where sites stand on this surface.

        `finer_than` skips the levels of that step or more, and `most_levels` stops early.
        """
        for depth, level in enumerate(self.levels[:most_levels]):
            if level.step < finer_than:
                sites = self._settle(sites, depth)
        return points_of(sites)

    def trace(
        self, stretches: Sequence[Stretch], window: Window, finer_than: float = np.inf
    ) -> list[Stretch]:
        """The ways that enter a window. A road that must cross water is a ferry."""
        drift = self._cell
        for depth, level in enumerate(self.levels):
            if level.step >= finer_than:
                continue
            longest, roam = _PIECE_STEPS * level.step, 0 if depth else _REACH_STEPS * level.step
            pieces = [piece for each in stretches for piece in _pieces(each, longest, roam)]
            stretches = self._laid(_near(pieces, window, drift), depth)
            drift = _REACH_STEPS * level.step  # more than the finer levels can move a road
        stretches = _near(stretches, window, drift)
        return list(self._split_at_shores(stretches)) if self.levels and stretches else stretches

    def _settle(self, sites: Sequence[Site], depth: int) -> list[Site]:
        known, level = self._settled[depth], self.levels[depth]
        new = [site for site in dict.fromkeys(sites) if site not in known and site.wants != FIXED]
        if depth < len(self.levels) - 1:
            new = [site for site in new if not _waits(site, level)]
        moved = best_sites(level, new, self._reach(depth))
        known.update((site, found or site) for site, found in zip(new, moved, strict=True))
        return [known.get(site, site) for site in sites]

    def _reach(self, depth: int) -> int:
        """In steps. The first level looks equally far, even if the map's pixels make it coarser."""
        first = ceil(FIRST_REACH_CELLS * self._cell / self.levels[0].step - 1e-6)
        return _REACH_STEPS if depth else first

    def _laid(self, pieces: Sequence[Stretch], depth: int) -> list[Stretch]:
        """Each piece as the cheapest path through a corridor along it."""
        level, reach = self.levels[depth], self._reach(depth)
        ends = self._settle([end for piece in pieces for end in piece.ends], depth)
        pairs = list(zip(ends[::2], ends[1::2], strict=True))
        corridors = [
            _corridor(piece.points, pair, level.step, reach)
            for piece, pair in zip(pieces, pairs, strict=True)
        ]
        world, step_km = self.surface.world, level.step_m / 1000
        noise = Noise(world.seed, world.radius_km)

        def lay(job: tuple[Stretch, tuple[Site, Site], Points, tuple[Array, Array]]) -> Stretch:
            piece, pair, points, (height, water) = job
            if piece.on_land:
                # Woods and bogs that the surface doesn't show keep a road from running straight.
                patches = noise.fbm(
                    "roads", points.astype(np.float32), 22 * step_km, 6 * step_km, 0.7
                )
                cost = _land_cost(height, water, level.step_m) * np.exp(_UNSEEN_COST * patches)
            else:
                cost = _sea_cost(water)
            metres = points * (1000 * world.radius_km)
            path = _cheapest(metres, height * piece.on_land, cost.astype(float))
            line = points.reshape(3, -1)[:, path]
            for _ in range(2 if piece.on_land else 12):
                line[:, 1:-1] = normalised(line[:, :-2] + 2 * line[:, 1:-1] + line[:, 2:])
            return piece._replace(points=line, ends=pair)

        grounds = level.read_each(corridors)
        return in_parallel(lay, zip(pieces, pairs, corridors, grounds, strict=True))

    def _split_at_shores(self, stretches: Sequence[Stretch]) -> Iterator[Stretch]:
        for each, (_, water) in zip(
            stretches, self.levels[-1].read_each([s.points for s in stretches]), strict=True
        ):
            is_wet = (water == SEA) | (water == LAKE) if each.on_land else water != DRY
            for run in runs_of(is_wet):
                if is_wet[run.start]:
                    points = each.points[:, max(run.start - 1, 0) : run.stop + 1]
                    yield each._replace(kind=FERRY if each.on_land else each.kind, points=points)
                elif each.on_land and run.stop - run.start > 1:
                    yield each._replace(points=each.points[:, run])


def _waits(site: Site, level: Level) -> bool:
    """Whether a level's steps are too long for the little way that a site may roam."""
    return 0 < site.roam < 3 * level.step


def best_sites(level: Level, sites: Sequence[Site], reach: int) -> list[Site | None]:
    """The best dry spot within `reach` steps of each, if there is one.

    A site that may roam looks for level ground low in a valley. After that it only keeps dry, and
    beside what it wants.
    """
    steps = np.arange(-reach, reach + 1)
    away = np.hypot(steps, steps[:, None]) / reach
    lattices = [lattice(np.array(site.point), level.step * steps) for site in sites]

    def cost_of(site: Site, points: Points, height: Array, water: Array) -> Array:
        is_dry, cost = water == DRY, away * (3 if site.wants == NEAR else 1)
        if not is_dry.all():
            # An islet or a spit is no place for a town.
            parts = scipy.ndimage.label(is_dry | (water == RIVER))[0]
            cost += 3 * (np.bincount(parts.ravel())[parts] < 0.3 * np.count_nonzero(parts))
            to_water = scipy.ndimage.distance_transform_edt(is_dry)
            if site.wants == SHORE:
                cost += 4 * to_water / reach
            else:
                cost += (site.wants != BANK) * 1.5 * (to_water < 1.5)
        if site.flow:
            cost += 4 * _to_river(level, points, site.flow) / reach
        if site.roam:
            slope = np.hypot(*np.gradient(height)) / level.step_m
            cost += slope / _SITE_SLOPE + 0.8 * (height - height.min()) / (np.ptp(height) + 30)
        return cost + 99 * (away > min((site.roam or np.inf) / (reach * level.step), 1))

    found: list[Site | None] = []
    for site, points, (height, water) in zip(
        sites, lattices, level.read_each(lattices), strict=True
    ):
        cost = away if _waits(site, level) else cost_of(site, points, height, water)
        best = np.where(water == DRY, cost, np.inf).argmin()
        point = tuple(points.reshape(3, -1)[:, best].tolist())
        found.append(site._replace(point=point, roam=0) if water.flat[best] == DRY else None)
    return found


def _to_river(level: Level, points: Points, flow: float) -> Array:
    """Steps from the bank of a stream with about this flow, or 0 if none is near."""
    reaches = level.surface.rivers(flow / 3, 2, lambda found: found)(
        Pixels(points), np.ones(points.shape[1:], bool)
    )
    if not reaches.flow.size:
        return np.zeros(points.shape[1:])
    along = np.linspace(0, 1, 17)[:, None, None]
    course = (reaches.starts * (1 - along) + reaches.ends * along).transpose(0, 2, 1).reshape(-1, 3)
    return abs(scipy.spatial.KDTree(course).query(np.moveaxis(points, 0, -1))[0] / level.step - 1)


def lattice(middle: Points, offsets: Array) -> Points:
    east, north = (axis[:, None, None] for axis in east_north(middle))
    return normalised(middle[:, None, None] + east * offsets + north * offsets[:, None])


def _near(stretches: Sequence[Stretch], window: Window, margin: float) -> list[Stretch]:
    if not stretches:
        return []
    starts = np.cumsum([0, *(each.points.shape[1] for each in stretches[:-1])])
    is_near = window(np.hstack([each.points for each in stretches]), margin)
    return list(compress(stretches, np.logical_or.reduceat(is_near, starts)))


def _pieces(stretch: Stretch, longest: float, roam: float) -> Iterator[Stretch]:
    along = distances_along(stretch.points)
    marks = np.linspace(0, along[-1], ceil(along[-1] / longest) + 1)
    cuts = np.unique([0, *np.searchsorted(along, marks[1:-1]), along.size - 1]).tolist()
    wants = NEAR if stretch.on_land else FIXED
    inner = [Site(tuple(stretch.points[:, cut].tolist()), wants, 0, roam) for cut in cuts[1:-1]]
    sites = stretch.ends[0], *inner, stretch.ends[1]
    for (first, last), ends in zip(pairwise(cuts), pairwise(sites), strict=False):
        yield stretch._replace(points=stretch.points[:, first : last + 1], ends=ends)


def _corridor(line: Points, ends: tuple[Site, Site], step: float, reach: int) -> Points:
    """A lattice `(3, along, across)`, whose middle column runs near a line from end to end."""
    middle = resampled(line, step)
    share = np.linspace(0, 1, middle.shape[1])
    # Rows would cross on the inside of a bend that was tighter than the corridor is wide.
    chord = middle[:, :1] * (1 - share) + middle[:, -1:] * share
    bends = scipy.ndimage.gaussian_filter1d(middle - chord, reach / 2, mode="nearest")
    first, last = (np.array(end.point)[:, None] for end in ends)
    bends -= bends[:, :1] * (1 - share) + bends[:, -1:] * share
    middle = normalised(first * (1 - share) + last * share + bends)
    heading = scipy.ndimage.gaussian_filter1d(np.gradient(middle, axis=1), reach, mode="nearest")
    across = normalised(cross(middle, heading))[..., None] * (step * np.arange(-reach, reach + 1))
    return normalised(middle[..., None] + across)


def _land_cost(height: Array, water: Array, step_m: float) -> Array:
    """Low in a valley is better than high on a ridge, and level ground is best."""
    slope = np.hypot(*np.gradient(height)) / step_m
    rise = (height - height.min(axis=1, keepdims=True)) / (
        np.ptp(height, axis=1, keepdims=True) + 60
    )
    is_wet = (water == SEA) | (water == LAKE)
    cost = 1 + (slope / _SIDE_SLOPE) ** 2 + 0.5 * rise + _RIVER_COST * (water == RIVER)
    return cost + _WATER_COST * is_wet + _SHORE_COST * scipy.ndimage.maximum_filter(water != DRY, 3)


def _sea_cost(water: Array) -> Array:
    if (water != DRY).all():
        return np.ones(water.shape)
    offshore = scipy.ndimage.distance_transform_edt(water != DRY)
    return 1 + _WATER_COST * (water == DRY) + 3 * np.exp(-offshore / _SEA_ROOM_STEPS * 3)


@kernel
def _cheapest(points: Points, height: Array, cost: Array) -> Indices:
    """Dijkstra's search from the middle of a lattice's first row to the middle of its last.

    A step costs its length in m, times the ground's cost plus the square of its grade over
    `_STEEP_GRADE`, so that a road winds where the straight way is steep. Knight's moves give it
    sixteen headings.
    """
    rows, columns = height.shape
    start, goal = columns // 2, (rows - 1) * columns + columns // 2
    total, previous = np.full(rows * columns, np.inf), np.full(rows * columns, -1)
    total[start], is_settled = 0, np.zeros(rows * columns, np.bool_)
    queue = np.full(len(_MOVES) * rows * columns, EMPTY)
    queued = push(queue, 0, start)
    while queued and not is_settled[goal]:
        here, queued = queue[0] & 0xFFFFFFFF, drop_least(queue, queued)
        if is_settled[here]:
            continue
        is_settled[here], spent = True, total[here]
        y, x = here // columns, here % columns
        for move in range(len(_MOVES)):
            v, u = y + _MOVES[move, 0], x + _MOVES[move, 1]
            there = v * columns + u
            if not (0 <= v < rows and 0 <= u < columns) or is_settled[there]:
                continue
            metres = 1e-3
            for axis in range(3):
                metres += (points[axis, v, u] - points[axis, y, x]) ** 2
            metres = np.sqrt(metres)
            flanks = cost[(y + v) // 2, (x + u + 1) // 2] + cost[(y + v + 1) // 2, (x + u) // 2]
            flanks += cost[(y + v) // 2, (x + u) // 2] + cost[(y + v + 1) // 2, (x + u + 1) // 2]
            grade = (height[v, u] - height[y, x]) / metres / _STEEP_GRADE
            offer = spent + metres * ((cost[y, x] + cost[v, u]) / 4 + flanks / 8 + grade * grade)
            if offer < total[there]:
                total[there], previous[there] = offer, here
                # The bits of positive floats are in the order of their values.
                queued = push(
                    queue, queued, np.int64(np.float32(offer).view(np.int32)) << 32 | there
                )
    path = [goal]
    while path[-1] != start:
        path.append(previous[path[-1]])
    return np.array(path[::-1])
