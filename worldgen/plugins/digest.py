"""Tell one version of a user's function from another."""

import hashlib
import site
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass
from numbers import Number
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LIBRARIES = (sys.prefix, sys.base_prefix, site.getusersitepackages(), Path(__file__).parents[1])


def code_digest(function: Callable[..., Any]) -> str:
    """Of a function, and of the user's own functions and constants that it uses."""
    parts = _function(function, set()) if isinstance(function, FunctionType) else []
    return hashlib.sha256(b"\0".join([*parts, *_value(function, set())])).hexdigest()[:12]


def _function(function: FunctionType, seen: set[int]) -> Iterator[bytes]:
    yield from _code(function.__code__, function.__globals__, seen)
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    for value in (function.__defaults__, function.__kwdefaults__, *closure):
        yield from _value(value, seen)


def _code(code: CodeType, scope: Mapping[str, Any], seen: set[int]) -> Iterator[bytes]:
    yield code.co_code + repr(code.co_names).encode()
    for value in (*code.co_consts, *map(scope.get, code.co_names)):
        yield from _code(value, scope, seen) if isinstance(value, CodeType) else _value(value, seen)


def _value(value: Any, seen: set[int]) -> Iterator[bytes]:
    if isinstance(value, Number | str | bytes | PurePath):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, set | frozenset):
        yield from sorted(part for each in value for part in _value(each, seen))
    elif id(value) not in seen:
        inside = seen | {id(value)}
        if isinstance(value, FunctionType) and _is_users(value.__code__.co_filename):
            yield from _function(value, inside)
        elif isinstance(value, ModuleType):
            file = getattr(value, "__file__", None)
            yield Path(file).read_bytes() if file and _is_users(file) else b""
        else:
            for part in _parts(value):
                yield from _value(part, inside)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, tuple | list):
        return [*value]
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, type):
        return [each for each in vars(value).values() if isinstance(each, FunctionType | Number)]
    if is_dataclass(value):
        return [getattr(value, name) for name in value.__dataclass_fields__]
    return [value.__wrapped__] if hasattr(value, "__wrapped__") else []


def _is_users(file: str) -> bool:
    return not any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)
