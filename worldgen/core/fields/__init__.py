"""The field table, which storage, `info`, legends, exports and the reference all read."""

from worldgen.core.fields import climate, grid, imported, terrain, water
from worldgen.core.fields.field import CELLS, Field

__all__ = ["CELLS", "FIELDS", "Field"]

FIELDS = {
    field.name: field
    for module in (grid, terrain, imported, climate, water)
    for field in vars(module).values()
    if isinstance(field, Field)
}
