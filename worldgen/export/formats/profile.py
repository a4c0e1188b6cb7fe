"""A cut through the ground along a great circle, as a picture with a clear sky."""

from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image

from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MAX_IMAGE_WIDTH
from worldgen.dataset import Dataset
from worldgen.export.formats import Profile
from worldgen.export.maps import as_bytes
from worldgen.export.output import check_room, described, save_json, save_png, writing
from worldgen.export.transect import TEXTURE_REPEATS, WATER_COLOUR, rock_texture, transect
from worldgen.imports.formats.description import description_file

_DEFAULT_WIDTH = 2048
_SAMPLES = 4  # across a pixel, to smooth steep slopes
_SKY = 0.02


def export(world: Dataset, request: Profile) -> list[Path]:
    width = request.width or _DEFAULT_WIDTH
    places = (np.arange(width * _SAMPLES) + 0.5) * 2 / width / _SAMPLES - 1
    cut = transect(world, request, places, width)
    per_unit = width / 2
    sea_row = ceil((cut.water.max() + _SKY) * per_unit)
    rows = sea_row + ceil(-cut.base * per_unit)
    if rows > MAX_IMAGE_WIDTH:
        raise WorldgenError(f"The picture would be {rows} pixels tall. Lower --exaggeration.")
    check_room(rows * width * 64)

    def cover(curve: np.ndarray) -> np.ndarray:
        """The share of each pixel that lies under a curve."""
        tops = (sea_row - curve * per_unit).astype(np.float32).reshape(width, _SAMPLES).T
        bottoms = np.arange(1, rows + 1, dtype=np.float32)[:, None]
        return np.asarray(sum(np.clip(bottoms - top, 0, 1) for top in tops))[..., None] / _SAMPLES

    km_per_pixel, exaggeration = cut.description["size_km"] / width, cut.description["exaggeration"]
    description = {
        **described(world, request),
        **cut.description,
        "width": width,
        "height": rows,
        "rows_above_sea_level": sea_row,
        "km_per_column": km_per_pixel,
        "m_per_row": 1000 * km_per_pixel / exaggeration if exaggeration else None,
    }
    paths = [request.path, description_file(request.path)]
    with writing(paths) as partial:
        side = width // TEXTURE_REPEATS
        tile = np.asarray(Image.fromarray(rock_texture()).resize((side, side)))
        rock = tile[np.arange(rows)[:, None] % side, np.arange(width) % side]
        solid, filled = cover(cut.ground), cover(cut.water)
        water = np.array(WATER_COLOUR, np.float32)
        colour = water + (rock - water) * (solid / np.maximum(filled, 1e-6))
        save_png(partial[paths[0]], np.dstack([colour.round().astype(np.uint8), as_bytes(filled)]))
        save_json(partial[paths[1]], description)
    return paths
