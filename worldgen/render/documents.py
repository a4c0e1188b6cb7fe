"""A map as a file that is more than pixels: SVG, PDF, or the CSV of its names."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from worldgen.core.files import atomic_write, check_readable, check_writable
from worldgen.dataset import Dataset
from worldgen.render.cartography.canvas import make_canvas
from worldgen.render.cartography.contents import Contents
from worldgen.render.composing import compose

DOCUMENTS = (".svg", ".pdf", ".csv")


def write_document(
    world: Dataset,
    path: Path,
    *,
    projection: str | None,
    width: int,
    lat: float | None,
    lon: float | None,
    region: Sequence[float] | None,
    size_km: float | None,
    **options: Any,
) -> None:
    """The options are those of `render_map`."""
    from worldgen.gazetteer.places_file import places_text
    from worldgen.render.vector.pdf import write_pdf
    from worldgen.render.vector.svg import write_svg

    contents, suffix = Contents(**options), path.suffix.lower()
    if contents.places:
        check_readable(contents.places, "places file")
        check_writable(path)
    elif suffix == ".csv":
        contents = replace(contents, labels=True)
    canvas = make_canvas(projection, width, world.radius_km, lat, lon, region, size_km)
    drawing = compose(world, canvas, replace(contents, as_lines=suffix != ".csv"))
    with atomic_write(path) as partial:
        if suffix == ".csv":
            # Excel takes a file for UTF-8 only if it starts with the mark.
            text = places_text(drawing.named)
            partial.write_text(text, "utf-8" if text.isascii() else "utf-8-sig")
        else:
            (write_svg if suffix == ".svg" else write_pdf)(drawing, partial)
