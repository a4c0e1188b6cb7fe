"""Put a map together: its painted picture, and what is drawn over that."""

from worldgen.compute.arrays import Array
from worldgen.render.cartography.canvas import Canvas
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.graticule import graticule_labels, with_graticule, with_outline
from worldgen.render.cartography.page import PAPER, Page
from worldgen.render.layers import Look, make_layer, pen_for
from worldgen.render.sampling.pixels import UPPER_LEFT, Pixels
from worldgen.render.sampling.sharing import sharing
from worldgen.render.sampling.tiles import draw_tiles
from worldgen.render.vector.marks import Drawing
from worldgen.world import World
from worldgen.zoom.closeup import is_closeup


def compose(world: World, canvas: Canvas, contents: Contents, as_lines: bool = False) -> Drawing:
    """With `as_lines`, words, shores and rivers are kept out of the picture, and drawn over it."""
    pen = pen_for(max(canvas.width, 1.5 * canvas.height))
    regional = canvas.cap[1] < 1  # radians
    closeup = contents.filter == "auto" and is_closeup(world, canvas.pixel, regional=regional)
    look = Look(
        canvas.pixel,
        pen,
        *canvas.cap,
        month=contents.month,
        clouds=contents.clouds,
        filter=contents.filter,
        closeup=closeup,
        lines=not as_lines,
    )
    is_antique = str(contents.layer).strip().lower() == "antique" and contents.texture is None
    if not (is_antique or as_lines or contents.labels or contents.places or contents.scale_bar):
        page = _painted(world, canvas, contents, look)
        if contents.graticule:
            page.label(graticule_labels(canvas, look))
        return Drawing(page.image, page.corner)
    # A plain map is spared these imports.
    from worldgen.names.places_file import read_places
    from worldgen.render.antique import antique_map
    from worldgen.render.overlays import modern_map

    places = None if contents.places is None else read_places(contents.places)
    with sharing():
        if is_antique:
            return antique_map(world, canvas, look, contents, places)
        return modern_map(
            world, canvas, look, contents, places, _painted(world, canvas, contents, look)
        )


def _painted(world: World, canvas: Canvas, contents: Contents, look: Look) -> Page:
    layer = make_layer(world, contents.layer, look, contents.texture)
    size, legend = (canvas.width, canvas.height), layer if contents.legend else None
    page = Page(size, contents.title, legend, PAPER, contents.transparent, not look.lines)

    def shade(y: Array, x: Array) -> tuple[Array, Array | None] | None:
        if (tile := canvas.tile(y, x)) is None:
            return None
        pixels = Pixels(tile[0], UPPER_LEFT if contents.hillshade else None)
        colour, opacity = layer.paint(pixels).colour, tile[1]
        if contents.graticule:
            colour = with_graticule(colour, pixels, look)
            colour = colour if opacity is None else with_outline(colour, opacity)
        return colour, opacity

    draw_tiles(page.image, canvas.width, canvas.height, shade, page.corner)
    return page
