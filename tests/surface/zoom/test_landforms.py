"""Each kind of ground, on a planet that is given the traits for it everywhere."""

import numpy as np
import pytest
from scipy import ndimage

from tests.surface.zoom.test_ground import dry_world, window
from worldgen.sphere.geometry import east_north, normalised
from worldgen.sphere.grid import Grid
from worldgen.surface.zoom import planet
from worldgen.surface.zoom.ground import Zoom

PLACE = normalised(np.array([1, 0.13, 0.11]))
PLAIN = dict.fromkeys(("plateau", "folding", "faulting", "volcanism", "ice", "karst", "dunes"), 0)
PLAIN |= {"relief": 60, "mountain": 0, "arid": 0, "runoff": 0.001, "ice_sheet": 0, "crystalline": 0}
MOUNTAINS = {"relief": 1000, "mountain": 1, "ceiling": 9000}


@pytest.fixture
def ground(monkeypatch):
    """The ground in pixels of some size, with rock that strikes east and sand that drifts east."""
    usual, east = planet.traits_of, east_north(Grid(16).points)[0]

    def find(pixel_m, **values):
        def traits_of(world):
            traits, crest = usual(world)[:2]
            fields = {name: np.full_like(crest, each) for name, each in (PLAIN | values).items()}
            return traits._replace(**fields), crest, east, east

        monkeypatch.setattr(planet, "traits_of", traits_of)
        return Zoom(dry_world()).surface(window(dry_world(), PLACE, pixel_m, 160), pixel_m)

    return find


def slopes(ground, pixel_m):
    """The rise to the south, and to the east."""
    return np.gradient(ground.height.astype(float), pixel_m)


def test_a_steady_wind_builds_dunes_across_it_with_slip_faces_downwind(ground):
    south, east = slopes(ground(25, dunes=1, steadiness=1), 25)
    assert east.std() > 1.5 * south.std()
    assert -np.percentile(east, 2) > 1.3 * np.percentile(east, 98)


def test_two_winds_build_dunes_along_their_resultant(ground):
    found = ground(200, dunes=1, steadiness=0.5)
    south, east = slopes(found, 200)
    assert found.sand.mean() > 0.5 and south.std() > 2 * east.std()


def test_ridges_run_along_the_strike_of_folds(ground):
    south, east = np.gradient(ndimage.gaussian_filter(ground(800, folding=1, relief=300).height, 2))
    assert south.std() > 1.2 * east.std()


def test_faults_part_long_ranges_from_level_basins(ground):
    found = ground(800, faulting=1, relief=500)
    south, east = np.gradient(ndimage.gaussian_filter(found.height, 4))
    assert south.std() > 1.3 * east.std()
    assert 0.3 < (found.gravel + found.alluvium > 0.5).mean() < 0.85


def test_flat_beds_in_a_desert_stand_in_cliffs_and_benches(ground):
    def contrast(found):
        slope = np.hypot(*slopes(found, 30))[found.alluvium + found.gravel < 0.5]
        return np.percentile(slope, 97) / np.percentile(slope, 30)

    hills = {"relief": 400, "arid": 1}
    assert contrast(ground(30, plateau=1, **hills)) > 2 * contrast(ground(30, **hills))


def test_hot_wet_limestone_has_towers(ground):
    def tops(height):
        around = ndimage.minimum_filter(height, 7) + 50
        return ((height == ndimage.maximum_filter(height, 7)) & (height > around)).sum()

    assert tops(ground(40, karst=1, towers=1, relief=150).height) > 50 + 5 * tops(
        ground(40, relief=150).height
    )


def test_glaciers_lie_in_cold_valleys(ground):
    cold, mild = (ground(150, ice=1, sea_level_summer=c, **MOUNTAINS) for c in (16, 40))
    is_ice = cold.glacier > 10
    assert 0.03 < is_ice.mean() < 0.6 and not mild.glacier.any()
    rock = cold.height - cold.glacier
    assert (rock < ndimage.gaussian_filter(rock, 10))[is_ice].mean() > 0.8
