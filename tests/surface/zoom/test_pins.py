"""A stored world's valleys stay where they are.

To move them on purpose, run this file, and say so in docs/upgrading.md.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import worldgen

PINS = Path(__file__).with_name("pins")
# Latitude, longitude and pixel in m. Every sixth pixel is pinned, of 96 each way.
CLOSEUPS = {
    "range": (5.0, -61.9, 4000),
    "valley": (5.0, -61.9, 60),
    "shore": (-5.15, -69.81, 500),
    "corner": (-35.26, 45.0, 1000),
}


@cache
def stored_world():
    return worldgen.load(Path(__file__).parents[2] / "store" / "formats" / "1.h5")


def heights(name):
    lat, lon, pixel_m = CLOSEUPS[name]
    steps = np.degrees(np.arange(-48, 48, 6) * pixel_m / 6.371e6)
    return stored_world().sample("elevation", lat - steps[:, None], lon + steps, detail_m=pixel_m)


@pytest.mark.parametrize("name", CLOSEUPS)
def test_a_close_up_is_the_one_that_was_pinned(name):
    moved_m = abs(heights(name) - np.loadtxt(PINS / f"{name}.txt"))
    # Another processor rounds otherwise, and may turn a brook where two ways down all but tie.
    assert np.percentile(moved_m, 95) < 0.1


if __name__ == "__main__":
    for name in CLOSEUPS:
        np.savetxt(PINS / f"{name}.txt", heights(name), "%.2f")
