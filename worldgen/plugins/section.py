"""The config of a world that has users' stages: each adds a section of its own."""

import inspect
from functools import lru_cache
from typing import Any, get_type_hints

from pydantic import PydanticUserError, ValidationError, create_model

from worldgen.core.params import Params, param
from worldgen.plugins.user_stage import UserStage


@lru_cache(maxsize=16)
def with_sections(config: type[Params], stages: tuple[UserStage, ...]) -> Any:
    """A subclass of the config. Its `[stages]` records whose code made the world."""
    code = {stage.name: (str, param(stage.digest, help="")) for stage in stages}
    about = "The stages to give with --stage, each with a digest of its code."
    sections = {"stages": _model("stages", about, code)}
    sections |= {stage.name: _section(stage) for stage in stages}
    extended = _model("Config", "", {k: (type(v), v) for k, v in sections.items()}, config)
    type(extended).user_stages = stages  # type: ignore[attr-defined]
    return type(extended)


def _section(stage: UserStage) -> Params:
    about = (inspect.getdoc(stage.function) or f"The stage {stage.name}.").splitlines()[0]
    keys = {}
    for name, key in stage.keys.items():
        if not isinstance(key.default, bool | int | float | str | None):
            raise stage.error(f"has the key {name}. Its default must be a number, text or a bool.")
        kind = float | None if key.default is None else type(key.default)
        keys[name] = (kind if key.annotation is key.empty else key.annotation, key.default)
    try:
        # Only the keys' annotations are worked out: the others may name what is not imported.
        holder = type("Keys", (), {"__annotations__": {k: v[0] for k, v in keys.items()}})
        scope = getattr(stage.function, "__globals__", {})
        kinds = get_type_hints(holder, scope, {}, include_extras=True)
        section = _model(stage.name, about, {k: (kinds[k], v[1]) for k, v in keys.items()})
        return section.model_validate(dict(section))
    except (NameError, ValueError, PydanticUserError, ValidationError) as error:
        raise stage.error(f"has a key that can't be used: {' '.join(str(error).split())}") from None


def _model(name: str, about: str, keys: dict[str, Any], base: type[Params] = Params) -> Params:
    return create_model(name, __base__=base, __doc__=about, **keys)()
