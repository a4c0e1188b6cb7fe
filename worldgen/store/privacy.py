"""People share worlds and batches, so these name the user's files without their folders."""

import json
import re
from pathlib import PureWindowsPath

# A config's text, as `to_toml` writes it: a table's header, and a line that names files.
_TABLE = re.compile(r"(?ms)^\[(?:heightmap|sketch)\]$.*?(?=^\[|\Z)")
_FILES = re.compile(r"(?m)^((?:file|edits) = )(.*)$")


def file_name(path: str) -> str:
    """The last part of a path, whichever system it was written on."""
    return PureWindowsPath(path).name


def without_folders(config: str) -> str:
    """A config's text, with each map's path cut down to its name."""

    def shortened(line: re.Match[str]) -> str:
        paths = json.loads(line[2])
        names = file_name(paths) if isinstance(paths, str) else list(map(file_name, paths))
        return line[1] + json.dumps(names, ensure_ascii=False)

    return _TABLE.sub(lambda table: _FILES.sub(shortened, table[0]), config)
