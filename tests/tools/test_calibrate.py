from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import check_grad

from tests.support import ROOT
from tools.calibrate.__main__ import main
from tools.calibrate.misfit import koppen_loss
from tools.calibrate.search import Misfit, Space, improved
from worldgen.climate import constants

TARGETS = "earth", "planets"


@pytest.mark.parametrize("target", TARGETS)
def test_the_manual_counts_the_fitted_constants_and_each_is_within_its_bounds(target):
    space, manual = Space(target), (ROOT / "docs" / "climate.md").read_text(encoding="utf-8")
    assert f"| {len(space.names)} | `_{'fit' if target == 'earth' else target}` |" in manual
    assert (abs(space.today() - 0.5) <= 0.5).all()


def test_the_search_follows_a_bent_valley_and_stops_at_a_bound():
    def misfit(p):
        return Misfit(10 * np.array([10 * (p[1] - p[0] ** 2), 0.8 - p[0]]), p[2:] + 1)

    place = np.array([0.1, 0.9, 0.5])
    for _ in range(20):
        place = improved(place, misfit, misfit, lambda m: (m @ m, 2 * m), 0.001, 0.3)
    assert place == pytest.approx([0.8, 0.64, 0], abs=0.01)


@pytest.mark.parametrize("target", TARGETS)
def test_a_fit_is_written_back_as_source(target):
    space, table = Space(target), {"__name__": constants.__name__}
    place = np.full(len(space.names), 0.3)
    exec(space.rewritten(Path(constants.__file__).read_text(), place), table)
    assert astuple(table["FITTED"]) == pytest.approx(astuple(space.constants_at(place)), rel=1e-3)


def test_the_koppen_loss_counts_wrong_places_and_knows_its_gradient():
    margins = np.full((13, 4), 9.0)
    margins[[2, 5], 0] = -9  # one place of four, however many tests it fails
    assert koppen_loss(margins.ravel())[0] == pytest.approx(
        koppen_loss(-abs(margins).ravel())[0] / 4
    )
    close = np.random.default_rng(1).normal(1, 1, 13 * 4)
    assert check_grad(lambda m: koppen_loss(m)[0], lambda m: koppen_loss(m)[1], close) < 1e-5


def test_the_folder_that_the_environment_names_must_hold_the_data(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("WORLDGEN_OBSERVED", str(tmp_path))
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "earth_koppen.nc" in capsys.readouterr().err
