"""Warnings for a map that can be read, but whose scale or sea level is probably wrong."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.imports.heightmap.gaps import FLAT_SEA_M
from worldgen.imports.heightmap.params import HeightmapParams
from worldgen.imports.heightmap.scale import FLAT_SEA_SHARE, Heights
from worldgen.sphere.grid import Grid

_LEAST_SEA, _LEAST_LAND = 0.005, 0.0005  # shares of the planet
_LEAST_RELIEF_M = 60.0
_HIGHEST_M, _LOWEST_M = 25_000.0, -15_000.0  # beyond Olympus Mons and the Challenger Deep
_FLOOD = "--set heightmap.flood=true, which floods it to sea.water_fraction"


def likely_mistake(
    heights: Heights, cells: Array, grid: Grid, heightmap: HeightmapParams, is_lossy: bool
) -> str | None:
    """The likeliest mistake and its fix, worded to follow the file's name."""
    spread = heights.spread
    if spread.is_mask:
        return (
            "has only two levels, so its land is flat. Give an outline with --sketch, and it gets "
            "mountains. If land and sea are swapped, add --set heightmap.invert=true."
        )
    found = (
        None if heightmap.flood else _sea_level_mistake(heights, cells, grid.cell_area, is_lossy)
    )
    return _range_mistake(heights) or found


def _range_mistake(heights: Heights) -> str | None:
    ends = np.array([heights.spread.low, heights.spread.high])
    low, high = heights.scale.metres(ends) if heights.scale else ends
    advice = (
        "Give heightmap.min_m and heightmap.max_m in metres."
        if heights.scale
        else "Convert it to metres or, if it holds greys, set heightmap.min_m and heightmap.max_m."
    )
    if high > _HIGHEST_M or low < _LOWEST_M:
        return f"runs from {low:,.0f} to {high:,.0f} m, which is absurdly high or deep. {advice}"
    if low < high and max(-low, high) < _LEAST_RELIEF_M:
        return f"runs only from {low:.3g} to {high:.3g} m, which is absurdly flat. {advice}"
    return None


def _sea_level_mistake(heights: Heights, cells: Array, area: Array, is_lossy: bool) -> str | None:
    sea = float(np.average(cells <= 0, weights=area))
    scale, (low, high, level, level_share, _) = heights.scale, heights.spread
    has_level = level_share >= FLAT_SEA_SHARE and low < high
    level_m = float(scale.metres(level)) if scale else level
    if has_level and level_m > 0 and (sea < _LEAST_SEA or level_share > 0.5):
        lack = "has no sea" if sea < _LEAST_SEA else f"has only {sea:.0%} sea"
        if level == high:
            advice = "--set heightmap.invert=true"
        elif scale:
            advice = f"--set heightmap.sea_grey={level:g}"
        else:
            flat = np.ceil(100 * np.average(cells <= level + FLAT_SEA_M, weights=area)) / 100
            advice = f"--set heightmap.flood=true --set sea.water_fraction={min(flat, 1):g}"
        return f"{lack}, and much of it is flat at {level_m:.3g} m. If that is sea, add {advice}."
    if sea < _LEAST_SEA:
        other = "Or lower heightmap.min_m." if scale else "Depths need heightmap.invert=true."
        return f"has no sea. To give it one, add {_FLOOD}. {other}"
    if sea > 1 - _LEAST_LAND:
        if scale:
            return (
                f"has no land: its lightest grey is {high:g} of {scale.white:g}. Give the shore's "
                f"grey as heightmap.sea_grey, or add {_FLOOD}."
            )
        return f"has no land. To give it some, add {_FLOOD}, or raise the map."
    if not (scale and has_level and level == 0 and scale.sea_grey is None):
        return None
    if level_m < 0 and 1 - sea < (1 - level_share) / 3:
        return (
            f"seems to be land on a black sea, but only {1 - sea:.0%} of it stays above water. "
            "If so, use --set heightmap.min_m=0."
        )
    if level_m == 0 and is_lossy:
        return (
            "is a JPEG, whose noise turns the black sea beside each coast into land. "
            "Use a PNG, or add --set heightmap.sea_grey=4."
        )
    return None
