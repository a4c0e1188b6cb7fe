"""A stored batch as one table."""

from pathlib import Path
from typing import Any

import numpy as np

from worldgen.batch.results.ledger import open_ledger
from worldgen.compute.arrays import Array

_TEXT = ("path", "status", "warning", "error")  # even in a table with no rows


def read_table(folder: Path) -> Array:
    """A batch's index as a structured array, with a row for each world."""
    with open_ledger(folder) as ledger:
        columns: dict[str, list[Any]] = {name: [] for name in ledger.about("columns") or ["path"]}
        for _, row in ledger.rows():
            row["path"] = row["path"] and str(folder / row["path"])
            for name, values in columns.items():
                values.append(row.get(name, np.nan))
    kinds = [(name, _dtype(name, values)) for name, values in columns.items()]
    table = np.empty(len(columns["path"]), kinds)
    for name, values in columns.items():
        table[name] = values
    return table


def _dtype(name: str, values: list[Any]) -> type:
    if name in _TEXT or any(isinstance(value, str) for value in values):
        return object
    return np.int64 if name == "seed" else np.array(values).dtype.type
