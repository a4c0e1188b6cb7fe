"""The free air, which carries heat around the planet: its own, and that of its vapour.

It mixes moist static energy down the gradient, in flux form, so it makes and loses none. Its jets
leave it only the longest waves, which are solved directly along circles of latitude.
"""

import numpy as np

from worldgen.climate.air.belts import hadley_edge
from worldgen.climate.air.vapour import MoistEnergy
from worldgen.climate.body import Body
from worldgen.climate.constants import Constants
from worldgen.climate.domain import Domain
from worldgen.climate.numerics.long_waves import WAVENUMBERS, long_waves_of
from worldgen.compute.arrays import Array

# Eddies are as wide as the spin lets them be. Mixing falls as these powers of the equator's speed.
_SLOW_SPIN_POWER, _FAST_SPIN_POWER = 1.2, 0.7
_SUPERROTATION = 15  # W/m2/K that the equator's jet carries a radian to the east
_WIDEST_EDDIES = 30  # times Earth's mixing, when they fill the planet


class FreeAir:
    def __init__(self, domain: Domain, fit: Constants) -> None:
        body, self._rings = domain.body, domain.rings
        self.waves = long_waves_of(domain.cells.grid.n)
        self.moist = MoistEnergy(body, domain.wetness)
        # Thin air holds less heat, but blows faster.
        scale = body.air_mass**fit.mixing_mass_power * body.air_coupling / body.size
        reach = _eddy_reach(body)
        tropics = np.exp(-((self._rings.edges / hadley_edge(body, fit)) ** 2))
        calm = (fit.aloft_mixing - fit.tropical_mixing) * tropics
        self._mixing = scale * (fit.aloft_mixing * reach - calm * min(reach, 1))
        along = WAVENUMBERS / self._rings.cos
        # Jets blow beyond the Hadley cells, but a standing sun drives one along the equator.
        tropics = (tropics[1:] + tropics[:-1]) / 2
        drift = body.blend(fit.jet_drift * (1 - tropics), _SUPERROTATION * tropics**4)
        zonal = body.blend(fit.jet_mixing, fit.day_night_mixing)
        self._jets = scale * (zonal * along**2 + 1j * body.east * drift * WAVENUMBERS)

    def energy_of(self, aloft: Array) -> Array:
        """The long waves nearest to the energy of air that is this warm."""
        waves = self.waves
        return waves.of(self.moist.of(aloft)) / waves.along_rings(np.ones_like(aloft))

    def temperature(self, energy: Array) -> tuple[Array, Array]:
        """degC on the cells, and how much it rises with the energy."""
        return self.moist.temperature(self.waves.on_cells(energy))

    def step(self, energy: Array, heating: Array, damping: Array) -> Array:
        """The change of `energy` after which transport carries off what is left of `heating`.

        All are long waves. The heating falls by `damping` for each K of the change.
        """
        source = damping * energy + heating
        return self._rings.solve(source, damping + self._jets, self._mixing) - energy


def _eddy_reach(body: Body) -> float:
    speed = body.equator_speed
    if speed > 1:
        return speed**-_FAST_SPIN_POWER
    return (_WIDEST_EDDIES + 1) / (_WIDEST_EDDIES * speed**_SLOW_SPIN_POWER + 1)
