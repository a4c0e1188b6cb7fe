"""Which way a picture faces, and how its planet turns."""

import tomllib

import numpy as np

from worldgen.core.limits import MAX_IMAGE_WIDTH, check_range
from worldgen.dataset import Dataset
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid
from worldgen.sphere.resample import resample
from worldgen.surface.barren import is_barren

MIN_SIDE = 16
_DAY_SIDE = 12.0, 28.0  # of a locked planet, with a sliver of its night


def check_place(lat: float | None, lon: float | None, name: str = "") -> None:
    for part, degrees, most in (("lat", lat, 90), ("lon", lon, 360)):
        check_range(f"{name}{part}", degrees or 0, -most, most)


def check_side(name: str, pixels: int) -> None:
    check_range(name, pixels, MIN_SIDE, MAX_IMAGE_WIDTH)


def choose_view(world: Dataset | None, lat: float | None, lon: float | None) -> tuple[float, float]:
    check_place(lat, lon)
    usual: tuple[float, float] = 0, 0
    if world is not None and lat is None and lon is None:
        usual = _DAY_SIDE if is_locked(world) else best_view(world)
    return usual[0] if lat is None else lat, usual[1] if lon is None else lon


def best_view(world: Dataset) -> tuple[float, float]:
    """A place, within 35 degrees of the equator, from above which a globe shows much land."""
    grid, elevation = Grid(8), world["elevation"]
    rows = ((np.arange(grid.n) + 0.5) * elevation.shape[-1] / grid.n).astype(int)
    is_shown = elevation[:, rows][:, :, rows] > 0
    if is_barren(world):  # where the young plains meet the old highlands, and the volcanoes
        young = resample(world["resurfaced"], grid.n)
        highest = elevation.max()
        is_shown = (abs(young - 0.55) < 0.4) | (resample(elevation, grid.n) > 0.5 * highest) & (
            young > 0.5
        )
    land = grid.points[:, is_shown]
    views = grid.points[:, abs(grid.points[2]) < np.sin(np.radians(35))]
    shown = np.maximum((views[:, :, None] * land[:, None]).sum(axis=0), 0) ** 2
    lat, lon = to_lat_lon(views[:, shown.sum(axis=1).argmax()])
    return round(float(lat)), round(float(lon))


def spin_of(world: Dataset) -> int:
    """1 for a planet that turns eastwards, as Earth does, and -1 for one that turns westwards."""
    return 1 if is_locked(world) or _planet(world)["rotation_period_h"] > 0 else -1


def is_locked(world: Dataset | None) -> bool:
    """Whether its star stands for ever over 0 N 0 E."""
    return world is not None and bool(_planet(world).get("tidally_locked"))


def _planet(world: Dataset) -> dict[str, float]:
    return tomllib.loads(world.config)["planet"]
