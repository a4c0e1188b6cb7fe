"""Ice sheets on the world's grid: where they lie, and how thick."""

from collections.abc import Mapping

import numpy as np

from worldgen.climate.domain import DETAIL_GRID, Relief
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.layers import CoarseStack
from worldgen.climate.seasons import Heightmap
from worldgen.climate.surface.plastic_ice import THICKEST_KM, plastic_thickness
from worldgen.climate.surface.snow import NO_ICE_ABOVE, ice_sheet
from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.threads import over_blocks
from worldgen.core.fields import climate as fields
from worldgen.core.fields.terrain import ELEVATION
from worldgen.core.stage import stage
from worldgen.sphere.calculus import blurred
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample

_SHAPE_ITERATIONS = 3  # times that the detail grid's sheets are fitted to their own heights
# Ice streams push a margin out in lobes, as far as this much more height would, and starve the
# bays between. The model has no streams, so noise of these wavelengths stands in for them.
_LOBE_HEIGHT_KM, _LOBES_KM = 0.3, (1300, 300)


@stage(
    reads=[
        ELEVATION,
        fields.COARSE_TEMPERATURE,
        fields.COARSE_LAND_WARMTH,
        fields.COARSE_PRECIPITATION,
        fields.COARSE_DAY_WARMING,
        fields.COARSE_NIGHT_COOLING,
        fields.COARSE_ICE_THICKNESS,
        fields.DOWNSCALING,
    ],
    writes=[fields.ICE_SHEET, fields.ICE_THICKNESS],
)
def ice_sheets(
    grid: Grid,
    radius_km: float,
    gravity_m_s2: float,
    heightmap: Heightmap,
    elevation: Array,
    **coarse: Array,
) -> dict[str, Array]:
    """Lay the coarse model's ice on the ground, in domes that bury all but the highest peaks."""
    rules = Downscaling.of(coarse)
    thickness, cover = (np.zeros(grid.size, np.float32) for _ in range(2))
    result = {
        "ice_sheet": cover.reshape(grid.shape),
        "ice_thickness": thickness.reshape(grid.shape),
    }
    if not (rules.drifting_snow or coarse["coarse_precipitation"].any()):
        return result
    relief = Relief(elevation, rules)
    grows = not heightmap.file
    domes = CoarseStack(_domes(coarse, relief, radius_km, gravity_m_s2), grid.n) if grows else None
    balance = _MassBalance(coarse, relief, grid.n)
    land, bed = np.flatnonzero(elevation > 0), elevation.reshape(-1)

    def lay(start: int, stop: int) -> None:
        cells = land[start:stop]
        dome = np.zeros(cells.size, np.float32)
        if domes:
            surface, reach = domes.at(cells)
            dome = np.clip(surface - bed[cells], 0, 1000 * THICKEST_KM)
            dome *= smoothstep(reach, 0.25, 0.9)
        lasting = balance.lasting(cells, rules.height_km(bed[cells] + dome))
        # A sheet flows on into ground where snow alone would not last.
        cover[cells] = np.maximum(lasting, np.minimum(dome / rules.glacier_m, 1))
        thickness[cells] = grows * np.maximum(dome, rules.glacier_m * lasting)

    over_blocks(lay, land.size, block=1 << 14)
    return result


class _MassBalance:
    """Whether snow outlasts the thaw on land at any height, at the cells of a grid."""

    def __init__(self, coarse: Mapping[str, Array], relief: Relief, n: int) -> None:
        on_land = coarse["coarse_temperature"] + coarse["coarse_land_warmth"] * (1 - relief.land)
        self._temperature, self._summer = (
            CoarseStack(on_land, n),
            CoarseStack(on_land.max(axis=0)[None], n),
        )
        self._rain, self._rules = (
            CoarseStack(coarse["coarse_precipitation"], n),
            Downscaling.of(coarse),
        )
        daily_range = coarse["coarse_day_warming"] + coarse["coarse_night_cooling"]
        self._daily_range = CoarseStack(daily_range.mean(axis=0)[None], n)

    def lasting(self, cells: Array, height_km: Array) -> Array:
        cooling = self._rules.lapse_rate * height_km
        cold = np.flatnonzero(self._summer.at(cells)[0] - cooling < NO_ICE_ABOVE)
        temperature = self._temperature.at(cells[cold]) - cooling[cold]
        share = np.zeros(cells.size, np.float32)
        rain, daily_range = self._rain.at(cells[cold]), self._daily_range.at(cells[cold])
        share[cold] = ice_sheet(temperature, rain, self._rules, daily_range)
        return share


def _domes(coarse: Mapping[str, Array], relief: Relief, radius_km: float, gravity: float) -> Array:
    """On the detail grid: the height of the ice's surface in m, and the share that it covers."""
    grid, balance = DETAIL_GRID, _MassBalance(coarse, relief, DETAIL_GRID.n)
    bed, land = relief.detailed_height.ravel(), relief.detailed_land.ravel()
    thickness = resample(coarse["coarse_ice_thickness"], grid.n).ravel() / 1000
    ashore, cover = np.flatnonzero(land > 0), np.zeros(grid.size, np.float32)
    lobes = Noise(0, radius_km).fbm("lobes", grid.points.reshape(3, -1)[:, ashore], *_LOBES_KM, 0.7)
    for _ in range(_SHAPE_ITERATIONS):
        height_km = (bed + thickness)[ashore] + _LOBE_HEIGHT_KM * lobes
        cover[ashore] = land[ashore] * balance.lasting(ashore, height_km)
        thickness = plastic_thickness(grid, cover, bed, radius_km, gravity)
    surface = blurred((bed + thickness).reshape(grid.shape))
    reach = blurred(cover.reshape(grid.shape)) / (blurred(relief.detailed_land) + 1e-3)
    return np.stack([1000 * surface, reach])
