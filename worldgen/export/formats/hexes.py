"""A hex map for a game, as GeoJSON or CSV."""

import csv
import json
from collections.abc import Iterable
from itertools import pairwise
from math import ceil, pi, sqrt
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.dataset import Dataset
from worldgen.export.formats import Hexes
from worldgen.export.framing import frame_for
from worldgen.export.output import check_room, described, save_features, writing
from worldgen.gazetteer.places_file import as_text, read_places
from worldgen.people.hex_grids import MOST_HEXES
from worldgen.people.hexes import PIXELS_A_HEX, hex_table, hexes_on
from worldgen.people.society import people_of
from worldgen.people.view import View
from worldgen.raster import frames
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.surface.grid import GridSurface
from worldgen.surface.selection import surface_for

_ACROSS, _BYTES_A_HEX = 40, 8000
_VILLAGE_HEXES = 2.5  # villages are listed once they lie this far apart


def export(world: Dataset, request: Hexes) -> list[Path]:
    people = people_of(world, read_places(request.places) if request.places else ())
    frame = frame_for(world, request)
    across = frame.width * frame.pixel
    width = (
        request.hex_km / world.radius_km if request.hex_km else across / (request.width or _ACROSS)
    )
    check_room(min((across / width) ** 2, MOST_HEXES) * _BYTES_A_HEX)
    hexes = hexes_on(frame, width)
    centre, pixel = from_lat_lon(request.lat, request.lon), hexes.width / PIXELS_A_HEX
    if hexes.neighbours[:, :5].min() < 0:  # it has edges, so it is a region
        side = across + 3 * hexes.width
        frame = frames.region(request.lat, request.lon, side, ceil(side / pixel))
        surface, reach = surface_for(world, pixel, regional=True), side / sqrt(2)
    else:
        surface, reach = GridSurface(world, pixel), pi
    view = View(people, surface, centre, reach, _VILLAGE_HEXES * PIXELS_A_HEX)
    rows = hex_table(hexes, view, surface, frame)
    with writing([request.path]) as partial:
        if request.path.suffix.lower() == ".csv":
            with partial[request.path].open("w", encoding="utf-8", newline="") as file:
                _write_csv(file, rows)
        else:
            about = described(world, request) | {"hex_km": round(hexes.width * world.radius_km, 3)}
            lat, lon = to_lat_lon(hexes.corners)
            features = map(_feature, rows, np.stack([lon, lat], axis=-1), hexes.sides)
            save_features(partial[request.path], about, features)
    return [request.path]


def _feature(row: dict[str, Any], corners: Array, sides: int) -> str:
    feature = {"type": "Feature", "properties": row, "geometry": _polygon(corners[:sides])}
    return json.dumps(feature, separators=(",", ":"))


def _write_csv(file: TextIO, rows: Iterable[dict[str, Any]]) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, list):
            return " ".join("none" if part is None else str(part) for part in value)
        return as_text(value) if isinstance(value, str) else value

    writer = csv.writer(file, lineterminator="\n")
    for number, row in enumerate(rows):
        writer.writerows([list(row)] * (number == 0) + [list(map(cell, row.values()))])


def _polygon(corners: Array) -> dict[str, Any]:
    """From clockwise longitudes and latitudes. It is cut at the date line, as RFC 7946 asks."""
    ring = np.vstack([corners, corners[:1]])[::-1]
    ring[:, 0] = np.unwrap(ring[:, 0], period=360)
    if abs(ring[-1, 0] - ring[0, 0]) > 180:  # it goes round a pole
        pole = np.copysign(90, ring[0, 1])
        turns = np.vstack([ring[:-1] + k * (ring[-1] - ring[0]) for k in (-1, 0, 1)])
        parts = [np.vstack([turns, (turns[-1, 0], pole), (turns[0, 0], pole), turns[0]])]
    elif abs(ring[:, 0]).max() <= 180:
        return {"type": "Polygon", "coordinates": [ring.round(5).tolist()]}
    else:
        parts = [ring + np.array([turn, 0]) for turn in (-360, 0, 360)]
    rings = [_clipped(_clipped(part, 1), -1) for part in parts]
    return {
        "type": "MultiPolygon",
        "coordinates": [
            [each.round(5).tolist()] for each in rings if len(each) and np.ptp(each[:, 0]) > 1e-4
        ],
    }


def _clipped(ring: Array, side: int) -> Array:
    """The part of a closed ring within 180 degrees east (1) or west (-1), by Sutherland-Hodgman."""
    kept = []
    for a, b in pairwise(ring):
        over_a, over_b = side * a[0] - 180, side * b[0] - 180
        kept += [a] * bool(over_a <= 0)
        if over_a * over_b < 0:
            kept.append(a + (b - a) * over_a / (over_a - over_b))
    return np.reshape(kept + kept[:1], (-1, 2))
