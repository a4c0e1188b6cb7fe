"""The height that the ground lacks, for the world's cells to keep their means."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.surface.zoom.layers import ACTUAL
from worldgen.surface.zoom.site import Site


class Debt(NamedTuple):
    """At each point of a site, for the world's cells around it."""

    mean_m: PointValues  # negative for an excess
    hills_m: PointValues  # the mean of `hills`

    def repayment(self, site: Site, height: PointValues, relief: PointValues) -> PointValues:
        """What each point gains, in proportion to its hills. None sinks under water."""
        share = np.minimum(hills(site, height, relief) / (self.hills_m + 1e-3), 4)
        return np.maximum(self.mean_m * share, -0.9 * (height - site.water_level(ACTUAL)).clip(0))


def hills(site: Site, height: PointValues, relief: PointValues) -> PointValues:
    """It is small on plains, which stay level, and 0 at shores, which stay where they are."""
    return np.minimum(relief, height - site.water_level(ACTUAL)).clip(0)
