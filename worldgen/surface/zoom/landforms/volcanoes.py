"""What lies on volcanoes: craters, lava flows and cinder cones, and atolls on the sunken ones."""

import numpy as np

from worldgen.compute.curves import smoothstep
from worldgen.sphere.geometry import cross, normalised
from worldgen.surface.zoom.landforms.draft import Draft, where
from worldgen.surface.zoom.landforms.peaks import ATOLL, CRATER, VOLCANO
from worldgen.surface.zoom.noise import scattered_cones

_CRATER_DEPTH = 0.55  # of its radius
_FLOW_M = 16.0  # the thickness of a lava flow
_CINDER_SPACING_M, _CINDER_CHANCE, _CINDER_SLOPE = 1100.0, 0.04, 0.5
_ATOLL_RIM, _ATOLL_RIM_M, _ATOLL_LAGOON_M = (
    0.5,
    330.0,
    30.0,
)  # a share of the radius; half its width


def erupt(draft: Draft) -> None:
    site, peaks = draft.site, draft.site.planet.peaks
    if (on := where(site.flank.kind == VOLCANO)) is not None:
        peak, out = site.flank.peak[on], site.flank.out[on]
        top, radius_m = peaks.points[:, peak], peaks.radius_m[peak]
        bowl = smoothstep(out, CRATER, 0.35 * CRATER)
        draft.height[on] -= bowl * _CRATER_DEPTH * CRATER * radius_m * draft.shows(1000)
        draft.slope[on] = np.maximum(draft.slope[on], 4 * bowl * (1 - bowl))
        # Noise that changes round the cone, and hardly down it, gives tongues.
        bearing = normalised(site.points[:, on] - top + 1e-12)
        bearing += 0.13 * draft.noise("turns", on, 4500, 3) * cross(top, bearing)
        around = top * (1 + out * 2e-4) + bearing * (4000 / site.scale.radius_m)
        tongues = site.scale.noise("flows", around, 4500, 2, 0.6) + 0.22 * draft.noise(
            "lobes", on, 1100, 6, 0.6
        )
        flow = smoothstep(tongues - 3.5 * out * out, 0.15, 0.3) * smoothstep(out, 1, 0.9)
        flow *= smoothstep(draft.upland[on], 0, 60)
        rubble = 1 + 0.1 * draft.noise("rubble", on, 120, 5, 0.7)
        draft.height[on] += _FLOW_M * flow * rubble * smoothstep(out, 2 * CRATER, 0.3)
        draft.lava[on] = np.maximum(flow, smoothstep(out, 0.2, 0.08))

    field = smoothstep(draft.traits.volcanism, 0.3, 0.6) * smoothstep(draft.slope, 0.3, 0.12)
    field *= smoothstep(draft.upland, 0, 150) * draft.shows(_CINDER_SPACING_M)
    if (on := where(field)) is not None:
        points = np.ascontiguousarray(site.points[:, on])
        cone, top = scattered_cones(site.scale, points, _CINDER_SPACING_M, _CINDER_CHANCE)
        cone = np.minimum(cone, np.maximum(1.55 * top - cone, 0.63 * top))
        draft.height[on] += (
            _CINDER_SLOPE * _CINDER_SPACING_M * cone * cone / (cone + 0.3) * field[on]
        )
        draft.lava[on] = np.maximum(draft.lava[on], smoothstep(cone, 0.03, 0.15) * field[on])


def grow_atolls(draft: Draft) -> None:
    """Coral keeps up with a sinking seamount (Darwin 1842), and leaves a ring round a lagoon."""
    flank, peaks = draft.site.flank, draft.site.planet.peaks
    coral = draft.traits.coral
    if (on := where((flank.kind == ATOLL) * coral)) is None:
        return
    out, radius_m = flank.out[on], peaks.radius_m[flank.peak[on]]
    ring = out * (1 + 0.16 * np.tanh(draft.noise("atolls", on, 11_000, 3, 0.4)))
    across = (ring - _ATOLL_RIM) * radius_m / _ATOLL_RIM_M + 0.1 * draft.noise(
        "spurs", on, 500, 6, 0.65
    )
    islets = draft.noise("islets", on, 2600, 4)
    flat = smoothstep(abs(across), 1.8, 0.9) * smoothstep(islets, -2, -1.5)
    top = (_ATOLL_LAGOON_M - 0.7) * flat - _ATOLL_LAGOON_M
    top += (
        3.2
        * smoothstep(abs(across), 0.7, 0.1)
        * smoothstep(islets, -0.6, 0.4)
        * draft.shows(4 * _ATOLL_RIM_M)
    )
    # In cooler water it has drowned.
    top -= _ATOLL_LAGOON_M * (1 - coral[on])
    grown = smoothstep(ring, 0.84, _ATOLL_RIM + 0.03) * smoothstep(coral[on], 0, 0.5)
    draft.height[on] += (top - draft.height[on]).clip(0) * grown
    draft.reef[on] = np.maximum(draft.reef[on], flat * coral[on] * (top < 0))
    draft.sand[on] = np.maximum(draft.sand[on], smoothstep(top, -0.5, 0) * smoothstep(top, 2, 1))
