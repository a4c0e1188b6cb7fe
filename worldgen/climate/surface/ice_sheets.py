"""Snow and ice sheets as the coarse model sees them."""

import numpy as np

from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.state import State
from worldgen.climate.surface.plastic_ice import plastic_thickness
from worldgen.climate.surface.snow import NO_ICE_ABOVE, ice_sheet
from worldgen.compute.arrays import Array
from worldgen.compute.curves import soft_step
from worldgen.core.fields.climate import MONTHS

_MOST_DRIFTING_SNOW = 0.3  # mm of water in an Earth month
_ENOUGH_SNOW = 0.1  # mm of water in an Earth month, which whiten half of ground that never thaws
_CELL_SPREAD = np.array([-3, -1, 1, 3], np.float32)  # K by which a cell's quarters differ from it
_RELIC_C = -9  # a year's mean below which the land starts under ice


def drifting_snow(domain: Domain, rain: Array) -> float:
    """mm in an Earth month that reach even the driest place, unless the whole planet is drier."""
    return min(domain.mean(rain), _MOST_DRIFTING_SNOW)


def snowy(domain: Domain, fit: Constants, ground: Array, rain: Array) -> Array:
    """From 0 where no snow falls to 1 where enough does to lie, `(1, cells)`.

    Where it never freezes, this says whether there is rain that would fall as snow.
    """
    colder = np.exp((ground.min(axis=0) - ground) / 10)
    fall = (rain * colder).sum(axis=0, keepdims=True) / colder.sum(axis=0)
    fall += drifting_snow(domain, rain)
    return fall / (fall + _ENOUGH_SNOW + fit.snow_need * domain.mean(rain))


def sheet_cover(domain: Domain, ground: Array, rain: Array) -> Array:
    """The share of each cell's land on which a year's snow outlasts its thaw, `(1, cells)`."""
    cover, rules = np.zeros_like(ground[:1]), Downscaling(drifting_snow=drifting_snow(domain, rain))
    cold = np.flatnonzero((ground.max(axis=0) < NO_ICE_ABOVE) & (domain.land > 0))
    ground, rain = (
        np.broadcast_to(part[:, None, cold], (MONTHS, 1, cold.size)) for part in (ground, rain)
    )
    cover[0, cold] = ice_sheet(ground + _CELL_SPREAD[:, None], rain, rules).mean(axis=0)
    return cover


def relic_cover(state: State, ground: Array) -> Array:
    """A sheet's own height and whiteness keep it, as Greenland's do, where none could now begin."""
    return soft_step((_RELIC_C - ground.mean(axis=0)) / 3) * state.snowy


def sheet_height(domain: Domain, cover: Array) -> Array:
    """The km that ice adds to each cell's mean height."""
    if not domain.grows_ice:
        return np.zeros_like(domain.land)
    planet = domain.body.planet
    ground = cover[0] * domain.land, domain.bed_km
    return plastic_thickness(domain.cells.grid, *ground, planet.radius_km, planet.gravity_m_s2)
