"""How large a request may be, and whether this machine has room for it."""

import os
from contextlib import suppress
from pathlib import Path

from worldgen.core.errors import WorldgenError

MIN_RESOLUTION, MAX_RESOLUTION = 8, 4096
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
MAX_IMAGE_WIDTH = 16384
MAX_CONFIG_BYTES = 1 << 20
BYTES_PER_CELL = 220


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise WorldgenError(f"{name} is {value}. Choose a value from {low} to {high}.")


def check_memory(needed_bytes: float, what: str, cure: str) -> None:
    free = free_memory()
    if free is not None and needed_bytes > free:
        raise WorldgenError(
            f"{what} needs about {needed_bytes / 1e9:.1f} GB of memory, "
            f"and {free / 1e9:.1f} GB is free. {cure}"
        )


def free_memory() -> int | None:
    """Bytes that this process may still take, or None where the system does not say."""
    amounts = []
    with suppress(OSError, ValueError, AttributeError):
        amounts.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError, IndexError):
        amounts.append(1024 * int(_word_after("/proc/meminfo", "MemAvailable:")))
    with suppress(OSError, ValueError, IndexError):
        taken = 1024 * int(_word_after("/proc/self/status", "VmSize:"))
        amounts.append(int(_word_after("/proc/self/limits", "Max address space")) - taken)
    for container_limit in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            amounts.append(int(Path("/sys/fs/cgroup", container_limit).read_text()))
    return min(amounts, default=None)


def _word_after(path: str, label: str) -> str:
    return Path(path).read_text().split(label)[1].split()[0]
