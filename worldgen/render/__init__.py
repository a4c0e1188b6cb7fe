"""Maps, globes and the viewer."""

from pathlib import Path

from worldgen.core.files import atomic_write
from worldgen.sphere.raster import to_raster
from worldgen.world import World


def save_pictures(world: World, folder: Path) -> None:
    """Write a world's standard pictures into a folder."""
    from matplotlib.image import imsave

    with atomic_write(folder / "map.png") as partial:
        imsave(partial, to_raster(world["elevation"], 2048), vmin=-2000, vmax=6000, cmap="terrain")
