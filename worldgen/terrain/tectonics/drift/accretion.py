"""Continental growth by accretion, which replaces the area lost to shortening."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.terrain.crust import CONTINENTAL_KM, DRIFT_GRID, OCEANIC_KM
from worldgen.terrain.detail import softened
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere

MATURE_ARC_KM = 22.0  # an arc this thick is too light to sink
STRONG_MARGIN = 0.3  # its claim to grow, to which its weakness adds up to 1
LEAST_CLAIM = 0.1  # a mature arc's is 1


def accrete(shell: Lithosphere, weakness: Array) -> None:
    """Thick arcs become continent first, and then the floor beside weak, spreading margins."""
    missing = int(shell.missing_continent() * DRIFT_GRID.size)
    if missing <= 0:
        return
    continent, thickness = shell.continent, shell.parcels.thickness[shell.top]
    beside = softened(continent.reshape(DRIFT_GRID.shape), 2) * (STRONG_MARGIN + weakness)
    claim = beside.ravel() + (thickness - OCEANIC_KM) / (MATURE_ARC_KM - OCEANIC_KM)
    floor = np.flatnonzero(~continent & (claim > LEAST_CLAIM))
    shell.make_continent(floor[np.argsort(-claim[floor], kind="stable")[:missing]], CONTINENTAL_KM)
