"""The observed Earth, at the places where the model is compared with it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np

import worldgen
from worldgen.climate.domain import Relief
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.numerics.cells import CLIMATE_GRID
from worldgen.compute.arrays import Array
from worldgen.core.fields.climate import KOPPEN
from worldgen.sphere.geometry import to_lat_lon
from worldgen.sphere.grid import Grid

GRID = Grid(256)
FILES = [
    f"earth_{name}.nc"
    for name in ("elevation", "koppen", "climate_land", "climate_global", "wind_sst")
]
REGIONS = {  # south, north, west, east
    "north-america": (12, 84, -170, -30),
    "south-america": (-57, 12, -85, -30),
    "europe": (36, 72, -12, 60),
    "africa": (-36, 36, -20, 60),
    "asia": (-10, 80, 60, 180),
    "australia": (-48, -10, 110, 180),
}
_LAND_PLACES = 7000
_SEA_STRIDE = 3


class Earth:
    """Land is a sample of the world's cells, even by area. Sea is the climate grid's open sea."""

    def __init__(self, folder: Path) -> None:
        self.world = imported(earth_heights(folder))
        elevation = self.world["elevation"]
        self.folder, self.elevation, self.relief = (
            folder,
            elevation,
            Relief(elevation, Downscaling()),
        )
        lat, lon = (part.ravel() for part in to_lat_lon(GRID.points))
        koppen = self._koppen(lat, lon)
        land = np.flatnonzero((elevation.ravel() > 0) & (koppen > 0))
        area = np.cumsum(GRID.cell_area.ravel()[land])
        self.cells = land[np.searchsorted(area, np.linspace(0, area[-1], _LAND_PLACES))]
        self.lat, self.lon, self.koppen = lat[self.cells], lon[self.cells], koppen[self.cells]
        self.temperature, self.rain = (self._on_land(name) for name in ("tas", "pr"))
        self.has_stations = np.isfinite(self._at("climate_land", "tas", self.lat, self.lon)[0])

        lat, lon = to_lat_lon(CLIMATE_GRID.points.reshape(3, -1))
        sst = self._at("wind_sst", "sst", lat, lon)
        open_sea = (self.relief.land.ravel() < 0.05) & np.isfinite(sst).all(axis=0)
        self.sea = np.flatnonzero(open_sea)[::_SEA_STRIDE]
        lat, lon = lat[self.sea], lon[self.sea]
        self.sea_lat, self.sea_temperature = lat, sst[:, self.sea]
        self.sea_air, self.sea_rain = (
            self._at("climate_global", v, lat, lon) for v in ("tas", "pr")
        )
        east, north = (self._at("wind_sst", name, lat, lon) for name in ("u10", "v10"))
        self.wind = east + 1j * north

    def inside(self, region: str) -> Array:
        south, north, west, east = REGIONS[region]
        return (self.lat > south) & (self.lat < north) & (self.lon > west) & (self.lon < east)

    def _at(self, file: str, name: str, lat: Array, lon: Array) -> Array:
        with h5py.File(self.folder / f"earth_{file}.nc") as data:
            values = data[name][...]
        rows, columns = values.shape[-2:]
        row = np.minimum((90 - lat) / 180 * rows, rows - 1).astype(int)
        return values[..., row, ((lon + 180) / 360 * columns).astype(int) % columns]

    def _on_land(self, name: str) -> Array:
        stations = self._at("climate_land", name, self.lat, self.lon)
        everywhere = self._at("climate_global", name, self.lat, self.lon)
        return np.where(np.isfinite(stations), stations, everywhere)

    def _koppen(self, lat: Array, lon: Array) -> Array:
        with h5py.File(self.folder / "earth_koppen.nc") as data:
            flags = data["koppen"].attrs
            codes, names = flags["flag_values"], np.bytes_(flags["flag_meanings"]).decode().split()
        ours = np.zeros(max(codes) + 1, np.uint8)
        ours[codes] = [KOPPEN.classes.index(n) if n in KOPPEN.classes else 0 for n in names]
        return ours[self._at("koppen", "koppen", lat, lon)]


def earth_heights(folder: Path) -> Array:
    """The relief, with dry depressions raised above the sea, and lakes below its level sunk."""
    with h5py.File(folder / "earth_elevation.nc") as data:
        height, surface = data["elevation"][...].astype(np.float32), data["surface_type"][...]
    sea = (surface == 0) | ((surface == 2) & (height < 0))
    return np.where(sea, np.minimum(height, -1), np.maximum(height, 1))


def imported(heights: Array) -> worldgen.World:
    with TemporaryDirectory() as folder:
        np.save(file := Path(folder) / "earth.npy", heights)
        return worldgen.generate(heightmap=file, resolution=GRID.n)
