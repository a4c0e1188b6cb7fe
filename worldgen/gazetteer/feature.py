"""A place that has a name, and the kinds that there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Mask, Points
from worldgen.sphere.grid import Grid

# Each kind of natural feature, and the forms that its names take. Any other name is one word.
FORMS = {
    "ocean": ("{} Ocean",),
    "sea": ("{} Sea", "{} Sea", "Sea of {}"),
    "gulf": ("Gulf of {}", "Gulf of {}", "{} Gulf"),
    "bay": ("{} Bay", "{} Bay", "Bay of {}"),
    "strait": ("{} Strait", "Strait of {}", "{} Sound"),
    "trench": ("{} Trench",),
    "continent": ("{}",),
    "archipelago": ("{} Islands", "{} Islands", "{} Isles"),
    "island": ("{}", "{}", "{}", "{} Island"),
    "cape": ("Cape {}", "Cape {}", "{} Point", "{} Head"),
    "range": ("{} Mountains", "{} Mountains", "{} Range"),
    "peak": ("Mount {}", "Mount {}", "{} Peak"),
    "desert": ("{} Desert",),
    "plain": ("{} Plain", "Plain of {}", "{} Lowland"),
    "plateau": ("{} Plateau", "{} Highlands"),
    "hills": ("{} Hills", "{} Hills", "{} Upland", "{} Heights"),
    "forest": ("{} Forest", "Forest of {}"),
    "marsh": ("{} Marshes", "{} Fens"),
    "crater": ("{}",),
    "mare": ("Mare {}", "Mare {}", "{} Planitia"),
    "chaos": ("{} Chaos",),
    "lake": ("Lake {}",),
    "river": ("{}",),
}
SETTLEMENTS = ("capital", "city", "port", "town", "village", "castle", "ruin")
KINDS = (*FORMS, *SETTLEMENTS, "realm", "region")


class Area(NamedTuple):
    """The cells that have one label, in an array that several features share."""

    labels: Indices  # (6, n, n), with -1 for none
    label: int

    def holds(self, points: Points) -> Mask:
        return self.labels.flat[Grid(self.labels.shape[-1]).cells_of(points)] == self.label


@dataclass(frozen=True, eq=False)
class Feature:
    kind: str
    point: Points  # the middle, the summit, or a river's last cell
    size: float = 0  # radians: its width, a river's length, or a peak's isolation
    area: Area | None = None
    # A river's line from its source, (4, count): points, and flows in m3/s.
    course: Array = field(default_factory=lambda: np.empty((4, 0)))
    height_m: float = 0  # a peak's
    figures: Mapping[str, Any] = field(default_factory=dict)  # as `info --json` lists them
    name: str = ""
    is_users: bool = False  # the user added or renamed it

    def changed(self, **changes: Any) -> "Feature":
        """As `dataclasses.replace`, in a fifth of its time: a world has tens of thousands."""
        vars(twin := object.__new__(Feature)).update(vars(self), **changes)
        return twin


def points_of(places: Sequence[Any]) -> Points:
    """Of features, or of anything else that has a `point`."""
    return np.reshape([each.point for each in places], (-1, 3)).T
