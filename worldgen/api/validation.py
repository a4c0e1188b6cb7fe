"""The decorator that every public function has."""

import inspect
import re
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from worldgen.core.errors import WorldgenError
from worldgen.core.files import guarding_inputs

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Check each argument against its annotation before the call, and protect the files it reads.

    Annotations must be real types, not strings. Scalars are converted, so that "7" and a NumPy
    integer both arrive as an `int`. A warning's `stacklevel` must count the wrapper.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            parameter = signature.parameters[name]
            is_checked = name != "self" and parameter.kind != parameter.VAR_KEYWORD
            if is_checked and value is not parameter.default:
                bound.arguments[name] = _validated(function, parameter, value)
        with guarding_inputs():
            return function(*bound.args, **bound.kwargs)

    return call


def _validated(function: Callable[..., Any], parameter: inspect.Parameter, value: object) -> object:
    try:
        scalar = value.item() if isinstance(value, np.generic) else value
        # pydantic would take True for 1, and bytes for text.
        strict = isinstance(scalar, bool | bytes)
        result = _adapter(parameter.annotation).validate_python(scalar, strict=strict)
    except ValidationError:
        expected = re.sub(r"\w+\.", "", inspect.formatannotation(parameter.annotation))
        raise WorldgenError(
            f"{parameter.name} is {value!r:.60}. {function.__name__} takes {expected} there."
        ) from None
    return result if isinstance(result, int | float | str) else value


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
