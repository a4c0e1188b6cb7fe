"""Maps, globes and the viewer."""

from io import BytesIO
from pathlib import Path

from worldgen.core.files import atomic_write
from worldgen.render.globes import render_globe
from worldgen.render.maps import render_map
from worldgen.world import World

__all__ = ["notebook_picture", "render_globe", "render_map", "save_pictures"]


def save_pictures(world: World, folder: Path) -> None:
    """Write a world's standard pictures into a folder."""
    for name, image in (("map.png", render_map(world)), ("globe.png", render_globe(world))):
        with atomic_write(folder / name) as partial:
            image.save(partial, compress_level=1)


def notebook_picture(world: World) -> bytes:
    """A small map, as PNG."""
    render_map(world, width=900).save(file := BytesIO(), "png")
    return file.getvalue()
