"""The landforms that are known at any point, and so can be drawn at any size of pixel.

The grid holds them as its cells can show them. A close-up takes that out of the cells' heights,
interpolates what is left, and draws them again at its own scale.
"""

from dataclasses import dataclass

from worldgen.compute.arrays import CellValues, Points, PointValues
from worldgen.sphere.grid import Grid
from worldgen.terrain.impacts.craters import LARGEST, VISIBLE_PIXELS, Craters
from worldgen.terrain.impacts.params import ImpactParams
from worldgen.terrain.lid.lineaments import Lineaments
from worldgen.terrain.lid.params import LidParams

SEA_FLOOR_GYR = 0.08  # the mean age of the young ground on a world with plates


@dataclass(frozen=True)
class Overprint:
    craters: Craters
    lineaments: Lineaments | None

    def height(self, points: Points, pixel: float, resurfaced: PointValues) -> PointValues:
        """In m, for pixels of this width in radians."""
        height = self.craters.relief(points, pixel, resurfaced)
        if self.lineaments:
            height += self.lineaments.at(points, pixel, resurfaced)[0]
        return height

    def on_grid(self, resurfaced: CellValues) -> CellValues:
        grid = Grid(resurfaced.shape[-1])
        return self.height(grid.points, grid.spacing, resurfaced)


def overprint(
    seed: int,
    radius_km: float,
    gravity_m_s2: float,
    impacts: ImpactParams,
    lid: LidParams | None,
    *,
    is_users: bool = False,
    map_grid: Grid | None = None,
) -> Overprint:
    """`lid` is None on a world with plates.

    Ground that `is_users`, from a heightmap or a sketch, gets no ridges. A heightmap that shows
    its own craters gets only those that are too small for its `map_grid`.
    """
    is_ice = bool(lid and lid.crust == "ice")
    craters = Craters(
        seed,
        radius_km,
        gravity_m_s2,
        impacts.surface_age_gyr,
        impacts.air_pressure_bar or 0.0,
        lid.resurfacing_gyr if lid else SEA_FLOOR_GYR,
        is_ice,
        has_plates=lid is None,
        widest=VISIBLE_PIXELS[1] * map_grid.spacing if map_grid else LARGEST,
    )
    return Overprint(craters, Lineaments(seed, radius_km, is_ice) if lid and not is_users else None)
