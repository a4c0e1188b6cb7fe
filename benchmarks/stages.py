"""Print the wall time of each stage, with the kernels already loaded.

`generate` hides part of the saving, by compressing while it builds.

python benchmarks/stages.py [RESOLUTION [SKETCH]]
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from worldgen.build.pipeline import Fields, run_stage
from worldgen.build.recipe import read_recipe, shortcuts
from worldgen.core.process import tune_process
from worldgen.core.stage import Stage
from worldgen.render import save_pictures
from worldgen.store import save


def time_stages(resolution: int, sketch: str | None, folder: Path) -> dict[str, float]:
    seconds = {}

    def timed(name: str, work: Any, *arguments: Any) -> Any:
        start = time.perf_counter()
        result = work(*arguments)
        seconds[name] = time.perf_counter() - start
        return result

    def run(stage: Stage, *arguments: Any) -> Fields:
        return timed(stage.name, run_stage, stage, *arguments)

    world = read_recipe(None, shortcuts(1, resolution, None, sketch)).build(run)
    timed("saving", save, world, folder / "world.h5")
    timed("pictures", save_pictures, world, folder)
    return seconds


def main(resolution: int = 512, sketch: str | None = None) -> None:
    tune_process()
    with tempfile.TemporaryDirectory() as warm_up, tempfile.TemporaryDirectory() as folder:
        time_stages(min(resolution, 128), sketch, Path(warm_up))
        seconds = time_stages(resolution, sketch, Path(folder))
    for name, taken in (seconds | {"all": sum(seconds.values())}).items():
        print(f"{name:<24}{taken:6.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
