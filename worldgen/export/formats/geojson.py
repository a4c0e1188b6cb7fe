"""Coasts, lakes, rivers, plate boundaries and climate zones, cut at the date line (RFC 7946)."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import shapely

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.core.fields import FIELDS
from worldgen.export.framing import default_width
from worldgen.export.outlines import DECIMALS, OUTSIDE, Outlines, vote
from worldgen.export.output import Description, check_room, described, writing
from worldgen.export.request import Request
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.sphere.grid import Grid
from worldgen.sphere.regions import label_regions, region_areas
from worldgen.world import World
from worldgen.zoom.frames import Planet
from worldgen.zoom.shore import shore_level

Features = Iterator[tuple[Description, shapely.Geometry]]


def export(world: World, request: Request) -> list[Path]:
    if request.layer == "plate_boundaries" and "plate" not in world:
        raise WorldgenError("A world made from a heightmap has no plates. Choose another --layer.")
    rows = (request.width or default_width(world)) // 2
    frame = Planet(rows + 1, 2 * rows + 1, on_bounds=True)
    check_room(frame.rows * frame.columns * 48)
    with writing(request, [request.path]) as partial:
        features = [
            _as_text({"layer": name, **properties}, geometry)
            for name in ([request.layer] if request.layer else _LAYERS)
            for properties, geometry in _LAYERS[name](world, frame)
        ]
        about = json.dumps(described(world, request) | {"crs": frame.crs(world.radius_km)})
        head = f'{{"type": "FeatureCollection", "worldgen": {about}, "features": [\n'
        partial[request.path].write_text(head + ",\n".join(features) + "\n]}\n", "utf-8")
    return [request.path]


def _as_text(properties: Description, geometry: shapely.Geometry) -> str:
    feature = {"type": "Feature", "properties": properties, "geometry": geometry.__geo_interface__}
    return json.dumps(feature, separators=(",", ":"))


def _coasts(world: World, frame: Planet) -> Features:
    landmass, areas = _patches(world, world["elevation"] > 0)
    for index, shape in Outlines(frame, landmass, shore_level(world["elevation"])).areas():
        yield {"area_km2": round(areas[index])}, shape


def _lakes(world: World, frame: Planet) -> Features:
    wet = world["lake_depth"] > 0
    lake, areas = _patches(world, wet)
    levels, depths = np.zeros((2, areas.size))
    np.maximum.at(levels, lake[wet], world["water_level"][wet])
    np.maximum.at(depths, lake[wet], world["lake_depth"][wet])
    for index, shape in Outlines(frame, lake, wet - np.float32(0.5)).areas():
        sizes = {"area_km2": round(areas[index]), "depth_m": depths[index]}
        yield sizes | {"level_m": levels[index]}, shape


def _patches(world: World, mask: Array) -> tuple[Array, Array]:
    grid = Grid(world.resolution)
    labels, count = label_regions(grid, mask, diagonal=True)
    return labels, region_areas(grid, labels, count) * world.radius_km**2


def _rivers(world: World, _frame: Planet) -> Features:
    counts, flows = world["river_point_count"], world["river_discharge"]
    lat, lon = (world[name].astype(float) for name in ("river_lat", "river_lon"))
    points = from_lat_lon(lat, lon)
    steps_km = great_circle_distance(points[:, :-1], points[:, 1:]) * world.radius_km
    for end, count in zip(np.cumsum(counts), counts, strict=True):
        if count > 1:
            course = slice(end - count, end)
            length_km = round(steps_km[course][: count - 1].sum())
            properties = {"length_km": length_km, "discharge_m3_s": float(flows[end - 1])}
            yield properties, shapely.MultiLineString(cut_at_date_line(lon[course], lat[course]))


def cut_at_date_line(lon: Array, lat: Array) -> list[Array]:
    """A line as `(lon, lat)` pieces, none of which jumps across the map."""
    before = np.flatnonzero(abs(np.diff(lon)) > 180)
    edge = np.copysign(180, lon[before])
    near, far = 180 - abs(lon[before]), 180 - abs(lon[before + 1])
    at = lat[before] + (lat[before + 1] - lat[before]) * near / np.maximum(near + far, 1e-12)
    added = np.stack([edge, at, -edge, at], axis=1).reshape(-1, 2)
    line = np.insert(np.stack([lon, lat], axis=1), (before + 1).repeat(2), added, axis=0)
    pieces = np.split(line.round(DECIMALS), before + 2 * np.arange(before.size) + 2)
    return [piece for piece in pieces if np.ptp(piece, axis=0).any()]


def _plate_boundaries(world: World, frame: Planet) -> Features:
    if "plate" not in world:
        return
    outlines, boundary = Outlines(frame, world["plate"]), world["boundary"].astype(np.int32)
    segments, plates = outlines.borders()
    kinds = vote(np.where(boundary > 0, boundary, OUTSIDE), outlines.sites(segments[:, 0]))[0]
    keys, key_of = np.unique(np.column_stack([plates, kinds]), axis=0, return_inverse=True)
    for index, (first, second, kind) in enumerate(keys.tolist()):
        name = FIELDS["boundary"].classes[max(kind, 0)]
        properties = {"kind": name, "plate_a": first, "plate_b": second}
        yield properties, outlines.lines(segments[key_of.ravel() == index])


def _climate_zones(world: World, frame: Planet) -> Features:
    elevation = world["elevation"]
    zones = np.where(elevation > 0, world["koppen"].astype(np.int32), OUTSIDE)
    for index, shape in Outlines(frame, zones, shore_level(elevation)).areas():
        yield {"koppen": FIELDS["koppen"].classes[index]}, shape


# In the order in which they should be painted.
_LAYERS: dict[str, Callable[[World, Planet], Features]] = {
    "coasts": _coasts,
    "climate_zones": _climate_zones,
    "lakes": _lakes,
    "rivers": _rivers,
    "plate_boundaries": _plate_boundaries,
}
