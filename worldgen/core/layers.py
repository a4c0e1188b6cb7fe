"""The layers that are not fields: each is declared here, and nowhere else.

This lies below `render`, so that the command's help and a user's stages can know the names.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class LayerKind:
    painter: str  # "module:function" in render/layers; it takes a Surface and a Look
    needs: str  # a field that the world must have
    has_months: bool = False
    is_listed: bool = True  # whether the viewer and the atlas show it

    @property
    def make(self) -> Callable[..., Any]:
        return resolve_name(f"worldgen.render.layers.{self.painter}")


# In the order in which they are offered.
LAYERS = {
    "satellite": LayerKind("satellite:satellite", "vegetation", has_months=True),
    "relief": LayerKind("relief:relief", "elevation"),
    "plates": LayerKind("tectonics:plates", "plate"),
    "crust_age": LayerKind("tectonics:crust_age", "crust_age"),
    "temperature": LayerKind("charts:temperature", "temperature", has_months=True),
    "precipitation": LayerKind("charts:precipitation", "precipitation", has_months=True),
    "winds": LayerKind("flows:winds", "wind_east", has_months=True),
    "currents": LayerKind("flows:currents", "current_east", has_months=True),
    "koppen": LayerKind("charts:koppen", "koppen"),
    "biomes": LayerKind("charts:biomes", "biome"),
    "basins": LayerKind("charts:basins", "basin"),
    "rock": LayerKind("charts:rock", "rock"),
    "soil": LayerKind("charts:soil", "soil"),
    "political": LayerKind("people:political", "soil", is_listed=False),
    "population": LayerKind("people:population", "soil", is_listed=False),
    "resources": LayerKind("people:resources", "soil", is_listed=False),
    "sketch": LayerKind("sketch:sketch", "elevation", is_listed=False),
}
ANTIQUE = "antique"  # of flat maps only
# Heights in place of colours, and the export format that takes each.
HEIGHT_LAYERS = {"height": "cubemap", "terrarium": "tiles"}
