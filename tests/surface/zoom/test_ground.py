"""The zoom's promises: one ground for everyone, which is the planet's own and drains."""

import tempfile
from functools import cache

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

import worldgen
from tests.support import ROOT, make_world
from worldgen.compute.threads import in_parallel, thread_limit
from worldgen.core.summits import summits
from worldgen.dataset import Dataset, stored_fields
from worldgen.raster.frames import region
from worldgen.sphere.geometry import from_lat_lon, normalised, to_lat_lon
from worldgen.sphere.grid import Grid, face_points
from worldgen.surface.zoom import tiles
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.ground import Zoom, zoom_of
from worldgen.surface.zoom.landforms.peaks import VOLCANO
from worldgen.surface.zoom.mouths import river_mouths
from worldgen.surface.zoom.surface import DRY, LAKE, RIVER, SEA, river_depth_m, river_width_m


def window(world, centre, pixel_m, width):
    lat, lon = map(float, to_lat_lon(centre))
    return region(lat, lon, pixel_m * width / 1000 / world.radius_km, width).grid()


def highest(world, values):
    return normalised(
        Grid(world.resolution).points.reshape(3, -1)[:, values.argmax()].astype(float)
    )


def peak(world):
    return highest(world, world["elevation"])


def changed(world, **fields):
    return Dataset(world.config, {**stored_fields(world), **fields})


@cache
def dry_world():
    """All land, so that the cube's edges and corners have hills whatever the seed."""
    height = 2500 + 400 * np.random.default_rng(1).normal(size=(24, 48))
    planet = {"planet.radius_km": 1000, "planet.axial_tilt_deg": 0, "planet.eccentricity": 0}
    with tempfile.TemporaryDirectory() as folder, pytest.warns(match="no sea"):
        np.save(f"{folder}/map.npy", height)
        return worldgen.generate(heightmap=f"{folder}/map.npy", resolution=16, settings=planet)


def test_a_place_has_one_height_whatever_the_window_order_or_threads():
    world = make_world()
    points = window(world, peak(world), 2000, 160)
    whole = zoom_of(world).surface(points, 2000)
    fresh, parts = Zoom(world), [np.s_[100:, 90:], np.s_[:70, :120], np.s_[::-3, ::7]]
    with thread_limit(3):
        found = in_parallel(lambda part: fresh.surface(points[:, *part], 2000), parts)
    for part, surface in zip(parts, found, strict=True):
        for ours, theirs in zip(surface, whole, strict=True):
            assert np.array_equal(ours, theirs[part])


def test_the_cache_is_bounded_and_a_dropped_tile_comes_back_the_same(monkeypatch):
    monkeypatch.setattr(tiles, "_CACHE_BYTES", 600_000)
    zoom = Zoom(dry_world())
    first, *_, again = (
        zoom.surface(Block(32, face, 8, 24, 8, 24).centres(), zoom.cell_m / 4).height
        for face in (0, 1, 2, 3, 4, 5, 0)
    )
    assert np.array_equal(first, again)
    assert sum(tile.nbytes for tile in zoom._tiles._kept.values()) <= 600_000


@pytest.mark.parametrize(
    "place",
    [(0, 0, 1), (0, 0, -1), (1, 1, 0.3), (1, -0.4, 1), (1, 1, 1), (-1, 1, -1)],
    ids=["north pole", "south pole", "side edge", "top edge", "corner", "other corner"],
)
def test_no_seam_at_tile_borders_edges_corners_or_poles(place):
    world, centre = dry_world(), normalised(np.array(place, float))
    zoom = zoom_of(world)
    cell_m = zoom.cell_m / 32
    points = window(world, centre, cell_m, 200)
    height = zoom.surface(points, cell_m / 2).height.astype(float)
    # A step or a crease stands out in third differences.
    jerk = np.maximum(abs(np.diff(height, 3, 0))[:, 1:-2], abs(np.diff(height, 3, 1))[1:-2])
    # Tiles meet at the faces' edges, and at every other one of these lines.
    angles = np.arctan2(abs(points), abs(points).max(axis=0))[:, 1:-2, 1:-2] / (np.pi / 2) * 512
    from_border = np.sort(abs((angles + 32) % 64 - 32), axis=0)[1]
    on_border = from_border < 1
    beside = (from_border > 2) & (from_border < 5)
    assert on_border.sum() > 400
    assert 0.5 < jerk[on_border].mean() / jerk[beside].mean() < 1.5


@pytest.mark.parametrize(
    "border", [(1, 1), (1, np.tan(np.pi / 16))], ids=["cube edge", "tile border"]
)
def test_the_ground_has_no_step_at_a_border(border):
    zoom, up = zoom_of(dry_world()), np.linspace(0.75, 0.98, 500)
    west, east = (
        zoom.surface(
            normalised(np.stack([0 * up + border[0], 0 * up + border[1] + aside, up])), 1500
        )
        for aside in (-1e-8, 1e-8)
    )
    assert abs(west.height - east.height).max() < 0.05


def test_a_wider_search_for_streams_changes_nothing(monkeypatch):
    points = window(dry_world(), normalised(np.array([1, 1, 0.9])), 2000, 200)
    usual = zoom_of(dry_world()).surface(points, 2000).height
    monkeypatch.setattr(tiles, "_SEARCH_CELLS", 30)
    monkeypatch.setattr(tiles, "_FELT_CELLS", 12)
    assert np.array_equal(Zoom(dry_world()).surface(points, 2000).height, usual)


@pytest.mark.parametrize(("where", "pixel_m"), [("coast", 6000), ("coast", 400), ("corner", 3000)])
def test_every_stream_descends_to_water_or_a_closed_basin(where, pixel_m):
    world = make_world() if where == "coast" else dry_world()
    zoom, radius_m = zoom_of(world), 110 * pixel_m
    centre = normalised(np.ones(3)) if where == "corner" else coast(world, pixel_m)
    streams = zoom.streams(centre, radius_m, pixel_m)
    assert streams.discharge.size > 500
    for tile in zoom._tiles._kept.values():
        assert np.allclose(np.linalg.norm(tile.reaches[:, :6].reshape(-1, 3), axis=1), 1, 0, 1e-6)
    assert (streams.end_level <= streams.start_level).all()
    gap, following = KDTree(streams.start.T).query(streams.end.T)
    goes_on = gap == 0
    assert np.array_equal(streams.end_level[goes_on], streams.start_level[following[goes_on]])

    inside = np.linalg.norm(streams.end.T - centre, axis=1) * 1000 * world.radius_km < radius_m
    ends = streams.end[:, ~goes_on & inside]
    is_closed = (world["downstream"] < 0).ravel()[Grid(world.resolution).cells_of(ends)]
    is_closed &= world["elevation"].ravel()[Grid(world.resolution).cells_of(ends)] > 0
    around = np.random.default_rng(0).normal(size=(3, 1, 30)) * pixel_m / 2e3 / world.radius_km
    water = zoom.surface(normalised(ends[..., None] + around), pixel_m).water
    # A drowned valley can be too narrow for the pixels to show.
    is_drowned = streams.end_level[~goes_on & inside] == 0
    assert (is_closed | is_drowned | np.isin(water, (SEA, LAKE)).any(axis=1)).all()

    onward = np.where(goes_on, following, np.arange(gap.size))
    for _ in range(14):
        onward = onward[onward]
    assert not goes_on[onward].any()  # no stream runs in a ring


def coast(world, pixel_m):
    """A place on the shore, near the mouth of the largest river that meets the sea."""
    is_mouth = world["elevation"].ravel()[world["downstream"]] <= 0
    centre = highest(world, world["discharge"] * is_mouth * (world["downstream"] >= 0))
    for coarse_m in (6000, pixel_m):
        points = window(world, centre, coarse_m, 90)
        is_sea = zoom_of(world).surface(points, coarse_m).water == SEA
        centre = points.reshape(3, -1)[
            :, abs(ndimage.uniform_filter(1.0 * is_sea, 20) - 0.5).argmin()
        ]
    return centre


def test_streams_lie_in_the_valleys_and_the_next_level_keeps_them():
    world = make_world()
    zoom, centre = zoom_of(world), peak(world)
    streams = zoom.streams(centre, 100e3, 2000)
    for pixel_m in (2000, 1000):
        aside = np.cross(streams.start.T, normalised(streams.end - streams.start).T).T * 5e-4
        bed, left, right = (
            zoom.surface(normalised(streams.start + side * aside), pixel_m).height
            for side in (0, 1, -1)
        )
        assert (bed < (left + right) / 2).mean() > 0.75
    finer = zoom.streams(centre, 110e3, 1000)
    assert not KDTree(finer.start.T).query(streams.start.T)[0].any()
    assert finer.discharge.size > 3 * streams.discharge.size


def test_the_planets_rivers_stay_within_a_cell_of_their_lines():
    world = make_world()
    zoom, spacing = zoom_of(world), Grid(world.resolution).spacing
    line = from_lat_lon(world["river_lat"].astype(float), world["river_lon"].astype(float))
    count, flow = world["river_point_count"][0], world["river_discharge"]
    centre, arc = line[:, count // 2], 5 * spacing
    streams = zoom.streams(centre, (arc + spacing) * 1000 * world.radius_km, zoom.cell_m / 32)
    checked = np.flatnonzero(np.linalg.norm(line.T - centre, axis=1) < arc)
    assert checked.size > 5
    for point in checked:
        same = streams.start[:, streams.discharge >= 0.5 * flow[point]]
        assert np.linalg.norm(same.T - line[:, point], axis=1).min() < spacing


def means(values, cells):
    *faces, rows, _ = values.shape
    return values.reshape(*faces, rows // cells, cells, -1, cells).mean((-3, -1))


def test_means_over_two_cells_by_two_stay_the_worlds():
    world, span = make_world(), 4
    zoom, side = zoom_of(world), world.resolution * span
    faces = [Block(side, face, 0, side, 0, side).centres() for face in range(6)]
    fine = zoom.surface(np.stack(faces, axis=1), zoom.cell_m / span).height.reshape(6, side, side)
    cells, land = means(world["elevation"].clip(0), 2), means(world["elevation"] > 0, 2)
    lakes = ndimage.maximum_filter(means(world["lake_depth"], 2), (1, 3, 3))
    inland = (land == 1) & (lakes == 0)
    heights, shares = (ndimage.uniform_filter(each, (1, 5, 5))[inland] for each in (cells, land))
    moved = abs(means(fine.clip(0), 2 * span) - cells)[inland] / (heights / shares)
    assert inland.sum() > 500
    assert np.median(moved) < 0.005 and np.percentile(moved, 99.5) < 0.06


def test_the_highest_range_keeps_its_means_through_six_levels():
    world, span = make_world(), 64
    land = world["elevation"].clip(0)
    around = ndimage.uniform_filter(land, (1, 4, 4))[:, 2:-2, 2:-2]
    face, y, x = map(int, np.unravel_index(around.argmax(), around.shape))
    block = Block(world.resolution * span, face, *(span * at for at in (y, y + 4, x, x + 4)))
    fine = zoom_of(world).surface(block.centres(), zoom_of(world).cell_m / span).height.clip(0)
    cells = land[face, y : y + 4, x : x + 4]
    moved = means(fine.reshape(block.shape), 2 * span) - means(cells, 2)
    assert abs(moved).max() < 0.03 * cells.mean()


def test_low_ground_among_hills_has_no_holes_of_sea():
    world = dry_world()
    low = changed(
        world, elevation=(world["elevation"] - 2500).clip(30), lake_depth=0 * world["lat"]
    )
    zoom = Zoom(changed(low, water_level=low["elevation"], summer_temperature=0 * low["lat"] + 40))
    surface = zoom.surface(Block(128, 0, 0, 128, 0, 128).centres(), zoom.cell_m / 8)
    assert not (surface.water == SEA).any()


def check_one_shore(surface):
    is_wet = surface.water != DRY
    assert all(np.isfinite(part).all() for part in surface)
    assert np.array_equal(is_wet, surface.cover > 0.5)
    assert np.array_equal(is_wet, surface.height < surface.water_level)
    assert np.array_equal(surface.water == SEA, surface.water_level <= 0)
    assert not surface.water_level[surface.water == SEA].any()


def test_a_coast_has_one_shore_and_a_sea_floor():
    world = make_world()
    surface = zoom_of(world).surface(window(world, coast(world, 400), 400, 128), 400)
    check_one_shore(surface)
    assert 0.05 < (surface.water == SEA).mean() < 0.95
    assert np.unique(surface.height[surface.water == SEA]).size > 500


@pytest.mark.parametrize("parts", [1, 2, 8])
def test_deep_water_off_a_steep_coast_has_no_shoals(parts):
    world = make_world()
    is_land = world["elevation"] > 0
    steep = changed(
        world, elevation=np.where(is_land, world["elevation"] + 1500, np.float32(-4000))
    )
    zoom = zoom_of(steep)
    points = window(world, coast(world, 400), zoom.cell_m / 8, 128)
    ashore = Grid(world.resolution).points[:, is_land]
    cells_out = KDTree(ashore.T).query(points.T)[0].T / Grid(world.resolution).spacing
    is_offshore = cells_out > 1.5
    assert is_offshore.sum() > 1000
    assert zoom.surface(points, zoom.cell_m / parts).height[is_offshore].max() < -3500


def test_nearly_every_cell_stays_land_or_sea():
    world = make_world()
    zoom, is_land = zoom_of(world), world["elevation"][:2] > 0
    faces = [Block(4 * world.resolution, face, 0, 192, 0, 192).centres() for face in (0, 1)]
    height = zoom.surface(np.stack(faces, axis=1), zoom.cell_m / 4).height
    land = (height > 0).reshape(2, 48, 4, 48, 4).mean(axis=(2, 4))
    assert (land[is_land] > 0).mean() > 0.995
    assert (land[~is_land] < 1).mean() > 0.995
    assert abs(land.mean() - is_land.mean()) < 0.01


def test_a_lake_keeps_its_level_and_its_shore_holds_it():
    world = make_world()
    cell = world["lake_depth"].argmax()
    points = window(world, highest(world, world["lake_depth"]), 3000, 128)
    surface = zoom_of(world).surface(points, 3000)
    check_one_shore(surface)
    lake = (surface.water == LAKE) & (surface.water_level == world["water_level"].flat[cell])
    assert lake.sum() * 3000**2 > 0.3 * zoom_of(world).cell_m ** 2
    shore = ndimage.binary_dilation(lake) & (surface.water == DRY)
    assert (surface.height[shore] >= world["water_level"].flat[cell] - 1).mean() > 0.95


def test_a_river_is_as_wide_and_as_deep_as_its_flow_says():
    world = make_world()
    zoom, inland = zoom_of(world), world["elevation"] > 30
    streams = zoom.streams(highest(world, world["discharge"] * inland), zoom.cell_m, 6000)
    is_dry = zoom.surface(streams.start, 6000).water == DRY
    largest = (streams.discharge * is_dry * (streams.end_level > 5)).argmax()
    width_m, centre = river_width_m(streams.discharge[largest]), streams.start[:, largest]
    surface = zoom.surface(window(world, centre, width_m / 8, 64), width_m / 8)
    check_one_shore(surface)
    widest = 2 * ndimage.distance_transform_edt(np.pad(surface.water == RIVER, 1)).max() / 8
    assert 0.5 < widest < 1.5
    depth_m = (surface.water_level - surface.height)[surface.water == RIVER].mean()
    assert 0.6 < depth_m / river_depth_m(streams.discharge[largest]) < 1.3
    points = window(world, centre, width_m / 8, 64)
    for row in range(0, 64, 8):
        strip = zoom.surface(points[:, row, 20:40], width_m / 8)
        assert np.array_equal(strip.height, surface.height[row, 20:40])


def test_a_great_river_comes_down_to_the_sea_at_its_listed_mouth():
    world = make_world()
    is_last = (world["downstream"] >= 0) & (world["elevation"].ravel()[world["downstream"]] <= 0)
    last = np.argsort(-(world["discharge"] * is_last).ravel())[:2]
    for mouth, flow in zip(river_mouths(world, last).T, world["discharge"].flat[last], strict=True):
        surface = zoom_of(world).surface(window(world, mouth, 200, 150), 200)
        check_one_shore(surface)
        river, sea = surface.water == RIVER, surface.water == SEA
        meeting = river & ndimage.binary_dilation(sea)
        assert meeting.any() and surface.water_level[meeting].max() < 1
        assert surface.height[river].min() < -0.7 * river_depth_m(flow)


def test_the_climate_moves_no_stream_and_a_small_change_moves_the_ground_little():
    world = make_world()
    centre, warmer = peak(world), {"summer_temperature": world["summer_temperature"] + 0.1}
    wetter = {name: world[name] * 1.003 for name in ("annual_precipitation", "runoff", "discharge")}
    zooms = zoom_of(world), Zoom(changed(world, **warmer, **wetter))
    before, after = (zoom.surface(window(world, centre, 200, 100), 200).height for zoom in zooms)
    assert 0 < np.percentile(abs(after - before), 99) < 10

    frozen = Zoom(changed(world, summer_temperature=world["summer_temperature"] - 12))
    ours, theirs = (zoom.streams(centre, 10e3, 200).start for zoom in (zooms[0], frozen))
    assert ours.shape[1] > 300 and np.array_equal(ours, theirs)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_world_zooms(version):
    world = worldgen.load(ROOT / f"tests/store/formats/{version}.h5")
    points = window(world, peak(world), 30, 32)
    height = world.sample("elevation", *to_lat_lon(points), detail_m=30)
    assert np.array_equal(height, zoom_of(world).surface(points, 30).height.astype(height.dtype))
    assert np.ptp(height) > 1


def test_a_summit_has_its_listed_height_and_no_ground_is_higher():
    world = make_world()
    listed = summits(world["elevation"], world.radius_km)
    peaks = zoom_of(world)._tiles.planet.peaks
    is_volcano = np.isin(listed.height_m, peaks.height_m[peaks.kind == VOLCANO])
    chosen = [0, 40, np.flatnonzero(is_volcano)[0]]
    for top, height_m in zip(listed.points.T[chosen], listed.height_m[chosen], strict=True):
        for pixel_m in (30, 1000):
            height = zoom_of(world).surface(window(world, top, pixel_m, 41), pixel_m).height
            assert abs(height[20, 20] - height_m) < 1 and height.max() < height_m + 1


def test_the_first_new_streams_keep_clear_of_summits():
    """One that passed close by would have to cut a slot as deep as the mountain is high."""
    world = make_world()
    zoom, listed = zoom_of(world), summits(world["elevation"], world.radius_km)
    # The world's own rivers are not steered.
    is_divide = world["drainage_area"].flat[listed.cells] < 1.5 * (zoom.cell_m / 1000) ** 2
    streams = zoom.streams(peak(world), np.inf, zoom.cell_m / 4)
    away = KDTree(streams.start.T).query(listed.points.T[is_divide])[0]
    assert away.size > 50
    assert away.min() > 0.3 * Grid(world.resolution).spacing


def test_a_world_with_no_land_and_a_call_with_no_places():
    world = dry_world()
    none = np.zeros_like(world["runoff"])
    ocean = changed(world, elevation=none - 3000, lake_depth=none, downstream=none.astype("i4") - 1)
    zoom, centre = Zoom(ocean), normalised(np.ones(3))
    height = zoom.surface(window(ocean, centre, 20e3, 32), 20e3).height
    assert abs(height.mean() + 3000) < 100 and 5 < height.std() < 300
    assert zoom.streams(centre, 300e3, 20e3).start.shape == (3, 0)
    assert zoom.surface(np.empty((3, 0)), 90).height.shape == (0,)


@pytest.mark.parametrize("side", [512, 1024, 3072])
def test_a_point_within_rounding_of_a_tiles_border_lies_in_one_tile(side):
    borders = np.arange(tiles.TILE // 2, side, tiles.TILE) / side - 0.5
    tangents = np.tan(np.pi / 2 * borders)[:, None] + 1e-17 * np.arange(-300, 301)
    points = np.ascontiguousarray(face_points(0, tangents, tangents[::-1])).reshape(3, -1)
    cells, found = tiles.find_tiles(points, side)
    assert sum(chosen.size for _, chosen in found) == points.shape[1]
    for core, chosen in found:
        for y, x in (
            (cells[:, chosen] + 0.5).astype(int),
            (cells[:, chosen] + 1.5).astype(int) - 1,
        ):
            assert ((core.top <= y) & (y < core.bottom) & (core.left <= x) & (x < core.right)).all()
