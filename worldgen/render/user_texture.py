"""A user's own equirectangular image."""

import warnings

import numpy as np
from PIL import Image, ImageOps

from worldgen.core.errors import WorldgenError
from worldgen.core.files import PathLike, check_readable
from worldgen.core.limits import MAX_IMAGE_WIDTH, check_memory
from worldgen.raster.texture import Texture, map_texture
from worldgen.render.colour import LIGHT_OF_BYTE

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "BMP", "GIF")
_ASPECT_TOLERANCE = 0.02


def open_texture(given: PathLike) -> Image.Image:
    """The image as 8-bit RGB, upright, with white behind whatever is transparent."""
    path = check_readable(given, "texture")
    too_large = WorldgenError(f"{path} is over {MAX_IMAGE_WIDTH} pixels wide or high. Shrink it.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path, formats=_FORMATS) as file:
                if max(file.size) > MAX_IMAGE_WIDTH:
                    raise too_large
                check_memory(12 * file.width * file.height, f"The texture {path}", "Shrink it.")
                image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except WorldgenError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError):
        raise WorldgenError(
            f"{path} is not a whole image that worldgen can read. Save it as PNG or JPEG."
        ) from None
    assert image is not None
    if abs(image.width / image.height / 2 - 1) > _ASPECT_TOLERANCE:
        raise WorldgenError(
            f"{path} is {image.width} by {image.height} pixels. A texture is an equirectangular "
            "map of the whole planet, twice as wide as high: crop any border, title or legend."
        )
    return _as_rgb(image)


def load_texture(path: PathLike, filter: str = "auto") -> Texture:
    image = open_texture(path)
    check_memory(44 * image.width * image.height, f"The texture {path}", "Shrink it.")
    channels = [LIGHT_OF_BYTE[np.asarray(band)] for band in image.split()]
    return map_texture(channels, filter)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to white
        values = np.nan_to_num(np.asarray(image, np.float32))
        white = 65535 if image.mode.startswith("I") else max(values.max(), 1)
        image = Image.fromarray(np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
