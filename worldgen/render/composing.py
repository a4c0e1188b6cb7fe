"""Put a map together: its painted picture, and what is drawn over that."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache
from typing import NamedTuple, TypeVar

from worldgen.compute.sharing import keep_sharing, sharing
from worldgen.compute.threads import ahead_of_time, in_parallel, thread_count, thread_limit
from worldgen.core.layers import ANTIQUE
from worldgen.core.text import tidy_name
from worldgen.dataset import Dataset
from worldgen.raster.frame import Block, Frame
from worldgen.raster.lattice import pixels_of
from worldgen.raster.pixels import UPPER_LEFT
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.graticule import draw_outline, graticule_labels, with_graticule
from worldgen.render.cartography.page import PAPER, Page
from worldgen.render.layers import Layer, Look, make_layer, pen_for
from worldgen.render.output.blocks import paste_block
from worldgen.render.vector.marks import Drawing
from worldgen.surface.base import Surface
from worldgen.surface.selection import surface_for

_REGIONAL = 1.0  # radians from a map's middle to its corners, under which it is not a world map
_HUGE_PIXELS = 150_000_000  # such a picture leaves the zoom little room under 2 GB
Result = TypeVar("Result")


class _Draft(NamedTuple):
    contents: Contents
    look: Look
    layer: Layer
    page: Page


def compose(world: Dataset, frame: Frame, contents: Contents) -> Drawing:
    if tidy_name(contents.layer) != ANTIQUE or contents.texture is not None:
        return compose_together(world, frame, [contents])[0]
    from worldgen.render.antique import antique_map

    if contents.towns and contents.places is None:  # they are found while the ground is drawn
        from worldgen.people.society import people_of

        alongside(lambda: (people_of(world).network, people_of(world).realms.labels))
    with sharing():
        return antique_map(
            _surface(world, frame, contents), frame, _look(frame, contents), contents
        )


def compose_together(world: Dataset, frame: Frame, maps: Sequence[Contents]) -> list[Drawing]:
    """Maps that share their ground. The first chooses the filter, hillshade and lettering."""
    surface = _surface(world, frame, maps[0])
    keeps_text = all(each.as_lines for each in maps)  # so that their legends are alike

    def draft(contents: Contents) -> _Draft:
        look = _look(frame, contents)
        layer = make_layer(surface, contents.layer, look, contents.texture)
        legend, size = layer if contents.legend else None, (frame.width, frame.height)
        page = Page(size, contents.title, legend, PAPER, contents.transparent, keeps_text)
        return _Draft(contents, look, layer, page)

    with sharing():
        first = draft(maps[0])
        overlay = _begin_lettering(surface, frame, first) if maps[0].is_lettered else None
        drafts = [first, *in_parallel(keep_sharing(draft), maps[1:])]
        _paint(surface, frame, drafts)
    over, drawings = overlay and overlay(), []
    figures = cache(lambda: [*graticule_labels(frame, first.look)])
    for contents, _, _, page in drafts:
        if over and contents.is_lettered:
            drawings.append(over(page, contents.as_lines))
            continue
        if contents.graticule:
            page.label(page.fitting(figures()))
        drawings.append(Drawing(page.image, page.corner))
    return drawings


def _begin_lettering(
    surface: Surface, frame: Frame, draft: _Draft
) -> Callable[[], Callable[[Page, bool], Drawing]]:
    """Place the labels on a spare thread while the map is painted: they don't need its colours."""
    from worldgen.render.overlays import modern_overlay  # slow to import

    return alongside(lambda: modern_overlay(surface, frame, draft.look, draft.contents, draft.page))


def alongside(work: Callable[[], Result]) -> Callable[[], Result]:
    """`ahead_of_time`, for work that shares this thread's results and may use any idle thread."""
    threads = thread_count()

    def on_all_threads() -> Result:
        with thread_limit(threads):
            return work()

    return ahead_of_time(keep_sharing(on_all_threads))


def _surface(world: Dataset, frame: Frame, contents: Contents) -> Surface:
    return surface_for(world, frame.pixel, contents.filter, regional=frame.cap[1] < _REGIONAL)


def _look(frame: Frame, contents: Contents) -> Look:
    return Look(
        frame.pixel,
        pen_for(max(frame.width, 1.5 * frame.height)),
        *frame.cap,
        month=contents.month,
        clouds=contents.clouds,
        filter=contents.filter,
        lines=not contents.as_lines,
        places=contents.own_places,
    )


def _paint(surface: Surface, frame: Frame, drafts: Sequence[_Draft]) -> None:
    light = UPPER_LEFT if drafts[0].contents.hillshade else None

    def paint(block: Block) -> None:
        if (pixels := pixels_of(block, light)) is None:
            return
        for contents, look, layer, page in drafts:
            colour = layer.paint(pixels).colour
            if contents.graticule:
                colour = with_graticule(colour, pixels, look)
                if pixels.opacity is not None:
                    draw_outline(colour, pixels, pixels.opacity)
            paste_block(page.image, page.corner, block, colour, pixels.opacity)

    with surface.sweeping() if frame.width * frame.height > _HUGE_PIXELS else nullcontext():
        frame.each_block(paint, shape=surface.block_shape)
