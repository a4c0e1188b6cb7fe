"""The kind of ground in each of the world's cells, from its relief, its rock and its climate."""

from functools import partial
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.curves import smoothstep, within
from worldgen.compute.pointwise import pointwise
from worldgen.core.summits import mean_around
from worldgen.dataset import Dataset, geology_of
from worldgen.sphere.calculus import blurred
from worldgen.sphere.resample import resample
from worldgen.surface.zoom.layers import ACTUAL
from worldgen.water.liquid import liquid

_MOUNTAIN_M = 250.0, 900.0  # the relief at which hills start to be mountains, and are
# Glaciers have been where the heights' summers are this cool today, if enough snow falls.
_GLACIAL_C, _GLACIAL_MM = (17.0, 3.0), (50.0, 500.0)
_DISSECTED_M = 1200.0, 700.0  # the relief at which no plateau is left, and all of it
_GLACIAL_RELIEF_M = 60.0, 400.0
LAPSE_K_M = 0.0065
# As shares of the relief: the depth of gorges in all ground, and what flat beds and ice add.
_GORGE, _PLATEAU_GORGE, _ICE_GORGE = 0.22, 1.05, 0.5
_GORGE_KM2, _GLACIER_KM2 = 150.0, 25.0  # the catchments that give half of those depths
_DROWNED_M, _DROWNED, _ICE_DROWNED = 2.0, 0.03, 0.4  # so much, plus shares of the relief
_ARID = 0.7, 0.1  # rain over potential evaporation, from humid to bare
_KARST_MM, _TOWER_KARST_C = (500.0, 1400.0), (12.0, 20.0)
_CORAL_C = 17.0, 22.0  # the coldest month, from no reefs to full ones
_SECONDS_A_YEAR = 3.156e7


class Traits(NamedTuple):
    """Smooth fields, from 0 to 1 unless they say otherwise. The first ten know no climate."""

    relief: Array  # m, as `local_relief`
    mountain: Array
    ceiling: Array  # m: no ground is higher
    plateau: Array  # flat beds, which rivers cut in gorges
    folding: Array
    faulting: Array
    volcanism: Array
    loose: Array  # deep sediment
    crystalline: Array
    inland: Array  # 0 in the sea's cells
    shelf: Array  # m: how far `Layers.bed` lies under open water
    ice: Array  # how much glaciers have shaped the ground
    ice_sheet: Array  # where `elevation` is an ice sheet's smooth top, as on an imported map
    sea_level_summer: Array  # degC: the warmest month, brought down to 0 m
    arid: Array
    runoff: Array  # m3/s from each km2
    liquid: Array
    karst: Array
    towers: Array  # whether karst has towers, and not only sinkholes
    dunes: Array
    steadiness: Array  # of the wind that moves the sand
    coral: Array


def traits_of(
    world: Dataset, relief: CellValues, ceiling: CellValues
) -> tuple[Traits, Points, Points]:
    """All but `shelf`, and then the strike of the rock and the drift of the sand.

    The last two stay on the geology's grid, which may be coarser.
    """
    geology, fine = geology_of(world), partial(resample, n=world.resolution)
    rock, structure = geology.bedrock_of_cells(), geology.structure(geology.grid.points)
    dunes = geology.dunes(geology.grid.points)
    height, is_land = np.maximum(world["elevation"], 0), world["elevation"] > 0
    mountain, rain = smoothstep(relief, *_MOUNTAIN_M), blurred(world["annual_precipitation"])
    summer = mean_around(world["summer_temperature"] + LAPSE_K_M * height, is_land)
    heights = mean_around(height, is_land) + within(relief, 800)
    # An even ramp, since a tenth of a degree moves the walls of a trough by metres.
    ice = np.interp(summer - LAPSE_K_M * heights, _GLACIAL_C[::-1], (1, 0)).astype(np.float32)
    ice *= smoothstep(rain, *_GLACIAL_MM)
    is_liquid = liquid(world).astype(np.float32)
    runoff = mean_around(world["runoff"] * (1 - world["ice_sheet"]), is_land)
    ice_sheet = 0.95 * np.square(world["ice_sheet"]) * (1 - mountain)
    if "ice_thickness" in world:
        ice_sheet *= smoothstep(blurred(world["ice_thickness"]), 1, 0)
    traits = Traits(
        relief=relief,
        mountain=mountain,
        ceiling=ceiling,
        plateau=smoothstep(fine(structure.bedding), 0, 1) * smoothstep(relief, *_DISSECTED_M),
        folding=fine(structure.folding),
        faulting=smoothstep(fine(structure.faulting), 0, 0.7),
        volcanism=fine(structure.volcanism),
        loose=fine(rock.alluvium),
        crystalline=fine(rock.gneiss + rock.granite + rock.schist),
        inland=is_land,
        shelf=np.zeros_like(relief),
        ice=ice * smoothstep(relief, *_GLACIAL_RELIEF_M) * (1 - ice_sheet),
        ice_sheet=ice_sheet,
        sea_level_summer=summer,
        arid=smoothstep(rain / (blurred(world["potential_evaporation"]) + 1), *_ARID),
        runoff=runoff * is_liquid * (1000 / _SECONDS_A_YEAR),
        liquid=is_liquid,
        karst=fine(rock.limestone) * smoothstep(rain, *_KARST_MM) * (1 - ice),
        towers=smoothstep(world["annual_temperature"], *_TOWER_KARST_C),
        dunes=fine(dunes.share),
        steadiness=fine(dunes.steadiness),
        coral=smoothstep(world["winter_temperature"] + LAPSE_K_M * height, *_CORAL_C),
    )
    return traits, structure.strike, dunes.drift


def in_climate(traits: Traits, ground: int) -> Traits:
    """The traits of one ground. The reference ground is humid, and has no ice, karst or sand."""
    if ground == ACTUAL:
        return traits
    none = np.zeros_like(traits.ice)
    return traits._replace(ice=none, ice_sheet=none, arid=none, karst=none, dunes=none)


@pointwise
def gorge_depth(traits: Traits, area_km2: Array) -> Array:
    """How far a stream cuts below the valleys of its own small tributaries, in m."""
    cut = (_GORGE + _PLATEAU_GORGE * traits.plateau) * area_km2 / (area_km2 + _GORGE_KM2)
    cut += _ICE_GORGE * traits.ice / (1 + (_GLACIER_KM2 / area_km2) ** 2)
    return traits.relief * (1 - traits.ice_sheet) * (1 - traits.faulting) * cut


@pointwise
def drowned_depth(traits: Traits) -> Array:
    """How far under the sea or a lake the valleys of a coast go on, in m."""
    return _DROWNED_M + (_DROWNED + _ICE_DROWNED * traits.ice) * traits.relief


@pointwise
def patchiness(traits: Traits) -> Array:
    """How much the rock varies the ground. Lowlands are all gentle, and high ranges all steep."""
    ratio = (traits.relief / _MOUNTAIN_M[0]) ** 2
    return 0.7 + 2 * ratio / (1 + ratio * ratio)


@pointwise
def openness(traits: Traits) -> Array:
    """How wide the valleys' floors are, as a share of the usual."""
    return (1 - 0.3 * traits.mountain) / (1 + traits.plateau * traits.relief / 60)
