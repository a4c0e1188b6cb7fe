"""Read TOML as editors on any system save it, and remember each key's line."""

import re
import tomllib
from pathlib import Path

from worldgen.config.settings import Setting, flattened, tidy_key
from worldgen.core.errors import WorldgenError
from worldgen.core.limits import MAX_CONFIG_BYTES
from worldgen.core.text import read_text

# A value that TOML forbids but that can mean only one thing as text: 0,71 or True or .5
_LOOSE_VALUE = re.compile(r"^([^=#\n]+=\s*)([^\s\"'\[{#][^#\"\\\n]*?)(\s*(?:#.*)?)$")
_CURLY_QUOTES = re.compile("^([^=#]+=\\s*)[\u201c\u201e\u2018](.*)[\u201d\u201c\u2019]")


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
    """Parse, mending each line at which the parser stops if its meaning is beyond doubt."""
    mended = list(lines)
    for _ in range(500):
        try:
            return tomllib.loads("\n".join(mended) + "\n")
        except (ValueError, RecursionError) as error:
            place = re.search(r"at line (\d+)", str(error))
            number = min(int(place[1]), len(lines)) if place else len(lines)
            repair = _mended(mended[number - 1])
            if repair != mended[number - 1]:
                mended[number - 1] = repair
                continue
            reason = re.sub(r" \(at .*\)", "", str(error))
            shown = lines[number - 1].strip()[:80]
            raise WorldgenError(
                f"{source}, line {number}: {shown!r} is not valid TOML ({reason}). "
                "Write key = value under a [section], with text and paths in 'single quotes'."
            ) from None
    raise WorldgenError(f"{source} has too many lines that are not TOML.")


def _mended(line: str) -> str:
    line = re.sub("[\u200b\ufeff]", "", re.sub("[\u00a0\u202f]", " ", line))
    line = _CURLY_QUOTES.sub(r"\1'\2'", line)
    return _LOOSE_VALUE.sub(r'\1"\2"\3', line)


def _line_numbers(lines: list[str]) -> dict[str, int]:
    numbers, section = {}, ""
    for number, line in enumerate(lines, 1):
        bare = re.sub("[\"']", "", line.partition("#")[0]).strip()
        if header := re.fullmatch(r"\[([^=]*)\]", bare):
            section = f"{header[1]}."
        elif "=" in bare:
            numbers[tidy_key(section + bare.partition("=")[0])] = number
    return numbers
