"""From relief and rain to rivers, lakes and living land."""

from worldgen.core.params import Params
from worldgen.core.stage import Stage


class WaterParams(Params):
    """Rivers and lakes."""


STAGES: list[Stage] = []
