from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest

from tools.calibrate.__main__ import FREE, constants_at, improved, main, rewritten, todays_place
from worldgen.climate import constants


def test_at_most_sixty_constants_are_fitted_each_within_its_bounds():
    assert len(FREE) <= 60
    assert (abs(todays_place() - 0.5) <= 0.5).all()


def test_the_search_follows_a_bent_valley_and_stops_at_a_bound():
    def errors(p):
        return 10 * np.array([10 * (p[1] - p[0] ** 2), 0.8 - p[0], p[2] + 1])

    place = np.array([0.1, 0.9, 0.5])
    for _ in range(12):
        place = improved(place, errors, errors)
    assert place == pytest.approx([0.8, 0.64, 0], abs=0.01)


def test_a_fit_is_written_back_as_source():
    fit, table = constants_at(np.full(len(FREE), 0.3)), {"__name__": constants.__name__}
    exec(rewritten(Path(constants.__file__).read_text(), fit), table)
    assert astuple(table["FITTED"]) == pytest.approx(astuple(fit), rel=1e-3)


def test_the_folder_that_the_environment_names_must_hold_the_data(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("WORLDGEN_OBSERVED", str(tmp_path))
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "earth_koppen.nc" in capsys.readouterr().err
