"""The keys that the water stages share."""

from worldgen.core.params import Params, param


class WaterParams(Params):
    """Rivers and lakes."""

    incision: float = param(
        1.0, ge=0, le=10, help="How deeply rivers cut through sills. Less leaves more lakes."
    )
    min_river_discharge_m3_s: float = param(
        100.0, ge=1, le=100_000, help="A stream counts as a river once it carries this much."
    )
