"""Every writer, against a real limit on a file's size."""

import subprocess
import sys

import pytest
from PIL import Image

import worldgen
from tests.support import ROOT, file_size_limit
from worldgen.export.formats import FORMATS
from worldgen.render import viewer

PICTURE = "map {} --width 128 --layer elevation"
SUFFIXES = "png", "jpg", "webp", "tif"
COMMANDS = [
    *(f"{PICTURE} -o out.{suffix}" for suffix in SUFFIXES),
    *(f"{PICTURE} --animate spin --frames 2 -o out.{suffix}" for suffix in ("gif", "webp")),
    # A rerun of tiles has nothing left to write, so they have a test of their own.
    *(f"export {{}} --format {name} --width 32 -o out" for name in FORMATS if name != "tiles"),
    *(f"export {{}} --format heightmap --width 64 -o out.{suffix}" for suffix in ("r16", "exr")),
]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(result):
    assert result.status == 2
    assert result.err.splitlines()[-1].startswith("Error: Can't write")
    assert "Wrote" not in result.err


@pytest.mark.parametrize("command", COMMANDS)
def test_what_does_not_fit_is_refused_and_replaces_nothing(
    cli, world_file, tmp_path, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    arguments = [word.format(world_file) for word in command.split()]
    assert cli(*arguments).status == 0
    before = contents(tmp_path)
    largest = max(map(len, before.values()))
    # A library may miss only the failure of its last write, or only that of an earlier one.
    for limit in (largest - 1, largest // 3):
        with file_size_limit(limit):
            assert_refused(cli(*arguments))
        assert contents(tmp_path) == before


@pytest.mark.parametrize("command", ["view -o out.html", "atlas --width 400 -o out.pdf"])
def test_so_is_a_long_document(cli, world_file, tmp_path, monkeypatch, command):
    monkeypatch.setattr(viewer, "draw_pictures", lambda *_: {"relief": Image.new("RGB", (8, 4))})
    monkeypatch.chdir(tmp_path)
    with file_size_limit(8192):
        assert_refused(cli(*command.split(), world_file))
    assert not contents(tmp_path)


def test_so_is_a_world(world, world_file, tmp_path):
    for limit in (world_file.stat().st_size - 1, 8192):
        with file_size_limit(limit), pytest.raises(worldgen.WorldgenError, match="Can't write"):
            worldgen.save(world, tmp_path / "world.h5")
    assert not contents(tmp_path)


def test_so_is_a_batch(cli, tmp_path):
    with file_size_limit(2048):
        result = cli("batch", "-o", tmp_path)
    assert result.status == 2
    assert "Make room on the disk" in result.err


def test_a_kernel_runs_though_it_can_t_be_cached(tmp_path):
    (tmp_path / "one.py").write_text(
        "import resource\nfrom worldgen.compute.jit import kernel\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))\n"
        "@kernel\ndef one():\n    return 1\nprint(one())"
    )
    environment = {"PYTHONPATH": ROOT, "NUMBA_CACHE_DIR": tmp_path}
    assert int(
        subprocess.check_output([sys.executable, "-B", tmp_path / "one.py"], env=environment)
    )
