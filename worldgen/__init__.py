"""A planet generator. The public API is what `__all__` lists; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from worldgen.core.errors import WorldgenError, WorldgenWarning
from worldgen.core.version import VERSION

if TYPE_CHECKING:
    from worldgen.api.batches import load_batch, run_batch
    from worldgen.api.exports import export_world
    from worldgen.api.pictures import render_globe, render_map
    from worldgen.api.stages import stage
    from worldgen.api.world import World
    from worldgen.api.worlds import generate, load, save
    from worldgen.core.fields import Field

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
_MODULES = {
    "Field": "core.fields",
    "World": "api.world",
    "export_world": "api.exports",
    "generate": "api.worlds",
    "load": "api.worlds",
    "load_batch": "api.batches",
    "render_globe": "api.pictures",
    "render_map": "api.pictures",
    "run_batch": "api.batches",
    "save": "api.worlds",
    "stage": "api.stages",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'worldgen' has no attribute {name!r}")
    return getattr(import_module(f"worldgen.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
