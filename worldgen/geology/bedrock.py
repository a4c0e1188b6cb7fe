"""The rock at the surface, as a stack of units whose contacts are the zeros of smooth fields.

From the top: alluvium, lava, sedimentary beds, and the crystalline basement. The beds lie in one
sequence, so they crop out in bands: round domes and basins where they are flat, and along the
strike where they are folded. Nothing here reads the climate, or ground over 1,700 km away.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.jit import Scalar, exact_inlined
from worldgen.compute.pointwise import pointwise, ramp
from worldgen.geology.origin import Origin
from worldgen.geology.relief import AlongStrike, Relief
from worldgen.geology.setting import Setting
from worldgen.sphere.calculus import smooth
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

# Beds are folded where the land is more rugged than rivers alone would cut a tableland so high.
DISSECTED_M, DISSECTED_PER_HEIGHT = 85.0, 0.075
FOLDED_HEIGHT_M = (2200, 3400)  # only shortened crust stands so high, however level its top
FOLD_LENGTH_KM = 260.0  # how far a fold runs either way along the strike
CAPPED_HEIGHT_M = (900, 1500)  # of a region, over which its tablelands keep their beds
SCOURED = (0.74, 0.88)  # sines of the latitudes between which past ice has stripped the beds
BEDS_PER_CYCLE = 0.95  # of sandstone, shale and limestone, in the units of `Contacts`
FAULT_SETS, FAULT_THROW = 2, 0.17  # old faults shift the beds by this much
LID_BEDS = 0.7  # a lid never sags, so its beds are this much thinner

PLAIN_RUGGEDNESS_M, LOWLAND_M = 24.0, 110.0  # alluvium gathers on land flatter and lower than this
FORELAND_KM = 170.0  # how far from a range its debris spreads
PER_VALLEY = {"alluvium": 0.4, "lava": -0.25, "beds": -0.14, "limestone": -0.25, "sandstone": -0.25}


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
    anorthosite: Array  # the first crust of a small world without plates
    ice: Array  # a crust of it, and not a glacier


class Contacts(NamedTuple):
    """Each is positive where its unit is present, and changes by about 1 across a province."""

    alluvium: Array
    lava: Array
    arc: Array  # the lava is andesite, and elsewhere basalt
    beds: Array  # their thickness over the basement, which is also their place in the sequence
    folded: Array
    limestone: Array  # among the beds
    sandstone: Array  # among the other beds
    felsic: Array  # the basement is granite, or in a first crust anorthosite and not basalt
    primordial: Array  # no plate has ever reworked the basement
    ice: Array  # it takes the place of all else


def find_contacts(relief: Relief, setting: Setting, noise: Noise) -> Contacts:
    """The weights below are tuned to Earth's shares of each kind of rock."""
    crust = _Crust(relief, setting, noise)
    platform, flat = crust.platform(), 1 - crust.folding
    sequence = 2 * np.pi * platform / BEDS_PER_CYCLE
    thrust_slices = 0.55 * crust.lineated("slices", 300)
    # Limestone is laid down in warm seas, so the polar lands have less.
    carbonate = 0.15 * crust.pattern("reefs", 4000, 1500) - 0.2 - 0.15 * crust.scoured
    return Contacts(
        alluvium=crust.alluvium(),
        lava=crust.lava(),
        arc=setting.arc - 0.1,
        beds=platform * flat + crust.orogen() * crust.folding,
        folded=crust.folded,
        limestone=carbonate - 0.5 * np.sin(sequence) * flat + thrust_slices * crust.folding,
        sandstone=0.5 * np.cos(sequence - 0.9) - 0.1 + 0.12 * crust.pattern("deltas", 4000, 1500),
        felsic=0.5 * crust.lineated("plutons", 560) + 0.3 * setting.arc - 0.13,
        primordial=np.full_like(flat, -1),
        ice=np.full_like(flat, -1),
    )


def on_lid(contacts: Contacts, resurfaced: CellValues, origin: Origin) -> Contacts:
    """A stagnant lid has lavas on its first crust, no folds, and sediments only if it has seas."""
    always, is_wet = np.ones_like(resurfaced), bool(origin.water_fraction)
    return contacts._replace(
        alluvium=contacts.alluvium if is_wet else -always,
        lava=2 * resurfaced - 1,
        arc=-always,
        beds=contacts.beds - LID_BEDS if is_wet else -always,
        folded=-always,
        felsic=always if origin.crust == "anorthosite" else -always,
        primordial=always,
        ice=always if origin.crust == "ice" else -always,
    )


def folding_of(folded: Array) -> Array:
    """How tightly the beds are folded, from 0 to 1."""
    return smoothstep(folded, -0.6, 0.6)


class _Crust:
    """What the units' rules share."""

    def __init__(self, relief: Relief, setting: Setting, noise: Noise) -> None:
        self.relief, self.setting, self.noise = relief, setting, noise
        grid = Grid(relief.height.shape[-1])
        self.points, self.finest_km = grid.points, 3 * grid.spacing * noise.radius_km
        self.valleys, self.basins = np.tanh(relief.valleys), relief.basins
        self.scoured = smoothstep(abs(self.points[2]), *SCOURED)
        dissected = DISSECTED_M + DISSECTED_PER_HEIGHT * relief.regional
        self.folded = 2 * np.log(relief.ruggedness / dissected)
        self.folded += 2.5 * smoothstep(relief.local, *FOLDED_HEIGHT_M)
        self.folding = folding_of(self.folded)
        self.along_strike = AlongStrike(relief, FOLD_LENGTH_KM / noise.radius_km)

    def blurred(self, values: CellValues, km: float) -> CellValues:
        return smooth(values, km / self.noise.radius_km)

    def pattern(self, name: str, longest_km: float, shortest_km: float = 0) -> CellValues:
        shortest_km = min(max(shortest_km, self.finest_km), longest_km)
        return self.noise.fbm(name, self.points, longest_km, shortest_km)

    def lineated(self, name: str, width_km: float) -> CellValues:
        """Noise that is drawn out along the strike."""
        width_km = max(width_km, 2 * self.finest_km)
        return self.along_strike(self.noise.fbm(name, self.points, width_km, self.finest_km, 0.8))

    def platform(self) -> CellValues:
        """Old, raised or ice-scoured crust has lost its beds. Valleys cut down to older ones."""
        beds = 0.4 - 0.5 * self.setting.craton + 0.42 * self.pattern("basins", 3200, 700)
        beds += 0.6 * self.blurred(self.basins, 90) - 0.05 * self.valleys - 0.25 * self.scoured
        # Only a cap of hard beds keeps a tableland level between deep valleys.
        beds += 0.6 * smoothstep(self.relief.regional, *CAPPED_HEIGHT_M)
        for number in range(FAULT_SETS):
            side = np.tanh(25 * self.pattern(f"faults {number}", 3500, 3500))
            beds += FAULT_THROW * side * np.tanh(self.pattern(f"throws {number}", 2500, 2500))
        return beds

    def orogen(self) -> CellValues:
        """A belt is most deeply eroded along its crest, so its oldest rock is there."""
        crest = self.blurred(self.basins, 35)
        return 0.24 + 0.6 * crest + 0.05 * self.valleys + 0.35 * self.lineated("nappes", 500)

    def alluvium(self) -> CellValues:
        """Sediment gathers on low plains, in basins and valleys, and at the foot of ranges."""
        flatness = np.minimum(-np.log(self.relief.ruggedness / PLAIN_RUGGEDNESS_M), 0.5)
        lowland = np.exp(-self.relief.height.clip(0) / LOWLAND_M) * (1 - self.folding)
        hollow = 0.75 * self.basins + 0.25 * self.valleys + 0.5 * self.relief.enclosed
        foreland = self.blurred(self.folding, FORELAND_KM)
        stripped = 0.35 * self.scoured + 2 * self.setting.oceanic
        level = 0.45 * flatness + 0.8 * lowland + hollow + 0.7 * foreland - stripped - 0.38
        return level + 0.25 * self.pattern("fill", 3000, 700)

    def lava(self) -> CellValues:
        """Arcs, rifts and ocean islands erupt today. Flood basalts cap some tablelands."""
        setting = self.setting
        active = 1.35 * setting.arc + 1.35 * setting.rift + 3 * setting.oceanic - 1.3
        active += 0.4 * self.lineated("vents", 600)
        tableland = np.tanh(self.relief.local / 400 - 1) - 2 * self.folding
        traps = np.minimum(0.8 * self.pattern("traps", 4200, 1000) - 1.5 + 0.3 * tableland, 0.25)
        # Rivers have eaten into them, and left outliers on the hills.
        traps += 0.13 * self.pattern("flows", 500) - 0.25 * self.valleys
        return np.maximum(active, traps)


def in_valleys(contacts: Contacts, valleys: Array) -> Contacts:
    """The contacts on ground that lies below the smooth relief (1), or above it (-1).

    Valleys fill with alluvium, and cut through lavas and beds, so contacts follow the contours.
    """
    moved = {name: getattr(contacts, name) + by * valleys for name, by in PER_VALLEY.items()}
    return contacts._replace(**moved)


@pointwise
def shares(contacts: Contacts, blend: float) -> Bedrock:
    """Each unit hides those below it. A contact is blurred over `blend` either side of its zero."""
    ice, ground = _divided(1.0, contacts.ice, blend)
    alluvium, solid = _divided(ground, contacts.alluvium, blend)
    lava, older = _divided(solid, contacts.lava, blend)
    andesite, basalt = _divided(lava, contacts.arc, blend)
    beds, basement = _divided(older, contacts.beds, blend)
    limestone, clastic = _divided(beds, contacts.limestone, blend)
    folded_beds, flat_beds = _divided(clastic, contacts.folded, blend)
    sandstone, shale = _divided(flat_beds, contacts.sandstone, blend)
    first_crust, reworked = _divided(basement, contacts.primordial, blend)
    anorthosite, first_basalt = _divided(first_crust, contacts.felsic, blend)
    granite, metamorphic = _divided(reworked, contacts.felsic, blend)
    schist, gneiss = _divided(metamorphic, contacts.folded, blend)
    return Bedrock(
        gneiss, schist, granite, folded_beds, sandstone, shale, limestone,
        andesite, basalt + first_basalt, alluvium, anorthosite, ice,
    )  # fmt: skip


@exact_inlined
def _divided(whole: Scalar, contact: Scalar, blend: float) -> tuple[Scalar, Scalar]:
    part = whole * ramp(contact, -blend, blend)
    return part, whole - part
