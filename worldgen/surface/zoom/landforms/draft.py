"""The ground at some points, while the landforms are laid on it one after another."""

import numpy as np

from worldgen.compute.arrays import Indices, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.surface.zoom.layers import Cover, Layers
from worldgen.surface.zoom.site import Site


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
        self.height, self.slope, self.upland = height, slope, layers.upland
        self.steepness = layers.steepness
        none: list[PointValues] = list(np.zeros((9, height.size), np.float32))
        self.alluvium, self.gravel, self.talus, self.sand, self.lava = none[:5]
        self.reef, self.cliff, self.glacier, self.stratum = none[5:]

    def shows(self, width_m: float) -> float:
        """How much a feature of this width shows. One that is too narrow would only add speckle."""
        return float(smoothstep(np.array(width_m / self.pixel_m), 2.0, 4.0))

    def noise(
        self, name: str, on: Indices | slice, longest_m: float, octaves: int = 1, gain: float = 0.5
    ) -> PointValues:
        """`Scale.noise` at some of the points, without the octaves that the pixels can't show."""
        shown = min(octaves, max(int(np.log2(longest_m / self.pixel_m) - 0.5), 0))
        return self.site.scale.noise(name, self.site.points[:, on], longest_m, shown, gain)


def where(amount: PointValues) -> Indices | slice | None:
    """The points at which an amount is positive, if there are any."""
    on = np.flatnonzero(amount > 0)
    return slice(None) if on.size == amount.size else on if on.size else None
