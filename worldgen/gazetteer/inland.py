"""Lakes and rivers."""

from collections.abc import Iterator

import numpy as np

from worldgen.gazetteer.chart import Chart
from worldgen.gazetteer.feature import Feature
from worldgen.sphere.geometry import from_lat_lon, length

RIVER_FIELDS = ("river_lat", "river_lon", "river_point_count", "river_discharge")


def lakes(chart: Chart) -> Iterator[Feature]:
    numbers = chart.parts((chart.field("lake_depth") > 0) & ~chart.biomes("ice_sheet"))
    return chart.features("lake", numbers, cover=chart.spread(numbers, chart.land, 1))


def rivers(chart: Chart) -> Iterator[Feature]:
    """From the largest. Each keeps its name up its longest branch."""
    world = chart.world
    if not all(name in world for name in RIVER_FIELDS):
        return
    points = from_lat_lon(world["river_lat"], world["river_lon"])
    courses, counts = np.vstack([points, world["river_discharge"]]), world["river_point_count"]
    stops, run = np.cumsum(counts), np.append(0, np.cumsum(length(np.diff(points)), dtype=float))
    sizes = run[stops - 1] - run[stops - counts]
    for count, stop, size in zip(counts.tolist(), stops.tolist(), sizes.tolist(), strict=True):
        course = courses[:, stop - count : stop]
        # A line's last two points lie beyond its last cell, in the sea or on another river.
        yield Feature("river", course[:3, max(count - 3, 0)], size, course=course)
