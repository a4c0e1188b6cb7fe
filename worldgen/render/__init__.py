"""Maps, globes and the viewer."""

from pathlib import Path

from worldgen.compute.sharing import sharing
from worldgen.dataset import Dataset
from worldgen.render.composing import alongside
from worldgen.render.globes import draw_globe
from worldgen.render.layers import layers_of
from worldgen.render.maps import draw_map
from worldgen.render.output.files import save_picture
from worldgen.render.output.png import png_bytes

__all__ = ["draw_globe", "draw_map", "notebook_picture", "save_pictures"]


def save_pictures(world: Dataset, folder: Path) -> None:
    """Write a world's standard pictures into a folder."""
    with sharing():
        flat = alongside(lambda: draw_map(world))  # while one thread finds the globe's rocks
        globe = draw_globe(world)
        save_picture(flat(), folder / "map.png")
        save_picture(globe, folder / "globe.png")


def notebook_picture(world: Dataset) -> bytes:
    """A small map, as PNG."""
    picture = draw_map(
        world, layers_of(world)[0], projection="equal_earth", width=900, transparent=True
    )
    return png_bytes(picture)
