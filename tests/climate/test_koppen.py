import numpy as np
import pytest

from worldgen.climate.koppen import classify
from worldgen.core.fields.climate import KOPPEN

SUMMER = (1 - np.cos(2 * np.pi * np.arange(12) / 12)) / 2  # 0 in January, 1 in July

# The class, then temperature and rain in January and in July.
CLIMATES = [
    ("Af", 18, 27, 60, 60),
    ("Am", 25, 27, 59, 200),
    ("Aw", 25, 27, 5, 200),
    ("As", 25, 27, 200, 5),
    ("BWh", 20, 20, 22, 22),  # up to 270 mm
    ("BSh", 20, 20, 23, 23),
    ("BSh", 20, 20, 44, 44),  # up to 540 mm
    ("Aw", 20, 20, 45, 46),
    ("BSh", 20, 20, 0, 110),  # summer rain counts for less
    ("As", 20, 20, 70, 0),  # and winter rain for more
    ("BWk", 0, 24, 5, 5),
    ("BSk", 0, 24, 25, 25),
    ("Cfa", 17.9, 22, 90, 90),
    ("Cfb", -2.9, 21.9, 90, 90),
    ("Cfc", 0, 11, 90, 90),
    ("Csa", 8, 25, 130, 39),
    ("Cfa", 8, 25, 130, 41),
    ("Csb", 8, 18, 130, 5),
    ("Csc", 0, 11, 130, 5),
    ("Cwa", 8, 25, 19, 200),
    ("Cfa", 8, 25, 21, 200),
    ("Cwb", 8, 18, 5, 200),
    ("Cwc", 0, 11, 5, 200),
    ("Dfa", -3, 24, 70, 70),
    ("Dfb", -10, 20, 70, 70),
    ("Dfc", -37, 14, 40, 40),
    ("Dfd", -38, 14, 40, 40),
    ("Dsb", -10, 20, 100, 5),
    ("Dwa", -15, 24, 3, 150),
    ("Dwd", -45, 14, 3, 80),
    ("ET", -20, 9.9, 0, 0),
    ("EF", -40, -0.1, 20, 20),
]


@pytest.mark.parametrize("northern", [True, False])
@pytest.mark.parametrize(("name", "cold", "warm", "winter_rain", "summer_rain"), CLIMATES)
def test_each_rule_at_its_boundary(name, cold, warm, winter_rain, summer_rain, northern):
    summer = np.roll(SUMMER, 0 if northern else 6)[:, None]
    months = cold + (warm - cold) * summer, winter_rain + (summer_rain - winter_rain) * summer
    assert KOPPEN.classes[classify(*months, np.array([northern]))[0]] == name
