"""Köppen-Geiger classes, by the rules of Kottek et al. 2006."""

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import kernel
from worldgen.core.fields.climate import KOPPEN, MONTHS
from worldgen.sphere.grid import flat_input

_AF, _AM, _AS, _AW, _BWH, _BSH, _CFA, _DFA, _ET, _EF = (
    KOPPEN.classes.index(name)
    for name in ("Af", "Am", "As", "Aw", "BWh", "BSh", "Cfa", "Dfa", "ET", "EF")
)


def classify(temperature: Array, rain: Array, northern: Array) -> Array:
    """From `(months, places)` in degC and mm. Summer is April to September where `northern`."""
    classes = np.empty(northern.size, np.uint8)
    _classify(flat_input(temperature), flat_input(rain), flat_input(northern, np.bool_), classes)
    return classes


@kernel
def _classify(temperature: Array, rain: Array, northern: Array, classes: Array) -> None:
    """From flat `(months, places)` in degC and mm, to `classes`, `(places,)`."""
    count = classes.size
    for i in range(count):
        mean, warmest, coldest, mild_months = 0.0, -np.inf, np.inf, 0
        summer, summer_least, summer_most = 0.0, np.inf, 0.0
        winter, winter_least, winter_most = 0.0, np.inf, 0.0
        for month in range(MONTHS):
            t, p = temperature[month * count + i], rain[month * count + i]
            mean += t / MONTHS
            warmest, coldest = max(warmest, t), min(coldest, t)
            mild_months += t >= 10
            if (3 <= month < 9) == northern[i]:
                summer += p
                summer_least, summer_most = min(summer_least, p), max(summer_most, p)
            else:
                winter += p
                winter_least, winter_most = min(winter_least, p), max(winter_most, p)
        total, least = summer + winter, min(summer_least, winter_least)
        dryness = 2 * mean + (0 if winter >= 2 * summer else 28 if summer >= 2 * winter else 14)
        dryness = max(dryness, 1.0)  # or cold land with no rain at all would count as humid

        if warmest < 10:
            classes[i] = _EF if warmest < 0 else _ET
        elif total < 10 * dryness:
            classes[i] = (_BSH if total > 5 * dryness else _BWH) + (mean < 18)
        elif coldest >= 18:
            savanna = _AS if summer_least < winter_least else _AW
            classes[i] = _AF if least >= 60 else _AM if total >= 25 * (100 - least) else savanna
        else:
            dry_summer = summer_least < min(winter_least, winter_most / 3, 40)
            dry_winter = winter_least < min(summer_least, summer_most / 10)
            season = 1 if dry_summer else 2 if dry_winter else 0
            heat = 0 if warmest >= 22 else 1 if mild_months >= 4 else 2 if coldest > -38 else 3
            classes[i] = (_CFA + 3 * season if coldest > -3 else _DFA + 4 * season) + heat
