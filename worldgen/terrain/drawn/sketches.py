"""A picture as a world keeps it, and the fields that hold a world's pictures."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Raster
from worldgen.core.bounds import Bounds
from worldgen.core.fields.imported import DRAWN_RIVERS, REGION_BOUNDS, REGION_PAINTS
from worldgen.core.fields.terrain import DRAWING, EDITS

REGION_PIXELS = 1024  # each way
DETAILS = (DRAWN_RIVERS, REGION_BOUNDS, REGION_PAINTS)  # in these, each picture has its number


class Sketch(NamedTuple):
    """A world's drawing is picture 0, and its edits count from 1."""

    paints: CellValues  # a `Drawn` for each cell of `DRAWING_GRID`
    rivers: Array  # (3, points): latitude, longitude, and the point that each joins, or -1
    bounds: Bounds | None = None  # of a region
    region: Raster | None = None  # its paints in finer detail

    def equals(self, other: "Sketch") -> bool:
        pairs = zip(self, other, strict=True)
        return all(np.array_equal(np.asarray(ours), np.asarray(its)) for ours, its in pairs)


def sketch_in(fields: Mapping[str, Array], number: int) -> Sketch:
    """A world of format 2 has paints alone."""
    paints = fields[EDITS.name][number - 1] if number else fields[DRAWING.name]
    rivers = fields.get(DRAWN_RIVERS.name, np.empty((4, 0), np.float32))
    sketch = Sketch(paints, rivers[1:, rivers[0] == number])
    for place, (owner, *edges) in enumerate(fields.get(REGION_BOUNDS.name, ())):
        if owner == number:
            bounds = Bounds(*map(float, edges))
            return sketch._replace(bounds=bounds, region=fields[REGION_PAINTS.name][place])
    return sketch


def sketches_in(fields: Mapping[str, Array]) -> list[Sketch]:
    """All of them, oldest first."""
    numbers = range(DRAWING.name not in fields, len(fields.get(EDITS.name, ())) + 1)
    return [sketch_in(fields, number) for number in numbers]


def as_fields(drawing: Sketch | None, edits: Sequence[Sketch]) -> dict[str, Array]:
    numbered = {n: sketch for n, sketch in enumerate([drawing, *edits]) if sketch is not None}
    if not numbered:
        return {}
    regions = {n: sketch for n, sketch in numbered.items() if sketch.bounds}
    rivers = [np.insert(sketch.rivers, 0, n, axis=0) for n, sketch in numbered.items()]
    bounds = [(n, *sketch.bounds) for n, sketch in regions.items() if sketch.bounds]
    paints = np.array([sketch.region for sketch in regions.values()])
    fields = {
        DRAWN_RIVERS: np.concatenate(rivers, axis=1),
        REGION_BOUNDS: np.reshape(bounds, (-1, 5)),
        REGION_PAINTS: paints.reshape(-1, REGION_PIXELS, REGION_PIXELS),
    }
    fields |= {DRAWING: drawing.paints} if drawing else {}
    fields |= {EDITS: np.stack([edit.paints for edit in edits])} if edits else {}
    return {field.name: field.finished(values) for field, values in fields.items()}
