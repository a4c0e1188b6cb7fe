"""A world's main layers and its climate charts, as one PDF."""

from collections.abc import Iterator
from dataclasses import replace

import matplotlib
from matplotlib.figure import Figure

from worldgen.compute.sharing import sharing
from worldgen.core.files import PathLike, atomic_write
from worldgen.core.limits import check_range
from worldgen.dataset import Dataset
from worldgen.raster.frame import Frame
from worldgen.render.atlas import charts
from worldgen.render.atlas.sheets import STYLE, sheet
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.framing import map_frame
from worldgen.render.cartography.page import SPACE, tidy_title
from worldgen.render.cartography.view import choose_view
from worldgen.render.composing import compose, compose_together
from worldgen.render.globes import draw_globe
from worldgen.render.layers import layers_of
from worldgen.render.layers.layer import MONTH_NAMES
from worldgen.render.output.files import check_output
from worldgen.render.vector.marks import Drawing
from worldgen.render.vector.pdf import Plate, document_of

_WIDTHS = 400, 6000
_MAP_BOX = 0.03, 0.07, 0.94, 0.79
_NAMED = "relief", "satellite", "biomes"
_MAPS = {
    "relief": ("Relief", "Heights and depths, with the larger rivers and lakes."),
    "satellite": ("From orbit", "Natural colour, with every place in its own summer."),
    "plates": ("Plates", "Their boundaries, and how they move today."),
    "crust_age": ("Age of the sea floor", "It forms at the ridges, and sinks at the trenches."),
    "temperature": ("Temperature", "The year's mean, with a line every 5 °C."),
    "precipitation": ("Precipitation", "A year's rain and snow, as water."),
    "winds": ("Winds", "The year's mean, at the surface."),
    "currents": ("Currents", "The year's mean, at the surface."),
    "koppen": ("Climates", "The classes of Köppen and Geiger."),
    "biomes": ("Biomes", "What covers the land."),
    "rock": ("Rock", "What lies under the soil and the ice."),
    "soil": ("Soils", "The orders of the Soil Taxonomy."),
    "basins": ("Drainage basins", "Each colour drains to one place. The smallest are left plain."),
}
_PEOPLE_MAPS = {
    "population": ("Population", "The people that the land feeds, before engines."),
    "resources": ("Resources", "Farmland, pasture and the deposits of minerals."),
}


def write_atlas(
    world: Dataset,
    path: PathLike,
    *,
    title: str | None,
    projection: str,
    width: int,
    places: PathLike | None = None,
    towns: bool = False,
) -> None:
    """Pages are A4, on their side, and each map is `width` pixels wide."""
    check_output(path, (".pdf",), "the atlas")
    check_range("The width", width, *_WIDTHS)
    frame = map_frame(projection, width, world.radius_km)
    title = tidy_title(title or f"World {world.seed}")
    with matplotlib.rc_context(STYLE), sharing():
        document = document_of(_pages(world, title, frame, projection, places, towns), title)
    with atomic_write(path) as unfinished:
        document.write(unfinished)


def _pages(
    world: Dataset, title: str, frame: Frame, projection: str, places: PathLike | None, towns: bool
) -> Iterator[Figure]:
    pages, has_rain = [*_maps(world, frame, places, towns)], "precipitation" in layers_of(world)
    if has_rain:
        pages.append(_seasons(world, projection, frame.width))
    yield _cover(world, title, frame.width)
    pages.append(charts.summary(world))
    if has_rain and (world["koppen"] > 0).any():
        pages.append(charts.stations(world, projection, frame.width))
    for number, page in enumerate(pages, 2):
        page.text(0.95, 0.035, f"{title}  ·  {number}", ha="right", color="#77818c")
        yield page


def _cover(world: Dataset, title: str, width: int) -> Figure:
    page = sheet(background=SPACE)
    (lat, lon), side = choose_view(world, None, None), width // 2
    for left, view in ((0.03, (lat, lon)), (0.5, (-lat, lon + 180))):
        globe = draw_globe(world, lat=view[0], lon=view[1], size=side, clouds=True)
        page.add_artist(Plate(Drawing(globe), (left, 0.13, 0.47, 0.68)))
    size = min(44, 1100 / max(len(title), 1))
    page.text(0.5, 0.86, title, ha="center", color="white", size=size)
    page.text(0.5, 0.07, "     ·     ".join(charts.facts(world)), ha="center", color="#b9c3cf")
    return page


def _maps(world: Dataset, frame: Frame, places: PathLike | None, towns: bool) -> Iterator[Figure]:
    plain = Contents(graticule=True, legend=True)
    named = replace(plain, labels=True, places=places)
    headings = _MAPS | (_PEOPLE_MAPS if towns else {})
    maps = [
        replace(named if layer in _NAMED else plain, layer=layer, as_lines=layer == "relief")
        for layer in headings
        if layer in layers_of(world) or layer in _PEOPLE_MAPS
    ]
    for contents, drawing in zip(maps, compose_together(world, frame, maps), strict=True):
        page = sheet(*headings[contents.layer])
        page.add_artist(Plate(drawing, _MAP_BOX))
        yield page
    if towns:  # its names are not those that the other maps share
        page = sheet("Realms", "With their capitals and greatest cities.")
        realms = replace(plain, layer="political", towns=True, places=places)
        page.add_artist(Plate(compose(world, frame, realms), _MAP_BOX))
        yield page


def _seasons(world: Dataset, projection: str, width: int) -> Figure:
    page = sheet("Seasons", "Temperature and precipitation in two months, half a year apart.")
    boxes = {}
    for left, month in ((0.04, 1), (0.5, 7)):
        page.text(left + 0.23, 0.845, MONTH_NAMES[month - 1], ha="center", size=12)
        for bottom, layer in ((0.45, "temperature"), (0.06, "precipitation")):
            boxes[Contents(layer, month, legend=True)] = left, bottom, 0.46, 0.39
    drawings = compose_together(world, map_frame(projection, width // 2, world.radius_km), [*boxes])
    for drawing, box in zip(drawings, boxes.values(), strict=True):
        page.add_artist(Plate(drawing, box))
    return page
