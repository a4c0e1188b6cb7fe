"""Lakes and rivers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.search_grid import SearchGrid, components
from worldgen.sphere.geometry import from_lat_lon, length
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.mouths import river_mouths
from worldgen.water.liquid import liquid, river_lines

LAKE_FIELDS = ("biome", "lake_depth", "water_level")
RIVER_FIELDS = ("river_lat", "river_lon", "river_point_count", "river_discharge")
BASIN_FIELDS = ("biome", "downstream", "discharge", "drainage_area")


def lakes(search: SearchGrid) -> Iterator[Feature]:
    world = search.world
    if not all(name in world for name in LAKE_FIELDS):
        return
    biome, depth, level = (world[name] for name in LAKE_FIELDS)
    labels = components(is_lake := (depth > 0) & liquid(world))
    cells, cell_km2 = np.flatnonzero(is_lake), Grid(world.resolution).face_area * world.radius_km**2
    numbers, depths = labels.take(cells), depth.take(cells)
    first = cells[np.unique(numbers, return_index=True)[1]]
    volumes = np.bincount(numbers, depths * cell_km2.take(cells % cell_km2.size)) / 1000
    np.maximum.at(deepest := np.zeros(first.size, depths.dtype), numbers, depths)
    for lake, label in search.bodies("lake", labels, search.land):
        figures = {
            "kind": "salt" if BIOME.classes[biome.flat[first[label]]] == "salt_lake" else "fresh",
            **lake.figures,
            "level_m": level.flat[first[label]],
            "depth_m": deepest[label],
            "volume_km3": volumes[label],
        }
        yield lake.changed(figures=figures)


def rivers(search: SearchGrid) -> Iterator[Feature]:
    """From the largest. Each keeps its name up its longest branch. Tributaries have no figures."""
    world = search.world
    if not all(name in world for name in RIVER_FIELDS):
        return
    counts, lat, lon, flow = river_lines(world)
    courses = np.vstack([points := from_lat_lon(lat, lon), flow])
    stops, along = np.cumsum(counts), np.append(0, np.cumsum(length(np.diff(points)), dtype=float))
    lengths = along[stops - 1] - along[stops - counts]
    figures = dict(_main_stems(world, points[:, stops - counts], courses[:, stops - 1], lengths))
    for river, (count, stop) in enumerate(zip(counts.tolist(), stops.tolist(), strict=True)):
        course = courses[:, stop - count : stop]
        # A line's last two points lie beyond its last cell, in the sea or on another river.
        point, size = course[:3, max(count - 3, 0)], float(lengths[river])
        yield Feature("river", point, size, course=course, figures=figures.get(river, {}))


def _main_stems(
    world: Dataset, sources: Points, endings: Array, lengths: Array
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The number and the figures of each river that ends in the sea or a closed basin.

    `endings` holds each line's last point and its flow there, `(4, lines)`.
    """
    if not all(name in world for name in BASIN_FIELDS):
        return
    biome, downstream, discharge, area = (world[name].ravel() for name in BASIN_FIELDS)
    grid = Grid(world.resolution)
    last = grid.cells_of(endings[:3])
    at_sea = world["elevation"].flat[last] <= 0
    # Of the cells that drain to a cell of the sea, a river's own is the one with its flow.
    around = grid.neighbours[last]
    misfit = abs(discharge[around] - endings[3, :, None])
    misfit[downstream[around] != last[:, None]] = np.inf
    ends = np.where(at_sea, around[np.arange(last.size), misfit.argmin(axis=1)], last)
    # Of the lines that meet in a closed basin's last cell, the longest is the main stem.
    ending = np.flatnonzero(np.where(at_sea, misfit.min(axis=1) < np.inf, downstream[last] < 0))
    ending = ending[np.argsort(-lengths[ending], kind="stable")]
    main = ending[np.unique(ends[ending], return_index=True)[1]]
    mouths = river_mouths(world, ends[main])
    for river, end, mouth in zip(main.tolist(), ends[main].tolist(), mouths.T, strict=True):
        cover = BIOME.classes[biome[end]]
        inland = cover if cover in ("salt_lake", "salt_flat") else "closed_basin"
        figures = {
            "length_km": lengths[river] * world.radius_km,
            "discharge_m3_s": discharge[end],
            "basin_km2": area[end],
            "ends_in": "sea" if at_sea[river] else inland,
            "mouth": mouth,
            "source": sources[:, river],
        }
        yield river, figures
