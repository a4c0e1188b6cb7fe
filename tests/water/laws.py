"""What must hold of any world's water, checked from its stored fields alone."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from tests.water.landscapes import YEAR_S
from worldgen.core.fields.water import BIOME
from worldgen.core.statistics import read_gazetteer
from worldgen.sphere.grid import Grid


def flat(world):
    cells = SimpleNamespace(**{name: world[name].ravel() for name in _NAMES.split()})
    cells.grid = Grid(world["elevation"].shape[-1])
    cells.land = cells.elevation > 0
    cells.icy = cells.ice_sheet > 0.5
    cells.liquid = ~cells.icy & (cells.summer_temperature > -2)
    cells.flowing = np.flatnonzero(cells.downstream >= 0)
    cells.inland = cells.flowing[cells.land[cells.downstream[cells.flowing]]]
    cells.mouths = np.setdiff1d(cells.flowing, cells.inland)
    cells.sinks = np.flatnonzero(cells.land & (cells.downstream < 0))
    return cells


_NAMES = (
    "elevation cell_area downstream drainage_area discharge water_level lake_depth basin "
    "ice_sheet summer_temperature "
    "stream_order runoff biome vegetation annual_precipitation potential_evaporation gazetteer"
)


def ends(cells):
    """The last cell of land on each cell's way down."""
    end = np.arange(cells.grid.size)
    end[cells.inland] = cells.downstream[cells.inland]
    for _ in range(24):
        end = end[end]
    return end


def all_land_drains_without_a_cycle(cells):
    assert cells.land[cells.flowing].all()
    onward = cells.downstream[cells.flowing, None]
    assert (cells.grid.neighbours[cells.flowing] == onward).any(axis=1).all()
    assert np.isin(ends(cells)[cells.land], [*cells.mouths, *cells.sinks]).all()


def closed_basins_end_in_salt(cells):
    names = {BIOME.classes[biome] for biome in cells.biome[cells.sinks[cells.liquid[cells.sinks]]]}
    assert names <= {"salt_lake", "salt_flat"}


def water_never_runs_uphill(cells):
    level = cells.water_level
    assert (level[cells.downstream[cells.flowing]] <= level[cells.flowing]).all()
    assert (level[~cells.land] == 0).all()
    assert (level[cells.land] > 0).all()


def lakes_are_level(cells):
    depth = np.maximum(cells.water_level - cells.elevation, 0) * (cells.land & cells.liquid)
    assert np.array_equal(cells.lake_depth, depth)
    lake = np.flatnonzero(depth)
    beside = cells.grid.neighbours[lake]
    touching = (beside >= 0) & (depth[beside] > 0)
    assert (cells.water_level[beside] == cells.water_level[lake, None])[touching].all()


def drainage_area_counts_all_land_upstream(cells):
    below = cells.downstream[cells.inland]
    upstream = np.bincount(below, cells.drainage_area[cells.inland], cells.grid.size)
    assert np.allclose(cells.drainage_area, (upstream + cells.cell_area) * cells.land, rtol=1e-5)


def basins_are_numbered_from_the_largest(cells):
    outlets = np.concatenate([cells.mouths, cells.sinks])
    assert np.array_equal(np.sort(cells.basin[outlets]), np.arange(outlets.size))
    assert np.array_equal(cells.basin, np.where(cells.land, cells.basin[ends(cells)], -1))
    assert (np.diff(cells.drainage_area[outlets[np.argsort(cells.basin[outlets])]]) <= 0).all()


def stream_orders_follow_strahler(cells):
    order = cells.stream_order.astype(int)
    rivers = cells.inland[(order[cells.inland] > 0) & cells.liquid[cells.downstream[cells.inland]]]
    below, highest = cells.downstream[rivers], np.zeros_like(order)
    np.maximum.at(highest, below, order[rivers])
    tied = np.bincount(below, order[rivers] == highest[below], order.size) > 1
    assert np.array_equal(order[below], (highest + tied)[below])
    assert (order[highest == 0] <= 1).all()


def water_is_conserved(cells):
    to_flow = cells.cell_area.astype(float) * 1e3 / YEAR_S
    runoff, to_sea = (cells.runoff * to_flow).sum(), cells.discharge[cells.mouths].sum(dtype=float)
    budget = read_gazetteer(cells.gazetteer)["water_km3_a_year"]
    stated = {name: volume * 1e9 / YEAR_S for name, volume in budget.items()}
    assert stated["runoff"] == pytest.approx(runoff, rel=1e-4)
    calved = stated["reaches_sea"] - to_sea
    assert (
        -1e-4 * to_sea
        <= calved
        <= (runoff * 1.0001 if cells.icy[cells.mouths].any() else 1e-4 * to_sea)
    )
    assert stated["reaches_sea"] + stated["evaporates_on_the_way"] == pytest.approx(
        runoff, rel=1e-4
    )
    # No cell makes water: but for meltwater, its flow is at most what arrives and falls on it.
    below = cells.downstream[cells.inland]
    arriving = np.bincount(
        below, np.where(cells.icy, runoff, cells.discharge)[cells.inland], cells.grid.size
    )
    assert (cells.discharge <= (arriving + cells.runoff * to_flow) * 1.0001 + 1e-3).all()
    assert (cells.discharge >= 0).all()


def only_liquid_water_flows(cells):
    for values in (cells.discharge, cells.lake_depth, cells.stream_order):
        assert not values[~cells.liquid].any()


def regions(cells, mask):
    """The areas of a mask's connected parts, from the largest, by SciPy's count."""
    members = np.flatnonzero(mask)
    rows, ways = np.nonzero(mask[cells.grid.neighbours[members]])
    pairs = np.stack([members[rows], cells.grid.neighbours[members[rows], ways]])
    pairs = pairs[:, pairs[1] >= 0]
    graph = sparse.coo_array((np.ones(pairs.shape[1]), pairs), (mask.size, mask.size))
    labels = sparse.csgraph.connected_components(graph, directed=False)[1]
    areas = np.bincount(labels[members], cells.cell_area[members])
    return np.sort(areas[areas > 0])[::-1]


LAWS = [
    all_land_drains_without_a_cycle,
    closed_basins_end_in_salt,
    water_never_runs_uphill,
    lakes_are_level,
    drainage_area_counts_all_land_upstream,
    basins_are_numbered_from_the_largest,
    stream_orders_follow_strahler,
    water_is_conserved,
    only_liquid_water_flows,
]
