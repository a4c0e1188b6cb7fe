"""Natural colour: soil, plants, snow, ice and water, as they look from above."""

from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Indices, PointValues
from worldgen.compute.curves import mix
from worldgen.raster.pixels import Pixels
from worldgen.render.layers.layer import Layer, Look, Paint
from worldgen.render.layers.satellite.barren import BarrenSatellite
from worldgen.render.layers.satellite.colours import PACK_ICE
from worldgen.render.layers.satellite.land import LandPainter
from worldgen.render.layers.satellite.sea import CloseSea, Sea
from worldgen.render.layers.waters import NATURAL, Waters
from worldgen.surface.barren import is_barren
from worldgen.surface.base import Surface
from worldgen.surface.grid import GridSurface
from worldgen.surface.materials import cover_of
from worldgen.surface.materials.cover import MonthlyField
from worldgen.surface.zoomed import ZoomSurface

_SEAS: dict[type[Surface], Any] = {GridSurface: Sea, ZoomSurface: CloseSea}


class _Waters(NamedTuple):
    """The pixels that show a lake or a river, with the shares of each that are water."""

    among_land: Indices
    lake: PointValues
    share: PointValues
    tidal: PointValues


def satellite(surface: Surface, look: Look) -> Layer:
    return satellite_views(surface, look, surface.world.field).layer(look.month)


def satellite_views(
    surface: Surface, look: Look, field: MonthlyField
) -> "Satellite | BarrenSatellite":
    return (BarrenSatellite if is_barren(surface.world) else Satellite)(surface, look, field)


class Satellite:
    """A world's views in any month. Painted on one block, they share all that lasts the year."""

    def __init__(self, surface: Surface, look: Look, field: MonthlyField) -> None:
        self._cover, self._waters = cover_of(surface, field), Waters(surface, look, NATURAL)
        self._land, self._sea = LandPainter(self._cover), _SEAS[type(surface)](surface)

    def layer(self, month: int | None) -> Layer:
        """Without a month, every place is shown in its own summer."""
        sea, land = self._sea.in_month(month), self._land.in_month(month)

        def paint(pixels: Pixels) -> Paint:
            terrain = self._cover.terrain(pixels)
            colour, water = sea(pixels, terrain)
            if ashore := self._cover.ashore(pixels):
                soil, frost = land(pixels)
                wet = pixels.once(self, self._inland_waters)
                if wet.among_land.size:
                    fresh, frost = ashore.where(wet.among_land), frost[wet.among_land]
                    open_water = wet.share * (1 - frost)
                    under = mix(soil[:, wet.among_land], PACK_ICE, wet.lake * frost)
                    # A river's mouth takes the sea's colour.
                    tint = mix(self._sea.fresh_water(pixels, fresh), fresh.of(colour), wet.tidal)
                    soil[:, wet.among_land] = mix(under, tint, open_water)
                    fresh.put(water, fresh.of(water) + open_water)
                ashore.blend(colour, soil, ashore.of(terrain.land))
            return Paint(colour, water)

        return Layer("Satellite view", paint, natural=True)

    def _inland_waters(self, pixels: Pixels) -> _Waters:
        ashore, wet = (
            self._cover.ashore(pixels),
            self._waters(pixels, self._cover.terrain(pixels).land),
        )
        among_land = np.flatnonzero(ashore.of(wet.lake + wet.river > 0))
        lake, river, tidal = map(ashore.where(among_land).of, (wet.lake, wet.river, wet.tidal))
        return _Waters(among_land, lake, np.maximum(lake, 0.8 * river), tidal * lake)
