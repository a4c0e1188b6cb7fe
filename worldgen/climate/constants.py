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
    upper_humidity: float = _fit(1.273, 0.3, 1.5, "of the air that radiates, over the column's")
    cloud_emissivity: float = _fit(0.8347, 0.3, 1, "share of the OLR that full rain cloud replaces")
    low_sun_albedo: float = _fit(0.05033, 0, 0.15, "added as the sun sinks")
    cloud_albedo: float = _fit(0.3613, 0.1, 0.45, "of full rain cloud")
    cloudy_rain: float = _fit(4.507, 1.5, 5, "mm a day under a sky that is half rain cloud")
    low_cloud_albedo: float = _fit(0.2463, 0, 0.4, "of low cloud")
    green_albedo: float = _fit(0.1057, 0.08, 0.17, "of land under plants")
    snow_albedo: float = _fit(0.6196, 0.4, 0.82, "of a winter's snow, with what stands out of it")
    snowfall_scale: float = _set(0.02, "of the mean rain, which half whitens the ground")
    ice_albedo: float = _set(0.42, "of bare or melting sea ice")
    pack_albedo: float = _set(0.48, "of sea ice under snow")
    # Heat
    lapse_rate: float = _fit(5.745, 4, 6.5, "K/km of cooling with height")
    air_capacity: float = _fit(6.194, 3, 9, "MJ/m2/K of Earth's air")
    aloft_share: float = _fit(0.1588, 0.02, 0.3, "the free air's share of the radiation")
    aloft_exchange: float = _fit(22.42, 5, 55, "W/m2/K between stirred air and the free air")
    inversion_exchange: float = _fit(5.307, 1, 7, "and that which goes on over cold ground")
    sea_stirring: float = _fit(0.8472, 0, 1.2, "rise of its logarithm on a west coast")
    maritime_stirring: float = _fit(0.9747, 0, 2, "and from continental air to sea air")
    wind_stirring: float = _fit(0.06997, -0.1, 0.3, "and with each m/s of wind")
    ice_exchange: float = _fit(3.134, 1, 6, "W/m2/K between sea and air, even through ice")
    aloft_mixing: float = _fit(0.5001, 0.2, 0.9, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0.2086, 0.02, 0.4, "the same inside the Hadley cells")
    jet_mixing: float = _fit(66.61, 10, 110, "and more along the latitudes")
    jet_drift: float = _fit(15.04, 0, 30, "W/m2/K that the jets carry a radian to the east")
    heat_advection: float = _fit(0.1338, 0, 0.2, "share of the jet that carries surface air")
    belt_advection: float = _fit(0.304, 0, 1, "weight of the belts' surface wind in that")
    heat_mixing: float = _fit(0.8976, 0.2, 1.2, "km2/s of mixing of surface air by storms")
    plateau_warmth: float = _fit(0.601, 0, 1.5, "K that each km of plateau adds under 340 W/m2")
    dry_warmth: float = _fit(0.1589, 0.04, 0.26, "K for each mm that the air could hold")
    ground_cooling: float = _fit(0.04211, 0, 0.08, "K less for each W/m2 that the ground loses")
    cold_pool: float = _fit(0.2184, 0, 0.8, "K less in continental air, for each K of inversion")
    above_inversion: float = _fit(0.183, 0, 0.3, "and K more for each km of height")
    # Wind belts
    hadley_width: float = _fit(34.07, 30, 38, "degrees from the equator to the subtropical highs")
    itcz_shift: float = _fit(1.428, 0.4, 2.2, "ITCZ's latitude over the warmest one's")
    itcz_bend: float = _fit(2.108, 0, 3, "its bend towards a warm continent")
    itcz_lag: float = _fit(0.1378, -0.3, 0.7, "Earth months by which it trails the warmth")
    belt_shift: float = _fit(0.3604, 0, 1, "share of its swing that the other belts follow")
    hadley_inflow: float = _fit(1.585, 0.7, 3, "m/s towards the ITCZ")
    winter_cell: float = _fit(0.9909, 0, 3, "gain of the winter cell as the ITCZ swings")
    trade_wind: float = _fit(5.01, 3, 7, "m/s along the latitudes")
    equator_wind: float = _fit(1.635, 0, 3, "m/s of easterlies under the ITCZ")
    monsoon_wind: float = _fit(6.837, 0, 14, "their turn to westerlies as it leaves the equator")
    westerlies: float = _fit(8.512, 3, 14, "m/s over an unbroken sea")
    westerly_width: float = _fit(1.175, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(1.812, 0, 3, "slowing of the westerlies by land on their latitude")
    storm_latitude: float = _fit(1.231, 0.8, 1.5, "where storms set in, in Hadley widths")
    storm_coast: float = _fit(0.07263, 0, 0.12, "and how much later on a west coast")
    storm_edge: float = _fit(0.2332, 0.1, 0.35, "Hadley widths over which they set in")
    # Lows and highs
    friction: float = _fit(3, 1.2, 4.5, "1e-5/s of drag on the wind at sea")
    thermal_low: float = _fit(54.26, 10, 130, "m2/s2 of pressure drop for each K")
    tropical_low: float = _fit(1.822, 0, 4, "share added in the tropics")
    plateau_low: float = _fit(1.729, 0, 4, "K for each km of plateau under 200 W/m2 of sun")
    wave_spread: float = _fit(381.9, 100, 700, "1e6 m2/s: wave speed squared times damping time")
    pressure_blur: float = _fit(290.1, 100, 450, "km over which weather evens out pressure")
    blocking: float = _fit(1.557, 0, 4, "strength of the high where wind meets a range")
    # Sea
    mixed_layer: float = _fit(61.71, 35, 85, "m of sea that follow the seasons")
    gyre_heat: float = _fit(0.3093, 0.05, 0.8, "share of the gyres' speed that carries heat")
    overturning: float = _fit(0.08351, 0, 0.12, "m/s towards the poles in a basin a radian wide")
    eastern_cooling: float = _fit(0.6427, 0, 1.5, "1e-6 m/s of cold water in a basin's east")
    # Vapour
    evaporation: float = _fit(0.1754, 0.08, 0.32, "1/day at which sea air nears saturation")
    land_evaporation: float = _fit(1.173, 0.8, 1.6, "land's demand over the potential evaporation")
    soil_memory: float = _fit(1.592, 0.5, 3, "Earth months in which soil keeps 1/e of a rain")
    vapour_eddy: float = _fit(1.589, 0.5, 2.5, "weight of lows and highs in the vapour's flow")
    land_jets: float = _fit(0.9344, 0, 1.6, "share added to that flow by low jets over land")
    belt_return: float = _fit(0.387, 0, 0.6, "share of the trades' inflow that returns aloft")
    vapour_mixing: float = _fit(8.752, 2, 12, "km2/s")
    barrier_height: float = _fit(2.207, 1, 4, "km of ridge that stop all but 1/e of the vapour")
    # Rain
    shower_rate: float = _fit(0.4071, 0.05, 0.9, "1/day at 70% humidity")
    shower_onset: float = _fit(15.11, 8, 26, "rise of its logarithm with humidity")
    low_ascent: float = _fit(0.564, 0, 1.5, "and with each 1e-6/s of convergence into a low")
    belt_ascent: float = _fit(3.101, 0, 6, "and into a belt")
    poleward_lift: float = _fit(0.2539, 0, 0.5, "and with each m/s of poleward wind")
    shower_warmth: float = _fit(1.329, 0.3, 1.8, "and with each K of warmth below the free air")
    shower_sun: float = _fit(3.983, 0, 7, "and with each 100 W/m2 that land gains")
    land_inhibition: float = _fit(2.493, 0, 4, "its fall over land")
    coastal_descent: float = _fit(0.8763, 0, 2, "and on a subtropical west coast")
    rossby_descent: float = _fit(1.494, 0, 4, "and for each mm more of vapour to the east")
    heat_low_descent: float = _fit(6.982, 0, 9, "and each 1e-6/s more convergence to the west")
    trade_lee: float = _fit(0.376, 0, 2, "and for each km that the trades have come down")
    sea_breeze: float = _fit(0.3982, -1.5, 2, "its rise on a tropical coast")
    soil_feedback: float = _fit(1.825, -1, 4, "and on land, from a dry month before to a wet one")
    descent_latitude: float = _fit(0.7756, 0.4, 1.1, "Hadley widths at which west coasts sink most")
    storm_rate: float = _fit(8.968, 2, 12, "1/day in the storm tracks at 70% humidity")
    storm_upslope: float = _fit(0.4387, 0, 1, "rise of its logarithm for each cm/s of climb")
    lee_descent: float = _fit(0.3111, 0, 1.5, "and its further fall for each cm/s of descent")
    storm_warmth: float = _fit(0.06622, -0.05, 0.15, "its rise for each K of warmth below")
    storm_descent: float = _fit(0.4095, 0, 1, "share of the showers' subsidence that fronts feel")
    shower_upslope: float = _fit(0.4135, 0, 1, "rise of the showers' logarithm for each cm/s")
    vapour_height: float = _fit(2.236, 1.4, 3.6, "km of ground over which all rain thins to 1/e")
    rough_lift: float = _fit(0.9834, 0, 2, "rise of its logarithm for each km of rough ground")
    # Within a cell
    shadow: float = _fit(0.5052, 0.2, 1.6, "more rain for each km that the air has lately climbed")
    shadow_step: float = _fit(130.1, 50, 250, "km in a step upwind; air remembers three")
    height_rain: float = _fit(0.1585, 0, 0.5, "and for each km above the surroundings")
    # Other airs and stars
    vapour_absorption: float = _planets(233.9, 40, 400, "mm that absorb half of the infrared")
    co2_as_vapour: float = _planets(11.02, 0, 300, "mm that absorb as an Earth's mass of CO2 does")
    snow_in_infrared: float = _planets(0.3425, 0.1, 0.35, "its albedo, over that in visible light")
    cloud_absorption: float = _planets(1.371, 0, 2, "fall of ln(albedo) with the star's redness")
    co2_collisions: float = _planets(0.7451, 0.2, 3, "factor on the strength of their bands")
    broadening_power: float = _planets(0.5936, 0.3, 1.3, "of the pressure, on line widths")
    steam_ratio: float = _planets(1.299, 0.1, 2, "vapour over dry air that half saturates")
    exchange_mass_power: float = _planets(0.2897, 0, 0.8, "of air mass, by which exchanges grow")
    mixing_mass_power: float = _planets(0.7026, 0.3, 1, "and the free air's mixing")
    thinning_from: float = _planets(33.77, 21, 45, "degC aloft at which cloud starts to thin")
    red_thinning: float = _planets(32.86, 0, 70, "K sooner, times the star's redness")
    thinning_over: float = _planets(35.88, 15, 60, "K over which it does")
    thinning_share: float = _planets(0.6743, 0.1, 0.9, "of its albedo that it then has lost")
    # A slow sun
    moving_deck: float = _planets(0.72, 0, 3, "depth of the cloud under one like ours, overhead")
    standing_deck: float = _planets(0.8994, 0, 2, "and under one that stands still")
    moving_dampness: float = _planets(2.3, 0, 3, "power of the air's vapour, by which one grows")
    standing_dampness: float = _planets(0.4969, 0, 2, "and the other")
    deck_absorption: float = _planets(1.321, 0, 4, "as cloud_absorption, of its depth")
    deck_power: float = _planets(2.525, 0.5, 3.5, "of the sunlight, by which that grows")
    deck_speed: float = _planets(0.1142, 0.02, 0.2, "of Earth's equator, which sweeps half away")
    deck_sweeping: float = _planets(2.929, 1, 4, "power of the speed, by which it does")
    deck_thinning: float = _planets(0.2839, 0, 0.9, "share of its depth that a hot planet loses")
    # A standing sun
    standing_cloud_albedo: float = _planets(0.345, 0.15, 0.5, "as cloud_albedo")
    deck_emissivity: float = _planets(0.4424, 0.2, 1, "as cloud_emissivity")
    standing_humidity: float = _planets(1.295, 0.3, 1.6, "as upper_humidity")
    night_humidity: float = _planets(0.6695, 0, 1, "share of that which is the planet's mean")
    day_night_mixing: float = _planets(22.83, 3, 70, "as jet_mixing")
    night_stirring: float = _planets(1.693, 0.2, 3, "W/m2/K between free air and cold ground")
    night_emission: float = _planets(0.2396, 0, 0.4, "and more for each mm that air could hold")
    night_storms: float = _planets(0.08891, 0.01, 0.5, "of a storm track, anywhere")
# fmt: on


FITTED = Constants()
