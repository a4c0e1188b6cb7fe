"""A lid stays over its plumes, so each builds a broad rise, giant shield volcanoes, and rifts.

Sizes are for Mars. They fall as 1 / gravity, as does the load that the lid can bear.
"""

from typing import NamedTuple

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import stage
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.geometry import cross, dot, normalised, random_points, tangent_part
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.interpolate import Interpolator
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.splat import splat
from worldgen.terrain.crust import DRIFT_GRID, bump
from worldgen.terrain.detail import cell_by_cell, softened, where_chosen
from worldgen.terrain.landforms.hotspots import SWELL, HotspotParams
from worldgen.terrain.lid.crust import lid_noise
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.patterns import Pattern, Warp, finest_km

# The k-th plume's strength is k to this power, so one or two dominate.
RANKING = -0.45
RISE_M, RISE_KM, WIDEST_RISE = 6200.0, 3000.0, 0.95  # to its foot; in radians
RISE_LOBES = Warp("rises", 2600, 500, shift_km=130)
BURYING_RISE = (0.12, 0.3)  # the shares of the highest rise at which its lava covers old ground

SHIELDS, SHIELD_SIZES = 6, (0.25, 0.8)  # on the strongest rise
SHIELD_M, SHIELD_KM, SHIELD_SCATTER = 16000.0, 300.0, 0.24  # the last in radii of the rise
FLOWS = Warp("flows", 650, 120, shift_km=16)  # so that no volcano is a circle
CALDERA_RADIUS, CALDERA_DEPTH, BASAL_SCARP = 0.13, 0.14, 0.22  # as shares of the shield's

CORONAE, CORONA_KM, CORONA_M = 14, 560.0, 1500.0  # the first for each plume
CORONA = np.interp(np.linspace(0, 1, 11), [0, 0.3, 0.6, 0.7, 1], [0.35, 0.25, 1, 0.9, 0])

RIFT_KM, RIFT_WIDTH_KM, RIFT_M = 3700.0, 105.0, 6000.0  # its length, half width and depth
RIFT_STRANDS, RIFT_SHOULDER = 3, 0.06
# A young lid also tears from plume to plume, in belts of troughs and ridges along a low swell.
BELT_KM, BELT_M, BELT_TROUGH_M, BELT_RIDGE_KM = 260.0, 2800.0, 7000.0, 150.0  # to its edge
BELT_BENDS = Warp("belts", 4200, 1400, shift_km=150)
BELT_BREAKS, STRANDS = Pattern("breaks", 1300, 400), Pattern("strands", 800, gain=0.42)
LONGEST_BELT, BELT_CORONAE = 1.6, 0.55  # radians; the share of the coronae that lie along belts
WALLS = Pattern("walls", 420, gain=0.6)


class _Rift(NamedTuple):
    """A stretch of great circle. Lengths are in radians."""

    middle: Array
    along: Array
    half_length: float
    half_width: float
    depth_m: float


@stage(writes=[fields.PLUME_HEIGHT, fields.PLUME_COVER, fields.CHASM_DEPTH], stream="plumes")
def plumes(
    grid: Grid,
    lid: LidParams,
    hotspots: HotspotParams,
    gravity_m_s2: float,
    radius_km: float,
    rng: np.random.Generator,
    noise: Noise,
) -> dict[str, CellValues]:
    """Raise a dome over each plume, stamp its volcanoes, and split its flanks."""
    noise, scale = lid_noise(noise), lid.height_scale(gravity_m_s2, radius_km)
    finest, count = finest_km(grid, noise), hotspots.count * (lid.crust == "rock")
    if count == 0:
        nothing = np.zeros(grid.shape, np.float32)
        return dict.fromkeys(("plume_height", "plume_cover", "chasm_depth"), nothing)
    per_km = min(scale / radius_km, WIDEST_RISE / RISE_KM)
    strength = np.arange(1, count + 1) ** RANKING
    rises, rifts = np.zeros(DRIFT_GRID.shape, np.float32), list[_Rift]()
    shields, coronae = np.zeros((2, *grid.shape), np.float32)
    centres, warped = random_points(rng, count), RISE_LOBES(noise)
    centres[2] *= 0.6  # a spinning planet turns its loads towards the equator
    centres = normalised(centres)
    for centre, size in zip(centres.T, strength, strict=True):
        radius = RISE_KM * per_km * size
        from_centre = np.arccos(dot(warped, centre.astype(np.float32)).clip(-1, 1)) / radius
        rises += size * np.interp(from_centre, np.linspace(0, 1, SWELL.size), SWELL)
        lesser = rng.uniform(*SHIELD_SIZES, max(round(SHIELDS * size) - 1, 1))
        sizes = size * np.append(1, lesser)
        vents = normalised(
            centre[:, None] + rng.normal(0, SHIELD_SCATTER * radius, (3, sizes.size))
        )
        radii = SHIELD_KM * per_km * sizes**0.8
        splat(grid, shields, vents, radii, SHIELD_M * scale * sizes**1.3, _shield_profile())
        rifts += _radial_rifts(
            centre, radius, size**0.6 * per_km / min(scale, 1) ** 0.5, size * scale, rng
        )

    # Lesser plumes push up rings of ridges through a lid that is still thin.
    rings = int(CORONAE * count * lid.youth)
    sizes = rng.lognormal(0, 0.4, rings)
    places, radii = random_points(rng, rings), CORONA_KM * per_km * sizes
    if (arcs := _arcs_between(centres)).size:
        near = slice(int(BELT_CORONAE * rings))
        along = rng.choice(arcs, places[:, near].shape[1], axis=1)
        places[:, near] = normalised(along + 1.5 * BELT_KM / noise.radius_km * places[:, near])
    splat(grid, coronae, places, radii, CORONA_M * scale * np.sqrt(sizes), CORONA)

    def chasms(points: Points) -> PointValues:
        depth = np.zeros(points.shape[1], np.float32)
        for rift in rifts:
            is_near = abs(dot(points, cross(rift.middle, rift.along))) < 5 * rift.half_width
            is_near &= dot(points, rift.middle) > np.cos(rift.half_length)
            own = where_chosen(
                is_near, lambda near, r=rift: _graben(r, near, noise, finest), points
            )
            depth = np.where(np.maximum(own, depth) > 0, np.maximum(own, depth), own + depth)
        return depth

    def lobed(points: Points) -> PointValues:
        return volcanoes.linear(locate(FLOWS(noise, points)))

    volcanoes = Interpolator(np.maximum(shields, coronae))

    def height(_points: Points, rises: Array, shields: Array) -> Array:
        return RISE_M * scale * rises + shields

    def cover(points: Points, rises: Array, shields: Array) -> Array:
        buried = smoothstep(rises * (1 + 0.15 * WALLS(noise, points, finest)), *BURYING_RISE)
        return np.maximum(buried, smoothstep(shields, 0, 0.05 * SHIELD_M * scale))

    heights = cell_by_cell(grid, height, rises, cell_by_cell(grid, lobed))
    if rings and arcs.size:
        heights += np.float32(scale * lid.youth) * _belts(grid, arcs, noise)
    return {
        "plume_height": heights,
        "plume_cover": cell_by_cell(grid, cover, rises, shields),
        "chasm_depth": cell_by_cell(grid, chasms),
    }


def _arcs_between(centres: Points) -> Points:
    """Points along the great circle from each plume to the nearest stronger one."""
    arcs = [np.empty((3, 0))]
    for k in range(1, centres.shape[1]):
        other = centres[:, (centres[:, k] @ centres[:, :k]).argmax()]
        if (angle := np.arccos(other @ centres[:, k])) < LONGEST_BELT:
            steps = int(2 * angle / DRIFT_GRID.spacing) + 2
            arcs.append(normalised(np.linspace(other, centres[:, k], steps).T))
    return np.hstack(arcs)


def _belts(grid: Grid, arcs: Points, noise: Noise) -> CellValues:
    """Height in m: a swell with a trough down its middle, and ridges that run beside it."""
    is_on = np.isin(np.arange(DRIFT_GRID.size), DRIFT_GRID.cells_of(arcs))
    away = softened(distance_transform(DRIFT_GRID, is_on.reshape(DRIFT_GRID.shape)).distance)
    away_km = noise.radius_km * Interpolator(away).cubic(locate(BELT_BENDS(noise)))
    finest = finest_km(grid, noise)
    ridge_km = max(BELT_RIDGE_KM, 1.5 * finest)

    def belt(points: Points, km: Array, breaks: Array) -> Array:
        strand_km = km + 0.17 * BELT_RIDGE_KM * STRANDS(noise, points, finest)
        troughs = np.cos(np.pi * (strand_km / ridge_km - 0.3)) ** 4 - 0.375
        troughs *= bump(km, BELT_KM) * smoothstep(breaks, -2.0, 1.0)
        swell = BELT_M * bump(km, 1.4 * BELT_KM)
        return (swell - BELT_TROUGH_M * troughs) * smoothstep(km, 3 * BELT_KM, 2 * BELT_KM)

    def near_belts(points: Points, km: Array, breaks: Array) -> Array:
        return where_chosen(km < 3 * BELT_KM, belt, points, km, breaks)

    return cell_by_cell(grid, near_belts, away_km, BELT_BREAKS(noise))


def _shield_profile() -> Array:
    """From the caldera, down flanks that steepen and then ease, to a scarp at the foot."""
    r = np.linspace(0, 1, 129)
    flank = smoothstep(r, 1.05, -0.15) / smoothstep(np.array(CALDERA_RADIUS), 1.05, -0.15)
    height = (1 - BASAL_SCARP) * np.minimum(flank, 1) + BASAL_SCARP
    caldera = smoothstep(r, CALDERA_RADIUS, 0.7 * CALDERA_RADIUS)
    return (height - CALDERA_DEPTH * caldera) * smoothstep(r, 1, 0.86)


def _radial_rifts(
    centre: Array, radius: float, per_km: float, scale: float, rng: np.random.Generator
) -> list[_Rift]:
    """One main trough that runs down the rise, with shorter ones beside it."""
    heading = normalised(tangent_part(random_points(rng, 1)[:, 0], centre))
    half, width = RIFT_KM * per_km / 2, RIFT_WIDTH_KM * per_km
    rifts = []
    for strand in range(RIFT_STRANDS):
        share = rng.uniform(0.25, 0.5) if strand else 1.0
        out = 0.12 * radius + half * (1 + (1 - share) * rng.uniform(-0.8, 0.8))
        aside = cross(centre, heading) * width * (0, 1.5, -1.7)[strand] * rng.uniform(0.8, 1.4)
        middle = normalised(centre * np.cos(out) + heading * np.sin(out) + aside)
        along = normalised(tangent_part(heading + 0.12 * random_points(rng, 1)[:, 0], middle))
        axes = middle.astype(np.float32), along.astype(np.float32)
        rifts.append(_Rift(*axes, half * share, width * share**0.3, RIFT_M * scale * share**0.2))
    return rifts


def _graben(rift: _Rift, points: Points, noise: Noise, finest_km: float) -> PointValues:
    """A flat floor between steep, scalloped walls. Its raised shoulders have negative depth."""
    along = dot(points, rift.along) / np.sin(rift.half_length)
    taper, walls = smoothstep(abs(along), 1, 0.35), WALLS(noise, points, finest_km)
    across = dot(points, cross(rift.middle, rift.along)) / rift.half_width + 0.5 * np.sin(4 * along)
    across = abs(across) + 0.17 * walls + 0.9 * (1 - taper)
    shoulder = RIFT_SHOULDER * bump(across - 1.3, 1.2) * smoothstep(across, 3.8, 2.5) * taper
    trough = smoothstep(across, 1.1, 0.45) * np.sqrt(taper)
    return rift.depth_m * (trough - shoulder * (1 - trough))
