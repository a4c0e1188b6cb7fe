"""A section of the config: typed, bounded and documented keys."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Params(BaseModel):
    """A subclass's docstring and its keys' help become the comments of `worldgen config`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def param(default: Any, *, help: str, ge: float | None = None, le: float | None = None) -> Any:
    """A config key. A default of None means that it may be left unset."""
    return Field(default, description=help, ge=ge, le=le)
