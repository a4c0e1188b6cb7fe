"""A world's summary figures, stored with it as JSON so that they outlast the fields behind them."""

import json
from collections.abc import Mapping

import numpy as np

from worldgen.compute.arrays import Array, CellValues
from worldgen.compute.threads import ahead_of_time
from worldgen.core.fields import Field
from worldgen.core.fields.climate import KOPPEN
from worldgen.core.fields.water import BIOME, GAZETTEER
from worldgen.core.stage import stage
from worldgen.core.summits import crest_heights
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.water.runoff import SECONDS_A_YEAR, TO_FLOW

RELIEF_FIELDS = {"elevation", "cell_area"}
CONTINENT_SHARE = 0.01  # of the planet's surface: Australia is one, and Greenland is not

_READS = (
    "cell_area elevation koppen annual_temperature annual_precipitation runoff downstream "
    "drainage_area discharge ice_discharge water_loss biome river_length river_end climate_report"
)
_KM3_A_YEAR = SECONDS_A_YEAR / 1e9  # from m3/s


@stage(reads=_READS.split(), writes=[GAZETTEER])
def gazetteer(grid: Grid, **arrays: Array) -> Array:
    """Sum the world up: its statistics, its shares of climates and biomes, and its water budget."""
    fields = {name: values.ravel() for name, values in arrays.items()}
    relief = ahead_of_time(lambda: relief_statistics(grid, fields))
    land, climate = _Land(fields), json.loads(fields["climate_report"].tobytes())
    climates, biomes = land.shares(KOPPEN), land.shares(BIOME)
    cover, budget = _cover(fields, land, climates, biomes), land.water_budget()
    summary = {
        "statistics": relief() | cover | climate["statistics"],
        "warning": climate["warning"],
        "koppen_percent": climates,
        "biome_percent": biomes,
        "water_km3_a_year": budget,
    }
    return np.frombuffer(json.dumps(summary).encode(), np.uint8)


def relief_statistics(grid: Grid, fields: Mapping[str, CellValues]) -> dict[str, float]:
    """The statistics that need only the relief, so that a search can skip the climate."""
    land = _Land({name: fields[name].ravel() for name in RELIEF_FIELDS})
    elevation = fields["elevation"].reshape(grid.shape)
    shares = region_areas(grid, *label_regions(grid, elevation > 0, diagonal=True)) / (4 * np.pi)
    radius_km = float(np.sqrt(fields["cell_area"].sum(dtype=float) / (4 * np.pi)))
    continents = int((shares >= CONTINENT_SHARE).sum())
    figures = {
        "land_percent": 100 * shares.sum(),
        "continents": continents,
        "islands": shares.size - continents,
        "largest_land_mass_percent": 100 * shares.max(initial=0) / (shares.sum() or 1),
        "highest_peak_m": highest_peak_m(elevation, radius_km),
        "deepest_trench_m": abs(elevation.min(initial=0)),
        "mean_land_height_m": land.mean("elevation"),
    }
    return _rounded(figures)


def highest_peak_m(elevation: CellValues, radius_km: float) -> float:
    return float(crest_heights(elevation, radius_km).max())


def six_digits(value: float) -> float:
    """Round to the significant digits that single precision holds."""
    return float(f"{value:.6g}")


class _Land:
    """Sums over the land."""

    def __init__(self, fields: Mapping[str, CellValues]) -> None:
        self._fields, self._cells = fields, np.flatnonzero(fields["elevation"] > 0)
        self._area = self["cell_area"].astype(float)
        self.area_km2 = float(self._area.sum())

    def __getitem__(self, name: str) -> Array:
        return self._fields[name][self._cells]

    def mean(self, name: str) -> float:
        return float((self[name] * self._area).sum()) / (self.area_km2 or 1)

    def percent(self, area_km2: float) -> float:
        return 100 * area_km2 / (self.area_km2 or 1)

    def shares(self, field: Field) -> dict[str, float]:
        areas = np.bincount(self[field.name], self._area, len(field.classes))
        named = zip(field.classes[1:], areas[1:], strict=True)
        return {name: six_digits(self.percent(area)) for name, area in named}

    def water_budget(self) -> dict[str, float]:
        below = self["downstream"]
        at_mouth = (below >= 0) & (self._fields["elevation"][below] <= 0)
        flows = {
            "runoff": self.mean("runoff") * self.area_km2 * TO_FLOW,
            "reaches_sea": (self["discharge"] + self["ice_discharge"])[at_mouth].sum(dtype=float),
            "evaporates_on_the_way": self["water_loss"].sum(dtype=float),
        }
        return {name: six_digits(flow * _KM3_A_YEAR) for name, flow in flows.items()}


def _cover(
    fields: Mapping[str, Array], land: _Land, climates: dict[str, float], biomes: dict[str, float]
) -> dict[str, float]:
    """The statistics of climates, biomes and rivers. What a world lacks counts as 0."""

    def climate(prefix: str) -> float:
        return float(sum(share for name, share in climates.items() if name.startswith(prefix)))

    def biome(suffix: str) -> float:
        return float(sum(share for name, share in biomes.items() if name.endswith(suffix)))

    area, ends = fields["cell_area"], fields["river_end"]
    below = fields["downstream"][ends]
    is_main_stem = (below < 0) | (fields["elevation"][below] <= 0)
    closed_km2 = land["drainage_area"][land["downstream"] < 0].sum(dtype=float)
    warmth = np.einsum("i,i", fields["annual_temperature"], area, dtype=float)
    figures = {
        "mean_temperature_c": warmth / area.sum(dtype=float),
        "land_precipitation_mm": land.mean("annual_precipitation"),
        "tropical_percent": climate("A"),
        "arid_percent": climate("B"),
        "temperate_percent": climate("C"),
        "continental_percent": climate("D"),
        "polar_percent": climate("E"),
        "desert_percent": climate("BW"),
        "forest_percent": biome("forest"),
        "ice_sheet_percent": biome("ice_sheet"),
        "lake_percent": biome("lake"),
        "closed_basin_percent": land.percent(closed_km2),
        "longest_river_km": six_digits(fields["river_length"][is_main_stem].max(initial=0)),
        "largest_river_m3_s": six_digits(fields["discharge"][ends[is_main_stem]].max(initial=0)),
    }
    return _rounded(figures)


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {k: v if isinstance(v, int) else round(float(v), 2) for k, v in figures.items()}
