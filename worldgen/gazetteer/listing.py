"""What `info` lists: a world's stored figures, and its greatest features of each kind."""

from typing import Any

import numpy as np

from worldgen.compute.arrays import Points
from worldgen.core.errors import MissingField
from worldgen.core.statistics import read_gazetteer
from worldgen.dataset import Dataset
from worldgen.gazetteer import FIELDS_READ, Feature, Gazetteer
from worldgen.gazetteer.statistics import statistics_of
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.surface.barren import is_barren
from worldgen.water.gazetteer import six_digits

Entry = dict[str, Any]

_LISTED = 10
# Each list's key, the figure that ranks it, and its kinds.
_LISTS = {
    "land_masses": ("area_km2", "continent", "island"),
    "longest_rivers": ("length_km", "river"),
    "largest_rivers": ("discharge_m3_s", "river"),
    "largest_lakes": ("area_km2", "lake"),
    "oceans": ("area_km2", "ocean"),
    "seas": ("area_km2", "sea", "gulf"),
    "ranges": ("area_km2", "range"),
    "deserts": ("area_km2", "desert"),
    "craters": ("diameter_km", "crater"),
    "young_plains": ("area_km2", "mare", "chaos"),
}
_INLAND_WATERS = ("longest_rivers", "largest_rivers", "largest_lakes")

# All that `listing` reads: what the searches need, and what tells whether water is liquid.
FIELDS_LISTED = (
    *FIELDS_READ,
    *("gazetteer", "resurfaced", "downscaling", "ice_sheet"),
    *("annual_temperature", "summer_temperature", "winter_temperature"),
)


def listing(world: Dataset) -> Entry:
    stored, gazetteer = read_gazetteer(world["gazetteer"]), Gazetteer(world)
    gazetteer.search(["ocean", "peak", "trench", *(by[1] for by in _LISTS.values())])
    lists = {key: [*map(_entry, gazetteer.top(_LISTED, *by))] for key, by in _LISTS.items()}
    if missing := sorted(name for name in FIELDS_READ if name not in world):
        # Formats 1 and 2 store these lists, which is all that a slimmed world of theirs has.
        if "largest_lakes" not in stored:
            raise MissingField(missing[0])
        lists |= {key: [{"name": ""} | each for each in stored[key]] for key in _INLAND_WATERS}
    peak = next(iter(gazetteer.top(1, "elevation_m", "peak")), None)
    return {
        "seed": world.seed,
        "resolution": world.resolution,
        "radius_km": world.radius_km,
        "worldgen_version": world.version,
        "is_barren": is_barren(world),
        **stored,
        "statistics": statistics_of(world),
        "highest_peak": peak and _extreme(peak.name, peak.height_m, peak.point),
        "deepest_trench": _deepest(world, gazetteer),
        **lists,
    }


def _entry(feature: Feature) -> Entry:
    def written(figure: Any) -> Any:
        if isinstance(figure, np.ndarray):
            return coordinates(figure)
        return figure if isinstance(figure, str) else six_digits(figure)

    has_middle = feature.area or feature.kind == "crater"
    figures = {key: written(figure) for key, figure in feature.figures.items()}
    return {"name": feature.name} | figures | (coordinates(feature.point) if has_middle else {})


def _deepest(world: Dataset, gazetteer: Gazetteer) -> Entry | None:
    cell = world["elevation"].argmin()
    if (elevation := world["elevation"].flat[cell]) > 0 or is_barren(world):
        return None
    point = Grid(world.resolution).points.reshape(3, -1)[:, [cell]]
    names = (each.name for each in gazetteer.of("trench") if each.area and each.area.holds(point))
    return _extreme(next(names, ""), elevation, point[:, 0])


def _extreme(name: str, elevation_m: float, point: Points) -> Entry:
    return {"name": name, "elevation_m": six_digits(elevation_m)} | coordinates(point)


def coordinates(point: Points) -> Entry:
    lat, lon = to_lat_lon(point)
    return {"lat": round(float(lat), 3), "lon": round(float(lon), 3)}
