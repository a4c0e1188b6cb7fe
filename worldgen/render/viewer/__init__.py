"""A page that shows a world as a WebGL2 globe: one file that needs nothing else, or a server's."""

import html
import json
import re
from importlib.resources import files

from worldgen.compute.sharing import sharing
from worldgen.compute.threads import ahead_of_time
from worldgen.core.files import PathLike, atomic_write
from worldgen.dataset import Dataset
from worldgen.render.layers.layer import MonthlyField
from worldgen.render.output.files import check_output
from worldgen.render.viewer.contents import Json, contents
from worldgen.render.viewer.packing import packed_pictures
from worldgen.render.viewer.pictures import draw_pictures, widths_of

_SCRIPTS = ("data.js", "camera.js", "globe.js", "tiles.js", "flow.js", "panels.js", "main.js")
_SHADERS = ("globe.vert", "globe.frag")
_FINEST_YEAR = 512  # the resolution at which three monthly fields take 230 MB
_MOST_BYTES = 14_500_000  # of fields and pictures; the rest of the page is a third of a megabyte


def write_viewer(world: Dataset, path: PathLike) -> None:
    check_output(path, (".html", ".htm"), "the viewer")
    field = _every_month(world)
    described = ahead_of_time(lambda: contents(world, field))
    with sharing():
        pictures, data = draw_pictures(world, field, widths_of(world)), described()
    room = _MOST_BYTES - sum(len(field["bytes"]) for field in data["fields"].values())
    text = page(world, data | {"pictures": packed_pictures(pictures, room)})
    with atomic_write(path) as partial:
        partial.write_text(text, encoding="utf-8")


def _every_month(world: Dataset) -> MonthlyField:
    """`Dataset.field`, from whole years where they are small: a year costs about as a month."""
    if world.resolution > _FINEST_YEAR:
        return world.field
    years = {name: world[name] for name in ("temperature", "precipitation", "snow")}
    return lambda name, month: years[name][month - 1]


def page(world: Dataset, data: Json) -> str:
    """`data` is the world's `contents`, with either its "pictures" or its "server"."""
    data = data | {"shaders": {name: _source(name) for name in _SHADERS}}
    parts = {
        "title": html.escape(f"World {world.seed}"),
        "connect": "'self'" if "server" in data else "'none'",
        "style": _source("style.css"),
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        "script": "\n".join(map(_source, _SCRIPTS)),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _source("page.html"))


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
