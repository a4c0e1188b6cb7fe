"""Ores and minerals, where the rock and its history would have formed them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.compute.lazy import once
from worldgen.core.fields.climate import UNDER_ICE
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset, geology_of
from worldgen.geology.bedrock import Bedrock
from worldgen.geology.model import Structure
from worldgen.people.geography import geography_of
from worldgen.people.scatter import jittered, lattice_side, uniform

_SPACING_KM = 110.0  # between the sites that may each hold one deposit


class Mineral(NamedTuple):
    origin: str
    chance: Callable[[Bedrock, Structure], Array]  # at one site
    worth: float  # how strongly a mine draws a town, from 0 to 1


MINERALS = {
    "iron": Mineral(
        "banded iron in old shields, and ironstone beds",
        lambda rock, _: 0.09 * rock.gneiss + 0.03 * (rock.sandstone + rock.folded_beds),
        0.5,
    ),
    "copper": Mineral(
        "porphyries under volcanic arcs, and shales in rifts",
        lambda rock, lie: 0.16 * rock.andesite + 0.1 * rock.shale * lie.faulting,
        0.7,
    ),
    "tin": Mineral("veins round granite", lambda rock, _: 0.07 * rock.granite, 0.7),
    "gold": Mineral(
        "quartz veins in schist, and round volcanoes",
        lambda rock, _: 0.08 * rock.schist + 0.04 * rock.andesite + 0.01 * rock.gneiss,
        1.0,
    ),
    "silver": Mineral(
        "veins in arcs and fold belts",
        lambda rock, _: 0.07 * rock.andesite + 0.03 * rock.folded_beds,
        1.0,
    ),
    "lead": Mineral("brines that soaked limestone", lambda rock, _: 0.04 * rock.limestone, 0.4),
    "coal": Mineral(
        "swamps buried in sedimentary basins",
        lambda rock, _: 0.06 * rock.shale + 0.02 * (rock.sandstone + rock.folded_beds),
        0.3,
    ),
    "salt": Mineral(
        "dried seas among sedimentary beds, and salt flats",
        lambda rock, lie: (0.025 + 0.1 * lie.faulting) * (rock.shale + rock.limestone),
        0.7,
    ),
    "gems": Mineral("pegmatites in gneiss", lambda rock, _: 0.03 * rock.gneiss, 0.6),
    "marble": Mineral(
        "limestone baked in fold belts", lambda rock, _: 0.03 * rock.folded_beds, 0.3
    ),
    "sulphur": Mineral("young volcanoes", lambda _, lie: 0.05 * lie.volcanism, 0.3),
}
_SALT_FLAT_CHANCE = 0.6


class Deposits(NamedTuple):
    points: Points
    cells: Indices
    minerals: Indices  # into `MINERALS`
    richness: Array  # from 0 to 1; few are rich


@once
def deposits_of(world: Dataset) -> Deposits:
    land, side = geography_of(world), lattice_side(world.radius_km, _SPACING_KM)
    sites = np.arange(6 * side * side)
    points = jittered(world.seed, "deposits", side, sites, spread=1)
    cells = land.grid.cells_of(points)
    is_dry = land.is_dry[cells] & (world.interpolate("elevation", points) > 0)
    sites, points, cells = sites[is_dry], points[:, is_dry], cells[is_dry]
    geology = geology_of(world)
    rock, structure = geology.bedrock(points), geology.structure(points)
    chances = np.stack([mineral.chance(rock, structure) for mineral in MINERALS.values()])
    is_salt_flat = land["biome"][cells] == BIOME.classes.index("salt_flat")
    chances[[*MINERALS].index("salt")] += _SALT_FLAT_CHANCE * is_salt_flat
    minerals = (uniform(world.seed, "mineral", sites) >= chances.cumsum(axis=0)).sum(axis=0)
    found = minerals < len(MINERALS)
    richness = uniform(world.seed, "richness", sites[found]) ** 2
    return Deposits(points[:, found], cells[found], minerals[found], richness)


def workable_deposits(world: Dataset) -> Deposits:
    """Those that no ice sheet covers."""
    deposits = deposits_of(world)
    is_open = world["ice_sheet"].flat[deposits.cells] <= UNDER_ICE
    return Deposits(*(part[..., is_open] for part in deposits))
