"""The directions in which a batch's worlds differ. The plan is their product."""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, get_args

import numpy as np

from worldgen.batch.plan.values import check_thousands, listed
from worldgen.config.schema import Config, config_keys
from worldgen.config.settings import Setting, cleaned
from worldgen.config.text import bounds

SAMPLINGS = ("latin_hypercube", "random")

_LARGEST = 1e100  # so that the width of any range is finite


@dataclass(frozen=True)
class Axis:
    """Values for some keys, worked out when asked for, so that a long axis takes no room."""

    keys: tuple[str, ...]
    size: int
    values: Callable[[int], Sequence[Any]]  # one for each key
    identity: Any  # JSON that tells this axis from any other
    origin: str = ""

    def settings(self, step: int) -> list[Setting]:
        pairs = zip(self.keys, self.values(step), strict=True)
        return [Setting(key, value, self.origin) for key, value in pairs]


def seed_axis(runs: list[range]) -> Axis:
    starts = [0, *accumulate(run.stop - run.start for run in runs)]

    def seed(step: int) -> list[int]:
        run = bisect_right(starts, step) - 1
        return [runs[run].start + step - starts[run]]

    return Axis(("seed",), starts[-1], seed, [[run.start, run[-1]] for run in runs])


def grid_axis(setting: Setting, schema: type[Config]) -> Axis:
    """Each listed value of one key."""
    key, values = _values(setting, schema)
    seen = set()
    for value in values:
        if value in seen:
            raise setting.error(f"{key} lists {value!r:.60} twice. Keep one of them.")
        seen.add(value)
    return Axis((key,), len(values), lambda step: [values[step]], values, setting.origin)


def sample_axis(
    ranges: Sequence[Setting], count: int, sampling: str, seed: int, schema: type[Config]
) -> Axis:
    """`count` points, each with a value for every key. Whole-number keys include both ends."""
    rng, columns = np.random.default_rng(seed), {}
    for setting in ranges:
        key, low, high = _range(setting, schema)
        share = rng.random(count)
        if sampling == "latin_hypercube":
            share = (rng.permutation(count) + share) / count
        if _kind(key, schema) is int:
            columns[key] = np.floor(low + share * (high - low + 1)).astype(np.int64)
        else:
            # Digits beyond a billionth of the range would only clutter the index.
            digits = 9 - int(np.floor(np.log10(high - low)))
            columns[key] = np.round(low + share * (high - low), digits).clip(low, high)

    def point(step: int) -> list[Any]:
        return [column[step].item() for column in columns.values()]

    digest = hashlib.sha256(b"".join(column.tobytes() for column in columns.values()))
    return Axis(tuple(columns), count, point, digest.hexdigest(), ranges[0].origin)


def _values(setting: Setting, schema: type[Config]) -> tuple[str, list[Any]]:
    settings = [cleaned(setting._replace(value=value), schema) for value in listed(setting)]
    if not settings:
        raise setting.error(f"{setting.key} has no values. List some, as in 0,20,40.")
    key, values = settings[0].key, [each.value for each in settings]
    if key == "seed":
        raise setting.error("Seeds have a key of their own. Use --seeds, or batch.seeds.")
    if not all(isinstance(value, int | float | str) for value in values):
        raise setting.error(f"{key} is {setting.value!r:.60}. Give a plain list of values.")
    check_thousands(setting, *bounds(config_keys(schema)[key]))
    return key, values


def _range(setting: Setting, schema: type[Config]) -> tuple[str, float, float]:
    key, ends = _values(setting, schema)
    problem, info = f"The range of {key} is {setting.value!r:.60}.", config_keys(schema)[key]
    if _kind(key, schema) not in (int, float) or len(ends) != 2 or not ends[0] < ends[1]:
        raise setting.error(f"{problem} Give the two ends of a numeric key's range, as in [0, 45].")
    least, most = bounds(info)
    least, most = max(least, -_LARGEST), min(most, _LARGEST)
    if ends[0] < least or ends[1] > most:
        raise setting.error(f"{problem} Choose ends from {least} to {most}.")
    if _kind(key, schema) is int and any(end % 1 for end in ends):
        raise setting.error(f"{problem} Choose whole numbers.")
    return key, ends[0], ends[1]


def _kind(key: str, schema: type[Config]) -> Any:
    annotation = config_keys(schema)[key].annotation
    return (*get_args(annotation), annotation)[0]
