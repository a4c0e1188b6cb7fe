"""How much memory this process may still take: the least that any limit on it leaves."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIP, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# For each version of Linux's control groups: the limit, the use, and the prefix in memory.stat.
_V1 = "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"
_V2 = "memory.max", "memory.current", ""


def free_memory() -> int:
    """In bytes."""
    import psutil

    amounts = [psutil.virtual_memory().available, *_left_in_cgroups()]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            amounts.append(limit - process.memory_info().vms)
    return max(min(amounts), 0)


def _left_in_cgroups() -> Iterator[int]:
    """A container's or a cluster job's limit may lie on our own group, or on any above it."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text(errors="surrogateescape").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                group = PurePosixPath(path.lstrip("/"))
                for level in (group, *group.parents):
                    with suppress(OSError, ValueError):  # no limit here
                        yield _left(_CGROUPS / controllers / level, *(_V1 if controllers else _V2))


def _left(group: Path, limit_file: str, use_file: str, prefix: str) -> int:
    left = int((group / limit_file).read_text())
    with suppress(OSError):  # some sandboxes show the limit alone
        left -= int((group / use_file).read_text())
        counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
        # Cached files count as used, but give way.
        left += sum(int(counts.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))
    return left
