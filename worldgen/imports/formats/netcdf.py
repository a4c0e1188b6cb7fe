"""netCDF and plain HDF5: which variable holds the heights, and where they lie."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import unknown
from worldgen.imports.formats.source import Source, Unfit, check_size, white_of
from worldgen.imports.formats.variables import Variable, open_variables

_HEIGHT_NAMES = {
    *("elevation", "z", "height", "altitude", "topography", "topo", "elev", "orog", "dem"),
    *("relief", "rose", "band1", "surface_altitude", "height_above_mean_sea_level"),
}
# What tells an axis, surest first: the CF attributes, and then the variable's name.
_AXIS_SIGNS = (
    ("units", r"degrees?[ _]?n(orth)?", r"degrees?[ _]?(e|east|w|west)"),
    ("standard_name", "latitude", "longitude"),
    ("axis", "y", "x"),
    ("long_name", "latitude.*", "longitude.*"),
    ("name", r"(.?|.*_)lat(s|itudes?)?([\d_].*)?|y", r"(.?|.*_)lon(s|g|gitudes?)?([\d_].*)?|x"),
)
_REPROJECT = "Reproject it to a regular grid of latitude and longitude."


def read_netcdf(path: Path, name: str | None = None) -> Source:
    with open_variables(path) as (variables, file_attributes):
        if {"format_version", "worldgen_version"} <= file_attributes:
            raise Unfit(
                "is a world file. Give it as the CONFIG to build it again, "
                "or export it with --format heightmap."
            )
        heights = _choose(variables, name)
        check_size(tuple(_dimensions(heights).values()), 8)
        values: Array = heights.values().squeeze()
        lat, lon, is_transposed = _coordinates(variables, heights)
    if _is_depth(heights, values):
        values = -values.astype(np.float32)
    values = values.T if is_transposed else values
    return Source(values, white_of(values), unit=_unit(heights), lat=lat, lon=lon)


def _dimensions(variable: Variable) -> dict[tuple[str, int], int]:
    """The sizes of those that are longer than 1. The key tells apart a name that is used twice."""
    pairs = enumerate(zip(variable.dimensions, variable.stored.shape, strict=True))
    return {
        (name, variable.dimensions[:k].count(name)): size for k, (name, size) in pairs if size != 1
    }


def _choose(variables: Mapping[str, Variable], name: str | None) -> Variable:
    maps = {
        key: variable
        for key, variable in variables.items()
        if len(sizes := _dimensions(variable).values()) == 2 and min(sizes) > 2
    }
    if not maps:
        raise Unfit(
            "has no two-dimensional variable. Save the heights as latitude by longitude, "
            "for one time and one level."
        )
    if name:
        if name not in maps:
            raise unknown("heightmap.variable", name, maps)
        return maps[name]
    others = [key for key in maps if not _axis_of(maps[key])] or list(maps)
    named = [key for key in others if maps[key].text("name") in _HEIGHT_NAMES]
    standard = [key for key in others if maps[key].text("standard_name") in _HEIGHT_NAMES]
    likely = named or standard or others
    if len(likely) > 1:
        raise Unfit(
            f"holds several maps: {', '.join(likely)}. "
            "Name the heights with --set heightmap.variable=NAME."
        )
    return maps[likely[0]]


def _unit(variable: Variable) -> str:
    stated = [name for name in variable.attributes if name.lower() in ("units", "unit")]
    if stated:
        return str(variable.attributes[stated[0]])
    return "m2 s-2" if variable.text("standard_name").endswith("geopotential") else ""


def _is_depth(variable: Variable, values: Array) -> bool:
    if positive := variable.text("positive"):
        return positive == "down"
    names = (variable.text(name) for name in ("standard_name", "long_name", "name"))
    # Some that are called depths are heights all the same, and so are mostly below zero.
    return any("depth" in name for name in names) and bool(np.nanmean(values[::8, ::8]) > 0)


def _axis_of(variable: Variable) -> str | None:
    for attribute, *patterns in _AXIS_SIGNS:
        for axis, pattern in zip(("lat", "lon"), patterns, strict=True):
            if re.fullmatch(pattern, variable.text(attribute)):
                return axis
    return None


def _coordinates(
    variables: Mapping[str, Variable], heights: Variable
) -> tuple[Array | None, Array | None, bool]:
    """The latitudes and longitudes, where stated, and whether the latitudes run along the rows."""
    dimensions = list(_dimensions(heights))
    stated: dict[str, tuple[int, Array]] = {}  # by axis: its dimension, and its values
    unnamed: dict[int, Array] = {}
    for variable in variables.values():
        own = list(_dimensions(variable))
        if variable is heights or not own or not set(own) <= set(dimensions):
            continue
        if variable.text("standard_name") == "grid_latitude":
            raise Unfit(f"has a rotated pole. {_REPROJECT}")
        if axis := _axis_of(variable):
            along, degrees = _along_one_dimension(variable)
            # A projection's x and y yield to the latitudes and longitudes that come with them.
            if axis not in stated or variable.text("units").startswith("degree"):
                stated[axis] = dimensions.index(own[along]), degrees
        elif variable.dimensions == (variable.name,):
            unnamed[dimensions.index(own[0])] = _along_one_dimension(variable)[1]

    for dimension, degrees in unnamed.items():
        is_a_count = degrees[0] in (0, 1) and (np.diff(degrees) == 1).all()
        if not is_a_count and all(dimension != taken for taken, _ in stated.values()):
            axis = "lat" if "lat" not in stated and abs(degrees).max() <= 90 else "lon"
            stated.setdefault(axis, (dimension, degrees))
    (down, lat), (across, lon) = stated.get("lat", (None, None)), stated.get("lon", (None, None))
    if stated and down == across:
        raise Unfit(f"has latitudes and longitudes along one dimension. {_REPROJECT}")
    return lat, lon, down == 1 or across == 0


def _along_one_dimension(variable: Variable) -> tuple[int, Array]:
    """A coordinate in degrees, and which of its dimensions it changes along."""
    values = np.ma.filled(variable.values().squeeze().astype(float), np.nan)
    if variable.text("units").startswith("rad"):
        values = np.degrees(values)
    if variable.text("units").endswith(("w", "west")):
        values = -values
    if values.ndim == 1:
        return 0, values
    for along, lines in enumerate((values.T, values)):
        if np.allclose(lines, lines[0], atol=1e-4):
            return along, lines[0]
    raise Unfit(f"is on a curved grid. {_REPROJECT}")
