"""Colours as linear light, with red, green and blue on the first axis."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from worldgen.compute.arrays import Array

_RAMP_STEPS = 2048
_LIGHT_STEPS = 2**14  # a fifth of an 8-bit step apart, where sRGB is steepest


def to_linear(srgb: Array) -> Array:
    """sRGB from 0 to 1 as light (IEC 61966-2-1)."""
    curved = ((srgb + 0.055) / 1.055) ** 2.4
    return np.where(srgb <= 0.04045, srgb / 12.92, curved).astype(np.float32)


def to_srgb(light: Array) -> Array:
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


LIGHT_OF_BYTE = to_linear(np.arange(256) / 255)
_BYTE_OF_LIGHT = np.rint(255 * to_srgb(np.linspace(0, 1, _LIGHT_STEPS + 1))).astype(np.uint8)


def to_bytes(light: Array) -> Array:
    """Light as 8-bit sRGB, in the same shape."""
    return _BYTE_OF_LIGHT.take((light * _LIGHT_STEPS + 0.5).astype(np.intp), mode="clip")


def palette(*codes: str) -> Array:
    """Colours written as `#rrggbb`, as `(3, count)`."""
    return LIGHT_OF_BYTE[np.array([list(bytes.fromhex(code[1:])) for code in codes]).T]


def rgb(code: str) -> Array:
    """One colour, shaped to broadcast over an image."""
    return palette(code)[..., None]


def mix(under: Array | float, over: Array | float, share: Array | float) -> Array:
    return under + np.subtract(over, under) * share


def inked(colour: Array, ink: Array, cover: Array) -> Array:
    """Draw in a dark ink. Mixed as plain light, a fine line would look washed out."""
    return mix(colour, ink, cover * (2 - cover))


class Ramp:
    """A fixed colour scale. It blends its stops in sRGB, whose steps look about even."""

    def __init__(self, stops: Mapping[float, str]) -> None:
        self.stops = dict(sorted(stops.items()))
        self.low, self.high = min(stops), max(stops)

    def __call__(self, values: Array) -> Array:
        if self._is_uneven:
            place = np.interp(
                values, list(self.stops), np.linspace(0, _RAMP_STEPS, len(self.stops))
            )
        else:
            span = self.high - self.low
            place = (np.clip(values, self.low, self.high) - self.low) * (_RAMP_STEPS / span)
        return self._table.take((place + 0.5).astype(np.intp), axis=1, mode="clip")

    @cached_property
    def _is_uneven(self) -> bool:
        """Whether some stops are too close for a table of even steps, which is the faster."""
        return bool(np.diff(list(self.stops)).min() < 10 * (self.high - self.low) / _RAMP_STEPS)

    @cached_property
    def _table(self) -> Array:
        stops = np.arange(len(self.stops)) if self._is_uneven else np.array(list(self.stops))
        values = np.linspace(stops[0], stops[-1], _RAMP_STEPS + 1)
        colours = to_srgb(palette(*self.stops.values()))
        return to_linear(np.stack([np.interp(values, stops, part) for part in colours]))
