"""Lakes and rivers."""

from collections.abc import Iterator

import numpy as np

from worldgen.names.chart import Chart
from worldgen.names.feature import Feature
from worldgen.sphere.geometry import from_lat_lon, length


def lakes(chart: Chart) -> Iterator[Feature]:
    numbers = chart.parts(chart.field("lake_depth") > 0)
    return chart.features("lake", numbers, cover=chart.spread(numbers, chart.land, 1))


def rivers(chart: Chart) -> Iterator[Feature]:
    """From the largest. Each keeps its name up its longest branch."""
    world = chart.world
    if "river_lat" not in world:
        return
    points, counts = (
        from_lat_lon(world["river_lat"], world["river_lon"]),
        world["river_point_count"],
    )
    for count, stop in zip(counts.tolist(), np.cumsum(counts).tolist(), strict=True):
        # A line's last two points lie beyond its last cell, in the sea or on another river.
        course, last = points[:, stop - count : stop], max(stop - 3, stop - count)
        size, flow = float(length(np.diff(course)).sum()), float(world["river_discharge"][last])
        yield Feature("river", points[:, last], size, course=course, figure=flow)
