"""The land's cells, grouped so that threads can follow rivers side by side."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.sphere.grid import Grid, flat_input
from worldgen.sphere.regions import label_regions

_MOST_PARTS = 8


class Land(NamedTuple):
    """No water passes between land masses, so each part is a problem of its own."""

    mask: Array  # flat
    cells: Array  # part after part
    parts: list[slice]  # of `cells`, and of any order that `trace` gives them

    def by_part(self, work: Callable[..., Any], cells: Array, *args: Any) -> list[Any]:
        """Call `work(some of the cells, *args)` for each part, on all threads."""
        return in_parallel(lambda part: work(cells[part], *args), self.parts)


def find_land(grid: Grid, mask: Array) -> Land:
    """The largest masses get a part each, from the largest, and the rest share the last."""
    cells = np.flatnonzero(mask).astype(np.int32)
    mass = label_regions(grid, mask.reshape(grid.shape), diagonal=True)[0].take(cells)
    rank = np.argsort(np.argsort(-np.bincount(mass), kind="stable"))
    part = np.minimum(rank, _MOST_PARTS - 1).astype(np.uint8).take(mass)
    groups = in_parallel(lambda number: cells[part == number], range(_MOST_PARTS))
    cuts = np.cumsum([0, *map(len, groups)]).tolist()
    parts = [slice(start, stop) for start, stop in pairwise(cuts)]
    return Land(flat_input(mask, np.bool_), np.concatenate(groups), parts)
