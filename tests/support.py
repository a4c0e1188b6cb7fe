"""What tests in any folder share."""

import os
import resource
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

import worldgen

ROOT = Path(__file__).parents[1]
EARTH = Path(os.environ.get("WORLDGEN_OBSERVED") or ROOT / "observed")

needs_earth = pytest.mark.skipif(
    not EARTH.is_dir(), reason="WORLDGEN_OBSERVED names no folder of observed data"
)


@cache
def make_world(seed=1, resolution=48, preset=None):
    """A generated world, built once for each process."""
    return worldgen.generate(preset, seed=seed, resolution=resolution)


@contextmanager
def file_size_limit(size):
    """Meanwhile no file of this process can grow past this many bytes, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Python would store a cut-off .pyc of any module that is first imported meanwhile.
    skipped, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        sys.dont_write_bytecode = skipped
