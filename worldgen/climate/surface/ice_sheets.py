"""Snow and ice sheets as the coarse model sees them."""

from dataclasses import replace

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

_WIDE_SEAS = 0.3, 0.6  # shares of the surface
_SUBLIMATION = 0.8  # as in `Downscaling`
_DRIFTING_SNOW = 1.0  # mm of water in an Earth month
_ENOUGH_SNOW = 1.5  # mm of water in an Earth month, which whiten half of ground that never thaws
_CELL_SPREAD = np.array([-3, -1, 1, 3], np.float32)  # K by which a cell's quarters differ from it
# Land starts under ice if, while bare, its mean and its warmest month are below these, in degC.
_RELIC_C, _RELIC_SUMMER_C = -12, 19


def snow_rules(domain: Domain, rules: Downscaling) -> Downscaling:
    """With the frost that wide seas bring to even the driest place, and the ice's loss to air."""
    drifting = _DRIFTING_SNOW * float(np.interp(domain.mean(domain.sea[None]), _WIDE_SEAS, (0, 1)))
    drifting *= 1 - domain.body.synchrony  # no storms carry it into a lasting night
    return replace(rules, drifting_snow=drifting, sublimation=_SUBLIMATION)


def snow_supply(domain: Domain, fit: Constants, ground: Array, rain: Array) -> Array:
    """From 0 where no snow falls to 1 where enough does to lie, `(1, cells)`.

    Where it never freezes, this says whether there is rain that would fall as snow.
    """
    colder = np.exp((ground.min(axis=0) - ground) / 10)
    fall = (rain * colder).sum(axis=0, keepdims=True) / colder.sum(axis=0)
    fall += snow_rules(domain, Downscaling()).drifting_snow
    return fall / (fall + _ENOUGH_SNOW + fit.snowfall_scale * domain.mean(rain))


def sheet_cover(domain: Domain, ground: Array, rain: Array, daily_range: Array) -> Array:
    """The share of each cell's land on which a year's snow outlasts its thaw, `(1, cells)`."""
    cover, rules = np.zeros_like(ground[:1]), snow_rules(domain, Downscaling())
    cold = np.flatnonzero((ground.max(axis=0) < NO_ICE_ABOVE) & (domain.land > 0))
    ground, rain = (
        np.broadcast_to(part[:, None, cold], (MONTHS, 1, cold.size)) for part in (ground, rain)
    )
    cover[0, cold] = ice_sheet(
        ground + _CELL_SPREAD[:, None], rain, rules, daily_range[:, cold]
    ).mean(axis=0)
    return cover


def relic_cover(state: State, ground: Array) -> Array:
    """A sheet's own height and whiteness keep it, as Greenland's do, where none could now begin."""
    colder = np.minimum(_RELIC_C - ground.mean(axis=0), _RELIC_SUMMER_C - ground.max(axis=0))
    return soft_step(colder / 1.5) * state.snow_supply


def sheet_height(domain: Domain, cover: Array) -> Array:
    """The km that ice adds to each cell's mean height."""
    if not domain.grows_ice:
        return np.zeros_like(domain.land)
    planet = domain.body.planet
    ground = cover[0] * domain.land, domain.bed_km
    return plastic_thickness(domain.cells.grid, *ground, planet.radius_km, planet.gravity_m_s2)
