"""Invented maps, each saved the way that a real user's file was. They show two planets."""

import re
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import worldgen
from tests.imports.heightmap.maps import read
from worldgen import WorldgenError
from worldgen.core.errors import WorldgenWarning
from worldgen.imports.heightmap import HeightmapParams, imported_relief
from worldgen.sphere.grid import Grid
from worldgen.terrain.surface.sea_level import SeaParams

INPUTS, GRID = Path(__file__).with_name("inputs"), Grid(32)
ON_BLACK, AROUND_0 = {"min_m": 0, "max_m": 3040}, {"min_m": -5000, "max_m": 5000}


def quietly(name, **settings):
    with warnings.catch_warnings(action="error", category=WorldgenWarning):
        return read(INPUTS / name, GRID, **settings)


def warned(name, words, **settings):
    with pytest.warns(WorldgenWarning, match=words) as caught:
        found = read(INPUTS / name, GRID, **settings)
    assert len(caught) == 1
    assert "\n" not in str(caught[0].message)
    return found


@cache
def first():
    return quietly("black_sea.png", **ON_BLACK)


def overlap(found):
    return ((found > 0) & (first() > 0)).sum() / ((found > 0) | (first() > 0)).sum()


def test_the_first_planet():
    assert np.average(first() > 0, weights=GRID.cell_area) == pytest.approx(0.293, abs=0.003)
    assert first().max() == pytest.approx(3040, abs=15)


@pytest.mark.parametrize("name", ["black_sea.bmp", "black_sea.dds", "plain.r16"])
def test_other_formats_give_what_the_png_does(name):
    assert quietly(name, **ON_BLACK) == pytest.approx(first(), abs=0.01)


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("black_sea.png", {}, "sea looks black.*min_m=0 "),
        ("sea_at_grey_1.png", {}, "sea_grey=1"),
        ("white_land_mask.png", {}, "--sketch"),
        ("coloured.png", ON_BLACK, "--sketch"),
        ("geopotential.nc", {}, "'m2 s-2'"),
        ("cropped_80N_56S.png", ON_BLACK, "heightmap.bounds_deg"),
        ("slightly_wide.png", ON_BLACK, "heightmap.bounds_deg"),
        ("second_minus_1_to_1.tif", {}, "-1 to 1.*heightmap.min_m"),
        ("second_greys.npy", {}, "0 to 255.*heightmap.min_m"),
    ],
)
def test_refusals_name_the_file_and_the_cure(name, settings, words):
    with pytest.raises(WorldgenError, match=f"{name}.*{words}"):
        quietly(name, **settings)


def test_a_black_sea_on_a_scale_with_depths_is_doubted():
    warned("black_sea.png", "min_m=0", min_m=-5000, max_m=6000)


def test_a_sea_that_is_not_quite_black():
    warned("sea_at_grey_1.png", r"no sea.*sea_grey=1\.", **ON_BLACK)
    assert overlap(quietly("sea_at_grey_1.png", sea_grey=1, **ON_BLACK)) > 0.98


def test_a_sea_that_is_not_quite_zero_can_be_flooded():
    warned("almost_zero_sea.nc", "no sea.*heightmap.flood")
    flooded = imported_relief(
        grid=GRID,
        heightmap=HeightmapParams(flood=True),
        sea=SeaParams(water_fraction=0.707),
        imported_height=quietly("almost_zero_sea.nc", flood=True),
    )
    assert overlap(flooded) > 0.95
    assert np.median(flooded[flooded <= 0]) < -3000


def test_dry_relief_is_told_to_flood():
    warned("dry_relief.png", "no sea.*heightmap.flood", **ON_BLACK)
    quietly("dry_relief.png", flood=True, **ON_BLACK)


def test_one_hollow_does_not_cost_the_ocean_its_floor():
    found = quietly("one_hollow.nc")
    assert np.median(abs(found - first())[first() <= 0]) < 1


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("white_land_mask.png", ON_BLACK),
        ("mask_only.nc", {}),
        ("white_sea_mask.png", ON_BLACK | {"invert": True}),
    ],
)
def test_a_mask_keeps_its_coast_and_is_sent_to_the_sketch(name, settings):
    assert overlap(warned(name, "--sketch", **settings)) > 0.99


def test_bounds_put_a_cropped_map_in_its_place_in_a_sea():
    found = quietly("cropped_80N_56S.png", bounds_deg="-180,-56,180,80", **ON_BLACK)
    lat = GRID.lat_lon[0]
    shown = (lat > -54) & (lat < 78) & (first() > 0)
    assert found[shown] == pytest.approx(first()[shown], abs=0.01)
    assert found[(lat < -58) | (lat > 82)].max() < 0


def test_bounds_let_a_slightly_wide_map_through():
    found = quietly("slightly_wide.png", bounds_deg=[-180, -90, 180, 90], **ON_BLACK)
    assert overlap(found) > 0.95


@pytest.mark.parametrize(
    ("name", "settings", "metres"),
    [
        ("second_big_endian.tif", {}, 1),
        ("second_white_is_zero.tif", AROUND_0, 15),
        ("second_12_bit.tif", AROUND_0, 3),
        ("second_minus_1_to_1.tif", AROUND_0, 0.01),
        ("second_greys.npy", AROUND_0, 15),
        ("second_rotated.png", AROUND_0, 15),
        ("second_unsigned.nc", {}, 0.1),
        ("second_odd_axes.nc", {}, 0.01),
    ],
)
def test_the_second_planet(name, settings, metres):
    assert abs(quietly(name, **settings) - quietly("second.npy")).mean() < metres


def test_generate_warns_in_a_line_and_ends_with_the_figures(cli, tmp_path):
    options = "--resolution", 16, "--no-images", "-o", tmp_path
    result = cli("generate", "--heightmap", INPUTS / "almost_zero_sea.nc", *options)
    world, lines = worldgen.load(tmp_path / "world.h5"), result.err.splitlines()
    assert result.status == 0
    assert sum(line.startswith("Warning: ") and "no sea" in line for line in lines) == 1
    figures = re.fullmatch(r"(.+)% land, highest peak (.+) m, mean temperature (.+) °C", lines[-1])
    land, peak, warmth = (float(figure.replace(",", "")) for figure in figures.groups())
    assert (land, peak) == (100, pytest.approx(world.statistics["highest_peak_m"], abs=1))
    mean = np.average(world["annual_temperature"], weights=world["cell_area"])
    assert warmth == pytest.approx(mean, abs=0.1)
