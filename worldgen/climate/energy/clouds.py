"""Cloud's cover and its albedo: where it rains, in low sheets, and under a slow sun."""

import math

import numpy as np

from worldgen.climate.air.vapour import saturation
from worldgen.climate.body import EARTH_SOLAR_CONSTANT
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.energy.albedo import redness
from worldgen.climate.state import State
from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep, soft_step

_STORM_CLOUD_BY_TILT = (30, 70), (1, 0.3)  # degrees, and shares of Earth's
_STORM_CLOUD_ON_LAND = 0.33  # of that at sea
_DECK_VAPOUR = 30  # mm that the air can hold, at which the deck has its stated depth
_HALF_DECK_COVER = 0.2  # the cover of rain cloud at which the deck under the sun has half its depth
_DEEPEST_AIR = 10  # times Earth's mass: the most in the 3-D runs that the deck is fitted to
_NO_DECK = 1e-6  # of the cloud gathers under a sun as fast as Earth's


def thinning(domain: Domain, fit: Constants, state: State) -> float:
    """From 0 to 1 as a planet grows hot: steamy air is stable near the ground, and loses cloud."""
    excess = np.array(domain.mean(state.aloft) - fit.thinning_from)
    return float(smoothstep(excess, 0, fit.thinning_over))


def low_cloud(domain: Domain, state: State, storms: Array) -> Array:
    """Stratus under storms, and stratocumulus over mild seas that are cooler than the air aloft."""
    trapped = soft_step((state.aloft - state.sea - 1) / 2) * soft_step(state.sea / 5 - 2)
    # On a planet tipped far over, the sunlit half is the warm one, and has few storms.
    storms = storms * float(np.interp(domain.body.planet.obliquity_deg, *_STORM_CLOUD_BY_TILT))
    on_land = _STORM_CLOUD_ON_LAND * domain.wetness * storms
    return domain.sea * (storms + (1 - storms) * trapped) + domain.land * on_land


def cloud_albedo(domain: Domain, fit: Constants, state: State, low: Array) -> Array:
    """Of all cloud together, as the sunlight meets it."""
    hot, body = thinning(domain, fit, state), domain.body
    raining = body.blend(fit.cloud_albedo, fit.standing_cloud_albedo) * state.cloud
    usual = (1 - (1 - raining) * (1 - fit.low_cloud_albedo * low)) * (1 - fit.thinning_share * hot)
    deck = _deck_depth(domain, fit, state)
    # Droplets absorb in the infrared, so cloud is darker under a red star.
    usual *= math.exp(-fit.cloud_absorption * redness(body))
    deck *= math.exp(-fit.deck_absorption * redness(body))
    return 1 - (1 - usual) / (1 + deck)


def _deck_depth(domain: Domain, fit: Constants, state: State) -> Array:
    """The scaled optical depth of the cloud that gathers under a slow sun.

    Where the air keeps up with the sun, it rises under it, and a stronger sun builds thicker cloud
    (Yang, Cowan and Abbot 2013). The jets of a fast spin sweep that cloud away, and deep air
    holds more of it.
    """
    body = domain.body
    gathered = body.long_day / (1 + (body.equator_speed / fit.deck_speed) ** fit.deck_sweeping)
    if gathered < _NO_DECK:
        return np.zeros(1, np.float32)
    overhead = domain.light.sun_height * (body.planet.solar_constant_w_m2 / EARTH_SOLAR_CONSTANT)
    damp = float(saturation(np.array(domain.mean(state.aloft)))) / _DECK_VAPOUR
    damp = fit.fullest_deck * damp / (fit.fullest_deck - 1 + damp)
    moving, standing = (
        fit.moving_deck * damp**fit.moving_dampness,
        fit.standing_deck * damp**fit.standing_dampness,
    )
    depth = gathered * float(body.blend(moving, standing))
    depth *= min(body.air_mass, _DEEPEST_AIR) ** fit.deck_mass_power
    return depth * overhead**fit.deck_power * state.cloud / (state.cloud + _HALF_DECK_COVER)
