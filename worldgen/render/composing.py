"""Put a map together: its painted picture, and what is drawn over that."""

from collections.abc import Sequence
from functools import partial

from worldgen.compute.arrays import Array
from worldgen.compute.threads import ahead_of_time, in_parallel
from worldgen.core.layers import ANTIQUE
from worldgen.core.text import tidy_name
from worldgen.render.cartography.canvas import Canvas
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.graticule import graticule_labels, with_graticule, with_outline
from worldgen.render.cartography.page import PAPER, Page
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.sampling.pixels import UPPER_LEFT, Pixels
from worldgen.render.sampling.sharing import keep_sharing, sharing
from worldgen.render.sampling.tiles import for_each_tile, paste_tile
from worldgen.render.vector.marks import Drawing
from worldgen.world import World
from worldgen.zoom.closeup import is_closeup


def compose(world: World, canvas: Canvas, contents: Contents) -> Drawing:
    if tidy_name(contents.layer) != ANTIQUE or contents.texture is not None:
        return compose_together(world, canvas, [contents])[0]
    from worldgen.render.antique import antique_map

    with sharing():
        return antique_map(world, canvas, _look(world, canvas, contents), contents)


def compose_together(world: World, canvas: Canvas, maps: Sequence[Contents]) -> list[Drawing]:
    """Maps that share their ground. The first chooses the hillshade, and any lettering, for all."""
    looks = {each: _look(world, canvas, each) for each in maps}
    lettered = [
        each for each in maps if each.as_lines or each.labels or each.places or each.scale_bar
    ]

    def layer_of(each: Contents) -> Layer:
        return make_layer(world, each.layer, looks[each], each.texture)

    with sharing():
        layers, size = in_parallel(keep_sharing(layer_of), maps), (canvas.width, canvas.height)
        pages = {
            each: Page(
                size,
                each.title,
                layer if each.legend else None,
                PAPER,
                each.transparent,
                each.as_lines,
            )
            for each, layer in zip(maps, layers, strict=True)
        }
        for first in lettered[:1]:
            from worldgen.render.overlays import modern_overlay, places_of  # slow to import

            asked = world, canvas, looks[first], first, places_of(first), pages[first]
            overlay = ahead_of_time(partial(keep_sharing(modern_overlay), *asked))
        _paint(canvas, list(zip(maps, looks.values(), layers, pages.values(), strict=True)))
    over = overlay() if lettered else None

    def finished(contents: Contents, page: Page) -> Drawing:
        if over and contents in lettered:
            return over(page, contents.as_lines)
        if contents.graticule:
            page.label(page.fitting(graticule_labels(canvas, looks[contents])))
        return Drawing(page.image, page.corner)

    return [finished(*each) for each in pages.items()]


def _look(world: World, canvas: Canvas, contents: Contents) -> Look:
    regional = canvas.cap[1] < 1  # radians
    return Look(
        canvas.pixel,
        pen_for(max(canvas.width, 1.5 * canvas.height)),
        *canvas.cap,
        month=contents.month,
        clouds=contents.clouds,
        filter=contents.filter,
        closeup=contents.filter == "auto" and is_closeup(world, canvas.pixel, regional=regional),
        lines=not contents.as_lines,
    )


def _paint(canvas: Canvas, maps: Sequence[tuple[Contents, Look, Layer, Page]]) -> None:
    light = UPPER_LEFT if maps[0][0].hillshade else None

    def paint(top: int, left: int, y: Array, x: Array) -> None:
        if (tile := canvas.tile(y, x)) is None:
            return
        pixels, opacity = Pixels(tile[0], light), tile[1]
        for contents, look, layer, page in maps:
            colour = layer.paint(pixels).colour
            if contents.graticule:
                colour = with_graticule(colour, pixels, look)
                colour = colour if opacity is None else with_outline(colour, pixels, opacity)
            paste_tile(page.image, (page.corner[0] + left, page.corner[1] + top), colour, opacity)

    for_each_tile(canvas.width, canvas.height, paint)
