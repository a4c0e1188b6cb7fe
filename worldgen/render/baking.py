"""A layer's colours at any block of points, for textures, cube maps and tiles."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.render.colour import to_pixels
from worldgen.render.layers import Layer
from worldgen.render.sampling.pixels import Pixels
from worldgen.render.sampling.tiles import draw_tiles


def painted(layer: Layer, pixels: Pixels) -> Array:
    """A block as sRGB bytes, `(rows, columns, 3)`.

    Blocks join with no seam if each is drawn with a margin of one pixel, which is then cut off.
    """
    return to_pixels(layer.paint(pixels).colour)[..., :3]


def layer_colours(layer: Layer) -> Callable[[Array], Array]:
    """A function from unit vectors, `(3, rows, columns)`, to unlit sRGB, `(rows, columns, 3)`.

    Neighbours in the block must be neighbours on the sphere.
    """

    def colours(points: Array) -> Array:
        _, height, width = points.shape
        ringed = np.pad(points, ((0, 0), (1, 1), (1, 1)), constant_values=np.nan)

        def shade(y: Array, x: Array) -> tuple[Array, None]:
            block = ringed[:, int(y[0] + 1) : int(y[-1] + 2), int(x[0] + 1) : int(x[-1] + 2)]
            return layer.paint(Pixels(block)).colour, None

        image = Image.new("RGB", (width, height))
        draw_tiles(image, width, height, shade)
        return np.array(image)

    return colours
