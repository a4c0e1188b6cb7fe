"""Coasts, lakes, rivers, plate boundaries and climate zones, as shapes with their properties."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from worldgen.compute.arrays import Array
from worldgen.core.fields import FIELDS
from worldgen.export.output import Description
from worldgen.export.vectors.outlines import Outlines, decimals_for
from worldgen.gazetteer.places_file import Place
from worldgen.raster.frame import Frame
from worldgen.sphere.geometry import from_lat_lon, great_circle_distance
from worldgen.surface.base import Regions, Surface
from worldgen.surface.votes import OUTSIDE, vote, voted_regions

Features = Iterator[tuple[Description, shapely.Geometry]]


class View(NamedTuple):
    """What features are looked for in."""

    surface: Surface
    window: Frame  # in longitude and latitude; outlines are traced on it
    whole: Frame  # the planet or the region that was asked for
    places: Sequence[Place]  # the user's own


def _coasts(view: View) -> Features:
    return _areas(view, view.surface.land_masses(view.window))


def _lakes(view: View) -> Features:
    return _areas(view, view.surface.lakes(view.window))


def _areas(view: View, regions: Regions) -> Features:
    """The area of one that is cut to a region is measured afterwards."""
    for label, shape in Outlines(view.window, regions).areas():
        figures = {name: values[label].item() for name, values in regions.figures.items()}
        yield {"area_km2": None} | figures, shape


def _rivers(view: View) -> Features:
    counts, lat, lon, flows = view.surface.river_courses(view.whole)
    lat, lon, decimals = lat.astype(float), lon.astype(float), decimals_for(view.window)
    points = from_lat_lon(lat, lon)
    steps_km = great_circle_distance(points[:, :-1], points[:, 1:]) * view.surface.world.radius_km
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
    if not before.size:
        line = np.column_stack([lon, lat]).round(decimals)
        return [line] if (line != line[0]).any() else []
    edge = np.copysign(180, lon[before])
    near, far = 180 - abs(lon[before]), 180 - abs(lon[before + 1])
    at = lat[before] + (lat[before + 1] - lat[before]) * near / np.maximum(near + far, 1e-12)
    added = np.stack([edge, at, -edge, at], axis=1).reshape(-1, 2)
    line = np.insert(np.stack([lon, lat], axis=1), (before + 1).repeat(2), added, axis=0)
    pieces = np.split(line.round(decimals), before + 2 * np.arange(before.size) + 2)
    return [piece for piece in pieces if np.ptp(piece, axis=0).any()]


def _plate_boundaries(view: View) -> Features:
    if "plate" not in (world := view.surface.world):
        return
    outlines = Outlines(view.window, voted_regions(view.window, world["plate"]))
    boundary = world["boundary"].astype(np.int32)
    segments, plates = outlines.borders()
    kinds = vote(np.where(boundary > 0, boundary, OUTSIDE), outlines.sites(segments[:, 0]))[0]
    keys, key_of = np.unique(np.column_stack([plates, kinds]), axis=0, return_inverse=True)
    for index, (first, second, kind) in enumerate(keys.tolist()):
        name = FIELDS["boundary"].classes[max(kind, 0)]
        properties = {"kind": name, "plate_a": first, "plate_b": second}
        yield properties, outlines.lines(segments[key_of.ravel() == index])


def _climate_zones(view: View) -> Features:
    for label, shape in Outlines(view.window, view.surface.zones(view.window, "koppen")).areas():
        yield {"koppen": FIELDS["koppen"].classes[label]}, shape


FEATURES: dict[str, Callable[[View], Features]] = {
    "coasts": _coasts,
    "climate_zones": _climate_zones,
    "lakes": _lakes,
    "rivers": _rivers,
    "plate_boundaries": _plate_boundaries,
}
