"""Natural colour: soil, plants, snow, ice and water, as they look from above."""

from typing import Any

import numpy as np

from worldgen.compute.arrays import Array as Array
from worldgen.compute.curves import mix
from worldgen.dataset import Dataset as Dataset
from worldgen.raster.pixels import Pixels, Subset
from worldgen.render.colour import palette as palette
from worldgen.render.layers.layer import Layer, Look, MonthlyField, Paint
from worldgen.render.layers.satellite.close import CloseLand
from worldgen.render.layers.satellite.colours import PACK_ICE
from worldgen.render.layers.satellite.land import DistantLand
from worldgen.render.layers.satellite.sea import CloseSea, Sea
from worldgen.render.layers.waters import NATURAL, Waters
from worldgen.render.layers.waters import RiverStyle as RiverStyle
from worldgen.surface.base import Surface
from worldgen.surface.base import Terrain as Terrain
from worldgen.surface.grid import GridSurface
from worldgen.surface.zoomed import ZoomSurface

# From afar, noise stands in for what the cells hide. Close by, there is ground to paint.
_PAINTERS: dict[type[Surface], Any] = {
    GridSurface: (DistantLand, Sea),
    ZoomSurface: (CloseLand, CloseSea),
}


def satellite(surface: Surface, look: Look) -> Layer:
    return Satellite(surface, look, surface.world.field).layer(look.month)


class Satellite:
    """A world's views in any month. Painted on one block, they share all that lasts the year."""

    def __init__(self, surface: Surface, look: Look, field: MonthlyField) -> None:
        land, sea = _PAINTERS[type(surface)]
        self._ground, self._sea = surface.terrain(crags=True), sea(surface)
        self._waters, self._land = Waters(surface, look, NATURAL), land(surface, field)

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
                    # A river's mouth takes the sea's colour.
                    tint = self._sea.fresh_water(pixels, fresh)
                    tint = mix(tint, fresh.of(colour), fresh.of(wet.tidal) * lake)
                    soil[:, is_wet] = mix(under, tint, open_water)
                    fresh.put(water, fresh.of(water) + open_water)
                ashore.blend(colour, soil, ashore.of(terrain.land))
            return Paint(colour, water)

        return Layer("Satellite view", paint, natural=True)
