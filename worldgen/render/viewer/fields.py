"""The numbers behind the readout: whole fields for the offline globe, one place for a served one.

Both give the cells round a place, and page/facts.js blends them as `World.sample` does.
"""

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points
from worldgen.compute.lazy import once
from worldgen.compute.threads import in_parallel
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset
from worldgen.raster.texture import coarsened
from worldgen.render.layers.flows import flow
from worldgen.render.viewer.packing import Json, packed_field
from worldgen.sphere.grid import locate
from worldgen.sphere.resample import resample
from worldgen.sphere.stencil import linear_stencil
from worldgen.surface.base import Surface
from worldgen.surface.materials.cover import MonthlyField
from worldgen.surface.waters import has_seas, land_cells, open_lakes
from worldgen.surface.zoom.surface import DRY, LAKE, SEA

FLOWS = {"winds": "wind", "currents": "current"}  # by their layers
_FLOW_STEPS_M_S = {"wind": 0.05, "current": 0.001}
_MONTHLY_STEPS = {"temperature": 0.1, "precipitation": 1.0}  # degC and mm
_MAX_GROUND_CELLS, _MAX_CLIMATE_CELLS, _FLOW_CELLS = 512, 256, 40


def class_fields(world: Dataset) -> list[str]:
    """Those that the readout names. A world with no sea has no climates or plants to tell apart."""
    return ["koppen", "biome"] if has_seas(world) else [name for name in ["rock"] if name in world]


def packed_fields(world: Dataset, field: MonthlyField) -> dict[str, Json]:
    n = min(world.resolution, _MAX_GROUND_CELLS)
    rows = ((np.arange(n) + 0.5) * world.resolution / n).astype(int)
    arrays = {
        name: (values[None, :, rows[:, None], rows], 1.0) for name, values in _ground(world).items()
    }
    for name, step in _MONTHLY_STEPS.items():
        months = [coarsened(field(name, m + 1), _MAX_CLIMATE_CELLS) for m in range(MONTHS)]
        arrays[name] = np.stack(months), step
    for name, step in _FLOW_STEPS_M_S.items():
        arrays[name] = _flow_months(world, name), step
    packed = in_parallel(lambda array: packed_field(*array), arrays.values())
    return dict(zip(arrays, packed, strict=True))


def packed_flow(world: Dataset, name: str) -> Json:
    return packed_field(_flow_months(world, name), _FLOW_STEPS_M_S[name])


def cells_at(surface: Surface, point: Points) -> Json:
    """As `Cells` in page/types.d.ts. On the zoom's ground the place itself is the one cell."""
    world, months = surface.world, range(1, MONTHS + 1)
    if "elevation" in surface.own_fields:
        patch = surface.at(point.reshape(3, 1, 1))
        weights, read = np.ones(1), patch.field
        ground = {name: read(name) for name in _ground(world) if name != "water"}
        ground["water"] = patch.water
    else:
        cells, weights = linear_stencil(world.resolution, locate(point.reshape(3, 1)))
        ground = {name: values.flat[cells] for name, values in _ground(world).items()}

        def read(name: str, month: int | None = None) -> Array:
            return world.interpolate(name, point, month)

    return {
        "weights": weights.ravel().tolist(),
        "ground": {name: values.ravel().tolist() for name, values in ground.items()},
        **{name: [read(name, month).item() for month in months] for name in _MONTHLY_STEPS},
    }


@once
def _ground(world: Dataset) -> dict[str, CellValues]:
    lakes, land = open_lakes(world), land_cells(world)
    ice_m = world["ice_thickness"] if "ice_thickness" in world else np.float32(0)
    return {
        "elevation": world["elevation"],
        "water": np.where(land, np.where(lakes, LAKE, DRY), SEA).astype(np.uint8),
        "water_level": world["water_level"] * lakes,
        "ice_thickness": ice_m * land,
        **{name: world[name] for name in class_fields(world)},
    }


def _flow_months(world: Dataset, name: str) -> Array:
    """The x components of the twelve months, then the y and the z: `(36, 6, n, n)`."""
    vectors = np.stack([flow(world, name, month + 1) for month in range(MONTHS)], axis=1)
    return np.stack([resample(layer, _FLOW_CELLS) for axis in vectors for layer in axis])
