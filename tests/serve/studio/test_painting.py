import io

import numpy as np
import pyproj
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from worldgen.serve.studio.document import Stroke
from worldgen.serve.studio.painting import WIDTH, Canvas
from worldgen.terrain.drawn.paint import COLOURS

SPHERE = pyproj.Geod(a=180 / np.pi, f=0)  # whose metres are degrees


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(0, 360), st.floats(2, 15))
@example(88, 0, 10, 5)  # over a pole
@example(10, 175, 90, 3)  # over the date line
def test_a_stroke_covers_what_is_within_its_radius_of_a_geodesic(lat, lon, bearing, radius):
    steps = np.linspace(0, 20, 41)
    lons, lats, _ = SPHERE.fwd(*np.broadcast_arrays(lon, lat, bearing, steps))
    ends = (float(np.clip(lats[0], -90, 90)), lons[0]), (lats[-1], lons[-1])
    picture = pixels(Canvas().png([Stroke(paint="lake", radius_deg=radius, points=ends)]))

    rng = np.random.default_rng(0)
    east, north, _ = SPHERE.fwd(
        *np.broadcast_arrays(lons[20], lats[20], rng.uniform(0, 360, 300), rng.uniform(0, 30, 300))
    )
    rows = np.minimum((90 - north) * WIDTH / 360, WIDTH / 2 - 1).astype(int)
    columns = ((east + 180) * WIDTH / 360).astype(int) % WIDTH
    away = SPHERE.inv(*np.broadcast_arrays(east[:, None], north[:, None], lons, lats))[2].min(
        axis=1
    )
    assert (
        picture[rows, columns][away < radius - 0.2] == (*ImageColor.getrgb(COLOURS["lake"]), 255)
    ).all()
    assert (picture[rows, columns, 3][away > radius + 0.2] == 0).all()


def test_the_picture_depends_on_the_strokes_and_not_on_what_was_undone():
    land, hills, rubbed = (
        Stroke(paint=paint, radius_deg=radius, points=[(0, 0), (5, 5)])
        for paint, radius in (("lowland", 6), ("highland", 2), ("eraser", 4))
    )
    canvas = Canvas()
    for strokes in ([land], [land, hills], [land], [land, rubbed], [land, rubbed, hills], [hills]):
        assert canvas.png(strokes) == Canvas().png(strokes)
    assert canvas.png([hills, rubbed]) is None
