"""worldgen away from its source tree, with nowhere to write but its output."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import worldgen
from tests.batch.helpers import QUICK
from tests.support import ROOT
from worldgen.compute.jit_cache import cache_root

SMALL = "--seed=1", "--resolution=16", *(f"--set={key}={QUICK[key]}" for key in QUICK)


def install(source, target):
    options = "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile"
    command = sys.executable, "-m", "pip", "install", *options, "--target", target, source
    subprocess.run(command, check=True)
    return target


def files_of(package):
    files = (file for file in package.rglob("*") if file.is_file())
    return {file.relative_to(package) for file in files if "__pycache__" not in file.parts}


@pytest.fixture(scope="module")
def locked_install(tmp_path_factory):
    """From a wheel. Files stand where caches would go, as permissions don't stop root."""
    site = install(ROOT, tmp_path_factory.mktemp("site"))
    for module in (site / "worldgen").rglob("*.py"):
        module.with_name("__pycache__").touch()
    return site


def run_from(site, folder, *command):
    (folder / "no home").touch()
    environment = {"PYTHONPATH": site, "HOME": folder / "no home", "TMPDIR": folder}
    environment["PATH"] = os.environ["PATH"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def lend_kernels(cache):
    """Copy our compiled kernels to where an install looks for its own, to spare it a minute."""
    cache.mkdir(mode=0o700)
    for kernel in cache_root().glob("*.bin"):
        shutil.copy(kernel, cache)


def test_a_wheel_holds_every_file_of_the_package(locked_install):
    assert files_of(locked_install / "worldgen") == files_of(ROOT / "worldgen")


def test_a_read_only_install_with_no_home_makes_the_same_world(cli, locked_install, tmp_path):
    assert cli("generate", "pangaea", *SMALL, "-o", tmp_path / "ours").status == 0
    lend_kernels(tmp_path / f"worldgen-{os.getuid()}")
    program = locked_install / "bin/worldgen"
    run_from(locked_install, tmp_path, program, "generate", "pangaea", *SMALL, "-o", "theirs")
    ours, theirs = (worldgen.load(tmp_path / name / "world.h5") for name in ("ours", "theirs"))
    np.testing.assert_array_equal(theirs["discharge"], ours["discharge"])
    assert (tmp_path / "theirs/globe.png").read_bytes() == (
        tmp_path / "ours/globe.png"
    ).read_bytes()


def test_it_compiles_once_into_a_private_folder(locked_install, tmp_path):
    (tmp_path / "one.py").write_text("""
from worldgen.cli.progress import compile_notice
from worldgen.sphere.grid import Grid
with compile_notice():
    Grid(8).neighbours
""")
    first, second = (run_from(locked_install, tmp_path, sys.executable, "one.py") for _ in range(2))
    assert "compiling" in first.stderr
    assert "compiling" not in second.stderr
    assert list(tmp_path.glob("worldgen-*/*.bin"))


def test_kernels_run_with_nowhere_to_cache_them(locked_install, tmp_path):
    (tmp_path / f"worldgen-{os.getuid()}").touch()
    script = """
from worldgen.sphere import grid
from worldgen.compute import jit_cache
from worldgen.sphere.noise import fractal as noise
assert jit_cache.cache_root() is None
for kind in ("simplex", "opensimplex"):
    assert noise.Noise(1, 6371, kind).fbm("a", grid.Grid(8).points, 999, 500).std() > 0.5
"""
    run_from(locked_install, tmp_path, sys.executable, "-c", script)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_an_install_from_git_has_its_presets(tmp_path):
    site = install(f"git+{ROOT.as_uri()}", tmp_path / "site")
    printed = run_from(site, tmp_path, site / "bin/worldgen", "config", "ocean world").stdout
    assert "water_fraction = 0.97" in printed
