"""Write the reference pages in docs/ from the code: python tools/reference.py"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import typer

import worldgen
from worldgen.cli import make_app
from worldgen.climate.refine import MONTHLY
from worldgen.config.presets import PRESETS
from worldgen.config.schema import Config, config_keys
from worldgen.config.text import allowed, toml_value
from worldgen.core.fields import FIELDS

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- Written by tools/reference.py from the code. -->"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "A mistake gets exit status 2 and one message, before any long work starts. "
        "Progress goes to standard error."
    )
    group: Any = typer.main.get_command(make_app())
    for name, command in group.commands.items():
        yield f"## worldgen {name}"
        yield "\n".join(line.strip() for line in command.help.splitlines())
        yield table(["Argument", "Meaning"], map(_parameter, command.params))


def _parameter(parameter: Any) -> tuple[str, str]:
    meaning = parameter.help or ""
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`", meaning
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return f"`{flags}`", meaning
    if parameter.required:
        meaning += " Required."
    elif parameter.default is not None:
        meaning += f" Default: {parameter.default}."
    return f"`{flags} {parameter.metavar or parameter.name.upper()}`", meaning


def config() -> Iterator[str]:
    yield "# Config keys"
    yield (
        "Set them in a TOML file, with `--set KEY=VALUE`, or with `settings=` in Python. "
        "[The guide](guide.md#configs) says how files are read."
    )
    for section, keys in groupby(config_keys().items(), lambda item: item[0].rpartition(".")[0]):
        if section:
            yield f"## {section}"
            yield type(getattr(Config(), section)).__doc__ or ""
        yield table(["Key", "Default", "Allowed", "Meaning"], (_key(*item) for item in keys))
    yield "## Presets"
    yield "`worldgen config NAME` prints one in full."
    summaries = ((name, path.read_text().split("\n\n")[0]) for name, path in PRESETS.items())
    yield table(["Name", "World"], ((f"`{n}`", text.replace("#", "")) for n, text in summaries))


def _key(key: str, info: Any) -> tuple[str, ...]:
    default = "unset" if info.default is None else f"`{toml_value(info.default)}`"
    return f"`{key}`", default, allowed(info), info.description


def fields() -> Iterator[str]:
    header = ["Name", "Dimensions", "Type", "Unit", "Step", "Meaning"]
    stored = [field for name, field in FIELDS.items() if field.stored and name not in MONTHLY]
    yield "# Fields"
    yield (
        "`world[name]` gives each of these as a read-only array. Values are whole multiples of "
        "the step, where there is one. A world holds only the fields that its config makes: an "
        "imported one has no plates."
    )
    yield "## Stored in the world file"
    yield table(header, map(_field, stored))
    yield "## Worked out on request"
    yield "These are refined from the coarse fields. `world.field(name, month)` gives one month."
    yield table(header, (_field(FIELDS[name]) for name in MONTHLY))
    yield "These follow from the others, and are never stored."
    yield table(header, (_field(each.field) for each in worldgen.World.on_request))


def _field(field: Any) -> tuple[str, ...]:
    classes = f". From 0: {', '.join(field.classes)}" if field.classes else ""
    step = f"{field.step:g}" if field.step else ""
    cells = ", ".join(field.dims), field.dtype, field.unit, step, field.description + classes
    return f"`{field.name}`", *cells


def api() -> Iterator[str]:
    yield "# Python API"
    yield (
        "All that `import worldgen` offers. [The guide](guide.md) shows it in use. `make docs` "
        "fills this page from the docstrings, which `help(worldgen.generate)` prints too."
    )
    is_class = {name: isinstance(getattr(worldgen, name), type) for name in worldgen.__all__}
    for title, wanted in (("Functions", False), ("Classes", True)):
        yield f"## {title}"
        yield from (f"::: worldgen.{name}" for name in is_class if is_class[name] == wanted)


def pages() -> dict[Path, str]:
    writers = commands, config, fields, api
    return {DOCS / f"{w.__name__}.md": "\n\n".join([NOTICE, *w()]) + "\n" for w in writers}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
