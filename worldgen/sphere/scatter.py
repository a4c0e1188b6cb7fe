"""Random features of every size on the sphere, found near any place without listing the rest.

Each octave of sizes has a cubic lattice. A hash of a cube gives a Poisson process in its volume and
in time, and the events within a thin shell are projected onto the sphere, where they are uniform.
"""

from collections.abc import Callable
from math import exp, floor, log, sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.jit import Scalar, inlined, kernel
from worldgen.compute.threads import in_parallel
from worldgen.sphere.drainage.passes import scramble

# The columns of a table of features. X is the first of a unit vector's three.
X, SIZE, TIME, OCTAVE, RANDOM, COLUMNS = 0, 3, 4, 5, 6, 7
Vector = tuple[float, float, float]

_CUBE_SIZES = 3.0  # a cube's side, in its octave's smallest size
_BIN_PIXELS, _BLOCK, _LONGEST_LIST = 20, 1 << 16, 600


class Population(NamedTuple):
    """Octaves of sizes, from the largest. Each array has one value for each octave."""

    seed: int
    smallest: Array  # radians; an octave's sizes reach twice this
    slope: Array  # the count above a size falls as this power of it
    rate: Array  # features in a steradian and a unit of time
    oldest: Array  # the time up to which they are wanted. A later one only adds features.
    reach: Array  # how far from its centre a feature has an effect, in multiples of its size
    least: float = 0.0  # radians; smaller features are left out

    def larger_than(self, size: float) -> "Population":
        """The features above this size, and only the octaves that hold any."""
        count = np.count_nonzero(2 * self.smallest > size)
        octaves = {name: getattr(self, name)[:count].copy() for name in self._fields[1:-1]}
        return self._replace(least=float(size), **octaves)


class Bins(NamedTuple):
    """Points in groups that lie together, and the features that reach each group."""

    points: Points  # float64 (3, count), bin after bin
    first_point: Indices  # (bins + 1,)
    spheres: Array  # (bins, 4): the centre and radius of one round each
    features: Array  # (rows, COLUMNS), bin after bin, and the oldest first in each
    first_feature: Indices  # (bins + 1,)


def all_features(population: Population) -> Array:
    """Every feature on the sphere, `(rows, COLUMNS)`."""
    everywhere = np.array([[1.0, 0, 0, 3]])
    return _gather(population, everywhere, everywhere[0])[0]


def over_bins(
    population: Population,
    points: Points,
    pixel: float,
    evaluate: Callable[[Bins, Indices], Array],
) -> Array:
    """`evaluate(bins, which points they hold)` for all the points, on all threads.

    The last axis of each result is that of its points.
    """
    flat, bin_side = points.reshape(3, -1), _BIN_PIXELS * pixel * sqrt(population.reach[-1])

    def on_block(start: int) -> Array:
        block = np.array(flat[:, start : start + _BLOCK], float, order="C")
        order, first_point = _binned(block, bin_side)
        block = block.take(order, axis=1)
        spheres, whole = _bounds(block, first_point[:-1]), _bounds(block, first_point[:1])[0]
        features, first = _gather(population, spheres, whole)
        of_bin = np.repeat(np.arange(len(spheres)), np.diff(first))
        features = features[np.lexsort((-features[:, TIME], of_bin))]
        found = evaluate(Bins(block, first_point, spheres, features, first), start + order)
        result = np.empty_like(found)
        for row, values in zip(np.atleast_2d(result), np.atleast_2d(found), strict=True):
            row[order] = values
        return result

    found = np.concatenate(in_parallel(on_block, range(0, flat.shape[1], _BLOCK)), axis=-1)
    return found.reshape(*found.shape[:-1], *points.shape[1:])


def _binned(points: Points, side: float) -> tuple[Indices, Indices]:
    """An order that groups points by the cube that they lie in, and where each group begins."""
    x, y, z = (points * (1 / side) + 2 / side).astype(np.int64)
    cube = (x * 2_654_435_761 + y) * 2_246_822_519 + z  # two that clash only share a bin
    # A raster's points come in runs, which are far fewer to sort.
    runs = np.flatnonzero(np.diff(cube, prepend=cube[0] - 1))
    by_cube = np.argsort(cube[runs])
    lengths, runs = np.diff(runs, append=cube.size)[by_cube], runs[by_cube]
    starts = np.cumsum(lengths) - lengths
    is_first = np.diff(cube[runs], prepend=cube[runs[0]] - 1) != 0
    order = np.repeat(runs - starts, lengths) + np.arange(cube.size)
    return order, np.append(starts[is_first], cube.size)


def _bounds(points: Points, starts: Indices) -> Array:
    """A sphere round each group of points, `(groups, 4)`: its centre, and its radius."""
    low, high = (end.reduceat(points, starts, axis=1) for end in (np.minimum, np.maximum))
    return np.vstack([(low + high) / 2, np.linalg.norm(high - low, axis=0) / 2]).T.copy()


@inlined
def uniform(key: Scalar) -> float:
    """A number between 0 and 1, exclusive, that depends only on an integer."""
    return (np.int64(scramble(key) >> np.uint64(12)) + 0.5) / 2.0**52


@inlined
def random_of(feature: Array, draw: int) -> float:
    """One of a feature's own random numbers, between 0 and 1."""
    return uniform(np.int64(feature[RANDOM]) + draw)


@inlined
def offset_from(feature: Array, points: Points, i: int) -> Vector:
    """The chord from a feature to one of the points."""
    return points[0, i] - feature[X], points[1, i] - feature[X + 1], points[2, i] - feature[X + 2]


@inlined
def inner(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def axes_of(feature: Array) -> tuple[Vector, Vector]:
    """Two unit tangents at a feature, at right angles, with a random heading."""
    x, y, z, heading = feature[X], feature[X + 1], feature[X + 2], 2 * np.pi * random_of(feature, 0)
    across = sqrt(x * x + y * y) + 1e-30
    east_x, east_y = -y / across, x / across
    north_x, north_y, north_z = -z * east_y, z * east_x, across
    cos, sin = np.cos(heading), np.sin(heading)
    along = cos * east_x + sin * north_x, cos * east_y + sin * north_y, sin * north_z
    return along, (cos * north_x - sin * east_x, cos * north_y - sin * east_y, cos * north_z)


@kernel
def _gather(population: Population, spheres: Array, whole: Array) -> tuple[Array, Indices]:
    """The features near each of `spheres`, and the row at which each one's begin.

    Octaves that are sparse over the `whole` are listed once, and each sphere picks from that list.
    """
    features, first = np.empty((1024, COLUMNS)), np.zeros(len(spheres) + 1, np.int64)
    count, shared = 0, 0
    while shared < population.smallest.size and _is_sparse(population, shared, whole, len(spheres)):
        features, count = _extended(population, shared, whole, features, count)
        shared += 1
    first[0] = count
    for number, sphere in enumerate(spheres):
        if len(features) < count + first[0]:
            features = np.concatenate((features, features))
        for k in range(first[0]):
            apart = (features[k, X] - sphere[0]) ** 2 + (features[k, X + 1] - sphere[1]) ** 2
            reach = sphere[3] + features[k, SIZE] * population.reach[int(features[k, OCTAVE])]
            if apart + (features[k, X + 2] - sphere[2]) ** 2 <= reach * reach:
                for column in range(COLUMNS):
                    features[count, column] = features[k, column]
                count += 1
        for octave in range(shared, population.smallest.size):
            features, count = _extended(population, octave, sphere, features, count)
        first[number + 1] = count
    return features[first[0] : count], first - first[0]


@inlined
def _is_sparse(population: Population, octave: int, whole: Array, bins: int) -> bool:
    """Whether one search of the whole, and a scan of its results for each bin, is the quicker."""
    reach = 2 * population.smallest[octave] * population.reach[octave]
    area = np.pi * min(whole[3] + reach, 2.0) ** 2
    is_short = population.rate[octave] * population.oldest[octave] * area < _LONGEST_LIST
    side = _CUBE_SIZES * population.smallest[octave]
    return is_short and ((whole[3] + reach) / (2 * side + reach)) ** 3 < 4 * bins


@kernel
def _extended(
    population: Population, octave: int, sphere: Array, features: Array, count: int
) -> tuple[Array, int]:
    """The table with one octave's features near a sphere added from row `count`, and its end."""
    end = _fill(population, octave, sphere, features, count)
    while end < 0:
        features = np.concatenate((features, features))
        end = _fill(population, octave, sphere, features, count)
    return features, end


@kernel
def _fill(population: Population, octave: int, sphere: Array, features: Array, count: int) -> int:
    """Write one octave's features from row `count` on. Returns the end, or -1 for lack of room."""
    smallest, slope = population.smallest[octave], population.slope[octave]
    reach = population.reach[octave]
    side = min(_CUBE_SIZES * smallest, 1.0)  # which is also the shell's thickness
    # The shell's volume over each steradian is side (1 + side^2 / 12).
    mean_wait = (1 + side * side / 12) / (population.rate[octave] * side * side)
    chance_of_none = exp(-population.oldest[octave] / mean_wait)
    # The share of the octave's features that are too small to be wanted.
    unwanted = (1 - min(smallest / (population.least + 1e-30), 1.0) ** slope) / (1 - 0.5**slope)
    cx, cy, cz, radius = sphere[0], sphere[1], sphere[2], sphere[3]
    around = (radius + reach * 2 * smallest) * (1 + side / 2)
    x0, x1 = _cubes_between(cx, around, side)
    y0, y1 = _cubes_between(cy, around, side)
    z0, z1 = _cubes_between(cz, around, side)
    # The squared distances of the cubes that touch the shell: half of it, and half a diagonal.
    inmost, outmost = max(1 / side - 1.37, 0.0) ** 2, (1 / side + 1.37) ** 2
    for i in range(x0, x1):
        for j in range(y0, y1):
            across = (i + 0.5) ** 2 + (j + 0.5) ** 2
            if across >= outmost:
                continue
            column = np.int64(scramble(np.int64(scramble(population.seed + 64 * i + octave)) + j))
            # The column meets the shell twice, between these distances from the middle.
            near, far = int(sqrt(max(inmost - across, 0.0))), int(sqrt(outmost - across)) + 1
            for step in range(2 * (far - near)):
                k = near + step // 2 if step % 2 else -1 - near - step // 2
                if not z0 <= k < z1:
                    continue
                # The cube's centre, which is at most 1.37 sides from where its features land.
                x, y, z = (i + 0.5) * side - cx, (j + 0.5) * side - cy, (k + 0.5) * side - cz
                if x * x + y * y + z * z > (radius + reach * 2 * smallest + 1.37 * side) ** 2:
                    continue
                # Waits are the logarithms of uniform draws, so a product stands for their sum.
                key, product = np.int64(scramble(column + k) >> np.uint64(12)), 1.0
                while True:
                    product *= uniform(key)
                    if product <= chance_of_none:
                        break
                    rank, key = uniform(key + 4), key + 16
                    if rank < unwanted:
                        continue
                    x, y, z = i + uniform(key - 15), j + uniform(key - 14), k + uniform(key - 13)
                    length = sqrt(x * x + y * y + z * z)
                    if abs(length - 1 / side) > 0.5:
                        continue
                    x, y, z = x / length, y / length, z / length
                    apart = sqrt((x - cx) ** 2 + (y - cy) ** 2 + (z - cz) ** 2) - radius
                    if apart > reach * 2 * smallest:
                        continue
                    size = smallest * (1 - rank * (1 - 0.5**slope)) ** (-1 / slope)
                    if apart > reach * size:
                        continue
                    if count == len(features):
                        return -1
                    row = x, y, z, size, -mean_wait * log(product), float(octave), float(key - 11)
                    for place in range(COLUMNS):
                        features[count, place] = row[place]
                    count += 1
    return count


@inlined
def _cubes_between(centre: float, around: float, side: float) -> tuple[int, int]:
    half = around + abs(centre) * side / 2
    low, high = max(centre - half, -1 - side / 2), min(centre + half, 1 + side / 2)
    return floor(low / side), floor(high / side) + 1
