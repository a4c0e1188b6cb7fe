"""However a map is drawn and saved, it is read as the same map."""

import colorsys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from tests.imports.sketch.drawings import PLACES, drawing, edit, oval, pixel, saved
from worldgen import WorldgenError
from worldgen.imports.sketch import is_edit, read_sketch
from worldgen.imports.sketch.colours import paints_of
from worldgen.sphere.geometry import from_lat_lon
from worldgen.terrain.drawn.paint import DRAWING_GRID, Drawn


def read(picture):
    return paints_of(np.array(picture.convert("RGBA")), is_edit=False)


CLEAN, OUTLINE = read(drawing()), read(drawing(bare=True))


def assert_reads_as(picture, expected):
    paints = read(picture)
    assert np.unique(paints).tolist() == np.unique(expected).tolist()
    for paint in np.unique(expected):
        ours, theirs = paints == paint, expected == paint
        least = 0.94 if paint in (Drawn.SEA, Drawn.LOWLAND) else 0.5
        assert (ours & theirs).sum() > least * (ours | theirs).sum(), Drawn(paint).name


def test_each_colour_lands_where_it_was_drawn(tmp_path):
    paints = read_sketch(saved(drawing(), tmp_path / "map.png"))
    found = paints.take(DRAWING_GRID.cells_of(from_lat_lon(*np.transpose([*PLACES.values()]))))
    expected = "SEA LOWLAND HIGHLAND MOUNTAINS LAKE LOWLAND"
    assert [Drawn(paint).name for paint in found] == expected.split()


def shades(first_hue, last_hue):
    def code(hue, saturation, value):
        return tuple(
            round(255 * part) for part in colorsys.hsv_to_rgb(hue / 360, saturation, value)
        )

    return st.builds(code, st.integers(first_hue, last_hue), st.floats(0.4, 1), st.floats(0.5, 1))


@settings(max_examples=10)
@given(shades(198, 255), shades(80, 155), shades(47, 62), shades(0, 36), shades(172, 187))
def test_any_paint_box_will_do(sea, land, highland, mountains, lake):
    colours = {"sea": sea, "land": land, "highland": highland, "range": mountains, "lake": lake}
    np.testing.assert_array_equal(read(drawing(**colours)), CLEAN)


@pytest.mark.parametrize(
    "style",
    [
        {"blur": 2},
        {"ink": "black"},
        {"ink": "#6b3a14", "sea": "#f5ecd7"},
        {"ink": "black", "sea": "white", "land": "white"},
        {"ink": "black", "land": "white"},
        {"sea": "black", "land": "white"},
        {"sea": "#99e5ea"},
    ],
    ids=["soft", "ink", "sepia", "pen", "white land", "on a mask", "cyan sea"],
)
def test_a_messy_jpeg_reads_as_the_clean_drawing(style, tmp_path):
    picture = drawing(**style)
    if style.get("sea") != "white":  # in a pen drawing, a letter O is an island
        ImageDraw.Draw(picture).text(pixel(-65, -40), "Southern Ocean", "black", font_size=14)
    with Image.open(saved(picture, tmp_path / "map.jpg", quality=50)) as lossy:
        assert_reads_as(lossy, CLEAN)


@pytest.mark.parametrize(
    "style",
    [{"sea": "black"}, {"sea": "#303030", "blur": 2}, {"sea": "white", "ink": "black"}],
    ids=["mask", "soft mask", "pen"],
)
def test_a_bare_outline_in_black_and_white(style, tmp_path):
    picture = drawing(bare=True, land="white", **style)
    with Image.open(saved(picture, tmp_path / "map.jpg", quality=50)) as lossy:
        assert_reads_as(lossy, OUTLINE)


def test_snow_shallows_and_rivers_are_not_taken_at_their_hue():
    picture = drawing(bare=True)
    pen = ImageDraw.Draw(picture)
    pen.ellipse(oval(15, 80, 10, 10), "brown")
    pen.ellipse(oval(15, 80, 5, 5), "white")
    pen.ellipse(oval(-60, 100, 8, 8), "cyan")
    pen.line([pixel(0, -85), pixel(0, -55)], "cyan")
    places = [(15, 80), (-60, 100), (0, -70)]
    found = [read(picture)[int(y), int(x)] for x, y in (pixel(*place) for place in places)]
    assert found == [Drawn.MOUNTAINS, Drawn.SEA, Drawn.LOWLAND]


def test_only_a_partly_transparent_picture_is_an_edit(tmp_path):
    seamed = drawing().convert("RGBA")
    ImageDraw.Draw(seamed).line([(0, 0), (0, 400)], (0, 0, 0, 0))
    assert not is_edit(saved(seamed, tmp_path / "map.png"))
    assert is_edit(edit(tmp_path / "edit.png", ("green", 0, 0, 5, 5)))


def open_line():
    picture = Image.new("RGB", (200, 100), "white")
    ImageDraw.Draw(picture).arc((50, 20, 150, 80), 0, 270, "black")
    return picture


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (drawing().resize((400, 300)), "Enlarge its canvas to 600 by 300"),
        (drawing(land="violet"), "purple or pink"),
        (Image.linear_gradient("L").resize((200, 100)), "--heightmap"),
        (open_line(), "enclose no land"),
        (Image.new("RGBA", (200, 100)), "transparent all over"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cure(picture, message, tmp_path):
    with pytest.raises(WorldgenError, match=f"sketch .*map.png .*{message}"):
        read_sketch(saved(picture, tmp_path / "map.png"))
