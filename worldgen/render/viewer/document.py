"""The globe's HTML page and its JavaScript modules."""

import html
import json
import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from urllib.parse import quote

from worldgen.render.viewer.packing import Json

CODE_PATH = "/globe/code/"
_ASSETS = ("controls.html", ".css", ".glsl", ".vert", ".frag")


@cache
def modules() -> dict[str, str]:
    """Each module's source, by its file name. `assets.js` holds the files that are not scripts."""
    names = sorted(file.name for file in _folder().iterdir())
    sources = {name: _source(name) for name in names if name.endswith(".js")}
    assets = json.dumps({name: _source(name) for name in names if name.endswith(_ASSETS)})
    return sources | {"assets.js": f"export default {assets};"}


def offline_page(data: Json) -> str:
    """A page that holds its modules as data URLs, and may make no request."""
    # A data URL can't import by a relative path, so an import map gives each module a bare name.
    imports = {
        name: "data:text/javascript," + quote(source.replace(' from "./', ' from "'), " =(){};,:")
        for name, source in modules().items()
    }
    scripts = (
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>\n'
        '<script type="module">import "main.js";</script>'
    )
    return _page(data["about"]["title"], data, scripts, "script-src 'unsafe-inline' data:")


def served_page(title: str, globe_id: str) -> str:
    script = f'<script type="module" src="{CODE_PATH}main.js"></script>'
    return _page(title, {"id": globe_id}, script, "script-src 'self'; connect-src 'self'")


def _page(title: str, data: Json, scripts: str, policy: str) -> str:
    parts = {
        "title": html.escape(title),
        "policy": policy,
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        "scripts": scripts,
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], _source("index.html"))


def _source(name: str) -> str:
    return (_folder() / name).read_text(encoding="utf-8")


def _folder() -> Traversable:
    return files(__package__) / "page"
