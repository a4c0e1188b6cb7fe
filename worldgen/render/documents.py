"""A map as a file that is more than pixels: SVG, PDF, or the CSV of its names."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from worldgen.core.files import atomic_write, check_readable, check_writable
from worldgen.dataset import Dataset
from worldgen.render.composing import compose
from worldgen.render.maps import frame_and_contents

DOCUMENTS = (".svg", ".pdf", ".csv")


def write_document(world: Dataset, path: Path, **options: Any) -> None:
    """The options are those of `render_map`."""
    from worldgen.gazetteer.places_file import places_text
    from worldgen.render.vector.pdf import write_pdf
    from worldgen.render.vector.svg import write_svg

    (frame, contents), suffix = frame_and_contents(world, **options), path.suffix.lower()
    if contents.places:
        check_readable(contents.places, "places file")
        check_writable(path)
    elif suffix == ".csv":
        contents = replace(contents, labels=True)
    drawing = compose(world, frame, replace(contents, as_lines=suffix != ".csv"))
    with atomic_write(path) as partial:
        if suffix == ".csv":
            # Excel takes a file for UTF-8 only if it starts with the mark.
            text = places_text(drawing.named)
            partial.write_text(text, "utf-8" if text.isascii() else "utf-8-sig")
        else:
            (write_svg if suffix == ".svg" else write_pdf)(drawing, partial)
