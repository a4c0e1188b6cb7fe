"""Shaded relief in hypsometric tints."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.dataset import Dataset
from worldgen.render.colour import Ramp, inked, mix, palette
from worldgen.render.layers.cover import LandCover
from worldgen.render.layers.ground import Terrain, Topography, land_texture, outline, shaded, tidal
from worldgen.render.layers.layer import Layer, Look, Paint, Scale, Swatch
from worldgen.render.layers.waters import Waters
from worldgen.render.sampling.pixels import Pixels, Subset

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
WATER_LINE, LAKE = "#4f86b0", "#a9d3ec"
_ICE = Ramp({0: "#dfeaf1", 1500: "#ecf2f6", 3500: "#f8fafc"})
_ICE_SHADOW = palette("#55739c")
_PASTURE, _WOODS, _ROCK = palette("#c3d29a"), palette("#7fa877"), palette("#b9b4ac")
_WASHED_M = (2000, 150)  # pixels at which they begin to show, and show in full
_HEIGHTS = (0, 200, 500, 1000, 2000, 3000, 4000, 5000, 6000)
_DEPTHS = (-8000, -6000, -4000, -2000, -500, -100, 0)


def relief(world: Dataset, look: Look) -> Layer:
    ground, waters = Topography(world, look, crags=True), Waters(world, look)
    has_ice = "ice_sheet" in world and not look.closeup
    ice = land_texture(world, look, [world["ice_sheet"]]) if has_ice else None

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        colour = shaded(SEA(terrain.height), 0.4 * terrain.shade)
        ink = 0.5 * outline(terrain.inland, look.pen)
        if ashore := Subset(terrain.land > 0):
            wet, height = waters(pixels, terrain.land), ashore.of(terrain.height)
            shade = ashore.of(terrain.shade)
            tint, icy = LAND(height), np.zeros_like(height)
            if terrain.closeup:
                tint, icy = _with_cover(tint, terrain, ashore)
            elif ice:
                icy = smoothstep(ice(pixels, ashore)[0], 0.3, 0.7)
            land = shaded(tint, shade)
            if icy.any():
                white = mix(_ICE(height), _ICE_SHADOW, np.clip(0.08 - 1.1 * shade, 0, 1))
                land = mix(land, white, icy)
            fresh = palette(LAKE)
            if terrain.closeup:
                fresh = mix(fresh, ashore.of(colour), ashore.of(tidal(terrain.closeup)))
            land = mix(land, fresh, ashore.of(wet.lake))
            ashore.blend(colour, land, ashore.of(terrain.land))
            ink = np.maximum(ink, np.maximum(0.5 * outline(wet.in_lake, look.pen), 0.9 * wet.river))
            if icy.any():  # streams run under the ice
                ashore.put(ink, ashore.of(ink) * (1 - icy * ashore.of(wet.river > 0)))
        return Paint(inked(colour, palette(WATER_LINE), ink) if look.lines else colour)

    scales = [Scale("Sea floor (m)", SEA, _DEPTHS), Scale("Land (m)", LAND, _HEIGHTS)]
    keys = [Swatch("River", WATER_LINE, True), Swatch("Lake", LAKE), Swatch("Ice sheet", "#ecf2f6")]
    return Layer("Relief", paint, scales, keys)


def _with_cover(tint: Array, terrain: Terrain, ashore: Subset) -> tuple[Array, Array]:
    """Heights' tints with woods and rock washed over them at large scales, and the share of ice."""
    assert terrain.closeup
    ice = smoothstep(ashore.of(terrain.closeup.ice_cover), 0.3, 0.7)
    wash = float(smoothstep(np.log(terrain.closeup.pixel_m), *np.log(_WASHED_M)))
    if not wash:
        return tint, ice
    land = LandCover(terrain, ashore, month=None)
    grassy = ashore.of(land.near.plant_cover) * smoothstep(land.watered, 0.5, 0.9)
    tint = mix(tint, _PASTURE, 0.45 * wash * grassy)
    tint = mix(mix(tint, _WOODS, 0.55 * wash * land.wooded), _ROCK, 0.7 * wash * land.crags)
    return tint, mix(ice, land.snow, wash)
