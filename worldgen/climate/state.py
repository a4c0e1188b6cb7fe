"""All that one iteration of the model hands to the next."""

from typing import NamedTuple

import numpy as np

from worldgen.climate.air.vapour import COLDEST_C, HOTTEST_C
from worldgen.climate.domain import Domain
from worldgen.compute.arrays import Array

_FROZEN_C = -45
# A mild start, in degC by a place's sunlight over the planet's mean.
_MILD = (0.5, 0.7, 1, 1.25), (-14, 0, 16, 27)
_FIRST_HUMIDITY, _FIRST_CLOUD = 0.43, 0.3


class State(NamedTuple):
    """Fields are `(months, cells)`, or `(1, cells)` for the year. Air is reduced to sea level."""

    air: Array  # degC near the ground
    sea: Array  # degC; below freezing, it stands for the heat that its ice has given up
    aloft: Array  # degC of the free air
    land_warmth: Array  # K of the air just above land, over the cell's `air`
    humidity: Array  # the column's vapour, over what the free air could hold
    cloud: Array  # share of the sky under cloud that rains
    vapour_gradient: Array  # mm more of vapour that lie to the east
    pressure: Array  # m2/s2 of the lows and highs
    dryness: Array  # of the land in the year, from 0 for a swamp to 1 for a desert
    snow_supply: Array  # from 0 where no snow falls in the year to 1 where enough does to lie
    ice_sheet: Array  # share of the land
    daily_range: Array  # K on land, in the mean of the year
    frost_heat: Array  # W/m2 of latent heat that CO2 gives up as it freezes
    stream: Array  # m3/s: the stream function of the sea's gyres
    energy: Array  # the long waves of the free air's moist energy, as `LongWaves` holds them

    def ground(self, domain: Domain, lapse_rate: float) -> Array:
        """degC on the land, at its own height."""
        return self.air + self.land_warmth - lapse_rate * domain.height

    def bounded(self) -> "State":
        """With each share back in its range, after an extrapolation."""
        shares = ("cloud", "dryness", "snow_supply", "ice_sheet")
        kept = {name: np.clip(getattr(self, name), 0, 1) for name in shares}
        kept |= {name: np.maximum(getattr(self, name), 0) for name in ("humidity", "daily_range")}
        kept |= {
            name: np.clip(getattr(self, name), COLDEST_C, HOTTEST_C) for name in ("air", "sea")
        }
        return self._replace(**kept)

    def under_relaxed(self, last: "State", share: float) -> "State":
        """With the land's cover only part of the way on from `last`.

        White ground draws less snow, so a dry margin can swing between white and bare for ever.
        """
        covers = {name: getattr(last, name) for name in ("dryness", "snow_supply", "ice_sheet")}
        moved = {name: old + share * (getattr(self, name) - old) for name, old in covers.items()}
        return self._replace(**moved)


def first_state(domain: Domain, dry_c: float) -> State:
    """A mild planet or one that is all ice, or without water an even `dry_c`.

    `energy` is left for the model to fill.
    """
    months, year = np.ones_like(domain.sunlight), np.ones_like(domain.sunlight[:1])
    sunny = domain.sunlight.mean(axis=0) / domain.mean(domain.sunlight)
    warm = np.interp(sunny, *_MILD).astype(np.float32)
    air = months * (warm if domain.body.climate.start == "warm" else _FROZEN_C)
    wet = domain.wetness
    if not wet:
        air = months * dry_c
    return State(
        air=air,
        sea=air,
        aloft=air,
        land_warmth=0 * months,
        humidity=_FIRST_HUMIDITY * wet * months,
        cloud=_FIRST_CLOUD * wet * months,
        vapour_gradient=0 * months,
        pressure=0 * months,
        dryness=(1 - wet / 2) * year,
        snow_supply=wet * year,
        ice_sheet=0 * year,
        daily_range=0 * year,
        frost_heat=0 * (months if domain.body.has_frost else year),
        stream=0 * year,
        energy=np.empty(0),
    )
