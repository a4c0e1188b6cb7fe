"""Plot each statistic against each varied key."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from worldgen.batch.results.gallery import plot_file
from worldgen.batch.results.ledger import Ledger, Row
from worldgen.core.files import atomic_write

_MOST_POINTS, _MOST_LINES, _ACROSS = 1000, 30, 4
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,
    "axes.titley": 1.0,  # left to itself, it measures every tick to place each title
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "worldgen",  # or each run's file would differ
}


def write_plots(folder: Path, varied: Sequence[str], names: Sequence[str], ledger: Ledger) -> None:
    count = ledger.counts().get("ok", 0)
    good = (row for _, row in ledger.rows() if row["status"] == "ok")
    # Taking every nth world would skip whole values of a key that changes fast.
    drawn = set(np.random.default_rng(0).choice(count, min(count, _MOST_POINTS), replace=False))
    rows = [row for place, row in enumerate(good) if place in drawn]
    if not any(row["global_precipitation_mm"] for row in rows):  # no rivers or forests to plot
        names = [name for name in names if len({row[name] for row in rows}) > 1] or names
    for key in varied if rows else ():
        with rc_context(_STYLE), atomic_write(folder / plot_file(key)) as partial:
            others = ["seed", *(other for other in varied if other != key)]
            with warnings.catch_warnings(action="ignore"):  # of glyphs, which the browser supplies
                _figure(rows, key, others, names).savefig(partial, metadata={"Date": None})


def _figure(rows: list[Row], key: str, others: list[str], names: Sequence[str]) -> Figure:
    """A dot for each world, a thin line through worlds that differ in `key` alone, and the mean."""
    values = [row[key] for row in rows]
    is_named = isinstance(values[0], str | bool)
    levels = list(dict.fromkeys(values)) if is_named else sorted(set(values))
    places = np.arange(len(levels)) if is_named else np.array(levels)
    level = np.array([levels.index(value) for value in values])
    series = defaultdict(list)
    for i in np.argsort(level, kind="stable"):
        series[tuple(rows[i][other] for other in others)].append(i)

    down = ceil(len(names) / _ACROSS)
    figure = Figure(figsize=(3.2 * _ACROSS, 2.1 * down))
    figure.subplots_adjust(left=0.055, right=0.985, top=0.975, bottom=0.04, wspace=0.27, hspace=0.6)
    for position, name in enumerate(names, 1):
        axes = figure.add_subplot(down, _ACROSS, position)
        figures = np.array([row[name] for row in rows])
        for members in series.values() if len(series) <= _MOST_LINES else ():
            axes.plot(places[level[members]], figures[members], color="#9db8d6", linewidth=0.8)
        axes.plot(places[level], figures, "o", color="#3f74b0", markersize=3)
        if len(levels) <= len(rows) / 2:
            means = np.bincount(level, figures) / np.bincount(level)
            axes.plot(places, means, color="#c8502c", linewidth=1.8)
        if is_named:
            axes.set_xticks(places, [str(label)[-18:] for label in levels])
        axes.set_title(name, loc="left", fontweight="bold", fontsize=10)
        axes.set_xlabel(key, color="#666666")
    return figure
