"""The model's tuned constants. `tools/calibrate` rewrites the first number of each fitted one.

Those marked `_fit` are fitted to Earth. Those marked `_planets` hardly act on Earth, and are fitted
to 3-D models of other planets. Those marked `_set` are round values, chosen with both in view.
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
@dataclass(frozen=True, eq=False, repr=False)  # each of which would slow every start
class Constants:
    # Radiation
    upper_humidity: float = _fit(1.252, 0.3, 1.5, "of the air that radiates, over the column's")
    cloud_emissivity: float = _set(0.65, "share of the OLR that full rain cloud replaces")
    low_sun_albedo: float = _fit(0.04203, 0, 0.15, "added as the sun sinks")
    cloud_albedo: float = _set(0.275, "of full rain cloud")
    cloudy_rain: float = _fit(4.94, 1.5, 5, "mm a day under a sky that is half rain cloud")
    low_cloud_albedo: float = _fit(0.2821, 0, 0.4, "of low cloud")
    green_albedo: float = _fit(0.1056, 0.08, 0.17, "of land under plants")
    snow_albedo: float = _set(0.61, "of a winter's snow, with what stands out of it")
    snowfall_scale: float = _set(0.02, "of the mean rain, which half whitens the ground")
    ice_albedo: float = _set(0.42, "of bare or melting sea ice")
    pack_albedo: float = _set(0.48, "of sea ice under snow")
    # Heat
    lapse_rate: float = _fit(5.529, 4, 6.5, "K/km of cooling with height")
    air_capacity: float = _fit(4.856, 3, 9, "MJ/m2/K of Earth's air")
    aloft_share: float = _fit(0.06564, 0.02, 0.3, "the free air's share of the radiation")
    aloft_exchange: float = _fit(27.22, 5, 55, "W/m2/K between stirred air and the free air")
    inversion_exchange: float = _set(4, "W/m2/K between cold ground and the free air")
    sea_stirring: float = _fit(0.5552, 0, 1.2, "rise of ln(that) on a west coast")
    maritime_stirring: float = _set(1, "rise of ln(that) in sea air")
    sun_stirring: float = _fit(0.3018, 0, 1, "rise of ln(that) for each 100 W/m2 of sunlight")
    wind_stirring: float = _set(0.1, "rise of ln(that) for each m/s of wind")
    ice_exchange: float = _fit(2.572, 1, 6, "W/m2/K between sea and air, even through ice")
    aloft_mixing: float = _set(0.55, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0.2514, 0.02, 0.4, "W/m2/K of mixing in the Hadley cells")
    jet_mixing: float = _set(60, "W/m2/K of mixing along the latitudes")
    jet_drift: float = _set(15, "W/m2/K that the jets carry a radian to the east")
    heat_advection: float = _fit(0.1447, 0, 0.2, "share of the jet that carries surface air")
    wave_advection: float = _fit(1.585, 0, 3, "km of shear with which stationary waves carry it")
    heat_mixing: float = _fit(0.8344, 0.2, 1.2, "km2/s of mixing of surface air by storms")
    plateau_warmth: float = _fit(0.443, 0, 1.5, "K that each km of plateau adds under 340 W/m2")
    dry_warmth: float = _set(0.15, "K for each mm that the air could hold")
    ground_cooling: float = _set(0.04, "K less for each W/m2 that the ground loses")
    above_inversion: float = _fit(0.1933, 0, 0.3, "K more for each km, per K of inversion")
    damp_lapse: float = _fit(1.43, 0, 3, "K/km less cooling in the dampest air, and more in dry")
    summer_lapse: float = _fit(0.05468, 0, 0.1, "K/km more, for each K above the year's mean")
    # Wind belts
    hadley_width: float = _set(34, "degrees from the equator to the subtropical highs")
    itcz_shift: float = _set(1.3, "ITCZ's latitude over the warmest one's")
    itcz_bend: float = _fit(2.278, 0, 3, "the ITCZ's bend towards a warm continent")
    itcz_land: float = _fit(0.3515, 0, 0.6, "weight added to the land's warmth, in drawing it")
    itcz_lag: float = _set(0.2, "Earth months by which it trails the warmth")
    belt_shift: float = _fit(0.3062, 0, 1, "share of the ITCZ's shift that belts follow")
    hadley_inflow: float = _fit(1.534, 0.7, 3, "m/s towards the ITCZ")
    winter_cell: float = _fit(1.172, 0, 3, "gain of the winter cell as the ITCZ swings")
    trade_wind: float = _set(5, "m/s along the latitudes")
    equator_wind: float = _fit(1.781, 0, 3, "m/s of easterlies under the ITCZ")
    monsoon_wind: float = _fit(4.735, 0, 14, "their turn to westerlies as it leaves the equator")
    westerlies: float = _set(8.5, "m/s over an unbroken sea")
    westerly_width: float = _fit(1.027, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(1.857, 0, 3, "slowing of the westerlies by land on their latitude")
    storm_latitude: float = _fit(1.232, 0.8, 1.5, "where storms set in, in Hadley widths")
    storm_coast: float = _fit(0.07479, 0, 0.12, "Hadley widths farther on a west coast")
    storm_edge: float = _fit(0.2412, 0.1, 0.35, "Hadley widths over which they set in")
    # Lows and highs
    friction: float = _fit(3.72, 1.2, 4.5, "1e-5/s of drag on the wind at sea")
    thermal_low: float = _fit(40.17, 10, 130, "m2/s2 of pressure drop for each K")
    tropical_low: float = _set(2, "share added in the tropics")
    plateau_low: float = _set(2, "K for each km of plateau under 200 W/m2 of sun")
    wave_spread: float = _fit(105, 100, 700, "1e6 m2/s: wave speed squared times damping time")
    pressure_blur: float = _set(275, "km over which weather evens out pressure")
    blocking: float = _set(2, "strength of the high where wind meets a range")
    # Sea
    mixed_layer: float = _fit(75.31, 35, 85, "m of sea that follow the seasons")
    enclosed_sea: float = _fit(0.8478, 0, 3, "fall of ln(that) with the share of land round a sea")
    gyre_heat: float = _fit(0.179, 0.05, 0.8, "share of the gyres' speed that carries heat")
    overturning: float = _set(0.06, "m/s towards the poles in a basin a radian wide")
    eastern_cooling: float = _fit(0.3914, 0, 1.5, "1e-6 m/s of cold water in a basin's east")
    # Vapour
    evaporation: float = _fit(0.1855, 0.08, 0.32, "1/day at which sea air nears saturation")
    land_evaporation: float = _fit(0.9248, 0.8, 1.6, "land's demand over the potential evaporation")
    soil_memory: float = _fit(1.116, 0.5, 3, "Earth months in which soil keeps 1/e of a rain")
    vapour_eddy: float = _set(1.5, "weight of lows and highs in the vapour's flow")
    land_jets: float = _set(0.8, "share added to that flow by low jets over land")
    belt_return: float = _set(0.3, "share of the trades' inflow that returns aloft")
    vapour_mixing: float = _fit(9.527, 2, 12, "km2/s")
    storm_mixing: float = _fit(0.7852, 0.3, 1.3, "share of that in the storm tracks")
    barrier_height: float = _set(2.5, "km of ridge that stop all but 1/e of the vapour")
    # Rain. Those that begin "with", "on" or "a fall" are changes in the logarithm of its rate.
    shower_rate: float = _set(0.475, "1/day at 70% humidity")
    shower_onset: float = _set(17, "with humidity")
    low_ascent: float = _fit(0.1512, 0, 1.5, "with each 1e-6/s of convergence into a low")
    belt_ascent: float = _fit(4.022, 0, 6, "with each 1e-6/s of convergence into a belt")
    poleward_lift: float = _set(0.25, "with each m/s of poleward wind")
    shower_warmth: float = _set(1.05, "with each K of warmth below the free air")
    shower_sun: float = _fit(5.645, 0, 7, "with each 100 W/m2 that land gains")
    plateau_inhibition: float = _fit(0.5774, 0, 2.5, "less of that for each km of height")
    land_inhibition: float = _fit(3.304, 0, 4, "a fall, over land")
    coastal_descent: float = _set(1, "a fall, on a subtropical west coast")
    east_coast_descent: float = _fit(0.2353, 0, 1, "a fall, on an east coast")
    rossby_descent: float = _set(2, "a fall, for each mm more vapour to the east")
    heat_low_descent: float = _set(4.5, "a fall, east of convergence, per 1e-6/s")
    soil_feedback: float = _fit(3.98, -1, 4, "on land, after a wetter month")
    descent_latitude: float = _set(0.75, "Hadley widths at which west coasts sink most")
    storm_rate: float = _set(7, "1/day in the storm tracks at 70% humidity")
    storm_upslope: float = _set(0.5, "with each cm/s of ascent, in fronts")
    lee_descent: float = _set(1.5, "a fall, for each cm/s that a gale descends")
    lee_storms: float = _fit(0.8642, 0, 1, "with each km of range upwind, which spins up storms")
    lee_foehn: float = _fit(1.047, 0, 1.5, "less of that in a gale, which dries the lee instead")
    wave_storms: float = _fit(0.5216, 0, 1, "with the poleward wind of the stationary waves")
    low_storms: float = _fit(0.165, 0, 0.5, "with each 1e-6/s of convergence, in fronts")
    storm_warmth: float = _set(0.05, "with each K of warmth below, in fronts")
    storm_descent: float = _fit(0.1916, 0, 1, "share of the showers' subsidence that fronts feel")
    shower_upslope: float = _set(0.5, "with each cm/s of ascent, in showers")
    vapour_height: float = _set(2.5, "km of ground over which all rain thins to 1/e")
    rough_lift: float = _set(1, "with each km of rough ground")
    # Within a cell
    shadow: float = _fit(0.4235, 0.2, 1.6, "more rain for each km that the air has lately climbed")
    shadow_step: float = _fit(88.45, 50, 250, "km in a step upwind; air remembers three")
    height_rain: float = _fit(0.1708, 0, 0.5, "more rain for each km above the surroundings")
    # Other airs and stars
    vapour_absorption: float = _planets(275.6, 40, 400, "mm that absorb half of the infrared")
    co2_as_vapour: float = _planets(2, 2, 60, "mm that absorb as an Earth's mass of CO2 does")
    snow_in_infrared: float = _planets(0.3493, 0.1, 0.35, "snow's albedo, over its visible one")
    cloud_absorption: float = _planets(1.071, 0, 2, "fall of ln(albedo) with the star's redness")
    co2_collisions: float = _planets(0.2, 0.2, 3, "factor on the strength of their bands")
    broadening_power: float = _planets(0.8586, 0.3, 1.3, "of the pressure, on line widths")
    steam_ratio: float = _planets(1.249, 0.1, 2, "vapour over dry air that half saturates")
    exchange_mass_power: float = _planets(0.445, 0, 0.8, "of air mass, by which exchanges grow")
    mixing_mass_power: float = _planets(0.6798, 0.3, 1, "of air mass, by which mixing aloft grows")
    thinning_from: float = _planets(35.5, 21, 45, "degC aloft at which cloud starts to thin")
    thinning_over: float = _planets(30.82, 15, 60, "K over which cloud thins")
    thinning_share: float = _set(0.25, "of cloud's albedo that thinning takes")
    # A slow sun
    moving_deck: float = _set(0.64, "depth of the cloud under a moving sun")
    standing_deck: float = _planets(0.696, 0, 2, "depth of the cloud under a standing sun")
    moving_dampness: float = _planets(2.968, 0, 3, "power of the vapour, in moving_deck")
    standing_dampness: float = _planets(0.7724, 0, 2, "power of the vapour, in standing_deck")
    fullest_deck: float = _planets(3.747, 1.5, 8, "the most that vapour counts for in those")
    deck_absorption: float = _planets(1.162, 0, 4, "fall of ln(depth) with the star's redness")
    deck_power: float = _planets(1.861, 0.5, 3.5, "power of the sunlight, in the deck's depth")
    deck_mass_power: float = _planets(0.3857, -0.6, 0.8, "power of the air's mass, in the same")
    deck_speed: float = _planets(0.05124, 0.02, 0.2, "equator's speed that sweeps half away")
    deck_sweeping: float = _planets(3.502, 1, 4, "power of that speed, in the sweeping")
    # A standing sun
    standing_cloud_albedo: float = _planets(0.3638, 0.15, 0.5, "as cloud_albedo")
    standing_ice: float = _planets(1.085, 0.7, 1.4, "factor on the albedo of ice that never melts")
    deck_emissivity: float = _planets(0.2698, 0.2, 1, "as cloud_emissivity")
    standing_humidity: float = _planets(1.6, 0.3, 1.6, "as upper_humidity")
    night_humidity: float = _planets(0.8333, 0, 1, "share of that which is the planet's mean")
    day_night_mixing: float = _planets(5.467, 3, 70, "as jet_mixing")
    night_stirring: float = _planets(1.534, 0.2, 3, "W/m2/K between free air and cold ground")
    night_emission: float = _planets(0.3838, 0, 0.4, "W/m2/K more for each mm of saturation")
    night_storms: float = _planets(0.2018, 0.01, 0.5, "of a storm track, anywhere")
# fmt: on


FITTED = Constants()
