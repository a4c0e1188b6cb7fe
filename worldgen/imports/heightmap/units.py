"""The units in which files give heights."""

import re

from worldgen.imports.formats import Unfit

_METRES_PER = {
    r"m|met(er|re)s?|gpm": 1.0,
    r"km|kilomet(er|re)s?": 1000.0,
    r"dm|decimet(er|re)s?": 0.1,
    r"cm|centimet(er|re)s?": 0.01,
    r"mm|millimet(er|re)s?": 0.001,
    r"(international |us survey |us )?(ft|foot|feet)( ?us)?": 0.3048,
    r"fathoms?": 1.8288,
}
_DATUM = r"( ?\(?(a\.?m?\.?s\.?l\.?|msl)\)?| \(?(above|relative to|from) .*)?"
_PURE_NUMBERS = ("1", "-", "0-1", "(0 - 1)", "none", "fraction", "unitless", "dimensionless")


def metres_per(unit: str) -> float | None:
    """None for a pure number. A file that states no unit is in metres."""
    spelled = re.sub(r"[\s_]+", " ", unit).strip(" []").lower()
    if spelled in _PURE_NUMBERS:
        return None
    for pattern, metres in _METRES_PER.items():
        if re.fullmatch(f"({pattern}){_DATUM}", spelled or "m"):
            return metres
    raise not_a_length(unit)


def not_a_length(unit: str) -> Unfit:
    return Unfit(
        f"gives its values in {unit!r:.60}, which is no length that worldgen knows. "
        "Convert them to metres or, if they are in metres already, correct the file's unit to 'm'."
    )
