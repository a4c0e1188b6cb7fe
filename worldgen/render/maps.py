"""Flat maps."""

from collections.abc import Sequence

from PIL import Image

from worldgen.core.files import PathLike
from worldgen.dataset import Dataset
from worldgen.render.cartography.canvas import make_canvas
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.view import check_world
from worldgen.render.composing import compose
from worldgen.render.vector.marks import Drawing


def render_map(
    world: Dataset,
    layer: str = "relief",
    *,
    projection: str | None = None,
    width: int = 2048,
    lat: float | None = None,
    lon: float | None = None,
    region: Sequence[float] | None = None,
    size_km: float | None = None,
    month: int | None = None,
    clouds: bool = False,
    hillshade: bool = True,
    texture: PathLike | None = None,
    filter: str = "auto",
    graticule: bool = False,
    legend: bool = False,
    title: str | None = None,
    transparent: bool = False,
    labels: bool = False,
    places: PathLike | None = None,
    scale_bar: bool = False,
) -> Image.Image:
    """Draw a layer, or any field by its name, as a map `width` pixels wide.

    `projection` is a name or a PROJ string, centred on `lat` and `lon`. `region` is a window:
    west, south, east and north, in degrees. `size_km` is another: a square of that side, by default
    azimuthal equidistant where other maps are equirectangular. `month` runs from 1 to 12, and None
    means the whole year. `texture` is an equirectangular image to draw in place of the layer. A
    title or a legend adds a margin round the map. `labels` adds the world's invented names, and
    `places` those of a CSV file.
    """
    check_world(world)
    canvas = make_canvas(projection, width, world.radius_km, lat, lon, region, size_km)
    contents = Contents(
        layer=layer,
        month=month,
        clouds=clouds,
        hillshade=hillshade,
        texture=texture,
        filter=filter,
        graticule=graticule,
        legend=legend,
        title=title,
        transparent=transparent,
        labels=labels,
        places=places,
        scale_bar=scale_bar,
    )
    return _flat(compose(world, canvas, contents))


def _flat(drawing: Drawing) -> Image.Image:
    if not any(drawing.layers.values()):
        return drawing.picture
    from worldgen.render.vector.painter import flattened  # matplotlib is slow to import

    return flattened(drawing)
