"""Bare rock: cliffs and benches along the beds, crags, and karst."""

from functools import lru_cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.surface.zoom.landforms.draft import Draft, where
from worldgen.surface.zoom.noise import scattered_cones

_FORMATION_M, _BED_M = 170.0, 27.0  # the usual height of one cliff with its slope and its bench
_CYCLES = 16  # after which the pile of beds repeats
# A cycle's slope, cliff and bench: their shares of its height, unweathered and weathered.
_SMOOTH, _STEPPED = (0.5, 0.07, 0.43), (0.44, 0.5, 0.06)
_WARP_M, _FOLD_M = (30.0, 40_000.0), (500.0, 9_000.0)  # the amplitude and wavelength of beds
_CRAG_M, _CRAG_SLOPE = (
    260.0,
    (0.55, 1.0),
)  # the widest, and the slopes where they start and are full
_TOWER_M, _TOWER_SPACING_M = 190.0, 420.0
_SINKHOLE_M, _SINKHOLE_SPACING_M = 22.0, 170.0


def cut_beds(draft: Draft) -> None:
    """Hard beds stand in cliffs, with a bench above. The heights keep their order, and so drain."""
    traits, everywhere = draft.traits, slice(None)
    dip = _WARP_M[0] * draft.noise("dip", everywhere, _WARP_M[1], 5)
    is_flat = smoothstep(traits.plateau, 0.2, 0.7)
    if (tilted := where(1 - is_flat)) is not None:
        dip[tilted] += (
            _FOLD_M[0] * (1 - is_flat[tilted]) * draft.noise("folds", tilted, _FOLD_M[1], 3, 0.35)
        )
    draft.stratum[:] = draft.height + dip
    flat = is_flat * (0.3 + 0.7 * traits.arid)
    ledges = (
        0.3 * (1 - is_flat) * smoothstep(draft.slope, 0.3, 0.7) * (1 - 0.6 * traits.crystalline)
    )
    ledges *= smoothstep(draft.noise("ledges", everywhere, 2500, 2), 0, 1.2)
    for cycle_m in (_FORMATION_M, _BED_M):
        strength = (flat + ledges) * smoothstep(traits.relief, 0.3 * cycle_m, 1.5 * cycle_m)
        # Steps closer than the pixels blend into a slope.
        strength *= smoothstep(draft.slope * draft.pixel_m, 0.7 * cycle_m, 0.25 * cycle_m)
        strength *= smoothstep(draft.upland, 0, 1) * (draft.height > 0) * (1 - traits.dunes)
        if (on := where(strength)) is None:
            continue
        smooth, rises = _pile(draft.site.scale.seed, cycle_m)
        place = (draft.height[on] + dip[on]) % smooth[-1]
        part = np.searchsorted(smooth[1:-1], place)
        gain = (np.diff(rises) / np.diff(smooth))[part]
        rise = (rises[part] + gain * (place - smooth[part])) * strength[on]
        room = 0.8 * np.minimum(draft.upland[on], draft.height[on]) + 1e-3
        draft.height[on] += room * np.tanh(rise / room)
        is_cliff = (part % 3 == 1) * strength[on] * smoothstep(draft.slope[on], 0.03, 0.15)
        draft.cliff[on] = np.maximum(draft.cliff[on], is_cliff)
        draft.slope[on] *= 1 + gain * strength[on] / (1 + np.square(rise / room))
        apron = (part % 3 == 0) * strength[on] * smoothstep(draft.slope[on], 0.15, 0.4)
        draft.talus[on] = np.maximum(draft.talus[on], apron)


@lru_cache(maxsize=8)
def _pile(seed: int, cycle_m: float) -> tuple[Array, Array]:
    """The heights at which the parts of each cycle start, and how far the steps raise each."""
    cycles = cycle_m * np.random.default_rng([seed, int(cycle_m)]).uniform(0.4, 1.6, _CYCLES)
    smooth, stepped = (
        np.cumsum([0, *np.outer(cycles, shares).ravel()]) for shares in (_SMOOTH, _STEPPED)
    )
    return smooth.astype(np.float32), (stepped - smooth + 0.1 * cycle_m).astype(np.float32)


def roughen(draft: Draft) -> None:
    """Crags where no soil holds, scree below them, and hummocks everywhere else."""
    bare = smoothstep(draft.slope, *_CRAG_SLOPE) * smoothstep(draft.upland, 0, _CRAG_M / 2)
    draft.talus = np.maximum(
        draft.talus, smoothstep(draft.slope, 0.45, 0.65) * draft.traits.mountain
    )
    if draft.shows(_CRAG_M) and (on := where(bare)) is not None:
        bare = bare[on] * smoothstep(draft.noise("outcrops", on, 4 * _CRAG_M, 3), -1.2, 0.6)
        for width_m in _CRAG_M / 2.2 ** np.arange(6):
            if shown := draft.shows(width_m):
                ridges = 0.8 - abs(draft.noise("crags", on, width_m))
                draft.height[on] += ridges * bare * np.float32(0.035 * width_m * shown)
        draft.cliff[on] = np.maximum(draft.cliff[on], bare)
    draft.talus *= 1 - draft.cliff
    if draft.shows(90):
        size_m = np.minimum(0.06 + 1.2 * draft.slope, 0.6) * smoothstep(abs(draft.height), 0, 2)
        size_m *= 1 - draft.traits.dunes
        draft.height += size_m * draft.noise("hummocks", slice(None), 90, 4, 0.52)


def dissolve(draft: Draft) -> None:
    """Wet limestone stands in towers where it is hot, and is pitted with sinkholes elsewhere."""
    traits, scale = draft.traits, draft.site.scale
    if not draft.shows(_TOWER_SPACING_M) or (on := where(traits.karst - 0.2)) is None:
        return
    share = smoothstep(traits.karst[on] + 0.15 * draft.noise("karst", on, 9000, 3), 0.3, 0.9)
    share *= smoothstep(traits.karst[on], 0.2, 0.4) * smoothstep(draft.height[on], -10, 5)
    points = np.ascontiguousarray(draft.site.points[:, on])
    cone = scattered_cones(scale, points, _TOWER_SPACING_M, 0.95)[0]
    cone += 0.035 * draft.noise("towers", on, _TOWER_SPACING_M / 2, 5, 0.55)
    # Where the limestone is nearly gone, and beside rivers, only the widest towers are left.
    cone -= 0.65 * (1 - share * smoothstep(draft.upland[on], -40, 200))
    size_m = (
        _TOWER_M
        * traits.towers[on]
        * smoothstep(traits.relief[on], 0, 150)
        * draft.shows(_TOWER_SPACING_M)
    )
    flank = ((cone - 0.12) / 0.55).clip(0, 1)
    draft.height[on] += size_m * flank * (2 - flank)
    steep = size_m * (flank > 0) * (1 - flank) * (2 / 0.55 / _TOWER_SPACING_M)
    draft.slope[on] = np.hypot(draft.slope[on], steep)
    draft.cliff[on] = np.maximum(draft.cliff[on], smoothstep(steep, 0.9, 1.6))
    if shown := draft.shows(_SINKHOLE_SPACING_M):
        pit = smoothstep(scattered_cones(scale, points, _SINKHOLE_SPACING_M, 0.6)[0], 0.15, 0.85)
        depth_m = (
            np.minimum(_SINKHOLE_M, draft.height[on].clip(0) / 2) * shown * (1 - traits.towers[on])
        )
        draft.height[on] -= depth_m * pit * share * smoothstep(draft.upland[on], 0, 150)
