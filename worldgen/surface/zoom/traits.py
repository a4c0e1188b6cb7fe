"""The kind of ground in each of the world's cells, from its relief, its rock and its climate."""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.pointwise import clip, greater, pointwise, ramp, tanh
from worldgen.compute.threads import ahead_of_time, in_parallel
from worldgen.core.summits import crests_over, highest_around, local_relief, mean_around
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


class _Rock(NamedTuple):
    """What the zoom takes from the geology: as in `Structure`, `Bedrock` and `Dunes`."""

    bedding: Array
    folding: Array
    faulting: Array
    volcanism: Array
    alluvium: Array
    crystalline: Array
    limestone: Array
    dunes: Array
    steadiness: Array


class _Weather(NamedTuple):
    """The climate round each cell, and over its land alone where the sea's would mislead."""

    sea_level_summer: Array  # degC
    land_m: Array  # the mean height
    rain: Array  # mm a year, and the next two
    evaporation: Array
    runoff: Array
    glacier_m: Array  # the thickness of the ice that lies on `elevation`
    liquid: Array
    ice_sheet: Array  # the rest are the cell's own
    mean_c: Array
    winter_c: Array


def traits_of(world: Dataset) -> tuple[Traits, CellValues, Points, Points]:
    """All but `shelf`; the `crest_heights`; the strike of the rock and the drift of the sand.

    The last two stay on the geology's grid, which may be coarser.
    """
    elevation = world["elevation"]

    def heights() -> tuple[CellValues, CellValues, CellValues]:
        crest = crests_over(elevation, relief := local_relief(elevation, world.radius_km))
        return relief, crest, highest_around(crest)

    others = ahead_of_time(lambda: (heights(), _weather(world)))
    (rock, strike, drift), ((relief, crest, ceiling), weather) = _rock(world), others()
    rock = _Rock(*in_parallel(lambda field: resample(field, world.resolution), rock))
    return _traits(elevation, relief, ceiling, rock, weather), crest, strike, drift


def _rock(world: Dataset) -> tuple[_Rock, Points, Points]:
    geology = geology_of(world)
    rock, structure = geology.bedrock_of_cells(), geology.structure(geology.grid.points)
    dunes, crystalline = (
        geology.dunes(geology.grid.points),
        rock.gneiss + rock.granite + rock.schist,
    )
    lie = structure.bedding, structure.folding, structure.faulting, structure.volcanism
    fields = _Rock(*lie, rock.alluvium, crystalline, rock.limestone, dunes.share, dunes.steadiness)
    return fields, structure.strike, dunes.drift


def _weather(world: Dataset) -> _Weather:
    height, is_land = np.maximum(world["elevation"], 0), world["elevation"] > 0
    return _Weather(
        sea_level_summer=mean_around(world["summer_temperature"] + LAPSE_K_M * height, is_land),
        land_m=mean_around(height, is_land),
        rain=blurred(world["annual_precipitation"]),
        evaporation=blurred(world["potential_evaporation"]),
        runoff=mean_around(world["runoff"] * (1 - world["ice_sheet"]), is_land),
        glacier_m=blurred(world["ice_thickness"]) if "ice_thickness" in world else 0 * height,
        liquid=liquid(world),
        ice_sheet=world["ice_sheet"],
        mean_c=world["annual_temperature"],
        winter_c=world["winter_temperature"],
    )


@pointwise
def _traits(
    elevation: Array, relief: Array, ceiling: Array, rock: _Rock, weather: _Weather
) -> Traits:
    mountain, heights = ramp(relief, *_MOUNTAIN_M), weather.land_m + 800 * tanh(relief / 800)
    # An even ramp, since a tenth of a degree moves the walls of a trough by metres.
    chill = _GLACIAL_C[0] - (weather.sea_level_summer - LAPSE_K_M * heights)
    ice = clip(chill / (_GLACIAL_C[0] - _GLACIAL_C[1]), 0.0, 1.0) * ramp(weather.rain, *_GLACIAL_MM)
    ice_sheet = 0.95 * weather.ice_sheet**2 * (1 - mountain) * ramp(weather.glacier_m, 1.0, 0.0)
    return Traits(
        relief=relief,
        mountain=mountain,
        ceiling=ceiling,
        plateau=ramp(rock.bedding, 0.0, 1.0) * ramp(relief, *_DISSECTED_M),
        folding=rock.folding,
        faulting=ramp(rock.faulting, 0.0, 0.7),
        volcanism=rock.volcanism,
        loose=rock.alluvium,
        crystalline=rock.crystalline,
        inland=1.0 * (elevation > 0),
        shelf=0 * relief,
        ice=ice * ramp(relief, *_GLACIAL_RELIEF_M) * (1 - ice_sheet),
        ice_sheet=ice_sheet,
        sea_level_summer=weather.sea_level_summer,
        arid=ramp(weather.rain / (weather.evaporation + 1), *_ARID),
        runoff=weather.runoff * weather.liquid * (1000 / _SECONDS_A_YEAR),
        liquid=weather.liquid,
        karst=rock.limestone * ramp(weather.rain, *_KARST_MM) * (1 - ice),
        towers=ramp(weather.mean_c, *_TOWER_KARST_C),
        dunes=rock.dunes,
        steadiness=rock.steadiness,
        coral=ramp(weather.winter_c + LAPSE_K_M * greater(elevation, 0.0), *_CORAL_C),
    )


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
