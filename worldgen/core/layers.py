"""The names of the layers that are not fields. `render` draws them, and others check for them."""

# Those of any map, globe or export, in the order in which they are offered.
LAYER_NAMES = (
    "satellite",
    "relief",
    "plates",
    "crust_age",
    "temperature",
    "precipitation",
    "winds",
    "currents",
    "koppen",
    "biomes",
    "basins",
    "sketch",
)
ANTIQUE = "antique"  # of flat maps only
# Heights in place of colours, and the export format that takes each.
HEIGHT_LAYERS = {"height": "cubemap", "terrarium": "tiles"}
