"""The one place that imports a user's code. Only a flag or an argument leads here."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from pathlib import Path

import cloudpickle

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.stage import Stage
from worldgen.plugins.user_stage import UserStage

StagesLike = Iterable[Stage | str] | Stage | str | None


def find_stages(asked: StagesLike) -> list[Stage]:
    """Stages from themselves, or from text such as "frost:frost_depth"."""
    listed = asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]
    return [_found(each) for each in ([] if asked is None else listed)]


def packed(stages: Iterable[UserStage]) -> bytes:
    """The stages with their modules' code, so that every worker runs them as they are now."""
    stages = tuple(stages)
    modules = {sys.modules.get(stage.function.__module__) for stage in stages} - {None}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(stages)
    except Exception as error:
        names = ", ".join(stage.name for stage in stages)
        raise WorldgenError(
            f"Stage {names} can't be sent to a worker: {error}. Open files inside the function."
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def unpacked(data: bytes, folder: Path) -> tuple[UserStage, ...]:
    """What `packed` was given. `folder` may hold other modules that the stages import."""
    with _searching(folder):
        return cloudpickle.loads(data)


def _found(asked: object) -> Stage:
    found = _imported(asked) if isinstance(asked, str) else asked
    if not isinstance(found, Stage):
        name = getattr(found, "__name__", asked)
        raise WorldgenError(f"{name!s:.60} is not a stage. Decorate it with @worldgen.stage(...).")
    return found


def _imported(text: str) -> object:
    module_name, _, name = text.strip().rpartition(":")
    module_name = module_name.removesuffix(".py")
    if not all(part.isidentifier() for part in (*module_name.split("."), name)):
        raise WorldgenError(
            f"The stage {text!r} is not MODULE:NAME. For `frost` in ./mine.py, write mine:frost."
        )
    try:
        with _searching(Path.cwd()):
            module = import_module(module_name)
    except Exception as error:
        problem = " ".join("".join(traceback.format_exception_only(error)).split())
        raise WorldgenError(
            f"Can't import the stage {text} ({problem}). "
            "Its module must run, and be installed or lie in the working folder."
        ) from error
    if not hasattr(module, name):
        stages = [key for key, value in vars(module).items() if isinstance(value, Stage)]
        raise unknown(f"stage in {module.__file__}:", name, stages or ["(it has none)"])
    return getattr(module, name)


@contextmanager
def _searching(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
