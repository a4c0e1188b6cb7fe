"""The exception and the warning that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class WorldgenError(ValueError):
    """Raised for bad input: an argument, a config, a file, or a request that is too large.

    The message names the cause and how to fix it. The command line prints it and exits with
    status 2. Any other exception is a bug in worldgen, or comes from a user's own stage.
    """


class MissingField(WorldgenError):
    """A built-in field that this world does not have."""

    def __init__(self, name: str, offer: str = "", shown_as: str = "") -> None:
        super().__init__(name, offer, shown_as)
        self.name, self._problem = name, f"{shown_as or name} is not in this world.{offer}"

    def __str__(self) -> str:
        return (
            f"{self._problem} If a batch or an earlier release left it out, give the world's file "
            "to `worldgen generate`, which keeps its ground."
        )


class WorldgenWarning(UserWarning):
    """Issued when the work goes on, but its result may not be what was meant.

    Examples are a heightmap with no sea, and a climate that has not converged. The message is one
    line, and names the fix if there is one. `warnings.simplefilter("error", WorldgenWarning)` makes
    each an exception.
    """


def unknown(kind: str, name: object, choices: Iterable[str]) -> WorldgenError:
    """The error for a name that is not among the choices, with the one probably meant."""
    choices = list(choices)
    close = get_close_matches(str(name).lower(), choices, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
    return WorldgenError(f"Unknown {kind} {name!r}. {advice}")
