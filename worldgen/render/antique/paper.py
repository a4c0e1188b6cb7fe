"""Parchment, with the washes that go under the ink."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import mix
from worldgen.raster.frame import Block
from worldgen.raster.lattice import pixels_of
from worldgen.render.cartography.graticule import with_graticule
from worldgen.render.cartography.page import Page
from worldgen.render.cartography.survey import Survey
from worldgen.render.colour import rgb
from worldgen.render.output.blocks import paste_block
from worldgen.sphere.noise.fractal import Noise

INK, PARCHMENT = "#3a2716", "#efe1bd"
_STAIN, _SEA, _SHALLOWS, _SHORE = map(rgb, ("#b98f52", "#dcd6b8", "#aeb9a5", "#d9bd84"))
_SHALLOWS_PENS, _SHORE_PENS = 16, 7  # how far each wash runs from the coast
_BROWNING = 0.07  # the share of the page over which its edge fades


def paint_paper(page: Page, survey: Survey, offshore: Array, graticule: bool) -> None:
    """`offshore` is each sample's distance from the coast in pixels, negative on land."""
    frame, pen, (width, height) = survey.frame, survey.look.pen, page.image.size
    noise, side = Noise(survey.world.seed, radius_km=1), max(width, height)

    def paint(block: Block) -> None:
        y, x = (
            block.y.astype(np.float32) + page.corner[1],
            block.x.astype(np.float32) + page.corner[0],
        )
        sheet = np.stack(np.broadcast_arrays(x, y[:, None], 0), dtype=np.float32)
        blots = noise.fbm("parchment", sheet, side / 2.5, 10 * pen, gain=0.66)
        grain = noise.fbm("grain", sheet, 6 * pen, 2.5 * pen, gain=0.9)
        from_edges = np.minimum(x, width - x), np.minimum(y, height - y)[:, None]
        edge = sum(np.exp(-away / (_BROWNING * side)) for away in from_edges)
        y, x = block.y, block.x
        away = _rows_at(_rows_at(offshore, y / survey.step).T, x / survey.step).T.copy()
        pixels = pixels_of(block)
        shown = 0.0 if pixels is None else 1.0 if pixels.opacity is None else pixels.opacity
        shown = np.float32(shown) * frame.holds(x + 1j * y[:, None])
        sea = mix(_SEA, _SHALLOWS, 0.8 * np.exp(-abs(away) / (_SHALLOWS_PENS * pen)))
        land = mix(rgb(PARCHMENT), _SHORE, 0.55 * np.exp(-abs(away) / (_SHORE_PENS * pen)))
        colour = mix(land, sea, np.clip(away + 0.5, 0, 1))
        if graticule and pixels is not None:
            ruled = with_graticule(colour, pixels, survey.look)
            colour = mix(colour, colour * ruled[0] / colour[0], 0.8)
        colour = mix(rgb(PARCHMENT), colour, shown)
        age = np.clip(0.07 + 0.035 * blots + 0.022 * grain + edge * (0.26 + 0.05 * blots), 0, 1)
        colour = colour * mix(1, _STAIN / rgb(PARCHMENT), age)
        opacity = shown if page.image.mode == "RGBA" else None
        paste_block(page.image, page.corner, block, colour, opacity)

    frame.tile(-page.corner[1], -page.corner[0], height, width).each_block(paint)


def _rows_at(raster: Array, places: Array) -> Array:
    """Interpolated between its rows, whose centres lie at halves."""
    places = np.clip(places - 0.5, 0, len(raster) - 1)
    above, below = raster[np.floor(places).astype(int)], raster[np.ceil(places).astype(int)]
    return mix(above, below, (places % 1).astype(np.float32)[:, None])
