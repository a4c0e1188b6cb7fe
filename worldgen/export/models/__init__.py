"""A world as a model in 3D: the globe, a cap of it, or a section.

Each module has `model`, which gives textured parts with +Y up, and `solid`, which gives one closed
mesh with +Z up, as printers have it. Both are about 2 units across.
"""

from worldgen.dataset import Dataset
from worldgen.export.formats import Model3D, Solid3D
from worldgen.export.models import cap, globe, section
from worldgen.export.models.model import Model, Solid
from worldgen.export.request import Request as Request


def model_for(world: Dataset, request: Model3D) -> Model:
    makers = {"globe": globe.model, "cap": cap.model, "section": section.model}
    return makers[request.shape](world, request)


def solid_for(world: Dataset, request: Solid3D) -> Solid:
    makers = {"globe": globe.solid, "cap": cap.solid, "section": section.solid}
    return makers[request.shape](world, request)
