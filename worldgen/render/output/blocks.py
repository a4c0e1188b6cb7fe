"""A block's light, put into a picture."""

from PIL import Image

from worldgen.compute.arrays import Array, Raster
from worldgen.raster.frame import Block
from worldgen.render.colour import to_pixels


def paste_block(
    image: Image.Image, corner: tuple[int, int], block: Block, light: Array, opacity: Raster | None
) -> None:
    """Less its margin, with the frame's first pixel at `corner`.

    In RGB, the image shows through where the block is not opaque.
    """
    pixels = to_pixels(light, block.margin)
    if opacity is not None:
        pixels[..., 3] = block.inner(opacity) * 255 + 0.5
    piece = Image.frombuffer("RGBA", pixels.shape[1::-1], pixels, "raw", "RGBA", 0, 1)
    place = corner[0] + block.columns.start, corner[1] + block.rows.start
    image.paste(piece, place, None if opacity is None or image.mode == "RGBA" else piece)
