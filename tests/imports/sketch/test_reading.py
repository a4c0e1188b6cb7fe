"""However a map is drawn and saved, it is read as the same map."""

import colorsys
import re
from pathlib import Path

import numpy as np
import pyproj
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from tests.imports.sketch.drawings import PLACES, drawing, edit, oval, overlap, pixel, saved
from tests.imports.sketch.styles import random_map, smooth_noise
from worldgen import WorldgenError
from worldgen.imports.formats import Unfit
from worldgen.imports.sketch import is_transparent, read_picture, read_sketch, reading
from worldgen.sphere.geometry import from_lat_lon
from worldgen.terrain.drawn.paint import COLOURS, DRAWING_GRID, Drawn
from worldgen.terrain.drawn.params import PROJECTIONS, ReadingOptions, SketchParams

INPUTS = Path(__file__).parent / "inputs"


def reading_of(picture, is_edit=False, **options):
    options = SketchParams(**options).options
    return reading.read(np.array(picture.convert("RGBA")), options, is_edit=is_edit)


def read(picture, **options):
    result = reading_of(picture, **options)
    assert not result.doubt
    return result.paints


def land_overlap(paints, land, shown=True):
    ours = np.array(Image.fromarray(paints >= Drawn.LAKE).resize(land.shape[::-1]))
    return overlap(ours, land, np.ones(land.shape) * shown)


def truth(name):
    return np.array(Image.open(INPUTS / f"{Path(name).stem}_truth.png"))


CLEAN, OUTLINE = read(drawing()), read(drawing(bare=True))


def assert_reads_as(picture, expected):
    paints = read(picture)
    assert np.unique(paints).tolist() == np.unique(expected).tolist()
    for paint in np.unique(expected):
        ours, theirs = paints == paint, expected == paint
        least = 0.94 if paint in (Drawn.SEA, Drawn.LOWLAND) else 0.5
        assert (ours & theirs).sum() > least * (ours | theirs).sum(), Drawn(paint).name


def test_each_colour_lands_where_it_was_drawn(tmp_path):
    paints = read_sketch(saved(drawing(), tmp_path / "map.png")).paints
    found = paints.take(DRAWING_GRID.cells_of(from_lat_lon(*np.transpose([*PLACES.values()]))))
    expected = "SEA LOWLAND HIGHLAND MOUNTAINS LAKE LOWLAND"
    assert [Drawn(paint).name for paint in found] == expected.split()


def shades(first_hue, last_hue):
    def code(hue, saturation, value):
        return tuple(
            round(255 * part) for part in colorsys.hsv_to_rgb(hue / 360, saturation, value)
        )

    return st.builds(code, st.integers(first_hue, last_hue), st.floats(0.4, 1), st.floats(0.5, 1))


@settings(max_examples=10, phases=[Phase.generate])
@given(shades(198, 255), shades(80, 155), shades(47, 62), shades(0, 20), shades(172, 187))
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


@pytest.mark.parametrize(
    "name",
    [
        *("dark_land.png", "parchment.png", "political_blue.png", "political_pink.png"),
        *("margin.png", "clear_sea.png", "photo.jpg", "shape.png", "furniture.png"),
    ],
)
def test_maps_as_people_draw_them(name):
    result = read_picture(INPUTS / name)
    assert not result.doubt and not result.rivers.size
    assert land_overlap(result.paints, truth(name)) > 0.95
    assert set(np.unique(result.paints)) == {Drawn.SEA, Drawn.LOWLAND}
    assert sum(colour.share for colour in result.colours) == pytest.approx(1)
    assert ("stretched" in " ".join(result.notes)) == (name == "shape.png")


def test_a_title_is_no_land_but_a_compass_shows_as_an_island():
    paints = read_picture(INPUTS / "furniture.png").paints
    assert (paints[:50] == Drawn.SEA).all()
    assert paints[300, 318] == Drawn.LOWLAND


def test_an_oval_is_refused_until_its_projection_is_named():
    with pytest.raises(WorldgenError, match=r"sketch\.projection=mollweide"):
        read_sketch(INPUTS / "oval.png")
    paints = read_picture(INPUTS / "oval.png", ReadingOptions(projection="mollweide")).paints
    assert land_overlap(paints, truth("oval.png")) > 0.95


@pytest.mark.parametrize("name", ["mercator", "robinson", "equal_earth", "hammer"])
def test_a_projection_is_undone(name):
    project = pyproj.Proj(f"+proj={PROJECTIONS[name]} +R=1")
    right, top = project(180, 0)[0], project(0, 75 if name == "mercator" else 90)[1]
    x, y = np.meshgrid(
        np.linspace(-right, right, 400), np.linspace(top, -top, int(400 * top / right))
    )
    lon, lat = project(x, y, inverse=True)
    inside = abs(project(lon, lat)[0] - x) < 1e-3
    columns, rows = (np.where(inside, part, 0).astype(int) for part in pixel(lat, lon))
    pixels = np.array(drawing(bare=True))[rows.clip(0, 359), columns.clip(0, 719)]
    picture = Image.fromarray(np.where(inside[..., None], pixels, np.uint8(255)))
    assert land_overlap(read(picture, projection=name), OUTLINE > Drawn.SEA) > 0.95
    if name != "mercator":
        with pytest.raises(Unfit, match=f"projection={name}"):
            read(picture)


def test_a_map_photographed_askew_on_a_table():
    table = Image.new("RGBA", (900, 560), "#604028")
    paper = drawing(bare=True, sea="white", land="white", ink="black").convert("RGBA")
    table.alpha_composite(paper.rotate(5, Image.Resampling.BICUBIC, expand=True), (70, 60))
    assert land_overlap(read(table), OUTLINE > Drawn.SEA) > 0.95


@settings(max_examples=8, phases=[Phase.explicit, Phase.generate])
@given(st.integers(0, 10**6))
@example(1010)  # a blue graticule, which JPEG smears
@example(1022)  # JPEG's rings inside a frame
@example(1056)  # noise along an edge
@example(1061)  # a graticule across small islands
@example(1145)  # a pocket of sea in another light
@example(1158)  # a country in a shade of the paper
@example(1174)  # borders in nearly the sea's colour
@example(2090)  # the rest of a blue frame
@example(2138)  # a blue country inland
@example(3072)  # blue fringes along black borders
@example(5063)  # a pen's land and sea in turn along the edge
@example(5190)  # a graticule in the sea's colour
@example(7137)  # a margin that the light blends with the sea
@example(7139)  # a sea in two lights
@example(20033)  # navy borders, some between countries of one colour
@example(20141)  # land in a corner of the frame
@example(20204)  # navy borders, which JPEG makes bluer
@example(30236)  # a graticule as dark as the sea
@example(30398)  # faded sepia, with wide gaps that must not cost the bays
def test_a_coast_in_any_style_is_read_back_or_refused_and_never_wrong(seed):
    picture, land, shown, style = random_map(seed)
    try:
        result = reading_of(picture)
    except Unfit:
        assert style.startswith("pen"), style
    else:
        assert result.doubt or land_overlap(result.paints, land, shown) > 0.9, style
        assert result.doubt or not result.rivers.size, style


def test_the_edge_of_a_shadow_is_no_coast():
    y, x = np.indices(OUTLINE.shape)
    light = np.where(y + 0.4 * x > 320, 0.7, 1)[..., None]
    blue, pen = (
        Image.fromarray((np.array(drawing(bare=True, **style)) * light).astype(np.uint8))
        for style in ({}, {"sea": "white", "land": "white", "ink": "black"})
    )
    assert land_overlap(read(blue), OUTLINE > Drawn.SEA) > 0.95
    cure = re.findall(r"sketch\.colours=([^\"]+)", reading_of(pen).doubt)[-1]
    assert land_overlap(read(pen, colours=cure), OUTLINE > Drawn.SEA) > 0.95


@pytest.mark.parametrize("paper", ["white", "tan", "#ae8a56", "#dcc85a"])
def test_two_readings_are_refused_with_a_setting_that_gives_each(paper, tmp_path):
    picture = drawing(bare=True, sea=paper, land="#4070d0")
    land = OUTLINE > Drawn.SEA
    if paper != "white":  # with more blue, and some along the edge, blue is the likelier sea
        picture.paste("#4070d0", (0, 250, 300, 360))
        land[250:, :300] = True
    file = saved(picture, tmp_path / "map.png")
    with pytest.raises(WorldgenError, match="two ways, since its blue shapes") as refusal:
        read_sketch(file)
    cures = re.findall(r"sketch\.colours=([^\"]+)", str(refusal.value))
    lands = [read(Image.open(file), colours=cure) > Drawn.LAKE for cure in cures]
    np.testing.assert_array_equal(lands, [land, ~land][:: 1 if paper == "white" else -1])


@pytest.mark.parametrize(
    "colours",
    [
        "#dcc85a=desert, #8b4513: Land",
        {"DCC85A": "sand", "brown": "lowland"},
        ["yellow=desert", "#841=land"],
    ],
)
def test_the_user_overrules_any_colour(colours):
    expected = np.array([0, 1, 2, 3, Drawn.DESERT, Drawn.LOWLAND])[CLEAN]
    np.testing.assert_array_equal(read(drawing(), colours=colours), expected)
    with pytest.raises(Unfit, match=r"no colour like #ff00ff.*It has .*#3c6ec8"):
        read(drawing(), colours="#ff00ff=sea")


def test_sand_is_desert_and_a_darker_green_is_forest():
    paints = read(drawing(highland="#edc978", lake="#1e5a28"))
    np.testing.assert_array_equal(paints, np.array([0, 1, 7, 3, 6, 5])[CLEAN])
    # Alone, each is just the colour of the land.
    for colour in ("#edc978", "#1e5a28", "#8b4513"):
        np.testing.assert_array_equal(read(drawing(bare=True, land=colour)), OUTLINE)


@pytest.mark.parametrize("colour", ["#3c6ec8", "cyan", "blue"])
@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_thin_blue_line_is_traced_with_its_tributary(colour, suffix, tmp_path):
    picture, course = drawing(bare=True), [(30, 50), (18, 75), (10, 100), (-18, 98)]
    for line in (course, [(0, 60), (18, 75)]):
        ImageDraw.Draw(picture).line([pixel(*place) for place in line], colour, 2)
    sketch = read_sketch(saved(picture, tmp_path / f"map.{suffix}"))
    assert np.count_nonzero(sketch.rivers[2] < 0) == 1
    for place in (*course[:3], (-15, 98), (0, 60)):
        assert np.hypot(*(sketch.rivers[:2].T - place).T).min() < 2
    assert sketch.paints.take(DRAWING_GRID.cells_of(from_lat_lon(10, 100))) == Drawn.LOWLAND


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_river_crosses_a_political_map_and_its_graticule(suffix, tmp_path):
    picture = drawing(land="#e090c0", highland="#b090e0", ink="black")
    pen, course = ImageDraw.Draw(picture), [(30, 50), (18, 75), (10, 100), (-18, 98)]
    pen.line([pixel(*place) for place in course], "#3c6ec8", 2)
    for step in range(30, 720, 60):
        pen.line([(step, 0), (step, 360)], "#2050a0")
        pen.line([(0, step), (720, step)], "#2050a0")
    rivers = read_sketch(saved(picture, tmp_path / f"map.{suffix}")).rivers
    drawn = np.linspace(course[:-1], course[1:], 30).reshape(-1, 2)
    degrees = np.linalg.norm(rivers[:2].T[:, None] - drawn, axis=2)
    assert degrees.min(axis=1).max() < 2
    assert np.mean(degrees.min(axis=0) < 2) > 0.85


def test_a_strait_and_a_gulf_are_no_rivers():
    picture = drawing(bare=True)
    for line in ([(46, -85), (44, -85), (30, -60), (30, -40)], [(-20, 80), (-8, 80)]):
        ImageDraw.Draw(picture).line([pixel(*place) for place in line], "#3c6ec8", 4)
    assert not reading_of(picture).rivers.size


def test_an_edit_is_read_by_hue_and_in_our_own_colours_exactly():
    for colours in (COLOURS, {"sea": "navy", "river": "dodgerblue", "mountains": "saddlebrown"}):
        picture = Image.new("RGBA", (720, 360))
        pen = ImageDraw.Draw(picture)
        pen.line([(10, 300), (300, 320)], colours["river"], 2)
        fills = [name for name in colours if name != "river"]
        for place, name in enumerate(fills):
            pen.rectangle((60 * place, 20, 60 * place + 40, 60), colours[name])
        result = reading_of(picture, is_edit=True)
        assert [
            Drawn(p).name.lower() for p in result.paints[40, 20 : 60 * len(fills) : 60]
        ] == fills
        assert result.rivers.size and not result.paints[100:].any()


def test_a_stray_seam_does_not_make_a_picture_transparent(tmp_path):
    seamed = drawing().convert("RGBA")
    ImageDraw.Draw(seamed).line([(0, 0), (0, 400)], (0, 0, 0, 0))
    assert not is_transparent(saved(seamed, tmp_path / "map.png"))
    assert is_transparent(edit(tmp_path / "edit.png", ("green", 0, 0, 5, 5)))


def open_line():
    picture = Image.new("RGB", (200, 100), "white")
    ImageDraw.Draw(picture).arc((50, 20, 150, 80), 0, 270, "black")
    return picture


def heights():
    rng = np.random.default_rng(0)
    waves = sum(smooth_noise(rng, (200, 400), n) * 200 / n for n in (8, 16, 32, 64))
    return Image.fromarray((128 + waves).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (Image.linear_gradient("L").resize((200, 100)), "--heightmap"),
        (heights(), "--heightmap"),
        (open_line(), "enclose no land"),
        (Image.new("RGBA", (200, 100)), "transparent all over"),
    ],
)
def test_what_is_no_map_is_refused_with_its_cure(picture, message, tmp_path):
    with pytest.raises(WorldgenError, match=f"sketch .*map.png .*{message}"):
        read_sketch(saved(picture, tmp_path / "map.png"))
