"""Folds and faults, as waves whose crests run along the strike."""

from math import pi

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.sphere.geometry import cross
from worldgen.surface.zoom.noise import waves
from worldgen.surface.zoom.ramps import near_scale, smoothstep
from worldgen.surface.zoom.site import Site

_FOLD_M, _FAULT_BLOCK_M = 15_000.0, 32_000.0  # wavelengths
_RUN = 3.0  # as in `waves`
_HOGBACK, _HOGBACK_CELL_M = 0.8, 1000.0  # its rise as a share of the relief, at such cells
_THROW = 0.35  # the same for a range between faults
_APRON_M = 2500.0  # gravel slopes away from its foot for about this far


class Structure:
    """What folds and faults do to a level of cells half as wide as a site's."""

    def __init__(self, site: Site) -> None:
        traits, cell_m = site.traits, site.scale.cell_m / 2
        none = np.zeros_like(traits.relief)
        self.rise = none  # as a share of the relief
        self.spent = none  # the share of the relief that goes into that rise
        self.apron_m = none  # of gravel, at the foot of a range
        self.anticline_m = none  # how far the beds are raised
        self.range_m = none + _FAULT_BLOCK_M  # the distance into a range, and negative in a basin

        # In high ranges and in crystalline rock, one bed is about as hard as the next.
        bedded = traits.folding * (1 - traits.mountain) * (1 - traits.crystalline)
        if _HOGBACK_CELL_M / 2.5 < cell_m < 4 * _HOGBACK_CELL_M and bedded.any():
            inside_m = _inside_crests(site, _FOLD_M)
            share = near_scale(cell_m, _HOGBACK_CELL_M) * smoothstep(bedded, 0, 0.7)
            # A hard bed crops out on both limbs, and closes round the nose where a fold plunges.
            self.rise = _HOGBACK * share * smoothstep(abs(inside_m), 1.5 * cell_m, 0)
            self.spent, self.anticline_m = share / 6, share * inside_m / 4

        if _FAULT_BLOCK_M / 80 < cell_m < _FAULT_BLOCK_M / 5 and traits.faulting.any():
            inside_m = _inside_crests(site, _FAULT_BLOCK_M)
            self.range_m = inside_m + _FAULT_BLOCK_M * (1 - traits.faulting) ** 4
            share = near_scale(cell_m, _FAULT_BLOCK_M / 16) * traits.faulting
            self.rise = self.rise + _THROW * share * smoothstep(inside_m, 0, 3 * cell_m)
            self.spent = 1 - (1 - self.spent) * (1 - share / 4)
            below = np.exp(np.minimum(inside_m, 0) / _APRON_M)
            self.apron_m = share * traits.relief / 4 * below


def _inside_crests(site: Site, wavelength_m: float) -> PointValues:
    """About how far each point is inside the outline of a crest, in m, or else negative."""
    across = np.ascontiguousarray(cross(site.points, site.strike), float)
    turn, strength = waves(site.scale, site.points, across, wavelength_m, _RUN)
    # The strike has either sign, which a cosine does not feel.
    wave = np.tanh(2 * strength) * np.cos(2 * pi * turn)
    return (wave + site.scale.noise("limbs", site.points, wavelength_m, 3) / 9 - 0.3) * (
        wavelength_m / (2 * pi)
    )
