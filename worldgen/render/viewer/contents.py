"""What the viewer is told of a world: its mesh, its pictures, its fields and its legends."""

from typing import Any

import numpy as np
from PIL import Image

from worldgen import mesh
from worldgen.compute.arrays import Array
from worldgen.compute.threads import in_parallel
from worldgen.core.fields import FIELDS
from worldgen.core.fields.climate import MONTHS
from worldgen.render.cartography.view import best_view
from worldgen.render.colour import to_bytes
from worldgen.render.layers import Layer, Look, Paint, layers_of, make_layer, pen_for
from worldgen.render.layers.charts import on_ground
from worldgen.render.layers.clouds import flow, with_clouds
from worldgen.render.layers.flows import CURRENT_SPEED, WIND_SPEED
from worldgen.render.layers.ground import Topography, coarsened
from worldgen.render.layers.layer import MONTH_NAMES, Scale
from worldgen.render.layers.palettes import class_label
from worldgen.render.layers.scales import scale_of
from worldgen.render.maps import whole_map
from worldgen.render.sampling.pixels import Pixels
from worldgen.render.sampling.sharing import sharing
from worldgen.render.viewer.packing import packed_bytes, packed_field, packed_pictures
from worldgen.sphere.resample import resample
from worldgen.world import World

_WIDEST = 4096  # what every WebGL2 device of note can hold
_GROUND_CELLS, _CLIMATE_CELLS, _FLOW_CELLS = 512, 256, 40
_MOST_BYTES = 14_500_000  # of fields and pictures; the rest of the page is a third of a megabyte
_SEGMENTS = 160
_RAMP_SAMPLES = 256

Json = dict[str, Any]


def contents(world: World) -> Json:
    width = min(max(16 * world.resolution, 512), _WIDEST)
    with sharing():
        pictures, layers = _backdrops(world, 3 * width // 4), {}
        for name in layers_of(world):
            if name in _COLOURED_LIVE:
                layers[name] = _COLOURED_LIVE[name]()
                continue
            wide = width if name in ("satellite", "relief") else 3 * width // 4
            layer = make_layer(world, name, _look(wide))
            pictures[name] = whole_map(layer, wide)
            layers[name] = {"title": layer.title, "natural": layer.natural, **_legend(layer)}
    pictures |= _seasons(world, width // 2)
    fields = _fields(world)
    room = _MOST_BYTES - sum(len(field["bytes"]) for field in fields.values())
    return {
        "view": best_view(world),
        "months": MONTH_NAMES,
        "mesh": _mesh(),
        "pictures": packed_pictures(pictures, room),
        "layers": layers,
        "fields": fields,
        "classes": {
            name: [class_label(name, kind) for kind in FIELDS[name].classes]
            for name in ("koppen", "biome")
        },
    }


def _look(width: int, month: int | None = None) -> Look:
    return Look(2 * np.pi / width, pen_for(width), month=month)


def _seasons(world: World, width: int) -> dict[str, Image.Image]:
    def picture(month: int) -> tuple[str, Image.Image]:
        layer = make_layer(world, "satellite", _look(width, month))
        return f"satellite {month}", whole_map(layer, width)

    return dict(in_parallel(picture, range(1, MONTHS + 1)))


def _backdrops(world: World, width: int) -> dict[str, Image.Image]:
    """Grey pictures that the shader combines with a layer's colours."""
    look = _look(width)
    ground = Topography(world, look)

    def grey(pixels: Pixels, light: Array | float) -> Array:
        return np.broadcast_to(np.float32(light), (3, *pixels.shape))

    relief = Layer("", lambda at: Paint(on_ground(grey(at, 0.8), ground(at), look)))
    sea = Layer("", lambda at: Paint(grey(at, 1 - ground(at).land)))
    sky = with_clouds(Layer("", lambda at: Paint(grey(at, 0))), world, _look(2 * width // 3))
    return {
        "ground": whole_map(relief, width),
        "sea": whole_map(sea, width),
        "clouds": whole_map(sky, 2 * width // 3),
    }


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


# The browser colours these from their numbers, which take less room than twelve pictures.
_COLOURED_LIVE = {
    "temperature": _temperature,
    "precipitation": _precipitation,
    "winds": lambda: {"title": "Winds", "flow": "wind", "scales": [_scale(WIND_SPEED)]},
    "currents": lambda: {"title": "Currents", "flow": "current", "scales": [_scale(CURRENT_SPEED)]},
}


def _legend(layer: Layer) -> Json:
    return {"scales": [_scale(scale) for scale in layer.scales], "swatches": layer.swatches}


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


def _fields(world: World) -> Json:
    n = min(world.resolution, _GROUND_CELLS)
    middles = ((np.arange(n) + 0.5) * world.resolution / n).astype(int)
    arrays = {"elevation": (coarsened(world["elevation"], n)[None], 1.0)}
    for name in ("koppen", "biome"):
        arrays[name] = world[name][None, :, middles[:, None], middles], 1
    for name, step in (("temperature", 0.1), ("precipitation", 1)):
        months = [coarsened(world.field(name, m + 1), _CLIMATE_CELLS) for m in range(MONTHS)]
        arrays[name] = np.stack(months), step
    for name, step in (("wind", 0.05), ("current", 0.001)):
        vectors = np.stack([flow(world, name, m + 1) for m in range(MONTHS)], axis=1)
        for axis, months_of_axis in zip("xyz", vectors, strict=True):
            smooth = [resample(month, _FLOW_CELLS) for month in months_of_axis]
            arrays[f"{name}_{axis}"] = np.stack(smooth), step
    packed = in_parallel(lambda array: packed_field(*array), arrays.values())
    return dict(zip(arrays, packed, strict=True))
