"""The numbers with which coarse months are refined. Each world keeps its own."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import DOWNSCALING


@dataclass(frozen=True)
class Downscaling:
    """The defaults are those of format 1, whose files hold none, so they never change."""

    lapse_rate: float = 4.805  # K/km
    highest_km: float = 12.0  # air this high holds no weather, so taller ground changes no more
    height_rain: float = 0.15  # more rain for each km above the surroundings
    shadow: float = 0.5  # more rain for each km that the air has lately climbed
    deepest_shadow: float = 0.9  # share of the rain that a range can withhold
    upwind_step_km: float = 120  # in a strong wind
    strong_wind: float = 6  # m/s
    # How much the air remembers of the ground one, two and three steps upwind.
    upwind_memory: tuple[float, ...] = (0.45, 0.33, 0.22)
    look_ahead: float = 0.4  # air begins to rise before it reaches a slope
    melt: float = 4 * 30.4  # mm of water for each K above freezing, in an Earth month
    weather: float = 5  # K by which days stray from their month's mean
    half_cover: float = 8  # mm of water in a snowpack that hides half the ground
    ice_inflow: float = 400  # mm a year of loss that ice from higher ground can make good
    year: float = 1  # over Earth's
    drifting_snow: float = 0  # mm in an Earth month, which wind and frost bring to the driest place
    sublimation: float = 0  # mm of ice lost in an Earth month, for each mm that the air could hold
    glacier_m: float = 50  # of ice, which cover the ground wholly
    coast_steering: float = 0  # share of a current's flow towards a shore that is turned aside
    frost_c: float | None = None  # at which the air's CO2 freezes, if it is rich in it
    dry_seas: bool | None = None  # whether they have boiled away; formats 1 and 2 do not say

    @classmethod
    def of(cls, fields: Any) -> Self:
        """Those of a world, or of a mapping of its fields."""
        if DOWNSCALING.name not in fields:
            return cls()
        return cls(**json.loads(fields[DOWNSCALING.name].tobytes()))

    def stored(self) -> Array:
        return np.frombuffer(json.dumps(asdict(self)).encode(), np.uint8)

    def height_km(self, elevation: Array) -> Array:
        """Of the surface that the air feels."""
        return np.clip(elevation / np.float32(1000), 0, self.highest_km)
