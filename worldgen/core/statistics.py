"""The figures that sum a world up, which `info` shows and a batch tabulates and searches."""

import json
import warnings
from typing import Any, NamedTuple

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenWarning


class Statistic(NamedTuple):
    description: str
    # How far a coarse preview's figure may lie from the world's; None if it tells us nothing.
    preview_margin: float | None = None


STATISTICS = {
    "land_percent": Statistic("Land, as a share of the surface"),
    "continents": Statistic("Land masses that cover 1% of the surface or more"),
    "islands": Statistic("Smaller land masses"),
    "largest_land_mass_percent": Statistic("The largest land mass, as a share of the land"),
    "highest_peak_m": Statistic("Height of the highest land"),
    "deepest_trench_m": Statistic("Depth of the deepest sea"),
    "mean_land_height_m": Statistic("Mean height of the land"),
    "mean_temperature_c": Statistic("Yearly mean temperature of the whole surface", 0.8),
    "land_precipitation_mm": Statistic("Yearly mean precipitation on land", 30),
    "tropical_percent": Statistic("Land with a tropical climate (A)", 2),
    "arid_percent": Statistic("Land with an arid climate (B)", 2),
    "temperate_percent": Statistic("Land with a temperate climate (C)", 3),
    "continental_percent": Statistic("Land with a continental climate (D)", 6),
    "polar_percent": Statistic("Land with a polar climate (E)", 6),
    "desert_percent": Statistic("Land with a desert climate (BW)", 2),
    "forest_percent": Statistic("Land under forest", 5),
    "ice_sheet_percent": Statistic("Land under ice sheets", 6),
    "lake_percent": Statistic("Land under lakes"),
    "closed_basin_percent": Statistic("Land that does not drain to the sea"),
    "longest_river_km": Statistic("Length of the longest river"),
    "largest_river_m3_s": Statistic("Flow at the mouth of the largest river"),
    "sea_ice_percent": Statistic("Sea under ice, over the year", 2),
    "albedo": Statistic("Share of the sunlight that the planet reflects", 0.01),
    "global_precipitation_mm": Statistic("Yearly mean precipitation on the whole surface", 30),
    "energy_residual_w_m2": Statistic("Sunlight absorbed, less heat sent to space"),
    "water_residual_percent": Statistic("Evaporation less precipitation, as a share of them"),
}


def read_gazetteer(stored: Array) -> dict[str, Any]:
    """What a world's `gazetteer` field says. Its key "statistics" holds the figures above.

    Its "warning" is empty unless the climate is in doubt.
    """
    return {"warning": ""} | json.loads(stored.tobytes())


def warn_of_doubts(gazetteer: Array) -> None:
    """Warn the caller of a public function, if this world's climate is in doubt."""
    if warning := read_gazetteer(gazetteer)["warning"]:
        warnings.warn(warning, WorldgenWarning, stacklevel=4)
