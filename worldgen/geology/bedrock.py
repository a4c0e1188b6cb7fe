"""The rock at the surface, as a stack of units whose contacts are the zeros of smooth fields.

From the top: alluvium, lava, sedimentary beds, and the crystalline basement. The beds lie in one
sequence, so they crop out in bands: round domes and basins where they are flat, and along the
strike where they are folded. Nothing here reads the climate, or ground over 1,500 km away.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues
from worldgen.compute.curves import smoothstep
from worldgen.geology.relief import Relief
from worldgen.geology.setting import Setting
from worldgen.sphere.calculus import smooth
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

FOLDED_RUGGEDNESS_M = (45.0, 150.0)  # from flat beds to a fold belt
FOLDED_HEIGHT_M = (1800, 3200)  # only shortened crust stands so high, however level its top
FOLD_STRETCH_PER_LOG = 0.16  # how far noise is drawn out along the contours of a belt
FORELAND_KM = 170.0  # how far from a range its debris spreads
SCOURED = (0.74, 0.88)  # sines of the latitudes between which past ice has stripped the beds

PLAIN_RUGGEDNESS_M, LOWLAND_M = 17.0, 130.0  # alluvium gathers on land flatter and lower than this
BEDS_PER_CYCLE = 1.5  # of sandstone, shale and limestone, in units of `Contacts.beds`


class Bedrock(NamedTuple):
    """The share of each rock. They sum to 1."""

    gneiss: Array
    schist: Array
    granite: Array
    folded_beds: Array
    sandstone: Array
    shale: Array
    limestone: Array
    andesite: Array
    basalt: Array
    alluvium: Array


class Contacts(NamedTuple):
    """Each is positive where its unit is present, and changes by about 1 across a province."""

    alluvium: Array
    lava: Array
    arc: Array  # the lava is andesite, and elsewhere basalt
    beds: Array  # their thickness over the basement, which is also their place in the sequence
    folded: Array
    limestone: Array  # among the beds
    sandstone: Array  # among the other beds
    granite: Array  # in the basement


def find_contacts(relief: Relief, setting: Setting, noise: Noise) -> Contacts:
    grid = Grid(relief.height.shape[-1])
    points, finest_km = grid.points, 3 * grid.spacing * noise.radius_km

    def pattern(name: str, longest_km: float, gain: float = 0.5, at: Array = points) -> CellValues:
        return noise.fbm(name, at, longest_km, min(finest_km, longest_km), gain)

    folded = _folded(relief) + 0.12 * pattern("thrusts", 700)
    folding = folding_of(folded)
    # Noise on a shell whose radius grows with the belt is drawn out along the strike.
    belt = smooth(np.log(relief.local + 200) + np.log(relief.ruggedness), 40 / noise.radius_km)
    along_strike = points * (1 + FOLD_STRETCH_PER_LOG * (belt - 10).clip(0))
    valleys, basins = np.tanh(relief.valleys), relief.basins

    # Old, high or ice-scoured crust has lost its beds. Valleys cut down to older ones.
    scoured = smoothstep(abs(points[2]), *SCOURED)
    platform = 0.75 - 0.55 * setting.craton + 0.6 * pattern("basins", 2400, 0.45)
    platform += 0.55 * basins - 0.1 * valleys - 0.5 * scoured
    # A belt is most deeply eroded along its crest, so its oldest rock is there.
    orogen = 0.65 + 0.9 * basins + 0.15 * valleys + 0.4 * pattern("nappes", 1500, 0.6, along_strike)
    beds = platform + (orogen - platform) * folding

    sequence = 2 * np.pi * beds / BEDS_PER_CYCLE
    plutons = pattern("plutons", 600, 0.55, along_strike)
    flat = 1 - folding
    flood_basalt = pattern("traps", 3000, 0.5) - 2.35 + 0.25 * np.tanh(relief.local / 500 - 1)
    vents = pattern("vents", 700, 0.55)
    volcanic = 1.5 * setting.arc + 1.3 * setting.rift + 3 * setting.oceanic + 0.3 * folding
    return Contacts(
        alluvium=_alluvium(relief, folding, noise)
        + 0.22 * pattern("fill", 1500)
        - 0.4 * scoured
        - 2 * setting.oceanic,
        lava=np.maximum(volcanic - 1.45 + 0.4 * vents, flood_basalt - 0.12 * valleys * flat),
        arc=setting.arc + 0.5 * folding * (1 - setting.oceanic) * (1 - setting.rift) - 0.3,
        beds=beds,
        folded=folded,
        limestone=0.6 * (-np.sin(sequence) - 0.55 - 0.4 * scoured) + 0.25 * pattern("reefs", 3000),
        sandstone=0.6 * np.cos(sequence - 0.9) + 0.2 * pattern("deltas", 3000),
        granite=0.5 * (plutons - 0.6 + 0.7 * setting.arc),
    )


def _folded(relief: Relief) -> CellValues:
    """From -1 on a platform to 1 in a belt, and beyond."""
    low, high = np.log(FOLDED_RUGGEDNESS_M).tolist()
    rugged = (2 * np.log(relief.ruggedness) - low - high) / (high - low)
    return rugged + 1.5 * smoothstep(relief.local, *FOLDED_HEIGHT_M)


def folding_of(folded: Array) -> Array:
    """How tightly the beds are folded, from 0 to 1."""
    return smoothstep(folded, -0.7, 0.7)


def _alluvium(relief: Relief, folding: CellValues, noise: Noise) -> CellValues:
    """Sediment gathers on low plains, in basins and valleys, and at the foot of ranges."""
    foreland = smooth(folding, FORELAND_KM / noise.radius_km)
    flatness = -np.log(relief.ruggedness / PLAIN_RUGGEDNESS_M)
    lowland = np.exp(-relief.height / LOWLAND_M)
    hollow = 0.9 * relief.basins + 0.2 * np.tanh(relief.valleys)
    return 0.4 * np.minimum(flatness, 0.6) + 0.9 * lowland + hollow + 0.6 * foreland - 0.55


def shares(contacts: Contacts, blend: float) -> Bedrock:
    """Each unit hides those below it. A contact is blurred over `blend` either side of its zero."""
    is_ = Contacts(*(smoothstep(level, -blend, blend) for level in contacts))
    lava = (1 - is_.alluvium) * is_.lava
    beds = (1 - is_.alluvium) * (1 - is_.lava) * is_.beds
    basement = (1 - is_.alluvium) * (1 - is_.lava) * (1 - is_.beds)
    clastic, metamorphic = beds * (1 - is_.limestone), basement * (1 - is_.granite)
    return Bedrock(
        gneiss=metamorphic * (1 - is_.folded),
        schist=metamorphic * is_.folded,
        granite=basement * is_.granite,
        folded_beds=clastic * is_.folded,
        sandstone=clastic * (1 - is_.folded) * is_.sandstone,
        shale=clastic * (1 - is_.folded) * (1 - is_.sandstone),
        limestone=beds * is_.limestone,
        andesite=lava * is_.arc,
        basalt=lava * (1 - is_.arc),
        alluvium=is_.alluvium,
    )
