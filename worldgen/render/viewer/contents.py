"""What the viewer is told of a world: its mesh, its fields and its legends."""

from typing import Any

import numpy as np

from worldgen import mesh
from worldgen.compute.threads import in_parallel
from worldgen.core.fields import FIELDS
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset
from worldgen.raster.texture import coarsened
from worldgen.render.cartography.view import choose_view, is_locked
from worldgen.render.colour import to_bytes
from worldgen.render.layers import has_months, layers_of
from worldgen.render.layers.flows import CURRENT_SPEED, WIND_SPEED, flow
from worldgen.render.layers.layer import MONTH_NAMES, MonthlyField, Scale
from worldgen.render.layers.palettes import class_label
from worldgen.render.layers.scales import scale_of
from worldgen.render.viewer.packing import packed_bytes, packed_field
from worldgen.render.viewer.pictures import COLOURED_LIVE, picture_layer
from worldgen.sphere.resample import resample

_LEGEND_WIDTH = 256  # a layer is quickest to make for a small map, and has the same legend
_GROUND_CELLS, _CLIMATE_CELLS, _FLOW_CELLS = 512, 256, 40
_SEGMENTS = 160
_RAMP_SAMPLES = 256

Json = dict[str, Any]


def contents(world: Dataset, field: MonthlyField) -> Json:
    return {
        "view": choose_view(world, None, None),
        "star": [1, 0, 0] if is_locked(world) else None,
        "radiusKm": world.radius_km,
        "months": MONTH_NAMES,
        "mesh": _mesh(),
        "layers": {
            name: _layer(world, name) | {"hasMonths": has_months(name)} for name in layers_of(world)
        },
        "fields": _fields(world, field),
        "classes": {
            name: [class_label(name, kind) for kind in FIELDS[name].classes]
            for name in ("koppen", "biome")
        },
    }


def _layer(world: Dataset, name: str) -> Json:
    if name in COLOURED_LIVE:
        return _LIVE_LEGENDS[name]()
    layer = picture_layer(world, name, _LEGEND_WIDTH)
    scales = [_scale(scale) for scale in layer.scales]
    legend = {"scales": scales, "swatches": layer.swatches}
    return {"title": layer.title, "natural": layer.natural, **legend}


def _temperature() -> Json:
    scale = _scale(scale_of(FIELDS["temperature"], "Temperature"))
    return {"title": "Temperature", "field": "temperature", "scales": [scale]}


def _precipitation() -> Json:
    monthly, yearly = (
        _scale(scale_of(FIELDS[name], "Precipitation"))
        for name in ("precipitation", "annual_precipitation")
    )
    return {
        "title": "Precipitation",
        "field": "precipitation",
        "scales": [monthly],
        "yearTotal": yearly,
    }


_LIVE_LEGENDS = {
    "temperature": _temperature,
    "precipitation": _precipitation,
    "winds": lambda: {"title": "Winds", "flow": "wind", "scales": [_scale(WIND_SPEED)]},
    "currents": lambda: {"title": "Currents", "flow": "current", "scales": [_scale(CURRENT_SPEED)]},
}


def _scale(scale: Scale) -> Json:
    return {
        "label": scale.label,
        "ticks": scale.ticks,
        "colours": to_bytes(scale.bar(_RAMP_SAMPLES)).T.tolist(),
    }


def _mesh() -> Json:
    sphere = mesh.globe("latlon", _SEGMENTS)
    vertices = np.vstack([sphere.points, np.asarray(sphere.uv)]).T.astype("<f4")
    return {
        "vertices": packed_bytes(vertices),
        "indices": packed_bytes(sphere.triangles.astype("<u2")),
    }


def _fields(world: Dataset, field: MonthlyField) -> Json:
    n = min(world.resolution, _GROUND_CELLS)
    middles = ((np.arange(n) + 0.5) * world.resolution / n).astype(int)
    arrays = {"elevation": (coarsened(world["elevation"], n)[None], 1.0)}
    for name in ("koppen", "biome"):
        arrays[name] = world[name][None, :, middles[:, None], middles], 1
    for name, step in (("temperature", 0.1), ("precipitation", 1)):
        months = [coarsened(field(name, m + 1), _CLIMATE_CELLS) for m in range(MONTHS)]
        arrays[name] = np.stack(months), step
    for name, step in (("wind", 0.05), ("current", 0.001)):
        vectors = np.stack([flow(world, name, m + 1) for m in range(MONTHS)], axis=1)
        for axis, months_of_axis in zip("xyz", vectors, strict=True):
            smooth = [resample(month, _FLOW_CELLS) for month in months_of_axis]
            arrays[f"{name}_{axis}"] = np.stack(smooth), step
    packed = in_parallel(lambda array: packed_field(*array), arrays.values())
    return dict(zip(arrays, packed, strict=True))
