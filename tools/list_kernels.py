"""Write the list of kernels from which a first run compiles on every core.

    python tools/list_kernels.py

Run it after adding a kernel, or changing the types that one is given.
"""

import json
import tempfile
from pathlib import Path

import worldgen
from worldgen.cli import precompile
from worldgen.compute import jit
from worldgen.compute.threads import thread_limit


def lines():
    """Each job's kernels in the order of their first use, without those of an earlier job."""
    found = {}

    def note(job):
        for used in jit.USED:
            found.setdefault(used, json.dumps([job, *used], default=precompile.name_of))

    with thread_limit(1), tempfile.TemporaryDirectory() as folder:
        world = worldgen.generate(seed=1, resolution=64)
        worldgen.save(world, Path(folder, "world.h5"))
        worldgen.render_map(world, width=128)
        worldgen.render_globe(world, size=128)
        note("generate")
        peak = {
            part: float(world[part].flat[world["elevation"].argmax()]) for part in ("lat", "lon")
        }
        worldgen.render_map(world, "satellite", size_km=1, width=128, **peak)
        note("close-up")
    return list(found.values())


if __name__ == "__main__":
    Path(str(precompile.LIST)).write_text("\n".join(lines()) + "\n", "utf-8")
