"""Ruled lines: a frame, a graticule, or those of squared paper."""

import numpy as np
from scipy import ndimage

from worldgen.compute.arrays import Raster
from worldgen.imports.sketch.palette import distance
from worldgen.imports.sketch.shapes import LINE, size_of

_RULED = 0.6  # a straight line that runs this share of the way across is a ruled one
_FAINTEST = 4  # levels of 255 by which it is darker or lighter than both its sides
_BOLDER = 1.3  # times as strong as the ruled line is a stroke that was drawn over it
_SOME_LAND, _FEWEST_LINES = 0.04, 3  # share of a row; fewer lines may be straits or rivers
_STRETCH = 5  # pixels along a line over which noise is evened out
_BLEED, _AS_BRIGHT = 2, 25  # JPEG tints so many pixels beside a line, and changes their grey less


def unruled(rgba: Raster) -> Raster:
    """The picture without the thin lines that run straight across it."""
    rgba = rgba.copy()
    for turned in (rgba, rgba.swapaxes(0, 1)):
        for band in _bands(ridges := _ridges(turned)) or _bands_on_land(turned, ridges):
            _bridge(turned, band)
    return rgba


def within_frame(rgba: Raster) -> Raster:
    """What the outermost ruled lines enclose, if they end at their corners. Else all of it."""
    ridges = _ridges(rgba), _ridges(rgba.swapaxes(0, 1))
    rows, columns = map(_bands, ridges)
    if min(len(rows), len(columns)) < 2:
        return rgba
    for ridge, lines, ends in zip(ridges, (rows, columns), (columns, rows), strict=True):
        first, last = ends[0].start, ends[-1].stop
        for line in (ridge[lines[0]].max(axis=0), ridge[lines[-1]].max(axis=0)):
            beyond = np.r_[line[:first][-3 * _STRETCH :], line[last:][: 3 * _STRETCH]]
            if not beyond.size or np.median(beyond) > np.median(line[first:last]) / 3:
                return rgba
    return rgba[rows[0].stop : rows[-1].start, columns[0].stop : columns[-1].start]


def _ridges(rgba: Raster) -> Raster:
    """How much darker, or lighter, each pixel is than those some way above it and below it."""
    reach = _reach(rgba)
    grey = ndimage.uniform_filter1d(_grey(rgba), _STRETCH, axis=1)
    ridges, middle = np.zeros_like(grey), grey[reach:-reach]
    up, down = grey[: -2 * reach] - middle, grey[2 * reach :] - middle
    ridges[reach:-reach] = np.maximum(np.minimum(up, down), -np.maximum(up, down))
    return ridges


def _bands(ridges: Raster) -> list[slice]:
    """The rows of each line that runs across."""
    contrast = np.quantile(ridges[:, ::_STRETCH], 1 - _RULED, axis=1)
    # JPEG rings beside a line, more faintly.
    least = np.maximum(_FAINTEST, ndimage.maximum_filter(contrast, 4 * _reach(ridges) + 1) / 4)
    return [band for (band,) in ndimage.find_objects(ndimage.label(contrast > least)[0])]


def _bands_on_land(rgba: Raster, ridges: Raster) -> list[slice]:
    """Lines in the sea's colour show only on land, but leave their rows all of one colour."""
    grey = _grey(rgba[:, ::_STRETCH])
    is_even = np.ptp(np.quantile(grey, (0.02, 0.98), axis=1), axis=0) < 2 * _AS_BRIGHT
    is_ruled = is_even & (np.mean(ridges > 2 * _AS_BRIGHT, axis=1) > _SOME_LAND)
    bands = [band for (band,) in ndimage.find_objects(ndimage.label(is_ruled)[0])]
    return bands if len(bands) >= _FEWEST_LINES else []


def _bridge(rgba: Raster, band: slice) -> None:
    """In place. Of the two sides the less usual wins, so that a coast's line stays unbroken."""
    for beside in (rgba[: band.start][::-1], rgba[band.stop :]):
        tinted, clean = beside[:_BLEED], beside[_BLEED]
        tinted[:] = np.where(
            (abs(_grey(tinted) - _grey(clean)) < _AS_BRIGHT)[..., None], clean, tinted
        )
    above, below = rgba[band.start - 1], rgba[band.stop]
    paper = np.median(above[:, :3], axis=0)
    upper, lower, line = (distance(part[..., :3], paper) for part in (above, below, rgba[band]))
    usual = np.maximum(upper, lower).clip(np.median(line, axis=1).max())
    bridge = np.where((upper > lower)[:, None], above, below)
    rgba[band] = np.where((line > _BOLDER * usual)[..., None], rgba[band], bridge)


def _reach(picture: Raster) -> int:
    return round(LINE * size_of(picture)) + _BLEED + 1


def _grey(rgba: Raster) -> Raster:
    return rgba[..., :3] @ np.array([0.299, 0.587, 0.114], np.float32)
