"""The antique map: ink on parchment, with water-lined coasts and drawn hills."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image
from scipy import ndimage

from worldgen.compute.arrays import Array
from worldgen.compute.threads import ahead_of_time, in_parallel
from worldgen.core.errors import WorldgenError
from worldgen.gazetteer import natural_features
from worldgen.raster.frame import Frame
from worldgen.raster.texture import check_filter
from worldgen.render.antique import ornaments
from worldgen.render.antique.glyphs import glyphs_of
from worldgen.render.antique.paper import INK, PARCHMENT, paint_paper
from worldgen.render.antique.scenery import Scenery, Symbol
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.page import PAPER, Page
from worldgen.render.cartography.survey import Survey
from worldgen.render.colour import colour_code
from worldgen.render.composing import alongside
from worldgen.render.labels.names import colours_under
from worldgen.render.labels.sheet import Sheet
from worldgen.render.labels.styles import Inks
from worldgen.render.layers import Look
from worldgen.render.layers.waters import RiverStyle
from worldgen.render.overlays import EM_PENS, Lettering, enlargement
from worldgen.render.vector.fonts import ROMAN, needs_shaping
from worldgen.render.vector.lines import water_lines
from worldgen.render.vector.marks import Drawing, Mark, Shape, Text
from worldgen.surface.base import Surface

_INKS = Inks(INK, "#7a2a14", INK, "#7a2a14", "#2b3a3a", "#2b3a3a", PARCHMENT, 0.92)
_RIVERS = RiverStyle(flow=3, stream_flow=10)  # only the main rivers are drawn
_REGIONAL_SIZE = 1.45  # of letters and symbols, against a world map's
_WATER_LINES = ((2.6, 0.75), (5.6, 0.55), (9.4, 0.4), (14.4, 0.27), (21, 0.15))  # pens, opacity
_ROSE_EMS, _LEAST_WATER_EMS = 4.6, 0.25
_SHADOW = np.array([0.8, 0.74, 0.64])  # of the paper's red, green and blue


def antique_map(surface: Surface, frame: Frame, look: Look, contents: Contents) -> Drawing:
    check_filter(look.filter)
    if contents.month is not None or contents.clouds or contents.legend:
        raise WorldgenError("The antique layer has no months, clouds or legend. Leave them out.")
    size = enlargement(look, _REGIONAL_SIZE)
    em = EM_PENS * look.pen * size
    if contents.labels and surface.has_own_features:
        ahead_of_time(partial(natural_features, surface.world))
    survey = Survey(surface, frame, look, _RIVERS, _LEAST_WATER_EMS * em)
    border = ornaments.BORDER_EMS * em * frame.is_full
    page = Page(
        (frame.width, frame.height), contents.title, None, PAPER, contents.transparent, True
    )
    offshore = _offshore(survey)
    # The names are placed meanwhile.
    painted = alongside(partial(paint_paper, page, survey, offshore, contents.graticule))
    lined = ahead_of_time(partial(_water_lining, survey, offshore, size**2))
    if "biome" in surface.world:  # the first reading prepares the climate for the scenery's
        ahead_of_time(lambda: surface.at(frame.survey[0][:, :1]).field("biome"))

    sheet = Sheet(survey, em, border)
    lettering = Lettering(sheet, contents, border)
    lettering.add_scale_bar(_INKS, panel_opacity=1)
    rhumbs, decoration = [], ornaments.border(survey, em)
    # North is one way only on a map of a small part of the planet.
    has_rose = look.reach < 0.7 and frame.is_full and min(frame.width, frame.height) > 30 * em
    if has_rose and (middle := _rose_place(lettering, sheet, offshore)) is not None:
        decoration += ornaments.compass_rose(survey, middle, _ROSE_EMS * em)
        rhumbs = ornaments.rhumbs(survey, middle, survey.is_sea)
    page.label(lettering.add_graticule_figures(page))
    lettering.add_names(pictorial=True)
    page.texts = [_engraved(text) for text in page.texts if isinstance(text, Text)]

    peaks = [label for label in lettering.labels if label.feature.kind == "peak"]
    symbols = Scenery(sheet, em * size / _REGIONAL_SIZE * 1.1).symbols(peaks)
    layers = {
        "water lines": lined() + rhumbs,
        **water_lines(survey, INK, shore=1.15 * size, river=0.95 * size),
    }
    painted()
    above = {"scenery": _drawn(symbols, page.image, complex(*page.corner)), "border": decoration}
    return lettering.drawing(page, layers, partial(_inks, page), above)


def _rose_place(lettering: Lettering, sheet: Sheet, offshore: Array) -> complex | None:
    """In open sea, as far out of the way as can be, or else in a corner."""
    frame, radius = sheet.survey.frame, _ROSE_EMS * sheet.em
    size = radius * (2 + 2.3j)
    room = ndimage.distance_transform_edt(~sheet.taken) * sheet.cell
    clear = sheet.places[
        (room > 1.35 * radius) & (sheet.survey.at(offshore, sheet.places) > radius)
    ]
    to_middle = radius * (1 + 1.25j)
    if clear.size:
        middle = clear[abs(clear - complex(frame.width, frame.height) / 2).argmax()]
        return lettering.reserve(middle - to_middle, size) + to_middle
    corner = lettering.corner_for(size)
    return None if corner is None else corner + to_middle


def _inks(page: Page, outline: Array) -> Inks:
    """A halo of the paper's own colour, so that lines seem to stop short of the letters."""
    return _INKS._replace(
        halo=colour_code(np.median(colours_under(outline, page.image, page.corner), 0))
    )


def _offshore(survey: Survey) -> Array:
    """Each sample's distance from the nearest shore in pixels, positive on water."""
    is_wet = ~survey.is_dry & survey.on_map
    if not (is_wet.any() and survey.is_dry.any()):
        return np.where(is_wet, np.float32(1e4), np.float32(-1e4))
    wet, dry = in_parallel(ndimage.distance_transform_edt, (~survey.is_dry, ~is_wet))
    return (survey.step * np.where(survey.is_dry, 0.5 - dry, wet - 0.5)).astype(np.float32)


def _water_lining(survey: Survey, offshore: Array, spacing: float) -> list[Mark]:
    """Lines that follow the coast, ever farther apart, fainter and smoother."""
    pen, marks = survey.look.pen, list[Mark]()
    for pens, opacity in _WATER_LINES:
        away = pens * pen * spacing**0.6
        offshore = ndimage.gaussian_filter(offshore, (0.7 + away / 10) / survey.step)
        if lines := survey.contours(offshore, away):
            marks.append(Shape(lines, INK, 0.6 * pen, opacity=opacity))
    return marks


def _drawn(symbols: Sequence[Symbol], paper: Image.Image, corner: complex) -> list[Mark]:
    marks: list[Mark] = []
    for number, (kind, foot, width) in enumerate(symbols):
        ink, body, shadow = glyphs_of(kind)[hash((number, 0)) % len(glyphs_of(kind))]
        if body is not None and shadow is not None:
            at = foot + corner - 0.2j * width
            under = np.array(paper.getpixel((int(at.real), int(at.imag))))[:3]
            for outline, colour in ((body, under), (shadow, under * _SHADOW)):
                marks.append(Shape([foot + width * outline], fill=colour_code(colour)))
        marks.append(Shape([foot + width * outline for outline in ink], fill=INK))
    return marks


def _engraved(text: Text) -> Mark:
    """The title or a figure of the graticule, in the map's own type and ink."""
    font = ROMAN.with_letters(text.text)
    tracking = 0 if text.halo or needs_shaping(text.text) else 0.06 * text.size
    return replace(text, font=font, colour=INK, tracking=tracking, halo=text.halo and PARCHMENT)
