"""Craters, and the plains of lava between them."""

from collections.abc import Iterator

import numpy as np

from worldgen.gazetteer.feature import Feature
from worldgen.gazetteer.search_grid import SearchGrid
from worldgen.surface.barren import is_barren, lid_of, overprint_of

_NARROWEST = 0.012  # radians
_MOST = 1500


def craters(search: SearchGrid) -> Iterator[Feature]:
    """From the widest, leaving out those that are worn away, buried, or under the sea."""
    world, landforms = search.world, overprint_of(search.world)
    if landforms is None or not landforms.craters.age_gyr:
        return
    found = landforms.craters.listed(_NARROWEST * world.radius_km)
    cells = search.grid.cells_of(found.points)
    is_buried = (search.field("resurfaced")[cells] > 0.5) & found.is_buriable
    is_shown = ~is_buried & ~found.is_erased & (search.land[cells] | (not search.has_seas))
    shown = np.flatnonzero(is_shown)
    for k in shown[np.argsort(-found.diameter_km[shown], kind="stable")][:_MOST]:
        km = float(found.diameter_km[k])
        figures = {"diameter_km": km, "age_gyr": float(found.age_gyr[k])}
        yield Feature("crater", found.points[:, k], km / world.radius_km, figures=figures)


def lava_plains(search: SearchGrid) -> Iterator[Feature]:
    """The broad parts of a barren world's young ground: maria on rock, and chaos on ice."""
    lid = lid_of(search.world)
    if not (lid and is_barren(search.world)):
        return iter(())
    is_young = search.smooth(search.field("resurfaced"), 1.5) > 0.6
    depth = search.distance_inside(is_young, 1.5) + search.smooth(is_young, 1.5) / 100
    labels = search.segmented(depth, is_young, saddle=0.75, reach_deg=30)
    return search.features("chaos" if lid.crust == "ice" else "mare", labels, least_deg=3)
