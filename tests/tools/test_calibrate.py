import subprocess
import sys
from dataclasses import astuple, fields
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from tests.support import EARTH, ROOT, needs_earth
from tools.calibrate.__main__ import HIGH, LOW, constants_at, rewritten
from tools.calibrate.search import descend
from worldgen.climate import constants


def calibrate(*arguments):
    command = [sys.executable, "-m", "tools.calibrate", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, encoding="utf-8")


def test_at_most_sixty_constants_are_fitted_each_within_its_bounds():
    assert len(fields(constants.Constants)) <= 60
    values = astuple(constants.FITTED)
    assert (np.clip(values, LOW, HIGH) == values).all()


def test_the_search_follows_a_bent_valley_and_stops_at_a_bound():
    def errors(p):
        return 10 * np.array([10 * (p[1] - p[0] ** 2), 0.8 - p[0], p[2] + 1])

    *_, best = islice(descend(errors, np.array([0.1, 0.9, 0.5])), 30)
    assert best == pytest.approx([0.8, 0.64, 0], abs=0.005)


def test_a_fit_is_written_back_as_source():
    fit, table = constants_at(np.full(LOW.size, 0.3)), {"__name__": constants.__name__}
    exec(rewritten(Path(constants.__file__).read_text(), fit), table)
    assert astuple(table["FITTED"]) == pytest.approx(astuple(fit), rel=1e-3)


def test_a_folder_without_the_data_is_refused(tmp_path):
    result = calibrate(tmp_path)
    assert result.returncode == 2
    assert "earth_koppen.nc" in result.stderr


@needs_earth
def test_land_that_is_left_out_is_scored_apart():
    result = calibrate(EARTH, "--leave-out", "australia")
    left_out = next(line for line in result.stdout.splitlines() if "left out" in line)
    assert "australia" in left_out
    assert "europe" not in left_out
