"""The interactive globe. `page/` holds its scripts; the rest prepares what they show.

`write_viewer` packs all of it into one file, and `serve/globe.py` sends each part on request.
"""

import json

from worldgen.compute.threads import ahead_of_time
from worldgen.core.files import PathLike, atomic_write
from worldgen.dataset import Dataset
from worldgen.people.society import people_of
from worldgen.render.layers import layers_of
from worldgen.render.output.files import check_output
from worldgen.render.viewer.description import describe, legends
from worldgen.render.viewer.document import offline_page
from worldgen.render.viewer.fields import packed_fields
from worldgen.render.viewer.names import features_of, packed_names
from worldgen.render.viewer.packing import Json, fitted, packed_pictures
from worldgen.render.viewer.pictures import draw_pictures, face_side, picture_sides
from worldgen.surface.materials.cover import MonthlyField

_MAX_YEAR_RESOLUTION = 512  # at which three monthly fields take 230 MB
_MAX_DATA_BYTES = 14_600_000  # the scripts add a fifth of a megabyte


def write_viewer(world: Dataset, path: PathLike) -> None:
    check_output(path, (".html", ".htm"), "the viewer")

    def describe_world() -> Json:
        people_of(world)  # and so the rocks, before the painting needs them
        about = describe(world, layers_of(world), face_side(world))
        return {"about": about, "legends": legends(world)}

    described, field = ahead_of_time(describe_world), _monthly_reader(world)
    fields = packed_fields(world, field)
    pictures = draw_pictures(world, field, picture_sides(world))
    data = described() | {"fields": fields}
    # Naming holds the interpreter, which painting needs often and compression does not.
    named = ahead_of_time(lambda: packed_names(features_of(world)))
    packed = packed_pictures(pictures)
    data["names"] = named()
    data["pictures"] = fitted(packed, pictures, _MAX_DATA_BYTES - len(json.dumps(data)))
    with atomic_write(path) as partial:
        partial.write_text(offline_page(data), encoding="utf-8")


def _monthly_reader(world: Dataset) -> MonthlyField:
    """`Dataset.field`, from whole years where they are small: a year costs about as a month."""
    if world.resolution > _MAX_YEAR_RESOLUTION:
        return world.field
    years = {name: world[name] for name in ("temperature", "precipitation", "snow")}
    return lambda name, month: years[name][month - 1]
