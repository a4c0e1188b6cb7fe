"""The config's section on the air."""

from typing import Literal

from worldgen.core.params import Params, param


class ClimateParams(Params):
    """The air."""

    pressure_bar: float = param(
        1.013, ge=0, le=100, help="Of the dry air at sea level. Under 0.0001 there is no air."
    )
    co2_ppm: float = param(
        350.0, ge=0, le=1_000_000, help="Carbon dioxide, by volume. The rest is like nitrogen."
    )
    greenhouse_w_m2: float = param(
        0.0, ge=-60, le=60, help="Heat that other gases trap, beyond what Earth's do."
    )
    ground_albedo: float = param(
        0.19, ge=0.02, le=0.95, help="Share of the sunlight that bare, dry ground reflects."
    )
    haze_albedo: float = param(
        0.0, ge=0, le=0.9, help="Share that a haze over the whole planet reflects, as on Venus."
    )
    start: Literal["warm", "frozen"] = param(
        "warm", help="Where a sun allows both a mild planet and a frozen one, this picks which."
    )
