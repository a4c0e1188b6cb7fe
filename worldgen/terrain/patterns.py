"""The noise behind each landform, as a constant that says its wavelengths."""

from dataclasses import dataclass, replace

from worldgen.compute.arrays import Array
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.terrain.crust import DRIFT_GRID, landform_radius

FINEST_CELLS = 2.4  # a shorter wave is only speckle


@dataclass(frozen=True)
class Pattern:
    """Fractal noise about zero, whose longest wave has a standard deviation of 1."""

    name: str  # another name gives another pattern of the same kind
    longest_km: float
    shortest_km: float = 0.0
    gain: float = 0.5  # each octave's height over that of the last; more is rougher
    ridged: bool = False

    def __call__(self, noise: Noise, points: Array | None = None, finest_km: float = 0) -> Array:
        """At these points, or on the drift's grid. With no `shortest_km`, give `finest_km`."""
        points = DRIFT_GRID.points if points is None else points
        octaves = noise.ridged if self.ridged else noise.fbm
        return octaves(self.name, points, self.longest_km, self.shortest_km or finest_km, self.gain)


@dataclass(frozen=True)
class Warp:
    """Moves each point by about `shift_km`, so that straight lines and circles turn crooked."""

    name: str
    longest_km: float
    shortest_km: float
    shift_km: float
    gain: float = 0.5

    def __call__(self, noise: Noise, points: Array | None = None) -> Array:
        """These points, or the drift's grid."""
        points = DRIFT_GRID.points if points is None else points
        scales = self.longest_km, self.shortest_km, self.shift_km
        return noise.warp(self.name, points, *scales, self.gain)


def landform_noise(noise: Noise) -> Noise:
    return replace(noise, radius_km=landform_radius(noise.radius_km))


def finest_km(grid: Grid, noise: Noise) -> float:
    """The shortest wavelength that the grid can draw."""
    return FINEST_CELLS * grid.spacing * noise.radius_km
