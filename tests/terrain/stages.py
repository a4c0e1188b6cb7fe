"""Run the terrain stages alone, and keep the fields that a world would drop."""

from functools import cache

from worldgen.build.history import ground_stages, step_stages
from worldgen.build.pipeline import run_stage
from worldgen.build.recipe import read_recipe
from worldgen.config.settings import Setting
from worldgen.sphere.grid import Grid


@cache
def terrain_fields(seed=1, resolution=128, preset=None, until=None, **settings):
    """`settings` has `__` for the dot in a key."""
    values = {"seed": seed, "resolution": resolution, **settings}
    changes = [Setting(key.replace("__", "."), value) for key, value in values.items()]
    recipe, grid = read_recipe(preset, changes), Grid(resolution)
    config, fields = recipe.config, dict(recipe.given)
    for stage in (*ground_stages(config), *step_stages(config)):
        fields.update(run_stage(stage, config, grid, fields))
        if stage is until:
            break
    return fields
