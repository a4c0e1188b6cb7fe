"""Sea cliffs, beaches, barriers with lagoons behind them, and reefs.

The contours of `Cover.ashore` are the smooth lines that waves build along. They cut across the
mouths of bays.
"""

import numpy as np

from worldgen.compute.curves import smoothstep
from worldgen.surface.zoom.landforms.draft import Draft, where

_CLIFF_M, _CLIFF_RELIEF = 45.0, 0.12  # the highest, and as a share of the relief
_BARRIER_M, _BARRIER_HALF_WIDTH_M = 3.5, 130.0
_BEACH_M, _BERM_M = 100.0, 1.6  # across, and high
_REEF_CONTOUR, _REEF_HALF_WIDTH_M, _REEF_DEPTH_M, _LAGOON_M = 0.1, 260.0, 0.7, 12.0


def cut_cliffs(draft: Draft) -> None:
    """Waves cut a platform into exposed hills, and leave the mouths of valleys as coves."""
    exposure = smoothstep(draft.cover.ashore, 0.9, 0.6) * smoothstep(draft.upland, 20, 250)
    if (on := where(exposure * (abs(draft.height) < 2 * _CLIFF_M) * draft.shows(600))) is None:
        return
    cut = np.minimum(_CLIFF_RELIEF * draft.traits.relief[on] - 8, _CLIFF_M).clip(0) * exposure[on]
    cut = cut * (0.6 + 0.4 * np.tanh(draft.noise("cliffs", on, 1500, 8, 0.62))) + 1e-3
    height = draft.height[on]
    standing = smoothstep(height, cut, 1.15 * cut + 0.1 * draft.pixel_m * cut / _CLIFF_M)
    platform = np.minimum(height, 0) + 0.06 * (height.clip(0) - cut) * smoothstep(
        height, -2 * _CLIFF_M, 0
    )
    face = 4 * standing * (1 - standing) * smoothstep(cut, 2, 8)
    draft.height[on] = platform + (height - platform) * standing
    draft.cliff[on] = np.maximum(draft.cliff[on], face)
    draft.slope[on] *= 1 + 6 * face


def build_shores(draft: Draft) -> None:
    """On the true depths: barrier islands and spits off low coasts, and reefs in warm seas."""
    ashore, traits = draft.cover.ashore, draft.traits
    if (on := where((ashore > 0.005) & (ashore < 0.97))) is None:
        return
    height, ashore, slope = draft.height[on], ashore[on], draft.slope[on]
    shore_m = draft.cover.shore_m[on]
    inland_m = height.clip(0) / (slope + 1e-5)
    height = height + _BERM_M * np.tanh(inland_m / _BEACH_M) * smoothstep(ashore, 0.97, 0.7)
    drift, gaps = draft.noise("barriers", on, 30_000, 2), draft.noise("inlets", on, 5000, 5, 0.45)
    coral = (
        traits.coral[on]
        * smoothstep(draft.cover.riverside[on], 0.4, 0.1)
        * smoothstep(drift, 1.0, 0.4)
    )
    across = (ashore - _REEF_CONTOUR) * shore_m / _REEF_HALF_WIDTH_M
    across += 0.25 * draft.noise("spurs", on, 500, 6, 0.65)
    flat = smoothstep(abs(across), 1.5, 0.8) * smoothstep(gaps, 1.5, 1.1)
    lagoon = (
        smoothstep(across, -5, 0)
        * smoothstep(ashore, 0.005, 0.03)
        * smoothstep(height, -400, -150)
        * coral
    )
    height += (-_LAGOON_M + (_LAGOON_M - _REEF_DEPTH_M) * flat - height).clip(0) * lagoon
    draft.reef[on] = flat * lagoon * (height < 0)

    is_low = smoothstep(traits.relief[on], 260, 120) * smoothstep(
        draft.cover.offshore[on], 0.1, 0.3
    )
    across = (ashore - 0.36 - 0.12 * np.tanh(drift)) * (shore_m / _BARRIER_HALF_WIDTH_M)
    crest = 1 - 2 * smoothstep(gaps, 0.7, 1.8) - 3 * (1 - is_low) + 0.12 * gaps
    bar = _BARRIER_M * (crest + 1 - np.hypot(1, 1.7 * across))
    bar += 0.5 * draft.noise("foredunes", on, 110, 4) * smoothstep(bar, 1, 3)
    built = (
        (bar - height).clip(0)
        * smoothstep(abs(across), 6, 3)
        * smoothstep(is_low, 0, 0.3)
        * draft.shows(8 * _BARRIER_HALF_WIDTH_M)
    )
    draft.height[on] = height = height + built
    beach = smoothstep(inland_m, _BEACH_M, _BEACH_M / 2) * smoothstep(height, 4, 2)
    beach *= (
        smoothstep(slope, 0.25, 0.12) * smoothstep(ashore, 0.85, 0.65) * draft.shows(8 * _BEACH_M)
    )
    draft.sand[on] = np.maximum(draft.sand[on], np.maximum(beach, smoothstep(built, 0, 0.5)))
