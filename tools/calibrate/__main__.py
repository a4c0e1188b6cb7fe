"""Fit the climate model's constants to the observed Earth, and score each part of the model.

python -m tools.calibrate DATA                        the scores of today's constants
python -m tools.calibrate DATA --steps 10 --write     fit them, and rewrite constants.py
python -m tools.calibrate DATA --steps 20 --afresh --leave-out north-america south-america

docs/climate.md describes the files in DATA.
"""

import argparse
import re
from dataclasses import astuple, fields
from itertools import islice
from pathlib import Path

import numpy as np

from tools.calibrate.misfit import residuals, run, scores
from tools.calibrate.observed import FILES, REGIONS, Earth
from tools.calibrate.search import descend
from worldgen.climate import constants
from worldgen.climate.constants import FITTED, Constants
from worldgen.compute.arrays import Array

LOW, HIGH = (np.array([f.metadata[end] for f in fields(Constants)]) for end in ("low", "high"))


def constants_at(place: Array) -> Constants:
    """`place` runs from 0 to 1 between each constant's bounds."""
    return Constants(*(LOW + place * (HIGH - LOW)).tolist())


def rewritten(source: str, fit: Constants) -> str:
    for field, value in zip(fields(fit), astuple(fit), strict=True):
        source = re.sub(rf"( {field.name}: float = _fit\()[^,]+", rf"\g<1>{value:.4g}", source)
    return source


def report(title: str, earth: Earth, fit: Constants, fitted: Array) -> None:
    result = run(earth, fit)
    costs = {name: np.sum(part**2) for name, part in residuals(earth, result, fitted).items()}
    rows = {f"cost {sum(costs.values()):.4f}": costs, "fitted land": scores(earth, result, fitted)}
    if not fitted.all():
        rows["left out"] = scores(earth, result, ~fitted)
        rows["all land"] = scores(earth, result, fitted | ~fitted)
    print(title)
    for name, row in rows.items():
        figures = ", ".join(f"{key} {value:.3g}" for key, value in row.items())
        print(f"  {name}: {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m tools.calibrate",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("data", type=Path, help="the folder with the observed Earth")
    parser.add_argument("--steps", type=int, default=0, help="each takes about 80 runs")
    parser.add_argument(
        "--leave-out", nargs="+", choices=REGIONS, default=[], help="land not fitted"
    )
    parser.add_argument("--afresh", action="store_true", help="start midway between the bounds")
    parser.add_argument("--write", action="store_true", help="save each step in constants.py")
    options = parser.parse_args()
    if missing := [name for name in FILES if not (options.data / name).is_file()]:
        parser.error(f"{options.data} lacks {', '.join(missing)}. See docs/climate.md.")
    if options.steps < 0 or set(options.leave_out) == set(REGIONS):
        parser.error("--steps must be 0 or more, and --leave-out must leave a region to fit.")

    earth = Earth(options.data)
    fitted = np.ones(earth.cells.size, bool)
    for region in options.leave_out:
        fitted &= ~earth.inside(region)

    def errors(place: Array) -> Array:
        parts = residuals(earth, run(earth, constants_at(place)), fitted)
        return np.concatenate(list(parts.values()))

    start = np.full(LOW.size, 0.5) if options.afresh else (astuple(FITTED) - LOW) / (HIGH - LOW)
    report("start", earth, constants_at(start), fitted)
    for step, place in enumerate(islice(descend(errors, start), options.steps), 1):
        report(f"step {step}", earth, constants_at(place), fitted)
        if options.write:
            table = Path(constants.__file__)
            table.write_text(rewritten(table.read_text(), constants_at(place)))


if __name__ == "__main__":
    main()
