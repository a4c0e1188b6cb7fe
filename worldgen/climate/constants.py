"""The model's fitted constants. `tools/calibrate` rewrites the first number on each line."""

from dataclasses import dataclass, field
from typing import Any


def _fit(value: float, low: float, high: float, meaning: str) -> Any:
    return field(default=value, metadata={"low": low, "high": high, "meaning": meaning})


# fmt: off
@dataclass(frozen=True)
class Constants:
    # Radiation and heat
    outgoing: float = _fit(222.2, 185, 240, "W/m2 to space from a clear sky at 0 C")
    outgoing_slope: float = _fit(2.6, 1.6, 2.6, "W/m2 more for each K")
    clear_albedo: float = _fit(0.126, 0.1, 0.28, "of a cloudless sea under a high sun")
    low_sun_albedo: float = _fit(0.0247, 0, 0.35, "added as the sun sinks")
    land_albedo: float = _fit(0.02397, -0.05, 0.12, "added by land")
    cloud_albedo: float = _fit(0.2006, 0.03, 0.4, "added by full cloud")
    cloud_blanket: float = _fit(41.96, 0, 60, "W/m2 kept in by full cloud")
    snow_albedo: float = _fit(0.3928, 0.3, 0.7, "of seasonal snow and sea ice")
    ice_albedo: float = _fit(0.6358, 0.5, 0.8, "of ice sheets")
    snow_temperature: float = _fit(-5.095, -10, 2, "C at which half the land is white")
    lapse_rate: float = _fit(4.557, 4, 7, "K/km of cooling with height")
    plateau_heating: float = _fit(0, 0, 1, "share of that cooling which radiation feels")
    air_capacity: float = _fit(13.56, 3, 30, "MJ/m2/K of air and soil")
    mixed_layer: float = _fit(76.18, 15, 100, "m of sea that follow the seasons")
    sea_exchange: float = _fit(28.73, 8, 50, "W/m2/K between sea and air")
    ice_exchange: float = _fit(3.521, 0.3, 8, "W/m2/K through sea ice")
    aloft_exchange: float = _fit(12, 1.5, 12, "W/m2/K between surface air and the free air")
    aloft_mixing: float = _fit(0.2, 0.2, 3, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0, 0, 6, "W/m2/K added inside the Hadley cells")
    heat_mixing: float = _fit(0.238, 0.1, 3, "km2/s of mixing in the surface air")
    heat_advection: float = _fit(0.0905, 0.05, 1.2, "share of the wind that carries its heat")
    evaporative_cooling: float = _fit(0.232, 0, 1, "share of land's latent heat that leaves")
    coast_contrast: float = _fit(0.02112, 0, 0.15, "K between land and sea for each W/m2")
    # Wind
    hadley_width: float = _fit(33.08, 25, 38, "degrees from the equator to the subtropical highs")
    rain_belt_swing: float = _fit(1.528, 0.4, 2, "rain belt's latitude over the warmest one's")
    rain_belt_width: float = _fit(9.043, 3, 12, "degrees")
    belt_swing: float = _fit(0.3448, 0, 1, "share of that swing which the other belts follow")
    trade_wind: float = _fit(4.653, 3, 12, "m/s along the latitudes")
    hadley_inflow: float = _fit(2.016, 1, 5, "m/s towards the rain belt")
    westerlies: float = _fit(4.46, 2, 12, "m/s")
    westerly_width: float = _fit(1.223, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(2.336, 0, 3, "slowing of the westerlies by the land on their latitude")
    friction: float = _fit(1.773, 0.7, 5, "1e-5/s of drag on the surface wind")
    land_drag: float = _fit(0.5822, 0, 0.7, "share of the wind lost over land")
    thermal_low: float = _fit(61.28, 10, 250, "m2/s2 of pressure drop for each K")
    latent_low: float = _fit(0, 0, 150, "m2/s2 of pressure drop for each mm/day of rain")
    wave_spread: float = _fit(20.83, 1, 200, "1e6 m2/s: wave speed squared times damping time")
    wave_drift: float = _fit(0, 0, 3, "days for which the westerlies carry a low along")
    mountain_wave: float = _fit(47.34, 0, 150, "m2/s2 of windward high for each km and m/s")
    shear: float = _fit(0, 0, 1.5, "km of thermal wind between the ground and cloud level")
    # Sea
    gyre_depth: float = _fit(180, 100, 1000, "m that the gyres move")
    current_heat: float = _fit(1.296, 0.2, 5, "depth of sea that carries heat, in mixed layers")
    sea_mixing: float = _fit(7.735, 1, 60, "1000 m2/s of eddy mixing")
    upwelling: float = _fit(0.1266, 0, 0.7, "share of the way to freezing, of water that wells up")
    # Water
    evaporation: float = _fit(0.1931, 0.08, 0.6, "1/day at which air over the sea nears saturation")
    land_evaporation: float = _fit(1.186, 0.6, 1.6, "over the potential evaporation")
    vapour_advection: float = _fit(0.7582, 0.2, 1.5, "share of the wind that carries vapour")
    vapour_mixing: float = _fit(2, 0.05, 2, "km2/s in calm belts")
    storm_mixing: float = _fit(2.4, 0, 6, "km2/s added by storms")
    barrier_height: float = _fit(2.75, 1, 10, "km of ridge that stop all but 1/e of the vapour")
    return_flow: float = _fit(0.7751, 0, 1, "share of converging vapour that leaves again aloft")
    aloft_share: float = _fit(0.7542, 0, 1, "weight of the free air in the column's temperature")
    shower_rate: float = _fit(0.04737, 0.005, 0.4, "1/day at 70% humidity")
    shower_onset: float = _fit(14, 2, 14, "rise of its logarithm with humidity")
    shower_ascent: float = _fit(1.501, 0, 2, "and with convergence, for each 1e-6/s")
    shower_warmth: float = _fit(0, 0, 0.4, "and with each K that the ground is warmer")
    shower_land: float = _fit(-0.6852, -1, 2.5, "and over sunlit land")
    storm_rate: float = _fit(0.6, 0.01, 0.6, "1/day in the storm track at 70% humidity")
    storm_onset: float = _fit(3.709, 0.5, 6, "power of humidity in rain from fronts and slopes")
    storm_latitude: float = _fit(1.278, 0.8, 1.7, "where storms set in, in Hadley widths")
    storm_pressure: float = _fit(0.1905, 0, 1, "rise of its logarithm for each hPa of low")
    poleward_lift: float = _fit(0, 0, 0.6, "rise of rain's logarithm for each m/s poleward")
    slope_rate: float = _fit(0, 0, 1.5, "share of vapour lost for each km of climb")
    rough_rate: float = _fit(0.01168, 0, 0.6, "1/day for each km of rough ground")
    # Refinement
    shadow: float = _fit(0.3, 0.3, 3, "change in rain for each km above the ground upwind")
    height_rain: float = _fit(0.1923, 0.05, 0.8, "change in rain for each km above the surroundings")
# fmt: on


FITTED = Constants()
