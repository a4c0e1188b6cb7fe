"""Close up, a town is blocks of houses in a patchwork of fields."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.gazetteer.feature import Feature
from worldgen.render.labels.sheet import Sheet
from worldgen.render.vector.marks import Mark, Shape
from worldgen.sphere.geometry import east_north

FIELD_M, BLOCK_M = 330.0, 110.0  # across a field, and across a block of houses
FIELDS_KM2, HOUSES_KM2 = 30.0, 12_000.0  # people to a km2 of each
LONGEST_WALK_KM = 4.5  # to a field
STEEPEST_FIELD, STEEPEST_STREET = 0.14, 0.3
_LEAST_PIXELS = 3.0  # across a plot that is drawn
_CROPS = ("#e3cf7a", "#9db85a", "#c9b06a", "#b7c46b", "#a48a55")
_ROOFS = ("#9c5a44", "#86695c", "#b0735a")


def farms(sheet: Sheet, towns: Sequence[Feature], *, pictorial: bool) -> list[Mark]:
    pixel_m, pen = sheet.survey.surface.pixel_m, sheet.survey.look.pen
    if _LEAST_PIXELS * pixel_m > FIELD_M:
        return []
    block_m = BLOCK_M * 2 ** max(np.ceil(np.log2(_LEAST_PIXELS * pixel_m / BLOCK_M)), 0)
    fields, blocks = [np.empty((0, 5), complex)], [np.empty((0, 5), complex)]
    for town in towns:
        if town.kind != "ruin" and (people := town.figures["population"]):
            built_km, farmed_km = (
                np.sqrt(people / each / np.pi) for each in (HOUSES_KM2, FIELDS_KM2)
            )
            ring = built_km, built_km + min(farmed_km, LONGEST_WALK_KM)
            fields.append(_plots(sheet, town, FIELD_M, ring, STEEPEST_FIELD))
            if built_km * 1000 > block_m:
                blocks.append(_plots(sheet, town, block_m, (0, 1.3 * built_km), STEEPEST_STREET))
    plots, houses = np.vstack(fields), np.vstack(blocks)
    if pictorial:
        # Every third field has its furrows drawn.
        share = np.linspace(0.2, 0.8, 4)[:, None, None]
        furrows = plots[::3, [0, 1]] * share + plots[::3, [3, 2]] * (1 - share)
        shapes = [
            Shape([*plots, *furrows.reshape(-1, 2)], "#6b4a22", 0.45 * pen, opacity=0.5),
            Shape([*houses], fill="#8a4a2c", opacity=0.75),
        ]
        sheet.lines.flat[sheet.cells(plots[:, :4].mean(axis=1))] = 0.4  # so no tree stands in one
    else:
        shapes = [
            Shape([*plots[k :: len(_CROPS)]], "#5d6b3a", 0.35 * pen, crop, 0.5)
            for k, crop in enumerate(_CROPS)
        ]
        shapes += [
            Shape([*houses[k :: len(_ROOFS)]], fill=roof, opacity=0.9)
            for k, roof in enumerate(_ROOFS)
        ]
    return [shape for shape in shapes if shape.lines]


def _plots(
    sheet: Sheet, town: Feature, size_m: float, ring_km: tuple[float, float], steepest: float
) -> Array:
    """Closed quadrilaterals on the map, `(count, 5)`, on the dry and gentle ground in a ring."""
    survey, rng = sheet.survey, np.random.default_rng(crc32(town.name.encode()))
    (inner, outer), size_km = ring_km, size_m / 1000
    count = int(outer / size_km) + 2
    # A lattice of uneven strips, turned, and bent by a long wave.
    x, y = (np.cumsum(rng.uniform(0.55, 1.45, 2 * count + 1)) - count - 1 for _ in "xy")
    nodes = x + 1j * y[:, None]
    phase = rng.uniform(0, 2 * np.pi, 2)
    nodes += 0.7 * (np.sin(nodes.imag / 3.1 + phase[0]) + 1j * np.sin(nodes.real / 2.7 + phase[1]))
    nodes = (
        size_km
        * np.exp(2j * np.pi * rng.random())
        * (nodes + 0.09 * rng.normal(size=(*nodes.shape, 2)) @ [1, 1j])
    )
    quads = np.stack(
        [nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], axis=-1
    ).reshape(-1, 4)
    quads = rng.permutation(quads)
    middles = quads.mean(axis=1, keepdims=True)
    away = abs(middles[:, 0])
    lobes = 1 + 0.25 * np.sin(3 * np.angle(middles[:, 0]) + phase[0])
    kept = (away > inner) & (away < outer * lobes * rng.uniform(0.6, 0.95, away.size))
    gap = 0.9 if inner else 0.74  # for a hedge, or a street
    km = (middles + gap * (quads - middles))[kept][:, [0, 1, 2, 3, 0]] / survey.world.radius_km
    east, north = (axis[:, None, None] for axis in east_north(town.point))
    plots = survey.frame.places(town.point[:, None, None] + east * km.real + north * km.imag)
    plots = plots[survey.frame.holds(plots).all(axis=1)]
    probes = np.hstack(
        [plots[:, :4], (plots[:, :4] + plots[:, 1:]) / 2, plots[:, :4].mean(axis=1, keepdims=True)]
    )
    is_gentle = np.ptp(survey.at(survey.height, probes), axis=1) < steepest * 1.3 * size_m
    return plots[survey.at(survey.is_dry, probes).all(axis=1) & is_gentle]
