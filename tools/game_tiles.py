"""Make docs/images/tiles.webp: four 8 km tiles of one planet, in Blender, beside their splats."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

import worldgen

SEED, SIZE_KM = 2, 8
# Each one's latitude and longitude, and its options for blender_tile.py.
TILES = {
    "alp": (28.236, 113.64, "--eye .01,.5,1300 --target .85,.6,100 --sun 260,32 --conifers"),
    "canyon": (35.935, -127.085, "--eye .72,.235,330 --target .3,.33,-250 --sun 190,28"),
    "sand sea": (22.0, 79.6, "--eye .46,.1,190 --target .5,.35,-260 --sun 85,19"),
    "river mouth": (-1.025, 78.04, "--eye .53,.28,250 --target .63,.62,-250 --sun 270,32"),
}
SPLAT_COLOURS = {
    "rock": "#5a5560",
    "scree": "#b0a8a0",
    "sand": "#f2d16b",
    "soil": "#b5703c",
    "grass": "#9ac84e",
    "forest": "#1f6b3a",
    "snow": "#ffffff",
    "mud": "#3f7fa6",
}


def splat_picture(folder: Path) -> Image.Image:
    """Each splat in a flat colour."""
    parts = (
        np.asarray(Image.open(path))[..., None] / 255 * ImageColor.getrgb(colour)
        for name, colour in SPLAT_COLOURS.items()
        if (path := folder / f"splat_{name}.png").exists()
    )
    return Image.fromarray(sum(parts).round().astype(np.uint8))


def view(world: worldgen.World, name: str, options: argparse.Namespace) -> Image.Image:
    lat, lon, camera = TILES[name]
    window = {"lat": lat, "lon": lon, "size_km": SIZE_KM, "width": options.pixels, "detail": True}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        worldgen.export_world(world, folder, "textures", **window)
        worldgen.export_world(world, folder / "height.png", "heightmap", **window)
        script = Path(__file__).with_name("blender_tile.py")
        blender = ["blender", "-b", "--python-exit-code", "1", "-P", script, "--"]
        quality = f"--width {options.width // 2} --samples {options.samples}".split()
        command = [*blender, folder, folder / "view.png", *camera.split(), *quality]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        picture = Image.open(folder / "view.png").convert("RGB")
        side = picture.height * 3 // 10
        inset = splat_picture(folder).resize((side, side), Image.Resampling.LANCZOS)
    picture.paste(inset, (picture.width - side - 6, 6))
    return picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixels", type=int, default=1537, help="along a tile's side")
    parser.add_argument("--width", type=int, default=1800, help="of the picture")
    parser.add_argument("--samples", type=int, default=16)
    default = Path(__file__).parents[1] / "docs/images/tiles.webp"
    parser.add_argument("-o", "--output", type=Path, default=default)
    options = parser.parse_args()
    world = worldgen.generate(seed=SEED)
    views = [np.asarray(view(world, name, options)) for name in TILES]
    sheet = np.vstack([np.hstack(views[:2]), np.hstack(views[2:])])
    Image.fromarray(sheet).save(options.output, quality=84, method=6)


if __name__ == "__main__":
    main()
