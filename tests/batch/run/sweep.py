"""The small sweep that real workers build."""

import worldgen
from tests.batch.helpers import QUICK, SMALL, assert_same_world, index

KEY, VALUES = "water.incision", (0, 1, 2)
SWEEP = ("batch", "--seeds", 5, "--vary", f"{KEY}=0,1,2", *SMALL)


def assert_complete(folder, stages=None):
    rows = index(folder)
    assert [(row[KEY], row["status"]) for row in rows] == [(str(value), "ok") for value in VALUES]
    for row, value in zip(rows, VALUES, strict=True):
        alone = worldgen.generate(
            seed=5, resolution=16, settings={KEY: value, **QUICK}, stages=stages
        )
        assert_same_world(folder / row["path"], alone)
    assert not list(folder.rglob(".partial*"))


def is_building(folder):
    return list(folder.glob(".partial-*/cache-*/*.npz"))
