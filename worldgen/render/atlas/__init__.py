"""A world's main layers and its climate charts, as one PDF."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from io import BytesIO

import matplotlib
from matplotlib.figure import Figure

from worldgen.compute.sharing import sharing
from worldgen.compute.threads import ahead_of_time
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
from worldgen.render.vector.pdf import Plate, charts_of, document_of
from worldgen.surface.waters import has_seas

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
_DRY_MAPS = {
    "relief": ("Relief", "The height of the ground."),
    "satellite": ("From orbit", "Natural colour."),
    "rock": ("Rock", "What lies under the dust."),
}
_PEOPLE_MAPS = {
    "population": ("Population", "The people that the land feeds, before engines."),
    "resources": ("Resources", "Farmland, pasture and the deposits of minerals."),
    "political": ("Realms", "With their capitals and greatest cities."),
}
_SEASONS = "Seasons", "Temperature and precipitation in two months, half a year apart."
_MONTH_COLUMNS = {1: 0.04, 7: 0.5}  # their left edges

Headings = dict[str, tuple[str, str]]  # and the notes under them, by layer
Plates = Iterator[tuple[str, Plate]]  # each with its page's name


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
    maps = _MAPS if has_seas(world) else _MAPS | _DRY_MAPS
    headings = {layer: maps[layer] for layer in maps if layer in layers_of(world)}
    headings |= _PEOPLE_MAPS if towns and (has_seas(world) or places) else {}

    def lay_out() -> tuple[dict[str, Figure], BytesIO]:
        with matplotlib.rc_context(STYLE):
            pages = _pages(world, title, headings, projection, width)
            return pages, charts_of(pages.values())

    with sharing():
        laid_out = ahead_of_time(lay_out)
        # The charts hold the interpreter, which the globes need least.
        plates = [*_globes(world, width // 2), *_maps(world, frame, headings, places)]
        if "precipitation" in headings:
            plates += _seasons(world, map_frame(projection, width // 2, world.radius_km))
        pages, drawn_charts = laid_out()
        for page, plate in plates:
            pages[page].add_artist(plate)
        document = document_of([*pages.values()], drawn_charts, title)
    with atomic_write(path) as unfinished:
        document.write(unfinished)


def _pages(
    world: Dataset, title: str, headings: Headings, projection: str, width: int
) -> dict[str, Figure]:
    """By name, and with their words and charts, but not yet their maps."""
    pages, has_rain = (
        {name: sheet(*headings[name]) for name in headings},
        "precipitation" in headings,
    )
    if has_rain:
        pages["seasons"] = sheet(*_SEASONS)
        for month, left in _MONTH_COLUMNS.items():
            pages["seasons"].text(left + 0.23, 0.845, MONTH_NAMES[month - 1], ha="center", size=12)
    pages["summary"] = charts.summary(world)
    if has_rain and (world["koppen"] > 0).any():
        pages["stations"] = charts.stations(world, projection, width)
    for number, page in enumerate(pages.values(), 2):
        page.text(0.95, 0.035, f"{title}  ·  {number}", ha="right", color="#77818c")
    cover = sheet(background=SPACE)
    cover.text(
        0.5, 0.86, title, ha="center", color="white", size=min(44, 1100 / max(len(title), 1))
    )
    cover.text(0.5, 0.07, "     ·     ".join(charts.facts(world)), ha="center", color="#b9c3cf")
    return {"cover": cover} | pages


def _globes(world: Dataset, side: int) -> Plates:
    lat, lon = choose_view(world, None, None)
    for left, view in ((0.03, (lat, lon)), (0.5, (-lat, lon + 180))):
        globe = draw_globe(world, lat=view[0], lon=view[1], size=side, clouds=True)
        yield "cover", Plate(Drawing(globe), (left, 0.13, 0.47, 0.68))


def _maps(world: Dataset, frame: Frame, layers: Collection[str], places: PathLike | None) -> Plates:
    plain = Contents(graticule=True, legend=True)
    named = replace(plain, labels=True, places=places)
    maps = [
        replace(named if layer in _NAMED else plain, layer=layer, as_lines=layer == "relief")
        for layer in layers
        if layer != "political"
    ]
    for contents, drawing in zip(maps, compose_together(world, frame, maps), strict=True):
        yield contents.layer, Plate(drawing, _MAP_BOX)
    if "political" in layers:  # its names are not those that the other maps share
        realms = replace(plain, layer="political", towns=True, places=places)
        yield "political", Plate(compose(world, frame, realms), _MAP_BOX)


def _seasons(world: Dataset, frame: Frame) -> Plates:
    boxes = {
        Contents(layer, month, legend=True): (left, bottom, 0.46, 0.39)
        for month, left in _MONTH_COLUMNS.items()
        for bottom, layer in ((0.45, "temperature"), (0.06, "precipitation"))
    }
    for drawing, box in zip(compose_together(world, frame, [*boxes]), boxes.values(), strict=True):
        yield "seasons", Plate(drawing, box)
