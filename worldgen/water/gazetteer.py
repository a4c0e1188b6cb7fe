"""A world's notable places and figures, worked out once and stored with it as JSON."""

import json
from collections.abc import Callable, Mapping
from operator import call

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.core.fields import Field
from worldgen.core.fields.climate import KOPPEN
from worldgen.core.fields.water import BIOME, GAZETTEER
from worldgen.core.stage import stage
from worldgen.sphere.grid import Grid
from worldgen.water.places import Entry, Places, tidy
from worldgen.water.runoff import SECONDS_A_YEAR, TO_FLOW

RELIEF_FIELDS = {"elevation", "cell_area"}

_READS = (
    "lat lon cell_area elevation koppen annual_temperature annual_precipitation runoff downstream "
    "drainage_area discharge water_level lake_depth water_loss biome "
    "river_point_count river_lat river_lon river_length river_end climate_report"
)
_KM3_A_YEAR = SECONDS_A_YEAR / 1e9  # from m3/s


@stage(reads=_READS.split(), writes=[GAZETTEER])
def gazetteer(grid: Grid, **arrays: Array) -> Array:
    """Find the largest and the highest of everything, and sum the world up."""
    fields = {name: values.ravel() for name, values in arrays.items()}
    places, land = Places(grid, fields), _Land(fields)
    finders: dict[str, Callable[[], object]] = {
        "land_masses": places.land_masses,
        "highest_peak": places.highest_peak,
        "deepest_trench": places.deepest_trench,
        "longest_rivers": places.longest_rivers,
        "largest_rivers": places.largest_rivers,
        "largest_lakes": places.largest_lakes,
        "koppen_percent": lambda: land.shares(KOPPEN),
        "biome_percent": lambda: land.shares(BIOME),
        "water_km3_a_year": land.water_budget,
    }
    entries = dict(zip(finders, in_parallel(call, finders.values()), strict=True))
    climate = json.loads(fields["climate_report"].tobytes())
    statistics = _statistics(fields, places, land, entries) | climate["statistics"]
    text = json.dumps({"statistics": statistics, "warning": climate["warning"], **entries})
    return np.frombuffer(text.encode(), np.uint8)


def relief_statistics(grid: Grid, fields: Mapping[str, Array]) -> dict[str, float]:
    """The gazetteer's figures that need only the relief, so that a search can skip the climate."""
    flat = {name: fields[name].ravel() for name in RELIEF_FIELDS}
    return _relief(flat, Places(grid, flat), _Land(flat))


class _Land:
    """Sums over the land."""

    def __init__(self, fields: Mapping[str, Array]) -> None:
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
        return {name: tidy(self.percent(area)) for name, area in named}

    def water_budget(self) -> dict[str, float]:
        below = self["downstream"]
        at_mouth = (below >= 0) & (self._fields["elevation"][below] <= 0)
        flows = {
            "runoff": self.mean("runoff") * self.area_km2 * TO_FLOW,
            "reaches_sea": self["discharge"][at_mouth].sum(dtype=float),
            "evaporates_on_the_way": self["water_loss"].sum(dtype=float),
        }
        return {name: tidy(flow * _KM3_A_YEAR) for name, flow in flows.items()}


def _statistics(
    fields: Mapping[str, Array], places: Places, land: _Land, entries: Entry
) -> dict[str, float]:
    """The figures that `STATISTICS` describes. What a world lacks counts as 0."""

    def climates(prefix: str) -> float:
        return sum(v for name, v in entries["koppen_percent"].items() if name.startswith(prefix))

    def biomes(suffix: str) -> float:
        return sum(v for name, v in entries["biome_percent"].items() if name.endswith(suffix))

    def first(kind: str, key: str) -> float:
        return entries[kind][0][key] if entries[kind] else 0

    closed_km2 = land["drainage_area"][land["downstream"] < 0].sum(dtype=float)
    warmth = (fields["annual_temperature"] * fields["cell_area"]).sum(dtype=float)
    figures = {
        "mean_temperature_c": warmth / places.surface_km2,
        "land_precipitation_mm": land.mean("annual_precipitation"),
        "tropical_percent": climates("A"),
        "arid_percent": climates("B"),
        "temperate_percent": climates("C"),
        "continental_percent": climates("D"),
        "polar_percent": climates("E"),
        "desert_percent": climates("BW"),
        "forest_percent": biomes("forest"),
        "ice_sheet_percent": biomes("ice_sheet"),
        "lake_percent": biomes("lake"),
        "closed_basin_percent": land.percent(closed_km2),
        "longest_river_km": first("longest_rivers", "length_km"),
        "largest_river_m3_s": first("largest_rivers", "discharge_m3_s"),
    }
    return _relief(fields, places, land) | _rounded(figures)


def _relief(fields: Mapping[str, Array], places: Places, land: _Land) -> dict[str, float]:
    areas = places.land.areas
    figures = {
        "land_percent": 100 * land.area_km2 / places.surface_km2,
        "continents": places.continents,
        "islands": areas.size - places.continents,
        "largest_land_mass_percent": land.percent(areas.max(initial=0)),
        "highest_peak_m": fields["elevation"].max(initial=0),
        "deepest_trench_m": abs(fields["elevation"].min(initial=0)),
        "mean_land_height_m": land.mean("elevation"),
    }
    return _rounded(figures)


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    counts = ("continents", "islands")
    return {
        name: value if name in counts else round(float(value), 2) for name, value in figures.items()
    }
