"""Paint over a finished world. The change is built from the usual landforms, and blended in."""

from functools import cache

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import Stage
from worldgen.sphere.calculus import smooth
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import DRIFT_GRID, OCEANIC_KM
from worldgen.terrain.drawn.coast import SketchParams, drawn_shelves, past_lake_shore, past_shore
from worldgen.terrain.drawn.lakes import drawn_lakes
from worldgen.terrain.drawn.paint import FAR_KM, Paint, depth_in
from worldgen.terrain.drawn.plates import with_shelves
from worldgen.terrain.drawn.uplands import drawn_provinces, drawn_ranges, drawn_uplands
from worldgen.terrain.landforms.mountains import UPLIFT, mountains
from worldgen.terrain.landforms.plains import plains
from worldgen.terrain.landforms.provinces import provinces
from worldgen.terrain.landforms.relief import relief
from worldgen.terrain.landforms.sea_floor import sea_floor
from worldgen.terrain.patterns import Pattern, finest_km, landform_noise
from worldgen.terrain.surface.erosion import ErosionParams, river_erosion
from worldgen.terrain.surface.sea_level import keep_shore

# How far from the paint each change fades out, in km.
REACH_KM = (900, 620)  # nothing changes further off
REPLACED_KM = (210, 0)  # the old ground gives way to the new
APRON_KM = (700, 250)  # the floor rises to new land
FRAYS, FRAY_KM = Pattern("frays", 600, gain=0.6), 35  # so that no fade is a ring

ROOM_TO_RISE_M = (3500, 600)  # a new range adds nothing to ground this high, and all to that
REWORKED_M = (0, 200)  # rivers cut again into ground that has moved this much
NEW_FLOOR_MYR = 35


@cache
def edit_stage(number: int) -> Stage:
    """The stage that applies one of a world's edits, counted from 0."""

    def edit(
        grid: Grid,
        sketch: SketchParams,
        erosion: ErosionParams,
        noise: Noise,
        edits: Array,
        elevation: Array,
    ) -> Array:
        """Blend the painted changes into the ground."""
        return _edited(grid, sketch, erosion, noise, edits[number], elevation)

    edit.__name__ = f"edit_{number + 1}"
    return Stage(edit, (fields.EDITS, fields.ELEVATION), (fields.ELEVATION,), f"edit {number}")


def _edited(
    grid: Grid, sketch: SketchParams, erosion: ErosionParams, noise: Noise, paint: Array, old: Array
) -> Array:
    landforms, was_land, freedom_km = landform_noise(noise), old > 0, sketch.coast_freedom_km
    fray_km = FRAY_KM * FRAYS(landforms, grid.points, finest_km(grid, landforms))

    def km_to(mask: Array) -> Array:
        distance = distance_transform(grid, mask, FAR_KM / landforms.radius_km).distance
        return np.minimum(distance * landforms.radius_km, FAR_KM)

    def around(mask: Array, fade_km: tuple[float, float]) -> Array:
        return np.maximum(smoothstep(km_to(mask) + fray_km, *fade_km), mask)

    def shore_moves(shape: Array, where: Array) -> Array:
        """A shape's natural outline, kept from any shore that it was not drawn across."""
        meant = km_to(where & (resample(shape, grid.n) > 0.5)) <= freedom_km
        return where & meant & (past_shore(grid, freedom_km, noise.radius_km, shape) > 0)

    risen = shore_moves(paint >= Paint.LOWLAND, ~was_land)
    sunk = shore_moves(paint == Paint.SEA, was_land)
    land = (was_land | risen) & ~sunk
    lake_km = past_lake_shore(grid, sketch, noise.radius_km, paint)
    levelled = resample((paint == Paint.LOWLAND) | (paint == Paint.HIGHLAND), grid.n) > 0.5
    flooded = around(sunk, REPLACED_KM)
    replaced = np.maximum(flooded, around(risen | (land & levelled), REPLACED_KM) * land)
    ground, ranges = _landforms(grid, noise, paint, land, lake_km, old, flooded)

    new = old + (ground - old) * replaced
    new += np.maximum(ground - new, 0) * around(risen, APRON_KM) * ~land
    new = keep_shore(new + ranges * smoothstep(new, *ROOM_TO_RISE_M), ~land)
    reworked = smoothstep(smooth(abs(new - old), grid.spacing), *REWORKED_M)
    worn = river_erosion(grid, erosion, noise.radius_km, new) - new
    new = drawn_lakes(grid, noise.radius_km, new + worn * np.maximum(reworked, replaced), lake_km)

    # The reach is in true km where those are the shorter.
    stretch = max(noise.radius_km / landforms.radius_km, 1)
    reach = smoothstep(km_to(resample(paint != Paint.CLEAR, grid.n) > 0) * stretch, *REACH_KM)
    return np.where(reach > 0, keep_shore(old + (new - old) * reach, ~land), old)


def _landforms(
    grid: Grid, noise: Noise, paint: Array, land: Array, lake_km: Array, old: Array, flooded: Array
) -> tuple[Array, Array]:
    """The relief that a sketch would have with this coast and paint, and apart from it its ranges.

    The planet has no fronts or rifts, and keeps its old floor except where it is `flooded`.
    """
    landforms = landform_noise(noise)
    none, nothing = np.zeros(DRIFT_GRID.shape, np.float32), np.zeros(grid.shape, np.float32)
    ashore_km = resample(depth_in(grid, land, landforms.radius_km), grid.n)
    ashore_km = np.where(land, 1, -1).astype(np.float32) * np.maximum(abs(ashore_km), 1)
    continent = with_shelves(resample(ashore_km, DRIFT_GRID.n), landforms)
    inland = resample(depth_in(DRIFT_GRID, continent, landforms.radius_km), grid.n)

    drawn = drawn_uplands(noise, paint)
    uplift = {field.name: none for field in UPLIFT}
    uplift = drawn_ranges(noise, **drawn | {"drawn_kinds": (True, False)}, **uplift)
    ranges = mountains(grid, noise, **uplift)
    usual = provinces(grid, noise, inland, none, ranges["foreland"])
    steered = usual | drawn_provinces(
        grid,
        ashore_km,
        **drawn | {"drawn_kinds": (True, True)},
        inland=inland,
        lift=usual["lift"],
        shoulder=usual["shoulder"],
    )

    inland, plain = steered["inland"], plains(grid, noise, **steered)
    fresh = sea_floor(
        grid, noise, continent, none + OCEANIC_KM, none, none, nothing + NEW_FLOOR_MYR, nothing
    )
    floor = np.minimum(old, 0) * (1 - flooded) + fresh * flooded
    raw = relief(grid, noise, inland, none, plain, nothing, nothing, floor, nothing, none, none)
    ground = drawn_shelves(grid, noise, raw, inland, ashore_km, lake_km)
    with_ranges = drawn_shelves(
        grid, noise, raw + ranges["mountain_height"], inland, ashore_km, lake_km
    )
    return ground, (with_ranges - ground) * land
