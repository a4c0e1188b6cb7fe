"""Natural colour: soil, plants, snow, ice and water, as they look from above."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.render.colour import mix, palette
from worldgen.render.layers.ground import Terrain, Topography, tidal
from worldgen.render.layers.layer import Layer, Look, MonthlyField, Paint
from worldgen.render.layers.satellite.close import CloseLand
from worldgen.render.layers.satellite.colours import PACK_ICE
from worldgen.render.layers.satellite.land import DistantLand
from worldgen.render.layers.satellite.sea import Sea
from worldgen.render.layers.waters import RiverStyle, Waters
from worldgen.render.sampling.pixels import Pixels, Subset

_FRESH_WATER, _SHALLOWS = palette("#12344c"), palette("#4d7f86")
_CLEAR_M = 6  # how far down a lake's or a river's bed shows


def natural_waters(world: Dataset, look: Look) -> Waters:
    """Fewer and finer rivers than a chart draws."""
    return Waters(world, look, RiverStyle(width=0.6, flow=6, is_true=True))


def satellite(world: Dataset, look: Look) -> Layer:
    return Satellite(world, look, world.field).layer(look.month)


class Satellite:
    """A world's views in any month. Painted on one block, they share all that lasts the year."""

    def __init__(self, world: Dataset, look: Look, field: MonthlyField) -> None:
        self._ground, self._sea = Topography(world, look, crags=True), Sea(world, look)
        self._waters = natural_waters(world, look)
        self._land = CloseLand(world) if look.closeup else DistantLand(world, look, field)

    def layer(self, month: int | None) -> Layer:
        """Without a month, every place is shown in its own summer."""
        sea, land = self._sea.in_month(month), self._land.in_month(month)

        def paint(pixels: Pixels) -> Paint:
            terrain = self._ground(pixels)
            colour, water = sea(pixels, terrain)
            if ashore := Subset(terrain.land > 0):
                soil, frost = land(pixels, terrain, ashore)
                wet = self._waters(pixels, terrain.land)
                if (is_wet := ashore.of(wet.lake + wet.river) > 0).any():
                    fresh, frost = ashore.where(is_wet), frost[is_wet]
                    lake = fresh.of(wet.lake)
                    open_water = np.maximum(lake, 0.8 * fresh.of(wet.river)) * (1 - frost)
                    under = mix(soil[:, is_wet], PACK_ICE, lake * frost)
                    soil[:, is_wet] = mix(
                        under, _fresh_water(terrain, fresh, lake, colour), open_water
                    )
                    fresh.put(water, fresh.of(water) + open_water)
                ashore.blend(colour, soil, ashore.of(terrain.land))
            return Paint(colour, water)

        return Layer("Satellite view", paint, natural=True)


def _fresh_water(terrain: Terrain, fresh: Subset, lake: Array, sea: Array) -> Array:
    """Its colour. From close by its bed shows, and a river's mouth takes that of the `sea`."""
    if not (near := terrain.closeup):
        return _FRESH_WATER
    depth = fresh.of(near.surface.water_level) - fresh.of(near.surface.height)
    colour = mix(_FRESH_WATER, _SHALLOWS, np.exp(-depth / _CLEAR_M))
    return mix(colour, fresh.of(sea), fresh.of(tidal(near)) * lake)
