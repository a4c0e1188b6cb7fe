"""What every public function does, whichever module it lives in."""

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any

from worldgen.core.errors import WorldgenError
from worldgen.core.files import guarding_inputs


def public(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, sparing the files that it reads, and naming an argument of the wrong type.

    Types are looked at only after a call has failed. So whatever works, such as a NumPy integer or
    a seed given as text, goes on working.
    """

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            with guarding_inputs():
                return function(*args, **kwargs)
        except WorldgenError:
            raise
        except (TypeError, AttributeError, ValueError, LookupError) as error:
            with suppress(TypeError):  # a call that does not fit has said so already
                given = inspect.signature(function).bind(*args, **kwargs).arguments
                if problem := _wrong_type(function, given, isinstance(error, TypeError)):
                    raise WorldgenError(problem) from error
            raise

    call.__module__ = "worldgen"  # where pickle will find it
    return call


def _wrong_type(
    function: Callable[..., Any], given: Mapping[str, Any], exactly: bool
) -> str | None:
    from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError

    config = ConfigDict(arbitrary_types_allowed=True)
    for strict in (False, exactly):  # the plainly wrong come before such as "7" for 7
        for name, value in given.items():
            kind = function.__annotations__[name]
            try:
                TypeAdapter(kind, config=config).validate_python(value, strict=strict)
            except PydanticUserError:  # a type that is only named, to keep its import for later
                continue
            except ValidationError:
                return f"{name} is {value!r:.60}. {function.__name__} takes {_spelled(kind)} there."
    return None


def _spelled(kind: Any) -> str:
    return re.sub(r"\w+\.", "", inspect.formatannotation(kind))
