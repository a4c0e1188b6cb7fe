"""A document as the arguments of `worldgen generate`.

The studio builds from these same arguments, so the command that it shows gives the same arrays.
"""

import hashlib
import os
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from worldgen.build.recipe import Recipe, read_recipe, shortcuts
from worldgen.config.schema import Config
from worldgen.config.settings import Setting, parse_assignment, to_config
from worldgen.config.text import toml_value
from worldgen.core.errors import WorldgenError
from worldgen.imports.sketch import is_transparent
from worldgen.serve.studio.document import PICTURE_KEYS, STORED, Document, Picture
from worldgen.serve.studio.folder import Folder


@dataclass(frozen=True)
class Plan:
    source: str  # a preset's name, or a world's path
    seed: int | None
    resolution: int | None
    assignments: tuple[str, ...]  # each KEY=VALUE

    def recipe(self) -> Recipe:
        settings = [parse_assignment(each, flag="") for each in self.assignments]
        flags = shortcuts(self.seed, self.resolution, None, None)
        return read_recipe(self.source, [*settings, *flags])

    def coarse(self, folder: Folder, resolution: int) -> "Plan":
        """A stored world has a coarse copy, which spares each preview the reading of all of it."""
        source = str(folder.coarse) if self.source == str(folder.stored) else self.source
        return replace(self, source=source, resolution=resolution)

    @property
    def output(self) -> Path:
        """The folder that `command` writes. Each plan has its own."""
        return Path("outputs", f"studio-{hashlib.sha256(repr(self).encode()).hexdigest()[:6]}")

    @property
    def command(self) -> str:
        return command_line(["generate", *self._arguments(), f"--output={self.output}"])

    @property
    def batch_command(self) -> str:
        arguments = replace(self, seed=None)._arguments()
        return command_line(["batch", *arguments, "--seeds=1-12", f"--output={self.output}-batch"])

    def _arguments(self) -> list[str]:
        flags = {"seed": self.seed, "resolution": self.resolution}
        return [
            self.source,
            *(word for each in self.assignments for word in ("--set", each)),
            *(f"--{flag}={value}" for flag, value in flags.items() if value is not None),
        ]


def plan_for(document: Document, folder: Folder, paint: Path | None = None) -> Plan:
    """`paint` is the picture of the document's strokes."""
    source = str(folder.stored) if document.base == STORED else document.base
    settings: dict[str, object] = dict(document.settings)
    flags = [Setting(key, settings.pop(key)) for key in ("seed", "resolution") if key in settings]
    config, edits, is_replaced = to_config(flags), [], False
    for picture in document.pictures:
        file, options = str(folder.file(picture.file)), picture_config(picture).sketch.options
        if picture.role in ("region", "changes") or options.is_region:
            edits.append(options.entry(file))
        elif picture.role == "planet" and document.base == STORED and is_transparent(file):
            raise WorldgenError(
                "On a stored world, a picture with transparent parts can only be changes. "
                "Choose that, or fill its sea with blue."
            )
        else:
            section = "heightmap" if picture.role == "heightmap" else "sketch"
            settings |= {f"{section}.file": file, **picture.settings}
            is_replaced = True
    if edits := edits + [str(paint)] * bool(paint):
        earlier = () if is_replaced else read_recipe(source).config.sketch.edits
        settings["sketch.edits"] = [*earlier, *edits]
    texts = (f"{k}={v if isinstance(v, str) else toml_value(v)}" for k, v in settings.items())
    resolution = config.resolution if "resolution" in document.settings else None
    return Plan(source, config.seed, resolution, tuple(texts))


def picture_config(picture: Picture) -> Config:
    """The defaults, with the keys that say how this picture is read."""
    if strangers := picture.settings.keys() - PICTURE_KEYS[picture.role]:
        raise WorldgenError(f"{min(strangers)} does not apply to this kind of picture.")
    return to_config(Setting(*pair) for pair in picture.settings.items())


def command_line(arguments: Iterable[str]) -> str:
    """Quoted for this system's shell."""
    words = ["worldgen", *arguments]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def config_text(config: Config) -> str:
    """As TOML, with only the keys that differ from their defaults."""
    defaults, tables = Config().flat(), []
    changed = {key: value for key, value in config.flat().items() if value != defaults.get(key)}
    for section, keys in groupby(changed, lambda key: key.rpartition(".")[0]):
        lines = [f"{key.rpartition('.')[2]} = {toml_value(changed[key])}" for key in keys]
        tables.append("\n".join([f"[{section}]", *lines] if section else lines))
    return "\n\n".join(tables) + "\n"
