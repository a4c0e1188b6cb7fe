import io
import shlex
import shutil
import zipfile
from inspect import signature
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from PIL import Image

import worldgen
import worldgen.cli.map
from tests.serve.studio.driving import (
    SMALL,
    assert_same_world,
    open_sea,
    process,
    run_shown,
    running,
)
from tests.support import ROOT
from worldgen import terrain
from worldgen.serve.studio import building, open_studio
from worldgen.serve.studio.forms import download_options

TOWN = {"name": '=Łódź, "old"', "lat": 1.5, "lon": 2.5, "kind": "town"}


def island(lat, lon, paint="lowland"):
    return {"paint": paint, "radius_deg": 4, "points": [[lat, lon - 2], [lat, lon + 2]]}


@pytest.fixture
def ran(monkeypatch):
    """The name and the resolution of each stage that runs. A hook may delay or break one."""

    class Ran(list):
        hook = staticmethod(lambda stage, config: None)

    def run_stage(stage, config, grid, fields):
        stages.append((stage.name, grid.n))
        stages.hook(stage, config)
        return real(stage, config, grid, fields)

    stages, real = Ran(), building.run_stage
    monkeypatch.setattr(building, "run_stage", run_stage)
    return stages


def test_a_change_shows_coarse_then_sharp_and_runs_only_its_own_stages(ran, studio):
    studio.change(settings={"resolution": 72})
    studio.settled()
    assert [name for name, _ in ran].count("continental_drift") == 1
    ran.clear()
    studio.change(settings={"climate.co2_ppm": 900})
    worlds = [state["world"] for state in studio.states() if state["world"]["isCurrent"]]
    assert [worlds[0]["isPreview"], worlds[-1]["isPreview"]] == [True, False]
    assert {("draft_seasons", 64), ("seasons", 72)} <= set(ran)
    assert not {name for name, _ in ran} & {stage.name for stage in terrain.STAGES}

    ran.clear()
    studio.change(add_places=[TOWN])
    studio.json("change", "undo")
    studio.json("change", "undo")
    assert studio.settled()["values"]["climate.co2_ppm"] == 350 and not ran


def test_a_newer_change_cancels_an_older_one(ran, studio):
    studio.settled()
    began, release, stages = Event(), Event(), []

    def hold_seed_2(stage, config):
        if config.seed == 2:
            stages.append(stage.name)
            began.set()
            release.wait(60)

    ran.hook = hold_seed_2
    studio.change(settings={"seed": 2})
    began.wait(60)
    studio.change(settings={"seed": 3})
    assert studio.settled()["world"]["isCurrent"]  # with the older one still in its first stage
    release.set()
    assert studio.world().seed == 3 and len(stages) == 1


def test_a_bad_change_gets_a_message_and_the_last_good_world_stays(ran, studio):
    before = studio.settled()
    Path("notes.png").write_text("Not a picture")
    kept = studio.upload("notes.png")
    for change, cause in (
        ({"settings": {"planet.axial_tilt_deg": 200}}, "Choose a value from 0 to 90"),
        ({"settings": {"seed": None}}, "Give a seed"),
        ({"settings": {"seed": "soon"}}, "Give a plain number"),
        ({"settings": {"drift.myr_ago": 30}}, "duration_myr"),
        ({"pictures": [{"file": kept, "role": "planet"}]}, "notes.png is in no format"),
        ({"pictures": [{"file": kept, "role": "heightmap"}]}, "notes.png is in no format"),
    ):
        answer = studio.ask("change", {"label": "Bad", **change})
        assert answer.status == 400 and cause in answer.text
    assert studio.settled() == before

    def fail(stage, config):
        named.wait(60)
        raise worldgen.WorldgenError("Too hot.")

    ran.hook, named = fail, Event()
    studio.change(settings={"climate.co2_ppm": 900})
    studio.change(add_places=[TOWN])  # which builds nothing, and must not hide the bad change
    named.set()
    after = studio.settled()
    assert after["problem"] == "Too hot."
    assert (after["command"], after["world"]) == (before["command"], before["world"])


def test_the_command_and_the_config_give_the_same_arrays(studio, cli):
    lat, lon = open_sea(studio.world())
    drawing = {"file": studio.upload(ROOT / "configs/sketch.png"), "role": "region"}
    region = drawing | {"settings": {"sketch.bounds_deg": "10,50,40,60"}}
    studio.change(stroke=island(lat, lon), pictures=[region])
    studio.settled()  # so that the next build reuses some of its stages
    studio.change(settings={"sea.original_fraction": 0.71, "sea.water_fraction": 0.75})
    world, state = studio.world(), studio.settled()
    assert world.sample("elevation", lat, lon) > 0
    Path("copied.toml").write_text(state["config"], encoding="utf-8")
    commands = state["command"] + "\nworldgen generate copied.toml --output=copied"
    for folder in run_shown(cli, commands):
        assert_same_world(world, worldgen.load(folder / "world.h5"))
    dry_run = cli(*shlex.split(state["batchCommand"])[1:], "--dry-run")
    assert dry_run.status == 0 and "12 worlds" in dry_run.out + dry_run.err

    studio.change(stroke=island(lat, lon, "eraser"))
    assert studio.world().sample("elevation", lat, lon) < 0


def test_a_compass_that_became_an_island_is_painted_out(studio):
    drawing = ROOT / "tests/imports/sketch/inputs/furniture.png"
    width, height = Image.open(drawing).size
    lat, lon = 90 - 180 * 300 / height, 360 * 318 / width - 180
    studio.change(pictures=[{"file": studio.upload(drawing), "role": "planet"}])
    assert studio.world().sample("elevation", lat, lon) > 0
    studio.change(stroke={"paint": "sea", "radius_deg": 20, "points": [[lat, lon]]})
    near = np.mgrid[-8:9, -8:9]
    assert studio.world().sample("elevation", lat + near[0], lon + near[1]).max() < 0


def test_a_stored_world_is_copied_keeps_its_edits_and_is_never_written(cli):
    edit = Image.new("RGBA", (360, 180))
    edit.paste("green", (170, 20, 190, 40))
    edit.save("north.png")
    original = worldgen.generate(settings={**SMALL, "sketch.edits": ["north.png"]})
    worldgen.save(original, "mine.h5")
    Path("north.png").unlink()
    saved, (lat, lon) = Path("mine.h5").read_bytes(), open_sea(original)
    with running("mine.h5") as studio:
        studio.change(stroke=island(lat, lon))
        edited = studio.world()
    with running("mine.h5") as studio:
        command = studio.settled()["command"]
    assert Path("mine.h5").read_bytes() == saved
    shutil.move("mine.h5", "moved.h5")
    assert_same_world(edited, worldgen.load(run_shown(cli, command)[0] / "world.h5"))
    far = abs(edited["lat"] - lat) > 20
    assert np.array_equal(edited["elevation"][far], original["elevation"][far])
    assert edited.sample("elevation", lat, lon) > 0

    (folder,) = Path("outputs").glob("studio-world-*")
    with (
        pytest.raises(worldgen.WorldgenError, match="another world"),
        open_studio("desert", folder),
    ):
        pass


def test_a_killed_server_loses_nothing():
    kept = "settings", "places", "pictures", "paint", "command", "undo", "redo"
    with process() as studio:
        studio.change(settings=SMALL)
        studio.change("Paint", stroke=island(0, 0))
        studio.change("Name", add_places=[TOWN])
        studio.change("Roll", settings={"seed": 2})
        before, old = studio.json("change", "undo"), studio
    with running() as studio:
        after = studio.json("state")
        assert [after[key] for key in kept] == [before[key] for key in kept]
        assert (after["undo"], after["redo"]) == ("Name", "Roll")
        assert studio.json("change", "redo")["values"]["seed"] == "2"
        assert studio.ask(old.parts.path).status == 403


def test_an_export_of_several_files_is_a_zip_of_what_its_command_writes(studio, cli):
    options = {"preset": "unity", "width": 65, "lat": -10.5, "size_km": 900, "detail": False}
    archive = zipfile.ZipFile(io.BytesIO(studio.download("heightmap", **options)))
    command = studio.json("download/command", {"kind": "heightmap", "options": options})
    _, raw = run_shown(cli, f"{studio.settled()['command']}\n{command}")
    assert archive.read(raw.name) == raw.read_bytes() and len(archive.namelist()) > 1

    answer = studio.ask("download/make", {"kind": "heightmap", "options": options | {"width": 64}})
    assert answer.status == 400 and answer.text.startswith("--width is 64")


def test_every_option_of_the_map_form_is_a_flag_of_the_command():
    taken = signature(worldgen.cli.map.command).parameters
    assert download_options("map").keys() - taken.keys() == {"file_type"}
