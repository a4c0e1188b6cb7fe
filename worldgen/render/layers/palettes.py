"""The colours and the names of classes, in the order of their values."""

import colorsys

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields import Field
from worldgen.render.colour import colour_code, to_bytes, to_linear

# The customary colours.
_KOPPEN = {
    "sea": ("#dde9f1", ""),
    "Af": ("#0000ff", "Rainforest"),
    "Am": ("#0078ff", "Monsoon"),
    "As": ("#79c2fc", "Savanna, dry summer"),
    "Aw": ("#46aafa", "Savanna, dry winter"),
    "BWh": ("#ff0000", "Hot desert"),
    "BWk": ("#ff9696", "Cold desert"),
    "BSh": ("#f5a500", "Hot steppe"),
    "BSk": ("#ffdc64", "Cold steppe"),
    "Cfa": ("#c8ff50", "Humid subtropical"),
    "Cfb": ("#64ff50", "Oceanic"),
    "Cfc": ("#32c800", "Subpolar oceanic"),
    "Csa": ("#ffff00", "Hot Mediterranean"),
    "Csb": ("#c8c800", "Warm Mediterranean"),
    "Csc": ("#969600", "Cool Mediterranean"),
    "Cwa": ("#96ff96", "Monsoon subtropical"),
    "Cwb": ("#64c864", "Subtropical highland"),
    "Cwc": ("#329632", "Cool highland"),
    "Dfa": ("#00ffff", "Hot continental"),
    "Dfb": ("#37c8ff", "Warm continental"),
    "Dfc": ("#007d7d", "Subarctic"),
    "Dfd": ("#00465f", "Severe subarctic"),
    "Dsa": ("#ff00ff", "Hot, dry summer"),
    "Dsb": ("#c800c8", "Warm, dry summer"),
    "Dsc": ("#963296", "Cool, dry summer"),
    "Dsd": ("#966496", "Severe, dry summer"),
    "Dwa": ("#aaafff", "Hot, dry winter"),
    "Dwb": ("#5a78dc", "Warm, dry winter"),
    "Dwc": ("#4b50b4", "Cool, dry winter"),
    "Dwd": ("#320087", "Severe, dry winter"),
    "ET": ("#b2b2b2", "Tundra"),
    "EF": ("#666666", "Ice cap"),
}
CLASS_COLOURS = {
    "koppen": {name: colour for name, (colour, _) in _KOPPEN.items()},
    "biome": {
        "sea": "#dde9f1",
        "lake": "#6aa9d8",
        "salt_lake": "#9fc9d3",
        "salt_flat": "#f1e4e6",
        "wetland": "#4fa89c",
        "ice_sheet": "#f7fafc",
        "polar_desert": "#c9cbd0",
        "tundra": "#aab5a2",
        "boreal_forest": "#4f7f6b",
        "temperate_forest": "#6fa65a",
        "temperate_rainforest": "#2f7d5b",
        "mediterranean_scrub": "#bd8f5a",
        "grassland": "#cdd488",
        "dry_shrubland": "#d9b779",
        "cold_desert": "#d8cdb4",
        "hot_desert": "#f3dca0",
        "savanna": "#bdb94f",
        "tropical_seasonal_forest": "#6b9e35",
        "tropical_rainforest": "#1f6e2e",
    },
    # As geological maps have them: red and pink for the basement, blue for limestone, and yellow
    # for what is loose.
    "rock": {
        "sea": "#dde9f1",
        "gneiss": "#e3a1b4",
        "schist": "#a487bd",
        "granite": "#dd5c58",
        "folded_beds": "#84a573",
        "sandstone": "#d8a66a",
        "shale": "#b3bfa6",
        "limestone": "#7ab6d8",
        "andesite": "#e3853c",
        "basalt": "#64527a",
        "alluvium": "#f6f1c8",
        "sand": "#f4da68",
        "salt": "#fbeff4",
        "anorthosite": "#c9b8a6",
        "ice": "#cfe8e6",
    },
    # Close to those of the USDA's map of the world's soils.
    "soil": {
        "none": "#e4e4e0",
        "gelisol": "#8ba3d4",
        "histosol": "#8a5242",
        "spodosol": "#c9a2ca",
        "andisol": "#8d4ca0",
        "oxisol": "#e0736a",
        "vertisol": "#4a67a8",
        "aridisol": "#f3dfb6",
        "ultisol": "#edd354",
        "mollisol": "#4f9c5c",
        "alfisol": "#b9d894",
        "inceptisol": "#eba65e",
        "entisol": "#98d2cf",
    },
    "boundary": {
        "none": "#eeeae0",
        "convergent": "#1d2a6b",
        "divergent": "#d62f2f",
        "transform": "#1f8f4e",
    },
    "crust": {"oceanic": "#6f9cc4", "continental": "#dcc596"},
}


def class_colours(field: Field) -> dict[str, str]:
    """Each class's colour. A user's field gets the numbered ones."""
    if tuple(CLASS_COLOURS.get(field.name, ())) == field.classes:
        return CLASS_COLOURS[field.name]
    colours = to_bytes(numbered_colours(len(field.classes))).T
    return dict(zip(field.classes, map(colour_code, colours), strict=True))


def class_label(field: str, name: str) -> str:
    return (
        f"{name} {_KOPPEN[name][1]}"
        if field == "koppen" and name != "sea"
        else name.replace("_", " ").capitalize()
    )


def numbered_colours(count: int = 89) -> Array:
    """Soft colours for plates and basins. Golden-ratio steps keep close numbers far apart."""
    colours = [
        colorsys.hls_to_rgb((0.08 + 0.381966 * k) % 1, (0.76, 0.68, 0.83)[k % 3], 0.48)
        for k in range(count)
    ]
    return to_linear(np.array(colours).T)
