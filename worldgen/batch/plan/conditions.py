"""Conditions on a world's statistics, such as "3 <= continents <= 5". Parsed, and never run."""

import operator
import re
from collections.abc import Collection, Iterable, Mapping
from math import isfinite
from typing import NamedTuple

from worldgen.batch.plan.values import listed
from worldgen.config.settings import Setting, tidy_key
from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.statistics import STATISTICS
from worldgen.core.text import read_number

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}
_SPELLINGS = {
    "==": "=",
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{MINUS SIGN}": "-",
}
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+|\.)?|\.\d+)(?:e[-+]?\d+)?"
_BETWEEN = re.compile(r";|,(?!\d)|\band\b", re.IGNORECASE)  # a comma before a digit is decimal
_CONDITION = re.compile(
    rf"(?:(?P<left>{_NUMBER}) ?(?P<before>[<>]=?|=) ?)?(?P<name>[a-z][\w -]*?)"
    rf"(?: ?(?P<after>[<>]=?|=) ?(?P<right>{_NUMBER}))?"
)


class Condition(NamedTuple):
    statistic: str
    relation: str  # <, <=, > or >=
    bound: float

    def __str__(self) -> str:
        return f"{self.statistic} {self.relation} {self.bound:g}"

    def holds(self, value: float, margin: float = 0) -> bool:
        """Whether it holds for some value within `margin` of this one."""
        nearest = value - margin if "<" in self.relation else value + margin
        return _COMPARE[self.relation](nearest, self.bound)


def parse_conditions(setting: Setting, names: Collection[str] = STATISTICS) -> list[Condition]:
    texts = [setting.value] if isinstance(setting.value, str) else listed(setting)
    parts = (part for text in texts for part in re.split(_BETWEEN, str(text)))
    conditions = [each for part in parts if part.strip() for each in _parsed(part, setting, names)]
    for low in (each for each in conditions if ">" in each.relation):
        for high in (each for each in conditions if "<" in each.relation):
            possible = low.holds(high.bound) and high.holds(low.bound)
            if low.statistic == high.statistic and not possible:
                raise setting.error(f"No world can have both {low} and {high}. Change one of them.")
    return conditions


def all_hold(conditions: Iterable[Condition], figures: Mapping[str, float]) -> bool:
    """Whether the figures meet every condition that they bear on."""
    return all(
        each.holds(figures[each.statistic]) for each in conditions if each.statistic in figures
    )


def _parsed(text: str, setting: Setting, names: Collection[str]) -> list[Condition]:
    plain = " ".join(text.lower().replace("%", "").split())[:200]
    for spelling, meaning in _SPELLINGS.items():
        plain = plain.replace(spelling, meaning)
    found = _CONDITION.fullmatch(plain)
    if not found or not (found["left"] or found["right"]):
        raise setting.error(
            f"{text.strip()!r:.80} is not a condition. Compare a statistic with numbers, "
            "as in 'desert_percent < 20' or '3 <= continents <= 5'."
        )
    name = tidy_key(found["name"])
    if name not in names and f"{name}_mean" in names:  # a user's field stands for its mean
        name = f"{name}_mean"
    if name not in names:
        raise setting.error(str(unknown("statistic", name, names)))
    sides = (_MIRRORED.get(found["before"]), found["left"]), (found["after"], found["right"])
    return [
        Condition(name, each, _bound(number, setting))
        for relation, number in sides
        if relation
        for each in (("<=", ">=") if relation == "=" else (relation,))
    ]


def _bound(text: str, setting: Setting) -> float:
    try:
        bound = float(read_number(text))
    except WorldgenError as error:
        raise setting.error(f"A condition has {error}") from None
    if not isfinite(bound):
        raise setting.error(f"{text} is too large. Give a finite number.")
    return bound
