import numpy as np
import pytest

from tests.terrain.stages import terrain_fields
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import great_circle_distance, normalised, rotate
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.regions import label_regions, outline
from worldgen.terrain.crust import DRIFT_GRID, UNFOLDED_MYR
from worldgen.terrain.landforms.hotspots import hotspot_track
from worldgen.terrain.tectonics.contacts import find_contacts
from worldgen.terrain.tectonics.drift.lithosphere import Lithosphere
from worldgen.terrain.tectonics.drift.meridian import rotation_to_open_sea, turned
from worldgen.terrain.tectonics.drift.parcels import REACH, Parcels, top_parcels

X, Y, Z = POINTS = DRIFT_GRID.points.reshape(3, -1)
RATE = 0.004  # radians per Myr
NORTH = np.array([0, 0, 1.0])
# The western and eastern halves part along 0 degrees, and meet along 180.
HALVES, PARTING = (Y > 0).astype(np.int32), np.outer(NORTH, [-RATE, RATE])


def shell_of(plate, rotation, continent=None, age=100):
    def filled(value):
        return np.full(X.size, value, np.float32)

    continent = np.zeros(X.size, bool) if continent is None else continent
    crust = continent.copy(), 7 + filled(28) * continent, filled(age), filled(UNFOLDED_MYR)
    return Lithosphere(Parcels(POINTS.copy(), plate.copy(), *crust, filled(0)), rotation)


def test_boundaries_are_classed_by_relative_motion():
    contacts = find_contacts(HALVES, PARTING)
    low, x = abs(contacts.place[2]) < 0.9, contacts.place[0]
    np.testing.assert_array_equal(contacts.diverging[low], x[low] > 0)
    np.testing.assert_array_equal(contacts.converging[low], x[low] < 0)
    np.testing.assert_allclose(contacts.closing[low], -2 * RATE * x[low], atol=0.06 * RATE)
    sliding = find_contacts((Z > 0).astype(np.int32), PARTING)
    assert not (sliding.converging | sliding.diverging).any()


def test_a_ridge_leaves_floor_whose_age_is_distance_over_speed():
    shell = shell_of(HALVES, PARTING, age=500)
    for _ in range(12):
        shell.advance(8)
    expected = abs(np.arctan2(Y, X)) / RATE
    made = (expected < 85) & (abs(Z) < 0.7)
    error = shell.parcels.age[shell.top][made] - expected[made]
    assert abs(error).mean() < DRIFT_GRID.spacing / RATE


def test_the_older_floor_is_the_one_that_sinks():
    shell = shell_of(HALVES, PARTING, age=np.where(HALVES, 20, 150))
    for _ in range(5):
        shell.advance(8)
    overrun = (X < 0) & (abs(Y) < 0.1) & (abs(Z) < 0.6)
    assert (shell.plate[overrun] == 1).all()


def test_a_continent_keeps_its_outline_over_many_steps():
    pole, continent = normalised(np.array([1.0, 2, 3])), X > 0.9
    shell = shell_of(HALVES * 0, pole[:, None] * RATE, continent)
    for _ in range(40):
        shell.advance(7)
    expected = rotate(POINTS, pole, -280 * RATE)[0] > 0.9
    shore = outline(DRIFT_GRID, expected.reshape(DRIFT_GRID.shape))
    off_shore = distance_transform(DRIFT_GRID, shore).distance.ravel()
    assert off_shore[shell.continent != expected].max() <= 1.01 * DRIFT_GRID.spacing


def test_each_cell_sees_the_nearest_parcel_of_the_lightest_plate_in_reach():
    parcels, rank = shell_of(HALVES, PARTING, continent=Z > 0.3).parcels, np.array([1, 0], np.int32)
    parcels.move(np.array([[0.01, -0.004], [0.002, 0.007], [-0.008, 0.006]]), 20)
    top, gaps = top_parcels(parcels, locate(parcels.place), rank)
    for cell in np.random.default_rng(1).choice(X.size, 400):
        apart = np.linalg.norm(parcels.place - POINTS[:, [cell]], axis=0)
        near = np.flatnonzero(apart < REACH)
        assert (cell in gaps) == (near.size == 0)
        if near.size:
            lightest = near[(rank[parcels.plate] + 2 * parcels.continent)[near].argmax()]
            near = near[parcels.plate[near] == parcels.plate[lightest]]
            assert apart[top[cell]] == pytest.approx(apart[near].min(), rel=1e-3)


def test_a_hotspot_chain_ages_along_the_plates_motion():
    hotspot = np.array([1.0, 0, 0])
    places, age = hotspot_track(hotspot, NORTH * 0.01, 6371, np.random.default_rng(3))
    carried = np.stack([np.cos(0.01 * age), np.sin(0.01 * age), 0 * age])
    assert age.size > 10
    assert great_circle_distance(places, carried).max() * 6371 < 200


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_floor_ages_and_deepens_away_from_ridges(seed):
    fields = terrain_fields(seed)
    floor = fields["crust"] == 0
    km = distance_transform(Grid(128), floor & (fields["boundary"] == 2)).distance * 6371
    bands = [floor & (km >= near) & (km < near + 250) for near in range(0, 1250, 250)]
    age, height = (
        [np.median(fields[name][band]) for band in bands] for name in ("crust_age", "elevation")
    )
    assert (np.diff(age) > 0).all()
    assert height[0] - height[-1] > 500


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_continents_keep_their_area(seed):
    fields, area = terrain_fields(seed), DRIFT_GRID.cell_area
    before, after = fields["start_continent"], fields["continent"]
    assert area[after].sum() == pytest.approx(area[before].sum(), rel=0.05)


@pytest.mark.parametrize(("seed", "count"), [(1, 16), (2, 16), (3, 16), (4, 2), (5, 3), (6, 100)])
def test_there_are_as_many_plates_as_asked_and_each_is_one_piece(seed, count):
    fields = terrain_fields(seed) if count == 16 else terrain_fields(seed, plates__count=count)
    assert np.unique(fields["plate"]).tolist() == list(range(count))
    assert label_regions(Grid(128), fields["plate"])[1] == count
    assert np.bincount(fields["drifted_plate"].ravel()).min() > 30  # none is a mere scrap
    assert fields["plate_rotation"].shape == (3, count)


def test_the_date_line_is_put_in_the_open_sea():
    land = (Y < -0.2).reshape(DRIFT_GRID.shape)  # centred on 90 W
    centred = turned(land, rotation_to_open_sea(land)).ravel()
    assert (centred == (X > 0.2)).mean() > 0.97


def test_no_drift_hands_on_the_starting_crust():
    fields = terrain_fields(drift__duration_myr=0)
    np.testing.assert_array_equal(fields["continent"], fields["start_continent"])
    np.testing.assert_array_equal(fields["thickness"], fields["start_thickness"])


def test_snapshots_span_the_history_and_change_nothing_else():
    fields = terrain_fields(drift__snapshots=5)
    np.testing.assert_allclose(fields["history_time"], [200, 150, 100, 50, 0], atol=4)
    first, last = fields["history_elevation"][[0, -1]] > -2000
    assert first.mean() == pytest.approx(fields["start_continent"].mean(), abs=0.02)
    assert (first & last).sum() < 0.8 * first.sum()
    assert (last == fields["continent"]).mean() > 0.97
    np.testing.assert_array_equal(fields["elevation"], terrain_fields(1)["elevation"])
