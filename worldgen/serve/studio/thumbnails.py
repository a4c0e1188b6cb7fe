"""Small pictures of the worlds that a change of seed or of preset would give."""

from worldgen.render import draw_globe, draw_map
from worldgen.render.output.png import png_bytes
from worldgen.serve.studio.building import Builder
from worldgen.serve.studio.plan import Plan

_SIDE = 320  # pixels


def thumbnail(builder: Builder, plan: Plan, as_globe: bool) -> bytes:
    world = builder.build(plan.recipe(), "thumbnail", is_wanted=lambda: True).world
    if as_globe:
        return png_bytes(draw_globe(world, size=_SIDE, transparent=True))
    oval = draw_map(world, "satellite", projection="mollweide", width=2 * _SIDE, transparent=True)
    return png_bytes(oval)
