"""Put names to a stored gazetteer, and add the seas, ranges and deserts."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from worldgen.dataset import Dataset
from worldgen.gazetteer import Feature, Names
from worldgen.gazetteer.chart import Chart
from worldgen.gazetteer.inland import RIVER_FIELDS
from worldgen.sphere.geometry import from_lat_lon, length, to_lat_lon
from worldgen.water.places import LISTED, Entry, tidy


def with_names(gazetteer: Entry, world: Dataset) -> Entry:
    names = Names(world)

    def leading(kind: str) -> list[Feature]:
        # On a fine world names are sought on a coarser grid, which may rank them differently.
        return list(islice(names.of(kind), 4 * LISTED))

    for key, kind in (("land_masses", "island"), ("largest_lakes", "lake")):
        features = leading(kind)
        for entry in gazetteer[key]:
            entry["name"] = _holder(features, entry)
    if peak := gazetteer["highest_peak"]:
        peak["name"] = next(names.of("peak")).name
    if trench := gazetteer["deepest_trench"]:
        trench["name"] = _holder(leading("trench"), trench)
    _name_rivers([*gazetteer["longest_rivers"], *gazetteer["largest_rivers"]], names, world)
    waters = leading("ocean")
    expanses: dict[str, Iterable[Feature]] = {
        "oceans": (water for water in waters if water.kind == "ocean"),
        "seas": (water for water in waters if water.kind in ("sea", "gulf")),
        "ranges": names.of("range"),
        "deserts": names.of("desert"),
    }
    for key, found in expanses.items():
        entries = (_entry(feature, names.chart) for feature in islice(found, LISTED))
        gazetteer[key] = sorted(entries, key=lambda entry: -entry["area_km2"])
    return gazetteer


def _holder(features: list[Feature], entry: Entry) -> str:
    point = from_lat_lon([entry["lat"]], [entry["lon"]])
    return next((each.name for each in features if each.area and each.area.holds(point)[0]), "")


def _name_rivers(entries: list[Entry], names: Names, world: Dataset) -> None:
    """A river is known by its source, which it shares with no other."""
    if not entries or not all(name in world for name in RIVER_FIELDS):
        for entry in entries:
            entry["name"] = ""
        return
    counts = world["river_point_count"]
    firsts = np.cumsum(counts) - counts
    sources = from_lat_lon(world["river_lat"][firsts], world["river_lon"][firsts])
    wanted = (from_lat_lon([entry["source"]["lat"]], entry["source"]["lon"]) for entry in entries)
    ranks = [int(length(sources - source).argmin()) for source in wanted]
    rivers = list(islice(names.of("river"), max(ranks) + 1))
    for entry, rank in zip(entries, ranks, strict=True):
        entry["name"] = rivers[rank].name


def _entry(feature: Feature, chart: Chart) -> Entry:
    assert feature.area
    numbers, number = feature.area
    area = chart.grid.cell_area[numbers == number].sum() * chart.world.radius_km**2
    lat, lon = (round(float(degrees), 3) for degrees in to_lat_lon(feature.point))
    return {"name": feature.name, "area_km2": tidy(area), "lat": lat, "lon": lon}
