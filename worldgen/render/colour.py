"""Colours as linear light, with red, green and blue on the first axis."""

from collections.abc import Mapping
from functools import cache, cached_property

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.sphere.grid import flat_input, read_only

_RAMP_STEPS = 2048
_HALF = np.float32(0.5)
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


def to_pixels(light: Array, margin: int = 0, out: Array | None = None) -> Array:
    """Light, `(3, rows, columns)`, less a margin, as opaque `(rows, columns, 4)` bytes.

    `out` is a contiguous array to fill.
    """
    _, rows, columns = light.shape
    pixels = (
        np.empty((rows - 2 * margin, columns - 2 * margin, 4), np.uint8) if out is None else out
    )
    _encode(flat_input(light).reshape(light.shape), margin, pixels)
    return pixels


@kernel
def _encode(light: Array, margin: int, pixels: Array) -> None:
    """The loop of `to_pixels`. It takes whole rows at a time, so that its sums vectorise."""
    steps, last = np.empty((3, pixels.shape[1]), np.uint32), np.float32(_LIGHT_STEPS)
    for y in range(len(pixels)):
        for channel in range(3):
            for x in range(pixels.shape[1]):
                step = light[channel, y + margin, np.uint64(x + margin)] * last + _HALF
                steps[channel, x] = np.int32(min(step, last) if step > _HALF else _HALF)
        for x in range(pixels.shape[1]):
            for channel in range(3):
                pixels[y, x, channel] = _BYTE_OF_LIGHT[steps[channel, x]]
            pixels[y, x, 3] = 255


def palette(*codes: str) -> Array:
    """Colours written as `#rrggbb`, as `(3, count)`."""
    return LIGHT_OF_BYTE[np.array([list(bytes.fromhex(code[1:])) for code in codes]).T]


def colour_code(colour: Array) -> str:
    """Red, green and blue from 0 to 255, as `#rrggbb`."""
    return f"#{bytes(colour.astype(np.uint8)).hex()}"


@cache
def rgb(code: str) -> Array:
    """One colour, shaped to broadcast over an image."""
    return read_only(palette(code)[..., None])


def blended(under: Array, over: Array, share: Array) -> Array:
    """`mix` for colours, in one pass. Each is one colour, or has one for each share."""
    result = np.empty((3, *share.shape), np.float32)
    assert {under.size, over.size} <= {3, result.size}
    _blend(flat_input(under), flat_input(over), flat_input(share), result.ravel())
    return result


@kernel
def _blend(under: Array, over: Array, share: Array, result: Array) -> None:
    for channel in range(3):
        first = np.uint64(channel * share.size)
        for i in range(np.uint64(share.size)):
            a = under[first + i] if under.size > 3 else under[channel]
            b = over[first + i] if over.size > 3 else over[channel]
            result[first + i] = a + (b - a) * share[i]


def inked(colour: Array, ink: Array, cover: Array) -> Array:
    """Draw in one dark ink. Mixed as plain light, a fine line would look washed out."""
    return blended(colour, ink, cover * (2 - cover))


class Ramp:
    """A fixed colour scale. It blends its stops in sRGB, whose steps look about even."""

    def __init__(self, stops: Mapping[float, str]) -> None:
        self.stops = dict(sorted(stops.items()))
        self.low, self.high = min(stops), max(stops)

    def __call__(self, values: Array) -> Array:
        low, span = self.low, self.high - self.low
        if self._is_uneven:
            values = np.interp(values, list(self.stops), np.linspace(0, 1, len(self.stops)))
            low, span = 0, 1
        colours = np.empty((3, *np.shape(values)), np.float32)
        scale = np.array([low, _RAMP_STEPS / span], np.float32)
        _look_up(self._table, scale, flat_input(values), colours.reshape(3, -1))
        return colours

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


@kernel
def _look_up(table: Array, scale: Array, values: Array, colours: Array) -> None:
    """Fill `colours`, `(3, values)`, from a ramp's `table`, `(3, steps + 1)`.

    `scale` is the value of the first step, and the steps in a unit.
    """
    low, per_unit, last = scale[0], scale[1], np.float32(_RAMP_STEPS)
    for i in range(values.size):
        place = (values[i] - low) * per_unit + _HALF
        step = np.uint32(min(place, last) if place > _HALF else _HALF)
        for channel in range(3):
            colours[channel, i] = table[channel, step]
