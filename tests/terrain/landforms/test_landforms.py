import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import needs_earth
from tests.terrain.stages import terrain_fields
from tests.terrain.statistics import earth, enclosed_seas, longest_cordillera_km, unlike_earth
from worldgen.core.fields.terrain import ELEVATION
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import interpolate
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.sphere.resample import resample
from worldgen.terrain.surface.sea_level import flood


def largest_land_mass(elevation):
    grid = Grid(elevation.shape[-1])
    areas = region_areas(grid, *label_regions(grid, elevation > 0))
    return areas.max() / areas.sum()


@given(st.floats(0, 1), st.integers(8, 40), st.sampled_from([1, 3, 1000]))
def test_the_sea_covers_its_share_to_within_a_cell(share, n, levels):
    grid = Grid(n)
    height = np.random.default_rng(n).integers(levels, size=grid.shape).astype(np.float32) / 64
    sea = ELEVATION.finished(flood(grid, height, share)) <= 0
    assert abs(grid.cell_area[sea].sum() - 4 * np.pi * share) <= grid.cell_area.max()
    assert height[sea].max(initial=-1) <= height[~sea].min(initial=99)


@pytest.mark.parametrize("name", ["elevation", "plain_height", "floor_height"])
def test_the_cubes_edges_leave_no_step(name):
    across, beside = [], []
    for seed in (1, 2, 3):
        values = terrain_fields(seed)[name]
        ringed = values.ravel()[Grid(128).ringed_indices]
        for turns in range(4):
            outside, first, second = np.rot90(ringed, turns, (1, 2))[:, :3, 1:-1].swapaxes(0, 1)
            across.append(abs(outside - first))
            beside.append(abs(first - second))
    assert np.mean(across) <= 1.2 * np.mean(beside)


def test_ranges_and_trenches_flank_converging_plates():
    ranges, trenches, elsewhere = [], [], []
    for seed in (1, 2, 3):
        fields = terrain_fields(seed)
        offset, activity = (resample(fields[name], 128) for name in ("front_offset", "subduction"))
        height, lively = fields["elevation"], activity > 0.7
        ranges.append(height[lively & (abs(offset - 250) < 40) & (fields["inland"] > 100)])
        trenches.append(height[lively & (abs(offset) < 25)])
        elsewhere.append(height[(height > 0) & (abs(offset) > 1500)])
    ranges, trenches, elsewhere = (np.median(np.hstack(h)) for h in (ranges, trenches, elsewhere))
    assert ranges > 4 * elsewhere
    assert trenches < -5500


def test_resolution_adds_detail_to_the_same_planet():
    grid, coarse, fine = Grid(512), terrain_fields(1), terrain_fields.__wrapped__(1, 512)
    land, fine_land = interpolate(coarse["elevation"], grid.points) > 0, fine["elevation"] > 0
    both = land & fine_land
    assert grid.cell_area[both].sum() >= 0.93 * grid.cell_area[land | fine_land].sum()

    def roughness(height):
        return np.median(abs(np.diff(height, 2))[both[..., 1:-1]])

    assert roughness(fine["elevation"]) > 4 * roughness(resample(coarse["elevation"], 512))


@pytest.mark.parametrize("seed", [1, 2])
def test_presets_have_the_land_that_they_name(seed):
    assert largest_land_mass(terrain_fields(seed, 96, "pangaea")["elevation"]) > 0.85
    assert largest_land_mass(terrain_fields(seed, 96, "archipelago")["elevation"]) < 0.25


@needs_earth
def test_worlds_differ_and_have_earths_landform_statistics():
    worlds = [terrain_fields(seed)["elevation"] for seed in range(1, 9)]
    assert np.std([largest_land_mass(elevation) for elevation in worlds]) > 0.05
    assert np.ptp([elevation.max() for elevation in worlds]) > 1000
    assert not unlike_earth(worlds)


@needs_earth
@pytest.mark.parametrize("measure", [enclosed_seas, longest_cordillera_km])
def test_worlds_have_earths_marginal_seas_and_cordilleras(measure):
    ours = np.median([measure(terrain_fields(seed)["elevation"]) for seed in range(1, 11)])
    print(measure.__name__, ours, measure(earth()))  # noqa: T201
    assert 1 / 1.5 < ours / measure(earth()) < 1.5
