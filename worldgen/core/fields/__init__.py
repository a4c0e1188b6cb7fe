"""The field table, which storage, `info`, legends, exports and the reference all read."""

from collections.abc import Iterable

from worldgen.core.fields import climate, grid, imported, terrain, water
from worldgen.core.fields.field import CELLS, Field

__all__ = ["CELLS", "FIELDS", "Field", "mappable"]

FIELDS = {
    field.name: field
    for module in (grid, terrain, imported, climate, water)
    for field in vars(module).values()
    if isinstance(field, Field)
}
# These describe the cube's cells, and would mislead on another grid.
_OF_THE_CELLS = ("lat", "lon", "cell_area", "downstream")


def mappable(fields: Iterable[Field]) -> dict[str, Field]:
    """The fields that make sense as a map, or as one for each month."""
    return {
        field.name: field
        for field in fields
        if field.name not in _OF_THE_CELLS
        and (field.dims == ("month", *CELLS) or (field.dims == CELLS and field.stored))
    }
