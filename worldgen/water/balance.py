"""Flow accumulation with transmission losses: runoff adds to a river, and evaporation takes."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.compute.threads import filled
from worldgen.sphere.drainage.routing import Drainage

# A river keeps its channel and flood plain wet over this width, times the root of its flow in m3/s.
_WETTED_WIDTH_KM = 0.12


class Catchments(NamedTuple):
    """Each cell's terms in the water balance, as flat arrays."""

    height: Array
    area: Array
    supply: Array  # runoff, in m3/s
    deficit: Array  # how much more would evaporate if the cell were open water, in m3/s


def route_flow(drainage: Drainage, ground: Catchments) -> tuple[Array, Array]:
    """What leaves each cell and what evaporates there, in m3/s. Lakes lie below `level`."""
    flow, loss = (filled(ground.height.size, 0, kind) for kind in (np.float64, np.float32))
    receiver, level, order, land = drainage
    land.by_part(_route_flow, order, receiver, level, *ground, flow, loss)
    return flow, loss


@kernel
def _route_flow(
    order: Array,
    receiver: Array,
    level: Array,
    height: Array,
    area: Array,
    supply: Array,
    deficit: Array,
    flow: Array,
    loss: Array,
) -> None:
    """Outflow = inflow + supply - deficit x the wetted share of the cell, from the sources down.

    That share is 1 in a lake. A river's width grows as the root of its flow (Leopold and Maddock
    1953). `order` lists land cells, each after its receiver. The rest are
    `(cells,)`: level and height in m, area in km2, and the others in m3/s.
    """
    for i in range(order.size - 1, -1, -1):
        cell = np.uint32(order[i])
        below, arriving = receiver[cell], flow[cell] + supply[cell]
        if level[cell] > height[cell]:
            leaving = arriving - deficit[cell]
        elif arriving > 0:
            wetted = min(_WETTED_WIDTH_KM * sqrt(arriving / area[cell]), 1.0)
            leaving = max(arriving - deficit[cell] * wetted, 0.0)
        else:
            leaving = arriving
        flow[cell] = max(leaving, 0.0)
        # An arm of a lake may draw on the rest of it, but no water is drawn uphill.
        if below < 0:
            leaving = 0.0
        elif level[below] < level[cell]:
            leaving = flow[cell]
        if below >= 0 and height[below] > 0:
            flow[below] += leaving
        loss[cell] = arriving - leaving
