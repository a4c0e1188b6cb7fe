"""Layers that chart one field: numbers on a colour scale, or classes in their own colours."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import kernel
from worldgen.core.fields import FIELDS, Field
from worldgen.dataset import Dataset, field_table, is_users
from worldgen.raster.classes import ClassTexture
from worldgen.raster.pixels import Pixels
from worldgen.raster.texture import coarsened, cube_texture, for_weights, mipmap_for
from worldgen.render.colour import blended, colour_code, inked, palette, rgb, to_bytes
from worldgen.render.layers.ground import outline_at, outline_reach
from worldgen.render.layers.layer import Layer, Look, Paint, Scale, Swatch
from worldgen.render.layers.palettes import class_colours, class_label, numbered_colours
from worldgen.render.layers.scales import fitted_scale, scale_of
from worldgen.render.layers.waters import Waters
from worldgen.sphere.grid import flat_input
from worldgen.sphere.resample import resample
from worldgen.surface.base import Surface, Terrain
from worldgen.surface.closeup import AT_SEA
from worldgen.surface.waters import has_seas, land_cells

PLAIN_SEA, PLAIN_LAND = "#dde9f1", "#d9d5cb"
INK = rgb("#1f2933")
_RIVER_INK, _LAKE = "#2a62a0", "#7fb4dc"
_LAND_ONLY = {
    *("koppen", "biome", "vegetation", "rock", "soil", "snow", "ice_sheet", "ice_thickness"),
    *("basin", "downstream", "drainage_area", "stream_order", "runoff", "discharge"),
    *("water_level", "lake_depth"),
}
# The layers that show waters: the colour of their lakes, and how dark their rivers are.
_WATERS = {"basin": (_LAKE, 0.95), "biome": (None, 0.6)}
_WATERS |= dict.fromkeys(("rock", "soil"), (PLAIN_SEA, 0.6))
_RARE_ROCKS = "anorthosite", "ice"  # a legend lists them only for a world that has them
_EXTREMES = "winter_temperature", "summer_temperature"
_FARTHEST_C, _OFF_THE_SCALE = 60, 0.3  # the share of such extremes that calls for another scale
_SMOOTH_GRID = 128  # a coarser field is splined to this, or its cells would show
# How much of the hillshade the land shows, how much of that its lit slopes do, and the coast's ink.
_LAND_RELIEF, _SUNNY_SIDE, _COAST_INK = np.array([0.55, 0.6, 0.62], np.float32)

Colours = Callable[[Pixels], Array]


def on_ground(colour: Array, terrain: Terrain, look: Look, sea_relief: float = 0.0) -> Array:
    """A chart's colours with a light hillshade and the coast, to show where they lie."""
    shade, land, inland = map(flat_input, (terrain.shade, terrain.land, terrain.inland))
    settings = np.array([sea_relief, outline_reach(look.pen) * look.lines], np.float32)
    result = np.empty(colour.shape, np.float32)
    _on_ground(flat_input(colour), shade, land, inland, settings, result.ravel())
    return result


@kernel
def _on_ground(
    colour: Array, shade: Array, land: Array, inland: Array, settings: Array, result: Array
) -> None:
    """Fill `result` from `colour`, both flat planes. The others have a value for each pixel."""
    sea_relief, reach, one = settings[0], settings[1], np.float32(1)
    for channel in range(3):
        first, ink = np.uint64(channel * shade.size), INK[channel, 0, 0]
        for i in range(np.uint64(shade.size)):
            relief = shade[i] * (sea_relief + (_LAND_RELIEF - sea_relief) * land[i])
            light = colour[first + i] * (one + min(relief, _SUNNY_SIDE * relief))
            cover = _COAST_INK * outline_at(inland[i], reach)
            result[first + i] = light + (ink - light) * cover * (one + one - cover)


def temperature(surface: Surface, look: Look) -> Layer:
    name = "temperature" if look.month else "annual_temperature"
    return field_layer(surface, look, name, "Temperature")


def precipitation(surface: Surface, look: Look) -> Layer:
    name = "precipitation" if look.month else "annual_precipitation"
    return field_layer(surface, look, name, "Precipitation")


def koppen(surface: Surface, look: Look) -> Layer:
    return field_layer(surface, look, "koppen", "Köppen climates")


def biomes(surface: Surface, look: Look) -> Layer:
    return field_layer(surface, look, "biome", "Biomes")


def basins(surface: Surface, look: Look) -> Layer:
    keys = [
        Swatch("One river's basin, in any colour", colour_code(to_bytes(numbered_colours()[:, 0]))),
        Swatch("Basins too small to show", PLAIN_LAND),
        Swatch("River", _RIVER_INK, True),
        Swatch("Lake", _LAKE),
    ]
    return replace(field_layer(surface, look, "basin", "Drainage basins"), swatches=keys)


def rock(surface: Surface, look: Look) -> Layer:
    return field_layer(surface, look, "rock")


def soil(surface: Surface, look: Look) -> Layer:
    return field_layer(surface, look, "soil")


def field_layer(surface: Surface, look: Look, name: str, title: str | None = None) -> Layer:
    """Any field that covers the planet."""
    world = surface.world
    field, values = field_table(world)[name], _values(world, name, look.month)
    title = title or name.replace("_", " ").capitalize()
    is_ours = not is_users(world, name)
    on_land, at_sea = is_ours and name in _LAND_ONLY, name in AT_SEA
    shown = land_cells(world) == on_land if on_land or at_sea else None
    scales, swatches = [], []
    if field.is_numeric or name == "stream_order":
        scales = [_scale(world, field, title, values)]
    if field.is_numeric:
        colours = number_colours(values, scales[0], look, shown)
    else:
        values = values.astype(np.int32) if shown is None else np.where(shown, values, np.int32(-1))
        if field.classes:
            table = palette(*class_colours(field).values())
            swatches = _swatches(world, field, values, on_land)
        elif scales:
            table = scales[0].ramp(np.arange(256))
        else:
            values, table = _numbered(values, look, 60 if name == "basin" else 0)
        colours = ClassTexture(values, table, look.filter)
    if is_ours and name in surface.own_fields:
        colours = _own_colours(surface, look, name, scales[0] if field.is_numeric else table)
    ground = surface.terrain()
    waters = Waters(surface, look) if is_ours and name in _WATERS else None

    def paint(pixels: Pixels) -> Paint:
        terrain, colour = ground(pixels), colours(pixels)
        if on_land:
            colour = blended(colour, rgb(PLAIN_SEA), 1 - terrain.land)
        if at_sea:
            colour = blended(colour, rgb(PLAIN_LAND), terrain.land)
        if waters:
            wet, (lakes, river_ink) = waters(pixels, terrain.land), _WATERS[name]
            if lakes:
                colour = blended(colour, rgb(lakes), wet.lake)
            if look.lines:
                colour = inked(colour, rgb(_RIVER_INK), river_ink * wet.river)
        return Paint(on_ground(colour, terrain, look))

    return Layer(title, paint, scales, swatches)


def _scale(world: Dataset, field: Field, title: str, values: Array) -> Scale:
    """Ours have fixed scales, but for the temperatures of a world that lies far off theirs."""
    if is_users(world, field.name) or field.name not in FIELDS:
        return fitted_scale(field, title, values)
    if field.unit == "degC" and all(name in world for name in _EXTREMES):
        # Judged by the whole year, so that all its months share one scale.
        coldest, warmest = (world[name] for name in _EXTREMES)
        swing = world["daily_range"] / 2 if "daily_range" in world else 0
        year = np.stack([coldest - swing, warmest + swing])
        if np.mean(abs(year) > _FARTHEST_C) > _OFF_THE_SCALE:
            return fitted_scale(field, title, year)
    return scale_of(field, title)


def _swatches(world: Dataset, field: Field, values: Array, on_land: bool) -> list[Swatch]:
    rare = _RARE_ROCKS if has_seas(world) else field.classes

    def is_listed(number: int, kind: str) -> bool:
        return not on_land or (kind != "sea" and (kind not in rare or number in values))

    listed = (pair for k, pair in enumerate(class_colours(field).items()) if is_listed(k, pair[0]))
    return [Swatch(class_label(field.name, kind), code) for kind, code in listed]


def _own_colours(surface: Surface, look: Look, name: str, key: Scale | Array) -> Colours:
    """A field that the surface works out for each pixel, on a scale or in a table of colours."""
    month = look.month if field_table(surface.world)[name].dims[0] == "month" else None

    def colours(pixels: Pixels) -> Array:
        values = surface.under(pixels).field(name, month)
        return (
            _with_contours(values, key, pixels, look) if isinstance(key, Scale) else key[:, values]
        )

    return colours


def _numbered(numbers: Array, look: Look, least_pixels: int) -> tuple[Array, Array]:
    """Indices into a table of colours. Regions too small to make out share a plain one."""
    table, cell = numbered_colours(), np.pi / 2 / numbers.shape[-1]
    pixels = np.bincount(numbers.ravel() + 1) * (cell / look.pixel) ** 2
    indices = np.where(
        pixels < least_pixels, table.shape[1], np.arange(-1, pixels.size - 1) % table.shape[1]
    )
    indices[0] = -1
    return indices[numbers + 1], np.hstack([table, palette(PLAIN_LAND)])


def number_colours(values: Array, scale: Scale, look: Look, shown: Array | None = None) -> Colours:
    """Numbers are filtered before they are coloured, so every colour is one on the scale."""
    if values.shape[-1] < _SMOOTH_GRID and shown is None and look.filter == "auto":
        values = resample(values, _SMOOTH_GRID)
    n = mipmap_for(values.shape[-1], look.pixel, look.filter)
    if shown is None:
        texture = cube_texture(coarsened(values, n), filter=look.filter)
        return lambda pixels: _with_contours(texture(pixels)[0], scale, pixels, look)
    sums = cube_texture(
        coarsened(values * shown, n), coarsened(shown, n), filter=for_weights(look.filter)
    )

    def colours(pixels: Pixels) -> Array:
        total, weight = sums(pixels)
        return scale.ramp(total / np.maximum(weight, 1e-6))

    return colours


def _with_contours(values: Array, scale: Scale, pixels: Pixels, look: Look) -> Array:
    if not scale.contours:
        return scale.ramp(values)
    steps = values / scale.contours
    across, down = pixels.steps(steps)
    per_pixel = np.sqrt(across * across + down * down) + 1e-6
    line = np.clip(0.5 + look.pen / 2 - abs(steps - np.rint(steps)) / per_pixel, 0, 1)
    # They fade where they crowd together, and where a field is level right on one.
    line *= smoothstep(per_pixel, 0.2, 0.05) * (per_pixel > 1e-4)
    return scale.ramp(values) * (1 - 0.28 * line)


def _values(world: Dataset, name: str, month: int | None) -> Array:
    dims = field_table(world)[name].dims
    if dims[0] != "month":
        return world[name]
    if not field_table(world)[name].stored:
        return world.field(name, month)
    return world[name].mean(axis=0) if month is None else world[name][month - 1]
