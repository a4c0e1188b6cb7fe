"""Paint over a finished world. The change is built from the usual landforms, and blended in."""

from functools import cache
from warnings import warn

import numpy as np

from worldgen.compute.arrays import Array, CellValues
from worldgen.compute.curves import smoothstep
from worldgen.core.errors import WorldgenWarning
from worldgen.core.fields import terrain as fields
from worldgen.core.stage import Stage
from worldgen.sphere.calculus import smooth
from worldgen.sphere.distance import distance_transform
from worldgen.sphere.grid import Grid
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.regions import label_regions, totals
from worldgen.sphere.resample import resample
from worldgen.terrain.crust import DRIFT_GRID, OCEANIC_KM, landform_radius
from worldgen.terrain.drawn.coast import drawn_shelves, past_lake_shore, past_shore
from worldgen.terrain.drawn.lakes import drawn_lakes
from worldgen.terrain.drawn.paint import Drawn, depth_in
from worldgen.terrain.drawn.params import ReadingOptions, SketchParams
from worldgen.terrain.drawn.plates import with_shelves
from worldgen.terrain.drawn.rivers import with_valleys
from worldgen.terrain.drawn.sketches import DETAILS, sketch_in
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
FURTHEST_KM = 1200  # past every fade, however it frays
REPLACED_KM = (210, 0)  # the old ground gives way to the new
RISE_KM = (700, 250)  # the floor rises to new land
FRAYS, FRAY_KM = Pattern("frays", 600, gain=0.6), 35  # so that no fade is a ring

ROOM_TO_RISE_M = (3500, 600)  # a new range adds nothing to ground this high, and all to that
REWORKED_M = (0, 200)  # rivers cut again into ground that has moved this much
NEW_FLOOR_MYR = 35
LEVELLING = Drawn.LOWLAND, Drawn.HIGHLAND, Drawn.DESERT  # a forest grows on the ground as it is


@cache
def edit_stage(number: int) -> Stage:
    """The stage that applies one of a world's edits, counted from 1."""

    def edit(
        grid: Grid,
        sketch: SketchParams,
        erosion: ErosionParams,
        noise: Noise,
        elevation: CellValues,
        **pictures: Array,
    ) -> CellValues:
        """Blend the painted changes into the ground."""
        picture, height = sketch_in(pictures, number), elevation
        if picture.bounds:
            from worldgen.terrain.drawn.inlay import Setting  # which imports SciPy

            setting = Setting(grid, picture, noise.radius_km, sketch.coast_freedom_km)
            exact = sketch.model_copy(update={"coast_freedom_km": 0})
            height = _edited(grid, exact, erosion, noise, setting.paints(height), height)
            height, lakes = setting.relief(height), setting.lakes
        else:
            lakes = past_lake_shore(grid, sketch, noise.radius_km, picture.paints) > 0
            if picture.paints.any():
                height = _edited(grid, sketch, erosion, noise, picture.paints, height)
        is_cover = np.isin(picture.paints, (Drawn.DESERT, Drawn.FOREST)).any()
        if abs(height - elevation).max() < 1 and not (picture.rivers.size or is_cover):
            name = ReadingOptions.split(sketch.edits[number - 1])[0]
            cure = "Paint larger shapes, or raise the resolution."
            warn(f"The edit {name} changes nothing. {cure}", WorldgenWarning, 2)
        return with_valleys(grid, noise.radius_km, height, lakes, picture.rivers)

    edit.__name__ = f"edit_{number}"
    reads = fields.EDITS, *DETAILS, fields.ELEVATION
    return Stage(edit, reads, (fields.ELEVATION,), f"edit {number - 1}")


def _edited(
    grid: Grid, sketch: SketchParams, erosion: ErosionParams, noise: Noise, paint: Array, old: Array
) -> Array:
    radius_km, landforms = noise.radius_km, landform_noise(noise)
    fray_km = FRAY_KM * FRAYS(landforms, grid.points, finest_km(grid, landforms))

    def around(mask: Array, fade_km: tuple[float, float]) -> Array:
        away_km = _km_to(grid, mask, landforms.radius_km) + fray_km
        return np.maximum(smoothstep(away_km, *fade_km), mask)

    lake_km = past_lake_shore(grid, sketch, radius_km, paint)
    land = _new_land(grid, sketch.coast_freedom_km, radius_km, paint, old > 0)
    risen, flooded = land & (old <= 0), around(~land & (old > 0), REPLACED_KM)
    levelled = resample(np.isin(paint, LEVELLING), grid.n) > 0.5
    replaced = np.maximum(flooded, around(risen | (land & levelled), REPLACED_KM) * land)
    ground, ranges = _landforms(grid, noise, paint, land, lake_km, old, flooded)

    new = old + (ground - old) * replaced
    new += np.maximum(ground - new, 0) * around(risen, RISE_KM) * ~land
    new = keep_shore(new + ranges * smoothstep(new, *ROOM_TO_RISE_M), ~land)
    reworked = smoothstep(smooth(abs(new - old), grid.spacing), *REWORKED_M)
    new += (river_erosion(grid, erosion, radius_km, new) - new) * np.maximum(reworked, replaced)
    new = drawn_lakes(grid, radius_km, new, lake_km)

    painted = resample(paint != Drawn.CLEAR, grid.n) > 0
    # The reach holds in true km, and in the landforms' km where those are shorter.
    reach = smoothstep(_km_to(grid, painted, max(radius_km, landforms.radius_km)), *REACH_KM)
    return np.where(reach > 0, keep_shore(old + (new - old) * reach, ~land), old)


def _km_to(grid: Grid, mask: Array, radius_km: float) -> Array:
    distance = distance_transform(grid, mask, FURTHEST_KM / radius_km).distance
    return np.minimum(distance * radius_km, FURTHEST_KM)


def _new_land(grid: Grid, freedom_km: float, radius_km: float, paint: Array, old: Array) -> Array:
    def gained(shape: Array, across: Array) -> Array:
        """A shape's natural outline, kept from any shore that it was not drawn across."""
        drawn = across & (resample(shape, grid.n) > 0.5)
        meant = _km_to(grid, drawn, landform_radius(radius_km)) <= freedom_km
        return across & meant & (past_shore(grid, freedom_km, radius_km, shape) > 0)

    land = (old | gained(paint >= Drawn.LOWLAND, ~old)) & ~gained(paint == Drawn.SEA, old)
    # A lake on a new island has no land under it yet.
    waters, count = label_regions(grid, ~land)
    is_lake = totals(waters, resample(paint == Drawn.LAKE, grid.n) - 0.5, count) > 0
    return np.append(is_lake, True)[waters]


def _landforms(
    grid: Grid, noise: Noise, paint: Array, land: Array, lake_km: Array, old: Array, flooded: Array
) -> tuple[Array, Array]:
    """The relief that a sketch would have with this coast and paint, and apart from it its ranges.

    The planet has no fronts or rifts, and keeps its old floor except where it is `flooded`.
    """
    landforms = landform_noise(noise)
    quiet, flat = np.zeros(DRIFT_GRID.shape, np.float32), np.zeros(grid.shape, np.float32)
    no_trench = {"front_offset": quiet, "subduction": quiet}
    ashore_km = resample(depth_in(grid, land, landforms.radius_km), grid.n)
    ashore_km = np.where(land, np.maximum(ashore_km, 1), np.minimum(ashore_km, -1))
    continent = with_shelves(resample(ashore_km, DRIFT_GRID.n), landforms)
    inland = resample(depth_in(DRIFT_GRID, continent, landforms.radius_km), grid.n)

    # Nothing is left to the seed, as if the drawing had both ranges and highlands.
    drawn = drawn_uplands(noise, paint) | {"drawn_kinds": (True, True)}
    uplift = drawn_ranges(noise, **drawn, **{field.name: quiet for field in UPLIFT})
    ranges = mountains(grid, noise, **uplift)
    usual = provinces(
        grid,
        noise,
        inland,
        active_margin=quiet,
        foreland=ranges["foreland"],
        present_place=DRIFT_GRID.points,
    )
    steered = drawn_provinces(
        grid, ashore_km, **drawn, inland=inland, lift=usual["lift"], shoulder=usual["shoulder"]
    )
    inland, plain = steered["inland"], plains(grid, noise, **usual | steered)

    crust = {"thickness": quiet + OCEANIC_KM, "floor_age": flat + NEW_FLOOR_MYR, "fracture": flat}
    fresh = sea_floor(grid, noise, continent, **crust, **no_trench)
    floor = np.minimum(old, 0) * (1 - flooded) + fresh * flooded
    absent = dict.fromkeys(("rift_height", "mountain_height", "volcano_height"), flat)
    raw = relief(grid, noise, inland, quiet, plain, floor_height=floor, **absent, **no_trench)
    ground, with_ranges = (
        drawn_shelves(grid, noise, height, inland, ashore_km, lake_km)
        for height in (raw, raw + ranges["mountain_height"])
    )
    return ground, (with_ranges - ground) * land
