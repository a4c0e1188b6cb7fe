"""Basins, stream orders, and the rivers as smooth lines."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.core.fields import water as fields
from worldgen.core.fields.grid import CELL_AREA
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.drainage.land import Land
from worldgen.sphere.drainage.routing import trace
from worldgen.sphere.geometry import length, normalised, to_lat_lon
from worldgen.sphere.grid import Grid, flat_input
from worldgen.water.params import WaterParams

_LEAST_CATCHMENT_CELLS = 4.5  # or on a coarse grid every cell would hold a river
_PAST_THE_SHORE = 0.25  # of a step, so that a mouth meets the sea however the coast is drawn


@stage(
    reads=[ELEVATION, fields.DOWNSTREAM, fields.DRAINAGE_AREA, fields.FLOW_ORDER],
    writes=[fields.BASIN],
)
def basins(elevation: Array, downstream: Array, drainage_area: Array, flow_order: Array) -> Array:
    """Number the land by its mouth or its closed basin's end, from the largest."""
    receiver = downstream.ravel().copy()
    receiver[flow_order[elevation.ravel()[receiver[flow_order]] <= 0]] = -1
    land = Land(elevation.ravel() > 0, flow_order.copy(), [slice(None)])
    _, basin, ends = trace(land, receiver)
    rank = np.full(ends.size, -1, np.int32)
    rank[1 + np.argsort(-drainage_area.ravel()[ends[1:]], kind="stable")] = range(ends.size - 1)
    return rank.take(basin).reshape(elevation.shape)


@stage(
    reads=[
        ELEVATION,
        CELL_AREA,
        fields.LIQUID,
        fields.DOWNSTREAM,
        fields.DRAINAGE_AREA,
        fields.DISCHARGE,
        fields.LAKE_DEPTH,
        fields.FLOW_ORDER,
    ],
    writes=[
        fields.STREAM_ORDER,
        fields.RIVER_POINT_COUNT,
        fields.RIVER_LAT,
        fields.RIVER_LON,
        fields.RIVER_DISCHARGE,
        fields.RIVER_LENGTH,
        fields.RIVER_END,
    ],
)
def river_lines(
    grid: Grid,
    radius_km: float,
    water: WaterParams,
    elevation: Array,
    cell_area: Array,
    liquid: Array,
    downstream: Array,
    drainage_area: Array,
    discharge: Array,
    lake_depth: Array,
    flow_order: Array,
) -> dict[str, Array]:
    """A river starts where enough water gathers in the open, and keeps its course from there.

    At a confluence the longer branch goes on, and the other's line ends on one of its points.
    A river ends early if it meets an ice sheet, or ground on which it freezes or boils.
    """
    is_open = (liquid | (elevation <= 0)).ravel()
    receiver = flat_input(np.where(is_open[downstream], downstream, -1), np.int32)
    flow = discharge.ravel()
    sources = flow_order[flow[flow_order] >= water.min_river_discharge_m3_s]
    sources = sources[
        (drainage_area.ravel()[sources] >= _LEAST_CATCHMENT_CELLS * cell_area.ravel()[sources])
        & (lake_depth.ravel()[sources] == 0)
        & (receiver[sources] >= 0)
    ]
    strahler = np.zeros(grid.size, np.uint8)
    strahler[sources] = 1
    _order_streams(flow_order, receiver, flat_input(elevation), strahler)

    # From here on an index counts the river cells, and each mouth's point in the sea follows them.
    cells = flow_order[strahler[flow_order] > 0]
    at_mouth = (receiver[cells] >= 0) & (strahler[receiver[cells]] == 0)
    index = np.zeros(grid.size, np.int32)
    index[cells] = np.arange(cells.size)
    below = np.where(receiver[cells] >= 0, index[receiver[cells]], -1)
    below[at_mouth] = cells.size + np.arange(at_mouth.sum())
    points = grid.points.reshape(3, -1)
    mouths = _shore(points, elevation.ravel(), cells[at_mouth], receiver[cells[at_mouth]])
    points = np.concatenate([points[:, cells], mouths], axis=1)

    above = np.full(points.shape[1], -1, np.int32)
    _find_main_stems(below, flat_input(length(points[:, below] - points[:, : cells.size])), above)
    last = np.flatnonzero((below < 0) | (below >= cells.size) | (above[below] != index[cells]))
    last = last[np.argsort(-flow[cells[last]], kind="stable")].astype(np.int32)
    nodes, own = np.empty((2, cells.size + last.size), np.int32)
    counts = np.empty(last.size, np.int32)
    total = _list_lines(last, below, above, nodes, own, counts)
    line, flows = _rounded(points, above, below, nodes[:total], flow[cells[own[:total]]], counts)

    counts = 2 * counts - 1
    travelled = np.cumsum(length(np.diff(line, axis=1, prepend=line[:, :1])), dtype=float)
    ends = np.cumsum(counts)
    lengths = (travelled[ends - 1] - travelled[ends - counts]) * radius_km
    lat, lon = to_lat_lon(line)
    return {
        "stream_order": strahler.reshape(grid.shape),
        "river_point_count": counts,
        "river_lat": lat,
        "river_lon": lon,
        "river_discharge": flows,
        "river_length": lengths,
        "river_end": cells[last],
    }


def _shore(points: Array, height: Array, land: Array, sea: Array) -> Array:
    share = np.clip(height[land] / (height[land] - height[sea]) + _PAST_THE_SHORE, 0.6, 1)
    return points[:, land] + (points[:, sea] - points[:, land]) * share


def _rounded(
    points: Array, above: Array, below: Array, nodes: Array, flows: Array, counts: Array
) -> tuple[Array, Array]:
    """The lines with the grid's corners smoothed away, and a point added between each two."""
    inner = np.flatnonzero((above[: below.size] >= 0) & (below >= 0))

    def relaxed(points: Array, pull: float) -> Array:
        bend = points[:, above[inner]] + points[:, below[inner]] - 2 * points[:, inner]
        moved = points.copy()
        moved[:, inner] += pull * bend
        return moved

    points = relaxed(points, 1 / 4)
    # One step of a cubic B-spline's subdivision: old points move, and new ones halve each span.
    line, flow = np.empty((3, 2 * nodes.size), np.float32), np.repeat(flows, 2)
    line[:, 0::2] = relaxed(points, 1 / 8)[:, nodes]
    line[:, 1::2] = (points[:, nodes] + points[:, np.roll(nodes, -1)]) / 2
    between_lines = 2 * np.cumsum(counts) - 1
    return normalised(np.delete(line, between_lines, axis=1)), np.delete(flow, between_lines)


@kernel
def _order_streams(order: Array, receiver: Array, height: Array, strahler: Array) -> None:
    """Strahler's orders, `(cells,)`, from sources marked 1."""
    # Until its turn comes, a cell holds twice its highest tributary's order, plus 1 if two have it.
    for i in range(order.size - 1, -1, -1):
        cell = order[i]
        rank = strahler[cell] = (strahler[cell] + 1) >> 1
        below = receiver[cell]
        if rank > 0 and below >= 0 and height[below] > 0:
            strahler[below] = max(strahler[below], 2 * rank + (strahler[below] >> 1 == rank))


@kernel
def _find_main_stems(below: Array, step: Array, above: Array) -> None:
    """For each node, the branch above it that is longest. `step` is in radians; all are 1-D."""
    longest = np.empty(above.size, np.float32)
    for node in range(below.size - 1, -1, -1):
        reach, onward = step[node] + (longest[node] if above[node] >= 0 else 0), below[node]
        if onward >= 0 and (above[onward] < 0 or reach > longest[onward]):
            above[onward], longest[onward] = node, reach


@kernel
def _list_lines(
    last: Array, below: Array, above: Array, nodes: Array, own: Array, counts: Array
) -> int:
    """List each line's nodes from its source. `own` repeats its last cell for the point beyond.

    `last` and `counts` have an entry for each line, and the rest for each node.
    """
    total = 0
    for line in range(last.size):
        node, first = last[line], total
        while above[node] >= 0:
            node = above[node]
        while node != below[last[line]]:
            nodes[total] = own[total] = node
            node, total = below[node], total + 1
        if node >= 0:
            nodes[total], own[total] = node, last[line]
            total += 1
        counts[line] = total - first
    return total
