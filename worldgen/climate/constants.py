"""The model's fitted constants. `tools/calibrate` rewrites the first number on each line."""

from dataclasses import dataclass, field
from typing import Any


def _fit(value: float, low: float, high: float, meaning: str) -> Any:
    return field(default=value, metadata={"low": low, "high": high, "meaning": meaning})


# fmt: off
@dataclass(frozen=True)
class Constants:
    # Radiation
    outgoing: float = _fit(197.4, 170, 220, "W/m2 to space from a clear sky at 0 C")
    clear_albedo: float = _fit(0.1419, 0.08, 0.22, "of a cloudless sea under a high sun")
    low_sun_albedo: float = _fit(0.3059, 0, 0.5, "added as the sun sinks")
    cloud_albedo: float = _fit(0.1602, 0.05, 0.3, "added by full rain cloud")
    low_cloud_albedo: float = _fit(0.155, 0, 0.3, "added by low cloud at sea")
    snow_lag: float = _fit(1, 0, 1, "share of last month's snow that outlasts a thaw")
    # Heat
    lapse_rate: float = _fit(4.805, 4, 6.5, "K/km of cooling with height")
    air_capacity: float = _fit(16.41, 3, 30, "MJ/m2/K of air and soil")
    aloft_exchange: float = _fit(40.17, 5, 55, "W/m2/K between surface air and the free air")
    inversion: float = _fit(0.9735, 0.5, 0.98, "share of that which stops over cold ground")
    aloft_mixing: float = _fit(0.3592, 0.1, 0.6, "W/m2/K of poleward mixing in the free air")
    tropical_mixing: float = _fit(0.1431, 0.05, 0.6, "the same inside the Hadley cells")
    heat_advection: float = _fit(0.1248, 0, 0.2, "share of the jet that carries surface air")
    heat_mixing: float = _fit(0.4531, 0, 0.8, "km2/s of mixing of surface air by storms")
    ground_warmth: float = _fit(3.635, 0, 7, "K that dry ground adds under 340 W/m2 of sun")
    ground_chill: float = _fit(0.04019, 0, 0.08, "K less for each W/m2 that the ground loses")
    # Wind belts
    hadley_width: float = _fit(34.27, 25, 40, "degrees from the equator to the subtropical highs")
    rain_belt_swing: float = _fit(1.121, 0.4, 2.2, "rain belt's latitude over the warmest one's")
    local_swing: float = _fit(1.857, 0, 3, "its bend towards a warm continent")
    belt_swing: float = _fit(0.5107, 0, 1, "share of its swing that the other belts follow")
    hadley_inflow: float = _fit(1.563, 1, 5, "m/s towards the rain belt")
    winter_cell: float = _fit(1.553, 0, 3, "gain of the winter cell as the rain belt swings")
    trade_wind: float = _fit(4.008, 3, 14, "m/s along the latitudes")
    equator_wind: float = _fit(1.446, 0, 5, "m/s of easterlies under the rain belt")
    monsoon_wind: float = _fit(7.515, 0, 14, "their turn to westerlies as it leaves the equator")
    westerlies: float = _fit(8.391, 3, 14, "m/s over an unbroken sea")
    westerly_width: float = _fit(1.112, 0.8, 1.6, "over the Hadley cell's width")
    belt_drag: float = _fit(2.159, 0, 3, "slowing of the westerlies by land on their latitude")
    storm_latitude: float = _fit(1.14, 0.8, 1.6, "where storms set in, in Hadley widths")
    storm_coast: float = _fit(0.0635, 0, 0.12, "and how much later on a west coast")
    # Lows and highs
    friction: float = _fit(2.771, 1.5, 8, "1e-5/s of drag on the wind at sea")
    thermal_low: float = _fit(70.28, 10, 300, "m2/s2 of pressure drop for each K")
    tropical_low: float = _fit(2.704, 0, 4, "share added in the tropics")
    plateau_low: float = _fit(1.82, 0, 4, "K for each km of plateau under 200 W/m2 of sun")
    wave_spread: float = _fit(243.6, 20, 400, "1e6 m2/s: wave speed squared times damping time")
    pressure_blur: float = _fit(241.7, 0, 1200, "km over which weather evens out pressure")
    blocking: float = _fit(1.753, 0, 4, "strength of the high where wind meets a range")
    # Sea
    overturning: float = _fit(0.05955, 0, 0.12, "m/s towards the poles in a basin a radian wide")
    eastern_cooling: float = _fit(0.7511, 0, 1.5, "1e-6 m/s of cold water in a basin's east")
    # Vapour
    evaporation: float = _fit(0.1951, 0.08, 0.5, "1/day at which sea air nears saturation")
    land_evaporation: float = _fit(1.32, 0.6, 1.8, "land's demand over the potential evaporation")
    vapour_eddy: float = _fit(1.046, 0.5, 3, "weight of lows and highs in the vapour's flow")
    land_jets: float = _fit(0.6325, 0, 1.3, "share added to that flow by low jets over land")
    belt_return: float = _fit(0.3101, 0, 1, "share of the trades' inflow that returns aloft")
    vapour_mixing: float = _fit(5.401, 1, 8, "km2/s")
    barrier_height: float = _fit(2.104, 1, 5, "km of ridge that stop all but 1/e of the vapour")
    # Rain
    shower_rate: float = _fit(0.8023, 0.05, 1.2, "1/day at 70% humidity")
    shower_onset: float = _fit(26.41, 12, 36, "rise of its logarithm with humidity")
    low_ascent: float = _fit(0.5043, 0, 3, "and with each 1e-6/s of convergence into a low")
    belt_ascent: float = _fit(3.933, 0, 6, "and into a belt")
    poleward_lift: float = _fit(0.5109, 0, 1.5, "and with each m/s of poleward wind")
    shower_warmth: float = _fit(0.8393, 0, 1.4, "and with each K of warmth below the free air")
    shower_sun: float = _fit(3.958, 0, 7, "and with each 100 W/m2 that land gains")
    land_lid: float = _fit(3.051, 0, 5, "its fall over land")
    coast_sinking: float = _fit(1.19, 0, 2, "and on a subtropical west coast")
    damp_sinking: float = _fit(1.724, 0, 4, "and for each mm more of vapour to the east")
    low_sinking: float = _fit(5.392, 0, 9, "and for each 1e-6/s more of convergence to the west")
    storm_rate: float = _fit(1.535, 0.3, 5, "1/day in the storm tracks at 70% humidity")
    storm_climb: float = _fit(0.4682, 0, 1, "rise of its logarithm for each cm/s of climb")
    rough_lift: float = _fit(0.8728, 0, 2, "and of both, for each km of rough ground")
# fmt: on


FITTED = Constants()
