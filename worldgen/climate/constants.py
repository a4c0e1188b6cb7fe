"""The model's tuned constants. `tools/calibrate` rewrites the first number of each fitted one.

Those marked `_fit` are fitted to Earth. Those marked `_planets` hardly act on Earth, and are fitted
to 3-D models of other planets. Those marked `_set` were chosen with both in view.
"""

from dataclasses import dataclass, field
from typing import Any


def _fit(value: float, low: float, high: float, meaning: str) -> Any:
    return field(default=value, metadata={"on": "earth", "bounds": (low, high), "meaning": meaning})


def _planets(value: float, low: float, high: float, meaning: str) -> Any:
    bounds = low, high
    return field(default=value, metadata={"on": "planets", "bounds": bounds, "meaning": meaning})


def _set(value: float, meaning: str) -> Any:
    return field(default=value, metadata={"meaning": meaning})


# fmt: off
@dataclass(frozen=True)
class Constants:
    # Radiation
    upper_humidity: float = _fit(1.251, 0.3, 1.5, "of the air that radiates, over the column's")
    cloud_emissivity: float = _fit(0.6747, 0.3, 1, "share of the OLR that full rain cloud replaces")
    low_sun_albedo: float = _fit(0.04621, 0, 0.15, "added as the sun sinks")
    cloud_albedo: float = _fit(0.2992, 0.1, 0.45, "of full rain cloud")
    cloudy_rain: float = _fit(4.611, 1.5, 5, "mm a day under a sky that is half rain cloud")
    low_cloud_albedo: float = _fit(0.2223, 0, 0.4, "of low cloud")
    green_albedo: float = _fit(0.1047, 0.08, 0.17, "of land under plants")
    snow_albedo: float = _fit(0.6212, 0.4, 0.82, "of a winter's snow, with what stands out of it")
    snowfall_scale: float = _set(0.02, "of the mean rain, which half whitens the ground")
    ice_albedo: float = _set(0.42, "of bare or melting sea ice")
    pack_albedo: float = _set(0.48, "of sea ice under snow")
    # Heat
    lapse_rate: float = _fit(5.694, 4, 6.5, "K/km of cooling with height")
    air_capacity: float = _fit(5.63, 3, 9, "MJ/m2/K of Earth's air")
    aloft_share: float = _fit(0.1084, 0.02, 0.3, "the free air's share of the radiation")
    aloft_exchange: float = _fit(22.96, 5, 55, "W/m2/K between stirred air and the free air")
    inversion_exchange: float = _fit(4.811, 1, 7, "W/m2/K between cold ground and the free air")
    sea_stirring: float = _fit(1.011, 0, 1.2, "rise of ln(that) on a west coast")
    maritime_stirring: float = _fit(1.478, 0, 2, "rise of ln(that) in sea air")
    wind_stirring: float = _fit(0.1139, -0.1, 0.3, "rise of ln(that) for each m/s of wind")
    ice_exchange: float = _fit(2.164, 1, 6, "W/m2/K between sea and air, even through ice")
    aloft_mixing: float = _fit(0.4699, 0.2, 0.9, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0.1871, 0.02, 0.4, "W/m2/K of mixing in the Hadley cells")
    jet_mixing: float = _fit(70.37, 10, 110, "W/m2/K of mixing along the latitudes")
    jet_drift: float = _fit(15.14, 0, 30, "W/m2/K that the jets carry a radian to the east")
    heat_advection: float = _fit(0.1323, 0, 0.2, "share of the jet that carries surface air")
    belt_advection: float = _fit(0.002958, 0, 1, "weight of the belts' surface wind in that")
    heat_mixing: float = _fit(0.9031, 0.2, 1.2, "km2/s of mixing of surface air by storms")
    plateau_warmth: float = _fit(0.4249, 0, 1.5, "K that each km of plateau adds under 340 W/m2")
    dry_warmth: float = _fit(0.1685, 0.04, 0.26, "K for each mm that the air could hold")
    ground_cooling: float = _fit(0.04095, 0, 0.08, "K less for each W/m2 that the ground loses")
    cold_pool: float = _fit(0.118, 0, 0.8, "K less in continental air, for each K of inversion")
    above_inversion: float = _fit(0.2074, 0, 0.3, "K more for each km, per K of inversion")
    # Wind belts
    hadley_width: float = _fit(33.62, 30, 38, "degrees from the equator to the subtropical highs")
    itcz_shift: float = _fit(1.509, 0.4, 2.2, "ITCZ's latitude over the warmest one's")
    itcz_bend: float = _fit(2.512, 0, 3, "the ITCZ's bend towards a warm continent")
    itcz_lag: float = _fit(0.1085, -0.3, 0.7, "Earth months by which it trails the warmth")
    belt_shift: float = _fit(0.2645, 0, 1, "share of the ITCZ's shift that belts follow")
    hadley_inflow: float = _fit(1.411, 0.7, 3, "m/s towards the ITCZ")
    winter_cell: float = _fit(1.156, 0, 3, "gain of the winter cell as the ITCZ swings")
    trade_wind: float = _fit(5.058, 3, 7, "m/s along the latitudes")
    equator_wind: float = _fit(1.629, 0, 3, "m/s of easterlies under the ITCZ")
    monsoon_wind: float = _fit(5.962, 0, 14, "their turn to westerlies as it leaves the equator")
    westerlies: float = _fit(9.59, 3, 14, "m/s over an unbroken sea")
    westerly_width: float = _fit(1.17, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(2.302, 0, 3, "slowing of the westerlies by land on their latitude")
    storm_latitude: float = _fit(1.188, 0.8, 1.5, "where storms set in, in Hadley widths")
    storm_coast: float = _fit(0.08426, 0, 0.12, "Hadley widths farther on a west coast")
    storm_edge: float = _fit(0.2096, 0.1, 0.35, "Hadley widths over which they set in")
    # Lows and highs
    friction: float = _fit(3.31, 1.2, 4.5, "1e-5/s of drag on the wind at sea")
    thermal_low: float = _fit(31.55, 10, 130, "m2/s2 of pressure drop for each K")
    tropical_low: float = _fit(2.023, 0, 4, "share added in the tropics")
    plateau_low: float = _fit(2.008, 0, 4, "K for each km of plateau under 200 W/m2 of sun")
    wave_spread: float = _fit(267.5, 100, 700, "1e6 m2/s: wave speed squared times damping time")
    pressure_blur: float = _fit(314.1, 100, 450, "km over which weather evens out pressure")
    blocking: float = _fit(1.542, 0, 4, "strength of the high where wind meets a range")
    # Sea
    mixed_layer: float = _fit(72.69, 35, 85, "m of sea that follow the seasons")
    gyre_heat: float = _fit(0.2513, 0.05, 0.8, "share of the gyres' speed that carries heat")
    overturning: float = _fit(0.07168, 0, 0.12, "m/s towards the poles in a basin a radian wide")
    eastern_cooling: float = _fit(0.6965, 0, 1.5, "1e-6 m/s of cold water in a basin's east")
    # Vapour
    evaporation: float = _fit(0.1866, 0.08, 0.32, "1/day at which sea air nears saturation")
    land_evaporation: float = _fit(1.115, 0.8, 1.6, "land's demand over the potential evaporation")
    soil_memory: float = _fit(1.254, 0.5, 3, "Earth months in which soil keeps 1/e of a rain")
    vapour_eddy: float = _fit(1.733, 0.5, 2.5, "weight of lows and highs in the vapour's flow")
    land_jets: float = _fit(0.9695, 0, 1.6, "share added to that flow by low jets over land")
    belt_return: float = _fit(0.327, 0, 0.6, "share of the trades' inflow that returns aloft")
    vapour_mixing: float = _fit(8.601, 2, 12, "km2/s")
    barrier_height: float = _fit(2.114, 1, 4, "km of ridge that stop all but 1/e of the vapour")
    # Rain. Those that begin "with", "on" or "a fall" are changes in the logarithm of its rate.
    shower_rate: float = _fit(0.3789, 0.05, 0.9, "1/day at 70% humidity")
    shower_onset: float = _fit(13.22, 8, 26, "with humidity")
    low_ascent: float = _fit(0.4682, 0, 1.5, "with each 1e-6/s of convergence into a low")
    belt_ascent: float = _fit(3.478, 0, 6, "with each 1e-6/s of convergence into a belt")
    poleward_lift: float = _fit(0.2829, 0, 0.5, "with each m/s of poleward wind")
    shower_warmth: float = _fit(1.163, 0.3, 1.8, "with each K of warmth below the free air")
    shower_sun: float = _fit(4.374, 0, 7, "with each 100 W/m2 that land gains")
    land_inhibition: float = _fit(2.635, 0, 4, "a fall, over land")
    coastal_descent: float = _fit(0.7359, 0, 2, "a fall, on a subtropical west coast")
    rossby_descent: float = _fit(1.611, 0, 4, "a fall, for each mm more vapour to the east")
    heat_low_descent: float = _fit(7.46, 0, 9, "a fall, east of convergence, per 1e-6/s")
    trade_lee: float = _fit(0.06072, 0, 2, "a fall, for each km that the trades descend")
    sea_breeze: float = _fit(0.1879, -1.5, 2, "on a tropical coast")
    soil_feedback: float = _fit(2.281, -1, 4, "on land, after a wetter month")
    descent_latitude: float = _fit(0.756, 0.4, 1.1, "Hadley widths at which west coasts sink most")
    storm_rate: float = _fit(7.716, 2, 12, "1/day in the storm tracks at 70% humidity")
    storm_upslope: float = _fit(0.4957, 0, 1, "with each cm/s of ascent, in fronts")
    lee_descent: float = _fit(1.968, 0, 3, "a fall, for each cm/s that a gale descends")
    storm_warmth: float = _fit(0.09126, -0.05, 0.15, "with each K of warmth below, in fronts")
    storm_descent: float = _fit(0.4159, 0, 1, "share of the showers' subsidence that fronts feel")
    shower_upslope: float = _fit(0.4049, 0, 1, "with each cm/s of ascent, in showers")
    vapour_height: float = _fit(1.903, 1.4, 3.6, "km of ground over which all rain thins to 1/e")
    rough_lift: float = _fit(0.9597, 0, 2, "with each km of rough ground")
    # Within a cell
    shadow: float = _fit(0.5383, 0.2, 1.6, "more rain for each km that the air has lately climbed")
    shadow_step: float = _fit(120.7, 50, 250, "km in a step upwind; air remembers three")
    height_rain: float = _fit(0.1573, 0, 0.5, "more rain for each km above the surroundings")
    # Other airs and stars
    vapour_absorption: float = _planets(263.4, 40, 400, "mm that absorb half of the infrared")
    co2_as_vapour: float = _planets(2, 2, 60, "mm that absorb as an Earth's mass of CO2 does")
    snow_in_infrared: float = _planets(0.35, 0.1, 0.35, "snow's albedo, over that in visible light")
    cloud_absorption: float = _planets(1.126, 0, 2, "fall of ln(albedo) with the star's redness")
    co2_collisions: float = _planets(0.2, 0.2, 3, "factor on the strength of their bands")
    broadening_power: float = _planets(0.758, 0.3, 1.3, "of the pressure, on line widths")
    steam_ratio: float = _planets(1.244, 0.1, 2, "vapour over dry air that half saturates")
    exchange_mass_power: float = _planets(0.4831, 0, 0.8, "of air mass, by which exchanges grow")
    mixing_mass_power: float = _planets(0.6853, 0.3, 1, "of air mass, by which mixing aloft grows")
    thinning_from: float = _planets(36.37, 21, 45, "degC aloft at which cloud starts to thin")
    thinning_over: float = _planets(31.27, 15, 60, "K over which cloud thins")
    thinning_share: float = _planets(0.25, 0.1, 0.9, "of cloud's albedo that thinning takes")
    # A slow sun
    moving_deck: float = _planets(0.64, 0, 3, "depth of the cloud under a moving sun")
    standing_deck: float = _planets(1.038, 0, 2, "depth of the cloud under a standing sun")
    moving_dampness: float = _planets(2.935, 0, 3, "power of the vapour, in moving_deck")
    standing_dampness: float = _planets(0.8468, 0, 2, "power of the vapour, in standing_deck")
    deck_absorption: float = _planets(0.1862, 0, 4, "fall of ln(depth) with the star's redness")
    deck_power: float = _planets(2.473, 0.5, 3.5, "power of the sunlight, in the deck's depth")
    deck_speed: float = _planets(0.04461, 0.02, 0.2, "equator's speed that sweeps half away")
    deck_sweeping: float = _planets(3.436, 1, 4, "power of that speed, in the sweeping")
    deck_thinning: float = _planets(0.3, 0, 0.9, "of the deck's depth that thinning takes")
    # A standing sun
    standing_cloud_albedo: float = _planets(0.3254, 0.15, 0.5, "as cloud_albedo")
    deck_emissivity: float = _planets(0.2, 0.2, 1, "as cloud_emissivity")
    standing_humidity: float = _planets(1.6, 0.3, 1.6, "as upper_humidity")
    night_humidity: float = _planets(0.843, 0, 1, "share of that which is the planet's mean")
    day_night_mixing: float = _planets(9.336, 3, 70, "as jet_mixing")
    night_stirring: float = _planets(1.54, 0.2, 3, "W/m2/K between free air and cold ground")
    night_emission: float = _planets(0.4, 0, 0.4, "W/m2/K more for each mm of saturation")
    night_storms: float = _planets(0.1721, 0.01, 0.5, "of a storm track, anywhere")
# fmt: on


FITTED = Constants()
