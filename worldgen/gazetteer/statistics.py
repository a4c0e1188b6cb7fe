"""The figures that sum a world up."""

from worldgen.core.statistics import read_gazetteer
from worldgen.dataset import Dataset
from worldgen.water.gazetteer import highest_peak_m


def statistics_of(world: Dataset) -> dict[str, float]:
    """The figures that `STATISTICS` describes, as `info` and a batch give them."""
    stored = read_gazetteer(world["gazetteer"])
    if "highest_peak" not in stored:
        return stored["statistics"]
    # Formats 1 and 2 list places too, and give the highest cell's mean height as its summit's.
    highest = highest_peak_m(world["elevation"], world.radius_km)
    return stored["statistics"] | {"highest_peak_m": highest}
