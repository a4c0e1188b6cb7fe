import csv
import json

import pytest

import worldgen
from tests.support import ROOT, make_world
from worldgen.gazetteer.listing import FIELDS_LISTED, listing
from worldgen.store.reading import load_fields


def test_json_holds_the_world_s_own_figures(cli, world, world_file):
    report = json.loads(cli("info", world_file, "--json").out)
    assert (report["seed"], report["resolution"]) == (world.seed, world.resolution)
    peak = report["highest_peak"]
    assert peak["elevation_m"] == report["statistics"]["highest_peak_m"] > world["elevation"].max()


def test_text_gives_the_same_with_units_and_coordinates(cli, world_file):
    report, result = json.loads(cli("info", world_file, "--json").out), cli("info", world_file)
    assert (result.status, result.err) == (0, "")
    peak, river = report["highest_peak"], report["longest_rivers"][0]
    hemisphere = "N" if peak["lat"] >= 0 else "S"
    assert f"{peak['elevation_m']:,.0f} m at {abs(peak['lat']):.1f} {hemisphere}" in result.out
    assert f"{river['length_km']:,.0f}" in result.out.split("Longest rivers")[1].splitlines()[2]
    assert result.out.isascii()
    assert max(map(len, result.out.splitlines())) <= 80


@pytest.mark.parametrize(("water", "lacking"), [(1, "Highest peak"), (0, "Deepest trench")])
def test_a_world_without_land_or_without_sea(cli, tmp_path, water, lacking):
    world = worldgen.generate(seed=1, resolution=8, settings={"sea.water_fraction": water})
    worldgen.save(world, tmp_path / "world.h5")
    assert f"{lacking:<16}none" in cli("info", tmp_path / "world.h5").out


def test_a_file_that_is_no_world_is_refused(cli, tmp_path):
    (tmp_path / "notes.h5").write_text("rivers")
    result = cli("info", tmp_path / "notes.h5")
    assert (result.status, result.out) == (2, "")
    assert "not a world file" in result.err


def test_places_have_the_names_that_maps_give_them(cli, world_file):
    report, text = json.loads(cli("info", world_file, "--json").out), cli("info", world_file).out
    rows = list(csv.DictReader(cli("info", world_file, "--csv").out.splitlines()))
    places = {(row["kind"], row["name"]): row for row in rows}
    river, peak = report["longest_rivers"][0], report["highest_peak"]
    for kind, entry, spot in (
        ("continent", report["land_masses"][0], None),
        ("ocean", report["oceans"][0], report["oceans"][0]),
        ("river", river, river["mouth"]),
        ("peak", peak, peak),
    ):
        assert entry["name"] in text
        row = places[kind, entry["name"]]
        assert spot is None or float(row["lat"]) == pytest.approx(spot["lat"], abs=2)


@pytest.mark.parametrize("source", [None, "snowball", "moon", "1.h5", "2.h5"])
def test_the_fields_that_info_reads_give_the_whole_worlds_listing(source, tmp_path):
    path = ROOT / f"tests/store/formats/{source}"
    if not path.exists():
        worldgen.save(make_world(resolution=24, preset=source), path := tmp_path / "world.h5")
    assert listing(load_fields(path, FIELDS_LISTED)) == listing(worldgen.load(path))
