"""Where mountains, hills and woods are drawn: on the ground's own, and clear of water and names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from worldgen.compute.arrays import Array
from worldgen.core.fields.water import BIOME
from worldgen.gazetteer.naming import LOW_PEAK_M
from worldgen.render.labels.sheet import Sheet
from worldgen.render.labels.typesetter import DRAWN_PEAK_EMS, Label
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise

# Land is mountainous if its heights spread this much within 1 km. It takes more over more ground.
_MOUNTAIN_M, _RELIEF_EXPONENT = 85, 0.28
_HILLY = 0.3  # of that
_MOST_DRAWN = 0.38, 0.72  # the least shares of the land with no hills, and with no mountains
_MOUNTAIN_EMS, _HILL_EMS = (1.8, 3.4), (1.2, 1.7)  # least and most widths


class Plant(NamedTuple):
    glyph: str
    ems: float  # its width
    room: float  # in widths, from one to the next
    patchy: float  # it grows only where noise of about 1 either way is above this


_WOOD, _JUNGLE = Plant("tree", 0.62, 0.72, 0.3), Plant("tree", 0.66, 0.72, -0.1)
_PLANTS = {
    "temperate_forest": _WOOD,
    "tropical_seasonal_forest": _WOOD,
    "temperate_rainforest": _JUNGLE,
    "tropical_rainforest": _JUNGLE,
    "boreal_forest": Plant("conifer", 0.62, 0.72, 0.2),
    "savanna": Plant("tree", 0.5, 4.5, 0.3),
    "mediterranean_scrub": Plant("tree", 0.45, 4, 0.3),
    "grassland": Plant("tuft", 0.6, 2.8, -0.2),
    "dry_shrubland": Plant("tuft", 0.5, 4, 0),
    "tundra": Plant("tuft", 0.45, 4, 0.2),
    "wetland": Plant("reeds", 0.75, 1.5, -9),
    "hot_desert": Plant("dune", 1.5, 1.15, -0.3),
    "cold_desert": Plant("dune", 1.3, 1.6, 0),
}


class Symbol(NamedTuple):
    glyph: str
    foot: complex
    width: float


class Scenery:
    """`em` sizes the symbols."""

    def __init__(self, sheet: Sheet, em: float) -> None:
        self._sheet, self._em, survey = sheet, em, sheet.survey
        self._rng = np.random.default_rng(survey.world.seed)
        blocked = sheet.taken | ~sheet.is_dry | (sheet.lines > 0.3)
        self._clearance = ndimage.distance_transform_edt(~blocked) * sheet.cell
        self._occupied, self._hidden = np.zeros((2, *blocked.shape), bool)
        self._height = np.maximum(survey.at(survey.height, sheet.places), 0)

    def symbols(self, peaks: Sequence[Label]) -> list[Symbol]:
        """From the back to the front. Each of `peaks` gets a large mountain."""
        named = []
        for peak in peaks:
            is_low = 0 < peak.feature.height_m < LOW_PEAK_M
            width = DRAWN_PEAK_EMS * self._sheet.em * (2 if is_low else 2.9)
            named.append(
                Symbol("hill" if is_low else "mountain", peak.place + 0.25j * width, width)
            )
            self._reserve(named[-1], 0.85)
        return sorted([*named, *self._uplands(), *self._plants()], key=lambda each: each.foot.imag)

    def _uplands(self) -> Iterator[Symbol]:
        """Crests are drawn first, so that the symbols line up along the ranges."""
        sheet, height = self._sheet, self._height
        reach = 1.2 * self._em / sheet.cell
        crest = ndimage.gaussian_filter(height, reach / 4) - ndimage.gaussian_filter(height, reach)
        spread = np.sqrt(ndimage.gaussian_filter(crest**2, reach)) * 1.7
        km = reach * sheet.cell * sheet.survey.look.pixel * sheet.survey.world.radius_km
        ruggedness = (spread + 0.7 * crest) / (_MOUNTAIN_M * km**_RELIEF_EXPONENT)
        ruggedness *= 0.7 + np.minimum(height, 5000) / 4000
        if sheet.is_dry.any():
            # In rough country only the greater heights are drawn, or no shape would stand out.
            hilly, mountainous = np.quantile(ruggedness[sheet.is_dry], _MOST_DRAWN)
            mountainous = max(mountainous, 1)
            steps = max(hilly, _HILLY), mountainous, 3 * mountainous
            ruggedness = np.interp(ruggedness, steps, (_HILLY, 1, 3.2), left=0)
        cells = np.flatnonzero((ruggedness > _HILLY) & (self._clearance > 0.25 * self._em))
        for cell in cells[
            np.argsort(-ruggedness.flat[cells] * self._rng.uniform(0.9, 1.1, cells.size))
        ]:
            if self._occupied.flat[cell]:
                continue
            if is_mountain := ruggedness.flat[cell] > 1:
                ems = np.interp(ruggedness.flat[cell], (1, 2.2), _MOUNTAIN_EMS)
            else:
                ems = np.interp(ruggedness.flat[cell], (_HILLY, 1), _HILL_EMS)
            width = min(ems * self._em, 3 * self._clearance.flat[cell])
            if width > self._em * 0.8 * (_MOUNTAIN_EMS if is_mountain else _HILL_EMS)[0]:
                foot = sheet.places.flat[cell] + (0.2j if is_mountain else 0.12j) * width
                symbol = Symbol("mountain" if is_mountain else "hill", foot, width)
                self._reserve(symbol, 0.62 if is_mountain else 2.1 - 1.15 * ruggedness.flat[cell])
                yield symbol

    def _plants(self) -> Iterator[Symbol]:
        sheet, survey = self._sheet, self._sheet.survey
        world, pixel_km = survey.world, survey.look.pixel * survey.world.radius_km
        cells = np.flatnonzero((self._clearance > 0.3 * self._em) & ~self._hidden)
        cells = self._rng.permutation(cells)[: cells.size // 2]
        if "biome" not in world or not cells.size:
            return
        jitter = (self._rng.random((cells.size, 2)) - 0.5) @ [1, 1j]
        feet = sheet.places.flat[cells] + sheet.cell * jitter
        points, em_km = sheet.points.reshape(3, -1)[:, cells], self._em * pixel_km
        patches = Noise(world.seed, world.radius_km).fbm(
            "woods", points, 20 * em_km, 4 * em_km, 0.55
        )
        biomes = world["biome"].flat[Grid(world.resolution).cells_of(points)]
        # A district that is named for its marshes should show them, between its woods.
        is_marsh = (biomes == BIOME.classes.index("wetland")) & (patches < _WOOD.patchy)
        surface = replace(survey.surface, pixel=self._em / 4 * survey.look.pixel)
        near = surface.at(survey.points(sheet.places.flat[cells]))
        biomes = np.where(is_marsh, biomes, near.field("biome"))
        self._occupied[:] = False
        for name, plant in _PLANTS.items():
            grows = (biomes == BIOME.classes.index(name)) & (patches > plant.patchy)
            grows &= self._clearance.flat[cells] > 0.6 * plant.ems * self._em
            for cell, foot in zip(cells[grows].tolist(), feet[grows].tolist(), strict=True):
                if not self._occupied.flat[cell]:
                    width = plant.ems * self._em * self._rng.uniform(0.88, 1.12)
                    self._mark(self._occupied, foot, plant.room * width, 0.75)
                    yield Symbol(plant.glyph, foot + 0.4j * width, width)

    def _reserve(self, symbol: Symbol, room: float) -> None:
        middle = symbol.foot - 0.18j * symbol.width
        self._mark(self._occupied, middle, room * symbol.width, 0.62)
        self._mark(self._hidden, middle, 0.75 * symbol.width, 0.65)

    def _mark(self, raster: Array, middle: complex, radius: float, flatness: float) -> None:
        """Fill an ellipse that is wider than high."""
        cell = self._sheet.cell
        rows, columns = (
            slice(max(int((at - radius) / cell), 0), int((at + radius) / cell) + 1)
            for at in (middle.imag, middle.real)
        )
        away = self._sheet.places[rows, columns] - middle
        raster[rows, columns] |= np.hypot(away.real, away.imag / flatness) < radius
