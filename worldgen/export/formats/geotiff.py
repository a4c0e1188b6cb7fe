"""One field as a GeoTIFF, on a sphere of the planet's radius."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rasterio import Affine, MemoryFile

from worldgen.compute.arrays import Array
from worldgen.core.errors import MissingField, unknown
from worldgen.core.fields import CELLS, FIELDS, Field, mappable
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset, field_table
from worldgen.export.framing import frame_for
from worldgen.export.output import check_room, described, writing
from worldgen.export.request import Request
from worldgen.raster.frames import Images, MapFrame, Planet
from worldgen.render.layers.palettes import class_colours
from worldgen.surface.closeup import Closeup


def export(world: Dataset, request: Request) -> list[Path]:
    name = request.field or "elevation"
    fields = mappable(field_table(world)[each] for each in world)
    if name in FIELDS and name not in world:
        raise MissingField(name, f" Choose from: {', '.join(fields)}.")
    if name not in fields:
        raise unknown("field", name, fields)
    field, frame = fields[name], frame_for(world, request)
    months = [request.month] if field.dims == CELLS or request.month else [*range(1, MONTHS + 1)]
    check_room(frame.rows * frame.columns * (24 + (10 if request.detail else 6) * len(months)))
    has_table = field.classes and np.dtype(field.dtype) in (np.uint8, np.uint16)  # as TIFF allows
    profile = {
        "driver": "GTiff",
        "width": frame.columns,
        "height": frame.rows,
        "count": len(months),
        "dtype": field.dtype,
        "crs": frame.crs(world.radius_km),
        "transform": Affine(*_transform(frame, world.radius_km)),
        "compress": "deflate",
        "predictor": 3 if field.is_numeric else 1,
        **({"photometric": "palette"} if has_table else {}),
        "interleave": "band",
        "tiled": True,
        "bigtiff": "if_safer",
    }
    # GDAL can finish without a word on a full disk, so Python does the writing.
    with writing([request.path]) as partial, MemoryFile() as memory:
        with memory.open(**profile) as file:
            bands = _bands(world, frame, field, months, request.detail)
            for band, (month, values) in enumerate(zip(months, bands, strict=True), 1):
                file.write(values, band)
                file.set_band_description(band, f"{name}, month {month}" if month else name)
                file.set_band_unit(band, field.unit)
            file.update_tags(**described(world, request), long_name=field.description)
            if field.classes:
                flags = " ".join(map(str, np.arange(len(field.classes))))
                file.update_tags(flag_values=flags, flag_meanings=" ".join(field.classes))
            if has_table:
                codes = enumerate(class_colours(field).values())
                file.write_colormap(
                    1, {value: (*bytes.fromhex(code[1:]), 255) for value, code in codes}
                )
        partial[request.path].write_bytes(memory.getbuffer())
    return [request.path]


def _bands(
    world: Dataset, frame: MapFrame, field: Field, months: list[int | None], detail: bool
) -> Iterable[Array]:
    if not detail:
        read = frame.sample if field.is_numeric else frame.nearest
        return (read(world.field(field.name, month)) for month in months)

    def block(points: Array) -> Images:
        near = Closeup(world, points, frame.pixel_m(world.radius_km))
        return {str(month): near.field(field.name, month).astype(field.dtype) for month in months}

    return frame.in_blocks(block).values()


def _transform(frame: MapFrame, radius_km: float) -> tuple[float, ...]:
    across, down = (360, 180) if isinstance(frame, Planet) else frame.size_m(radius_km)
    return across / frame.columns, 0, -across / 2, 0, -down / frame.rows, down / 2
