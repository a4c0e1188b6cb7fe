"""The fixed colour scale of each numeric field, so that two worlds compare."""

from collections.abc import Sequence

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields import Field
from worldgen.render.colour import Ramp, colour_code, palette, to_bytes, to_linear, to_srgb
from worldgen.render.layers.layer import Scale

_HEAT = "#f3e6f5 #b79bd0 #6656a8 #3c6fb8 #6fb0d8 #d9eef0 #b5dc9a #f4e07a #f09a4a #cf3f32 #6e1023"
_WET = "#b98a55 #dcc08a #f3ebc0 #c8e2a8 #86c9a4 #46aab4 #2a7db8 #2a4c9f #3a2170"
_AGE = "#c5252b #ee7332 #f8c64b #c5dd6b #62c08a #3aa0b8 #3b69b1 #4a3a8c"
_GLOW = "#f7f4e4 #cfe5b5 #86c9b0 #4aa3bd #3a70b0 #3d3f8f #2a1650"
_SUNNY = "#120d31 #51157c #a12a7d #e9555f #fca26e #fcf6b8"
_EITHER_WAY = "#27498f #6ba3cf #f5f3ee #e59468 #a3202c"
_FROZEN, _GREEN = "#22364f #6f9ac0 #ffffff", "#efe3c4 #b4c777 #4f9a4c #124d2b"
_HEIGHTS = "#0b1f4b #2f62a3 #8fc1e3 #e9f2ec #86b47c #e3d597 #a8774d #ffffff"

_UNITS = {
    "degC": "°C",
    "degrees_north": "°N",
    "degrees_east": "°E",
    "km2": "km²",
    "m3 s-1": "m³/s",
    "m s-1": "m/s",
    "mm year-1": "mm a year",
    "mm month-1": "mm a month",
    "W m-2": "W/m²",
    "Myr": "million years",
}
_SHARES = (0, 0.25, 0.5, 0.75, 1)
_BY_NAME: dict[str, tuple[str, Sequence[float]]] = {
    "lake_depth": (_GLOW, (0, 3, 10, 30, 100, 300, 1000)),
    "water_level": (_GLOW, (0, 100, 250, 500, 1000, 2500, 5000)),
    "ice_thickness": (_GLOW, (0, 100, 500, 1000, 2000, 3000, 5000)),
    "cell_area": (_GLOW, (1, 10, 100, 1000, 10_000, 100_000)),
    "daily_range": (_GLOW, (0, 2, 5, 10, 15, 20, 40, 100, 300)),
    "vegetation": (_GREEN, _SHARES),
    "stream_order": (_GLOW, range(8)),
    "current_east": (_EITHER_WAY, (-0.5, -0.1, 0, 0.1, 0.5)),
    "current_north": (_EITHER_WAY, (-0.5, -0.1, 0, 0.1, 0.5)),
    "crust_age": (_AGE, (0, 20, 40, 60, 90, 120, 160, 220)),
}
_BY_UNIT: dict[str, tuple[str, Sequence[float]]] = {
    "degC": (_HEAT, range(-50, 51, 10)),
    "K": (_EITHER_WAY, (-20, -10, 0, 10, 20)),
    "mm year-1": (_WET, (0, 100, 250, 500, 750, 1000, 1500, 2500, 4000)),
    "mm month-1": (_WET, (0, 10, 20, 40, 60, 90, 130, 200, 350)),
    "m": (_HEIGHTS, (-8000, -4000, -1000, 0, 300, 1000, 3000, 6000)),
    "m s-1": (_EITHER_WAY, (-12, -6, 0, 6, 12)),
    "W m-2": (_SUNNY, (0, 100, 150, 200, 250, 300, 400, 1000)),
    "km2": (_GLOW, (0, 1000, 10_000, 30_000, 100_000, 1_000_000, 5_000_000)),
    "m3 s-1": (_GLOW, (0, 10, 100, 1000, 10_000, 100_000)),
    "degrees_north": (_EITHER_WAY, range(-90, 91, 45)),
    "degrees_east": (_EITHER_WAY, range(-180, 181, 90)),
    "1": (_FROZEN, _SHARES),
}
_ANY_OTHER = _GLOW, (0, 1, 10, 100, 1000, 10_000)


def scale_of(field: Field, label: str) -> Scale:
    name = field.name.removeprefix("coarse_")
    colours, ticks = _BY_NAME.get(name) or _BY_UNIT.get(field.unit, _ANY_OTHER)
    scale = even_scale(_with_unit(label, field), colours, ticks)
    return scale._replace(contours=5) if field.unit == "degC" else scale


def fitted_scale(field: Field, label: str, values: Array) -> Scale:
    """Round ticks about the values: for a user's field, or a world beyond the fixed scale."""
    from matplotlib.ticker import MaxNLocator

    low, high = float(values.min()), float(values.max())
    is_heat = field.unit == "degC"
    signed = low < 0 < high and not is_heat
    found = MaxNLocator(6, symmetric=signed).tick_values(low, high if high > low else low + 1)
    ticks = [float(f"{tick:.9g}") for tick in found]
    colours = _HEAT if is_heat else _EITHER_WAY if signed else _GLOW
    return even_scale(_with_unit(label, field), colours, ticks)


def _with_unit(label: str, field: Field) -> str:
    return label if field.unit in ("", "1") else f"{label} ({_UNITS.get(field.unit, field.unit)})"


def even_scale(label: str, colours: str, ticks: Sequence[float]) -> Scale:
    """Colours spread evenly over ticks that need not be."""
    given = to_srgb(palette(*colours.split()))
    places = np.linspace(0, given.shape[1] - 1, len(ticks))
    spread = np.stack([np.interp(places, range(given.shape[1]), part) for part in given])
    codes = map(colour_code, to_bytes(to_linear(spread)).T)
    return Scale(label, Ramp(dict(zip(ticks, codes, strict=True))), tuple(ticks))
