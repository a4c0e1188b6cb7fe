"""Where people live, who rules them, and what the land yields."""

from collections.abc import Callable

import numpy as np

from worldgen.compute.arrays import Array, Points
from worldgen.compute.curves import mix, smoothstep
from worldgen.people.deposits import MINERALS, workable_deposits
from worldgen.people.food import food_of, population_density, seasons_of
from worldgen.people.geography import geography_of
from worldgen.people.society import people_of
from worldgen.raster.pixels import Pixels
from worldgen.raster.texture import cube_texture
from worldgen.render.colour import Ramp, inked, palette, rgb
from worldgen.render.layers.charts import INK, PLAIN_SEA, Colours, number_colours, on_ground
from worldgen.render.layers.layer import Layer, Look, Paint, Scale, Swatch
from worldgen.render.layers.waters import Waters
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import cross, length
from worldgen.surface.base import Surface

_REALMS = ("#e9b7a8", "#efd98f", "#b5d29b", "#c9b6dc", "#f0bf88", "#9fcfc0", "#e4b3cd")
_UNCLAIMED, _BORDER, _SEA, _WATER_LINE = "#e8e4da", "#4d3a45", "#c6deee", "#4f86b0"
_DENSITY = {
    0: "#f4f2ea",
    0.3: "#f6edcb",
    1: "#f8df9c",
    3: "#f6bf6a",
    10: "#e98a47",
    30: "#c4443a",
    100: "#6d1740",
}
_LAND_USE = {
    "Waste": "#ece7dc",
    "Pasture": "#dfd7a6",
    "Farmland": "#9cc286",
    "Irrigated": "#4fa79a",
}
_MINERAL_COLOURS = (
    *("#a3271f", "#e8792b", "#2aa7c9", "#ffd400", "#c9ced6", "#4a5fa5"),
    *("#1c1c1c", "#ffffff", "#c026c9", "#f5b5c8", "#a8d60c"),
)


def political(surface: Surface, look: Look) -> Layer:
    realms = people_of(surface.world, look.places).realms
    table = palette(*(_REALMS[realm.colour] for realm in realms.all), _UNCLAIMED)
    shows_provinces = look.pixel * surface.world.radius_km < 8 * look.pen

    def colours(pixels: Pixels) -> Array:
        labels, lead = realms.vote(pixels.points)
        colour, inside = table[:, labels], _pixels_from_border(labels, lead)
        # A ribbon of deeper colour runs inside each border.
        ribbon = smoothstep(inside, 7 * look.pen, 2 * look.pen) * (labels >= 0)
        colour = colour * mix(1, colour * 0.9, 0.75 * ribbon)
        ink = np.clip(0.5 + 0.55 * look.pen - inside, 0, 1) * 0.85
        if shows_provinces:
            within = _pixels_from_border(*realms.vote(pixels.points, provinces=True))
            ink = np.maximum(ink, 0.33 * np.clip(0.5 + 0.45 * look.pen - within, 0, 1))
        return inked(colour, rgb(_BORDER), ink)

    keys = [Swatch("Border", _BORDER, True), Swatch("Unclaimed", _UNCLAIMED)]
    return Layer("Realms", _over_land(surface, look, colours, _SEA), swatches=keys)


def _pixels_from_border(labels: Array, lead: Array) -> Array:
    """The lead falls to zero at a border. Its slope is measured as if it went on through zero."""
    slopes = []
    for axis in (0, 1):
        ahead = np.roll(lead, -1, axis) * np.where(np.roll(labels, -1, axis) == labels, 1, -1)
        behind = np.roll(lead, 1, axis) * np.where(np.roll(labels, 1, axis) == labels, 1, -1)
        slopes.append((ahead - behind) / 2)
    return lead / (np.hypot(*slopes) + 1e-6)


def population(surface: Surface, look: Look) -> Layer:
    world = surface.world
    scale = Scale("People in a km²", Ramp(_DENSITY), tuple(_DENSITY))
    is_dry = geography_of(world).is_dry.reshape(world["elevation"].shape)
    colours = number_colours(population_density(world), scale, look, is_dry)
    return Layer("Population", _over_land(surface, look, colours), [scale])


def resources(surface: Surface, look: Look) -> Layer:
    world, land = surface.world, geography_of(surface.world)
    food = food_of(land, seasons_of(land))
    light = palette(_LAND_USE["Waste"]).repeat(land.dry_cells.size, axis=1)
    is_lived_in = population_density(world).ravel()[land.dry_cells] > 0
    for name, fed, most in (
        ("Pasture", food.herds, 0.5),
        ("Farmland", food.rain_fed, 22),
        ("Irrigated", food.irrigated, 25),
    ):
        light = mix(light, palette(_LAND_USE[name]), np.tanh(fed / most) * is_lived_in)
    sums = (land.on_grid(part.astype(np.float32)) for part in (*light, np.ones_like(light[0])))
    texture = cube_texture(*(part.reshape(land.grid.shape) for part in sums), filter="bilinear")
    ground = _over_land(
        surface, look, lambda at: (found := texture(at))[:3] / np.maximum(found[3], 1e-6)
    )

    deposits, number = workable_deposits(world), np.zeros(land.grid.size + 1, int)
    number[deposits.cells] = np.arange(deposits.cells.size)
    nearest = number[
        distance_transform(
            land.grid, np.isin(np.arange(land.grid.size), deposits.cells)
        ).source.ravel()
    ]
    fills = palette(*_MINERAL_COLOURS)[:, deposits.minerals]
    grown = float(np.interp(look.pixel * world.radius_km, (1, 20), (2.2, 1)))
    radii = look.pen * grown * (2.0 + 2.2 * deposits.richness)

    def paint(pixels: Pixels) -> Paint:
        colour = ground(pixels).colour
        if deposits.cells.size:
            which = nearest[land.grid.cells_of(pixels.points)]
            inside = radii[which] - _pixels_to(pixels, deposits.points[:, which])
            colour = mix(colour, INK, np.clip(inside + 1.2, 0, 1))
            colour = mix(colour, fills[:, which], np.clip(inside + 0.3, 0, 1))
        return Paint(colour.astype(np.float32))

    keys = {**_LAND_USE, **dict(zip(map(str.capitalize, MINERALS), _MINERAL_COLOURS, strict=True))}
    return Layer("Resources", paint, swatches=[Swatch(*key) for key in keys.items()])


def _pixels_to(pixels: Pixels, points: Points) -> Array:
    """From each pixel to a point near it, so that a disc is round on any projection."""
    offset, across, down = points - pixels.points, pixels.across, pixels.down
    area = length(cross(across, down)) + 1e-30
    return np.hypot(length(cross(offset, down)), length(cross(offset, across))) / area


def _over_land(
    surface: Surface, look: Look, colours: Colours, sea: str = PLAIN_SEA
) -> Callable[[Pixels], Paint]:
    ground, waters = surface.terrain(), Waters(surface, look)

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        wet = waters(pixels, terrain.land)
        colour = mix(rgb(sea), colours(pixels), terrain.land * (1 - wet.lake))
        if look.lines:
            colour = inked(colour, rgb(_WATER_LINE), 0.75 * wet.river)
        return Paint(on_ground(colour.astype(np.float32), terrain, look))

    return paint
