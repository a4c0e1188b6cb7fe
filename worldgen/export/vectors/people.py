"""Towns, roads, realms and deposits, as shapes with their properties."""

from collections.abc import Callable
from math import hypot

import numpy as np
import shapely

from worldgen.compute.arrays import Points, Raster
from worldgen.export.vectors.features import Features, View, cut_at_date_line, rounded
from worldgen.export.vectors.outlines import Outlines, decimals_for
from worldgen.people import view as people
from worldgen.people.deposits import MINERALS, workable_deposits
from worldgen.people.lines import length_km
from worldgen.people.roads import HIGHWAY, ROAD, SEA_LANE
from worldgen.people.society import people_of
from worldgen.people.towns import points_of
from worldgen.raster.frame import Block
from worldgen.sphere.geometry import from_lat_lon, to_lat_lon

_VILLAGE_PIXELS = 100  # with --detail, villages are listed once they lie this far apart


def _people_in(view: View) -> people.View:
    frame, society = view.whole, people_of(view.surface.world, view.places)
    reach = np.pi if frame.wraps else frame.pixel * hypot(*frame.shape) / 2
    return people.View(society, view.surface, from_lat_lon(*frame.centre), reach, _VILLAGE_PIXELS)


def _point(point: Points) -> shapely.Point:
    lat, lon = to_lat_lon(point.astype(float))
    return shapely.Point(round(float(lon), 6), round(float(lat), 6))


def _towns(view: View) -> Features:
    near = _people_in(view)
    towns, realms = [*near.towns, *near.villages], near.people.realms
    for town, realm in zip(towns, realms.at(points_of(towns)).tolist(), strict=True):
        held_by = realms.all[realm].name if realm >= 0 else None
        yield (
            {"name": town.name, "kind": town.kind, **town.figures, "realm": held_by},
            _point(town.point),
        )


def _roads(view: View) -> Features:
    for way in _people_in(view).ways((HIGHWAY, ROAD, SEA_LANE)):
        lat, lon = to_lat_lon(way.points)
        if pieces := cut_at_date_line(lon, lat, decimals_for(view.window)):
            km = rounded(length_km(way.points, view.surface.world.radius_km))
            yield (
                {"kind": way.kind, "length_km": km},
                shapely.multilinestrings([*map(shapely.linestrings, pieces)]),
            )


def _realms(view: View) -> Features:
    realms = people_of(view.surface.world, view.places).realms

    def voted(block: Block) -> Raster:
        return np.stack(realms.vote(block.points), axis=-1, dtype=np.float32)

    votes, land = view.window.image(voted), view.surface.land_masses(view.window)
    # Unclaimed land is traced as a region too, so that its borders are as smooth as the rest.
    regions = land._replace(labels=votes[..., 0] + 1, lead=votes[..., 1])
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
        deposits.points.T, deposits.minerals, deposits.richness, strict=True
    ):
        about = {"mineral": names[mineral], "origin": MINERALS[names[mineral]].origin}
        yield about | {"richness": round(float(richness), 2)}, _point(point)


PEOPLE_FEATURES: dict[str, Callable[[View], Features]] = {
    "towns": _towns,
    "roads": _roads,
    "realms": _realms,
    "deposits": _deposits,
}
