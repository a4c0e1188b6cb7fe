"""Outputs are whole or absent, never replace an input, and leave no litter."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import ROOT, file_size_limit
from worldgen import WorldgenError
from worldgen.core import files


def write(path, data=b"new"):
    with files.atomic_write(path) as partial:
        partial.write_bytes(data)


@pytest.mark.parametrize("name", ["in.png", "sub/../in.png", "soft.png", "hard.png"])
def test_an_input_is_safe_under_any_name(tmp_path, name):
    (tmp_path / "sub").mkdir()
    (mine := tmp_path / "in.png").write_bytes(b"mine")
    (tmp_path / "soft.png").symlink_to(mine)
    (tmp_path / "hard.png").hardlink_to(mine)
    with files.guarding_inputs():
        files.check_readable(mine, "sketch")
        with files.guarding_inputs(), pytest.raises(WorldgenError, match="is your sketch"):
            write(tmp_path / name)
        files.discard([tmp_path / name, tmp_path / "absent.png"])
    assert (tmp_path / name).read_bytes() == b"mine"
    write(mine)
    files.discard([tmp_path / name])
    assert not (tmp_path / name).exists()


def test_a_short_write_that_a_library_ignores_replaces_nothing(tmp_path):
    paths = [tmp_path / "small", tmp_path / "large", tmp_path / "last"]
    for path in paths:
        write(path, b"old")
    with (
        file_size_limit(100),
        pytest.raises(WorldgenError, match="large: file too large"),
        files.atomic_write_all(paths) as partials,
    ):
        for path, size in zip(paths, (9, 999, 9), strict=True):
            with partials[path].open("wb", buffering=0) as file:
                file.write(bytes(size))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * 3


def test_the_next_writer_clears_up_after_a_killed_one_and_no_other(tmp_path):
    script = f"""
import os, worldgen.core.files as files
with files.atomic_write({str(tmp_path / "killed.h5")!r}) as partial:
    partial.touch()
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == -signal.SIGKILL
    (killed,) = tmp_path.iterdir()
    names = "00000000-7-0123456789ab.h5", "00000000-8-0123456789ab.h5", "of-my-own.txt"
    elsewhere, old, users = (tmp_path / f".partial-{name}" for name in names)
    for file in (elsewhere, old, users):
        file.touch()
    for file in (old, users):
        os.utime(file, (0, 0))
    with files.atomic_write(tmp_path / "slow") as partial:
        partial.touch()
        files._delete_stale_partials.cache_clear()
        write(tmp_path / "quick")
    assert set(tmp_path.iterdir()) == {elsewhere, users, tmp_path / "slow", tmp_path / "quick"}
    assert killed.suffix == ".h5"


def test_a_denied_folder_is_tried_once(tmp_path, monkeypatch):
    """As on Windows, where `tempfile` tries thousands of millions of names."""
    tries = []

    def denied(path, *_, **__):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    with monkeypatch.context() as patch, pytest.raises(WorldgenError, match="permission denied"):
        patch.setattr(os, "open", denied)
        patch.setattr(tempfile, "_mkstemp_inner", lambda *_: pytest.fail("it would go on trying"))
        files.check_writable(tmp_path / "new" / "map.png")
    assert [Path(path).parent for path in tries] == [tmp_path]
