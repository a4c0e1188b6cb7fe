"""What covers the zoom's ground, as a picture shows it: woods, bare rock and snow."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.compute.lazy import lazy
from worldgen.raster.pixels import Subset
from worldgen.surface.base import Terrain
from worldgen.surface.closeup import Closeup
from worldgen.surface.zoom.surface import FINEST_PIXEL_M
from worldgen.water.biomes import TREE_LINE_C, plant_cover

# Of the warmest month: where woods begin to thin, where frost leaves only scree, and where half
# the winter's snow lasts.
_TIMBER_C, _SCREE_C, _SNOW_LINE_C = TREE_LINE_C + 2.5, 6.5, 4.0
_CLIFF = 0.95  # the slope at which half the rock is bare, where no trees hold it


class LandCover:
    """A close-up's pixels that are ashore, in a row. Shares run from 0 to 1.

    Without a month, every place is shown in its own summer.
    """

    def __init__(self, near: Closeup, terrain: Terrain, ashore: Subset, month: int | None) -> None:
        of = ashore.of
        self.near, self.of, self.month = near, of, month
        self.summer_c, self.steep = of(near.habitat.summer_c), of(near.steepness)
        self.hollow, self.hilly = of(terrain.hollow), smoothstep(self.steep, 0.02, 0.4)
        # Noise at two scales: stands of trees, and single clumps and boulders.
        self.stands = of(near.patches("stands", 24, 0.9))
        self.grain = of(near.patches("grain", 0.6, 0.97))
        # A coarse pixel holds both sides of a wood's or a snowfield's edge.
        self._blur = min(0.1 * max(near.pixel_m / FINEST_PIXEL_M, 1) ** 0.4, 0.7)

    @lazy
    def watered(self) -> Array:
        """The plant cover that the place's water would allow, in any warmth."""
        land = self.near.habitat
        warm = land._replace(
            summer_c=land.summer_c + 30, lake=np.zeros_like(land.lake), ice=0 * land.ice
        )
        return self.of(plant_cover(warm))

    @lazy
    def valley_floor(self) -> Array:
        flat = smoothstep(self.steep + 0.04 * self.grain, 0.4, 0.12)
        flooded = smoothstep(self.of(self.near.riverside), 0.02, 0.25)
        return flat * flooded * smoothstep(self.hollow + 0.08 * self.stands, 0, 0.25)

    @lazy
    def crags(self) -> Array:
        shattered = smoothstep(self.summer_c + 1.5 * self.hollow, _SCREE_C + 3, _SCREE_C - 1.5)
        roots = self.watered * smoothstep(self.summer_c, TREE_LINE_C - 1, _TIMBER_C)
        bareness = self.steep + 0.75 * shattered - (0.6 + self._blur) * roots - 0.1 * self.hollow
        bareness += 0.14 * self.grain + 0.1 * self.stands
        edge = 0.15 + self._blur / 2
        return smoothstep(bareness, _CLIFF - edge, _CLIFF + edge)

    @lazy
    def wooded(self) -> Array:
        """Slopes and hollows hold woods where plains hold grass, and floods keep meadows open."""
        woodland = self.watered - 0.93 + 0.13 * self.hilly + 0.08 * self.hollow
        woodland += 0.08 * smoothstep(self.of(self.near.habitat.moisture), 1, 1.8)
        woodland += 0.06 * self.stands + 0.025 * self.grain - 0.28 * self.valley_floor
        edge = 0.03 + 0.25 * self._blur
        warmth = self.summer_c + 0.7 * self.grain + 0.5 * self.stands + 0.5 * self.hollow
        timber = smoothstep(warmth - _TIMBER_C + 1, -0.3 - 2 * self._blur, 0.3 + 2 * self._blur)
        return smoothstep(woodland, -edge, edge) * timber * (1 - self.crags)

    @lazy
    def snow(self) -> Array:
        """It lingers in hollows, and slides off the steepest faces."""
        if self.month:
            snow = self.of(self.near.field("snow", self.month))
        else:
            falls = smoothstep(self.of(self.near.field("annual_precipitation")), 10, 300)
            snow = smoothstep(self.summer_c, _SNOW_LINE_C + 5, _SNOW_LINE_C - 5) * falls
        snow = np.maximum(snow, self.of(self.near.ice_cover))
        drifts = 0.25 * self.hollow * self.hilly + 0.07 * self.stands + 0.08 * self.grain
        snow = snow + drifts * np.minimum(4 * snow, 1.3 - snow)
        cliffs = smoothstep(self.steep + 0.12 * self.grain - 0.4 * self.hollow, 0.55, 1.55)
        snow -= cliffs * mix(0.5, 0.85, smoothstep(self.summer_c, -8, 2))
        return smoothstep(snow, 0.42 - 0.5 * self._blur, 0.52 + 0.5 * self._blur)
