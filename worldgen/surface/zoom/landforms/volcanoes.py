"""What lies on volcanoes: craters, lava flows and cinder cones. `peaks` has raised the cones."""

import numpy as np

from worldgen.compute.curves import smoothstep
from worldgen.sphere.geometry import cross, normalised
from worldgen.surface.zoom.landforms.draft import Draft, Some, add_cover, where
from worldgen.surface.zoom.landforms.peaks import CRATER, VOLCANO

_CRATER_DEPTH, _SLUMP_M = 0.55, 800.0  # as a share of its radius; the widest bite out of its rim
_FLOW_M, _FLOW_SPACING_M, _RUBBLE_M = 16.0, 4500.0, 60.0  # thick; apart; its largest ridges
_FLOW_EDGE = 0.15  # in the units of the noise that outlines it
_CINDER_SPACING_M, _CINDER_CHANCE, _CINDER_SLOPE = 1100.0, 0.04, 0.35
_CINDER_RIM = 0.78  # the share of its height at which a cinder cone's crater cuts it off


def erupt(draft: Draft) -> None:
    if (on := where(draft.site.flank.kind == VOLCANO)) is not None:
        _dig_craters(draft, on)
        _pour_lava(draft, on)
    if draft.shows(_CINDER_SPACING_M) and (on := where(draft.traits.volcanism - 0.5)) is not None:
        field = smoothstep(draft.traits.volcanism[on], 0.5, 1) * draft.off_floor[on]
        field *= smoothstep(draft.steepness[on], _CINDER_SLOPE, 0) * draft.shows(_CINDER_SPACING_M)
        field *= smoothstep(draft.height[on], 0, _FLOW_M)
        cone, top = draft.cones(on, _CINDER_SPACING_M, _CINDER_CHANCE)
        cone = np.minimum(cone, 2 * _CINDER_RIM * top - cone)
        draft.height[on] += _CINDER_SLOPE * _CINDER_SPACING_M * cone * np.tanh(6 * cone) * field
        add_cover(draft.lava, on, np.tanh(8 * cone * field))


def _dig_craters(draft: Draft, on: Some) -> None:
    flank = draft.site.flank
    out, radius_m = (
        flank.out[on] / CRATER,
        CRATER * flank.radius_m[on],
    )
    slumps = 1 + np.tanh(draft.noise("slumps", on, _SLUMP_M, 5) / 2)
    wall = smoothstep(out * (1 + slumps / 6), 1, 1 / 3)
    # The rim keeps its height, since a listed summit lies on it.
    dug = wall + _FLOW_M / radius_m * slumps * smoothstep(out, 3, 1) * np.minimum(abs(out - 1), 1)
    draft.height[on] -= dug * _CRATER_DEPTH * radius_m * draft.shows(_SLUMP_M)
    draft.slope[on] = np.maximum(draft.slope[on], 4 * wall * (1 - wall))


def _pour_lava(draft: Draft, on: Some) -> None:
    scale, flank = draft.site.scale, draft.site.flank
    top, out = draft.site.planet.peaks.points[:, flank.peak[on]], flank.out[on]
    # Noise that changes round the cone, and hardly down it, gives tongues.
    bearing = normalised(draft.points(on) - top + 1e-12)
    bearing += draft.noise("turns", on, _FLOW_SPACING_M, 3) / 8 * cross(top, bearing)
    around = top + (bearing + top * out / 4) * (_FLOW_SPACING_M / scale.radius_m)
    tongues = scale.noise("flows", around, _FLOW_SPACING_M, 2) - 4 * out * out
    tongues += draft.noise("lobes", on, _FLOW_SPACING_M / 4) / 4
    flow = smoothstep(tongues, 0, _FLOW_EDGE) * smoothstep(out, 1, 1 - CRATER) * draft.off_floor[on]
    rubble = 1 + draft.noise("rubble", on, _RUBBLE_M) / 8
    draft.height[on] += _FLOW_M * flow * rubble * smoothstep(out, 2 * CRATER, 8 * CRATER)
    draft.lava[on] = np.maximum(flow, smoothstep(out, 6 * CRATER, 2 * CRATER))
