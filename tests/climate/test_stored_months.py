"""A stored world's months do not depend on the installed constants."""

from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

import worldgen
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.refine import Refinement
from worldgen.dataset import stored_fields

HERE = Path(__file__).parent
SHOWN_IN = {
    "coast_steering": "current_east",
    "dry_seas": "sea_ice",
}  # snow follows both temperature and rain


@pytest.mark.parametrize(("version", "count"), [(1, 9), (2, 13)])
def test_a_stored_world_has_the_months_that_its_release_gave(version, count):
    world = worldgen.load(HERE.parent / "store" / "formats" / f"{version}.h5")
    released = np.load(HERE / f"format_{version}_months.npz")  # January and July
    assert len(released) == count
    assert "temperature_high" not in world
    for name, values in released.items():
        np.testing.assert_allclose(world[name][[0, 6]], values, 1e-4, 1e-4, err_msg=name)


@pytest.mark.parametrize("name", [field.name for field in fields(Downscaling)])
def test_the_months_follow_each_constant_in_the_file(world, name):
    def months(rules):
        stored = {**stored_fields(world), "downscaling": rules.stored()}
        monthly = Refinement(stored, world["elevation"], world.radius_km)
        return monthly.at(SHOWN_IN.get(name, "snow"), np.arange(world["elevation"].size))

    kept = Downscaling.of(world)
    given = {"drifting_snow": 50, "frost_c": -5, "weather": 9}
    other = given.get(name) or (np.array(getattr(kept, name)) / 8 + 1).tolist()
    changed = replace(kept, **{name: other})
    assert not np.array_equal(months(kept), months(changed))
