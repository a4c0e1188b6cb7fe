import resource

import psutil
import pytest

from worldgen.core import memory

MB = 10**6
UNLIMITED = {"memory.max": "max", "memory.current": 5 * MB}


def v2(limit, used, cached=0):
    stat = f"anon 1\nactive_file {cached // 2}\ninactive_file {cached // 2}"
    return {"memory.max": limit, "memory.current": used, "memory.stat": stat}


def v1(limit, used, cached=0):
    stat = f"inactive_file 1\ntotal_inactive_file {cached}"
    return {"memory.limit_in_bytes": limit, "memory.usage_in_bytes": used, "memory.stat": stat}


@pytest.mark.parametrize(
    ("membership", "groups", "free_mb"),
    [
        ("0::/", {".": v2(90 * MB, 30 * MB)}, 60),
        ("0::/", {".": v2(90 * MB, 80 * MB, cached=40 * MB)}, 50),
        ("0::/", {".": v2(90 * MB, 95 * MB)}, 0),
        ("0::/", {".": {"memory.max": 90 * MB}}, 90),
        (
            "0::/slurm/job/step",
            {"slurm/job": v2(50 * MB, 10 * MB), "slurm/job/step": UNLIMITED},
            40,
        ),
        ("0::/a/b", {"a": v2(90 * MB, 70 * MB), "a/b": v2(50 * MB, 10 * MB)}, 20),
        ("5:cpu:/x\n4:memory:/job/step\n0::/", {"memory/job": v1(70 * MB, 50 * MB, 10 * MB)}, 30),
        ("4:memory:/docker/not-seen-from-inside", {"memory": v1(70 * MB, 20 * MB)}, 50),
    ],
)
def test_the_tightest_control_group_decides(tmp_path, monkeypatch, membership, groups, free_mb):
    for group, files in groups.items():
        (tmp_path / group).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (tmp_path / group / name).write_text(f"{content}\n")
    (tmp_path / "membership").write_text(membership)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "membership")
    assert memory.free_memory() == free_mb * MB


def test_a_system_with_no_proc_folder_has_a_limit_too(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "absent")
    monkeypatch.delattr(psutil, "RLIMIT_AS")
    room = psutil.virtual_memory()._replace(available=7 * MB)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: room)
    assert memory.free_memory() == 7 * MB


def test_a_limit_on_the_address_space_counts_what_is_taken():
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(
        resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 300 * MB, before[1])
    )
    try:
        assert memory.free_memory() == pytest.approx(300 * MB, rel=0.3)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
