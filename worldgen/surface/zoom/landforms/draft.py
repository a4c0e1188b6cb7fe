"""The ground at some points, while the landforms are laid on it one after another."""

import numpy as np

from worldgen.compute.arrays import Indices, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.lazy import lazy
from worldgen.surface.zoom.layers import Cover, Layers
from worldgen.surface.zoom.noise import scattered_cones
from worldgen.surface.zoom.site import Site

Some = Indices | slice  # of a draft's points

_FOOT_M = 150.0  # a landform rises from a valley's floor within this distance


class Draft:
    """Its arrays are as in `Ground` and `Layers`, and a landform changes them in place."""

    def __init__(
        self,
        site: Site,
        pixel_m: float,
        height: PointValues,
        slope: PointValues,
        layers: Layers,
        cover: Cover,
    ) -> None:
        self.site, self.traits, self.pixel_m, self.cover = site, site.traits, pixel_m, cover
        self.height, self.slope = height, slope
        self.upland, self.steepness = layers.upland, layers.steepness
        none: list[PointValues] = list(np.zeros((9, height.size), np.float32))
        self.alluvium, self.gravel, self.talus, self.sand, self.lava = none[:5]
        self.reef, self.cliff, self.glacier, self.stratum = none[5:]

    @lazy
    def off_floor(self) -> PointValues:
        """0 on a valley's floor, where a landform would dam the stream, and 1 clear of it."""
        return smoothstep(self.upland, 0, _FOOT_M)

    def shows(self, width_m: float) -> float:
        """How much a feature of this width shows. One that is too narrow would only add speckle."""
        return min(max(width_m / self.pixel_m / 2 - 1, 0), 1)

    def noise(self, name: str, on: Some, longest_m: float, octaves: int = 6) -> PointValues:
        """`Scale.noise` at some of the points, without the octaves that the pixels can't show."""
        shown = min(octaves, max(int(np.log2(longest_m / self.pixel_m) - 0.5), 0))
        return self.site.scale.noise(name, self.points(on), longest_m, shown)

    def cones(self, on: Some, spacing_m: float, chance: float = 1.0) -> PointValues:
        """`scattered_cones` at some of the points."""
        return scattered_cones(self.site.scale, self.points(on), spacing_m, chance)

    def points(self, on: Some) -> Points:
        return self.site.points if isinstance(on, slice) else self.site.points.take(on, 1)


def where(amount: PointValues) -> Some | None:
    """The points at which an amount is positive, if there are any."""
    count = np.count_nonzero(is_on := amount > 0)
    return slice(None) if count == amount.size else is_on.nonzero()[0] if count else None


def add_cover(share: PointValues, on: Some, more: PointValues) -> None:
    share[on] = np.maximum(share[on], more)
