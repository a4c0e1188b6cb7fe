"""Worlds that a batch stored with only some of their fields."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from worldgen.cli.progress import compile_notice, say
from worldgen.core.errors import MissingField
from worldgen.core.process import map_heap
from worldgen.core.version import VERSION

if TYPE_CHECKING:
    from worldgen.dataset import Dataset

Result = TypeVar("Result")

_MEMORY_PER_STORED_BYTE = 50  # the least that a globe, an atlas or a close-up takes


def make_room(path: Path) -> None:
    """Call this before the imports of a command that takes much memory: they leave a core idle."""
    from worldgen.compute.threads import ahead_of_time

    ahead_of_time(lambda: map_heap(_MEMORY_PER_STORED_BYTE * path.stat().st_size))


def with_world(
    path: Path, use: Callable[["Dataset"], Result], only: Collection[str] | None = None
) -> Result:
    """`use` a stored world. If that needs a field that was left out, build the world again.

    Reading `only` some of its fields is quicker.
    """
    from worldgen.api.world import World
    from worldgen.core.statistics import warn_of_climate
    from worldgen.store import load_fields

    world = World._of(load_fields(path, only))  # which has the fields that people add
    warn_of_climate(world)
    try:
        return use(world)
    except MissingField as lack:
        # Another release would give it a climate that its stored fields contradict.
        if world.version != VERSION or not (whole := _rebuilt(path, lack.name)):
            raise
    return use(World._of(whole))


def _rebuilt(path: Path, needed: str) -> "Dataset | None":
    from worldgen.build.pipeline import stages_for
    from worldgen.build.recipe import read_recipe
    from worldgen.climate.refine import MONTHLY
    from worldgen.dataset import Dataset

    recipe = read_recipe(path)
    written = {field.name for stage in stages_for(recipe.config) for field in stage.writes}
    derived = {*MONTHLY, *(each.field.name for each in Dataset.on_request)}
    if needed not in written | derived or (recipe.stored and recipe.stored.user_stages):
        return None
    say(f"{path} was stored without {needed}. Working it out again.")
    with compile_notice():
        return recipe.build()
