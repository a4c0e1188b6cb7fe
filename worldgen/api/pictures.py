"""Maps and globes."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray
from PIL import Image

from worldgen import render
from worldgen.api.validation import public
from worldgen.api.world import World
from worldgen.core.files import PathLike


@public
def render_map(
    world: World,
    layer: str = "relief",
    *,
    projection: str | None = None,
    width: int = 2048,
    lat: float | None = None,
    lon: float | None = None,
    region: Sequence[float] | NDArray[Any] | None = None,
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
    towns: bool = False,
    hex_km: float | None = None,
    miles: bool = False,
) -> Image.Image:
    """Draw a flat map.

    Parameters
    ----------
    world : World
        The world to draw.
    layer : str
        A layer, such as "satellite", or any field that covers the planet.
    projection : str, optional
        A projection's name, or a PROJ string. The default is equirectangular, or azimuthal
        equidistant with `size_km`.
    width : int
        In pixels. A title or a legend adds a margin to it.
    lat, lon : float, optional
        The place in the middle, in degrees.
    region : tuple of float, optional
        Show only this window: west, south, east and north, in degrees.
    size_km : float, optional
        Show only a square of this side, round `lat` and `lon`.
    month : int, optional
        From 1 to 12. The default is the whole year.
    clouds : bool
        Add one day's weather.
    hillshade : bool
        Light the relief.
    texture : str or Path, optional
        An equirectangular image to draw in place of the layer.
    filter : str
        How cells are read: auto, nearest, bilinear, bicubic, supersampled, trilinear or
        anisotropic. Only auto shows the zoom's ground.
    graticule : bool
        Draw parallels and meridians.
    legend : bool
        Add a legend below.
    title : str, optional
        Add a title above.
    transparent : bool
        Leave the background clear.
    labels : bool
        Name the seas, lands, mountains and rivers.
    places : str or Path, optional
        A CSV file of your own names and towns.
    scale_bar : bool
        Add a scale bar.
    towns : bool
        Add towns, roads and realms, and on a close-up villages and fields.
    hex_km : float, optional
        Add a grid of numbered hexes, whose centres are this far apart.
    miles : bool
        Give the scale bar in miles.

    Returns
    -------
    PIL.Image.Image
        In RGB, or in RGBA if it is transparent.
    """
    return render.draw_map(**locals())


@public
def render_globe(
    world: World | None,
    layer: str = "satellite",
    *,
    lat: float | None = None,
    lon: float | None = None,
    size: int = 1024,
    sun: Sequence[float] | NDArray[Any] | None = None,
    month: int | None = None,
    clouds: bool = False,
    hillshade: bool = True,
    texture: PathLike | None = None,
    filter: str = "auto",
    graticule: bool = False,
    legend: bool = False,
    title: str | None = None,
    transparent: bool = False,
) -> Image.Image:
    """Draw a lit globe, as seen from far away.

    Parameters
    ----------
    world : World or None
        The world to draw. A `texture` needs none.
    layer : str
        A layer, such as "relief", or any field that covers the planet.
    lat, lon : float, optional
        The place below the viewer, in degrees. The default is the side with most land.
    size : int
        The picture's side, in pixels. A title or a legend adds a margin to it.
    sun : tuple of float, optional
        The latitude and longitude where the sun is overhead. By default it shines from the upper
        left, or stands over 0 N 0 E on a tidally locked planet.
    month : int, optional
        From 1 to 12. The default is the whole year.
    clouds : bool
        Add one day's weather.
    hillshade : bool
        Light the relief.
    texture : str or Path, optional
        An equirectangular image to draw in place of the layer.
    filter : str
        How cells are read, as for `render_map`.
    graticule : bool
        Draw parallels and meridians.
    legend : bool
        Add a legend below.
    title : str, optional
        Add a title above.
    transparent : bool
        Leave space clear.

    Returns
    -------
    PIL.Image.Image
        In RGB, or in RGBA if it is transparent.
    """
    return render.draw_globe(**locals())
