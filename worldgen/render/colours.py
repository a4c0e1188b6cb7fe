"""A layer's colours at any block of points, for textures and cube maps."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from worldgen.render.layers import Look, make_layer, pen_for
from worldgen.render.pixels import UPPER_LEFT, Pixels
from worldgen.render.tiles import draw_tiles
from worldgen.sphere.geometry import Array
from worldgen.world import World


def layer_colours(
    world: World,
    layer: str | Path,
    pixel: float,
    *,
    month: int | None = None,
    clouds: bool = False,
    lit: bool = False,
) -> Callable[[Array], Array]:
    """A function from unit vectors, `(3, rows, columns)`, to sRGB bytes, `(rows, columns, 3)`.

    Neighbours in the block must be neighbours on the sphere, about `pixel` radians apart. A `Path`
    in place of a layer's name is the user's own texture. `lit` bakes the hillshade in.
    """
    look = Look(pixel, pen_for(min(2 * np.pi / pixel, 8192)), month=month, clouds=clouds)
    paint = make_layer(world, str(layer), look, layer if isinstance(layer, Path) else None).paint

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
