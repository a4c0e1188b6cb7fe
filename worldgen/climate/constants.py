"""The model's tuned constants. `tools/calibrate` rewrites the first number of each `_fit`.

Earth says little about the others. They are round values, set against published planets.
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
    upper_humidity: float = _fit(0.9632, 0.3, 1.5, "of the air that radiates, over the column's")
    cloud_blanket: float = _fit(0.7995, 0.2, 0.8, "share of the glow that full rain cloud replaces")
    low_sun_albedo: float = _fit(0.04404, 0, 0.7, "added as the sun sinks")
    cloud_albedo: float = _fit(0.3247, 0.1, 0.45, "of full rain cloud")
    low_cloud_albedo: float = _fit(0.1968, 0, 0.4, "of low cloud at sea")
    land_albedo: float = _set(0.13, "of green land")
    desert_albedo: float = _fit(0.04951, 0.04, 0.2, "added on bare land")
    snow_albedo: float = _fit(0.5896, 0.35, 0.75, "of a winter's snow, with what stands out of it")
    ice_albedo: float = _set(0.42, "of bare or melting sea ice")
    pack_albedo: float = _fit(0.4373, 0.42, 0.75, "of sea ice under snow")
    dimming: float = _set(200, "mm of vapour that absorb half of the reflected infrared")
    star_cloud: float = _set(0.7, "share added to the cloud's albedo under a fixed star")
    # Heat
    lapse_rate: float = _fit(4.87, 4, 6.5, "K/km of cooling with height")
    air_capacity: float = _fit(7.419, 3, 30, "MJ/m2/K of air and soil")
    aloft_share: float = _set(0.15, "the free air's share of the radiation")
    aloft_exchange: float = _fit(24.3, 5, 55, "W/m2/K between stirred surface air and the free air")
    inversion_exchange: float = _fit(4.87, 0.5, 5, "and that which goes on over cold ground")
    exchange_mass_power: float = _set(0.3, "of the air's mass, by which both grow")
    aloft_mixing: float = _fit(0.4079, 0.2, 0.9, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0.1839, 0.02, 0.4, "the same inside the Hadley cells")
    jet_mixing: float = _set(10, "and more along the latitudes")
    jet_drift: float = _fit(13.85, 0, 20, "W/m2/K that the jets carry a radian to the east")
    mixing_mass_power: float = _set(0.6, "of the air's mass, by which those grow")
    heat_advection: float = _fit(0.09979, 0, 0.2, "share of the jet that carries surface air")
    heat_mixing: float = _fit(0.7659, 0, 0.8, "km2/s of mixing of surface air by storms")
    ground_warmth: float = _fit(0.06959, 0, 7, "K that ground adds under 340 W/m2 of sun")
    dry_warmth: float = _fit(0.1537, 0, 0.2, "and dry ground, for each mm that air holds")
    ground_chill: float = _fit(0.04183, 0, 0.08, "K less for each W/m2 that the ground loses")
    # Wind belts
    hadley_width: float = _fit(34.2, 25, 40, "degrees from the equator to the subtropical highs")
    rain_belt_swing: float = _fit(1.147, 0.4, 2.2, "rain belt's latitude over the warmest one's")
    local_swing: float = _fit(1.13, 0, 3, "its bend towards a warm continent")
    belt_swing: float = _fit(0.4709, 0, 1, "share of its swing that the other belts follow")
    hadley_inflow: float = _fit(1.579, 1, 5, "m/s towards the rain belt")
    winter_cell: float = _fit(0.6958, 0, 3, "gain of the winter cell as the rain belt swings")
    trade_wind: float = _fit(4.813, 3, 14, "m/s along the latitudes")
    equator_wind: float = _set(1.5, "m/s of easterlies under the rain belt")
    monsoon_wind: float = _fit(6.12, 0, 14, "their turn to westerlies as it leaves the equator")
    westerlies: float = _fit(8.785, 3, 14, "m/s over an unbroken sea")
    westerly_width: float = _fit(1.157, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(1.926, 0, 3, "slowing of the westerlies by land on their latitude")
    storm_latitude: float = _fit(1.176, 0.8, 1.6, "where storms set in, in Hadley widths")
    storm_coast: float = _set(0.06, "and how much later on a west coast")
    # Lows and highs
    friction: float = _fit(2.474, 1.5, 8, "1e-5/s of drag on the wind at sea")
    thermal_low: float = _fit(60.24, 10, 300, "m2/s2 of pressure drop for each K")
    tropical_low: float = _fit(2.031, 0, 4, "share added in the tropics")
    plateau_low: float = _fit(2.121, 0, 4, "K for each km of plateau under 200 W/m2 of sun")
    wave_spread: float = _fit(396.2, 20, 400, "1e6 m2/s: wave speed squared times damping time")
    pressure_blur: float = _set(250, "km over which weather evens out pressure")
    blocking: float = _fit(1.419, 0, 4, "strength of the high where wind meets a range")
    # Sea
    gyre_heat: float = _set(0.3, "share of the gyres' surface speed that carries heat")
    overturning: float = _fit(0.05962, 0, 0.12, "m/s towards the poles in a basin a radian wide")
    eastern_cooling: float = _fit(0.4369, 0, 1.5, "1e-6 m/s of cold water in a basin's east")
    # Vapour
    evaporation: float = _fit(0.1818, 0.08, 0.5, "1/day at which sea air nears saturation")
    land_evaporation: float = _fit(1.124, 0.6, 1.8, "land's demand over the potential evaporation")
    vapour_eddy: float = _fit(1.39, 0.5, 3, "weight of lows and highs in the vapour's flow")
    land_jets: float = _fit(0.8502, 0, 1.3, "share added to that flow by low jets over land")
    belt_return: float = _set(0.3, "share of the trades' inflow that returns aloft")
    vapour_mixing: float = _fit(7.464, 1, 8, "km2/s")
    barrier_height: float = _fit(2.195, 1, 5, "km of ridge that stop all but 1/e of the vapour")
    # Rain
    shower_rate: float = _fit(0.2995, 0.05, 1.2, "1/day at 70% humidity")
    shower_onset: float = _fit(14.1, 12, 36, "rise of its logarithm with humidity")
    low_ascent: float = _fit(0.2466, 0, 3, "and with each 1e-6/s of convergence into a low")
    belt_ascent: float = _fit(2.566, 0, 6, "and into a belt")
    poleward_lift: float = _fit(0.1501, 0, 1.5, "and with each m/s of poleward wind")
    shower_warmth: float = _fit(1.195, 0, 1.4, "and with each K of warmth below the free air")
    shower_sun: float = _fit(4.059, 0, 7, "and with each 100 W/m2 that land gains")
    land_lid: float = _fit(1.676, 0, 5, "its fall over land")
    coast_sinking: float = _fit(1.163, 0, 2, "and on a subtropical west coast")
    damp_sinking: float = _fit(1.33, 0, 4, "and for each mm more of vapour to the east")
    low_sinking: float = _fit(6.706, 0, 9, "and for each 1e-6/s more of convergence to the west")
    storm_rate: float = _fit(4.982, 0.3, 5, "1/day in the storm tracks at 70% humidity")
    storm_climb: float = _fit(0.6523, 0, 1, "rise of its logarithm for each cm/s of climb")
    rough_lift: float = _fit(0.7194, 0, 2, "and of both, for each km of rough ground")
# fmt: on


FITTED = Constants()
