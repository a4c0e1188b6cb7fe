"""Sea cliffs, beaches, barriers with lagoons behind them, reefs and atolls.

The contours of `Cover.ashore` are the smooth lines that waves build along. They cut across the
mouths of bays.
"""

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.compute.curves import smoothstep
from worldgen.surface.zoom.landforms.draft import Draft, Some, add_cover, where
from worldgen.surface.zoom.landforms.peaks import ATOLL

_EXPOSED = 0.9, 0.6  # `ashore`, from out of the waves' reach to fully in it
_LOW_COAST_M = 260.0, 120.0  # the relief, from coasts with cliffs to coasts with barriers
_CLIFF_M, _HEADLAND_M = 45.0, 1000.0  # the highest cliff, and the length of one
_PLATFORM = 0.06  # the share of its height that a hill keeps, once waves have cut it
_BEACH_M, _BERM_M, _BEACH_SLOPE = 100.0, 1.6, 0.2  # across; high; at most
_BARRIER_M, _BARRIER_HALF_WIDTH_M = 3.5, 100.0
_BARRIER_CONTOUR, _BARRIER_SWING = 0.36, 0.12  # where it swings in to the shore, it is a spit
_SPIT_M, _INLET_M = 30_000.0, 5000.0  # the length of a swing, and the way between inlets
_REEF_CONTOUR, _REEF_HALF_WIDTH_M = 0.1, 260.0
_REEF_DEPTH_M, _LAGOON_M, _CORAL_FOOTING_M = 0.7, 20.0, 400.0  # no reef starts deeper than the last
_ATOLL_RAGGEDNESS = 0.1  # of its radius
_SKERRY_CELLS, _SKERRY_M = 0.04, 1.0  # the radius and height of the least land in a dry cell


def keep_land(draft: Draft) -> None:
    """The centre of a dry cell is dry at every scale: a headland, or at the least a skerry."""
    if not (on := np.flatnonzero(draft.height < _SKERRY_M)).size:
        return
    out = draft.site.from_dry_centre(on) / _SKERRY_CELLS
    if not (on := on[out < 4]).size:
        return
    radius_m = _SKERRY_CELLS * draft.site.planet.scale.cell_m
    ragged = out[out < 4] * np.exp(0.7 * np.tanh(draft.noise("skerries", on, 3 * radius_m, 8)))
    top = (_SKERRY_M - np.minimum(draft.height[on], 0) / 2) * (1 - ragged)
    draft.height[on] += (top - draft.height[on]).clip(0) * smoothstep(ragged, 1.9, 1)


def cut_cliffs(draft: Draft) -> None:
    """Waves cut a platform into exposed hills, and leave the mouths of valleys as coves."""
    if not draft.shows(_HEADLAND_M) or draft.cover.ashore.min() >= _EXPOSED[0]:
        return
    exposure = smoothstep(draft.cover.ashore, *_EXPOSED) * (abs(draft.height) < 2 * _CLIFF_M)
    if (on := where(exposure)) is None:
        return
    is_hilly = 1 - smoothstep(draft.traits.relief[on], *_LOW_COAST_M)
    cut = _CLIFF_M * exposure[on] * is_hilly * draft.off_floor[on]
    cut = cut * (2 + np.tanh(draft.noise("cliffs", on, _HEADLAND_M, 8))) / 3 + 1e-3
    height = draft.height[on]
    standing = smoothstep(height / cut, 1, 1 + (_CLIFF_M + draft.pixel_m) / (8 * _CLIFF_M))
    platform = _PLATFORM * (height.clip(0) - cut) * smoothstep(height, -2 * _CLIFF_M, 0)
    platform += np.minimum(height, 0)
    face = 4 * standing * (1 - standing) * smoothstep(cut, 2, 8)
    draft.height[on] = platform + (height - platform) * standing
    draft.slope[on] *= 1 + 6 * face
    add_cover(draft.cliff, on, face)


def build_shores(draft: Draft) -> None:
    """On the true depths: beaches, barriers off low coasts, and reefs in warm seas."""
    cover = draft.cover
    if (on := where(cover.ashore * (cover.ashore < _EXPOSED[0]))) is None:
        return
    ashore, shore_m, slope = cover.ashore[on], cover.shore_m[on], draft.slope[on]
    exposure = smoothstep(ashore, *_EXPOSED) * smoothstep(slope, _BEACH_SLOPE, _BEACH_SLOPE / 2)
    inland = draft.height[on].clip(0) / (slope + 1e-5) / _BEACH_M
    draft.height[on] += _BERM_M * np.tanh(inland) * exposure
    beach = smoothstep(inland, 1, 0.5) * exposure * smoothstep(draft.height[on], 4, 2)
    add_cover(draft.sand, on, beach * draft.shows(8 * _BEACH_M))

    swing, inlets = draft.noise("spits", on, _SPIT_M, 2), draft.noise("inlets", on, _INLET_M)
    # Silt from rivers smothers coral.
    coral = (
        draft.traits.coral[on] * smoothstep(cover.riverside[on], 0.5, 0) * smoothstep(swing, 1, 0.5)
    )
    coral *= smoothstep(draft.height[on], -_CORAL_FOOTING_M, -_CORAL_FOOTING_M / 2)
    coral *= smoothstep(ashore, 0, _REEF_CONTOUR / 3)
    _grow_reef(draft, on, (ashore - _REEF_CONTOUR) * shore_m, coral, inlets, has_islets=False)

    is_low = smoothstep(draft.traits.relief[on], *_LOW_COAST_M) * smoothstep(
        cover.offshore[on], 0, 0.5
    )
    contour = _BARRIER_CONTOUR + _BARRIER_SWING * np.tanh(swing)
    across = (ashore - contour) * shore_m / _BARRIER_HALF_WIDTH_M
    # Storms wash lobes of sand over it, into the lagoon.
    lobes = smoothstep(draft.noise("washovers", on, _INLET_M / 4), -1, 2)
    across = np.where(across > 0, across / (0.5 + 3 * lobes), across)
    crest = (
        2 - np.hypot(1, across) - 2 * smoothstep(inlets, 0.5, 2) - 2 * smoothstep(is_low, 0.5, 0)
    )
    built = (_BARRIER_M * crest - draft.height[on]).clip(0) * smoothstep(abs(across), 8, 4)
    built *= np.minimum(8 * is_low, 1) * draft.shows(8 * _BARRIER_HALF_WIDTH_M)
    draft.height[on] += built
    add_cover(draft.sand, on, smoothstep(built, 0, 0.5))


def grow_atolls(draft: Draft) -> None:
    """Coral keeps up with a sinking seamount (Darwin 1842), and leaves a ring round a lagoon."""
    flank, coral = draft.site.flank, draft.traits.coral
    if flank.kind.max() < ATOLL or (on := where((flank.kind == ATOLL) * coral)) is None:
        return
    radius_m = flank.radius_m[on]
    ring = flank.out[on] * (
        1 + _ATOLL_RAGGEDNESS * np.tanh(draft.noise("atolls", on, 2 * _INLET_M))
    )
    seamount = smoothstep(ring, 1 - _ATOLL_RAGGEDNESS, 0.5) * smoothstep(coral[on], 0, 0.5)
    draft.height[on] += (-_LAGOON_M - draft.height[on]).clip(0) * seamount
    grown = coral[on] * smoothstep(draft.height[on], -8 * _LAGOON_M, -2 * _LAGOON_M)
    _grow_reef(
        draft,
        on,
        (0.5 - ring) * radius_m,
        grown,
        draft.noise("inlets", on, _INLET_M),
        has_islets=True,
    )


def _grow_reef(
    draft: Draft,
    on: Some,
    inside_m: PointValues,
    grown: PointValues,
    inlets: PointValues,
    *,
    has_islets: bool,
) -> None:
    """A reef flat along the line where `inside_m` is 0, with a lagoon behind it."""
    across = inside_m / _REEF_HALF_WIDTH_M + draft.noise("spurs", on, 2 * _REEF_HALF_WIDTH_M) / 4
    flat = smoothstep(abs(across), 2, 0.5) * smoothstep(inlets, 2, 1)
    top = (_LAGOON_M - _REEF_DEPTH_M) * flat - _LAGOON_M
    if has_islets:
        islets = smoothstep(abs(across), 1, 0) * smoothstep(inlets, 0.5, -0.5)
        top += _BARRIER_M * islets * draft.shows(4 * _REEF_HALF_WIDTH_M)
        add_cover(draft.sand, on, smoothstep(top, -0.5, 0) * smoothstep(top, 2, 1))
    grown = grown * smoothstep(across, -6, -1)
    draft.height[on] += (top - draft.height[on]).clip(0) * grown
    add_cover(draft.reef, on, flat * grown * (draft.height[on] < 0))
