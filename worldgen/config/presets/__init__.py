"""Named configs: each is a TOML file in this folder."""

from pathlib import Path

from worldgen.config.settings import tidy_key

PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def find_preset(name: str) -> Path | None:
    """The preset's file, however its name is cased, spaced or hyphenated."""
    squeezed = {preset.replace("_", ""): path for preset, path in PRESETS.items()}
    return squeezed.get(tidy_key(name).replace("_", ""))
