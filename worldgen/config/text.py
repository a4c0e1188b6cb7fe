"""A config as commented TOML."""

import json
from math import inf
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from worldgen.config.schema import Config, config_keys


def to_toml(config: Config) -> str:
    lines, current = [], ""
    for key, value in config.flat().items():
        section, _, name = key.rpartition(".")
        if section != current:
            lines += ["", f"# {type(getattr(config, section)).__doc__}", f"[{section}]"]
            current = section
        info = config_keys(type(config))[key]
        span = f" ({allowed(info)})" if allowed(info) else ""
        if about := " ".join(f"{info.description or ''}{span}".split()):
            lines.append(f"# {about}")
        lines.append(f"# {name} =" if value is None else f"{name} = {toml_value(value)}")
    return "\n".join(lines) + "\n"


def toml_value(value: object) -> str:
    # JSON's numbers, booleans and strings are TOML's too, but for this one control character.
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return text.encode(errors="replace").decode()


def allowed(info: FieldInfo) -> str:
    """The values that a key takes, in words; empty if any of its type will do."""
    if get_origin(info.annotation) is Literal:
        return " or ".join(map(toml_value, get_args(info.annotation)))
    low, high = bounds(info)
    return "" if inf in (-low, high) else f"{low} to {high}"


def bounds(info: FieldInfo) -> tuple[float, float]:
    """The least and the most that a key takes."""
    return (
        max((rule.ge for rule in info.metadata if hasattr(rule, "ge")), default=-inf),
        min((rule.le for rule in info.metadata if hasattr(rule, "le")), default=inf),
    )
