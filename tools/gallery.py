"""Make the pictures in docs/images: python tools/gallery.py"""

import argparse
from pathlib import Path

import numpy as np
from four_scales import four_scales
from PIL import Image

import worldgen
from worldgen import World, render_globe, render_map
from worldgen.core.files import atomic_write
from worldgen.gazetteer.search_grid import SearchGrid
from worldgen.render.cartography.page import PAPER, SPACE
from worldgen.render.cartography.view import best_view
from worldgen.sphere.geometry import dot, from_lat_lon, to_lat_lon
from worldgen.sphere.grid import Grid

LAYERS = {
    "plates": "Plates",
    "crust_age": "Age of the sea floor",
    "temperature": "Temperature",
    "precipitation": "Precipitation",
    "winds": "Winds",
    "currents": "Currents",
    "koppen": "Köppen climates",
    "biomes": "Biomes",
    "basins": "Drainage basins",
}
PRESETS = ("pangaea", "archipelago", "ocean_world", "desert", "ice_age")
SKETCH = Path(__file__).parents[1] / "configs/sketch.png"
REGION = SKETCH.with_name("region.png")


def sheet(pictures: list[Image.Image], columns: int, background: str) -> Image.Image:
    width, height = (max(picture.size[axis] for picture in pictures) for axis in (0, 1))
    whole = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * height), background)
    for index, picture in enumerate(pictures):
        whole.paste(picture, (index % columns * width, index // columns * height))
    return whole


def kingdom(world: World, width: int) -> Image.Image:
    """The 800 km with the best mix of sea, mountains, lowland and woods, with its towns."""
    chart, merit = SearchGrid(world), 1.0
    for part, wanted in (
        (~chart.land, 0.3),
        (chart.height > 1500, 0.12),
        (chart.land & (chart.height < 400), 0.3),
        (chart.biomes("forest"), 0.45),
    ):
        merit = merit * np.exp(-((chart.smooth(part, 2.5) / wanted - 1) ** 2))
    lat, lon = map(float, to_lat_lon(chart.points[:, np.argmax(merit)]))
    return render_map(
        world,
        "antique",
        lat=lat,
        lon=lon,
        size_km=800,
        width=width,
        labels=True,
        scale_bar=True,
        towns=True,
    )


def pictures(world: World, width: int) -> dict[str, Image.Image]:
    lat, lon = best_view(world)
    is_near = dot(Grid(world.resolution).points, from_lat_lon(lat, lon)) > 0.3
    far = best_view(World(world.config, {"elevation": np.where(is_near, 0, world["elevation"])}))
    globes = [
        render_globe(world, lat=lat, lon=lon, size=width // 2),
        render_globe(world, lat=far[0], lon=far[1], size=width // 2, clouds=True),
    ]
    layers = [
        render_map(world, layer, projection="robinson", width=width // 3 - 40, title=title)
        for layer, title in LAYERS.items()
    ]
    resolution = min(world.resolution, 128)
    others = {
        name: worldgen.generate(name, seed=world.seed, resolution=resolution) for name in PRESETS
    }
    presets = [
        render_globe(other, size=width // 5 - 40, title=name) for name, other in others.items()
    ]
    return {
        "globes": sheet(globes, 2, SPACE),
        "relief": render_map(
            world, projection="robinson", width=width, graticule=True, labels=True, scale_bar=True
        ),
        "kingdom": kingdom(world, 2 * width // 3),
        "layers": sheet(layers, 3, PAPER),
        "presets": sheet(presets, 5, SPACE),
    }


def beside_drawing(resolution: int, width: int) -> Image.Image:
    """A sketch, and its planet."""
    world = worldgen.generate(sketch=SKETCH, seed=1, resolution=resolution)
    planet = render_map(world, width=width // 4 * 2)
    with Image.open(SKETCH) as drawing:
        return sheet([drawing.convert("RGB").resize(planet.size), planet], 2, PAPER)


def beside_region(width: int) -> Image.Image:
    """A drawing of a kingdom, and its antique map."""
    bounds = {"sketch.bounds_deg": "-5.7,41.9,5.7,48.1"}
    world, size = worldgen.generate(sketch=REGION, seed=1, settings=bounds), width // 2
    inked = render_map(world, "antique", lat=45, lon=0, size_km=900, width=size)
    with Image.open(REGION) as drawing:
        drawn = drawing.convert("RGB").resize((size, size * 7 // 9), Image.Resampling.LANCZOS)
    whole = sheet([Image.new("RGB", inked.size, PAPER), inked], 2, PAPER)
    whole.paste(drawn, (0, (inked.height - drawn.height) // 2))
    return whole


def beside_earth(heightmap: Path, width: int) -> Image.Image:
    """Earth, and then five default worlds."""
    worlds = [
        worldgen.generate(heightmap=heightmap),
        *(worldgen.generate(seed=s) for s in range(1, 6)),
    ]
    return sheet(
        [render_map(world, projection="robinson", width=width // 2) for world in worlds], 2, PAPER
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--resolution", type=int, default=512)
    parser.add_argument("--width", type=int, default=1800, help="of each picture, in pixels")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/images"
    )
    parser.add_argument("--earth", type=Path, help="Earth's heightmap, for the terrain page")
    options = parser.parse_args()
    world = worldgen.generate(seed=options.seed, resolution=options.resolution)
    gallery = pictures(world, options.width)
    usual = worldgen.generate(seed=options.seed, resolution=min(options.resolution, 256))
    gallery["zoom"] = sheet(four_scales(usual, options.width // 4), 4, SPACE)
    gallery["sketch"] = beside_drawing(options.resolution, options.width)
    gallery["region"] = beside_region(options.width)
    if options.earth:
        gallery["terrain"] = beside_earth(options.earth, options.width)
    for name, picture in gallery.items():
        with atomic_write(path := options.output / f"{name}.webp") as partial:
            picture.save(partial, quality=86, method=6)
        print(f"{path}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
