import json

import numpy as np
import pytest

import worldgen
from tests.support import ROOT, make_world
from tests.water.landscapes import RADIUS_KM, crater, km_from, watered
from tests.water.laws import flat, regions
from worldgen.core.fields.water import BIOME
from worldgen.core.statistics import STATISTICS
from worldgen.dataset import Dataset, stored_fields
from worldgen.gazetteer import Gazetteer, search_grid
from worldgen.gazetteer.listing import listing
from worldgen.raster.frames import region
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.zoom.surface import SEA
from worldgen.surface.zoomed import ZoomSurface


def gazetteer(fields):
    config = f"seed = 1\nresolution = {fields['elevation'].shape[-1]}\n"
    return listing(Dataset(f"{config}planet.radius_km = {RADIUS_KM}", fields))


def cap_km2(radius_km):
    return 2 * np.pi * RADIUS_KM**2 * (1 - np.cos(radius_km / RADIUS_KM))


def test_two_cones_and_a_pit_are_found_where_they_were_put():
    height = np.maximum(3000 - km_from(128, 40, 179), 700 - km_from(128, -60, -20))
    height = np.minimum(np.maximum(height, -100), -9000 + 20 * km_from(128, -10, 60))
    found = gazetteer(watered(height))
    continent, island = found["land_masses"]
    assert (continent["kind"], island["kind"]) == ("continent", "island")
    assert continent["area_km2"] == pytest.approx(cap_km2(3000), rel=0.01)
    assert island["area_km2"] == pytest.approx(cap_km2(700), rel=0.03)
    for place, expected in [
        (continent, (40, 179)),
        (island, (-60, -20)),
        (found["highest_peak"], (40, 179)),
        (found["deepest_trench"], (-10, 60)),
        (found["longest_rivers"][0]["source"], (40, 179)),
    ]:
        assert (place["lat"], place["lon"]) == pytest.approx(
            expected, abs=0.8 if "kind" in place else 5
        )
    top = found["highest_peak"]["elevation_m"]
    assert top == continent["highest_m"] == found["statistics"]["highest_peak_m"]
    assert height.max() < top < 1.3 * height.max()
    assert found["statistics"]["deepest_trench_m"] == pytest.approx(-height.min(), abs=0.25)
    assert found["statistics"]["mean_land_height_m"] == pytest.approx(960, rel=0.02)
    assert (found["statistics"]["continents"], found["statistics"]["islands"]) == (1, 1)


def test_a_conical_lake_has_a_cone_s_volume():
    found = gazetteer(watered(crater(), rain=700, demand=1500, incision=0))
    (lake,) = found["largest_lakes"]
    assert lake["kind"] == "salt"
    assert (lake["lat"], lake["lon"]) == pytest.approx((35.26, 45), abs=1)
    cone_km3 = lake["area_km2"] * (lake["level_m"] - 100) / 3000
    assert lake["volume_km3"] == pytest.approx(cone_km3, rel=0.05)
    assert "salt_lake" in {river["ends_in"] for river in found["longest_rivers"]}
    closed = 100 * cap_km2(1500) / cap_km2(2500)
    assert found["statistics"]["closed_basin_percent"] == pytest.approx(closed, rel=0.1)


def test_a_lake_under_ice_is_not_on_the_surface():
    ice = km_from(96, 35.26, 45) < 1300
    fields = watered(crater(), rain=20, demand=0, incision=0, ice_sheet=ice)
    assert (fields["water_level"] > fields["elevation"])[ice].any()
    assert not fields["lake_depth"][~ice].any()
    assert (fields["biome"][ice] == BIOME.classes.index("ice_sheet")).all()
    assert not gazetteer(fields)["largest_lakes"]


def test_a_generated_world_agrees_with_an_independent_count():
    world = make_world(2, 256)
    cells, found = flat(world), listing(world)
    figures = found["statistics"]
    assert list(figures) == list(STATISTICS)
    lakes = (cells.lake_depth > 0) & (world["ice_sheet"].ravel() <= 0.5)
    for kind, mask in [("land_masses", cells.land), ("largest_lakes", lakes)]:
        listed = [place["area_km2"] for place in found[kind]]
        assert listed == pytest.approx(regions(cells, mask)[:10], rel=1e-5)
    assert figures["continents"] + figures["islands"] == regions(cells, cells.land).size
    assert figures["land_percent"] == pytest.approx(29, abs=0.02)
    assert sum(found["koppen_percent"].values()) == pytest.approx(100, abs=0.01)
    assert sum(found["biome_percent"].values()) == pytest.approx(100, abs=0.01)
    assert figures["largest_river_m3_s"] == pytest.approx(cells.discharge[cells.mouths].max(), 1e-5)


@pytest.mark.parametrize(
    ("height", "lacking", "land"), [(-50, "highest_peak", 0), (50, "deepest_trench", 100)]
)
def test_a_world_of_all_sea_or_all_land_has_a_gazetteer(height, lacking, land):
    found = gazetteer(watered(np.full((6, 8, 8), height)))
    assert found[lacking] is None
    assert found["statistics"]["land_percent"] == land


def test_a_world_finer_than_the_search_grid_is_measured_on_its_own_cells(world, monkeypatch):
    whole = listing(world)
    monkeypatch.setattr(search_grid, "MAX_SEARCH_RESOLUTION", world.resolution // 3)
    for key in ("land_masses", "largest_lakes"):
        assert listing(world)[key] == whole[key]
        assert all(place["name"] for place in whole[key])


@pytest.mark.parametrize("version", [1, 2])
def test_the_figures_are_those_that_a_release_stored(version):
    world = worldgen.load(ROOT / f"tests/store/formats/{version}.h5")
    stored, found = json.loads(world["gazetteer"].tobytes()), listing(world)
    assert stored["longest_rivers"]
    for key in ("land_masses", "largest_lakes", "longest_rivers", "largest_rivers"):
        for then, now in zip(stored[key], found[key], strict=True):
            for figure in then.keys() - {"mouth", "lat", "lon", "highest_m"}:
                is_text = isinstance(then[figure], str)
                close = then[figure] if is_text else pytest.approx(then[figure], 1e-4, 0.002)
                assert now[figure] == close

    kept = {name: stored_fields(world)[name] for name in ("elevation", "gazetteer")}
    river = listing(Dataset(world.config, kept))["longest_rivers"][0]
    assert river == stored["longest_rivers"][0] | {"name": ""}


def test_an_older_world_s_highest_peak_has_one_height():
    found = listing(worldgen.load(ROOT / "tests/store/formats/2.h5"))
    assert found["statistics"]["highest_peak_m"] == found["highest_peak"]["elevation_m"]


@pytest.mark.parametrize(("celsius", "has_seas"), [(-40, True), (125, False)])
def test_no_water_is_named_where_it_cannot_be_liquid(celsius, has_seas):
    stored = worldgen.load(ROOT / "tests/store/formats/2.h5")
    air = np.full_like(stored["elevation"], celsius)
    climate = {f"{season}_temperature": air for season in ("winter", "summer", "annual")}
    world = Dataset(stored.config, {**stored_fields(stored), **climate})
    before, kinds = ({each.kind for each in Gazetteer(w)} for w in (stored, world))
    assert {"river", "ocean"} <= before
    assert not kinds & {"river", "lake"}
    assert bool(kinds & {"ocean", "sea", "gulf", "bay", "island", "cape"}) == has_seas


def test_a_listed_mouth_is_on_a_map_of_30_km_centred_on_it(world):
    river = next(each for each in listing(world)["largest_rivers"] if each["ends_in"] == "sea")
    frame = region(river["mouth"]["lat"], river["mouth"]["lon"], 30 / RADIUS_KM, 60)
    surface = ZoomSurface(world, frame.pixel)
    _, lat, lon, flow = surface.river_courses(frame)
    assert 0 < np.mean(surface.at(frame.grid()).water == SEA) < 1
    assert frame.holds(frame.places(from_lat_lon(lat, lon)))[
        flow > river["discharge_m3_s"] / 10
    ].any()
