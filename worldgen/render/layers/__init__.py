"""Layers: what colour a world has at any pixels."""

from dataclasses import replace
from pathlib import Path

from worldgen.compute.sharing import shared
from worldgen.core.errors import MissingField, WorldgenError, unknown
from worldgen.core.fields import FIELDS
from worldgen.core.files import PathLike
from worldgen.core.layers import ANTIQUE, LAYERS
from worldgen.core.limits import check_month
from worldgen.core.text import tidy_name
from worldgen.dataset import Dataset, field_table
from worldgen.raster.texture import check_filter
from worldgen.render.layers.charts import field_layer
from worldgen.render.layers.clouds import with_clouds
from worldgen.render.layers.layer import MONTH_NAMES, Layer, Look, Paint, pen_for
from worldgen.render.sunlight import Air
from worldgen.render.user_texture import load_texture
from worldgen.surface.barren import lid_of
from worldgen.surface.base import Surface
from worldgen.surface.waters import has_seas

__all__ = ["Layer", "Look", "Paint", "has_months", "layers_of", "make_layer", "pen_for"]


_NEED_WATER = "precipitation", "currents", "koppen", "biomes", "basins", "soil"


def layers_of(world: Dataset) -> list[str]:
    """The listed layers that a world has the fields for, and that have something to show on it."""
    blank = [] if has_seas(world) else list(_NEED_WATER)
    blank += [] if Air.of(world).density else ["winds"]
    listed = (name for name, kind in LAYERS.items() if kind.needs in world and kind.is_listed)
    return [name for name in listed if name not in blank]


def has_months(name: str) -> bool:
    name = tidy_name(name)
    if name in LAYERS:
        return LAYERS[name].has_months
    return name in FIELDS and FIELDS[name].dims[0] == "month"


@shared
def make_layer(
    surface: Surface | None, name: str, look: Look, texture: PathLike | None = None
) -> Layer:
    """A named layer, a field by its name, or in their place the user's own texture."""
    check_filter(look.filter)
    if look.month is not None:
        check_month(look.month)
    if surface is None and (texture is None or look.clouds):
        raise WorldgenError("Only a texture without clouds can be drawn with no world. Give one.")
    if texture is not None:
        if look.month and not look.clouds:
            raise WorldgenError("A texture has no months. Leave the month out.")
        colours = load_texture(texture, look.filter)
        layer = Layer(Path(texture).name, lambda at: Paint(colours(at)), natural=True)
    else:
        assert surface is not None
        layer = _from_world(surface, name, look)
    if look.clouds and surface is not None:
        layer = with_clouds(layer, surface.world, look)
    if look.month:
        layer = replace(layer, title=f"{layer.title}, {MONTH_NAMES[look.month - 1]}")
    return layer


def _from_world(surface: Surface, given: str, look: Look) -> Layer:
    world, name = surface.world, tidy_name(given)
    if name == ANTIQUE:
        raise WorldgenError(
            "antique is a layer of flat maps only. Draw one with `worldgen map`, and give that as "
            "a texture."
        )
    dims = {field: field_table(world)[field].dims for field in world}
    fields = [f for f in world if dims[f][-3:][0] == "face" and dims[f][0] != "snapshot"]
    if not (LAYERS[name].needs in world if name in LAYERS else name in fields):
        offer = f" Choose from: {', '.join(layers_of(world))}."
        if name in world:
            raise WorldgenError(f"{name} does not cover the planet.{offer}")
        if name in ("plates", "crust_age") and lid_of(world):
            raise WorldgenError(f"This world has no plates, and so no {name} layer.{offer}")
        if name in LAYERS or name in FIELDS:
            raise MissingField(LAYERS[name].needs if name in LAYERS else name, offer, shown_as=name)
        raise unknown("layer", given, dict.fromkeys([*layers_of(world), *fields]))
    if look.month and not (has_months(name) or look.clouds):
        monthly = ", ".join(filter(has_months, LAYERS))
        raise WorldgenError(
            f"{name} has no months. Leave the month out, or choose from: {monthly}."
        )
    return LAYERS[name].make(surface, look) if name in LAYERS else field_layer(surface, look, name)
