"""index.csv, and with it the gallery and the plots. All three are made from the ledger."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from worldgen.batch.plan.worlds import Plan
from worldgen.batch.results.folder import Folder
from worldgen.batch.results.gallery import write_gallery
from worldgen.batch.results.ledger import Row
from worldgen.core.files import atomic_write

# A spreadsheet runs a cell that begins with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_index(folder: Folder, plan: Plan, *, plots: bool) -> None:
    ledger, columns = folder.ledger, folder.ledger.about("columns")
    write_csv(folder.path / "index.csv", columns, (row for _, row in ledger.rows()))
    if plots and plan.varied:
        from worldgen.batch.results.plots import write_plots

        write_plots(folder.path, plan.varied, ledger)
    write_gallery(folder.path, plan, ledger)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with (
        atomic_write(path) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
