"""Rock and soil. They are worked out on request, and never stored."""

from worldgen.core.fields.field import Field

ROCK = Field(
    "rock",
    description="The rock or loose sediment under the soil and any ice sheet",
    classes=(
        *("sea", "gneiss", "schist", "granite", "folded_beds", "sandstone", "shale", "limestone"),
        *("andesite", "basalt", "alluvium", "sand", "salt", "anorthosite", "ice"),
    ),
)
SOIL = Field(
    "soil",
    description="Soil order, as in the USDA's Soil Taxonomy",
    classes=(
        *("none", "gelisol", "histosol", "spodosol", "andisol", "oxisol", "vertisol", "aridisol"),
        *("ultisol", "mollisol", "alfisol", "inceptisol", "entisol"),
    ),
)
