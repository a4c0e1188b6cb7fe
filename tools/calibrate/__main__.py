"""Fit the climate model's constants to the observed Earth, and score each part of the model.

python -m tools.calibrate                              the scores of today's constants
python -m tools.calibrate --steps 3 --afresh --write   fit them, and rewrite constants.py
python -m tools.calibrate --steps 3 --afresh --leave-out north-america south-america

docs/climate.md describes the observed data.
"""

import argparse
import os
import re
from collections.abc import Callable
from dataclasses import fields, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from tools.calibrate.misfit import experiments, refined, residuals, scores
from tools.calibrate.observed import FILES, REGIONS, Earth
from tools.calibrate.trials import Trials, Years
from worldgen.climate import constants
from worldgen.climate.constants import FITTED, Constants
from worldgen.compute.arrays import Array

FREE = [field for field in fields(Constants) if "low" in field.metadata]
LOW, HIGH = (np.array([field.metadata[end] for field in FREE]) for end in ("low", "high"))

_PROBE = 0.004  # of a constant's range
_CENTRING = 0.3  # error of a constant a whole range from its middle, which curbs overfitting
_FIRST_MOVE = 0.4  # ranges
_MOVES_PER_JACOBIAN = 10


def constants_at(place: Array) -> Constants:
    """`place` runs from 0 to 1 between each constant's bounds."""
    values = (LOW + place * (HIGH - LOW)).tolist()
    return replace(FITTED, **{field.name: value for field, value in zip(FREE, values, strict=True)})


def todays_place() -> Array:
    return (np.array([getattr(FITTED, field.name) for field in FREE]) - LOW) / (HIGH - LOW)


def rewritten(source: str, fit: Constants) -> str:
    for field in FREE:
        value = getattr(fit, field.name)
        source = re.sub(rf"( {field.name}: float = _fit\()[^,]+", rf"\g<1>{value:.4g}", source)
    return source


def improved(
    place: Array, errors: Callable[[Array], Array], nearby: Callable[[Array], Array]
) -> Array:
    """A better point in the unit cube, for one Jacobian: that of `nearby`, a cheap `errors`."""
    place, here = place.clip(_PROBE, 1 - _PROBE), nearby(place.clip(_PROBE, 1 - _PROBE))
    probes = _PROBE * np.eye(place.size)
    slopes = np.stack([(nearby(place + probe) - here) / _PROBE for probe in probes], axis=1)
    tried: list[tuple[Array, Array]] = []

    def after(move: Array) -> Array:
        tried.append((move.copy(), errors(place + move)))
        return tried[-1][1]

    def corrected(_: Array) -> Array:
        """Broyden's update: the slopes learn from the moves that have been tried."""
        for (start, before), (end, then) in pairwise(tried):
            step = end - start
            slopes[...] += np.outer(then - before - slopes @ step, step / (step @ step + 1e-6))
        del tried[:-1]
        return slopes.copy()

    move = least_squares(
        after,
        np.zeros(place.size),
        corrected,
        bounds=(-place, 1 - place),
        x_scale=_FIRST_MOVE,
        max_nfev=_MOVES_PER_JACOBIAN,
    )
    return place + move.x


class Fit:
    """The model's errors, with land only where `fitted`."""

    def __init__(self, earth: Earth, fitted: Array) -> None:
        self._earth, self._fitted, self._trials = earth, fitted, Trials(earth)

    def step(self, place: Array, start: Years) -> Array:
        return improved(
            place,
            lambda place: self._errors(place, self._trials.solved(constants_at(place), start)),
            lambda place: self._errors(place, self._trials.nudged(constants_at(place), start)),
        )

    def report(self, title: str, place: Array) -> Years:
        earth, fitted, years = self._earth, self._fitted, self._trials.solved(constants_at(place))
        run = refined(earth, years)
        costs = {name: np.sum(part**2) for name, part in residuals(earth, run, fitted).items()}
        rows = {f"cost {sum(costs.values()):.4f}": costs, "fitted land": scores(earth, run, fitted)}
        if not fitted.all():
            rows["left out"] = scores(earth, run, ~fitted)
            rows["all land"] = scores(earth, run, fitted | ~fitted)
        print(title)
        for name, row in (rows | {"planet": experiments(years)}).items():
            figures = ", ".join(f"{key} {value:.3g}" for key, value in row.items())
            print(f"  {name}: {figures}", flush=True)
        return years

    def _errors(self, place: Array, years: Years) -> Array:
        parts = residuals(self._earth, refined(self._earth, years), self._fitted)
        return np.concatenate([*parts.values(), _CENTRING * (place - 0.5)])


def main(arguments: list[str] | None = None) -> None:
    options = _options(arguments)
    earth = Earth(options.data)
    fitted = np.ones(earth.cells.size, bool)
    for region in options.leave_out:
        fitted &= ~earth.inside(region)

    fit, place = Fit(earth, fitted), np.full(LOW.size, 0.5) if options.afresh else todays_place()
    years = fit.report("start", place)
    for step in range(1, options.steps + 1):
        place = fit.step(place, years)
        years = fit.report(f"step {step}", place)
        if options.write:
            table = Path(constants.__file__)
            table.write_text(rewritten(table.read_text(), constants_at(place)))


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
    parser.add_argument("--afresh", action="store_true", help="start midway between the bounds")
    parser.add_argument("--write", action="store_true", help="save each step in constants.py")
    options = parser.parse_args(arguments)
    if not options.data:
        parser.error("name the folder with the observed Earth, or set WORLDGEN_OBSERVED.")
    if missing := [name for name in FILES if not (options.data / name).is_file()]:
        parser.error(f"{options.data} lacks {', '.join(missing)}. See docs/climate.md.")
    if options.steps < 0 or set(options.leave_out) == set(REGIONS):
        parser.error("--steps must be 0 or more, and --leave-out must leave a region to fit.")
    return options


if __name__ == "__main__":
    main()
