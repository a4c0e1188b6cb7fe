"""Values that are worked out when first asked for, and then kept."""

from collections.abc import Callable
from functools import cached_property, wraps
from threading import Lock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

Owner = TypeVar("Owner")
Made = TypeVar("Made")
Arguments = ParamSpec("Arguments")

if TYPE_CHECKING:
    lazy = cached_property
else:

    class lazy(cached_property):
        """`cached_property` without Python 3.11's lock, which all of a class's objects share.

        Under that lock, threads that each work on their own block would take turns.
        """

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self.attrname, self.func(instance))


def once(
    make: Callable[Concatenate[Owner, Arguments], Made],
) -> Callable[Concatenate[Owner, Arguments], Made]:
    """Keep each result in the first argument. It is made once, however many threads ask."""

    @wraps(make)
    def kept(owner: Owner, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Made:
        key = make, *arguments, *named.items()
        making, made = vars(owner).setdefault("_kept", {}).setdefault(key, (Lock(), []))
        with making:
            if not made:
                made.append(make(owner, *arguments, **named))
        return made[0]

    return kept
