"""Coasts, lakes, rivers, plate boundaries and climate zones, as the world's cells have them."""

from collections.abc import Callable, Iterator

import numpy as np
import shapely

from worldgen.compute.arrays import Array
from worldgen.core.fields import FIELDS
from worldgen.dataset import Dataset
from worldgen.export.output import Description
from worldgen.export.vectors.outlines import OUTSIDE, decimals_for, traced, vote
from worldgen.raster.frames import Window
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.surface.shore import shore_level

Features = Iterator[tuple[Description, shapely.Geometry]]


def _coasts(world: Dataset, frame: Window) -> Features:
    landmass, areas = _patches(world, world["elevation"] > 0)
    for index, shape in traced(frame, landmass, shore_level(world["elevation"])).areas():
        yield {"area_km2": round(areas[index])}, shape


def _lakes(world: Dataset, frame: Window) -> Features:
    wet = world["lake_depth"] > 0
    lake, areas = _patches(world, wet)
    levels, depths = np.zeros((2, areas.size))
    np.maximum.at(levels, lake[wet], world["water_level"][wet])
    np.maximum.at(depths, lake[wet], world["lake_depth"][wet])
    for index, shape in traced(frame, lake, wet - np.float32(0.5)).areas():
        sizes = {"area_km2": round(areas[index]), "depth_m": depths[index]}
        yield sizes | {"level_m": levels[index]}, shape


def _patches(world: Dataset, mask: Array) -> tuple[Array, Array]:
    grid = Grid(world.resolution)
    labels, count = label_regions(grid, mask, diagonal=True)
    return labels, region_areas(grid, labels, count) * world.radius_km**2


def _rivers(world: Dataset, frame: Window) -> Features:
    lat, lon = (world[name].astype(float) for name in ("river_lat", "river_lon"))
    return river_lines(world, frame, world["river_point_count"], lat, lon, world["river_discharge"])


def river_lines(
    world: Dataset, frame: Window, counts: Array, lat: Array, lon: Array, flows: Array
) -> Features:
    """From points along one river after another, and how many each has."""
    points, decimals = from_lat_lon(lat, lon), decimals_for(frame)
    steps_km = great_circle_distance(points[:, :-1], points[:, 1:]) * world.radius_km
    for end, count in zip(np.cumsum(counts), counts, strict=True):
        if count > 1:
            course = slice(end - count, end)
            length_km = rounded(steps_km[course][: count - 1].sum())
            properties = {"length_km": length_km, "discharge_m3_s": float(flows[end - 1])}
            pieces = cut_at_date_line(lon[course], lat[course], decimals)
            yield properties, shapely.MultiLineString(pieces)


def rounded(size: float) -> float:
    """To a whole number, or to two figures if that is closer."""
    return round(size) if size >= 10 else float(f"{size:.2g}")


def cut_at_date_line(lon: Array, lat: Array, decimals: int = 5) -> list[Array]:
    """A line as `(lon, lat)` pieces, none of which jumps across the map."""
    before = np.flatnonzero(abs(np.diff(lon)) > 180)
    edge = np.copysign(180, lon[before])
    near, far = 180 - abs(lon[before]), 180 - abs(lon[before + 1])
    at = lat[before] + (lat[before + 1] - lat[before]) * near / np.maximum(near + far, 1e-12)
    added = np.stack([edge, at, -edge, at], axis=1).reshape(-1, 2)
    line = np.insert(np.stack([lon, lat], axis=1), (before + 1).repeat(2), added, axis=0)
    pieces = np.split(line.round(decimals), before + 2 * np.arange(before.size) + 2)
    return [piece for piece in pieces if np.ptp(piece, axis=0).any()]


def _plate_boundaries(world: Dataset, frame: Window) -> Features:
    if "plate" not in world:
        return
    outlines, boundary = traced(frame, world["plate"]), world["boundary"].astype(np.int32)
    segments, plates = outlines.borders()
    kinds = vote(np.where(boundary > 0, boundary, OUTSIDE), outlines.sites(segments[:, 0]))[0]
    keys, key_of = np.unique(np.column_stack([plates, kinds]), axis=0, return_inverse=True)
    for index, (first, second, kind) in enumerate(keys.tolist()):
        name = FIELDS["boundary"].classes[max(kind, 0)]
        properties = {"kind": name, "plate_a": first, "plate_b": second}
        yield properties, outlines.lines(segments[key_of.ravel() == index])


def _climate_zones(world: Dataset, frame: Window) -> Features:
    elevation = world["elevation"]
    zones = np.where(elevation > 0, world["koppen"].astype(np.int32), OUTSIDE)
    for index, shape in traced(frame, zones, shore_level(elevation)).areas():
        yield {"koppen": FIELDS["koppen"].classes[index]}, shape


# In the order in which they should be painted.
LAYERS: dict[str, Callable[[Dataset, Window], Features]] = {
    "coasts": _coasts,
    "climate_zones": _climate_zones,
    "lakes": _lakes,
    "rivers": _rivers,
    "plate_boundaries": _plate_boundaries,
}
