"""Layers: what colour a world has at any pixels."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from worldgen.core.errors import MissingField, WorldgenError, unknown
from worldgen.core.fields import FIELDS
from worldgen.core.files import PathLike
from worldgen.core.layers import ANTIQUE
from worldgen.core.limits import check_month
from worldgen.core.text import tidy_name
from worldgen.dataset import Dataset, field_table
from worldgen.render.layers.charts import field_layer
from worldgen.render.layers.clouds import with_clouds
from worldgen.render.layers.flows import currents, winds
from worldgen.render.layers.layer import MONTH_NAMES, Layer, Look, Paint, pen_for
from worldgen.render.layers.relief import relief
from worldgen.render.layers.satellite import satellite
from worldgen.render.layers.sketch import sketch
from worldgen.render.layers.tectonics import crust_age, plates
from worldgen.render.sampling.sharing import shared
from worldgen.render.sampling.texture import check_filter
from worldgen.render.sampling.user_texture import load_texture

__all__ = ["LAYERS", "Layer", "Look", "Paint", "has_months", "layers_of", "make_layer", "pen_for"]


def _precipitation(world: Dataset, look: Look) -> Layer:
    name = "precipitation" if look.month else "annual_precipitation"
    return field_layer(world, look, name, "Precipitation")


def _temperature(world: Dataset, look: Look) -> Layer:
    name = "temperature" if look.month else "annual_temperature"
    return field_layer(world, look, name, "Temperature")


# Each layer, and a field that a world must have for it.
LAYERS: dict[str, tuple[Callable[[Dataset, Look], Layer], str]] = {
    "satellite": (satellite, "vegetation"),
    "relief": (relief, "elevation"),
    "plates": (plates, "plate"),
    "crust_age": (crust_age, "crust_age"),
    "temperature": (_temperature, "temperature"),
    "precipitation": (_precipitation, "precipitation"),
    "winds": (winds, "wind_east"),
    "currents": (currents, "current_east"),
    "koppen": (lambda world, look: field_layer(world, look, "koppen", "Köppen climates"), "koppen"),
    "biomes": (lambda world, look: field_layer(world, look, "biome", "Biomes"), "biome"),
    "basins": (lambda world, look: field_layer(world, look, "basin", "Drainage basins"), "basin"),
    "sketch": (sketch, "elevation"),
}
_SEASONAL = ("satellite", "temperature", "precipitation", "winds", "currents")


def layers_of(world: Dataset) -> list[str]:
    """The named layers that a world has the fields for, but for the one that is a painter's aid."""
    return [name for name, (_, needed) in LAYERS.items() if needed in world and name != "sketch"]


def has_months(name: str) -> bool:
    name = tidy_name(name)
    return name in _SEASONAL or (name in FIELDS and FIELDS[name].dims[0] == "month")


@shared
def make_layer(
    world: Dataset | None, name: str, look: Look, texture: PathLike | None = None
) -> Layer:
    """A named layer, a field by its name, or in their place the user's own texture."""
    check_filter(look.filter)
    if look.month is not None:
        check_month(look.month)
    if world is None and (texture is None or look.clouds):
        raise WorldgenError("Only a texture without clouds can be drawn with no world. Give one.")
    if texture is not None:
        if look.month and not look.clouds:
            raise WorldgenError("A texture has no months. Leave the month out.")
        colours = load_texture(texture, look.filter)
        layer = Layer(Path(texture).name, lambda at: Paint(colours(at)), natural=True)
    else:
        assert world is not None
        layer = _from_world(world, name, look)
    if look.clouds and world is not None:
        layer = with_clouds(layer, world, look)
    if look.month:
        layer = replace(layer, title=f"{layer.title}, {MONTH_NAMES[look.month - 1]}")
    return layer


def _from_world(world: Dataset, given: str, look: Look) -> Layer:
    name = tidy_name(given)
    if name == ANTIQUE:
        raise WorldgenError(
            "antique is a layer of flat maps only. Draw one with `worldgen map`, and give that as "
            "a texture."
        )
    dims = {field: field_table(world)[field].dims for field in world}
    fields = [f for f in world if dims[f][-3:][0] == "face" and dims[f][0] != "snapshot"]
    if name not in (*layers_of(world), "sketch", *fields):
        offer = f" Choose from: {', '.join(layers_of(world))}."
        if name in world:
            raise WorldgenError(f"{name} does not cover the planet.{offer}")
        if name in LAYERS or name in FIELDS:
            raise MissingField(LAYERS[name][1] if name in LAYERS else name, offer, shown_as=name)
        raise unknown("layer", given, dict.fromkeys([*layers_of(world), *fields]))
    if look.month and not (has_months(name) or look.clouds):
        raise WorldgenError(
            f"{name} has no months. Leave the month out, or choose from: {', '.join(_SEASONAL)}."
        )
    return LAYERS[name][0](world, look) if name in LAYERS else field_layer(world, look, name)
