"""The kind of ground in each of the world's cells, from its relief and its climate."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep, within
from worldgen.dataset import Dataset
from worldgen.sphere.calculus import blurred

# Ruggedness is how far cells of this width stand out from their neighbours, in metres.
_RUGGED_KM, _RUGGED_EXPONENT = 39.0, 0.7
_LEAST_RUGGED = 0.004  # of the height: even a level plateau has valleys
_MOUNTAIN_M = 150.0  # the ruggedness at which hills have become mountains
_RELIEF, _MOST_RELIEF_M = 5.0, 1200.0  # a valley's depth as a multiple of ruggedness; and at most
_SUMMITS = 0.3  # how much deeper it is in a cell that stands out by its ruggedness
_RELIEF_EXPONENT = 0.2  # how it grows with the cells' width
_STEEPEST_RELIEF = 0.4  # of a cell's width
_HILL_ROUNDING, _ROUNDING_SCATTER = 0.5, 1.2  # mountains have none of the first

# Glaciers have been where the heights' summers are this cool today, if enough snow falls.
_GLACIAL_C, _GLACIAL_MM = (15.0, 8.0), (100.0, 500.0)
_LAPSE_K_M, _HEIGHTS_M = 0.0065, 600.0  # and the most that the heights stand above a cell
_FJORD_M = 500.0  # how much deeper ice cuts on its way to the sea

_ARID = 0.5, 0.1  # rain over evaporation, from where basins start to fill to where all have
# In cells, as `Layers.upland`: its usual value and scatter, and what each kind of place takes off.
_UPLAND, _UPLAND_SCATTER = 1.8, 1.5
_ARID_HILLS, _ARID_MOUNTAINS, _CLOSED_BASIN, _ICE_SHEET = 0.8, 0.9, 2.0, 6.0


class Country(NamedTuple):
    """Fields `(6, n, n)`, as in `Layers`."""

    relief: Array  # what the valleys' depth would be, if the rivers had the fall for it
    upland: Array
    rounding: Array
    ice: Array


def mean_around(values: Array, where: Array) -> Array:
    """Each cell's mean over itself and its neighbours, of those that are `where`, or else 0."""
    return blurred(values * where) / np.maximum(blurred(where.astype(np.float32)), 1e-3)


def country_of(world: Dataset, top: Array, cell_km: float, dice: Array) -> Country:
    """`top` is the height of the land or the water, and `dice` is two fields of white noise."""
    is_land = world["elevation"] > 0
    bump = (top - blurred(top)) * (_RUGGED_KM / cell_km) ** _RUGGED_EXPONENT
    rugged = 1.35 * mean_around(abs(bump), is_land) + _LEAST_RUGGED * top + 1
    standing = (bump / rugged).clip(-2, 2)
    mountain = within(rugged, _MOUNTAIN_M) / _MOUNTAIN_M

    # Where a map shows the smooth top of an ice sheet, there are no valleys to find.
    buried = world["ice_sheet"] ** 2 * smoothstep(mountain, 0.9, 0.5)
    if "ice_thickness" in world:
        buried *= world["ice_thickness"] == 0
    rain, summer = world["annual_precipitation"], mean_around(world["summer_temperature"], is_land)
    summer -= _LAPSE_K_M * within(2 * rugged, _HEIGHTS_M)
    ice = smoothstep(summer, *_GLACIAL_C) * smoothstep(rain, *_GLACIAL_MM) * (1 - buried)

    # Sediment gathers in hollows, and the more where no river carries it off.
    arid = smoothstep(rain / (world["potential_evaporation"] + 1), *_ARID)
    upland = _UPLAND + standing + _UPLAND_SCATTER * blurred(dice[0]) - _ICE_SHEET * buried
    upland -= arid * (_ARID_HILLS + _ARID_MOUNTAINS * mountain)
    upland -= np.float32(_CLOSED_BASIN) * ((world["downstream"] < 0) & is_land)

    relief = within(_RELIEF * rugged * (1 + ice * mountain), _MOST_RELIEF_M) * (1 - 0.95 * buried)
    relief *= 1 + _SUMMITS * standing.clip(-1.5, 1)
    relief *= min(cell_km / _RUGGED_KM, 1) ** _RELIEF_EXPONENT
    coastal = smoothstep(blurred(blurred(is_land.astype(np.float32))), 1, 0.85)
    relief += _FJORD_M * ice * mountain * coastal

    rounding = _HILL_ROUNDING * (1 - mountain)
    rounding += _ROUNDING_SCATTER * blurred(dice[1]) * (1.2 - mountain)
    return Country(
        relief.clip(0, _STEEPEST_RELIEF * 1000 * cell_km), upland, rounding.clip(0, 1), ice
    )
