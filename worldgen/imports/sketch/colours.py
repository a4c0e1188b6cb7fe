"""What each pixel of a drawing means. Hue decides, so any paint box will do."""

import numpy as np
from PIL import Image

from worldgen.compute.arrays import Array
from worldgen.imports.formats import Unfit
from worldgen.imports.sketch.shapes import broad, filled_in, near, regions, without_dips
from worldgen.terrain.drawn.paint import Drawn

INK, PALE, PURPLE = 6, 7, 8  # pixels whose meaning depends on what lies around them
# Each paint, and the hue in degrees at which it ends.
HUES = (
    (Drawn.MOUNTAINS, 42),
    (Drawn.HIGHLAND, 68),
    (Drawn.LOWLAND, 165),
    (Drawn.LAKE, 192),
    (Drawn.SEA, 270),
    (PURPLE, 330),
    (Drawn.MOUNTAINS, 360),
)
# Of 255: how far a colour's channels must lie apart, and how bright the brightest must be.
LEAST_CHROMA, LEAST_WARM_CHROMA, DARKEST_BROWN, MID_GREY = 22, 40, 72, 128

THIN_WARM_CHROMA, DARKEST_PAPER = 70, 190  # compression tints cream paper this much, in specks
OFF_BLEND = 0.3  # a blend lies this near the line between two colours, as a share of its length
FAINT_HUE, FAINT_GREEN = 30, 12  # in degrees, and of 255

# Half widths, as shares of the picture's width.
SPECK, LINE, PEN = 1 / 2000, 1 / 400, 1 / 100
# Shares of the picture.
A_TRACE, SOME, MUCH = 0.0005, 0.01, 0.15

_COLOURS = "Use blue for sea, green for lowland, yellow for highland, brown for mountains"


def paints_of(rgba: Array, is_edit: bool) -> Array:
    """A `Drawn` for each pixel of a `(rows, columns, 4)` picture."""
    hsv = np.array(Image.fromarray(rgba[..., :3]).convert("HSV"))
    hue, saturation, value = np.moveaxis(hsv, -1, 0)
    paint = _by_hue(hue, saturation, value)
    clear = rgba[..., 3] < MID_GREY
    paint[clear] = Drawn.CLEAR if is_edit else INK
    coloured = ~clear & (paint != INK) & (paint != PALE)
    if broad(coloured, SPECK).sum() <= A_TRACE * np.count_nonzero(~clear):
        paint[~clear] = _black_and_white(value, ~clear, is_edit)[~clear]
    else:
        _read_neutrals(paint, is_edit)
        paint[_faint_strokes(paint, hue, rgba[..., 1])] = Drawn.MOUNTAINS
        _drop_fringes(paint)
        _read_cyan(paint, is_edit)
        _sharpen_shore(paint, rgba[..., :3])
    return filled_in(paint, paint >= INK)


def _by_hue(hue: Array, saturation: Array, value: Array) -> Array:
    paints, ends = np.array(HUES).T
    paint = paints[np.searchsorted(ends, np.arange(256) * 360 / 256, "right")].astype(np.uint8)[hue]
    chroma = saturation.astype(np.uint16) * value // 255
    # Cream paper and sepia ink are no paints.
    warm = (paint == Drawn.MOUNTAINS) | (paint == Drawn.HIGHLAND)
    dull = (chroma < LEAST_WARM_CHROMA) | (value < DARKEST_BROWN)
    neutral = (chroma < LEAST_CHROMA) | (warm & dull)
    pastel = warm & ~neutral & (chroma < THIN_WARM_CHROMA) & (value > DARKEST_PAPER)
    neutral |= pastel & ~broad(pastel, LINE)
    return np.where(neutral, np.where(value < MID_GREY, np.uint8(INK), np.uint8(PALE)), paint)


def _black_and_white(value: Array, seen: Array, is_edit: bool) -> Array:
    """White is land. But if the only black is a pen's line, that line is the coast."""
    dark, light = int(value[seen].min()), int(value[seen].max())
    if light - dark < LEAST_WARM_CHROMA:
        dark, light = 0, 255
    shade = (value.astype(np.float32) - dark) / (light - dark)
    if np.mean(abs(shade[seen] - 0.5) < 0.25) > 2 * MUCH and not is_edit:
        raise Unfit(f"is mostly greys. If they are heights, give it with --heightmap. {_COLOURS}.")
    black = shade < 0.5
    if is_edit or broad(black, PEN).any() or black.mean() > MUCH or not black.any():
        return np.where(black, Drawn.SEA, Drawn.LOWLAND)
    return _inside_lines(shade > 0.75)


def _inside_lines(paper: Array) -> Array:
    """The largest piece of paper is sea, and so is any that borders on none but land."""
    pieces, sizes = regions(~near(~paper, LINE / 2))  # which closes a pen's small gaps
    sea = pieces == sizes.argmax()
    if np.mean((pieces > 0) & ~sea) < A_TRACE:
        raise Unfit(f"has lines that enclose no land. Close each coast, or fill it in. {_COLOURS}.")
    coastal = np.isin(pieces, pieces[near(sea, 2 * PEN)])
    return np.where(pieces == 0, INK, np.where(coastal & ~sea, Drawn.LOWLAND, Drawn.SEA))


def _read_neutrals(paint: Array, is_edit: bool) -> None:
    """Decide, in place, what broad black and white mean. Thin lines stay ink."""
    if broad(paint == PURPLE, 2 * LINE).mean() > SOME:
        raise Unfit(f"has much purple or pink, which stands for nothing. {_COLOURS}.")
    blue_sea = broad(paint == Drawn.SEA, LINE).mean() > SOME or np.mean(paint == Drawn.LAKE) > MUCH
    black_sea = broad(paint == INK, PEN)
    if not (is_edit or blue_sea) and black_sea.any():
        paint[paint == INK], paint[paint == PALE] = Drawn.SEA, Drawn.LOWLAND
        return
    paint[black_sea] = Drawn.SEA
    white = broad(paint == PALE, LINE)
    if is_edit or blue_sea:
        # White is land, and inside a range it is snow.
        patches, sizes = regions(white)
        snowy = np.bincount(patches[near(paint == Drawn.MOUNTAINS, LINE)], minlength=sizes.size)
        rims = np.bincount(patches[near(~white, LINE)], minlength=sizes.size)
        paint[white] = np.where(2 * snowy > rims, Drawn.MOUNTAINS, Drawn.LOWLAND)[patches[white]]
    elif np.mean(paint == Drawn.LOWLAND) < SOME < white.mean() and np.mean(paint == INK) > A_TRACE:
        paint[paint == PALE] = _inside_lines(paint != INK)[paint == PALE]
    else:
        paint[white] = Drawn.SEA


def _faint_strokes(paint: Array, hue: Array, green: Array) -> Array:
    """A thin, soft line of brown on green is olive: redder than its ground, and less green."""
    yellow, lowland = paint == Drawn.HIGHLAND, paint == Drawn.LOWLAND
    if not lowland.any():
        return lowland
    olive = yellow & (green < _typical(green, lowland) - FAINT_GREEN)
    ground_hue, ground_green = (
        without_dips(part * (yellow | lowland), LINE) for part in (hue, green)
    )
    faint = (ground_hue - hue > FAINT_HUE / 360 * 256) & (ground_green - green > FAINT_GREEN)
    faint &= lowland & ~near((paint < Drawn.LOWLAND) | (paint > Drawn.MOUNTAINS), LINE)
    return (olive | faint) & ~near(broad(olive, 2 * LINE), PEN)


def _drop_fringes(paint: Array) -> None:
    """Undo, in place, the stray hues of compression, and a coast outlined in brown or yellow."""
    warm = (paint == Drawn.MOUNTAINS) | (paint == Drawn.HIGHLAND)
    on_coast = near(paint == Drawn.SEA, 2 * LINE) & near(paint == Drawn.LOWLAND, 2 * LINE)
    thin = warm & ~broad(warm, LINE)
    lines, sizes = regions(thin)
    coastal = np.bincount(lines[thin & on_coast], minlength=sizes.size) > sizes / 2
    paint[thin & coastal[lines]] = Drawn.LOWLAND
    specks, sizes = regions(paint == Drawn.MOUNTAINS)
    paint[(specks > 0) & (sizes < paint.size * (2 * LINE) ** 2)[specks]] = INK


def _read_cyan(paint: Array, is_edit: bool) -> None:
    """In place: a thin line of cyan is a river or a brush's edge, and cyan by the sea is sea."""
    cyan = paint == Drawn.LAKE
    if not cyan.any():
        return
    waters, sizes = regions(broad(cyan, LINE / 2))
    is_sea = np.isin(np.arange(sizes.size), waters[near(broad(paint == Drawn.SEA, LINE), LINE)])
    if not is_edit and np.mean(paint == Drawn.SEA) < SOME and cyan.mean() > MUCH:
        is_sea |= sizes > SOME * paint.size
    paint[cyan] = np.where(waters == 0, INK, np.where(is_sea[waters], Drawn.SEA, Drawn.LAKE))[cyan]


def _sharpen_shore(paint: Array, rgb: Array) -> None:
    """Put the shore, in place, where sea and land are mixed half and half. Hue is a poor guide."""
    sea, land = paint == Drawn.SEA, paint == Drawn.LOWLAND
    if not (sea.any() and land.any()):
        return
    wet, dry = _typical(rgb, sea), _typical(rgb, land)
    if not (span := np.sum((dry - wet) ** 2)):
        return
    shore = near(sea, 2 * LINE) & near(land, 2 * LINE) & (paint != Drawn.CLEAR)
    colours = rgb[shore] - wet
    dryness = (colours * (dry - wet)).sum(axis=1) / span
    is_blend = np.sum((colours - dryness[:, None] * (dry - wet)) ** 2, axis=1) < OFF_BLEND**2 * span
    is_blend &= (dryness > 0) & (dryness < 1)
    paint[shore] = np.where(
        is_blend, np.where(dryness > 0.5, Drawn.LOWLAND, Drawn.SEA), paint[shore]
    )


def _typical(values: Array, where: Array) -> Array:
    chosen = values[where]
    return np.median(chosen[:: 1 + len(chosen) // 1000], axis=0)
