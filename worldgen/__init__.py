"""A planet generator. The public API is what `__all__` lists; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from worldgen.core.errors import WorldgenError, WorldgenWarning
from worldgen.core.version import VERSION

if TYPE_CHECKING:
    from worldgen.api.world import World
    from worldgen.api.worlds import generate, load
    from worldgen.batch import load_batch, run_batch
    from worldgen.core.fields import Field
    from worldgen.core.stage import stage
    from worldgen.export.api import export_world
    from worldgen.render import render_globe, render_map
    from worldgen.store import save

__version__ = VERSION
__all__ = [
    "Field",
    "World",
    "WorldgenError",
    "WorldgenWarning",
    "export_world",
    "generate",
    "load",
    "load_batch",
    "render_globe",
    "render_map",
    "run_batch",
    "save",
    "stage",
]

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "Field": "core.fields",
    "World": "api.world",
    "export_world": "export.api",
    "generate": "api.worlds",
    "load": "api.worlds",
    "load_batch": "batch",
    "render_globe": "render",
    "render_map": "render",
    "run_batch": "batch",
    "save": "store",
    "stage": "core.stage",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'worldgen' has no attribute {name!r}")
    from worldgen.core.public import public

    found = getattr(import_module(f"worldgen.{_HOMES[name]}"), name)
    return globals().setdefault(name, found if isinstance(found, type) else public(found))


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
