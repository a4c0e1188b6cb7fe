"""What a colour would be on a relief map."""

import colorsys
from enum import StrEnum, auto

from worldgen.compute.arrays import Array


class Hue(StrEnum):
    PAPER = auto()  # white, cream or a light grey
    DARK = auto()
    BLUE = auto()
    CYAN = auto()
    GREEN = auto()
    YELLOW = auto()
    SAND = auto()
    BROWN = auto()  # or red
    PURPLE = auto()  # or pink


WATERY, NEUTRAL = (Hue.BLUE, Hue.CYAN), (Hue.PAPER, Hue.DARK)

# The angle in degrees at which each hue ends.
_ENDS = {
    42: Hue.BROWN,
    68: Hue.YELLOW,
    165: Hue.GREEN,
    192: Hue.CYAN,
    262: Hue.BLUE,
    330: Hue.PURPLE,
}
# Of 255: how far a colour's channels must lie apart. Cream paper and sepia ink are no paints.
_LEAST_CHROMA, _LEAST_WARM_CHROMA, _DARKEST_BROWN = 20, 40, 72
# Sand is a pale orange or a paler yellow: hues in degrees, greatest saturation and least value.
_SANDS = ((22, 46, 0.63, 0.72), (28, 58, 0.38, 0.58))


def hue_of(rgb: Array) -> Hue:
    turns, saturation, value = colorsys.rgb_to_hsv(*(rgb / 255))
    angle, chroma = 360 * turns, 255 * saturation * value
    hue = next((hue for end, hue in _ENDS.items() if angle < end), Hue.BROWN)
    is_dull = chroma < _LEAST_WARM_CHROMA or 255 * value < _DARKEST_BROWN
    if chroma < _LEAST_CHROMA or (hue in (Hue.BROWN, Hue.YELLOW) and is_dull):
        return Hue.DARK if value < 0.5 else Hue.PAPER
    if hue == Hue.YELLOW and value < 0.49:  # olive: a soft stroke of brown on green
        return Hue.BROWN
    sands = (a <= angle < b and saturation < most and value > least for a, b, most, least in _SANDS)
    return Hue.SAND if any(sands) else hue
