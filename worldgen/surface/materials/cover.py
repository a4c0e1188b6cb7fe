"""What both surfaces tell of their cover."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix, smoothstep
from worldgen.dataset import geology_of
from worldgen.raster.pixels import Pixels, Subset
from worldgen.surface.base import Surface
from worldgen.surface.materials.rules import Land, Materials, Season, under_water

MonthlyField = Callable[[str, int], Array]  # reads a field by its name and month

_SHARP_M, _BLURRED_M = 8.0, 8000.0  # pixels between which the materials' edges soften


class Cover(ABC):
    """A surface's materials, block by block. What is in a row belongs to the pixels `ashore`."""

    def __init__(self, surface: Surface) -> None:
        self.surface, self.terrain = surface, surface.terrain(crags=True)
        self.blur = (
            float(np.interp(np.log(surface.pixel_m), np.log([_SHARP_M, _BLURRED_M]), (0, 1))) ** 2
        )

    def ashore(self, pixels: Pixels) -> Subset:
        """The pixels that are not all sea."""
        return pixels.once((Subset, self.surface), lambda _: Subset(self.terrain(pixels).land > 0))

    def land(self, pixels: Pixels) -> Land:
        return pixels.once((Land, self.surface), self._land)

    @abstractmethod
    def _land(self, pixels: Pixels) -> Land: ...

    @abstractmethod
    def season(self, month: int | None) -> Callable[[Pixels], Season]:
        """Without a month, every place is in its own summer."""

    @abstractmethod
    def over_bedrock(self, table: Array) -> Callable[[Pixels], Array]:
        """The mean of a table's columns, one for each of `Bedrock`'s rocks, by their shares."""

    @abstractmethod
    def _submerged(self, pixels: Pixels) -> tuple[Array, Array, Array]:
        """The share of each pixel that is under water, the depth in m, and the bed's slope."""

    def materials(self, month: int | None) -> Callable[[Pixels], Materials]:
        """Of whole blocks, the beds of their waters included."""
        season, is_icy = self.season(month), geology_of(self.surface.world).origin.crust == "ice"

        def read(pixels: Pixels) -> Materials:
            wet, depth_m, slope = self._submerged(pixels)
            shares = np.array(under_water(depth_m, slope), np.float32)
            if ashore := self.ashore(pixels):
                dry = self.land(pixels).materials(season(pixels))
                if is_icy:  # such a crust weathers to frost, and not to soil
                    dry = dry._replace(snow=dry.snow + dry.soil, soil=0 * dry.soil)
                ashore.put(shares, mix(np.array(dry), ashore.of(shares), ashore.of(wet)))
            return Materials(*shares)

        return read


def greenness(field: MonthlyField, month: int) -> Array:
    """From 0 to 1. Plants lag the rain."""
    warmth, before = field("temperature", month), (month - 2) % 12 + 1
    rain = (field("precipitation", month) + field("precipitation", before)) / 2
    # Plants wilt when a month's mm of rain fall below twice its degrees.
    watered = smoothstep(rain / (2 * np.maximum(warmth, 0) + 8), 0.1, 1.3)
    return watered * smoothstep(warmth, 2, 12)
