"""The model's tuned constants. `tools/calibrate` rewrites the first number of each `_fit`.

The others are round values, set with Earth and published planets in view.
"""

from dataclasses import dataclass, field
from typing import Any


def _fit(value: float, low: float, high: float, meaning: str) -> Any:
    return field(default=value, metadata={"low": low, "high": high, "meaning": meaning})


def _set(value: float, meaning: str) -> Any:
    return field(default=value, metadata={"meaning": meaning})


# fmt: off
@dataclass(frozen=True)
class Constants:
    # Radiation
    upper_humidity: float = _fit(1.223, 0.3, 1.5, "of the air that radiates, over the column's")
    cloud_emissivity: float = _fit(0.8016, 0.3, 1, "share of the OLR that full rain cloud replaces")
    low_sun_albedo: float = _set(0.05, "added as the sun sinks")
    cloud_albedo: float = _fit(0.3386, 0.1, 0.45, "of full rain cloud")
    cloudy_rain: float = _fit(4.316, 1.5, 5, "mm a day under a sky that is half rain cloud")
    low_cloud_albedo: float = _fit(0.2251, 0, 0.4, "of low cloud")
    land_albedo: float = _set(0.12, "of green land")
    desert_albedo: float = _set(0.07, "added on bare land")
    snow_albedo: float = _fit(0.6433, 0.4, 0.82, "of a winter's snow, with what stands out of it")
    snowfall_scale: float = _set(0.02, "of the mean rain, which half whitens the ground")
    ice_albedo: float = _set(0.42, "of bare or melting sea ice")
    pack_albedo: float = _set(0.48, "of sea ice under snow")
    vapour_absorption: float = _set(200, "mm of vapour that absorb half of the reflected infrared")
    star_cloud: float = _set(0.55, "share added to the cloud's albedo under a fixed star")
    # Heat
    lapse_rate: float = _fit(5.625, 4, 6.5, "K/km of cooling with height")
    air_capacity: float = _set(7.5, "MJ/m2/K of air and soil")
    aloft_share: float = _fit(0.1283, 0.02, 0.3, "the free air's share of the radiation")
    aloft_exchange: float = _fit(22.82, 5, 55, "W/m2/K between stirred air and the free air")
    inversion_exchange: float = _fit(4.964, 1, 7, "and that which goes on over cold ground")
    sea_stirring: float = _fit(0.8385, 0, 1.2, "rise of its logarithm on a west coast")
    calm_night: float = _set(0.25, "share of it on a locked planet, which has no storm tracks")
    exchange_mass_power: float = _set(0.3, "of the air's mass, by which they grow")
    aloft_mixing: float = _fit(0.4937, 0.2, 0.9, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0.1959, 0.02, 0.4, "the same inside the Hadley cells")
    jet_mixing: float = _set(70, "and more along the latitudes")
    jet_drift: float = _set(12, "W/m2/K that the jets carry a radian to the east")
    mixing_mass_power: float = _set(0.6, "of the air's mass, by which those grow")
    heat_advection: float = _fit(0.1146, 0, 0.2, "share of the jet that carries surface air")
    belt_advection: float = _fit(0.3648, 0, 1, "weight of the belts' surface wind in that")
    heat_mixing: float = _fit(0.756, 0.2, 1.2, "km2/s of mixing of surface air by storms")
    plateau_warmth: float = _fit(0.591, 0, 1.5, "K that each km of plateau adds under 340 W/m2")
    dry_warmth: float = _fit(0.1615, 0.04, 0.26, "K for each mm that the air could hold")
    ground_cooling: float = _fit(0.04177, 0, 0.08, "K less for each W/m2 that the ground loses")
    # Wind belts
    hadley_width: float = _set(34, "degrees from the equator to the subtropical highs")
    itcz_shift: float = _fit(1.334, 0.4, 2.2, "ITCZ's latitude over the warmest one's")
    itcz_bend: float = _fit(1.787, 0, 3, "its bend towards a warm continent")
    belt_shift: float = _fit(0.3803, 0, 1, "share of its swing that the other belts follow")
    hadley_inflow: float = _fit(1.668, 0.7, 3, "m/s towards the ITCZ")
    winter_cell: float = _fit(1.022, 0, 3, "gain of the winter cell as the ITCZ swings")
    trade_wind: float = _set(5, "m/s along the latitudes")
    equator_wind: float = _set(1.5, "m/s of easterlies under the ITCZ")
    monsoon_wind: float = _set(7, "their turn to westerlies as it leaves the equator")
    westerlies: float = _fit(8.691, 3, 14, "m/s over an unbroken sea")
    westerly_width: float = _fit(1.182, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(1.768, 0, 3, "slowing of the westerlies by land on their latitude")
    storm_latitude: float = _fit(1.203, 0.8, 1.5, "where storms set in, in Hadley widths")
    storm_coast: float = _fit(0.0719, 0, 0.12, "and how much later on a west coast")
    # Lows and highs
    friction: float = _fit(2.808, 1.2, 4.5, "1e-5/s of drag on the wind at sea")
    thermal_low: float = _fit(58.34, 10, 130, "m2/s2 of pressure drop for each K")
    tropical_low: float = _fit(1.744, 0, 4, "share added in the tropics")
    plateau_low: float = _fit(1.781, 0, 4, "K for each km of plateau under 200 W/m2 of sun")
    wave_spread: float = _fit(402.4, 100, 700, "1e6 m2/s: wave speed squared times damping time")
    pressure_blur: float = _set(250, "km over which weather evens out pressure")
    blocking: float = _fit(1.478, 0, 4, "strength of the high where wind meets a range")
    # Sea
    mixed_layer: float = _set(62, "m of sea that follow the seasons")
    gyre_heat: float = _fit(0.3224, 0.05, 0.8, "share of the gyres' speed that carries heat")
    overturning: float = _fit(0.0855, 0, 0.12, "m/s towards the poles in a basin a radian wide")
    eastern_cooling: float = _fit(0.7153, 0, 1.5, "1e-6 m/s of cold water in a basin's east")
    # Vapour
    evaporation: float = _fit(0.1783, 0.08, 0.32, "1/day at which sea air nears saturation")
    land_evaporation: float = _set(1.2, "land's demand over the potential evaporation")
    soil_memory: float = _set(1.6, "Earth months in which soil keeps 1/e of a rain")
    vapour_eddy: float = _fit(1.527, 0.5, 2.5, "weight of lows and highs in the vapour's flow")
    land_jets: float = _fit(1.006, 0, 1.6, "share added to that flow by low jets over land")
    belt_return: float = _fit(0.3846, 0, 0.6, "share of the trades' inflow that returns aloft")
    vapour_mixing: float = _fit(8.605, 2, 12, "km2/s")
    barrier_height: float = _fit(2.159, 1, 4, "km of ridge that stop all but 1/e of the vapour")
    # Rain
    shower_rate: float = _fit(0.431, 0.05, 0.9, "1/day at 70% humidity")
    shower_onset: float = _fit(14.77, 8, 26, "rise of its logarithm with humidity")
    low_ascent: float = _fit(0.6056, 0, 1.5, "and with each 1e-6/s of convergence into a low")
    belt_ascent: float = _fit(3.051, 0, 6, "and into a belt")
    poleward_lift: float = _set(0.25, "and with each m/s of poleward wind")
    shower_warmth: float = _fit(1.208, 0.3, 1.8, "and with each K of warmth below the free air")
    shower_sun: float = _fit(3.928, 0, 7, "and with each 100 W/m2 that land gains")
    land_inhibition: float = _fit(2.243, 0, 4, "its fall over land")
    coastal_descent: float = _fit(0.945, 0, 2, "and on a subtropical west coast")
    rossby_descent: float = _fit(1.475, 0, 4, "and for each mm more of vapour to the east")
    heat_low_descent: float = _fit(6.645, 0, 9, "and each 1e-6/s more convergence to the west")
    storm_rate: float = _fit(8.507, 2, 12, "1/day in the storm tracks at 70% humidity")
    storm_upslope: float = _fit(0.4904, 0, 1, "rise of its logarithm for each cm/s of climb")
    shower_upslope: float = _fit(0.4225, 0, 1, "and of the showers'")
    vapour_height: float = _set(2.3, "km of ground over which all rain thins to 1/e")
    rough_lift: float = _fit(0.9484, 0, 2, "rise of its logarithm for each km of rough ground")
    # Within a cell
    shadow: float = _fit(0.5161, 0.2, 1.6, "more rain for each km that the air has lately climbed")
    height_rain: float = _fit(0.1685, 0, 0.5, "and for each km above the surroundings")
# fmt: on


FITTED = Constants()
