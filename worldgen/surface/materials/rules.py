"""The materials of a place, from its slope, climate, wetness and deposits.

Each rule is a named limit on a weighted sum of the conditions. The weights are set by eye.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, PointValues
from worldgen.compute.curves import mix, smoothstep
from worldgen.compute.lazy import lazy
from worldgen.water.biomes import TREE_LINE_C

# Of the warmest month: where woods begin to thin, where frost shatters the ground, and where half
# the winter's snow lasts.
TIMBER_C, FROST_C, SNOW_LINE_C = TREE_LINE_C + 2.5, (9.0, 4.0), 3.0
CLIFF_SLOPE, REPOSE_SLOPE = 1.05, 0.68  # half the ground is bare rock, and half is loose stone
WOODLAND_COVER = 0.93  # the plant cover at which trees close over level ground
SCATTERED_TREES = 0.1  # the most of a grassland that lone trees cover
SANDY_M, MUDDY_M = 6.0, 25.0  # depths to which waves leave sand, and from which mud settles


class Materials(NamedTuple):
    """Shares of the ground, which sum to 1."""

    rock: Array
    scree: Array  # any loose stone: talus, gravel and desert pavement
    sand: Array
    soil: Array
    grass: Array  # any low plants
    forest: Array
    snow: Array  # and ice
    mud: Array  # and salt crust


class Deposits(NamedTuple):
    """What wind, water and gravity have left on the ground. Each runs from 0 to 1."""

    sand: Array
    gravel: Array
    talus: Array
    lava: Array
    salt: Array
    floodplain: Array


class Season(NamedTuple):
    snow: Array  # the share of level, open ground that is under snow or ice
    greenness: Array | None  # from 0 to 1, or None for each place at its best
    bare_ice: Array  # the share of that which is ice, with no snow on it
    frozen: Array  # how far its lakes and rivers are frozen


@dataclass
class Land:
    """The conditions at some pixels, in a row, and the materials that follow from them."""

    mean_c: PointValues
    summer_c: PointValues  # of the warmest month
    watered: PointValues  # the plant cover that the water would allow, in any warmth
    slope: PointValues  # underfoot, which is steeper than a coarse pixel shows
    hollow: PointValues  # from -1 on a sharp ridge to 1 in a deep valley
    sunny: PointValues  # from -1 on a steep slope that faces the pole to 1 on one that faces away
    wetness: PointValues  # near 1 beside a stream, and over 1 where tides reach
    cliff: PointValues  # from 0 to 1, on a hard bed
    stratum: PointValues  # m up the pile of beds
    deposits: Deposits
    # Noise of about 1 either way: as wide as stands of trees, and as single clumps.
    stands: PointValues
    grain: PointValues
    blur: float  # from 0 to 1: a coarse pixel holds both sides of a wood's or a crag's edge

    @lazy
    def hilly(self) -> PointValues:
        return smoothstep(self.slope, 0.02, 0.4)

    @lazy
    def mosaic(self) -> PointValues:
        """From -1 to 1, in patches with crisp edges: a plain's crusts, thickets and burns."""
        return np.tanh(3 * (self.grain + self.stands)) * (1 - self.blur) * (1 - 0.7 * self.hilly)

    @lazy
    def plants(self) -> PointValues:
        """Their cover where nothing stops them. They gather in hollows, and on the shady side."""
        cover = self.watered * smoothstep(self._warmth_c, 0, 15)
        shelter = 0.14 * self.stands + 0.1 * self.grain + 0.25 * self.hollow - 0.25 * self.sunny
        shelter += 0.2 * self.mosaic
        return cover + shelter * np.minimum(cover + 0.03, 4 * cover) * (1.15 - cover)

    @lazy
    def snowless(self) -> Materials:
        """Each material takes its share of what those before it have left."""
        rock, left = self._rock, 1 - self._rock
        sand, left = _split(left, self._sand)
        mud, left = _split(left, self._mud)
        bars, left = _split(left, self.deposits.gravel * smoothstep(self.wetness, 0.55, 0.8))
        forest, left = _split(left, self._forest)
        scree, left = _split(left, self._scree)
        grass, soil = _split(left, smoothstep(self.plants, 0, 0.68))
        return Materials(rock, bars + scree, sand, soil, grass, forest, np.zeros_like(rock), mud)

    def snow(self, season: Season) -> PointValues:
        """It lingers in hollows and in the shade, and slides off the steepest faces."""
        lying = season.snow + self._drifts * np.minimum(4 * season.snow, 1.3 - season.snow)
        return self._step(lying - self._sliding, 0.5, 0.04, 0.42)

    def materials(self, season: Season) -> Materials:
        """Trees stand out of the snow, so it takes none of the forest's share."""
        ground, snow = self.snowless, self.snow(season)
        thawed = Materials(*(share * (1 - snow) for share in ground))
        return thawed._replace(forest=ground.forest, snow=snow * (1 - ground.forest))

    def _step(self, value: Array, middle: float, sharpest: float, blurred: float) -> PointValues:
        """A smooth step whose half-width grows with the pixel, from `sharpest` to `blurred`."""
        half = sharpest + (blurred - sharpest) * self.blur
        return smoothstep(value, middle - half, middle + half)

    @lazy
    def _warmth_c(self) -> PointValues:
        return self.summer_c + 0.7 * self.grain + 0.5 * self.stands + 0.9 * self.sunny

    @lazy
    def _frost(self) -> PointValues:
        return smoothstep(self._warmth_c, *FROST_C)

    @lazy
    def _timber(self) -> PointValues:
        return self._step(self._warmth_c + 0.5 * self.hollow, TIMBER_C - 1, 0.6, 2.2)

    @lazy
    def _exposure(self) -> PointValues:
        """What adds to the slope: frost and drought bare the ground, and roots hold it."""
        roots = self.watered * (0.15 + (0.3 + 0.45 * self.blur) * self._timber)
        return 0.15 + 0.33 * self._frost - roots + 0.09 * self.grain + 0.05 * self.stands

    @lazy
    def _rock(self) -> PointValues:
        steep = self.slope + self._exposure + 0.4 * self.cliff - 0.15 * self.hollow
        outcrop = self._step(steep - 0.3 * self.deposits.talus, CLIFF_SLOPE, 0.1, 0.75)
        bare = np.maximum(outcrop, self.deposits.lava * (1 - 0.7 * self.watered))
        return bare * smoothstep(self.deposits.sand, 1, 0.6)

    @property
    def _scree(self) -> PointValues:
        turf = 0.3 * smoothstep(self.plants, 0.3, 0.75)
        loose = np.minimum(self.slope, 0.85) + 1.2 * self._exposure + 0.2 * self.deposits.talus
        # Wind strips a desert's uplands, and the floors between its dunes, to a pavement of stones.
        stripped = 3 * self.slope - 1.5 * self.hollow + 2 * self.deposits.sand
        pavement = 0.6 * smoothstep(stripped + self.stands + 0.5 * self.grain, -0.2, 1.8)
        stony = np.maximum(self.deposits.gravel, pavement) * smoothstep(self.plants, 0.6, 0.1)
        return np.maximum(self._step(loose - turf, REPOSE_SLOPE, 0.13, 0.55), stony)

    @property
    def _sand(self) -> PointValues:
        """Dunes and beaches, and the dry beds of a desert's streams."""
        washes = 0.7 * smoothstep(self.wetness, 0.1, 0.5) * smoothstep(self.plants, 0.45, 0.1)
        heaped = self.deposits.sand + 0.05 * self.grain + 0.1 * self.blur * self.stands
        return np.maximum(self._step(heaped, 0.5, 0.13, 0.42), washes)

    @property
    def _mud(self) -> PointValues:
        sodden = self.wetness + 0.07 * self.grain - 2 * self.slope
        return np.maximum((1 - self.blur) * smoothstep(sodden, 0.93, 1.15), self.deposits.salt)

    @property
    def _forest(self) -> PointValues:
        """Slopes and hollows hold woods where plains hold grass, and floods keep meadows open."""
        woodland = self.watered + 0.13 * self.hilly + 0.08 * self.hollow - 0.1 * self.sunny
        woodland += 0.06 * self.stands + 0.025 * self.grain - 0.04 * self.deposits.floodplain
        woodland -= 0.5 * smoothstep(self.wetness, 0.92, 1.1)  # salt marsh
        closed = self._step(woodland, WOODLAND_COVER, 0.03, 0.17)
        scattered = SCATTERED_TREES * smoothstep(woodland, 0.4, WOODLAND_COVER) ** 2
        return np.maximum(closed, scattered) * self._timber * np.minimum(5 * self.watered, 1)

    @lazy
    def _drifts(self) -> PointValues:
        shelter = 0.25 * self.hollow * self.hilly - 0.18 * self.sunny
        return shelter + 0.09 * self.stands + 0.045 * self.grain

    @lazy
    def _sliding(self) -> PointValues:
        steep = smoothstep(self.slope + 0.06 * self.grain - 0.5 * self.hollow, 0.6, 1.55)
        return steep * mix(0.6, 0.9, smoothstep(self.summer_c, -8, 2))


def under_water(depth_m: Array, slope: Array) -> Materials:
    """Beds are sand in the shallows, mud in the deeps, and rock where they are steep."""
    rock, none = smoothstep(slope, 0.5, 1), np.zeros_like(depth_m)
    mud, sand = _split(1 - rock, smoothstep(depth_m, SANDY_M, MUDDY_M))
    return Materials(rock, none, sand, none, none, none, none, mud)


def summer_snow(summer_c: Array, precipitation_mm: Array) -> Array:
    """The share of level ground on which the winter's snow outlasts the warmest month."""
    lasts = smoothstep(summer_c, SNOW_LINE_C + 4, SNOW_LINE_C - 4)
    return lasts * smoothstep(precipitation_mm, 10, 150)


def _split(whole: Array, share: Array) -> tuple[Array, Array]:
    """That share of the whole, and the rest."""
    part = whole * share
    return part, whole - part
