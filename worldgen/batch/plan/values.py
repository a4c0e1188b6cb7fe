"""Read the values of a batch's own keys, as people type them."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from numbers import Integral
from typing import Any

from worldgen.config.settings import Setting
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MAX_SEED

_DASHES = "-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"
_SEED_RANGE = re.compile(rf"(\d{{1,30}})(?:\s*(?:[{_DASHES}]|\.\.|to)\s*(\d{{1,30}}))?")
# Commas that may as well mark thousands. Lists such as 64,128 and 100,200 are beyond doubt.
_THOUSANDS = re.compile(
    rf"""(?<![\d.])[1-9]\d{{0,2}},0\d\d(?![\d.])        # 1,000
    | \d\s*(?:[{_DASHES}]|\.\.|to)\s*[1-9]\d?,\d{{3}}\b  # 1-2,500
    | ^\s*[1-9],\d{{3}}\s*$                              # 1,500 and nothing else""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERS = re.compile(r"(?:\s*[+-]?\d+(?:\.\d+)?\s*(?:,(?=.)|$))+")


def listed(setting: Setting) -> list[Any]:
    """A list, a single value, or text split at commas. Semicolons allow decimal commas."""
    value = setting.value
    if isinstance(value, str):
        if _THOUSANDS.search(value):
            raise _ambiguous(setting)
        parts = (part.strip() for part in value.split(";" if ";" in value else ","))
        return [part.strip("\"'") for part in parts if part]
    return (
        list(value) if isinstance(value, Iterable) and not isinstance(value, Mapping) else [value]
    )


def check_thousands(setting: Setting, least: float, most: float) -> None:
    """Refuse such as 280,560,1,120: numbers that come in order only if a comma marks thousands."""
    if not isinstance(text := setting.value, str) or not _NUMBERS.fullmatch(text):
        return
    grouped = re.sub(r"(?<![\d.])([1-9]\d?),(\d{3})(?!\d)", r"\1\2", text)
    plain, joined = ([*map(float, each.split(","))] for each in (text, grouped))
    if _in_order(joined) and not _in_order(plain) and least <= min(joined) <= max(joined) <= most:
        raise _ambiguous(setting)


def whole_number(setting: Setting, low: int, high: int) -> int:
    value = setting.value
    # Not 1.000, which is a thousand to some.
    if isinstance(value, str) and re.fullmatch(r"\s*\+?\d{1,30}(\.0{0,2})?\s*", value):
        value = int(value.partition(".")[0])
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        raise setting.error(
            f"{setting.key} is {setting.value!r:.60}. Choose a whole number from {low} to {high}."
        )
    return int(value)


def yes_or_no(setting: Setting) -> bool:
    word = str(setting.value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise setting.error(f"{setting.key} is {setting.value!r:.60}. Choose true or false.")
    return word in ("true", "yes", "on", "1")


def seed_ranges(setting: Setting) -> list[range]:
    """Seeds such as "1-100, 250" or [1, 2, 3], as runs in the order given."""
    value = setting.value
    if isinstance(value, range) and value.step == 1:
        value = [f"{value.start}-{value.stop - 1}"] if value else []
    runs: list[range] = []
    for item in listed(setting._replace(value=value)):
        found = _SEED_RANGE.fullmatch(str(item).strip().lower())
        run = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not run or run[-1] > MAX_SEED:
            raise setting.error(
                f"{item!r:.60} is not a seed or a range of seeds. Write them as 7, 1-100 or 3,5,8, "
                f"with whole numbers from 0 to {MAX_SEED}."
            )
        if runs and runs[-1].stop == run.start:
            run = range(runs.pop().start, run.stop)
        runs.append(run)
    if not runs:
        raise setting.error("The list of seeds is empty. Write it as 7, 1-100 or 3,5,8.")
    for before, after in pairwise(sorted(runs, key=lambda run: run.start)):
        if after.start < before.stop:
            raise setting.error(f"Seed {after.start} is listed twice. Keep one of them.")
    return runs


def _in_order(numbers: list[float]) -> bool:
    return sorted(numbers) in (numbers, numbers[::-1])


def _ambiguous(setting: Setting) -> WorldgenError:
    return setting.error(
        f"{setting.value!r:.60} is ambiguous. Write thousands with no comma, as in 1000, "
        "and a list with a space after each comma, as in '1, 500'."
    )
