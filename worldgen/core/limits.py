"""How large a request may be, and whether this machine has room for it."""

from numbers import Integral

from worldgen.core.errors import WorldgenError
from worldgen.core.memory import free_memory

MIN_RESOLUTION, MAX_RESOLUTION = 8, 4096
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
MAX_IMAGE_WIDTH = 16384
MAX_CONFIG_BYTES = 1 << 20
BYTES_PER_CELL = 220
MILE_KM = 1.609344


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise WorldgenError(f"{name} is {value}. Choose a value from {low} to {high}.")


def check_month(month: object) -> int:
    if not isinstance(month, Integral) or isinstance(month, bool) or not 1 <= int(month) <= 12:
        raise WorldgenError(f"month is {month!r}. Choose a whole number from 1 to 12.")
    return int(month)


def check_memory(needed_bytes: float, what: str, cure: str) -> None:
    if needed_bytes > (free := free_memory()):
        raise WorldgenError(
            f"{what} needs about {needed_bytes / 1e9:.1f} GB of memory, "
            f"and {free / 1e9:.1f} GB is free. {cure}"
        )
