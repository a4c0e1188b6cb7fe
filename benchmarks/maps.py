"""Time whole picture commands against WorldEngine, and weigh the widest map.

    python benchmarks/maps.py PATH/TO/worldengine

W is the wall time of `worldengine world -s 1 -x 512 -y 512`. Install WorldEngine 0.20 in an
environment of its own. Our world has the resolution 512, or for `view` and `atlas` the default.
Our kernels are cached first.
"""

import os
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from timing import WORLDGEN, cost, seconds, time_w

import worldgen
from worldgen.render.output.png import png_bytes

# Each command, how often it is run, and its target.
CASES = (
    ("view", 3, "at most W/5, and under 15 MB"),
    ("atlas", 3, "at most W/3"),
    ("map --layer satellite --width 4096", 3, "at most W/4"),
    ("map --layer relief --width 4096 --projection equal_earth", 3, ""),
    ("globe --clouds --size 2048", 3, ""),
    ("map --layer relief --size-km 400", 3, "at most W/3"),
    ("map --layer satellite --size-km 400", 3, "the same"),
    ("map --labels --scale-bar --projection robinson", 3, "a poster"),
    ("map --labels --scale-bar --layer antique --size-km 800", 3, "at most W/2.5"),
    ("map --towns --labels --layer antique --size-km 800", 3, "the same, with its people"),
    ("map --layer satellite --width 16384", 1, "at most 3 W, and under 2 GB"),
    ("map --layer relief --width 16384 --projection mercator", 1, "under 2 GB"),
)
DOCUMENTS = {"view": "html", "atlas": "pdf"}


def compare_png(picture: Image.Image) -> None:
    """Our writer against Pillow's at its fastest, in CPU time."""
    ours = seconds(lambda: png_bytes(picture))
    theirs = seconds(lambda: picture.save(BytesIO(), "png", compress_level=1))
    print(f"A PNG of 4096 by 2048: {ours:.2f} s, and {theirs / ours:.1f} times that in Pillow")


def main(worldengine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        w = time_w(Path(worldengine).absolute(), folder)
        print(f"W = {w:.1f} s, on {os.cpu_count()} cores")
        cost(*WORLDGEN, "generate", "--seed", 1, "--resolution", 512, "-o", folder)
        cost(*WORLDGEN, "generate", "--seed", 1, "--no-images", "-o", f"{folder}/default")
        world = worldgen.load(f"{folder}/world.h5")
        peak = world["elevation"].argmax()
        place = [f"--{part}={world[part].flat[peak]}" for part in ("lat", "lon")]
        for case, repeats, target in CASES:
            name, *options = case.split()
            options += place if "--size-km" in options else []
            source = Path(folder, "default" * (name in DOCUMENTS), "world.h5")
            output = Path(folder, f"out.{DOCUMENTS.get(name, 'png')}")
            command = [*WORLDGEN, name, source, *options, "-o", output]
            wall, peak_bytes = min(cost(*command) for _ in range(repeats))
            sizes = f"{peak_bytes / 1e9:.2f} GB, a file of {output.stat().st_size / 1e6:4.1f} MB"
            print(f"{case:58} {wall:5.1f} s = W/{w / wall:<4.1f} {sizes}  {target}")
        for layer in ("towns", "roads", "realms"):
            export = "export", f"{folder}/default/world.h5", "--format", "geojson", "--layer", layer
            wall, peak_bytes = min(
                cost(*WORLDGEN, *export, "-o", f"{folder}/out") for _ in range(3)
            )
            print(f"{layer:58} {wall:5.1f} s = W/{w / wall:<4.1f} {peak_bytes / 1e9:.2f} GB")
        # Last, because a child's peak counts this process's memory.
        compare_png(worldgen.render_map(world, "satellite", width=4096))


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
