"""A world's summary statistics, which `info` shows and a batch tabulates and searches."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenWarning
from worldgen.core.fields import Field
from worldgen.sphere.grid import read_only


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
# A batch works these out only if it is asked to.
PEOPLE_STATISTICS = {
    "population_millions": Statistic("People that the planet feeds, in millions"),
    "towns": Statistic("Towns, cities and capitals"),
    "largest_town": Statistic("People in the largest town"),
    "realms": Statistic("Realms"),
}


class Fields(Protocol):
    """A world, or any other arrays by name."""

    def __contains__(self, name: object, /) -> bool: ...
    def __getitem__(self, name: str, /) -> Array: ...


def read_gazetteer(stored: Array) -> dict[str, Any]:
    """The JSON in a world's `gazetteer` field. Its key "statistics" holds the figures above."""
    return {"warning": ""} | json.loads(stored.tobytes())


def climate_warning(world: Fields) -> str:
    """Why this world's climate should not be trusted. It is empty for most worlds."""
    return read_gazetteer(world["gazetteer"])["warning"] if "gazetteer" in world else ""


def warn_of_climate(world: Fields) -> None:
    """Issue the climate's warning, if there is one, to the caller of a public function."""
    if warning := climate_warning(world):
        warnings.warn(warning, WorldgenWarning, stacklevel=4)


def user_statistics(fields: Iterable[Field]) -> dict[str, Statistic]:
    """The statistics that users' fields add: a mean, or the share of each class."""
    return {name: Statistic(about) for name, about, *_ in _user_columns(fields)}


def with_user_statistics(world: Fields, fields: Iterable[Field]) -> Array:
    """The world's gazetteer, with the values of `user_statistics`, weighted by area."""
    figures, area = {}, world["cell_area"].astype(float)
    for name, _, field, number in _user_columns(fields):
        values = world[field.name] if number is None else 100.0 * (world[field.name] == number)
        figures[name] = float(f"{np.average(values, weights=area):.6g}")
    return with_statistics(world["gazetteer"], figures)


def with_statistics(stored: Array, figures: dict[str, float]) -> Array:
    """A `gazetteer` field with more statistics."""
    gazetteer = read_gazetteer(stored)
    gazetteer["statistics"] |= figures
    return read_only(np.frombuffer(json.dumps(gazetteer).encode(), np.uint8))


def _user_columns(fields: Iterable[Field]) -> Iterator[tuple[str, str, Field, int | None]]:
    """Each statistic's name and description, its field, and its class's number if it has one."""
    for field in fields:
        if not field.classes:
            yield f"{field.name}_mean", f"Mean of {field.name} over the surface", field, None
        for number, label in enumerate(field.classes):
            name = re.sub(r"\W+", "_", f"{field.name}_{label}_percent".lower())
            if name not in STATISTICS:
                yield name, f"Surface whose {field.name} is {label}", field, number
