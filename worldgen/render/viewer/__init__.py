"""One HTML file that shows a world as a WebGL2 globe, and needs nothing else."""

import html
import json
import re
from importlib.resources import files

from worldgen.core.files import PathLike, atomic_write
from worldgen.render.output.files import check_output
from worldgen.render.viewer.contents import contents
from worldgen.world import World

_SCRIPTS = ("data.js", "camera.js", "globe.js", "flow.js", "panels.js", "main.js")
_SHADERS = ("globe.vert", "globe.frag")


def write_viewer(world: World, path: PathLike) -> None:
    check_output(path, (".html", ".htm"), "the viewer")
    data = contents(world) | {"shaders": {name: _source(name) for name in _SHADERS}}
    parts = {
        "title": html.escape(f"World {world.seed}"),
        "style": _source("style.css"),
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        "script": "\n".join(map(_source, _SCRIPTS)),
    }
    page = re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _source("page.html"))
    with atomic_write(path) as partial:
        partial.write_text(page, encoding="utf-8")


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
