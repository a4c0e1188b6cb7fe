import numpy as np
import pytest

from tests.water.landscapes import km_from, watered
from worldgen.core.fields.climate import KOPPEN
from worldgen.core.fields.water import BIOME

MOUNTAIN = 8000 - 4 * km_from(32, 0, 0)


def typical(koppen, mean, summer, winter, rain, demand, daily_range=10):
    """The commonest biome and the median cover on a mountain with one climate all over."""
    fields = watered(
        MOUNTAIN,
        rain,
        demand,
        koppen=KOPPEN.classes.index(koppen),
        annual_temperature=mean,
        summer_temperature=summer,
        winter_temperature=winter,
        daily_range=daily_range,
    )
    land = fields["elevation"] > 0
    biome = BIOME.classes[np.bincount(fields["biome"][land]).argmax()]
    return biome, np.median(fields["vegetation"][land])


@pytest.mark.parametrize(
    ("climate", "biome", "least", "most"),
    [
        (("Af", 27, 28, 26, 2300, 1600), "tropical_rainforest", 0.95, 1),
        (("Aw", 27, 30, 24, 1500, 1600), "tropical_seasonal_forest", 0.8, 1),
        (("Aw", 27, 31, 23, 850, 1800), "savanna", 0.4, 0.8),
        (("BWh", 25, 34, 14, 20, 1800), "hot_desert", 0, 0.05),
        (("BWk", 6, 24, -14, 90, 900), "cold_desert", 0, 0.15),
        (("BSh", 22, 30, 12, 400, 1500), "dry_shrubland", 0.2, 0.5),
        (("BSk", 8, 23, -8, 400, 850), "grassland", 0.5, 0.8),
        (("Csa", 17, 26, 9, 550, 1050), "mediterranean_scrub", 0.5, 0.9),
        (("Cfb", 10, 18, 2, 750, 650), "temperate_forest", 0.9, 1),
        (("Cfb", 9, 15, 3, 2600, 550), "temperate_rainforest", 0.95, 1),
        (("Dfc", -3, 16, -24, 450, 400), "boreal_forest", 0.9, 1),
        (("ET", -11, 6, -28, 200, 200), "tundra", 0.2, 0.6),
        (("EF", -25, -2, -40, 50, 30), "polar_desert", 0, 0),
        (("Af", 39, 41, 37, 3000, 2000), "dry_shrubland", 0.4, 0.9),
        (("Af", 50, 52, 48, 3000, 2000), "hot_desert", 0, 0),
        (("Af", 20, 22, 18, 2300, 1600, 30), "temperate_forest", 0.9, 1),
        (("Cfb", 12, 14, 10, 900, 700, 50), "tundra", 0.3, 0.8),
        (("Cfb", 12, 14, 10, 900, 700, 75), "polar_desert", 0, 0),
    ],
)
def test_textbook_climates_get_their_biomes(climate, biome, least, most):
    found, cover = typical(*climate)
    assert found == biome
    assert least <= cover <= most


def test_cover_rises_with_rain_and_with_warmth_without_a_jump():
    by_rain = [typical("Cfb", 10, 20, 0, rain, 1000)[1] for rain in range(0, 1200, 50)]
    by_warmth = [typical("Cfb", -5, summer, -20, 900, 500)[1] for summer in range(-2, 18)]
    for cover in (by_rain, by_warmth):
        assert cover[0] == 0
        assert cover[-1] > 0.95
        assert 0 <= np.diff(cover).min() <= np.diff(cover).max() < 0.12


def test_wetlands_lie_on_wet_flats_and_not_on_slopes_or_in_deserts():
    def wetland(height, rain):
        return (watered(height, rain)["biome"] == BIOME.classes.index("wetland")).sum()

    assert wetland(MOUNTAIN / 200, 2000) > 0.5 * (MOUNTAIN > 0).sum()
    assert wetland(MOUNTAIN, 2000) == wetland(MOUNTAIN / 200, 200) == 0


@pytest.mark.parametrize("height", [1, 300])
def test_a_painted_plain_is_not_a_swamp(height):
    biome = watered(np.where(MOUNTAIN > 0, height, -500), 2000)["biome"][MOUNTAIN > 0]
    assert (biome == BIOME.classes.index("wetland")).mean() < 0.1


def test_water_and_ice_are_bare(world):
    biome = np.array(BIOME.classes)[world["biome"]]
    assert np.array_equal(biome == "sea", world["elevation"] <= 0)
    is_open = (world["lake_depth"] > 0) & (world["ice_sheet"] <= 0.5)
    assert np.array_equal(np.isin(biome, ["lake", "salt_lake"]), is_open)
    assert not world["vegetation"][np.isin(biome, ["sea", "lake", "salt_lake", "salt_flat"])].any()
    assert 0 <= world["vegetation"].min() < world["vegetation"].max() <= 1
