"""Fit the climate model's constants to the observed Earth and to other planets, and score them.

python -m tools.calibrate                       the scores of today's constants on Earth
python -m tools.calibrate --steps 3 --write     fit them, and rewrite constants.py
python -m tools.calibrate --steps 3 --afresh --leave-out north-america south-america
python -m tools.calibrate --planets --steps 3   the same for the constants of other planets

docs/climate.md describes the data.
"""

import argparse
import os
from pathlib import Path

import numpy as np

from tools.calibrate.misfit import (
    counted,
    experiments,
    koppen_loss,
    koppen_margins,
    refined,
    residuals,
    scores,
)
from tools.calibrate.observed import FILES, REGIONS, Earth
from tools.calibrate.planets import TABLE, Planets
from tools.calibrate.search import Misfit, Space, improved
from tools.calibrate.trials import Trials, Years
from worldgen.climate import constants
from worldgen.compute.arrays import Array

_DAMPING = 0.3
_PROBE = 0.004  # of a constant's range
_CENTRING = 0.2  # error of a constant a whole range from its middle, which curbs overfitting


class Fit:
    """The model's errors, with land only where `fitted`."""

    space = Space("earth")

    def __init__(self, earth: Earth, fitted: Array) -> None:
        self._earth, self._fitted, self._trials = earth, fitted, Trials(earth)
        self._counted = counted(earth, fitted)
        self.years: Years = {}  # as last reported

    def step(self, place: Array) -> Array:
        start, constants_at = self.years, self.space.constants_at
        return improved(
            place,
            lambda place: self._misfit(place, self._trials.solved(constants_at(place))),
            lambda place: self._misfit(place, self._trials.nudged(constants_at(place), start)),
            koppen_loss,
            _PROBE,
            _DAMPING,
        )

    def report(self, title: str, place: Array) -> None:
        earth, fitted = self._earth, self._fitted
        self.years = years = self._trials.solved(self.space.constants_at(place))
        run = refined(earth, years)
        costs = {name: np.sum(part**2) for name, part in residuals(earth, run, fitted).items()}
        costs["Köppen"] = koppen_loss(koppen_margins(earth, run)[:, self._counted].ravel())[0]
        rows = {f"cost {sum(costs.values()):.4f}": costs, "fitted land": scores(earth, run, fitted)}
        if not fitted.all():
            rows["left out"] = scores(earth, run, ~fitted)
            rows["all land"] = scores(earth, run, fitted | ~fitted)
        print(title)
        for name, row in (rows | {"planet": experiments(years)}).items():
            figures = ", ".join(f"{key} {value:.3g}" for key, value in row.items())
            print(f"  {name}: {figures}", flush=True)

    def _misfit(self, place: Array, years: Years) -> Misfit:
        run = refined(self._earth, years)
        parts = *residuals(self._earth, run, self._fitted).values(), _CENTRING * (place - 0.5)
        margins = koppen_margins(self._earth, run)[:, self._counted]
        return Misfit(np.concatenate(parts, dtype=np.float32), margins.ravel())


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    earth = Earth(options.data)
    fitted = np.ones(earth.cells.size, bool)
    for region in options.leave_out:
        fitted &= ~earth.inside(region)

    fit = Planets(earth) if options.planets else Fit(earth, fitted)
    place = np.full(len(fit.space.names), 0.5) if options.afresh else fit.space.today()
    fit.report("start", place)
    for step in range(1, options.steps + 1):
        place = fit.step(place)
        fit.report(f"step {step}", place)
        if options.write:
            table = Path(constants.__file__)
            table.write_text(fit.space.rewritten(table.read_text(), place))


def _options(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m tools.calibrate",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "data",
        type=Path,
        nargs="?",
        default=os.environ.get("WORLDGEN_OBSERVED"),
        help="the folder with the observed Earth; WORLDGEN_OBSERVED unless given",
    )
    parser.add_argument("--steps", type=int, default=0, help="each takes about a minute")
    parser.add_argument(
        "--leave-out", nargs="+", choices=REGIONS, default=[], help="land not fitted"
    )
    parser.add_argument("--planets", action="store_true", help="other planets, and not Earth")
    parser.add_argument("--afresh", action="store_true", help="start midway between the bounds")
    parser.add_argument("--write", action="store_true", help="save each step in constants.py")
    options = parser.parse_args(arguments)
    if not options.data:
        parser.error("name the folder with the observed Earth, or set WORLDGEN_OBSERVED.")
    needed = [*FILES, TABLE] if options.planets else FILES
    if missing := [name for name in needed if not (options.data / name).is_file()]:
        parser.error(f"{options.data} lacks {', '.join(missing)}. See docs/climate.md.")
    if options.steps < 0 or set(options.leave_out) == set(REGIONS):
        parser.error("--steps must be 0 or more, and --leave-out must leave a region to fit.")
    return options


if __name__ == "__main__":
    main()
