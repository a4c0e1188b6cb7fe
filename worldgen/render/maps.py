"""Flat maps."""

from collections.abc import Sequence

from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.core.files import PathLike
from worldgen.render.cartography.canvas import Canvas, make_canvas
from worldgen.render.cartography.graticule import graticule_labels, with_graticule, with_outline
from worldgen.render.cartography.page import PAPER, Page
from worldgen.render.cartography.view import check_world
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.sampling.pixels import UPPER_LEFT, Pixels
from worldgen.render.sampling.tiles import draw_tiles
from worldgen.world import World
from worldgen.zoom.closeup import is_closeup


def render_map(
    world: World,
    layer: str = "relief",
    *,
    projection: str | None = None,
    width: int = 2048,
    lat: float | None = None,
    lon: float | None = None,
    region: Sequence[float] | None = None,
    size_km: float | None = None,
    month: int | None = None,
    clouds: bool = False,
    hillshade: bool = True,
    texture: PathLike | None = None,
    filter: str = "auto",
    graticule: bool = False,
    legend: bool = False,
    title: str | None = None,
    transparent: bool = False,
) -> Image.Image:
    """Draw a layer, or any field by its name, as a map `width` pixels wide.

    `projection` is a name or a PROJ string, centred on `lat` and `lon`. `region` is a window:
    west, south, east and north, in degrees. `size_km` is another: a square of that side, by default
    azimuthal equidistant where other maps are equirectangular. `month` runs from 1 to 12, and None
    means the whole year. `texture` is an equirectangular image to draw in place of the layer. A
    title or a legend adds a margin round the map.
    """
    check_world(world)
    canvas = make_canvas(projection, width, world.radius_km, lat, lon, region, size_km)
    pen = pen_for(max(canvas.width, 1.5 * canvas.height))
    closeup = filter == "auto" and is_closeup(world, canvas.pixel)
    look = Look(canvas.pixel, pen, *canvas.cap, month, clouds, filter, closeup)
    drawn = make_layer(world, layer, look, texture)
    page = Page((canvas.width, canvas.height), title, drawn if legend else None, PAPER, transparent)
    _draw(page, canvas, drawn, hillshade, look if graticule else None)
    if graticule:
        page.label(graticule_labels(canvas, look))
    return page.image


def whole_map(layer: Layer, width: int) -> Image.Image:
    """A layer that is already made, as a bare equirectangular map."""
    canvas = make_canvas("equirectangular", width, radius_km=1)
    page = Page((canvas.width, canvas.height), None, None, PAPER, transparent=False)
    _draw(page, canvas, layer, hillshade=True, graticule=None)
    return page.image


def _draw(
    page: Page, canvas: Canvas, layer: Layer, hillshade: bool, graticule: Look | None
) -> None:
    def shade(y: Array, x: Array) -> tuple[Array, Array | None] | None:
        if (tile := canvas.tile(y, x)) is None:
            return None
        pixels = Pixels(tile[0], UPPER_LEFT if hillshade else None)
        colour, opacity = layer.paint(pixels).colour, tile[1]
        if graticule:
            colour = with_graticule(colour, pixels, graticule)
            colour = colour if opacity is None else with_outline(colour, opacity)
        return colour, opacity

    draw_tiles(page.image, canvas.width, canvas.height, shade, page.corner)
