import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.export.reading import description, lat_lon, metres, pixels

SIDE = 64


def directions():
    """By the table in the OpenGL specification, as our x, y and z."""
    t, s = (np.mgrid[:SIDE, :SIDE] + 0.5) * 2 / SIDE - 1
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    x, y, z = np.moveaxis(faces, 1, 0)
    return np.stack([z, x, y]) / np.sqrt(x * x + y * y + z * z)


def test_height_faces_follow_opengl(export, world):
    paths = export("cubemap", layer="height", width=SIDE)
    assert [path.stem for path in paths[:6]] == ["px", "nx", "py", "ny", "pz", "nz"]
    heights = metres(np.stack([pixels(path) for path in paths[:6]]), description(paths))
    assert heights == pytest.approx(world.sample("elevation", *lat_lon(*directions())), abs=0.5)


def test_a_texture_is_unmirrored(export, compass):
    faces = np.stack([pixels(path) for path in export("cubemap", texture=compass, width=SIDE)[:6]])
    assert faces / 127.5 - 1 == pytest.approx(np.moveaxis(directions(), 0, -1), abs=0.02)


@pytest.mark.parametrize("layer", ["height", "satellite", "koppen"])
def test_faces_agree_along_their_edges(export, layer):
    faces = np.stack([pixels(path) for path in export("cubemap", layer=layer, width=SIDE)[:6]])
    faces, rim = faces.astype(float), np.pad(np.zeros((SIDE - 2,) * 2, bool), 1, constant_values=1)
    points, values = directions()[:, :, rim].reshape(3, -1).T, np.concatenate(faces[:, rim])
    face = np.repeat(np.arange(6), rim.sum())
    near = KDTree(points).query(points, k=5)[1]
    across = near[np.arange(face.size), (face[near] != face[:, None]).argmax(axis=1)]
    next_in = [faces[:, 0] - faces[:, 1], faces[:, -1] - faces[:, -2]]
    next_in += [faces[:, :, 0] - faces[:, :, 1], faces[:, :, -1] - faces[:, :, -2]]
    assert abs(values - values[across]).mean() < 2 * np.abs(next_in).mean()


def test_a_cross_holds_the_same_faces(export):
    faces = export("cubemap", layer="height", width=16)[:6]
    paths = export("cubemap", "cross.png", layer="height", width=16)
    cross = pixels(paths[0]).reshape(3, 16, 4, 16)
    for path, (row, column) in zip(
        faces, [(1, 2), (1, 0), (0, 1), (2, 1), (1, 1), (1, 3)], strict=True
    ):
        assert np.array_equal(cross[row, :, column], pixels(path))
        assert description(paths)["faces"][path.stem] == {"row": row, "column": column}
