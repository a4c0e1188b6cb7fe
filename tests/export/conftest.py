import numpy as np
import pytest
from PIL import Image

import worldgen


@pytest.fixture
def export(world, tmp_path):
    """Export the usual world, or another, and return the paths."""

    def run(format, name="out", *, of=world, **options):
        return worldgen.export_world(of, tmp_path / name, format, **options)

    return run


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """Small worlds of awkward shapes, by name."""
    lat, lon = np.radians(np.mgrid[89:-90:-2, -179:180:2])
    maps = {
        "all sea": -3000 + 0 * lat,
        "all land": 800 + 500 * np.cos(lat) * np.sin(lon),
        "polar caps": 4000 * (abs(np.sin(lat)) - 0.7 + 0.2 * np.cos(lat) * np.sin(3 * lon)),
    }
    worlds = {}
    for name, heights in maps.items():
        np.save(path := tmp_path_factory.mktemp("map") / "map.npy", heights)
        worlds[name] = worldgen.generate(heightmap=path, resolution=16)
    return worlds


@pytest.fixture(scope="session")
def compass(tmp_path_factory):
    """A texture whose colour at each place is that place's unit vector."""
    lat, lon = np.radians(np.mgrid[89.5:-90:-1, -179.5:180:1])
    vectors = np.dstack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    path = tmp_path_factory.mktemp("texture") / "compass.png"
    Image.fromarray(np.rint(127.5 * (vectors + 1)).astype(np.uint8)).save(path)
    return path
