"""A stand-in for a user's stage that changed a stored world, when its code is not given."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any

from worldgen.compute.arrays import CellValues
from worldgen.core.fields.terrain import ELEVATION
from worldgen.plugins.user_stage import UserStage
from worldgen.sphere.resample import resample


class StandIn(UserStage):
    """It keeps the stage's digest and keys in the config, and repeats its change in height."""


def stand_in(
    name: str, digest: str, keys: Mapping[str, Any], change: Callable[[], CellValues | None]
) -> StandIn:
    """`change` reads what the stage added to `elevation`, if the world recorded that."""

    def repeat(**arguments: Any) -> CellValues:
        """A stage that changed this world's ground."""
        elevation, added = arguments[ELEVATION.name], change()
        return elevation if added is None else elevation + resample(added, elevation.shape[-1])

    defaults = {**keys, ELEVATION.name: Parameter.empty}
    parameters = [Parameter(k, Parameter.KEYWORD_ONLY, default=v) for k, v in defaults.items()]
    repeat.__name__ = name
    repeat.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return StandIn(repeat, (ELEVATION,), (ELEVATION,), name, digest)
