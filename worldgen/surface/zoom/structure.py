"""Folds and faults, as waves whose crests run along the strike."""

from math import pi
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.compute.curves import smoothstep
from worldgen.sphere.geometry import cross
from worldgen.surface.zoom.noise import near_scale, waves
from worldgen.surface.zoom.site import Site

_FOLD_M, _FAULT_BLOCK_M = 15_000.0, 32_000.0  # wavelengths
_RUN = 3.0  # as in `waves`
_HOGBACK, _HOGBACK_CELL_M = 0.8, 1000.0  # its rise as a share of the relief, at such cells
_THROW = 0.35  # the same for a range between faults
_APRON_M = 2500.0  # gravel slopes away from its foot for about this far


class Structure(NamedTuple):
    """What folds and faults do to a level of cells half as wide as a site's."""

    rise: PointValues  # as a share of the relief
    spent: PointValues  # the share of the relief that goes into that rise
    apron_m: PointValues  # of gravel, at the foot of a range
    anticline_m: PointValues  # how far the beds are raised
    range_m: PointValues  # the distance into a range, and negative in a basin


def structure_of(site: Site) -> Structure:
    traits, cell_m = site.traits, site.scale.cell_m / 2
    rise = spent = apron_m = anticline_m = np.zeros_like(traits.relief)
    range_m = rise + _FAULT_BLOCK_M

    if _HOGBACK_CELL_M / 2.5 < cell_m < 4 * _HOGBACK_CELL_M and site.most.folding:
        # In high ranges and in crystalline rock, one bed is about as hard as the next.
        bedded = traits.folding * (1 - traits.mountain) * (1 - traits.crystalline)
        inside_m = _inside_crests(site, _FOLD_M, bedded)
        share = near_scale(cell_m, _HOGBACK_CELL_M) * smoothstep(bedded, 0, 0.7)
        # A hard bed crops out on both limbs, and closes round the nose where a fold plunges.
        rise = _HOGBACK * share * smoothstep(abs(inside_m), 1.5 * cell_m, 0)
        spent, anticline_m = share / 6, share * inside_m / 4

    if _FAULT_BLOCK_M / 80 < cell_m < _FAULT_BLOCK_M / 5 and site.most.faulting:
        inside_m = _inside_crests(site, _FAULT_BLOCK_M, traits.faulting)
        range_m = inside_m + _FAULT_BLOCK_M * np.square(np.square(1 - traits.faulting))
        share = near_scale(cell_m, _FAULT_BLOCK_M / 16) * traits.faulting
        rise = rise + _THROW * share * smoothstep(inside_m, 0, 3 * cell_m)
        spent = 1 - (1 - spent) * (1 - share / 4)
        apron_m = share * traits.relief / 4 * np.exp(np.minimum(inside_m, 0) / _APRON_M)
    return Structure(rise, spent, apron_m, anticline_m, range_m)


def _inside_crests(site: Site, wavelength_m: float, share: PointValues) -> PointValues:
    """About how far each point with a `share` is inside the outline of a crest, in m."""
    inside_m, on = np.zeros_like(share), np.flatnonzero(share > 0)
    if on.size:
        points = site.points.take(on, 1)
        across = cross(points, site.strike.take(on, 1))
        turn, strength = waves(site.scale, points, across, wavelength_m, _RUN)
        # The strike has either sign, which a cosine does not feel.
        wave = np.tanh(2 * strength) * np.cos(2 * pi * turn)
        wave += site.scale.noise("limbs", points, wavelength_m, 3) / 9 - 0.3
        inside_m[on] = wave * (wavelength_m / (2 * pi))
    return inside_m
