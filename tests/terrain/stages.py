"""Run the terrain stages alone, and keep the fields that a world would drop."""

from functools import cache

from worldgen import terrain
from worldgen.config.settings import Setting
from worldgen.pipeline import run_stage
from worldgen.recipe import read_recipe
from worldgen.sphere.grid import Grid


@cache
def terrain_fields(seed=1, resolution=128, preset=None, until=None, **settings):
    """`settings` has `__` for the dot in a key."""
    values = {"seed": seed, "resolution": resolution, **settings}
    changes = [Setting(key.replace("__", "."), value) for key, value in values.items()]
    config, grid, fields = read_recipe(preset, changes).config, Grid(resolution), {}
    for stage in terrain.STAGES:
        fields.update(run_stage(stage, config, grid, fields))
        if stage is until:
            break
    return fields
