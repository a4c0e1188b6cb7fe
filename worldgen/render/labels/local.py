"""Features finer than a world's cells, which only a close-up shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from zlib import crc32

import numpy as np
from scipy import ndimage

from worldgen.compute.arrays import Array
from worldgen.gazetteer import Feature
from worldgen.gazetteer.feature import points_of
from worldgen.gazetteer.naming import Namer
from worldgen.gazetteer.search_grid import MAX_SEARCH_RESOLUTION
from worldgen.render.labels.styles import STYLES
from worldgen.render.labels.subjects import Finder
from worldgen.render.vector.marks import distances_along
from worldgen.sphere.geometry import east_north, normalised
from worldgen.sphere.grid import Grid

_BLOCK_KM, _KEY_REACH_KM = 1, (1.5, 5)  # a name belongs to one of the blocks near its feature
_SEARCH_STEPS = 33  # each way, across the cell where a cape lies
_PEAK_RISE_M = 120  # the least that a peak stands over the ground around it
_STREAM_EMS = 13  # the shortest that is named


def with_local(features: Sequence[Feature], finder: Finder) -> list[Feature]:
    """Move capes onto the fine shore, and add what else the fine ground shows."""
    survey = finder.survey
    capes = [each for each in features if each.kind == "cape"]
    near = survey.frame.places(points_of(capes))
    is_near = survey.frame.holds(near, -_cell(finder) / survey.look.pixel)
    features = [each for each in features if each.kind != "cape"]
    features += [_on_headland(cape, finder) for cape in compress(capes, is_near)]
    taken = {word for each in features for word in each.name.split()}
    found = *_peaks(features, finder), *_bodies(features, finder), *_streams(features, finder)
    namer, radius_km = Namer(survey.world.seed), survey.world.radius_km
    return features + [namer.named_by(_key(each, radius_km), each, taken) for each in found]


def _key(feature: Feature, radius_km: float) -> str:
    """The least hash of the blocks of ground near it, which a small shift seldom changes."""
    size_km = feature.size * radius_km if feature.kind in ("island", "lake") else np.inf
    reach = np.clip(size_km / 2, *_KEY_REACH_KM)
    steps = np.arange(-reach, reach, _BLOCK_KM / 3)[:, None]
    east, north = east_north(feature.point)
    places = (feature.point * radius_km + steps[:, None] * east + steps * north).reshape(-1, 3)
    blocks = np.floor(places / _BLOCK_KM).astype(np.int32)
    return f"{feature.kind} {min(crc32(block.tobytes()) for block in np.unique(blocks, axis=0))}"


def _cell(finder: Finder) -> float:
    return Grid(min(finder.survey.world.resolution, MAX_SEARCH_RESOLUTION)).spacing


def _on_headland(cape: Feature, finder: Finder) -> Feature:
    """The most seaward ground in its cell, the same for any window."""
    cell = _cell(finder)
    surface, pixel = finder.survey.surface, finder.survey.look.pixel
    point = cape.point
    # The second search is at the map's own scale.
    for reach, step in ((0.8 * cell, cell / 20), (cell / 16, pixel)):
        steps = np.linspace(-reach, reach, _SEARCH_STEPS)
        east, north = (axis[:, None, None] for axis in east_north(point))
        points = normalised(point[:, None, None] + east * steps + north * steps[:, None])
        heights = replace(surface, pixel=step).at(points).heights(ice=False, water=False)
        sea = ndimage.gaussian_filter((heights <= 0) * 1.0, _SEARCH_STEPS / 5, mode="nearest")
        merit = sea * (ndimage.binary_opening(heights > 0))
        best = merit.argmax()
        if merit.flat[best] > 0:
            point = points.reshape(3, -1)[:, best]
    return replace(cape, point=point)


def _peaks(known: Sequence[Feature], finder: Finder) -> Iterator[Feature]:
    """Their heights depend on the map's scale, so they have no figure to print."""
    sheet, survey = finder.sheet, finder.survey
    apart = STYLES["peak"].least * sheet.em
    window = 2 * round(0.8 * apart / survey.step) + 1
    height = np.where(survey.is_dry, survey.height, 0)
    is_top = (height == ndimage.maximum_filter(height, window)) & (height > _PEAK_RISE_M)
    rows, columns = np.nonzero(is_top)
    places = survey.step * (columns + 1j * rows + 0.5 + 0.5j)
    rises = height[is_top] - ndimage.uniform_filter(height, window)[is_top]
    others = [each.point for each in known if each.kind == "peak"]
    taken = survey.frame.places(np.reshape(others, (-1, 3)).T)
    for place, rise, top in zip(places, rises, height[is_top], strict=True):
        # The highest ground at the map's edge is the flank of something beyond it.
        is_clear = (
            survey.frame.holds(place, 2 * sheet.em) and not (abs(taken - place) < apart).any()
        )
        if rise > _PEAK_RISE_M and is_clear:
            size = apart * survey.look.pixel * (1 + rise / 2000)
            yield Feature("peak", _point(finder, place), size, height_m=float(top))


def _bodies(known: Sequence[Feature], finder: Finder) -> Iterator[Feature]:
    """Islands and lakes that lie wholly in view, and that the world's cells do not show."""
    sheet = finder.sheet
    rim = ~ndimage.binary_erosion(sheet.on_map)
    for kind, numbers in finder.bodies.items():
        named = {finder.body_of(each, np.nan) for each in known if each.kind == kind}
        widths = np.sqrt(np.bincount(numbers.ravel())) * sheet.cell
        large = set(np.flatnonzero(widths > STYLES[kind].least * sheet.em).tolist())
        for number in sorted(large - named - {0, *numbers[rim].tolist()}):
            places = sheet.places[numbers == number]
            middle = places.mean()
            if numbers.flat[sheet.cells(middle)] != number:
                middle = places[abs(places - middle).argmin()]
            yield Feature(kind, _point(finder, middle), widths[number] * sheet.survey.look.pixel)


def _streams(known: Sequence[Feature], finder: Finder) -> Iterator[Feature]:
    """Those that end in view, since it is their mouths that give them their names."""
    survey, em = finder.survey, finder.sheet.em
    rivers = [each for each in known if each.course.size]
    named = np.zeros(len(survey.rivers))
    for _, number, part in finder.river_matches(rivers):
        named[number] += part.stop - part.start
    for (places, flow, _), count in zip(survey.rivers, named, strict=True):
        size = distances_along(places)[-1]
        if (
            size > _STREAM_EMS * em
            and count < 0.2 * places.size
            and survey.frame.holds(places[-1], em / 2)
        ):
            course = np.vstack([np.nan_to_num(survey.points(places)), flow])
            yield Feature("river", course[:3, -1], size * survey.look.pixel, course=course)


def _point(finder: Finder, place: complex) -> Array:
    return finder.survey.points(np.array([place]))[:, 0]
