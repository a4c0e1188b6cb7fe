"""Statistics of landforms, for comparing worlds with the observed Earth."""

from functools import cache

import numpy as np

from tests.support import EARTH
from worldgen.imports.heightmap import HeightmapParams, read_heightmap
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import normalised, random_points, tangent_part
from worldgen.sphere.grid import Grid
from worldgen.sphere.interpolate import interpolate
from worldgen.sphere.regions import label_regions, region_areas

RADIUS_KM = 6371
GRID = Grid(128)


@cache
def earth():
    return read_heightmap(HeightmapParams(file=str(EARTH / "earth_elevation.nc")), GRID)


def landform_statistics(elevation):
    """Each statistic's value, and the factor by which a world's may differ from Earth's."""
    rng = np.random.default_rng(0)
    places = random_points(rng, 100_000)
    places = places[:, abs(places[2]) < np.sin(np.radians(60))]  # ice sheets are not landforms
    heading = normalised(tangent_part(random_points(rng, places.shape[1]), places))
    here = interpolate(elevation, places)
    near, far = (interpolate(elevation, places + heading * km / RADIUS_KM) for km in (80, 600))
    land, sea = here[here > 0], here[here <= 0]

    def step(there, low, high):
        return abs(there - here)[(np.minimum(here, there) > low) & (np.maximum(here, there) < high)]

    hills = step(near, 0, np.inf)
    masses_km2 = region_areas(GRID, *label_regions(GRID, elevation > 0)) * RADIUS_KM**2
    to_land_km = distance_transform(GRID, elevation > 0).distance * RADIUS_KM
    return {
        "Mean land height, m": (land.mean(), 1.3),
        "Land below 200 m, %": (100 * np.mean(land < 200), 1.4),
        "Land above 2000 m, %": (100 * np.mean(land > 2000), 1.6),
        "Mean ocean depth, m": (-sea.mean(), 1.1),
        "Ocean shallower than 200 m, %": (100 * np.mean(sea > -200), 1.5),
        "Ocean from 200 to 2500 m, %": (100 * np.mean((sea <= -200) & (sea > -2500)), 1.5),
        "Ocean deeper than 6000 m, %": (100 * np.mean(sea < -6000), 2.5),
        "Steps of 80 km that cross a coast, %": (100 * np.mean((here > 0) != (near > 0)), 1.25),
        "Land masses over 20,000 km²": (np.sum(masses_km2 > 2e4), 1.5),
        "Median way from sea to land, km": (
            np.median(interpolate(to_land_km, places[:, here <= 0])),
            1.5,
        ),
        "Median land step at 80 km, m": (np.median(hills), 1.5),
        "Its 95th percentile over that median": (np.quantile(hills, 0.95) / np.median(hills), 1.3),
        "Median land step at 600 km, m": (np.median(step(far, 0, np.inf)), 1.4),
        "Median deep-sea step at 80 km, m": (np.median(step(near, -np.inf, -2500)), 1.6),
        "Median deep-sea step at 600 km, m": (np.median(step(far, -np.inf, -2500)), 1.4),
    }


def enclosed_seas(elevation):
    """How many basins over 50,000 km² are cut off from the ocean at a depth of 2,500 m."""
    areas_km2 = region_areas(GRID, *label_regions(GRID, elevation < -2500)) * RADIUS_KM**2
    return np.sum(areas_km2 > 5e4) - 1


def longest_cordillera_km(elevation):
    """Of the ranges over 1,200 m that are at least seven times as long as they are wide."""
    labels, count = label_regions(GRID, elevation > 1200, diagonal=True)
    areas, longest = region_areas(GRID, labels, count), 0
    for number in np.flatnonzero(areas > 1e-3):
        points = GRID.points[:, labels == number][:, ::3]
        length = np.arccos((points.T @ points).min().clip(-1, 1))
        longest = max(longest, length * (length > 7 * areas[number] / length))
    return longest * RADIUS_KM


def unlike_earth(elevations):
    """The statistics whose median over these worlds is not Earth's. Prints them all."""
    worlds, missed = [landform_statistics(elevation) for elevation in elevations], []
    for name, (real, factor) in landform_statistics(earth()).items():
        median = np.median([world[name][0] for world in worlds])
        print(f"| {name} | {real:.4g} | {median:.4g} | {factor} |")  # noqa: T201
        if not real / factor <= median <= real * factor:
            missed.append(name)
    return missed
