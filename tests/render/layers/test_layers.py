import numpy as np
import pytest
from scipy import ndimage

import worldgen
from tests.render.worlds import changed, colour, middle_of, pixels, world_of
from worldgen import render_globe, render_map
from worldgen.cli.pictures import LAYER_HELP
from worldgen.core.fields import FIELDS
from worldgen.core.layers import LAYERS
from worldgen.raster.frames import pixel_centres
from worldgen.raster.pixels import Pixels
from worldgen.render.cartography.borders import borders
from worldgen.render.cartography.streamlines import streamlines
from worldgen.render.cartography.strokes import Strokes
from worldgen.render.colour import LIGHT_OF_BYTE, to_bytes
from worldgen.render.layers import Look, layers_of, make_layer
from worldgen.render.layers.palettes import CLASS_COLOURS
from worldgen.render.layers.tectonics import plate_velocity
from worldgen.sphere.geometry import cross, from_lat_lon, great_circle_distance, length
from worldgen.sphere.grid import Grid
from worldgen.surface.grid import GridSurface

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WIDTH = 720
LAT, LON = np.meshgrid(*pixel_centres(WIDTH), indexing="ij")


def well_inside(mask, margin=3):
    return ndimage.binary_erosion(mask, iterations=margin)


def flat_map(world, layer, **options):
    return pixels(render_map(world, layer, width=WIDTH, hillshade=False, **options))


def test_every_layer_and_field_draws_and_none_is_blank(world):
    assert layers_of(world) == [name for name in LAYERS if LAYERS[name].is_listed]
    assert all(name in LAYER_HELP for name in LAYERS)
    on_planet = [name for name in world if world[name].ndim >= 3]
    for name in {*LAYERS, *on_planet}:
        assert len(np.unique(pixels(render_map(world, name, width=48, legend=True)))) > 10, name


@pytest.mark.parametrize(
    "settings",
    [
        {"sea.water_fraction": 0, "planet.radius_km": 1000},
        {"sea.water_fraction": 1, "planet.radius_km": 20000, "planet.rotation_period_h": -900},
    ],
)
def test_strange_worlds_draw(settings):
    world = worldgen.generate(seed=2, resolution=8, settings=settings)
    for name in LAYERS:
        assert pixels(render_globe(world, name, size=40, clouds=True))[20, 20].sum() > 30


@pytest.mark.parametrize("name", CLASS_COLOURS)
def test_each_class_has_a_colour_of_its_own(world, name):
    assert tuple(CLASS_COLOURS[name]) == world.classes(name)
    assert len(set(CLASS_COLOURS[name].values())) == len(world.classes(name))


def test_koppen_shows_the_files_classes_in_the_customary_colours(world):
    # Stripes of the classes that are checked, as a generated world may lack one.
    stripes = np.array([5, 4, 20], "u1")[(world["lon"] // 60).astype(int) % 3]
    world = changed(world, koppen=stripes * (world["elevation"] > 0))
    picture, classes = flat_map(world, "Köppen"), world.sample("koppen", LAT, LON)
    for name, code in {"BWh": "#ff0000", "Aw": "#46aafa", "Dfc": "#007d7d"}.items():
        inside = well_inside(classes == FIELDS["koppen"].classes.index(name), 2)
        assert (abs(picture[inside] - colour(code)).max(axis=1) <= 2).mean() > 0.9


def test_scales_are_fixed_and_match_their_legends():
    for degrees in (-37, 3, 28):
        for spread in (1, 20):
            world = world_of(
                16, annual_temperature=lambda p, a=degrees, b=spread: a + b * p[1].astype("f4")
            )
            shown = pixels(render_map(world, "annual_temperature", width=362))[90, 180:182].mean(0)
            scale = make_layer(GridSurface(world, 0.01), "annual_temperature", Look(0.01)).scales[0]
            assert scale.label.endswith("(°C)")
            assert shown == pytest.approx(to_bytes(scale.bar(101))[:, degrees + 50], abs=2)


def test_a_month_shows_that_months_values(world):
    picture, truth = (
        flat_map(world, "precipitation", month=7),
        world.sample("precipitation", LAT, LON, 7),
    )
    scale = make_layer(GridSurface(world, 0.01), "precipitation", Look(0.01, month=7)).scales[0]
    assert scale.label == "Precipitation (mm a month)"
    assert np.median(abs(picture - np.moveaxis(to_bytes(scale.ramp(truth)), 0, -1))) <= 1


def test_natural_colour_follows_the_cover(world):
    picture, land = flat_map(world, "satellite"), world.sample("elevation", LAT, LON) > 0
    cover, warmth = (world.sample(name, LAT, LON) for name in ("vegetation", "annual_temperature"))
    forest, desert, sea = (
        np.median(picture[well_inside(where & (warmth > 10), 2)], axis=0)
        for where in (land & (cover > 0.9), land & (cover < 0.2), ~land)
    )
    assert forest[1] > forest[0] > forest[2] and forest.max() < 110
    assert desert[0] > desert[1] > desert[2] and desert[0] > 150
    assert sea[2] > sea[1] > sea[0] and sea.max() < 110


def test_a_frozen_lake_is_white_from_shore_to_shore(world):
    flat = np.ones_like(world["elevation"])
    depth = 50 * flat * (Grid(world.resolution).points[0] > 0.95)
    cold = changed(world, elevation=500 * flat, lake_depth=depth, annual_temperature=-30 * flat)
    assert flat_map(cold, "satellite")[np.hypot(LAT, LON) < 15].min() > 200


def test_an_ice_sheet_hides_a_lake(world):
    flat = np.ones_like(world["elevation"])
    icy = changed(world, elevation=500 * flat, ice_sheet=flat, lake_depth=0 * flat)
    buried = changed(icy, lake_depth=50 * flat * (Grid(world.resolution).points[0] > 0.95))
    np.testing.assert_array_equal(flat_map(buried, "relief"), flat_map(icy, "relief"))


def test_winter_is_white_in_each_hemisphere_in_turn(world):
    january, july = (flat_map(world, "satellite", month=month).min(axis=2) for month in (1, 7))
    assert january[LAT > 40].mean() > july[LAT > 40].mean() + 5
    assert july[LAT < -40].mean() > january[LAT < -40].mean() + 5


def test_clouds_follow_the_climates_cover(world):
    coarse = world["coarse_cloud"]
    east = Grid(coarse.shape[-1]).points[1] > 0
    split = changed(world, coarse_cloud=np.where(east, 0.9, 0.1).astype("f4") + 0 * coarse)
    whitened = (flat_map(split, "satellite", clouds=True) - flat_map(split, "satellite"))[..., 0]
    assert whitened[(abs(LON - 90) < 60) & (abs(LAT) < 45)].mean() > 70
    assert whitened[(abs(LON + 90) < 60) & (abs(LAT) < 45)].mean() < 10


def test_a_river_widens_downstream_and_gives_way_to_a_lake():
    lon = np.linspace(-60, 60, 241, dtype="f4")
    world = world_of(
        96,
        lake_depth=lambda p: np.where(p[0] > np.cos(0.1), 30, 0).astype("f4"),
        river_lat=lambda _: 0 * lon,
        river_lon=lambda _: lon,
        river_discharge=lambda _: np.geomspace(3000, 3e5, lon.size),
        river_point_count=lambda _: [lon.size],
    )
    picture = flat_map(world, "relief")
    ink = (picture[170, 100, 0] - picture[170:190, :, 0]).sum(axis=0)
    assert ink[230] == 0 < ink[270] < ink[320] < ink[400] < ink[470]
    assert ink[490] == 0
    assert picture[180, 360] == pytest.approx(colour("#a9d3ec"), abs=1)


@pytest.mark.parametrize("width", [0.5, 1, 4])
def test_a_stroke_is_as_wide_as_asked_even_where_the_map_is_stretched(width):
    line = Strokes(from_lat_lon([-75.0], [20.13]), from_lat_lon([-70.0], [20.13]), width)
    cover = line(Pixels(from_lat_lon(LAT, LON)))
    assert cover[324].sum() == pytest.approx(width, rel=0.05)
    assert middle_of(cover > 0) == pytest.approx([325, 400.3], abs=0.8)


def test_streamlines_run_with_the_flow():
    pole = np.array([0.6, 0, 0.8])

    def turning(points):
        return cross(np.broadcast_to(pole, points.T.shape).T, points)

    table = streamlines(turning, Look(0.01), slow=0.1, fast=1)._table
    middles, halves = table[:3], table[3:6]
    cosine = (halves * turning(middles)).sum(axis=0) / (length(halves) * length(turning(middles)))
    assert np.median(cosine) > 0.9999
    assert cosine.min() > 0.7  # the arrowheads' barbs point onwards too
    assert len(set(Grid(3).cells_of(middles))) == 54


def test_borders_follow_a_circle_across_the_cubes_corner():
    grid, middle = Grid(40), np.ones(3) / 3**0.5
    edges = borders((np.tensordot(middle, grid.points, 1) > np.cos(0.5)).astype(int))
    away = great_circle_distance(edges.starts, middle[:, None])
    assert abs(away - 0.5).max() < 0.5 * grid.spacing
    assert length(edges.ends - edges.starts).sum() == pytest.approx(2 * np.pi * np.sin(0.5), 0.02)


def test_plate_arrows_point_east_for_a_turn_about_the_north_pole(world):
    spun = changed(world, plate_rotation=0 * world["plate_rotation"] + [[0], [0], [0.01]])
    velocity = plate_velocity(spun, from_lat_lon([0.0], [0.0]))[:, 0]
    assert velocity == pytest.approx([0, 63.71, 0])


def test_each_kind_of_boundary_is_drawn_in_its_colour_where_it_lies(world):
    picture, kinds = flat_map(world, "plates"), world.sample("boundary", LAT, LON)
    for kind, code in list(enumerate(CLASS_COLOURS["boundary"].values()))[1:]:
        inked = abs(picture - colour(code)).max(axis=2) <= 3
        assert (kinds[inked] == kind).mean() > 0.7


def test_a_fine_world_is_drawn_small_as_its_mean():
    speckled = np.random.default_rng(0).integers(2, size=(6, 256, 256))
    world = world_of(256, crust=lambda _: speckled.astype("u1"))
    light = LIGHT_OF_BYTE[pixels(render_map(world, "crust", width=64))]
    mean = LIGHT_OF_BYTE[[colour(code) for code in CLASS_COLOURS["crust"].values()]].mean(axis=0)
    assert abs(light - mean)[8:-8].max() < 0.08


def test_a_world_far_off_the_temperature_scale_gets_its_own(world):
    names = "annual_temperature", "winter_temperature", "summer_temperature"
    oven = changed(world, **{name: world[name] + 450 for name in names})
    assert len(np.unique(flat_map(oven, "temperature").reshape(-1, 3), axis=0)) > 300
    assert flat_map(oven, "temperature").std(axis=(0, 1)).max() > 30
