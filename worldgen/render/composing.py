"""Put a map together: its painted picture, and what is drawn over that."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from worldgen.compute.arrays import Array
from worldgen.compute.threads import ahead_of_time, in_parallel, thread_count, thread_limit
from worldgen.core.layers import ANTIQUE
from worldgen.core.text import tidy_name
from worldgen.dataset import Dataset
from worldgen.render.cartography.canvas import Canvas
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.graticule import graticule_labels, with_graticule, with_outline
from worldgen.render.cartography.page import PAPER, Page
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.sampling.pixels import UPPER_LEFT, Pixels
from worldgen.render.sampling.sharing import keep_sharing, sharing
from worldgen.render.sampling.tiles import for_each_tile, paste_tile
from worldgen.render.vector.marks import Drawing
from worldgen.surface.closeup import is_closeup
from worldgen.surface.zoom.ground import zoom_of

_HUGE_PIXELS = 100_000_000  # such a picture leaves the zoom little room under 2 GB


class _Draft(NamedTuple):
    contents: Contents
    look: Look
    layer: Layer
    page: Page


def compose(world: Dataset, canvas: Canvas, contents: Contents) -> Drawing:
    if tidy_name(contents.layer) != ANTIQUE or contents.texture is not None:
        return compose_together(world, canvas, [contents])[0]
    from worldgen.render.antique import antique_map

    with sharing():
        return antique_map(world, canvas, _look(world, canvas, contents), contents)


def compose_together(world: Dataset, canvas: Canvas, maps: Sequence[Contents]) -> list[Drawing]:
    """Maps that share their ground. The first chooses the hillshade, and any lettering, for all."""

    keeps_text = all(each.as_lines for each in maps)  # so that their legends are alike

    def set_out(contents: Contents) -> _Draft:
        look = _look(world, canvas, contents)
        layer = make_layer(world, contents.layer, look, contents.texture)
        legend, size = layer if contents.legend else None, (canvas.width, canvas.height)
        page = Page(size, contents.title, legend, PAPER, contents.transparent, keeps_text)
        return _Draft(contents, look, layer, page)

    with sharing():
        first = set_out(maps[0])
        overlay = _begin_lettering(world, canvas, first) if _is_lettered(maps[0]) else None
        drafts = [first, *in_parallel(keep_sharing(set_out), maps[1:])]
        _paint(world, canvas, drafts)
    over, drawings = overlay and overlay(), []
    for contents, look, _, page in drafts:
        if over and _is_lettered(contents):
            drawings.append(over(page, contents.as_lines))
            continue
        if contents.graticule:
            page.label(page.fitting(graticule_labels(canvas, look)))
        drawings.append(Drawing(page.image, page.corner))
    return drawings


def _begin_lettering(
    world: Dataset, canvas: Canvas, draft: _Draft
) -> Callable[[], Callable[[Page, bool], Drawing]]:
    """It needs none of the paint, so it is laid out meanwhile."""
    from worldgen.render.overlays import modern_overlay, places_of  # slow to import

    places, threads = places_of(draft.contents), thread_count()

    def lay_out() -> Callable[[Page, bool], Drawing]:
        with thread_limit(threads):
            return modern_overlay(world, canvas, draft.look, draft.contents, places, draft.page)

    return ahead_of_time(keep_sharing(lay_out))


def _is_lettered(contents: Contents) -> bool:
    return bool(contents.as_lines or contents.labels or contents.places or contents.scale_bar)


def _look(world: Dataset, canvas: Canvas, contents: Contents) -> Look:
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


def _paint(world: Dataset, canvas: Canvas, drafts: Sequence[_Draft]) -> None:
    light = UPPER_LEFT if drafts[0].contents.hillshade else None

    def paint(top: int, left: int, y: Array, x: Array) -> None:
        if (tile := canvas.tile(y, x)) is None:
            return
        pixels, opacity = Pixels(tile[0], light), tile[1]
        for contents, look, layer, page in drafts:
            colour = layer.paint(pixels).colour
            if contents.graticule:
                colour = with_graticule(colour, pixels, look)
                colour = colour if opacity is None else with_outline(colour, pixels, opacity)
            paste_tile(page.image, (page.corner[0] + left, page.corner[1] + top), colour, opacity)

    closeup, is_huge = drafts[0].look.closeup, canvas.width * canvas.height > _HUGE_PIXELS
    with zoom_of(world).sweeping() if closeup and is_huge else nullcontext():
        for_each_tile(canvas.width, canvas.height, paint, closeup)
