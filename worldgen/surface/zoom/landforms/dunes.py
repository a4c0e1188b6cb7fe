"""Sand seas.

A steady wind builds ridges across itself, two winds build them along their resultant, and many
winds pile up stars (Fryberger 1979). Smaller dunes ride on the backs of the large ones.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.sphere.geometry import cross, normalised
from worldgen.surface.zoom.landforms.draft import Draft, Some, where
from worldgen.surface.zoom.noise import waves


class _Ridges(NamedTuple):
    wavelength_m: float
    height_m: float
    lee: float  # the share of the wavelength that the slip face has
    run: float  # as in `waves`
    bend: float  # how far a crest winds, in wavelengths


_TRANSVERSE, _LINEAR = _Ridges(1000, 52, 0.12, 2.5, 0.08), _Ridges(1700, 60, 0.5, 7, 0.035)
_MIDDLING, _SMALL = _Ridges(250, 16, 0.14, 2, 0.12), _Ridges(55, 2.6, 0.13, 2, 0.12)
_STAR_SPACING_M, _STAR_M = 2000.0, 170.0
_STEADY, _VARIABLE = (0.62, 0.88), (0.42, 0.18)  # steadiness, from linear dunes to the other kinds
_MEAN = 0.4  # of a ridge's profile


def heap_dunes(draft: Draft) -> None:
    if not draft.site.most.dunes:
        return
    traits = draft.traits
    share = traits.dunes * smoothstep(draft.steepness, 0.35, 0.15) * smoothstep(draft.height, 0, 6)
    share *= smoothstep(draft.cover.riverside, 0.6, 0.2)
    if (on := where(share - 0.1)) is None:
        return
    edge = 0.25 * draft.noise("ergs", on, 14_000, 4)
    share = smoothstep(share[on] * (1 + edge), 0.15, 0.9) * smoothstep(share[on], 0.1, 0.2)
    points = draft.points(on)
    drift = normalised(draft.site.drift[:, on] + 1e-9)
    aside = cross(points, drift)
    steady, variable = (smoothstep(traits.steadiness[on], *ends) for ends in (_STEADY, _VARIABLE))

    large, back = np.zeros_like(share), np.ones_like(share)
    if steady.any():
        height, windward = _ridges(draft, on, drift, _TRANSVERSE)
        large, back = steady * height, 1 - steady * (1 - windward)
    if (linear := (1 - steady - variable).clip(0)).any():
        large += linear * np.square(_ridges(draft, on, aside, _LINEAR)[0]) / _LINEAR.height_m
    if variable.any() and (shown := draft.shows(_STAR_SPACING_M)):
        cone = draft.cones(on, _STAR_SPACING_M)[0] / 0.7
        large += variable * (_STAR_M * shown) * cone**2.2
    # The sand lies deepest on the large dunes, and the corridors between are nearly bare.
    deep = smoothstep(large, 1, 14)
    middling, windward = _ridges(
        draft, on, normalised(drift + 1.5 * (1 - steady) * aside), _MIDDLING
    )
    small = _ridges(draft, on, drift, _SMALL)[0] * windward
    draft.height[on] += (large + (middling + small) * back * (0.15 + 0.85 * deep)) * share

    buried = smoothstep(share, 0, 0.3)
    draft.sand[on] = buried * (1 - 0.7 * (1 - deep) * draft.shows(_LINEAR.wavelength_m))
    draft.gravel[on] = np.maximum(draft.gravel[on], buried - draft.sand[on])
    draft.slope[on] = np.hypot(draft.slope[on], 0.15 * deep * share)
    for bare in (draft.cliff, draft.talus, draft.alluvium):
        bare[on] *= 1 - buried


def _ridges(
    draft: Draft, on: Some, across: Points, kind: _Ridges
) -> tuple[PointValues, PointValues]:
    """Their height in m, and a mask that is 1 on their backs and 0 on their slip faces."""
    if not (shown := draft.shows(kind.wavelength_m)):
        flat = np.ones(across.shape[1], np.float32)
        return _MEAN * kind.height_m * flat, flat
    points, across = (
        np.ascontiguousarray(each, float) for each in (draft.site.points[:, on], across)
    )
    turn, strength = waves(draft.site.scale, points, across, kind.wavelength_m, kind.run)
    turn = (turn + kind.bend * draft.noise("crests", on, 2.5 * kind.wavelength_m, 2)) % 1
    lee = min(max(kind.lee, 1.5 * draft.pixel_m / kind.wavelength_m), 0.5)
    up, down = turn / (1 - lee), (1 - turn) / lee
    # The back steepens out of a round trough, and the slip face is straight from the brink down.
    profile = np.where(up < 1, up * up * (2.2 - 1.2 * up), down)
    height = _MEAN + shown * (profile - _MEAN) * np.tanh(3.5 * strength)
    return kind.height_m * height, smoothstep(up, 0, 0.2) * smoothstep(up, 1, 0.75)
