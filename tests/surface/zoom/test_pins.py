"""A stored world's valleys stay where they are.

To move them on purpose, run this module with `python -m`, and say so in docs/upgrading.md.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import worldgen
from tests.support import ROOT, make_world

PINS = Path(__file__).with_name("pins")
# The world, latitude, longitude and pixel in m. Every sixth pixel is pinned, of 96 each way.
CLOSEUPS = {
    "range": ("1.h5", 5.0, -61.9, 4000),
    "valley": ("1.h5", 5.0, -61.9, 60),
    "shore": ("1.h5", -5.15, -69.81, 500),
    "corner": ("1.h5", -35.26, 45.0, 1000),
    "canyon": ("2.h5", 25.102, 61.93, 30),
    "dunes": ("2.h5", -16.19, -16.87, 40),
    "crater": ("moon", 15.4, 16.6, 600),
}


@cache
def world_of(source):
    if source == "moon":
        return make_world(resolution=24, preset=source)
    return worldgen.load(ROOT / "tests/store/formats" / source)


def heights(name):
    source, lat, lon, pixel_m = CLOSEUPS[name]
    world = world_of(source)
    steps = np.degrees(np.arange(-48, 48, 6) * pixel_m / (1000 * world.radius_km))
    return world.sample("elevation", lat - steps[:, None], lon + steps, detail_m=pixel_m)


@pytest.mark.parametrize("name", CLOSEUPS)
def test_a_close_up_is_the_one_that_was_pinned(name):
    moved_m = abs(heights(name) - np.loadtxt(PINS / f"{name}.txt"))
    # Another processor rounds otherwise, and may turn a brook where two ways down all but tie.
    assert np.percentile(moved_m, 95) < 0.1


if __name__ == "__main__":
    for name in CLOSEUPS:
        np.savetxt(PINS / f"{name}.txt", heights(name), "%.2f")
