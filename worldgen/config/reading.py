"""Read TOML as editors on any system save it, and remember each key's line."""

import re
import tomllib
from pathlib import Path

from worldgen.config.mending import mended
from worldgen.config.settings import Setting, flattened, tidy_key
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MAX_CONFIG_BYTES
from worldgen.core.text import read_text


def read_settings(path: Path) -> list[Setting]:
    cure = "Give a TOML config or a world file, or pass a map with --heightmap."
    return parse_settings(read_text(path, "config file", MAX_CONFIG_BYTES, cure), str(path))


def parse_settings(text: str, source: str) -> list[Setting]:
    lines = re.split(r"\r\n|\r|\n", text)
    settings = list(flattened(_parsed(lines, source)))
    numbers, seen = _line_numbers(lines), set()
    for i, setting in enumerate(settings):
        key = tidy_key(setting.key)
        origin = f"{source}, line {numbers[key]}" if key in numbers else source
        settings[i] = setting._replace(origin=origin)
        if key in seen:
            raise settings[i].error(f"{key} is set twice. Keep one of them.")
        seen.add(key)
    return settings


def _parsed(lines: list[str], source: str) -> dict[str, object]:
    try:
        return tomllib.loads(mended("\n".join(lines)) + "\n")
    except (ValueError, RecursionError) as error:
        # Before Python 3.14 the error gives its line only in words.
        reason, _, place = str(error).partition(" (at ")
        found = re.search(r"line (\d+)", place)
        number = min(int(found[1]), len(lines)) if found else len(lines)
        raise WorldgenError(
            f"{source}, line {number}: {lines[number - 1].strip()[:80]!r} is not valid TOML "
            f"({reason}). Write key = value under a [section], with text and paths in "
            "'single quotes'."
        ) from None


def _line_numbers(lines: list[str]) -> dict[str, int]:
    numbers, section = {}, ""
    for number, line in enumerate(lines, 1):
        bare = re.sub("[\"']", "", line.partition("#")[0]).strip()
        if header := re.fullmatch(r"\[([^=]*)\]", bare):
            section = f"{header[1]}."
        elif "=" in bare:
            numbers[tidy_key(section + bare.partition("=")[0])] = number
    return numbers
