"""The files of an earlier export, which a new one under the same name outdates."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from worldgen.imports.formats.description import MAX_DESCRIPTION_BYTES


def earlier_files(description_file: Path) -> set[Path]:
    """Those that one of our descriptions speaks for. Empty for any other file."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        is_small = description_file.stat().st_size < MAX_DESCRIPTION_BYTES
        if description_file.suffix == ".json" and is_small:
            description = json.loads(description_file.read_bytes())
            if description["generator"].startswith("worldgen"):
                # `with_name` refuses any name that leads out of the folder.
                return set(map(description_file.with_name, _names(description, description_file)))
    return set()


def _names(description: dict[str, Any], file: Path) -> list[str]:
    tiles = description.get("tiles")
    if description["format"] == "textures":
        ends = [tile["suffix"] for tile in tiles] if tiles else [""]
        return [f"{Path(name).stem}{end}.png" for name in description["files"] for end in ends]
    if description["format"] == "heightmap":
        names = [tile["file"] for tile in tiles] if tiles else [file.stem]
        has_sidecars = {"unreal", "byte_order"} <= description.keys()
        return [*names, *(f"{Path(name).stem}.json" for name in names if has_sidecars)]
    return []
