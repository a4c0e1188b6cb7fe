"""Turn keys and values, as people type them, into a checked config."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, get_args, get_origin

import numpy as np
from pydantic import ValidationError

from worldgen.config.schema import Config, config_keys
from worldgen.config.text import allowed
from worldgen.core.errors import WorldgenError
from worldgen.core.text import read_number


class Setting(NamedTuple):
    key: str  # dotted
    value: Any
    origin: str = ""  # where the user wrote it, such as "mine.toml, line 3"

    @property
    def is_from_file(self) -> bool:
        return ", line " in self.origin

    def error(self, problem: str) -> WorldgenError:
        return WorldgenError(f"{self.origin}: {problem}" if self.origin else problem)


def flattened(tables: Mapping[str, Any], prefix: str = "") -> Iterator[Setting]:
    """Settings from nested tables, dotted keys or a mix of both."""
    for name, value in tables.items():
        if isinstance(value, Mapping) and tidy_key(f"{prefix}{name}") != "sketch.colours":
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield Setting(f"{prefix}{name}", value)


def parse_assignment(text: str, flag: str = "--set") -> Setting:
    key, equals, value = text.partition("=")
    if not equals:
        raise WorldgenError(f"{flag} {text} has no value. Write it as KEY=VALUE.")
    value = value.strip()
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return Setting(key, value[1:-1] if quoted else value, flag)


def to_config(settings: Iterable[Setting], schema: type[Config] = Config) -> Config:
    """The defaults with these settings applied in order."""
    settings = sorted(settings, key=lambda setting: not tidy_key(setting.key).startswith("stages."))
    tidied = (cleaned(setting, schema) for setting in settings)
    # A digest is of the code that runs now, whatever an earlier world recorded.
    latest = {each.key: each for each in tidied if not each.key.startswith("stages.")}
    tables: dict[str, Any] = {}
    for key, setting in latest.items():
        section, _, name = key.rpartition(".")
        (tables.setdefault(section, {}) if section else tables)[name] = setting.value
    try:
        return schema.model_validate(tables)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        reason = fault["msg"].removeprefix("Value error, ")
        if key not in latest:
            raise WorldgenError(f"In [{key}], {reason}.") from None
        span = allowed(config_keys(schema)[key])
        raise latest[key].error(_complaint(latest[key], span, fault["type"], reason)) from None


def cleaned(setting: Setting, schema: type[Config] = Config) -> Setting:
    """The setting under its proper key, with text read as the key's type."""
    key, keys = tidy_key(setting.key), config_keys(schema)
    if key not in keys:
        if (name := key.removeprefix("stages.")) != key:
            raise setting.error(
                f"This config needs the stage {name}. Give it with --stage MODULE:{name} (stages=)."
            )
        raise setting.error(f"Unknown key {setting.key.strip()!r}. {_suggestion(key, keys)}")
    value = setting.value.item() if isinstance(setting.value, np.generic) else setting.value
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    setting = setting._replace(key=key, value=value)
    annotation = keys[key].annotation
    if {int, float} & {annotation, *get_args(annotation)}:
        return setting._replace(value=_number(setting))
    if isinstance(value, str) and get_origin(annotation) is tuple:
        return setting._replace(value=as_list(value))
    if isinstance(value, str) and (annotation is bool or get_origin(annotation) is Literal):
        return setting._replace(value=value.strip().lower())
    return setting


def as_list(text: str) -> list[str]:
    """The items of text such as `[]` or `["a.png", b.png]`. With no brackets, it is one item."""
    text = text.strip()
    if not (text.startswith("[") and text.endswith("]")):
        return [text] if text else []
    # Not as TOML: shells strip the quotes, and a Windows path is full of backslashes.
    items = re.findall(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]+))""", text[1:-1])
    return [item for groups in items if (item := "".join(groups).strip())]


def tidy_key(key: str) -> str:
    return ".".join(re.sub(r"[\s-]+", "_", part.strip()) for part in key.lower().split("."))


def _suggestion(key: str, keys: Collection[str]) -> str:
    if key.startswith("batch."):
        return "That belongs to a batch: run it with `worldgen batch`."
    in_section = [known for known in keys if known.startswith(f"{key}.")]
    if in_section:
        return f"That is a section; its keys are {', '.join(in_section)}."
    name = key.rpartition(".")[2]
    by_name = {known.rpartition(".")[2]: known for known in keys}
    guesses = [
        *get_close_matches(key, keys, cutoff=0.85),
        *(known for short, known in by_name.items() if len(name) > 2 and name in short),
        *(known for short, known in by_name.items() if name.endswith(f"_{short}")),
        *(by_name[short] for short in get_close_matches(name, by_name, cutoff=0.7)),
        *get_close_matches(key, keys),
    ]
    return f"Did you mean {guesses[0]!r}?" if guesses else "`worldgen config` lists the keys."


def _number(setting: Setting) -> Any:
    if isinstance(setting.value, bool):
        raise setting.error(f"{setting.key} is {str(setting.value).lower()}. Give a number.")
    if not isinstance(setting.value, str):
        return setting.value
    try:
        return read_number(setting.value)
    except WorldgenError as error:
        raise setting.error(f"{setting.key} is {error}") from None
    except ValueError:
        problem = f"{setting.key} is {setting.value.strip()!r}."
        raise setting.error(f"{problem} Give a plain number, with no unit.") from None


def _complaint(setting: Setting, span: str, fault: str, reason: str) -> str:
    cures = {
        "greater_than_equal": f"Choose a value from {span}",
        "less_than_equal": f"Choose a value from {span}",
        "finite_number": f"Choose a finite value from {span}",
        "int_from_float": f"Choose a whole number from {span}",
        "literal_error": f"Choose {span}",
        "bool_parsing": "Choose true or false",
    }
    cure = (
        cures[fault]
        if fault in cures and (span or "bool" in fault)
        else reason[0].upper() + reason[1:]
    )
    return f"{setting.key} is {setting.value!r:.60}. {cure}."
