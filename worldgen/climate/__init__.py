"""From relief and orbit to twelve months of weather."""

from worldgen.core.params import Params
from worldgen.core.stage import Stage


class ClimateParams(Params):
    """The air."""


STAGES: list[Stage] = []
