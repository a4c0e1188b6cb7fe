"""Shaded relief in hypsometric tints."""

import numpy as np

from worldgen.compute.curves import mix, smoothstep
from worldgen.dataset import Dataset
from worldgen.raster.pixels import Pixels, Subset
from worldgen.render.colour import Ramp, blended, inked, palette
from worldgen.render.layers.ground import outline, shaded
from worldgen.render.layers.layer import Layer, Look, Paint, Scale, Swatch
from worldgen.render.layers.waters import Waters
from worldgen.surface.base import Surface
from worldgen.surface.waters import has_seas

LAND = Ramp(
    {
        0: "#86ab84",
        150: "#9aba8d",
        400: "#bcca9c",
        800: "#dad6a8",
        1400: "#dcc596",
        2200: "#c8a782",
        3200: "#b8997f",
        4200: "#c2b2a6",
        5200: "#dfdad6",
        6500: "#fbfbfb",
    }
)
SEA = Ramp(
    {
        0: "#c9e4ef",
        -130: "#b9dbec",
        -500: "#a5cee6",
        -2000: "#8fbfde",
        -3500: "#79aed5",
        -5000: "#6399c7",
        -6500: "#4e83b6",
        -9000: "#335f96",
    }
)
_DRY = "#54506e", "#8b8296", "#cdb9a0", "#c08a5e", "#e6d5c3", "#fbfbfb"  # from low to high
_STEPS_M = 50, 100, 200, 500, 1000, 2000, 3000, 5000, 10_000, 20_000
WATER_LINE, LAKE = "#4f86b0", "#a9d3ec"
_ICE = Ramp({0: "#dfeaf1", 1500: "#ecf2f6", 3500: "#f8fafc"})
_ICE_SHADOW = palette("#55739c")
_HEIGHTS = (0, 200, 500, 1000, 2000, 3000, 4000, 5000, 6000)
_DEPTHS = (-8000, -6000, -4000, -2000, -500, -100, 0)


def _dry_scale(world: Dataset) -> Scale:
    """Round heights that span nearly all of a planet with no sea, whose 0 m is only a datum."""
    low, high = np.percentile(world["elevation"].ravel()[::7], (0.2, 99.8))
    step = next(step for step in _STEPS_M if 7 * step >= high - low or step == _STEPS_M[-1])
    ticks = step * np.arange(low // step, high // step + 2)
    stops = np.linspace(ticks[0], ticks[-1], len(_DRY)).tolist()
    return Scale("Height (m)", Ramp(dict(zip(stops, _DRY, strict=True))), tuple(ticks.tolist()))


def relief(surface: Surface, look: Look) -> Layer:
    ground, waters = surface.terrain(crags=True), Waters(surface, look)
    ice, dry = surface.ice_cover(), None if has_seas(surface.world) else _dry_scale(surface.world)
    tints = dry.ramp if dry else LAND

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        colour = shaded(SEA(terrain.height), 0.4 * terrain.shade)
        ink = 0.5 * outline(terrain.inland, look.pen)
        if ashore := Subset(terrain.land > 0):
            wet, height = waters(pixels, terrain.land), ashore.of(terrain.height)
            shade = ashore.of(terrain.shade)
            land, icy = shaded(tints(height), shade), smoothstep(ice(pixels, ashore), 0.3, 0.7)
            if icy.any():
                white = blended(_ICE(height), _ICE_SHADOW, np.clip(0.08 - 1.1 * shade, 0, 1))
                land = blended(land, white, icy)
            if (in_lake := ashore.of(wet.lake) > 0).any():
                lakes = ashore.where(in_lake)
                fresh = mix(palette(LAKE), lakes.of(colour), lakes.of(wet.tidal))
                land[:, in_lake] = mix(land[:, in_lake], fresh, lakes.of(wet.lake))
            ashore.blend(colour, land, ashore.of(terrain.land))
            ink = np.maximum(ink, np.maximum(0.5 * outline(wet.in_lake, look.pen), 0.9 * wet.river))
            if icy.any():  # streams run under the ice
                ashore.put(ink, ashore.of(ink) * (1 - icy * ashore.of(wet.river > 0)))
        return Paint(inked(colour, palette(WATER_LINE), ink) if look.lines else colour)

    if dry:
        return Layer("Relief", paint, [dry])
    scales = [Scale("Sea floor (m)", SEA, _DEPTHS), Scale("Land (m)", LAND, _HEIGHTS)]
    keys = [Swatch("River", WATER_LINE, True), Swatch("Lake", LAKE), Swatch("Ice sheet", "#ecf2f6")]
    return Layer("Relief", paint, scales, keys)
