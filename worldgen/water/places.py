"""A world's notable places: its land masses, rivers and lakes."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions

Entry = dict[str, Any]

LISTED = 10  # of each kind of place
CONTINENT_SHARE = 0.01  # of the planet's surface: Australia is one, and Greenland is not


class Regions:
    """The connected parts of a mask, which may touch at corners, ranked from the largest."""

    def __init__(self, grid: Grid, mask: Array, cell_area: Array) -> None:
        labels, count = label_regions(grid, mask.reshape(grid.shape), diagonal=True)
        self._grid, self._cells = grid, np.flatnonzero(mask)
        self._labels = labels.take(self._cells)
        areas = np.bincount(self._labels, cell_area[self._cells], count)
        self._by_size = np.argsort(-areas, kind="stable")
        self.areas = areas[self._by_size]

    def cells(self, rank: int) -> Array:
        return self._cells[self._labels == self._by_size[rank]]

    def middle(self, cells: Array) -> int:
        """The cell nearest to the cells' centre, which need not lie among them."""
        cells = cells[:: cells.size // 20_000 + 1]
        points = self._grid.points.reshape(3, -1)[:, cells]
        return int(cells[(points * points.mean(axis=1, keepdims=True)).sum(axis=0).argmax()])


class Places:
    """Finds places in a world's flat fields. Each is a dictionary with units in its keys."""

    def __init__(self, grid: Grid, fields: Mapping[str, Array]) -> None:
        self._grid, self._fields = grid, fields
        self.land = Regions(grid, fields["elevation"] > 0, fields["cell_area"])
        self.surface_km2 = float(fields["cell_area"].sum(dtype=float))
        self.continents = int((self.land.areas >= CONTINENT_SHARE * self.surface_km2).sum())

    @cached_property
    def _lakes(self) -> Regions:
        fields = self._fields
        is_open = fields["biome"] != BIOME.classes.index("ice_sheet")
        return Regions(self._grid, (fields["lake_depth"] > 0) & is_open, fields["cell_area"])

    def highest_peak(self) -> Entry | None:
        peak = self._spot(int(self._fields["elevation"].argmax()))
        return peak if peak["elevation_m"] > 0 else None

    def deepest_trench(self) -> Entry | None:
        trench = self._spot(int(self._fields["elevation"].argmin()))
        return trench if trench["elevation_m"] <= 0 else None

    def land_masses(self) -> list[Entry]:
        def describe(rank: int) -> Entry:
            cells = self.land.cells(rank)
            return {
                "kind": "continent" if rank < self.continents else "island",
                "area_km2": tidy(self.land.areas[rank]),
                **self._place(self.land.middle(cells)),
                "highest_m": tidy(self._fields["elevation"][cells].max()),
            }

        return [describe(rank) for rank in range(min(self.land.areas.size, LISTED))]

    def largest_lakes(self) -> list[Entry]:
        def describe(rank: int) -> Entry:
            cells = self._lakes.cells(rank)
            depth = self._fields["lake_depth"][cells]
            salty = BIOME.classes[self._fields["biome"][cells[0]]] == "salt_lake"
            return {
                "kind": "salt" if salty else "fresh",
                "area_km2": tidy(self._lakes.areas[rank]),
                **self._place(self._lakes.middle(cells)),
                "level_m": tidy(self._fields["water_level"][cells[0]]),
                "depth_m": tidy(depth.max()),
                "volume_km3": tidy((depth * self._fields["cell_area"][cells]).sum() / 1000),
            }

        return [describe(rank) for rank in range(min(self._lakes.areas.size, LISTED))]

    def longest_rivers(self) -> list[Entry]:
        return self._rivers_by(self._fields["river_length"])

    def largest_rivers(self) -> list[Entry]:
        return self._rivers_by(self._fields["discharge"][self._fields["river_end"]])

    @cached_property
    def _main_rivers(self) -> Array:
        """The lines that are no tributaries."""
        below = self._fields["downstream"][self._fields["river_end"]]
        return np.flatnonzero((below < 0) | (self._fields["elevation"][below] <= 0))

    def _rivers_by(self, size: Array) -> list[Entry]:
        fields, rivers = self._fields, self._main_rivers
        stops = np.cumsum(fields["river_point_count"])

        def describe(river: int) -> Entry:
            end, source = fields["river_end"][river], stops[river - 1] if river else 0
            ending = BIOME.classes[fields["biome"][end]]
            inland = ending if ending in ("salt_lake", "salt_flat") else "closed_basin"
            return {
                "length_km": tidy(fields["river_length"][river]),
                "discharge_m3_s": tidy(fields["discharge"][end]),
                "basin_km2": tidy(fields["drainage_area"][end]),
                "ends_in": "sea" if fields["downstream"][end] >= 0 else inland,
                "mouth": self._place(end),
                "source": _coordinates(fields["river_lat"][source], fields["river_lon"][source]),
            }

        return list(map(describe, rivers[np.argsort(-size[rivers], kind="stable")[:LISTED]]))

    def _place(self, cell: int) -> Entry:
        return _coordinates(self._fields["lat"][cell], self._fields["lon"][cell])

    def _spot(self, cell: int) -> Entry:
        return {"elevation_m": tidy(self._fields["elevation"][cell]), **self._place(cell)}


def tidy(value: float) -> float:
    """Six significant digits, which is all that single precision holds."""
    return float(f"{value:.6g}")


def _coordinates(lat: float, lon: float) -> Entry:
    return {"lat": round(float(lat), 3), "lon": round(float(lon), 3)}
