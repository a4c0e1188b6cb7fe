"""The fabric of a young lid: swarms of ridges and grooves that are finer than the cells.

They run along the contours of the broad relief, and so round coronae and plateaus and beside
rifts, as on Venus. Noise that is read at points moved in proportion to the height is squeezed
across those contours.
"""

import numpy as np

from worldgen.compute.arrays import CellValues, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.sphere.calculus import gradient, smooth
from worldgen.sphere.geometry import length
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.noise.fractal import Noise

BROAD_KM, LENGTHS_KM = 130.0, 110.0 * 0.5 ** np.arange(6)
# On the median slope, ridges are this many times longer than they are wide. Level ground has none.
USUAL_SQUEEZE, FOLDED_SQUEEZE = 1.5, (1.4, 4.5)
FLANK_SLOPE, PLAINS_SHARE = 0.022, 0.35  # lava has drowned the rest
BENDS_KM = (90.0, 5.0, 2.6)  # the longest and shortest bends in a ridge, and how far they move it
SWARMS_KM = (260.0, 30.0)
CREST_ROUNDING, MEAN_FOLD = 0.3, 0.88  # in deviations of the noise
VISIBLE_PIXELS = (1.5, 3.5)  # the widths over which they fade in


class Folds:
    def __init__(self, noise: Noise, height: CellValues, youth: float) -> None:
        spacing = Grid(height.shape[-1]).spacing
        broad = smooth(height, max(BROAD_KM / noise.radius_km, spacing))
        slope = length(gradient(broad))
        per_m = np.float32(USUAL_SQUEEZE / (np.median(slope) + 1))
        self._shift = Interpolator(broad * per_m / 3**0.5)  # along each axis
        self._squeeze = Interpolator(slope * per_m)
        self._noise, self._youth, self._spacing = noise, youth, spacing

    def height_m(self, points: Points, pixel: float, resurfaced: PointValues) -> PointValues:
        """For pixels of this width in radians."""
        height = np.zeros(points.shape[1:], np.float32)
        if pixel >= self._spacing:
            return height
        pixel_km = pixel * self._noise.radius_km
        sites = locate(self._noise.warp("folds", points, *BENDS_KM))
        squeeze = np.hypot(1, self._squeeze.linear(sites))
        moved = (points + self._shift.cubic(sites)).astype(np.float32)
        for km in LENGTHS_KM[VISIBLE_PIXELS[0] * pixel_km * FOLDED_SQUEEZE[0] < LENGTHS_KM]:
            width_km = km / squeeze
            waves = self._noise.fbm(f"folds {km}", moved, km, km)
            crests = MEAN_FOLD - np.hypot(waves, CREST_ROUNDING)
            height += crests * width_km * smoothstep(width_km / pixel_km, *VISIBLE_PIXELS)
        share = smoothstep(squeeze, *FOLDED_SQUEEZE) * (1 - (1 - PLAINS_SHARE) * resurfaced)
        share *= smoothstep(self._noise.fbm("swarms", points, *SWARMS_KM), -1.0, 1.0)
        shown = float(smoothstep(np.array(pixel / self._spacing), 1, 0.5))
        return 1000 * FLANK_SLOPE * self._youth * shown * share * height
