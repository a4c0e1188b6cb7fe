"""The one error and the one warning that users meet, and help in wording them."""

from collections.abc import Iterable
from difflib import get_close_matches


class WorldgenError(ValueError):
    """A mistake that the user can mend. The message names the cause and the cure."""


class MissingField(WorldgenError):
    """One of our fields, which this world lacks."""

    def __init__(self, name: str, offer: str = "", shown_as: str = "") -> None:
        super().__init__(name, offer, shown_as)
        self.name, self._problem = name, f"{shown_as or name} is not in this world.{offer}"

    def __str__(self) -> str:
        return (
            f"{self._problem} If a batch or an earlier release left it out, give the world's file "
            "to `worldgen generate`, which keeps its ground."
        )


class WorldgenWarning(UserWarning):
    """The work went on, but may not be what the user meant. One line, with the cure if any."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> WorldgenError:
    """The error for a name that is not among the choices, with the one probably meant."""
    choices = list(choices)
    close = get_close_matches(str(name).lower(), choices, n=1)
    cure = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
    return WorldgenError(f"Unknown {kind} {name!r}. {cure}")
