"""The bounds of liquid water, on which the climate and the rivers must agree."""

import math

TRIPLE_POINT_BAR = 0.00611
RUNAWAY_C = 90  # the mean beyond which a planet that still gains heat loses its seas


def boiling_point(pressure_bar: float) -> float:
    """degC, by Antoine's equation."""
    return 1730.63 / (5.19621 - math.log10(max(pressure_bar, 1e-12))) - 233.426
