"""What the ground is covered with. The satellite's colours and the splat masks both come from here.

`rules.py` turns a place's conditions into materials. `distant.py` finds those conditions from the
world's cells, and `close.py` on the zoom's ground.
"""

from worldgen.surface.base import Surface
from worldgen.surface.grid import GridSurface
from worldgen.surface.materials.close import CloseCover
from worldgen.surface.materials.cover import Cover, MonthlyField
from worldgen.surface.materials.distant import DistantCover


def cover_of(surface: Surface, field: MonthlyField | None = None) -> Cover:
    """`field` stands in for `world.field`, for a caller that keeps the months at hand."""
    if isinstance(surface, GridSurface):
        return DistantCover(surface, field or surface.world.field)
    return CloseCover(surface)
