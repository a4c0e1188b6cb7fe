"""The config's section on stagnant lids."""

from math import exp
from typing import Literal

from worldgen.core.params import Params, param

# Rock bears a load in proportion to 1 / gravity. Weaker gravity than the Moon's adds nothing,
# since a small body's relief is limited by its size instead.
_LEAST_GRAVITY, _MOON_RADIUS_KM, _ICE_STRENGTH = 1.62, 1737.0, 0.12
_COOLING_GYR = 0.8


class LidParams(Params):
    """The crust of a world without plates, where plates.count is 1."""

    crust: Literal["rock", "ice"] = param(
        "rock", help="Ice bears less relief. It has ridges and chaos, and no lava or volcanoes."
    )
    relief: float = param(
        1.0, ge=0, le=5, help="Of the crust's plateaus and lowlands, relative to the typical."
    )
    dichotomy: float = param(
        0.3, ge=0, le=2, help="How much thicker the crust is on one hemisphere. Mars's is 1."
    )
    resurfaced_fraction: float = param(
        0.3, ge=0, le=1, help="Share of the surface that lava has flooded or, in ice, is chaos."
    )
    resurfacing_gyr: float = param(
        3.3, ge=0, le=4.5, help="How long ago that was. Only younger craters lie on it."
    )
    dissected_fraction: float = param(
        0.0, ge=0, le=1, help="Share of the old ground with the dry valleys of ancient rivers."
    )
    dust_fraction: float = param(
        0.0, ge=0, le=1, help="Share of the surface under red, wind-blown dust, in pictures."
    )

    @property
    def youth(self) -> float:
        """From 0 to 1: a lid that was flooded lately is still hot and thin, and deforms."""
        return exp(-self.resurfacing_gyr / _COOLING_GYR)

    def height_scale(self, gravity_m_s2: float, radius_km: float) -> float:
        """Multiplies heights that are given for a rocky lid under Mars's gravity."""
        strength = _ICE_STRENGTH if self.crust == "ice" else 1
        size = min(radius_km / _MOON_RADIUS_KM, 1) ** 0.5
        return strength * size * 3.71 / max(gravity_m_s2, _LEAST_GRAVITY)
