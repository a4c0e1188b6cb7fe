"""The figures that sum a world up."""

from worldgen.core.statistics import read_gazetteer
from worldgen.dataset import Dataset


def statistics_of(world: Dataset) -> dict[str, float]:
    """The figures that `STATISTICS` describes, as `info` and a batch give them."""
    return read_gazetteer(world["gazetteer"])["statistics"]
