"""What the globe is told of a world before it asks for anything else, and the layers' legends."""

from collections.abc import Iterable

from worldgen.core.statistics import climate_warning
from worldgen.dataset import Dataset, field_table
from worldgen.render.cartography.view import choose_view, is_locked
from worldgen.render.colour import to_bytes
from worldgen.render.layers import Layer, Look, has_months, layers_of
from worldgen.render.layers.layer import MONTH_NAMES, Scale
from worldgen.render.layers.palettes import class_label
from worldgen.render.sunlight import Air
from worldgen.render.viewer.fields import FLOWS, class_fields
from worldgen.render.viewer.packing import Json
from worldgen.render.viewer.pictures import globe_layer
from worldgen.surface.grid import GridSurface
from worldgen.surface.waters import has_seas

_LEGEND_PIXEL = 0.025  # radians; a layer is quickest to make for a small map
_RAMP_SAMPLES = 256
_TITLES = {"koppen": "Köppen climates", "basins": "Drainage basins", "political": "Realms"}
_CLASS_TITLES = {"koppen": "Climate", "biome": "Cover"}


def describe(world: Dataset, layers: Iterable[str], tile_side: int) -> Json:
    """As `Description` in page/types.d.ts, for a globe with one level of tiles.

    It draws nothing, so that a preview appears at once.
    """
    return {
        "title": f"World {world.seed}",
        "warning": climate_warning(world),
        "view": choose_view(world, None, None),
        "star": [1, 0, 0] if is_locked(world) else None,
        "radiusKm": world.radius_km,
        "highestM": float(abs(world["elevation"]).max()),
        "hasSeas": has_seas(world),
        "cells": world.resolution,
        "air": _air(Air.of(world)),
        "tileSide": tile_side,
        "finestLevel": 0,
        "closeLevel": None,
        "hasNames": True,
        "months": MONTH_NAMES,
        "layers": {
            name: {
                "title": _title(name, _TITLES),
                "hasMonths": has_months(name),
                "isNatural": name == "satellite",
                "flow": FLOWS.get(name),
            }
            for name in layers
        },
        "classes": {
            name: {
                "title": _title(name, _CLASS_TITLES),
                "labels": [class_label(name, kind) for kind in field_table(world)[name].classes],
            }
            for name in class_fields(world)
        },
    }


def legends(world: Dataset) -> dict[str, Json]:
    """By the layer's name. Precipitation has another scale for a single month."""
    surface, look = GridSurface(world, _LEGEND_PIXEL), Look(_LEGEND_PIXEL)
    found = {name: legend(globe_layer(surface, name, look)) for name in layers_of(world)}
    if "precipitation" in found:
        january = globe_layer(surface, "precipitation", Look(_LEGEND_PIXEL, month=1))
        found["precipitation monthly"] = legend(january)
    return found


def legend(layer: Layer) -> Json:
    return {"scales": [_scale(scale) for scale in layer.scales], "swatches": layer.swatches}


def _scale(scale: Scale) -> Json:
    colours = to_bytes(scale.bar(_RAMP_SAMPLES)).T.tolist()
    return {"label": scale.label, "ticks": scale.ticks, "colours": colours}


def _title(name: str, exceptions: dict[str, str]) -> str:
    return exceptions.get(name, name.replace("_", " ").capitalize())


def _air(air: Air) -> Json:
    colours = {"opticalDepth": air.optical_depth, "haze": air.sky, "zenith": air.outer}
    return {"density": air.density} | {
        name: each.ravel().tolist() for name, each in colours.items()
    }
