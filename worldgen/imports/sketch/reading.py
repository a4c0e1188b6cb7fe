"""From a picture to a paint for each of its pixels, and an account of how it was read."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor

from worldgen.compute.arrays import Array, Mask, Raster
from worldgen.imports.formats import Unfit
from worldgen.imports.sketch import frame
from worldgen.imports.sketch.colours import Colours
from worldgen.imports.sketch.graticule import unruled, within_frame
from worldgen.imports.sketch.hues import NEUTRAL
from worldgen.imports.sketch.lighting import evenly_lit
from worldgen.imports.sketch.painting import Painting, paint_of, under_rivers
from worldgen.imports.sketch.palette import CLEAR, OPAQUE, Palette, palette_of
from worldgen.imports.sketch.rivers import traced
from worldgen.imports.sketch.shapes import filled_in
from worldgen.terrain.drawn.paint import COLOURS, Drawn
from worldgen.terrain.drawn.params import ReadingOptions

LEAST_CLEAR = 0.005  # of an edit; a whole drawing may have a transparent seam or two

_MOST_PIXELS = 2048 * 1024
_MOST_FRAMES = 5
_LEAST_FLAT = 0.6  # share of a grey picture; a heightmap has less
_FAINTEST_COAST = 12  # levels of 255, in three pixels
_SHAPE_TOLERANCE = 0.05


class Colour(NamedTuple):
    name: str  # such as "#5aaa50"
    meaning: str
    share: float  # of the map


class Reading(NamedTuple):
    picture: Raster  # RGBA: the map alone, evenly lit, in latitude and longitude
    paints: Raster  # a `Drawn` for each of its pixels
    rivers: Array  # as `traced` gives them
    colours: list[Colour]
    notes: list[str]
    doubt: str = ""  # if the reading is only a guess: why, and how to settle it


def read(rgba: Raster, options: ReadingOptions, *, is_edit: bool = False) -> Reading:
    """`is_edit` says that transparent parts leave a world as it is. Otherwise they are sea."""
    if is_edit and (reading := _in_our_colours(rgba, options)):
        return reading
    if (scale := np.sqrt(_MOST_PIXELS / rgba[..., 0].size)) < 1:
        size = max(round(rgba.shape[1] * scale), 1), max(round(len(rgba) * scale), 1)
        rgba = np.array(Image.fromarray(rgba).resize(size, Image.Resampling.BOX))
    clear = clear_share(rgba)
    if clear == 1:
        raise Unfit("is transparent all over. Paint with a brush that is at least half opaque.")
    is_edit = is_edit and clear > LEAST_CLEAR
    given = rgba
    if clear <= LEAST_CLEAR:
        rgba = evenly_lit(filled_in(rgba, rgba[..., 3] < OPAQUE))
    rgba, palette, notes = _map_alone(rgba, options, is_edit=is_edit)

    colours = Colours(palette, options.meanings)
    is_grey = all(colours.hues[label] in NEUTRAL for label in colours.fills)
    if is_grey and not (is_edit or options.colours) and CLEAR not in colours.fills:
        _check_greys(colours, given[..., 1].astype(np.int16))
    meanings = colours.of_edit() if is_edit else colours.of_map(is_region=options.is_region)
    painting = Painting(colours, meanings, wraps=not options.is_region)
    notes += ["It is a political map, so its countries are plain land."] * colours.is_political
    notes += ["The land is what its lines enclose."] * colours.is_outlined
    listed = _listed(palette, painting.meanings)
    doubt = colours.doubt
    if not (is_edit or options.colours) and frame.is_sheet(painting.paints > Drawn.SEA):
        doubt = (
            "seems to have a margin that can't be told from the map. Crop it. If that is the sea, "
            f'say so with --set "sketch.colours={palette.name(colours.ground[0, 0])}=sea"'
        )
    return Reading(rgba, painting.paints, traced(painting.rivers), listed, notes, doubt)


def clear_share(rgba: Raster) -> float:
    return np.count_nonzero(rgba[..., 3] < OPAQUE) / rgba[..., 3].size


def _in_our_colours(rgba: Raster, options: ReadingOptions) -> Reading | None:
    """An edit that has only the colours of `COLOURS` needs no judgement."""
    painted = rgba[..., 3] >= OPAQUE
    pixels = np.ascontiguousarray(rgba[painted][:, :3]).view("V3").ravel()
    ours = {name: pixels == np.void(bytes(ImageColor.getrgb(COLOURS[name]))) for name in COLOURS}
    if any(options) or not pixels.size or sum(map(np.count_nonzero, ours.values())) < pixels.size:
        return None
    paints, rivers = np.zeros(painted.shape, np.uint8), np.zeros_like(painted)
    paints[painted] = sum(mask * np.uint8(paint_of(name)) for name, mask in ours.items())
    rivers[painted] = ours["river"]
    shares = {name: np.count_nonzero(mask) / painted.size for name, mask in ours.items()}
    listed = [Colour(COLOURS[name], name, share) for name, share in shares.items() if share]
    return Reading(rgba, under_rivers(paints, rivers), traced(rivers), listed, [])


def _map_alone(
    rgba: Raster, options: ReadingOptions, *, is_edit: bool
) -> tuple[Raster, Palette, list[str]]:
    """The picture without its margins and its projection, its palette, and notes on that."""
    whole, palette, inside, notes = rgba.shape, palette_of(rgba), None, []
    if not is_edit:
        rgba, palette, inside = _without_margins(rgba, palette)
        if not np.array_equal(plain := unruled(rgba), rgba):
            # The lines may have joined the map to its margin.
            rgba, palette, inside = _without_margins(plain, palette_of(plain))
            notes.append("Its ruled lines are set aside.")
    notes += ["Its margin is set aside."] * (rgba.shape != whole)
    ovals = [] if inside is None or options.is_region else frame.oval_projections(inside)
    rows, columns, _ = rgba.shape
    if options.projection not in (None, "equirectangular"):
        bounds = options.bounds if options.bounds_deg else None
        rgba = frame.unprojected(rgba, inside if ovals else None, options.projection, bounds)
        palette = palette_of(rgba)
    elif ovals and not options.projection:
        settings = " or ".join(f"--set sketch.projection={name}" for name in ovals)
        raise Unfit(f"has the outline of a projected map. Name its projection, with {settings}.")
    elif abs(columns / rows / 2 - 1) > _SHAPE_TOLERANCE and not options.bounds_deg:
        notes.append(
            f"It is {columns} by {rows} pixels, and is stretched over the whole planet. For a "
            "region, set sketch.bounds_deg; for a Mercator map, sketch.projection."
        )
    return rgba, palette, notes


def _without_margins(rgba: Raster, palette: Palette) -> tuple[Raster, Palette, Mask | None]:
    """The picture, its palette, and the map's part of it if that is no rectangle."""
    for _ in range(_MOST_FRAMES):
        inside = frame.framed_part(palette)
        if inside is None or (cropped := frame.rectified(rgba, inside)) is None:
            break
        palette = palette_of(rgba := cropped)
    if (inner := frame.without_frame(within_frame(rgba))).shape != rgba.shape:
        palette = palette_of(rgba := inner)
        inside = frame.framed_part(palette)
    return rgba, palette, inside


def _check_greys(colours: Colours, grey: Raster) -> None:
    edge = max(abs(each[3:] - each[:-3]).max(initial=0) for each in (grey, grey.T))
    is_blank = len(colours.fills) == 1 and not colours.ink[8:-8, 8:-8].any()
    if colours.palette.flat_share < _LEAST_FLAT or edge < _FAINTEST_COAST or is_blank:
        raise Unfit(
            "is shades of grey with no clear coast. If they are heights, give it with "
            "--heightmap. Otherwise draw the land in one flat colour and the sea in another."
        )


def _listed(palette: Palette, meanings: dict[int, str]) -> list[Colour]:
    shares = np.bincount(palette.labels.ravel()) / palette.labels.size
    totals = Counter({(palette.name(k), meanings.get(k, "ink")): shares[k] for k in meanings})
    return [Colour(*key, float(share)) for key, share in totals.most_common() if key[1] != "clear"]
