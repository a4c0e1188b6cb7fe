"""People share seeds, so no change may move a planet unnoticed.

If one is meant to, say so in docs/upgrading.md, and run `python -m tests.terrain.test_pins`.
"""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from tests.support import ROOT
from tests.terrain.stages import terrain_fields
from worldgen.sphere.resample import resample

PINS = Path(__file__).with_name("pins.npz")
PLANETS = {
    **{f"seed {seed}": ((seed,), {}) for seed in (*range(1, 11), 808, 2**31 - 1)},
    "the default resolution": ((11, 256), {}),
    "pangaea": ((1, 96, "pangaea"), {}),
    "archipelago": ((1, 96, "archipelago"), {}),
    **{
        name: ((1, 64, name), {})
        for name in ("moon", "mars", "venus", "mercury", "ice_moon", "lava")
    },
    "a sketch": ((1, 96), {"sketch__file": str(ROOT / "configs/sketch.png")}),
}
DRIFTED = "drifted_plate", "plate_rotation", "continent", "thickness", "drifted_age", "fold"


def measured(name):
    arguments, settings = PLANETS[name]
    fields = terrain_fields(*arguments, **settings)
    drifted = b"".join(fields[field].tobytes() for field in DRIFTED if field in fields)
    return {"drift": np.array(hashlib.sha256(drifted).hexdigest()), **heights(fields["elevation"])}


def heights(elevation):
    """In metres: means over regions 1,000 km wide, and single cells."""
    cells = elevation.ravel()[:: elevation.size // 500 + 1]
    return {
        "regions": resample(elevation, 10).round().astype("i2"),
        "cells": cells.round().astype("i2"),
    }


def assert_as_pinned(name, found):
    """On another processor, rounding may tip a stream into the next valley."""
    with np.load(PINS) as pins:
        assert abs(found["regions"] - pins[f"{name}: regions"]).max() <= 3
        assert np.mean(abs(found["cells"] - pins[f"{name}: cells"]) <= 2) > 0.98


@pytest.mark.parametrize("name", PLANETS)
def test_a_seed_gives_the_ground_that_it_always_has(name):
    found = measured(name)
    assert_as_pinned(name, found)
    if name != "a sketch":  # whose plates are fitted by LAPACK
        with np.load(PINS) as pins:
            assert found["drift"] == pins[f"{name}: drift"]


def test_the_pins_notice_a_small_change_of_erosion():
    changed = terrain_fields.__wrapped__(1, erosion__strength=1.1)["elevation"]
    with pytest.raises(AssertionError):
        assert_as_pinned("seed 1", heights(changed))


if __name__ == "__main__":
    pins = {
        f"{name}: {part}": values for name in PLANETS for part, values in measured(name).items()
    }
    np.savez_compressed(PINS, **pins)
