"""What worldgen's own exports say of themselves, inside the file or in one beside it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from worldgen.core.files import check_readable

DESCRIPTION_KEY = "worldgen"  # of the PNG text chunk or the EXR attribute
MAX_DESCRIPTION_BYTES = 1 << 26


def description_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def read_description(path: Path, embedded: str = "") -> dict[str, Any]:
    """Empty for a file that is not one of our heightmaps."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        beside = description_file(path)
        if not embedded and beside.stat().st_size < MAX_DESCRIPTION_BYTES:
            embedded = check_readable(beside, "heightmap's description").read_text("utf-8-sig")
        description = json.loads(embedded)
        if description["generator"].startswith("worldgen") and "min_m" in description:
            return description
    return {}
