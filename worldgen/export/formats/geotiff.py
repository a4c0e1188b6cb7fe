"""One field as a GeoTIFF, on a sphere of the planet's radius."""

from pathlib import Path

import numpy as np
from rasterio import Affine, MemoryFile

from worldgen.core.errors import WorldgenError, unknown
from worldgen.core.fields import CELLS, FIELDS
from worldgen.export.formats.netcdf import MONTHS, mappable
from worldgen.export.framing import frame_for
from worldgen.export.output import check_room, described, writing
from worldgen.export.request import Request
from worldgen.world import World, field_table
from worldgen.zoom.frames import MapFrame, Planet


def export(world: World, request: Request) -> list[Path]:
    name = request.field or "elevation"
    fields = mappable(field_table(world)[each] for each in world)
    if name in FIELDS and name not in world:
        raise WorldgenError(f"This world has no {name}. Choose from: {', '.join(fields)}.")
    if name not in fields:
        raise unknown("field", name, fields)
    field, frame = fields[name], frame_for(world, request)
    months = [request.month] if field.dims == CELLS or request.month else [*MONTHS]
    check_room(frame.rows * frame.columns * (24 + 6 * len(months)))
    read = frame.sample if field.is_numeric else frame.nearest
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
        "interleave": "band",
        "tiled": True,
        "bigtiff": "if_safer",
    }
    # GDAL can finish without a word on a full disk, so Python does the writing.
    with writing(request, [request.path]) as partial, MemoryFile() as memory:
        with memory.open(**profile) as file:
            for band, month in enumerate(months, 1):
                file.write(read(world.field(name, month)), band)
                file.set_band_description(band, f"{name}, month {month}" if month else name)
                file.set_band_unit(band, field.unit)
            file.update_tags(**described(world, request), long_name=field.description)
            if field.classes:
                values = " ".join(map(str, np.arange(len(field.classes))))
                file.update_tags(flag_values=values, flag_meanings=" ".join(field.classes))
        partial[request.path].write_bytes(memory.getbuffer())
    return [request.path]


def _transform(frame: MapFrame, radius_km: float) -> tuple[float, ...]:
    across, down = (360, 180) if isinstance(frame, Planet) else frame.size_m(radius_km)
    return across / frame.columns, 0, -across / 2, 0, -down / frame.rows, down / 2
