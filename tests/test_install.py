"""worldgen away from its source tree, with nowhere to write but its output."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import worldgen
from tests.support import ROOT, make_world


def install(source, target):
    options = "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", target
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return target


@pytest.fixture(scope="module")
def locked_install(tmp_path_factory):
    """From a wheel. Files stand where caches would go, as permissions don't stop root."""
    folder = tmp_path_factory.mktemp("installed")
    build = sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder
    subprocess.run(build, cwd=ROOT, check=True)
    site = install(next(folder.glob("*.whl")), folder / "site")
    for cache in list(site.rglob("__pycache__")):
        shutil.rmtree(cache)
        cache.touch()
    return site


def run_from(site, folder, *command):
    (folder / "no home").touch()
    environment = {"PYTHONPATH": site, "HOME": folder / "no home", "TMPDIR": folder}
    environment["PATH"] = os.environ["PATH"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_a_read_only_install_with_no_home_makes_the_same_world(locked_install, tmp_path):
    program = locked_install / "bin/worldgen"
    command = program, "generate", "pangaea", "--seed=1", "--resolution=48", "-o", "out"
    first, second = (run_from(locked_install, tmp_path, *command).stderr for _ in range(2))
    assert "compiling" in first
    assert "compiling" not in second
    assert list(tmp_path.glob("worldgen-*/**/*.nbi"))
    made = worldgen.load(tmp_path / "out/world.h5")
    np.testing.assert_array_equal(made["discharge"], make_world(preset="pangaea")["discharge"])
    run_from(locked_install, tmp_path, program, "view", "out/world.h5", "-o", "view.html")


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
