import re
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from PIL import Image

import worldgen
from tests.support import ROOT
from worldgen.core import limits

SMALL = "--resolution", 16, "--set", "drift.duration_myr=10"


def test_generate_writes_a_world_and_its_pictures(cli, tmp_path):
    folder = tmp_path / "mes planètes" / "première"
    result = cli("generate", "Pangaea", "--seed", 4, *SMALL, "-o", folder)
    assert (result.status, result.out) == (0, "")
    assert "continental drift" in result.err
    settings = {"drift.duration_myr": 10}
    expected = worldgen.generate("pangaea", seed=4, resolution=16, settings=settings)
    stored = worldgen.load(folder / "world.h5")
    np.testing.assert_array_equal(stored["elevation"], expected["elevation"])
    for picture in ("map.png", "globe.png"):
        with Image.open(folder / picture) as image:
            assert np.asarray(image).std() > 10


def test_a_chosen_seed_is_printed_and_stored(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seed = int(re.search(r"Seed (\d+)", cli("generate", *SMALL, "--no-images").err)[1])
    (written,) = tmp_path.glob("outputs/*/*")
    assert worldgen.load(written).seed == seed


def test_a_different_world_takes_force(cli, tmp_path):
    def generate(*more):
        return cli("generate", *SMALL, "--no-images", "-o", tmp_path, *more)

    assert generate("--seed", 1).status == generate("--seed", 1).status == 0
    refused = generate("--seed", 2)
    assert refused.status == 2
    assert "--force" in refused.err
    assert "[1/" not in refused.err
    assert generate("--seed", 2, "--force").status == 0
    assert worldgen.load(tmp_path / "world.h5").seed == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "sea.water=0.5"], "Did you mean 'sea.water_fraction'"),
        (["--set", "sea.water_fraction"], "KEY=VALUE"),
        (["--set", "sea.water_fraction=inf"], "from 0 to 1"),
        (["--seed", "-3"], "seed is -3"),
        (["--resolution", "5000"], "from 8 to 4096"),
        (["--threads", "0"], "--threads is 0"),
        (["absent.toml"], "absent.toml does not exist"),
        (["--heightmap", "absent.png"], "absent.png does not exist"),
        (["-o", "taken/below"], "Can't write"),
    ],
)
def test_a_mistake_is_refused_before_any_work(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").touch()
    result = cli("generate", *arguments)
    assert result.status == 2
    assert message in result.err
    assert "[1/" not in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_world_too_large_for_the_free_memory_is_refused(cli, monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 10**9)
    result = cli("generate", "--resolution", 2048)
    assert result.status == 2
    assert re.search(r"needs about .* GB of memory, and 1.0 GB is free", result.err)


def test_config_prints_a_worlds_settings_with_changes(cli, world_file):
    config = tomllib.loads(cli("config", world_file, "--set", "Plates.Count=9").out)
    assert (config["seed"], config["resolution"], config["plates"]["count"]) == (1, 48, 9)


@pytest.mark.parametrize("arguments", [["--help"], ["config", "desert"], ["generate", "desrt"]])
def test_quick_answers_load_no_compiler(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "worldgen", *arguments]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    assert re.search(r"\| +typer\n", imports)
    assert not re.search(r"\| +(numba|matplotlib|scipy)\n", imports)
    # NumPy's threads can be limited only before it is loaded, so not before `main` runs.
    assert "numpy" not in imports.partition(" worldgen.cli\n")[0]
