"""index.html: the batch's worlds as one page that needs no network."""

import json
from itertools import islice
from pathlib import Path

from worldgen.batch.plan.outputs import THUMBNAIL
from worldgen.batch.plan.worlds import Plan
from worldgen.batch.results.ledger import Ledger
from worldgen.core.files import atomic_write

MAX_SHOWN = 20_000


def plot_file(key: str) -> str:
    return f"plots/{key}.svg"


def write_gallery(folder: Path, plan: Plan, ledger: Ledger) -> None:
    columns, pictures = ledger.about("columns"), plan.outputs.pictures()
    batch = {
        "name": plan.name or folder.name,
        "planned": plan.count,
        "counts": ledger.counts(),
        "conditions": list(map(str, plan.conditions)),
        "varied": plan.varied,
        "statistics": {name: each.description for name, each in plan.statistics.items()},
        "pictures": pictures,
        "thumbnail": THUMBNAIL if pictures else None,
        "plots": {key: plot_file(key) for key in plan.varied if (folder / plot_file(key)).exists()},
        "columns": columns,
    }
    template = Path(__file__).with_name("gallery.html").read_text("utf-8")
    before, between, after = template.split("/*DATA*/")
    with (
        atomic_write(folder / "index.html") as partial,
        partial.open("w", encoding="utf-8") as page,
    ):
        page.write(before + _embedded(batch) + between)
        for count, (_, row) in enumerate(islice(ledger.rows(), MAX_SHOWN)):
            # A browser's numbers can't hold the largest seeds.
            cells = [str(row["seed"]), *map(row.get, columns[1:])]
            page.write(("," if count else "") + _embedded(cells) + "\n")
        page.write(after)


def _embedded(value: object) -> str:
    """JSON in which no text can close the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
