"""Coasts, rivers, towns and other features, cut at the date line (RFC 7946)."""

import json
from collections.abc import Callable, Sequence
from math import ceil
from pathlib import Path

import numpy as np
import shapely
from pyproj import Geod

from worldgen.compute.arrays import Array, Raster
from worldgen.core.errors import MissingField, WorldgenError
from worldgen.dataset import Dataset
from worldgen.export.formats import GeoJson
from worldgen.export.framing import crs, default_width, export_surface, frame_for
from worldgen.export.output import Description, check_room, described, save_features, writing
from worldgen.export.request import FEATURE_LAYERS
from worldgen.export.vectors.features import FEATURES, Features, View, rounded
from worldgen.export.vectors.outlines import Outlines, decimals_for
from worldgen.gazetteer.places_file import Place, read_places
from worldgen.raster import frames
from worldgen.raster.frame import Block, Frame
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.surface.barren import lid_of
from worldgen.surface.base import Regions
from worldgen.surface.grid import GridSurface

_BYTES_PER_PIXEL = 48
_MARGIN = 2  # pixels by which a region's windows overreach it


def export(world: Dataset, request: GeoJson) -> list[Path]:
    if request.layer == "plate_boundaries" and "plate" not in world:
        if not ("imported_height" in world or lid_of(world)):
            raise MissingField("plate")
        raise WorldgenError("A heightmap or a stagnant lid has no plates. Choose another --layer.")
    layers = [request.layer] if request.layer else list(FEATURE_LAYERS)
    about = described(world, request) | {"crs": crs(frames.planet(2), world.radius_km)}
    if request.size_km:
        about |= {
            "centre_deg": {"lat": request.lat, "lon": request.lon},
            "size_km": request.size_km,
        }
    places = read_places(request.places) if request.places else ()
    found = (_regional if request.size_km else _planetary)(world, request, layers, places)
    with writing([request.path]) as partial:
        save_features(partial[request.path], about, (_as_text(*feature) for feature in found))
    return [request.path]


def _finder(layer: str) -> Callable[[View], Features]:
    if layer in FEATURES:
        return FEATURES[layer]
    from worldgen.export.vectors.people import PEOPLE_FEATURES  # slow to import

    return PEOPLE_FEATURES[layer]


def _as_text(properties: Description, geometry: shapely.Geometry) -> str:
    about = json.dumps(properties, separators=(",", ":"))
    return f'{{"type":"Feature","properties":{about},"geometry":{shapely.to_geojson(geometry)}}}'


def _planetary(
    world: Dataset, request: GeoJson, layers: list[str], places: Sequence[Place]
) -> Features:
    rows = (request.width or default_width(world)) // 2
    frame = frames.planet(2 * rows + 1, on_bounds=True)
    check_room(frame.width * frame.height * _BYTES_PER_PIXEL)
    view = View(GridSurface(world, frame.pixel), frame, frame, places)
    for layer in layers:
        for properties, geometry in _finder(layer)(view):
            yield {"layer": layer, **properties}, geometry


def _regional(
    world: Dataset, request: GeoJson, layers: list[str], places: Sequence[Place]
) -> Features:
    """Features cut to the region's square. Their sizes are those of what is left."""
    region = frame_for(world, request)
    windows = _windows(region)
    check_room(sum(window.width * window.height for window in windows) * 2 * _BYTES_PER_PIXEL)
    squares = [_square(region, window) for window in windows]
    surface = export_surface(world, request, region.pixel, smooth=False)
    for layer in layers:
        for window, square in zip(windows, squares, strict=True):
            for properties, whole in _finder(layer)(View(surface, window, region, places)):
                if not (shape := _cut(whole, square, decimals_for(window))).is_empty:
                    yield {"layer": layer, **_remeasured(properties, shape, world.radius_km)}, shape


def _windows(region: Frame) -> list[Frame]:
    """Maps in longitude and latitude that hold a region: two if it lies across the date line."""
    edge, (centre_lat, centre_lon) = (
        np.linspace(-_MARGIN, region.width + _MARGIN, 257),
        region.centre,
    )
    lat, lon = to_lat_lon(region.points(edge[:, None], edge))
    away = (lon - centre_lon + 180) % 360 - 180
    middle = (centre_lon + 180) % 360 - 180
    spans = [(middle + away.min() + turn, middle + away.max() + turn) for turn in (-360, 0, 360)]
    south, north = lat.min(), lat.max()
    for pole in (-90, 90):
        with np.errstate(all="ignore"):
            is_shown = region.holds(region.places(from_lat_lon(pole, 0)), -_MARGIN)
        if is_shown and abs(pole - centre_lat) < 135:
            spans, south, north = [(-180, 180)], min(south, pole), max(north, pole)
    step = np.degrees(region.pixel)
    lon_step = step / np.cos(np.radians(np.clip(0, south, north)))
    spans = [(max(west, -180), min(east, 180)) for west, east in spans]
    rows = ceil((north - south) / step) + 1
    return [
        frames.window(
            (west, south, east, north), ceil((east - west) / lon_step) + 1, rows, on_bounds=True
        )
        for west, east in spans
        if east > west
    ]


def _square(region: Frame, window: Frame) -> shapely.Geometry:
    """The part of a window that the region covers."""

    def inside(block: Block) -> Raster:
        away = region.places(block.points) / region.width - (0.5 + 0.5j)
        return (0.5 - np.maximum(abs(away.real), abs(away.imag))).astype(np.float32)

    level = window.image(inside)
    shapes = [shape for _, shape in Outlines(window, Regions(level > 0, level, 1, {})).areas()]
    shapely.prepare(square := shapes[0] if shapes else shapely.MultiPolygon())
    return square


def _cut(shape: shapely.Geometry, square: shapely.Geometry, decimals: int) -> shapely.Geometry:
    if square.covers(shape):
        return shape
    if not square.intersects(shape):
        return shapely.MultiPolygon()
    parts = shapely.get_parts(shapely.intersection(shape, square, grid_size=10.0**-decimals))
    parts = parts[shapely.get_dimensions(parts) == shapely.get_dimensions(shape)]
    if shapely.get_dimensions(shape) == 1:
        return shapely.MultiLineString(list(parts))
    return shapely.orient_polygons(shapely.MultiPolygon(list(parts)))


def _remeasured(properties: Description, shape: shapely.Geometry, radius_km: float) -> Description:
    if "area_km2" in properties:
        area = shapely.transform(shape, _equal_area).area * radius_km**2
        return properties | {"area_km2": rounded(area)}
    if "length_km" in properties:
        return properties | {"length_km": rounded(Geod(a=radius_km, f=0).geometry_length(shape))}
    return properties


def _equal_area(lon_lat: Array) -> Array:
    lon, lat = np.radians(lon_lat).T
    return np.column_stack([lon, np.sin(lat)])
