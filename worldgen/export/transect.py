"""The ground along a great circle, and the rock that a cut through it shows."""

from dataclasses import dataclass
from operator import methodcaller

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset
from worldgen.export.framing import export_surface
from worldgen.export.output import Description
from worldgen.export.request import Section
from worldgen.sphere.geometry import from_lat_lon, from_speed_bearing, to_lat_lon

WATER_COLOUR = (46, 110, 168)
TEXTURE_REPEATS = 8  # along the whole cut

_MARGIN = 0.06  # of rock under the lowest ground, as a share of the length
_STRATA = np.array([(92, 68, 52), (128, 96, 68), (112, 100, 90), (160, 128, 90), (182, 160, 124)])


@dataclass(frozen=True)
class Transect:
    """Laid out flat: x runs from -1 to 1, and y is exaggerated height above the sea."""

    x: Array
    ground: Array
    water: Array  # the surface of seas and lakes, and the ground where it is dry
    description: Description

    @property
    def base(self) -> float:
        return min(float(self.ground.min()), 0) - 2 * _MARGIN


def transect(world: Dataset, request: Section, x: Array, steps: int) -> Transect:
    """At places `x`, with as much detail as `steps` along the whole length can show."""
    circle_km = 2 * np.pi * world.radius_km
    size_km = request.size_km or circle_km
    if size_km > circle_km:
        raise WorldgenError(
            f"--size-km is {size_km:g}, more than all the way round this planet. "
            f"Choose at most {int(circle_km)}."
        )
    centre = from_lat_lon(request.lat, request.lon)
    heading, arc = from_speed_bearing(centre, 1, request.bearing), x * size_km / world.radius_km / 2
    points = np.outer(centre, np.cos(arc)) + np.outer(heading, np.sin(arc))
    surface = export_surface(world, request, size_km / steps / world.radius_km, smooth=True)
    ground, water = (
        surface.read(points, methodcaller("heights", ice=False, water=wet)) for wet in (False, True)
    )
    ground, water = ground.astype(float), np.maximum(water, ground, dtype=float)
    exaggeration = request.exaggeration_for(size_km)
    per_metre = exaggeration / (500 * size_km)
    description = {
        "centre_deg": {"lat": request.lat, "lon": request.lon},
        "bearing_deg": request.bearing,
        "left_end_deg": _place(points[:, 0]),
        "right_end_deg": _place(points[:, -1]),
        "size_km": size_km,
        "exaggeration": exaggeration,
    }
    return Transect(x, ground * per_metre, water * per_metre, description)


def rock_texture(side: int = 256) -> Array:
    """Wavy strata in sRGB. It is made of whole waves, so it repeats with no seam."""
    rng = np.random.default_rng(0)
    down, across = np.fft.fftfreq(side, 1 / side)[:, None], np.fft.rfftfreq(side, 1 / side)

    def noise(stretch: float, falloff: float) -> Array:
        spectrum = np.fft.rfft2(rng.standard_normal((side, side)))
        waves = np.fft.irfft2(spectrum / (2 + np.hypot(down, stretch * across)) ** falloff)
        return (waves - waves.mean()) / waves.std()

    rows = (np.arange(side)[:, None] + 4 * noise(1, 3)).round().astype(int) % side
    strata = np.take_along_axis(noise(14, 1.1), rows, axis=0) + 0.25 * noise(1, 0.3)
    levels = np.linspace(-2.5, 2.5, len(_STRATA))
    return np.stack([np.interp(strata, levels, part) for part in _STRATA.T], -1).astype(np.uint8)


def _place(point: Array) -> Description:
    lat, lon = to_lat_lon(point)
    return {"lat": round(float(lat), 6), "lon": round(float(lon), 6)}
