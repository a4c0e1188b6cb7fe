"""From a file's values to metres above sea level."""

from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.formats.source import Source, Unfit
from worldgen.imports.heightmap.greys import (
    Distribution,
    blank_markers,
    distribution_of,
    extremes,
    grey_of,
    subsample,
)
from worldgen.imports.heightmap.params import MAX_HEIGHT_M, HeightmapParams
from worldgen.imports.heightmap.units import metres_per, not_a_length

FLAT_SEA_SHARE = 0.3  # one level that covers this much of a map is its sea
_OVERSHOOT = 0.1  # by which resizing pushes greys from 0 to 1 past their ends


class GreyScale(NamedTuple):
    black: float
    white: float
    min_m: float
    max_m: float
    sea_grey: float | None = None

    def metres(self, greys: Any) -> Any:
        if self.sea_grey is None:
            return np.interp(greys, [self.black, self.white], [self.min_m, self.max_m])
        levels = [self.black, self.sea_grey, self.white]
        return np.interp(greys, levels, [self.min_m, 0, self.max_m])


class Heights(NamedTuple):
    metres: Array  # float32 (rows, columns), NaN where there is no data
    scale: GreyScale | None  # None if the file held heights
    spread: Distribution  # of the greys, or of the metres if there were none


def heights_of(source: Source, description: dict[str, Any], heightmap: HeightmapParams) -> Heights:
    unit_m, values = metres_per(source.unit), grey_of(source)
    has_range = heightmap.min_m is not None
    if not (source.white and (has_range or source.is_picture)):
        blank_markers(values)
    low, high = extremes(values)
    if np.isnan(low):
        raise Unfit("has no data: every pixel is missing or transparent. Check how it was saved.")

    black, white = _grey_range(source, low, high, has_range or "white" in description)
    if heightmap.invert:
        np.subtract(black + white, values, out=values)
    spread = distribution_of(values)
    if white and (scale := _scale(black, white, description, heightmap)):
        for row in values:
            row[:] = scale.metres(row)
        return Heights(values, scale, spread)
    if has_range:
        raise Unfit(
            f"is in metres already ({low:g} to {high:g}). "
            "Leave heightmap.min_m and heightmap.max_m unset."
        )
    # A map of zeros and ones goes through, as land 1 m high, and is warned of.
    if source.is_picture or (white > 1 or (white and np.unique(subsample(values)).size > 3)):
        raise Unfit(f"holds greys from {black:g} to {white:g}, not in metres. {_advice(spread)}")
    if unit_m is None and not white:
        raise not_a_length(source.unit)
    values *= unit_m or 1
    if max(-low, high) * (unit_m or 1) > MAX_HEIGHT_M:
        raise Unfit(
            f"runs from {low:g} to {high:g} {source.unit or 'm'}, and the limit is "
            f"{MAX_HEIGHT_M} m either way. Give metres above sea level, with NaN for no data."
        )
    return Heights(values, None, distribution_of(values))


def _grey_range(source: Source, low: float, high: float, has_scale: bool) -> tuple[float, float]:
    """The values of black and white, or two zeros if these are heights."""
    is_bytes = source.white == 255 and high > 1 and not source.unit
    if source.is_picture or is_bytes or (source.white and has_scale and high > 1):
        return 0, source.white or 0
    top = 1 + _OVERSHOOT
    if max(-low, high) <= top and (has_scale or (low < high and metres_per(source.unit) != 1000)):
        return -1 if low < -_OVERSHOOT else 0, 1
    # Greys that were widened to another type on their way.
    if has_scale and low >= 0 and high <= 255:
        return 0, 255
    return 0, 0


def _scale(
    black: float, white: float, description: dict[str, Any], heightmap: HeightmapParams
) -> GreyScale | None:
    if heightmap.min_m is not None and heightmap.max_m is not None:
        if (heightmap.sea_grey or 0) >= white:
            raise Unfit(f"has greys up to {white:g}. Give a heightmap.sea_grey below that.")
        return GreyScale(black, white, heightmap.min_m, heightmap.max_m, heightmap.sea_grey)
    if "white" not in description:
        return None
    # A paint program may have changed the depth since.
    sea_grey = description["sea_grey"] * white / description["white"]
    return GreyScale(black, white, description["min_m"], description["max_m"], sea_grey)


def _advice(spread: Distribution) -> str:
    on_black = "--set heightmap.min_m=0 --set heightmap.max_m=4000"
    if spread.is_mask:
        return (
            "It is only an outline: give it with --sketch, and it gets mountains. "
            f"For flat land, give the heights of black and white, as in {on_black}."
        )
    if spread.commonest_share < FLAT_SEA_SHARE:
        return (
            "Give the heights of black and white, as in --set heightmap.min_m=-5000 "
            "--set heightmap.max_m=6000, and heightmap.sea_grey if you know the shore's grey."
        )
    if spread.commonest == 0:
        return f"Its sea looks black, so give the height of white, as in {on_black}."
    if spread.commonest == spread.high:
        return f"Its sea looks white, so try {on_black} --set heightmap.invert=true."
    grey = f"{spread.commonest:g}"
    return f"Its sea looks flat at grey {grey}, so try {on_black} --set heightmap.sea_grey={grey}."
