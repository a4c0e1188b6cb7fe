import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldgen
from tests.export.reading import (
    close_up_error,
    description,
    greys,
    highest_place,
    metres,
    off_the_coast,
    on_land,
    pixels,
    places,
)
from tests.render.worlds import changed
from tests.support import ROOT
from worldgen.export.greys import greys_between, planet_greys
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom.ground import zoom_of

KINDS = [
    ("h.png", {}),
    ("h.r16", {}),
    ("h.png", {"preset": "unreal", "width": 505}),
    ("h.raw", {"preset": "unity", "width": 513}),
    ("h.r16", {"preset": "godot", "width": 512}),
]


@pytest.mark.parametrize(("name", "options"), KINDS)
def test_heights_are_the_worlds_except_in_gorges_and_on_the_shore(export, world, name, options):
    about = description(paths := export("heightmap", name, **options))
    values, wanted = greys(paths[0], about), world.sample("elevation", *places(about))
    error = (metres(values, about) - wanted)[off_the_coast(world, *places(about))]
    assert values.dtype == np.uint16
    assert error.max() < 0.5
    assert (abs(error) < 0.5).mean() > 0.85
    assert ((values > about["sea_grey"]) == on_land(world, *places(about))).mean() > 0.97
    assert metres(about["sea_grey"], about) == pytest.approx(0, abs=1e-4)


def test_unreal_has_its_sea_at_zero_and_a_true_z_scale(export, world):
    about = description(paths := export("heightmap", preset="unreal", width=253))
    centimetres = (pixels(paths[0]) - 32768.0) / 128 * about["unreal"]["scale_z"]
    assert np.median(abs(centimetres / 100 - world.sample("elevation", *places(about)))) < 0.2
    assert about["unreal"]["scale_x"] * 252 == pytest.approx(2e5 * np.pi * world.radius_km)


def test_unity_gets_a_square_raw_that_starts_in_the_south(export, world):
    path, _ = export("heightmap", preset="unity", width=257, size_km=5000, lat=20)
    north_first = pixels(export("heightmap", "t", tiles=1, width=257, size_km=5000, lat=20)[0])
    assert path.suffix == ".raw"
    assert np.array_equal(np.fromfile(path, "<u2").reshape(257, 257)[::-1], north_first)


@pytest.mark.parametrize("size_km", [2, 80, 1500])
def test_engines_get_settings_that_they_take_and_the_scale_that_undoes_them(export, size_km):
    about = description(export("heightmap", preset="unity", width=33, size_km=size_km))
    size, unit = about["unity"]["terrain_size"], about["unity"]["metres_per_unit"]
    assert size["x"] == size["z"] <= 100_000
    assert size["y"] <= 10_000
    assert size["x"] * unit == pytest.approx(1000 * size_km)
    assert (about["unity"]["position_y"] + size["y"]) * unit == pytest.approx(about["max_m"])
    about = description(export("heightmap", preset="godot", width=32, size_km=size_km))
    spacing, unit = about["godot"]["vertex_spacing"], about["godot"]["metres_per_unit"]
    assert 0.25 <= spacing <= 100
    assert spacing * unit * 32 == pytest.approx(1000 * size_km)
    assert np.multiply(about["godot"]["r16_range"], unit) == pytest.approx(
        [about["min_m"], about["max_m"]]
    )


def test_unreal_finds_a_raw_files_size_beside_it(export):
    raw, sidecar, _ = export("heightmap", "h.raw", preset="unreal", width=253)
    assert sidecar.name == "h.json"
    assert description([sidecar]) == {"width": 253, "height": 127, "bpp": 16, "bbp": 16}
    assert raw.stat().st_size == 253 * 127 * 2


def test_azgaar_gets_a_gap_between_sea_and_land(export, world):
    about = description(paths := export("heightmap", preset="azgaar", width=400))
    values, land = pixels(paths[0]), on_land(world, *places(about))
    assert values.dtype == np.uint8
    assert not ((values > 33) & (values < 51)).any()
    assert ((values >= 51) == land).mean() > 0.97


@pytest.mark.parametrize("centre", [{"lat": 35, "lon": 179}, {"lat": -90}, {"lat": 90, "lon": 70}])
def test_a_region_lies_where_its_projection_says(export, world, centre):
    about = description(paths := export("heightmap", size_km=9000, width=150, **centre))
    assert about["pixel_size_m"] == pytest.approx([60_000, 60_000])
    assert close_up_error(world, metres(pixels(paths[0]), about), *places(about)) < 0.1


@pytest.mark.parametrize("window", [{}, {"size_km": 6000}])
def test_tiles_share_edges_and_make_up_the_whole(export, world, window):
    window = window and window | highest_place(world)
    paths = export("heightmap", "t.png", tiles=2, width=65, **window)
    tile = {path.stem: pixels(path) for path in paths[:-1]}
    rows = [[tile[f"t_x{x}_y{y}"] for x in range(len(tile) // 2)] for y in range(2)]
    whole = np.hstack([*map(pixels, export("heightmap", tiles=1, width=129, **window)[:-1])])
    whole = whole if window else np.delete(whole, 129, axis=1)
    for y, row in enumerate(rows):
        for x, values in enumerate(row):
            assert np.array_equal(values, whole[64 * y : 64 * y + 65, 64 * x : 64 * x + 65])
    assert window or np.array_equal(whole[:, 0], whole[:, -1])
    about = description(paths)
    assert about["tiles"][-1]["south_m"] == pytest.approx(64 * about["pixel_size_m"][1])


def climbs(world, heights_at):
    """Metres climbed along the rivers, and metres fallen, between their points outside lakes."""
    lat, lon = world["river_lat"].astype(float), world["river_lon"].astype(float)
    heights = np.maximum(heights_at(lat, lon), 0)
    heights[world.sample("lake_depth", lat, lon) > 0] = np.nan
    rises = np.delete(np.diff(heights), np.cumsum(world["river_point_count"])[:-1] - 1)
    return rises[rises > 0].sum(), -rises[rises < 0].sum()


@pytest.mark.parametrize("window", [{}, {"size_km": 8000}])
def test_rivers_descend_on_the_exported_ground(export, world, window):
    window = window and window | {k: float(world[f"river_{k}"][0]) for k in ("lat", "lon")}
    about = description(paths := export("heightmap", width=1200, **window))
    ground = np.pad(metres(pixels(paths[0]), about), 1, constant_values=np.nan)

    def exported(lat, lon):
        x, y = lon / 360, lat / 180
        if window:
            x, y = np.divide(pyproj.Proj(about["crs"])(lon, lat), 1000 * about["size_km"])
        row, column = (0.5 - y) * about["height"] + 1, (0.5 + x) * about["width"] + 1
        return ground.take(row.astype(int), 0, mode="clip")[
            np.arange(row.size), column.astype(int).clip(0, 1201)
        ]

    def uncut(lat, lon):
        return world.sample("elevation", lat, lon) + 0 * exported(lat, lon)

    climbed, fallen = climbs(world, exported)
    assert climbed < 0.001 * fallen
    assert climbed < 0.05 * climbs(world, uncut)[0]


@pytest.mark.parametrize(("name", "options"), [*KINDS, ("h.png", {"preset": "azgaar"})])
def test_a_heightmap_comes_back_with_no_options(export, world, name, options):
    again = worldgen.generate(heightmap=export("heightmap", name, **options)[0], resolution=48)
    land, land_again = world["elevation"] > 0, again["elevation"] > 0
    assert (land & land_again).sum() > 0.99 * (land | land_again).sum()
    assert np.median(abs(again["elevation"] - world["elevation"])) < 0.1 * world["elevation"].std()


def test_a_png_describes_itself_without_its_json(export, world):
    path, beside = export("heightmap")
    beside.unlink()
    again = worldgen.generate(heightmap=path, resolution=48)
    assert np.median(abs(again["elevation"] - world["elevation"])) < 0.1 * world["elevation"].std()


@pytest.mark.parametrize("options", [{"size_km": 3000}, {"tiles": 1}])
def test_a_part_of_a_world_is_not_taken_for_a_whole_one(export, options):
    path = export("heightmap", width=33, **options)[0]
    with pytest.raises(worldgen.WorldgenError, match="region or a tile"):
        worldgen.generate(heightmap=path, resolution=16)


@given(st.floats(-1e5, 1e5), st.floats(-1e5, 1e5), st.sampled_from([None, "unreal", "azgaar"]))
def test_greys_keep_order_and_the_shore(one, other, preset):
    heights = np.sort(np.append(np.linspace(one, other, 99), [0, 1e-6, -1e-6]))
    scale = planet_greys(heights, preset)
    values = scale.of(heights).astype(int)
    assert (np.diff(values) >= 0).all()
    assert np.array_equal(values > scale.sea_grey, heights > 0)


@pytest.mark.parametrize("options", [{}, {"detail": True, "size_km": 256}])
def test_ice_adds_its_thickness_when_asked_and_moves_no_shore(export, world, options, monkeypatch):
    monkeypatch.setattr("worldgen.surface.closeup.zoom_of", lambda _: zoom_of(world))
    thickness = np.float32(1500) * (world["elevation"] > 0)
    # Far inland, since a sheet thins towards its edge.
    inland = distance_transform(Grid(world.resolution), thickness == 0).distance.argmax()
    place = {part: float(world[part].flat[inland]) for part in ("lat", "lon")}
    frozen, window = changed(world, ice_thickness=thickness), options and place
    heights = []
    for ice in (False, True):
        paths = export("heightmap", of=frozen, ice=ice, width=128, **options, **window)
        heights.append(metres(pixels(paths[0]), description(paths)))
    bed, top = heights
    assert np.array_equal(bed > 0.01, top > 0.01)
    assert np.median((top - bed)[bed > 100]) == pytest.approx(1500, rel=0.15)


def test_a_world_whose_ice_has_no_thickness_says_so(export):
    with pytest.raises(worldgen.WorldgenError, match="Leave out --ice"):
        export("heightmap", of=worldgen.load(ROOT / "tests/store/formats/1.h5"), ice=True)


@pytest.mark.parametrize("preset", [None, "unreal", "unity"])
@pytest.mark.parametrize("detail", [False, True])
def test_a_regions_greys_span_its_own_heights(export, world, preset, detail):
    place = highest_place(world) | {"size_km": 8, "detail": detail, "preset": preset}
    width = 253 if preset == "unreal" else 33
    about = description(paths := export("heightmap", width=width, **place))
    values = greys(paths[0], about)
    assert np.ptp(values) > 0.8 * 65535
    if preset == "unity":
        assert about["unity"]["metres_per_unit"] == 1
    if preset == "unreal":
        settings = about["unreal"]
        centimetres = (values - 32768.0) / 128 * settings["scale_z"] + settings["location_z"]
        np.testing.assert_allclose(centimetres / 100, metres(values, about), atol=0.01)


def test_exports_share_a_height_range_that_must_hold_them(export, world):
    place = highest_place(world) | {"size_km": 300, "width": 32}
    fitted = description(paths := export("heightmap", **place))
    heights = metres(pixels(paths[0]), fitted)
    for wanted in ("-500,9000", (-500, 9000)):
        about = description(paths := export("heightmap", height_range=wanted, **place))
        assert (about["min_m"], about["max_m"]) == pytest.approx((-500, 9000), abs=7)
        np.testing.assert_allclose(metres(pixels(paths[0]), about), heights, atol=0.2)
    with pytest.raises(worldgen.WorldgenError, match="does not hold"):
        export("heightmap", height_range=(0, heights.mean()), **place)
    assert description(paths) == about


@given(st.floats(-1e4, 1e4), st.floats(0, 1e4))
def test_any_range_gives_back_its_heights_to_a_grey_and_keeps_the_shore(low, span):
    heights, scale = np.linspace(low, low + span, 50), greys_between(low, low + span)
    values, step = scale.of(heights), (scale.max_m - scale.min_m) / scale.white
    assert abs(metres(values, scale.described()) - heights).max() <= 1.01 * step
    assert np.array_equal(values.astype(int) > scale.sea_grey, heights > 0)


@pytest.mark.parametrize("window", [{}, {"size_km": 6000}])
def test_unreals_tiles_butt_together_with_no_shared_row(export, world, window):
    paths = export("heightmap", "t.png", preset="unreal", tiles=2, width=253, **window)
    about, tile = description(paths), {path.stem: pixels(path) for path in paths[:-1]}
    whole = np.block([[tile[f"t_x{x}_y{y}"] for x in range(len(tile) // 2)] for y in range(2)])
    lat, lon = places(about | {"height": whole.shape[0], "width": whole.shape[1]})
    assert close_up_error(world, metres(whole, about), lat, lon) < 0.05
    assert (whole[252] != whole[253]).mean() > 0.9
    assert about["tiles"][-1]["south_m"] == pytest.approx(253 * about["pixel_size_m"][1])
