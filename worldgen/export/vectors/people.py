"""Towns, roads, realms and deposits, as shapes with their properties."""

from collections.abc import Callable
from math import hypot

import numpy as np
import shapely

from worldgen.compute.arrays import Array, Points, Raster
from worldgen.compute.progress import listening
from worldgen.export.vectors.features import Features, View, cut_at_date_line, rounded
from worldgen.export.vectors.outlines import Outlines, decimals_for
from worldgen.gazetteer.feature import points_of
from worldgen.people import view as people
from worldgen.people.deposits import MINERALS, workable_deposits
from worldgen.people.lines import distances_along
from worldgen.people.roads import HIGHWAY, ROAD, SEA_LANE
from worldgen.people.society import people_of
from worldgen.raster.frame import Block
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon
from worldgen.surface.base import Regions

_VILLAGE_PIXELS = 100  # with --detail, villages are listed once they lie this far apart


def _people_in(view: View) -> people.View:
    frame, society = view.whole, people_of(view.surface.world, view.places)
    reach = np.pi if frame.wraps else frame.pixel * hypot(*frame.shape) / 2
    return people.View(society, view.surface, from_lat_lon(*frame.centre), reach, _VILLAGE_PIXELS)


def _points(points: Points) -> Array:
    lat, lon = to_lat_lon(points.astype(float))
    return shapely.points(lon.round(6), lat.round(6))


def _towns(view: View) -> Features:
    near = _people_in(view)
    towns, realms = [*near.towns, *near.villages], near.people.realms
    points = points_of(towns)
    for town, realm, point in zip(towns, realms.at(points).tolist(), _points(points), strict=True):
        held_by = realms.all[realm].name if realm >= 0 else None
        yield {"name": town.name, "kind": town.kind, **town.figures, "realm": held_by}, point


def _roads(view: View) -> Features:
    """All are worked on together, since a planet has over ten thousand."""
    if not (ways := _people_in(view).ways((HIGHWAY, ROAD, SEA_LANE))):
        return
    points, decimals = np.hstack([way.points for way in ways]), decimals_for(view.window)
    sizes = np.array([way.points.shape[1] for way in ways])
    owner, last = np.repeat(np.arange(sizes.size), sizes), np.cumsum(sizes) - 1
    along_km = distances_along(points) * view.surface.world.radius_km
    lengths, (lat, lon) = along_km[last] - along_km[last - sizes + 1], to_lat_lon(points)
    lines = shapely.linestrings(lon.round(decimals), lat.round(decimals), indices=owner)
    shapes = shapely.multilinestrings(lines, indices=np.arange(sizes.size))
    for k in np.unique(owner[1:][(abs(np.diff(lon)) > 180) & (np.diff(owner) == 0)]):
        shapes[k] = shapely.MultiLineString(
            cut_at_date_line(lon[owner == k], lat[owner == k], decimals)
        )
    for k in np.flatnonzero(shapely.length(shapes)).tolist():
        yield {"kind": ways[k].kind, "length_km": rounded(float(lengths[k]))}, shapes[k]


def _realms(view: View) -> Features:
    realms = people_of(view.surface.world, view.places).realms
    level = view.surface.land_masses(view.window).level

    def voted(block: Block) -> dict[str, Raster]:
        is_land = level[block.slices] > 0
        labels, lead = np.ones(is_land.shape, np.int16), np.ones(is_land.shape, np.float32)
        labels[is_land], lead[is_land] = realms.vote(block.points[:, is_land])
        # Unclaimed land is traced as a region too, so that its borders are as smooth as the rest.
        return {"labels": labels + 1, "lead": lead}

    with listening(None):
        votes = view.window.images(voted)
    regions = Regions(votes["labels"], level, votes["lead"], {})
    for label, shape in Outlines(view.window, regions).areas():
        if label:
            realm = realms.all[label - 1]
            provinces = [each.seat.name for each in realms.provinces if each.realm == label - 1]
            figures = {
                "population": realm.population,
                "area_km2": realm.area_km2,
                "provinces": provinces,
            }
            yield {"name": realm.name, "capital": realm.capital.name, **figures}, shape


def _deposits(view: View) -> Features:
    deposits, names = workable_deposits(view.surface.world), list(MINERALS)
    for point, mineral, richness in zip(
        _points(deposits.points), deposits.minerals, deposits.richness, strict=True
    ):
        about = {"mineral": names[mineral], "origin": MINERALS[names[mineral]].origin}
        yield about | {"richness": round(float(richness), 2)}, point


PEOPLE_FEATURES: dict[str, Callable[[View], Features]] = {
    "towns": _towns,
    "roads": _roads,
    "realms": _realms,
    "deposits": _deposits,
}
