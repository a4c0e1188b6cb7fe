"""Reduce a picture to its few colours.

Flat areas give the palette. Any other pixel is a blend of the colours near it, or else part of a
thin line, which is blue, brown or plain ink. Distances are in YCbCr, where blends are straight.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from worldgen.compute.arrays import Indices, Mask, Raster
from worldgen.imports.sketch.shapes import LINE, filled_in, near, regions, share_in

# The palette begins with these, whether or not the picture has them.
CLEAR, INK, BLUE_LINE, BROWN_LINE = range(4)
FIRST_FILL = 4
OPAQUE = 128  # the least alpha that counts

_MOST_COLOURS = 32
_TO_YCBCR = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]])
_TO_SPACE = (_TO_YCBCR.T * (1, 1.5, 1.5)).astype(np.float32)  # hue tells more than shade does
# In levels of 255. Each grows with the picture's noise.
_FLAT, _SAME_COLOUR, _EXACT = 6, 13, 3
_GRAINY = 8  # a picture whose neighbouring pixels differ by this much is smoothed first
_LEAST_FILL, _LEAST_FILL_PIXELS = 2e-5, 12  # of flat pixels, that make a colour
_OFF_BLEND = 0.22  # a blend lies this near the line between two colours, as a share of its length
_ALIKE, _SHADES = 19, 52  # two colours this close are one; or this close, if no edge parts them
_FRINGE_PIXELS = 15, 5  # the widths of the false colours that JPEG and blurring put along an edge
_SOFT_STEP = 20  # a greater change from one pixel to the next may be the edge of a line
_TINTED = 9  # how much bluer or redder than its ground a line must be, not to be ink
NAVY = 105  # a line with less blue than this is ink
_SPECK_PIXELS = 6


class Palette(NamedTuple):
    colours: Raster  # (count, 3) RGB bytes
    labels: Indices  # each pixel's colour
    is_exact: Mask  # the pixels that have just a fill's colour, and so are no blur
    flat_share: float  # of the pixels, that lie in flat areas of their colour

    def name(self, label: int) -> str:
        return "transparent" if label == CLEAR else "#" + bytes(self.colours[label]).hex()


def distance(one: Raster, other: Raster) -> Raster:
    """How unlike RGB colours look. They lie along the last axis."""
    return _length((np.float32(one) - np.float32(other)) @ _TO_SPACE)


def lit_alike(one: Raster, other: Raster) -> Mask:
    """Whether RGB colours could be one paint in two lights."""
    lit = ((rgb + 16.0) * 128 / (rgb + 16.0).mean(axis=-1, keepdims=True) for rgb in (one, other))
    return (distance(one, other) < 2 * _SHADES) & (distance(*lit) < _ALIKE)


def palette_of(rgba: Raster) -> Palette:
    opaque, rgb = rgba[..., 3] >= OPAQUE, rgba[..., :3]
    rgb = filled_in(rgb, ~opaque)
    if np.median((variation := _variation(rgb))[opaque]) > _GRAINY:
        rgb = np.array(Image.fromarray(rgb).filter(ImageFilter.GaussianBlur(0.8)))
        variation = _variation(rgb)
    noise = float(np.median(variation[opaque]))
    flat = opaque & (variation <= _FLAT + 1.5 * noise)
    tolerance = _SAME_COLOUR + noise

    # Pixels are sorted into bins of 6 bits a channel, and the work is done on the bins.
    bins = (rgb >> 2).astype(np.int32) @ np.array([1 << 12, 1 << 6, 1], np.int32)
    used = np.flatnonzero(np.bincount(bins.ravel()))
    lookup = np.zeros(1 << 18, np.int32)
    lookup[used] = np.arange(used.size)
    bins = lookup[bins]
    totals = [np.bincount(bins.ravel(), rgb[..., channel].ravel()) for channel in range(3)]
    means = np.stack(totals, axis=1) / np.bincount(bins.ravel())[:, None]

    def nearest(fills: Raster) -> tuple[Indices, Raster]:
        offsets = distance(means[:, None], fills)
        return offsets.argmin(axis=1).astype(np.uint8)[bins], offsets.min(axis=1)[bins]

    least = max(_LEAST_FILL * bins.size, _LEAST_FILL_PIXELS)
    fills = _commonest(means, np.bincount(bins[flat], minlength=used.size), tolerance, least)
    labels, offset = nearest(fills)
    # JPEG leaves a small patch no flat pixels, but it is broader than a line.
    if (patches := opaque & (ndimage.minimum_filter(offset, 7) > 2 * tolerance)).sum() > least:
        counts = np.bincount(bins[patches], minlength=used.size)
        fills = np.concatenate([fills, _commonest(means, counts, 3 * tolerance, least)])
        labels, offset = nearest(fills)
    is_flat = flat & (offset < tolerance)
    is_sure = is_flat | (opaque & (offset < _EXACT))
    is_sure |= opaque & (ndimage.maximum_filter(offset, 3) < 2 * tolerance) & _is_uniform(labels)

    roots = _roots(rgb, fills, labels)
    is_sure &= (roots >= 0)[labels]
    kept, numbers = np.unique(roots.clip(0), return_inverse=True)
    fills, labels = fills[kept], numbers.astype(np.uint8)[labels]
    lines = _settle_the_rest(rgb, fills, labels, is_sure, opaque, tolerance)
    labels = np.where(lines > 0, lines, labels + FIRST_FILL) * opaque
    pens = [_pen_colour(rgb[labels == line], fills[0]) for line in range(FIRST_FILL)]
    colours = np.concatenate([pens, fills]).round().astype(np.uint8)
    return Palette(colours, labels.astype(np.uint8), offset < _EXACT, float(is_flat.mean()))


def _variation(rgb: Raster) -> Raster:
    """The greatest range of any channel round each pixel."""
    padded = np.pad(rgb, ((1, 1), (1, 1), (0, 0)), "edge")
    ends = []
    for pick in (np.maximum, np.minimum):
        rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
        ends.append(pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))
    red, green, blue = np.moveaxis(ends[0] - ends[1], -1, 0)
    return np.maximum(np.maximum(red, green), blue)


def _is_uniform(labels: Indices) -> Mask:
    return ndimage.maximum_filter(labels, 3) == ndimage.minimum_filter(labels, 3)


def _commonest(means: Raster, counts: Indices, tolerance: float, least: float) -> Raster:
    """The modes of the bins, commonest first. Each takes the bins within the tolerance."""
    counts, fills = counts + 1e-9, list[Raster]()
    while len(fills) < _MOST_COLOURS and counts.any():
        members = distance(means, means[counts.argmax()]) < tolerance
        if counts[members].sum() >= least or not fills:
            fills.append(np.average(means[members], axis=0, weights=counts[members]))
        elif counts.max() < least / 8:
            break
        counts[members] = 0
    return np.array(fills)


def _settle_the_rest(
    rgb: Raster, fills: Raster, labels: Indices, is_sure: Mask, opaque: Mask, tolerance: float
) -> Indices:
    """Give unsure pixels the likeliest colour near them, in place, and return the lines' labels."""
    unsure, lines = opaque & ~is_sure, np.zeros(labels.shape, np.uint8)
    if not (unsure.any() and is_sure.any()):
        return lines
    pixels, colours = rgb[unsure] @ _TO_SPACE, (fills @ _TO_SPACE).astype(np.float32)
    offsets = np.stack([_length(pixels - colour) for colour in colours], axis=1)
    nearby = np.stack(
        [near(is_sure & (labels == k), 3 * LINE)[unsure] for k in range(len(fills))], 1
    )
    nearby[np.arange(len(pixels)), filled_in(labels, ~is_sure)[unsure]] = True
    best = np.where(nearby, offsets, np.inf).argmin(axis=1)
    ground = colours[best]
    is_blend = _length(pixels - ground) < 1.5 * tolerance
    for other, colour in enumerate(colours):
        chosen = np.flatnonzero(nearby[:, other] & ~is_blend & (best != other))
        is_blend[chosen] = _is_blend(pixels[chosen], ground[chosen], colour)
    # A small shape in one of the palette's colours has no flat pixels, and is no line.
    is_fill = ~is_blend & (offsets.min(axis=1) < 2 * tolerance)
    labels[unsure] = np.where(is_fill, offsets.argmin(axis=1), best)

    is_line = np.zeros_like(unsure)
    is_line[unsure] = ~is_blend & ~is_fill
    pieces, sizes = regions(is_line, diagonal=True)
    is_line &= (sizes >= _SPECK_PIXELS)[pieces]
    over_clear = near(~opaque, LINE)[unsure, None]
    tints = np.zeros((2, *labels.shape), np.float32)
    tints[:, unsure] = _tints(pixels, np.where(over_clear, pixels * (1, 0, 0), ground))
    # JPEG tints the seam between two colours, but not so far as this.
    r, g, b = rgb[unsure].T.astype(np.float32)
    is_darker = pixels[:, 0] < ground[:, 0]
    tints[:, unsure] *= [(b > r) & (b > 0.62 * g) & (b > NAVY), (r > g) | is_darker & (r > 0.7 * g)]
    crowd = ndimage.uniform_filter(is_line.astype(np.float32), 7)[is_line]
    blue, red = (ndimage.uniform_filter(tint * is_line, 7)[is_line] / crowd for tint in tints)
    lines[is_line] = np.select([blue > _TINTED, red > _TINTED], [BLUE_LINE, BROWN_LINE], INK)
    lines[is_line & (share_in(pieces, sizes, lines == BLUE_LINE) > 0.6)[pieces]] = BLUE_LINE
    return lines


def _tints(pixels: Raster, ground: Raster) -> Raster:
    """How much bluer and redder pixels are than grey ink on that ground would make them."""
    # A thin line is mixed with its ground, so it counts if it takes more colour out than ink can.
    shade = pixels[:, 0] - ground[:, 0]
    ink = abs(shade) / np.maximum(np.where(shade < 0, ground[:, 0], 255 - ground[:, 0]), 1)
    expected = np.maximum(ground[:, 1:], ground[:, 1:] * (1 - 2 * ink[:, None]).clip(0))
    bluer, redder = (pixels[:, 1:] - expected).T
    return np.stack([bluer * (redder < bluer / 2), redder * (bluer < redder)])


def _roots(rgb: Raster, fills: Raster, labels: Indices) -> Indices:
    """For each colour: itself, the commoner one that it is a shade of, or -1 for a mere fringe."""
    count, apart = len(fills), distance(fills[:, None], fills)
    borders = _borders(rgb, labels, apart)
    borders += borders.swapaxes(1, 2)
    is_lit_alike = lit_alike(fills[:, None], fills)
    looks = [_Look.of(rgb, labels == label, fills[label]) for label in range(count)]
    roots = np.arange(count)
    # Twice, since two shades may meet only through a rarer one between them.
    for label in [*range(1, count)] * 2:
        if roots[label] != label:
            continue
        mine = borders[:, roots == label].sum(axis=1) * (roots != label)
        sharp, soft = (np.bincount(roots, lengths, count)[:label] for lengths in mine)
        gaps, is_beside = apart[:label, label], sharp + soft > mine.sum() / 5
        fades = (soft > np.maximum(sharp, mine.sum() / 12)) & (
            (gaps < _SHADES) | is_lit_alike[:label, label]
        )
        is_near = gaps < np.where(is_beside & looks[label].is_thin, _SHADES, _ALIKE)
        is_shade = (fades | (is_near & (not looks[label].is_crisp))) & (roots == range(count))[
            :label
        ]
        if is_shade.any():
            roots[roots == label] = np.where(is_shade, gaps, np.inf).argmin()
    for label in np.unique(roots)[1:]:
        others = fills[np.unique(roots[(roots < label) & (roots >= 0)])] @ _TO_SPACE
        is_blend = _is_blend(fills[label] @ _TO_SPACE, others[:, None], others).any()
        if is_blend and looks[label].is_fringe and not looks[label].is_crisp:
            roots[roots == label] = -1
    return roots


class _Look(NamedTuple):
    """How a colour's pixels lie."""

    is_thin: bool
    is_fringe: bool  # thinner still
    is_crisp: bool  # nearly all have just that colour, as a paint program leaves them

    @classmethod
    def of(cls, rgb: Raster, mask: Mask, colour: Raster) -> "_Look":
        area = np.count_nonzero(mask)
        cores = (np.count_nonzero(ndimage.minimum_filter(mask, n)) for n in _FRINGE_PIXELS)
        is_thin, is_fringe = (bool(core < 0.05 * area) for core in cores)
        exact = np.count_nonzero((rgb[mask] == colour.round()).all(axis=1))
        return cls(is_thin, is_fringe, bool(exact > 0.8 * area))


def _is_blend(colour: Raster, one: Raster, other: Raster) -> Mask:
    """JPEG blurs hue more than brightness, so each may be at its own stage of the blend."""
    step, span = (part.copy() for part in np.broadcast_arrays(colour - one, other - one))
    for part in np.s_[..., :1], np.s_[..., 1:]:
        along = (step[part] * span[part]).sum(axis=-1) / (_length(span[part]) ** 2 + 1e-6)
        step[part] -= along.clip(0, 1)[..., None] * span[part]
    return _length(step) < _OFF_BLEND * _length(span)


def _borders(rgb: Raster, labels: Indices, apart: Raster) -> Raster:
    """How long is the sharp border between each two colours, and how long the soft one."""
    count = len(apart)
    lengths = np.zeros(2 * count * count)
    for colours, each in ((rgb, labels), (rgb.swapaxes(0, 1), labels.T)):
        y, x = np.nonzero(each[2:-3] != each[3:-2])
        one, other = np.sort([each[y + 2, x], each[y + 3, x]], axis=0).astype(int)
        across, step = (distance(colours[y + k, x], colours[y + 5 - k, x]) for k in (0, 2))
        # Both sides of a thin line are alike too, but its edge is sharp.
        is_soft = (across < 0.7 * apart[one, other]) & (step < np.maximum(across, _SOFT_STEP))
        lengths += np.bincount((is_soft * count + one) * count + other, minlength=lengths.size)
    return lengths.reshape(2, count, count)


def _pen_colour(pixels: Raster, paper: Raster) -> Raster:
    """The colour of a line's middle, which is the least like the paper's."""
    if not len(pixels):
        return np.zeros(3)
    pixels = pixels[:: 1 + len(pixels) // 5000]
    strength = distance(pixels, paper)
    return np.median(pixels[strength >= np.median(strength)], axis=0)


def _length(vectors: Raster) -> Raster:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))
