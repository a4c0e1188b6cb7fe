"""A world that a batch stored with few fields."""

import pytest
from PIL import Image

import worldgen
from tests.batch.helpers import QUICK
from worldgen.batch.plan.outputs import Outputs, read_fields
from worldgen.build.recipe import Recipe
from worldgen.config.settings import Setting
from worldgen.core.fields import FIELDS
from worldgen.dataset import stored_fields
from worldgen.render import viewer

KEPT = read_fields(Setting("batch.fields", "koppen"), FIELDS)


@pytest.fixture(scope="module")
def small():
    return worldgen.generate(seed=1, resolution=16, settings=QUICK)


@pytest.fixture
def stored(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Outputs(fields=KEPT).save(small, tmp_path / "slim")
    Outputs().save(small, tmp_path / "full")


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.glob("out*")}


def test_an_export_is_that_of_the_whole_world(cli, stored, tmp_path):
    for name in ("slim", "full"):
        result = cli("export", f"{name}/world.h5", "--format", "geojson", "-o", f"{name}/out")
        assert ("Working it out again" in result.err) == (name == "slim")
    assert outputs(tmp_path / "slim") == outputs(tmp_path / "full") != {}


@pytest.mark.parametrize(
    "command",
    [
        "view -o out.html",
        "export --format glb --width 32 -o out",
        "export --format profile --width 400 -o out",
        "globe --size 32 -o out.png",
        "map --width 32 --clouds -o out.png",
    ],
)
def test_every_command_gets_what_it_needs(cli, stored, small, monkeypatch, tmp_path, command):
    monkeypatch.setattr(Recipe, "build", lambda _: small)
    monkeypatch.setattr(viewer, "draw_pictures", lambda *_: {"relief": Image.new("RGB", (8, 4))})
    assert cli(*command.split(), "slim/world.h5").status == 0
    assert outputs(tmp_path)


def test_plates_and_ice_are_worked_out_again(cli, stored, small, monkeypatch, tmp_path):
    monkeypatch.setattr(Recipe, "build", lambda _: small)
    for name in ("slim", "full"):
        for options in ("geojson --layer plate_boundaries", "heightmap --ice"):
            cli("export", f"{name}/world.h5", "--format", *options.split(), "-o", f"{name}/out")
    assert len(outputs(tmp_path / "full")) == 3
    assert outputs(tmp_path / "slim") == outputs(tmp_path / "full")


def test_what_can_t_be_built_again_is_named_with_its_cure(cli, stored, small):
    fields = {name: values for name, values in stored_fields(small).items() if name in KEPT}
    worldgen.save(old := worldgen.World(small.config, fields, "0.0.9"), "old.h5")
    result = cli("map", "old.h5", "--width", 32, "--clouds", "-o", "out.png")
    assert result.status == 2
    assert "coarse_cloud is not in this world" in result.err
    with pytest.raises(
        worldgen.WorldgenError, match=r"biome is not in this world.*`worldgen generate`"
    ):
        old.field("biome")
