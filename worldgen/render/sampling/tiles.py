"""Draw a picture tile by tile, on all cores, in little more memory than the picture takes."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.compute.progress import with_progress
from worldgen.render.colour import to_bytes
from worldgen.zoom.frames import block_corners

TILE_ROWS, TILE_COLUMNS = 128, 256

# From the y and x of pixel centres to their light and their opacity, or None to draw nothing.
Shader = Callable[[Array, Array], tuple[Array, Array | None] | None]


def draw_tiles(
    image: Image.Image, width: int, height: int, shade: Shader, corner: tuple[int, int] = (0, 0)
) -> None:
    """Fill a rectangle of an RGB or RGBA image. In RGB, the image shows through the drawing."""

    def draw(tile: tuple[int, int]) -> None:
        top, left = tile
        # A margin of one pixel gives slopes both their neighbours, so that tiles do not show.
        y = np.arange(top - 1, min(top + TILE_ROWS, height) + 1) + 0.5
        x = np.arange(left - 1, min(left + TILE_COLUMNS, width) + 1) + 0.5
        if (shaded := shade(y, x)) is None:
            return
        light, opacity = shaded
        bands = [Image.fromarray(band) for band in to_bytes(light[:, 1:-1, 1:-1])]
        piece, place = Image.merge("RGB", bands), (corner[0] + left, corner[1] + top)
        mask = None
        if opacity is not None:
            mask = Image.fromarray((opacity[1:-1, 1:-1] * 255 + 0.5).astype(np.uint8))
            if image.mode == "RGBA":
                piece.putalpha(mask)
                mask = None
        image.paste(piece, place, mask)

    image.load()
    with_progress(draw, block_corners(height, width, TILE_ROWS, TILE_COLUMNS))
