"""One value for each pixel, and what can be told from how those values are spread."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.formats.source import Source, Unfit

_CHANNEL_NOISE = 0.04  # JPEG leaves a little colour in a grey picture
_COLOURED_SHARE = 0.005
_MASK_BLUR = 0.08  # of the range: how far from black and white a mask's noise strays
# What programs write for "no data" without saying so.
_MARKERS = (-9999, -32767, -32768, -99999, -999999, 32767, 65535, -(2**31), 2**31, 2**32)


class Distribution(NamedTuple):
    low: float
    high: float
    commonest: float
    commonest_share: float  # of the pixels
    is_mask: bool  # all but its edges is at one of two levels


def grey_of(source: Source) -> Array:
    """One float32 channel from grey or RGB pixels, with NaN where they are missing or clear."""
    pixels = np.atleast_3d(np.ma.getdata(source.pixels))
    channels = pixels.shape[2]
    colour = pixels[..., : 3 if channels >= 3 else 1]
    with np.errstate(over="ignore", invalid="ignore"):
        grey = np.ascontiguousarray(colour.mean(axis=2, dtype=np.float32))
    if np.ma.is_masked(source.pixels):
        grey[np.atleast_3d(np.ma.getmaskarray(source.pixels))[..., 0]] = np.nan
    if channels in (2, 4):
        alpha = pixels[..., -1]
        grey[(alpha < alpha.max(initial=0) / 2) | (alpha == 0)] = np.nan
    if channels >= 3 and (shown := subsample(colour)[np.isfinite(subsample(grey))]).size:
        tint = np.ptp(shown.astype(float), axis=1) / (source.white or float(abs(shown).max()) or 1)
        if (tint > _CHANNEL_NOISE).sum() > _COLOURED_SHARE * subsample(grey).size:
            raise Unfit(
                "is in colour, and colours do not say how high the ground is. Give a drawing "
                "with --sketch, or export heights in greys, with black lowest and white highest."
            )
    return grey


def blank_markers(values: Array) -> None:
    """Turn undeclared no-data into NaN. A marker is an outlier, unlike a real height."""
    values[(values > 1e20) | (values < -1e20)] = np.nan
    for extreme in set(extremes(values)).intersection(_MARKERS):
        marked = values == extreme
        if not ((values > extreme - 100) & (values < extreme + 100) & ~marked).any():
            values[marked] = np.nan


def extremes(values: Array) -> tuple[float, float]:
    return float(np.fmin.reduce(values, None)), float(np.fmax.reduce(values, None))


def distribution_of(values: Array) -> Distribution:
    (low, high), some = extremes(values), subsample(values)
    levels, counts = np.unique(np.append(some[~np.isnan(some)], low), return_counts=True)
    blur = _MASK_BLUR * (high - low)
    dark, light = counts[levels < low + blur].sum(), counts[levels > high - blur].sum()
    is_mask = 0 <= 2 * (counts.sum() - dark - light) < min(dark, light)
    return Distribution(
        low, high, float(levels[counts.argmax()]), counts.max() / some.size, is_mask
    )


def subsample(values: Array) -> Array:
    """An evenly spaced sample of about 100,000 pixels."""
    stride = len(values) // 256 + 1
    return values[::stride, ::stride]
