"""A place that has a name, and the kinds that there are."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.sphere.grid import Grid

# Each kind that we find, and the forms that its names take.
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
    "lake": ("Lake {}",),
    "river": ("{}",),
}
SETTLEMENTS = ("capital", "city", "town", "village")
KINDS = (*FORMS, *SETTLEMENTS, "region")  # only users add the last five


class Area(NamedTuple):
    """The cells that hold one number, on a grid that several features share."""

    numbers: Array  # (6, n, n), with -1 for none
    number: int

    def holds(self, points: Array) -> Array:
        return self.numbers.flat[Grid(self.numbers.shape[-1]).cells_of(points)] == self.number


@dataclass(frozen=True, eq=False)
class Feature:
    kind: str
    point: Array  # a unit vector: the middle, the summit, or a river's last cell
    size: float = 0  # radians: its width, a river's length, or how far a peak is from a higher one
    area: Area | None = None
    # A river's line from its source, (4, count): points, and flows in m3/s.
    course: Array = field(default_factory=lambda: np.empty((4, 0)))
    height_m: float = 0  # a peak's
    name: str = ""
    is_users: bool = False  # the user added or renamed it
