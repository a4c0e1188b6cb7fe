"""Flat maps."""

from collections.abc import Sequence
from typing import Any

from PIL import Image

from worldgen.dataset import Dataset
from worldgen.raster.frame import Frame
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.framing import map_frame
from worldgen.render.composing import compose
from worldgen.render.vector.marks import Drawing


def draw_map(world: Dataset, layer: str = "relief", **options: Any) -> Image.Image:
    """The options are those of `render_map`."""
    frame, contents = frame_and_contents(world, layer=layer, **options)
    return _flat(compose(world, frame, contents))


def frame_and_contents(
    world: Dataset,
    *,
    projection: str | None = None,
    width: int = 2048,
    lat: float | None = None,
    lon: float | None = None,
    region: Sequence[float] | None = None,
    size_km: float | None = None,
    **contents: Any,
) -> tuple[Frame, Contents]:
    return map_frame(projection, width, world.radius_km, lat, lon, region, size_km), Contents(
        **contents
    )


def _flat(drawing: Drawing) -> Image.Image:
    if not any(drawing.layers.values()):
        return drawing.picture
    from worldgen.render.vector.painter import flattened  # matplotlib is slow to import

    return flattened(drawing)
