from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely

import worldgen
from tests.render.worlds import island, pixels, world_of
from tests.support import make_world
from worldgen.gazetteer import Gazetteer
from worldgen.gazetteer.listing import listing
from worldgen.render.cartography.contents import Contents
from worldgen.render.cartography.framing import map_frame
from worldgen.render.composing import compose
from worldgen.render.labels.scale_bar import draw, measure, size_of
from worldgen.render.vector.marks import Shape, Text
from worldgen.render.vector.painter import path_of
from worldgen.sphere.geometry import great_circle_distance, to_lat_lon

VIEWS = {
    "poster": ("relief", "robinson", 1100, None),
    "antique": ("antique", "equirectangular", 900, None),
    "hemisphere": ("relief", "orthographic", 500, None),
    "kingdom": ("antique", None, 500, 800),
}


@cache
def drawn(view):
    layer, projection, width, size_km = VIEWS[view]
    world = make_world()
    lat, lon = map(float, to_lat_lon(next(Gazetteer(world).of("river")).point))
    centre = (lat, lon) if view in ("hemisphere", "kingdom") else (None, None)
    frame = map_frame(projection, width, world.radius_km, *centre, size_km=size_km)
    contents = Contents(layer, labels=True, scale_bar=True, graticule=True)
    return frame, compose(world, frame, replace(contents, as_lines=True))


def letters(text):
    """The hull of each letter's outline, and of each pair, so that nothing passes between them."""
    hulls = [shapely.MultiPoint(outline) for outline in path_of(text).to_polygons()]
    pairs = zip(hulls, hulls[1:] + hulls[-1:], strict=True)
    return shapely.union_all([shapely.union(*pair).convex_hull for pair in pairs])


@pytest.mark.parametrize("view", VIEWS)
def test_no_text_touches_another_or_is_cut_off_or_upside_down(view):
    frame, drawing = drawn(view)
    texts = list(drawing.texts())
    shapes = [letters(text) for text in texts]
    first, second = shapely.STRtree(shapes).query(shapes, "intersects")
    assert [
        (texts[a].text, texts[b].text) for a, b in zip(first, second, strict=True) if a < b
    ] == []
    assert len(drawing.named) > (0 if view == "kingdom" else 10)
    for text in drawing.layers["names"]:
        if isinstance(text, Text):
            x, y = shapely.get_coordinates(letters(text)).T
            assert frame.holds(x + 1j * y).all(), text.text
            assert np.isfinite(frame.points(y, x)).all(), text.text
            assert (text.baseline[-1] - text.baseline[0]).real > 0


def test_water_is_in_italics_and_each_name_lies_at_its_feature():
    (frame, drawing), world = drawn("poster"), make_world()
    texts = [mark for mark in drawing.layers["names"] if isinstance(mark, Text)]
    seen = set()
    for feature in drawing.named:
        found = [text for text in texts if text.text == feature.name]
        if len(found) != 1:
            continue
        x, y = shapely.get_coordinates(letters(found[0])).T
        is_wet = feature.kind in (
            "ocean",
            "sea",
            "gulf",
            "bay",
            "strait",
            "trench",
            "lake",
            "river",
        )
        assert found[0].font.italic == is_wet
        if feature.kind in ("ocean", "sea"):
            assert (world.sample("elevation", *to_lat_lon(frame.points(y, x))) <= 0).mean() > 0.8
        if feature.kind == "river":
            course = frame.places(feature.course[:3])
            assert abs((x + 1j * y)[:, None] - course).min(axis=1).max() < 3 * found[0].size
        seen.add(feature.kind)
    assert {"river", "continent"} <= seen


def test_a_larger_map_has_more_names(world):
    small = compose(world, map_frame("robinson", 500, world.radius_km), Contents(labels=True))
    assert 0 < len(small.named) < len(drawn("poster")[1].named) / 1.5


def test_lines_follow_the_shore_that_is_painted():
    world, frame = world_of(48, elevation=island(10, 20, 25)), map_frame(None, 400, 6371)
    (coast,) = compose(world, frame, Contents(as_lines=True)).layers["coasts"]
    painted = pixels(worldgen.render_map(world, width=400, hillshade=False))
    ring = shapely.Polygon(np.stack([coast.lines[0].real, coast.lines[0].imag], axis=1))
    y, x = np.mgrid[:200, :400] + 0.5
    differs = shapely.contains_xy(ring, x, y) != (painted[..., 0] > painted[..., 2])
    assert shapely.distance(ring.exterior, shapely.points(x[differs], y[differs])).max() < 1.2


@pytest.mark.parametrize(
    ("projection", "window", "latitudes"),
    [
        ("equirectangular", {}, [0, 30, 60]),
        ("mercator", {}, [0, 30, 60]),
        ("robinson", {}, [0, 30, 60]),
        ("equirectangular", {"region": (0, -62, 30, -38)}, [-40, -50, -60]),
        ("orthographic", {"lat": 40}, None),
        ("mollweide", {"lat": 40}, None),
        ("polar_stereographic", {}, None),
        (None, {"size_km": 800, "lat": 70}, None),
        (None, {"size_km": 2, "lat": -20}, None),
    ],
)
@pytest.mark.parametrize("radius_km", [6371, 1500])
def test_the_scale_bar_is_true_where_it_says(projection, window, latitudes, radius_km):
    frame = map_frame(projection, 1200, radius_km, **window)
    scale = measure(frame, radius_km, em=14)
    assert len(scale.bars) == len(latitudes or [0])
    for bar, lat in zip(scale.bars, latitudes or [None], strict=True):
        y = frame.height / 2
        if lat is not None:
            rows = np.linspace(0.01, frame.height - 0.01, 20_001)
            y = rows[abs(to_lat_lon(frame.points(rows, 600 + 0 * rows))[0] - lat).argmin()]
            assert bar.label.startswith(f"{abs(lat)}°")
        ticks = frame.points(y + 0 * bar.ticks, 600 + bar.ticks - bar.ticks[-1] / 2)
        if lat is None:
            km = radius_km * great_circle_distance(ticks[:, :1], ticks)
        else:
            lon = to_lat_lon(ticks)[1]
            km = radius_km * np.cos(np.radians(lat)) * np.radians(lon - lon[0])
        assert km == pytest.approx(scale.distances / {"km": 1, "m": 1000}[scale.unit], rel=0.005)


def test_the_drawn_bar_is_as_long_as_its_figure_says():
    _, drawing = drawn("kingdom")
    marks = drawing.layers["scale bar"]
    (figure,) = (mark.text for mark in marks if isinstance(mark, Text) and "km" in mark.text)
    parts = np.concatenate(
        [line for mark in marks[-2:] if isinstance(mark, Shape) for line in mark.lines]
    )
    assert np.ptp(parts.real) * 800 / 500 == pytest.approx(float(figure.split()[0]), rel=0.005)


def test_antique_mountains_stand_on_the_mountains():
    def heights(points):
        lat, lon = to_lat_lon(points)
        ridge = 4000 * np.exp(-(((lat - 10) / 4) ** 2) - (lon / 30) ** 4)
        return island(0, 0, 60)(points).clip(max=50) + ridge.astype("f4")

    frame = map_frame(None, 600, 6371)
    drawing = compose(world_of(48, elevation=heights), frame, Contents("antique"))
    ink = np.concatenate([line for mark in drawing.layers["scenery"] for line in mark.lines])
    lat, lon = to_lat_lon(frame.points(ink.imag, ink.real))
    assert np.median(lat) == pytest.approx(10, abs=3)
    assert np.ptp(lon) > 40
    assert abs(lat - 10).max() < 25
    assert len(drawing.layers["water lines"]) > 3


@pytest.mark.parametrize("options", [{"month": 3}, {"clouds": True}, {"legend": True}])
def test_antique_refuses_what_it_cannot_show(world, options):
    with pytest.raises(worldgen.WorldgenError, match="antique layer has no"):
        worldgen.render_map(world, "antique", width=64, **options)


@pytest.mark.parametrize("window", [{}, {"size_km": 70_000 / 9}, {"size_km": 2}])
def test_the_scale_bar_s_figures_keep_clear_of_its_box(window):
    scale = measure(map_frame(None, 1000, 30_000, **window), 30_000, em=14)
    for text in draw(scale, 0j, 14, "black", "white"):
        if isinstance(text, Text):
            ink = path_of(text).get_extents()
            assert 7 < ink.x0 < ink.x1 < size_of(scale, 14).real - 7


@pytest.mark.parametrize("size_km", [30, 600])
def test_the_highest_peak_has_its_listed_height_on_any_map(world, size_km):
    peak = listing(world)["highest_peak"]
    frame = map_frame(None, 300, world.radius_km, peak["lat"], peak["lon"], size_km=size_km)
    texts = [text.text for text in compose(world, frame, Contents(labels=True)).texts()]
    assert texts[texts.index(peak["name"]) + 1] == f"{peak['elevation_m']:,.0f} m"
