"""The coarse months on the world's own grid.

Two steps hide the coarse cells. Splines lead to the detail grid, which adds coasts and rain
shadows; from there each of the world's cells adds the effect of its own height.
"""

from collections.abc import Container, Mapping
from functools import cached_property

import numpy as np

from worldgen.climate.air.shadow import climb
from worldgen.climate.air.vapour import COLDEST_C
from worldgen.climate.domain import DETAIL_GRID, Relief
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.climate.numerics.layers import CoarseStack
from worldgen.climate.surface.snow import snow_cover
from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel, over_blocks
from worldgen.core.fields.climate import COARSE, COARSE_BUDGETS, COARSE_DAYS, MONTHS
from worldgen.sphere.calculus import blurred, gradient
from worldgen.sphere.geometry import dot, east_north
from worldgen.sphere.grid import Grid, face_points
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.resample import resample

MONTHLY = (
    "temperature",
    "temperature_high",
    "temperature_low",
    "precipitation",
    "wind_east",
    "wind_north",
    "current_east",
    "current_north",
    "sea_ice",
    "snow",
    "cloud",
    "sea_temperature",
    "evaporation",
    "absorbed_sunlight",
    "outgoing_radiation",
)
_FAINT_COAST = 0.02  # change in the share of land from cell to cell
ALL_MONTHS = slice(None)
BLOCK = 1 << 13  # twelve months of this many cells stay in the processor's cache


def monthly_fields(stored: Container[str]) -> tuple[str, ...]:
    """Those that can be worked out from these stored fields."""
    needed = ["elevation", *(field.name for field in COARSE)]
    lacking = {field.name for field in COARSE_BUDGETS if field.name not in stored}
    if not all(field.name in stored for field in COARSE_DAYS):
        lacking |= {"coarse_temperature_high", "coarse_temperature_low"}
    if not all(name in stored for name in needed):
        return ()
    return tuple(name for name in MONTHLY if f"coarse_{name}" not in lacking)


class Refinement:
    """Any monthly field at any of a world's cells, given as flat indices."""

    def __init__(
        self,
        coarse: Mapping[str, Array],
        elevation: Array,
        radius_km: float,
        relief: Relief | None = None,
    ) -> None:
        self._coarse, self._radius_km, self.rules = coarse, radius_km, Downscaling.of(coarse)
        # The air meets the ice's surface. Ice lies only on land, so this has the same coasts.
        if "ice_thickness" in coarse:
            elevation = elevation + coarse["ice_thickness"]
        self._grid, self._elevation = Grid(elevation.shape[-1]), elevation.reshape(-1)
        self._relief = relief or Relief(elevation, self.rules)
        self._ready: dict[str, CoarseStack] = {}

    def field(self, name: str, months: slice, mean: bool = False) -> Array:
        """Some months on the whole grid, `(months, 6, n, n)`, or with `mean` their mean."""
        result = np.empty((1 if mean else len(range(MONTHS)[months]), self._grid.size), np.float32)

        def fill(start: int, stop: int) -> None:
            values = self.at(name, np.arange(start, stop), months)
            result[:, start:stop] = values.mean(axis=0) if mean else values

        self.prepare(name)
        over_blocks(fill, self._grid.size, block=4 * BLOCK)
        return result.reshape(-1, *self._grid.shape)

    def prepare(self, *names: str) -> None:
        """Do the work that all cells share, before threads each start on it."""
        for name in names:
            self.at(name, np.zeros(1, int), ALL_MONTHS)
        if "snow" in names:
            self.prepare("temperature", "precipitation", "daily_range")

    def at(self, name: str, cells: Array, months: slice = ALL_MONTHS) -> Array:
        """`(months, cells)`."""
        elevation = self._elevation[cells]
        if name.startswith("temperature"):
            return self._temperature(name, cells, months)
        if name == "daily_range":  # of the year
            is_known = all(field.name in self._coarse for field in COARSE_DAYS)
            return self._read(name, cells, ALL_MONTHS) if is_known else 0 * elevation[None]
        if name == "precipitation":
            above = self.rules.height_km(elevation) - self._read("height", cells, ALL_MONTHS)
            factor = 1 + np.tanh(self.rules.height_rain * above)
            if "rain_factor" in self._coarse:  # where a desert or a forest was painted
                factor *= self._coarse["rain_factor"].reshape(-1)[cells]
            return self._read(name, cells, months) * factor
        if name == "snow":
            cover, land = np.zeros((MONTHS, cells.size), np.float32), elevation > 0
            warmth, rain = (self.at(part, cells[land]) for part in ("temperature", "precipitation"))
            cover[:, land] = snow_cover(
                warmth, rain, self.rules, self.at("daily_range", cells[land])
            )
            if "ice_thickness" in self._coarse:
                ice = self._coarse["ice_thickness"].reshape(-1)[cells] / self.rules.glacier_m
                cover = np.maximum(cover, np.minimum(ice, 1))
            return cover[months]
        if name.endswith(("_east", "_north")):
            values = self._component(name, cells, months)
        else:
            values = self._read(name, cells, months)
        if name.startswith(("current", "sea")):
            values *= (elevation <= 0) & (not self.rules.dry_seas)
        return values

    def _temperature(self, name: str, cells: Array, months: slice) -> Array:
        values = self._read("temperature", cells, months)
        values -= self.rules.lapse_rate * self.rules.height_km(self._elevation[cells])
        if name == "temperature_high":
            values += self._read("day_warming", cells, months)
        if name == "temperature_low":
            values -= self._read("night_cooling", cells, months)
        return np.maximum(values, self.rules.frost_c or COLDEST_C, out=values)

    def _component(self, name: str, cells: Array, months: slice) -> Array:
        # East and north turn about the poles, so vectors are interpolated as x, y and z.
        vector, direction = name.split("_")
        face, y, x = np.unravel_index(cells, self._grid.shape)
        tangent = self._grid.tangents().astype(np.float32)
        axis = east_north(face_points(face, tangent[y], tangent[x]))[direction == "north"]
        return dot(np.stack([self._read(f"{vector}_{k}", cells, months) for k in "xyz"]), axis)

    def _read(self, name: str, cells: Array, months: slice) -> Array:
        if name not in self._ready:
            self._ready[name] = CoarseStack(self._detailed(name), self._grid.n)
        return self._ready[name].at(cells, months)

    def _detailed(self, name: str) -> Array:
        """`(months, 6, n, n)` on the detail grid."""
        relief = self._relief
        if name == "height":
            return relief.detailed_height[None]
        if name.startswith("current_"):
            return self._currents["xyz".index(name[-1])]
        if name.endswith(("_x", "_y", "_z")):
            return _splined(self._cartesian(name[:-2])["xyz".index(name[-1])])
        if name in ("day_warming", "night_cooling", "daily_range"):
            return self._daily(name)
        values = _splined(self._coarse[f"coarse_{name}"])
        if name == "temperature":
            inland = relief.detailed_land - self._surroundings(relief.land)
            values += _splined(self._coarse["coarse_land_warmth"]) * inland
        if name == "precipitation":
            self._add_shadows(values.reshape(MONTHS, -1))
        return values

    def _daily(self, name: str) -> Array:
        """A part of the daily cycle, which is the land's or the sea's."""
        warming, cooling, at_sea = (self._coarse[field.name] for field in COARSE_DAYS)
        if name == "daily_range":
            on_land, at_sea = (part.mean(axis=0)[None] for part in (warming + cooling, at_sea))
        else:
            on_land, at_sea = warming if name == "day_warming" else cooling, at_sea / 2
        land = 1 if self.rules.dry_seas else np.clip(blurred(self._relief.detailed_land), 0, 1)
        return np.maximum(_splined(on_land) * land + _splined(at_sea) * (1 - land), 0)

    @cached_property
    def _currents(self) -> Array:
        """`(3, months, 6, n, n)`, turned along the coasts that the climate grid is blind to."""
        flow = np.stack([_splined(part) for part in self._cartesian("current")])
        if self.rules.coast_steering:
            ashore = gradient(blurred(self._relief.detailed_land))[:, None] * DETAIL_GRID.spacing
            towards = dot(flow, ashore) / (dot(ashore, ashore) + _FAINT_COAST**2)
            flow -= self.rules.coast_steering * towards * ashore
        return flow

    def _add_shadows(self, rain: Array) -> None:
        relief = self._relief
        rise = relief.detailed_height - self._surroundings(relief.height)
        hilly = np.flatnonzero(abs(rise) > 0.01)
        ground, points = Interpolator(rise), DETAIL_GRID.points.reshape(3, -1)[:, hilly]
        flow = CoarseStack(self._cartesian("flow").reshape(-1, *CLIMATE_GRID.shape), DETAIL_GRID.n)
        rise = rise.reshape(-1)[hilly]

        def shade(start: int, stop: int) -> None:
            block, cells = slice(start, stop), hilly[start:stop]
            wind = flow.at(cells).reshape(3, MONTHS, -1)
            lifted = climb(ground, points[:, block], wind, self._radius_km, self.rules)
            change = np.tanh(self.rules.shadow * lifted + self.rules.height_rain * rise[block])
            rain[:, cells] *= 1 + self.rules.deepest_shadow * change

        over_blocks(shade, hilly.size, block=BLOCK // 2)

    def _surroundings(self, flat: Array) -> Array:
        return resample(flat.reshape(CLIMATE_GRID.shape), DETAIL_GRID.n)

    def _cartesian(self, vector: str) -> Array:
        """A coarse vector field as `(3, months, 6, n, n)`."""
        east, north = (self._coarse[f"coarse_{vector}_{part}"] for part in ("east", "north"))
        to_east, to_north = east_north(Grid(east.shape[-1]).points[:, None])
        return east * to_east + north * to_north


def _splined(months: Array) -> Array:
    return np.stack(in_parallel(lambda month: resample(month, DETAIL_GRID.n), months))
