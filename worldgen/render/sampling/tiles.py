"""Draw a picture tile by tile, on all cores, in little more memory than the picture takes."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.compute.progress import with_progress
from worldgen.raster.frames import block_corners
from worldgen.render.colour import to_pixels

TILE_ROWS, TILE_COLUMNS = 256, 512  # smaller ones keep threads waiting for the interpreter

# From the y and x of pixel centres to their light and their opacity, or None to draw nothing.
Shader = Callable[[Array, Array], tuple[Array, Array | None] | None]


def for_each_tile(
    width: int, height: int, work: Callable[[int, int, Array, Array], None], closeup: bool = False
) -> None:
    """Give `work` each tile's top and left, and the y and x of its pixels' centres.

    Those have a margin of one pixel, which gives slopes both their neighbours, so no tile shows.
    """
    columns = TILE_COLUMNS // 2 if closeup else TILE_COLUMNS  # whose pixels take far more memory

    def on_tile(corner: tuple[int, int]) -> None:
        top, left = corner
        y = np.arange(top - 1, min(top + TILE_ROWS, height) + 1) + 0.5
        x = np.arange(left - 1, min(left + columns, width) + 1) + 0.5
        work(top, left, y, x)

    with_progress(on_tile, block_corners(height, width, TILE_ROWS, columns))


def draw_tiles(
    image: Image.Image, width: int, height: int, shade: Shader, corner: tuple[int, int] = (0, 0)
) -> None:
    """Fill a rectangle of an RGB or RGBA image."""

    def draw(top: int, left: int, y: Array, x: Array) -> None:
        if shaded := shade(y, x):
            paste_tile(image, (corner[0] + left, corner[1] + top), *shaded)

    image.load()
    for_each_tile(width, height, draw)


def paste_tile(
    image: Image.Image, place: tuple[int, int], light: Array, opacity: Array | None = None
) -> None:
    """Less its margin. In RGB, the image shows through where the tile is not opaque."""
    pixels = to_pixels(light, margin=1)
    if opacity is not None:
        pixels[..., 3] = opacity[1:-1, 1:-1] * 255 + 0.5
    piece = Image.frombuffer("RGBA", pixels.shape[1::-1], pixels, "raw", "RGBA", 0, 1)
    image.paste(piece, place, None if opacity is None or image.mode == "RGBA" else piece)
