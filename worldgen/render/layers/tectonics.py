"""Plates with their boundaries and their motion, and the age of the crust."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix
from worldgen.core.fields import FIELDS
from worldgen.dataset import Dataset
from worldgen.raster.classes import ClassTexture
from worldgen.raster.pixels import Pixels
from worldgen.raster.texture import coarsened, cube_texture, mipmap_for
from worldgen.render.cartography.borders import borders
from worldgen.render.cartography.streamlines import Ink, arrowheads, scattered
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.colour import blended, inked, rgb
from worldgen.render.layers.charts import INK, PLAIN_LAND, number_colours, on_ground
from worldgen.render.layers.layer import Layer, Look, Paint, Swatch
from worldgen.render.layers.palettes import CLASS_COLOURS, numbered_colours
from worldgen.render.layers.scales import scale_of
from worldgen.sphere.geometry import cross, length, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.base import Surface
from worldgen.surface.shore import shore_level

_ARROW_SPACING, _ARROW_LENGTH = 58, 22  # in pens; the length is that of 5 cm a year
_FIVE_CM_A_YEAR = 50  # km/Myr
_DARK = "#1f2933"
_BOUNDARY = Swatch("Plate boundary", _DARK, True)


def plates(surface: Surface, look: Look) -> Layer:
    world = surface.world
    plate, table = world["plate"], numbered_colours()
    ground, colours = (
        surface.terrain(),
        ClassTexture(plate % table.shape[1], table, look.filter),
    )
    edges = borders(plate)
    if "boundary" in world:
        lines = {Swatch("Motion: longer is faster", _DARK, True): _arrows(world, look)}
        kinds = world["boundary"].reshape(-1)[edges.cells].max(axis=0)
        for kind, (name, code) in list(enumerate(CLASS_COLOURS["boundary"].items()))[1:]:
            starts, ends = edges.starts[:, kinds == kind], edges.ends[:, kinds == kind]
            key = Swatch(f"{name.capitalize()} boundary", code, True)
            lines[key] = Strokes(starts, ends, 2.6 * look.pen)
    else:  # a snapshot of the drift
        lines = {_BOUNDARY: Strokes(edges.starts, edges.ends, 1.6 * look.pen)}

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        # The sea is paler than its plate's colour, and the land darker.
        colour = colours(pixels) * mix(0.7, 0.85, terrain.land) + 0.3 * (1 - terrain.land)
        colour = on_ground(colour, terrain, look, sea_relief=0.25)
        for key, line in lines.items():
            colour = inked(colour, rgb(key.colour), line(pixels))
        return Paint(colour)

    return Layer("Plates", paint, swatches=list(lines))


def crust_age(surface: Surface, look: Look) -> Layer:
    """The sea floor's age. Continents are far older, and are left plain."""
    world = surface.world
    scale = scale_of(FIELDS["crust_age"], "Age of the oceanic crust")
    oceanic, n = world["crust"] == 0, mipmap_for(world.resolution, look.pixel, look.filter)
    ground, ages = surface.terrain(), number_colours(world["crust_age"], scale, look, oceanic)
    level = coarsened(shore_level(np.where(oceanic, np.float32(-80), np.float32(80))), n)
    continent, edges = cube_texture(level, filter=look.filter), borders(world["plate"])
    lines = Strokes(edges.starts, edges.ends, 1.2 * look.pen)

    def paint(pixels: Pixels) -> Paint:
        terrain = ground(pixels)
        plain = blended(0.72 * rgb(PLAIN_LAND), rgb(PLAIN_LAND), terrain.land)
        colour = blended(ages(pixels), plain, pixels.inside(continent(pixels)[0]))
        return Paint(inked(on_ground(colour, terrain, look, sea_relief=0.3), INK, lines(pixels)))

    keys = [Swatch("Continental crust", PLAIN_LAND), _BOUNDARY]
    return Layer("Crust age", paint, [scale], keys)


def plate_velocity(world: Dataset, points: Array) -> Array:
    """In km/Myr, which is mm a year."""
    plate = world["plate"].reshape(-1)[Grid(world.resolution).cells_of(points)]
    return cross(world["plate_rotation"][:, plate], points) * world.radius_km


def _arrows(world: Dataset, look: Look) -> Ink:
    pen = min(look.pen * look.pixel, 0.008)

    def draw(middles: Array) -> Strokes:
        span = plate_velocity(world, middles) * (_ARROW_LENGTH * pen / _FIVE_CM_A_YEAR)
        tails, tips = normalised(middles - span / 2), normalised(middles + span / 2)
        barbs = arrowheads(tips, normalised(span), np.minimum(0.5 * length(span), 6 * pen))
        return Strokes(np.hstack([tails, barbs[0]]), np.hstack([tips, barbs[1]]), 1.3 * look.pen)

    return scattered(look, _ARROW_SPACING * pen, draw)
