import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import worldgen
from tests.render.worlds import world_of
from tests.support import ROOT
from worldgen.gazetteer import Gazetteer
from worldgen.gazetteer.feature import FORMS
from worldgen.gazetteer.languages import FAMILIES, Language
from worldgen.gazetteer.naming import Namer
from worldgen.sphere.geometry import from_lat_lon, random_points, to_lat_lon
from worldgen.sphere.grid import Grid


def degrees_from(points, lat, lon):
    return np.degrees(np.arccos(np.tensordot(from_lat_lon(lat, lon), points, 1).clip(-1, 1)))


def heights(points):
    """A round continent with an inland sea, a gulf, and a range along 20 N; and three islands."""
    lat, lon = to_lat_lon(points)
    is_land = degrees_from(points, 0, 0) < 50
    is_land &= degrees_from(points, -15, -20) > 8
    is_land &= (abs(lat + 5) > 2.5) | (lon < 36)
    for east in (149.5, 153, 156.5):
        is_land |= degrees_from(points, 30, east) < 0.8
    ridge = 3500 * np.exp(-(((lat - 20) / 2) ** 2) - (lon / 16) ** 4)
    ridge += 1500 * np.exp(-((degrees_from(points, 20, 5) / 1.5) ** 2))
    return np.where(is_land, 100 + ridge, -4000).astype("f4")


@pytest.fixture(scope="module")
def drawn():
    return list(Gazetteer(world_of(96, elevation=heights)))


def of_kind(features, kind):
    return [feature for feature in features if feature.kind == kind]


@pytest.mark.parametrize(
    ("kind", "lat", "lon", "within"),
    [
        ("continent", 0, 0, 5),
        ("ocean", 0, 180, 70),
        ("sea", -15, -20, 2),
        ("gulf", -5, 42, 6),
        ("range", 20, 0, 3),
        ("peak", 20, 5, 1),
        ("archipelago", 30, 153, 2),
    ],
)
def test_what_was_drawn_is_found_where_it_was_drawn(drawn, kind, lat, lon, within):
    assert degrees_from(of_kind(drawn, kind)[0].point, lat, lon) < within


def test_nothing_is_found_that_was_not_drawn(drawn):
    counts = Counter(feature.kind for feature in drawn)
    wanted = {"continent": 1, "island": 3, "range": 1, "sea": 1, "desert": 0, "lake": 0, "river": 0}
    assert {kind: counts[kind] for kind in wanted} == wanted


def test_most_places_keep_their_names_at_another_resolution():
    middles = random_points(np.random.default_rng(1), 60)

    def islands(points):
        return 1e6 * (np.tensordot(middles.T, points, 1).max(axis=0) - np.cos(0.05)).astype("f4")

    coarse, fine = (
        {each.name for each in Gazetteer(world_of(n, elevation=islands)).of("island")}
        for n in (48, 96)
    )
    assert len(coarse & fine) > 0.7 * len(fine) > 35


def test_names_are_the_same_each_time_and_none_is_used_twice_for_a_kind(world):
    names = [(feature.kind, feature.name) for feature in Gazetteer(world)]
    assert names == [(feature.kind, feature.name) for feature in Gazetteer(world)]
    assert len(set(names)) == len(names) > 100
    assert {kind for kind, _ in names} <= set(FORMS)


def test_a_world_of_format_1_has_names():
    old = worldgen.load(ROOT / "tests/store/formats/1.h5")
    assert {"ocean", "continent", "peak"} <= {feature.kind for feature in Gazetteer(old)}


@pytest.mark.parametrize("height", [-100, 100])
def test_a_world_of_one_element_has_one_kind_of_expanse(height):
    flat = world_of(8, elevation=lambda points: np.full(points.shape[1:], height, "f4"))
    kinds = {feature.kind for feature in Gazetteer(flat)}
    assert ("ocean" in kinds, "continent" in kinds) == (height < 0, height > 0)


@given(st.sampled_from(FAMILIES), st.integers(0, 10**6))
def test_every_word_can_be_said(family, seed):
    language, chance = Language(family, Random(seed)), Random(seed)
    words = [language.word(chance) for _ in range(40)]
    assert len(set(words)) > 30
    for word in words:
        assert re.fullmatch("[A-Z][a-z]{3,8}", word)
        assert not re.search("[^aeiouy]{4}|[aeiouy]{3}", word.lower())


def test_neighbours_share_a_language_and_distant_lands_do_not():
    namer, points = Namer(5), Grid(8).points.reshape(3, -1).T
    tongues = [namer.language_at(point) for point in points]
    near = [namer.language_at(point + 0.01) for point in points]
    far = [namer.language_at(-point) for point in points]
    assert np.mean([a is b for a, b in zip(tongues, near, strict=True)]) > 0.9
    assert not any(a is b for a, b in zip(tongues, far, strict=True))
