"""A world's heightmap, drawing and edits, from the user's files or from a stored world."""

from pathlib import Path

from worldgen.build.pipeline import Fields
from worldgen.build.rebuild import on_grid
from worldgen.build.stored import StoredWorld
from worldgen.config.schema import Config
from worldgen.core.errors import WorldgenError
from worldgen.core.fields.imported import IMPORTED_HEIGHT, SOURCES
from worldgen.imports.heightmap import read_heightmap
from worldgen.imports.sketch import read_sketch
from worldgen.sphere.grid import Grid
from worldgen.store.privacy import file_name
from worldgen.terrain.drawn.params import ReadingOptions
from worldgen.terrain.drawn.sketches import Sketch, as_fields, sketch_in

_NOT_READING = ("heightmap.flood", "sketch.edits", "sketch.coast_freedom_km")


def read_sources(config: Config, stored: StoredWorld | None, home: Path) -> Fields:
    """The fields in `SOURCES` that the config calls for. Paths start from `home`."""
    held = on_grid(stored.fields(SOURCES), config.resolution) if stored else {}
    sources = {}
    if file := config.heightmap.file:
        if stored and _reads_alike(stored, config, "heightmap", home / file):
            sources[IMPORTED_HEIGHT.name] = held[IMPORTED_HEIGHT.name]
        else:
            heightmap = config.heightmap.model_copy(update={"file": str(home / file)})
            height = read_heightmap(heightmap, Grid(config.resolution))
            sources[IMPORTED_HEIGHT.name] = IMPORTED_HEIGHT.finished(height)
    drawing = None
    if file := config.sketch.file:
        is_kept = stored and _reads_alike(stored, config, "sketch", home / file)
        drawing = sketch_in(held, 0) if is_kept else read_sketch(home / file, config.sketch.options)
    entries = stored.config.sketch.edits if stored else ()
    kept = [(entry, sketch_in(held, number)) for number, entry in enumerate(entries, 1)]
    return sources | as_fields(drawing, [_edit(entry, kept, home) for entry in config.sketch.edits])


def _reads_alike(stored: StoredWorld, config: Config, section: str, file: Path) -> bool:
    """Whether the keys that say how a file is read are the stored world's. If not, it is needed."""
    keys = (
        key for key in config.flat() if key.startswith(f"{section}.") and key not in _NOT_READING
    )
    changed = [key for key in keys if config.flat()[key] != stored.values[key]]
    if changed and not file.is_file():
        raise WorldgenError(
            f"{stored.path} keeps {file.name} only as it was read, so changing {changed[0]} needs "
            f"that file. Give it with --{section} ({section}=)."
        )
    return not changed


def _edit(entry: str, kept: list[tuple[str, Sketch]], home: Path) -> Sketch:
    """A bare name, or a path to no file, takes the next of the kept edits that has that name."""
    file, options = ReadingOptions.split(entry)
    if file_name(file) == file or not (home / file).exists():
        for place, (kept_entry, _) in enumerate(kept):
            if kept_entry == file_name(entry):
                return kept.pop(place)[1]
    return read_sketch(home / file, options, is_edit=True)
