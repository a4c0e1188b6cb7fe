"""The figures that sum a world up."""

from worldgen.core.statistics import read_gazetteer
from worldgen.dataset import Dataset
from worldgen.surface.barren import barren_ground, is_barren
from worldgen.water.gazetteer import highest_peak_m


def statistics_of(world: Dataset) -> dict[str, float]:
    """The figures that `STATISTICS` describes, as `info` and a batch give them."""
    stored = read_gazetteer(world["gazetteer"])
    if is_barren(world):  # its summits stand on the rims of craters, which the cells blur
        highest = float(barren_ground(world).summits.height_m[0])
        return stored["statistics"] | {"highest_peak_m": highest, "continents": 0, "islands": 0}
    if "highest_peak" not in stored:
        return stored["statistics"]
    # Formats 1 and 2 list places too, and give the highest cell's mean height as its summit's.
    highest = highest_peak_m(world["elevation"], world.radius_km)
    return stored["statistics"] | {"highest_peak_m": highest}
