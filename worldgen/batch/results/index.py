"""index.csv, and with it the gallery and the plots. All three are made from the ledger."""

import csv
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from worldgen.batch.plan.worlds import Plan
from worldgen.batch.results.folder import Folder
from worldgen.batch.results.gallery import write_gallery
from worldgen.batch.results.ledger import Row
from worldgen.core.errors import WorldgenWarning
from worldgen.core.files import FileInUse, atomic_write

# A spreadsheet runs a cell that begins with one of these as a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_index(folder: Folder, plan: Plan, *, final: bool) -> None:
    """The final one has the plots too. A file that another program holds is left as it was."""
    ledger, columns = folder.ledger, folder.ledger.about("columns")
    with _unless_held(warn=final):
        write_csv(folder.path / "index.csv", columns, (row for _, row in ledger.rows()))
    if final and plan.varied:
        from worldgen.batch.results.plots import write_plots

        with _unless_held(warn=final):
            write_plots(folder.path, plan.varied, list(plan.statistics), ledger)
    with _unless_held(warn=final):
        write_gallery(folder.path, plan, ledger)


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with (
        atomic_write(path) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)


@contextmanager
def _unless_held(*, warn: bool) -> Iterator[None]:
    try:
        yield
    except FileInUse as error:
        if warn:
            cure = "Then run the batch again to bring it up to date."
            warnings.warn(f"{error} {cure}", WorldgenWarning, stacklevel=1)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
