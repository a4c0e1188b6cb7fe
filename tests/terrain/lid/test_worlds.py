import json
import re

import numpy as np
import pytest

import worldgen
from tests.support import make_world
from tests.terrain.stages import terrain_fields
from worldgen.gazetteer import Gazetteer
from worldgen.render.atlas import charts
from worldgen.render.layers import Look, make_layer
from worldgen.sphere.geometry import from_lat_lon, random_points, to_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface.barren import barren_ground
from worldgen.surface.grid import GridSurface
from worldgen.surface.zoom.ground import Zoom
from worldgen.terrain.lid.folds import Folds
from worldgen.terrain.lid.plumes import plumes
from worldgen.terrain.lid.valleys import Valleys

BODIES = "moon", "mars", "venus", "mercury", "ice_moon", "lava"
pytestmark = pytest.mark.filterwarnings("error::worldgen.core.errors.WorldgenWarning")


def body(name):
    return make_world(1, 32, name)


def globe(world, **options):
    return np.asarray(worldgen.render_globe(world, size=96, **options).convert("RGB"), float)


@pytest.mark.parametrize("name", BODIES)
def test_a_body_has_no_plates_water_or_plants(name):
    world = body(name)
    assert "plate" not in world
    assert world["elevation"].min() > 0
    assert not any(world[field].any() for field in ("discharge", "lake_depth", "vegetation"))
    kinds = {feature.kind for feature in Gazetteer(world)}
    assert {"crater", "peak"} <= kinds <= {"crater", "peak", "range", "mare", "chaos"}


# The deviation of the real body's heights within 45 degrees of its equator: LOLA, MOLA, Magellan.
@pytest.mark.parametrize(("name", "real_m"), [("moon", 2230), ("mars", 2810), ("venus", 870)])
def test_relief_is_as_great_as_the_real_bodys(name, real_m):
    heights = [terrain_fields(seed, 32, name)["elevation"] for seed in (1, 2, 3)]
    middle = abs(Grid(32).lat_lon[0]) < 45
    assert 1 / 1.3 < np.median([each[middle].std() for each in heights]) / real_m < 1.3


def test_gravity_limits_relief():
    light, heavy = (terrain_fields(1, 32, "mars", planet__gravity_m_s2=g) for g in (4, 12))
    assert light["elevation"].std() / heavy["elevation"].std() == pytest.approx(3, rel=0.25)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("lid__crust", "ice"), ("lid__relief", 2), ("lid__dichotomy", 0)),
        *(("lid__resurfaced_fraction", 0), ("lid__resurfacing_gyr", 1), ("hotspots__count", 3)),
        *(("impacts__surface_age_gyr", 3.8), ("impacts__air_pressure_bar", 1)),
        ("climate__pressure_bar", 1),
    ],
)
def test_each_key_changes_a_moons_ground(key, value):
    usual, changed = terrain_fields(1, 32, "moon"), terrain_fields(1, 32, "moon", **{key: value})
    assert (changed["elevation"] - usual["elevation"]).std() > 20


def test_lava_floods_the_low_ground_and_leaves_it_smooth():
    fields = terrain_fields(1, 128, "moon")
    height, is_lava = fields["elevation"], fields["resurfaced"] > 0.5
    assert is_lava.mean() == pytest.approx(0.23, abs=0.03)
    assert height[is_lava].mean() < height[~is_lava].mean() - 1500
    steps, on_lava = abs(np.diff(height)), is_lava[..., 1:] & is_lava[..., :-1]
    assert np.median(steps[on_lava]) < np.median(steps[~on_lava]) / 4


def test_rivers_cut_only_a_lid_that_had_a_sea():
    for water, cuts in ((0, False), (0.3, True)):
        one, other = (
            terrain_fields(1, 32, "mars", sea__water_fraction=water, erosion__strength=strength)
            for strength in (0, 1)
        )
        assert (one["elevation"] != other["elevation"]).any() == cuts


def test_craters_on_a_world_with_plates_spare_its_young_sea_floor():
    plain, cratered = (terrain_fields(1, 128, impacts__surface_age_gyr=age) for age in (0, 4.2))
    change = cratered["elevation"] - plain["elevation"]
    change, is_floor = abs(np.diff(change)), plain["crust"][..., 1:] == 0
    assert change[~is_floor].mean() > 3 * change[is_floor].mean()
    sea = np.average(cratered["elevation"] <= 0, weights=Grid(128).cell_area)
    assert sea == pytest.approx(0.71, abs=0.001)


@pytest.mark.filterwarnings("ignore:Don't rely on this climate")
def test_mars_keeps_its_ground_when_it_is_given_a_sea_and_thick_air():
    settings = {"sea.water_fraction": 0.3, "sea.original_fraction": 0, "climate.pressure_bar": 2}
    wet = worldgen.generate("mars", seed=1, resolution=32, settings=settings)
    assert np.ptp(body("mars")["elevation"] - wet["elevation"]) <= 0.5
    assert wet.statistics["land_percent"] == pytest.approx(70, abs=0.1)


@pytest.mark.parametrize("name", ["moon", "ice_moon"])
def test_the_zoom_passes_through_the_cells_and_adds_relief_at_every_scale(name):
    world = body(name)
    ground, grid = barren_ground(world), Grid(32)
    found = ground.at(grid.points.astype(float), grid.spacing).height
    assert np.median(abs(found - world["elevation"])) < 0.02 * world["elevation"].std()
    lat = np.linspace(10, 10.3, 300)
    coarse, middling, fine = (world.sample("elevation", lat, 20, detail_m=m) for m in (900, 90, 9))
    assert (middling - coarse).std() > (fine - middling).std() > 0.05


def test_close_ups_measure_the_slope_of_their_own_ground():
    world, lat = body("moon"), np.linspace(10, 10.3, 100)
    step = np.degrees(30 / (1000 * world.radius_km))
    here, east, north = (
        world.sample("elevation", lat + up, 20 + along / np.cos(np.radians(lat)), detail_m=30)
        for up, along in ((0, 0), (0, step), (step, 0))
    )
    found = barren_ground(world).slope(from_lat_lon(lat, 20), np.radians(step))
    np.testing.assert_allclose(found, np.hypot(east - here, north - here) / 30, atol=0.02)
    assert found.max() > 0.2


def test_dry_valleys_follow_the_drainage_of_old_ground_and_deepen_downstream():
    world, grid = body("mars"), Grid(32)
    area = world["drainage_area"]
    valleys = Valleys(Noise(1, world.radius_km), world["downstream"], area, 1.0)
    points = random_points(np.random.default_rng(1), 40_000)
    points = points[:, abs(points[2]) < 0.7]
    old = np.zeros(points.shape[1], np.float32)
    depth = valleys.depth_m(points, grid.spacing / 20, old)
    assert depth.min() == 0 and 0.05 < (depth > 0).mean() < 0.5
    drained = area.ravel()[grid.cells_of(points)]
    assert depth[drained > 10 * area.min()].mean() > 3 * depth[drained < 2 * area.min()].mean()
    assert not valleys.depth_m(points, grid.spacing / 20, old + 1).any()
    assert not valleys.depth_m(points, grid.spacing, old).any()


def test_folds_run_along_the_contours():
    height = (3000 * Grid(32).points[2] ** 3).astype(np.float32)  # its contours are the parallels
    points = from_lat_lon(*np.mgrid[59:61:120j, 0:4:120j])
    found = Folds(Noise(1, 6000), height, 1.0).height_m(points, 2e-4, np.zeros((120, 120)))
    across, along = (abs(np.diff(found, axis=axis)).mean() for axis in (0, 1))
    assert across > 1.4 * along > 0


def test_a_wet_world_has_small_craters_in_its_zoom_and_keeps_its_water():
    world = worldgen.generate(seed=1, resolution=48, settings={"impacts.surface_age_gyr": 4.2})
    cell = np.argsort(abs(world["elevation"] - 500), axis=None)[0]
    lat, lon = world["lat"].flat[cell], world["lon"].flat[cell]
    points, zoom = from_lat_lon(*np.mgrid[-1:1:40j, -1:1:40j] + [[[lat]], [[lon]]]), Zoom(world)
    cratered, zoom._craters = zoom.surface(points, 4000), None
    plain = zoom.surface(points, 4000)
    assert (cratered.height - plain.height).std() > 1
    np.testing.assert_array_equal(cratered.height > 0, plain.height > 0)
    is_wet = plain.water > 0
    np.testing.assert_array_equal(cratered.height[is_wet], plain.height[is_wet])


def test_the_highest_peak_has_one_height():
    world = body("moon")
    peak = next(Gazetteer(world).of("peak"))
    lat, lon = to_lat_lon(peak.point)
    assert world.sample("elevation", lat, lon, detail_m=2) == pytest.approx(peak.height_m, abs=1)
    assert world.statistics["highest_peak_m"] == peak.height_m
    around = world.sample(
        "elevation", *np.mgrid[-1:1:30j, -1:1:30j] + [[[lat]], [[lon]]], detail_m=300
    )
    assert around.max() <= peak.height_m


def test_a_map_that_shows_its_craters_gets_more_only_in_the_zoom(tmp_path):
    lat = np.radians(np.linspace(89, -89, 90))
    np.save(tmp_path / "map.npy", 3000 * np.sin(lat)[:, None] + np.zeros(180))
    world = worldgen.generate("moon", heightmap=tmp_path / "map.npy", seed=1, resolution=16)
    slope = 3000 * np.sin(np.radians(world["lat"]))
    assert np.ptp(world["elevation"] - slope) < 100
    assert world.sample("elevation", 0, np.linspace(0, 20, 500), detail_m=500).std() > 100


def test_each_body_has_its_own_colour():
    def colour(name):
        return globe(body(name), lat=0, lon=0, sun=(0, 0))[30:66, 30:66].mean(axis=(0, 1))

    moon, mars, ice = map(colour, ("moon", "mars", "ice_moon"))
    assert np.ptp(moon) < 12
    assert mars[0] > 1.5 * mars[2]
    assert ice.min() > moon.max()


def test_only_air_gives_a_halo_and_only_lava_lights_the_night():
    beyond = np.hypot(*np.mgrid[-47.5:48, -47.5:48]) > 0.47 * 96 + 0.6
    moon, venus = (globe(body(name), lat=0, lon=0, sun=(0, 0)) for name in ("moon", "venus"))
    assert np.ptp(moon[beyond], axis=0).max() == 0 < np.ptp(venus[beyond], axis=0).max()
    moon, lava = (globe(body(name), lat=0, lon=180, sun=(0, 0)) for name in ("moon", "lava"))
    assert moon.max() < 30 < 150 < lava[..., 0].max()


def test_info_lists_craters_in_place_of_seas_and_rivers(cli, tmp_path):
    worldgen.save(body("moon"), tmp_path / "world.h5")
    text = cli("info", tmp_path / "world.h5").out
    assert "Largest craters" in text
    assert not any(word in text for word in ("Oceans", "rivers", "Runoff", "continent", "Biomes"))
    widest, *others = json.loads(cli("info", tmp_path / "world.h5", "--json").out)["craters"]
    assert widest["diameter_km"] >= others[0]["diameter_km"] > 300


def test_a_place_on_a_moon_has_its_crater_but_no_rain_plants_or_people(cli, tmp_path):
    worldgen.save(world := body("moon"), tmp_path / "world.h5")
    crater = next(Gazetteer(world).of("crater"))
    lat, lon = to_lat_lon(crater.point)
    inside = lat - np.sign(lat) * np.degrees(0.4 * crater.size)
    text = cli("info", tmp_path / "world.h5", "--lat", inside, "--lon", lon).out
    assert f"{crater.name} (crater)" in text and "Rock" in text
    assert not any(word in text for word in ("Climate", "Biome", "Soil", "People", "Rain"))


def test_a_moons_legend_and_atlas_list_only_what_it_has():
    world = body("moon")
    layer = make_layer(GridSurface(world, 0.05), "rock", Look(0.05, 1))
    assert [swatch[0] for swatch in layer.swatches] == ["Basalt", "Anorthosite"]
    words = [*charts.facts(world), *(axes.get_title() for axes in charts.summary(world).axes)]
    assert not re.search("rain|Precip|Land|climate", " ".join(words))


def test_a_batch_gives_the_figures_that_the_world_does(inline, tmp_path):
    options = {"resolution": 32, "images": False, "output": tmp_path}
    table = worldgen.run_batch("moon", seeds=1, where=["continents == 0"], **options)
    assert list(table["highest_peak_m"]) == [body("moon").statistics["highest_peak_m"]]


def test_a_lid_can_have_plumes_too_weak_for_a_volcano_of_their_own():
    fields = terrain_fields(1, 8, "mars", until=plumes, hotspots__count=260)
    assert fields["plume_height"].max() > 0
