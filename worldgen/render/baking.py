"""A layer's colours at any block of points, for textures and cube maps."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.core.files import PathLike
from worldgen.render.layers import Look, make_layer, pen_for
from worldgen.render.sampling.pixels import UPPER_LEFT, Pixels
from worldgen.render.sampling.tiles import draw_tiles
from worldgen.world import World


def layer_colours(
    world: World,
    layer: str,
    pixel: float,
    *,
    month: int | None = None,
    clouds: bool = False,
    lit: bool = False,
    texture: PathLike | None = None,
) -> Callable[[Array], Array]:
    """A function from unit vectors, `(3, rows, columns)`, to sRGB bytes, `(rows, columns, 3)`.

    Neighbours in the block must be neighbours on the sphere, about `pixel` radians apart.
    `lit` bakes the hillshade in, and `texture` is the user's own image, in place of the layer.
    """
    look = Look(pixel, pen_for(min(2 * np.pi / pixel, 8192)), month=month, clouds=clouds)
    paint = make_layer(world, layer, look, texture).paint

    def colours(points: Array) -> Array:
        _, height, width = points.shape
        ringed = np.pad(points, ((0, 0), (1, 1), (1, 1)), constant_values=np.nan)

        def shade(y: Array, x: Array) -> tuple[Array, None]:
            block = ringed[:, int(y[0] + 1) : int(y[-1] + 2), int(x[0] + 1) : int(x[-1] + 2)]
            return paint(Pixels(block, UPPER_LEFT if lit else None)).colour, None

        image = Image.new("RGB", (width, height))
        draw_tiles(image, width, height, shade)
        return np.array(image)

    return colours
