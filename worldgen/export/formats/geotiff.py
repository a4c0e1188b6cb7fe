"""One field as a cloud-optimised GeoTIFF, on a sphere of the planet's radius."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import rasterio.shutil
from rasterio import Affine, MemoryFile

from worldgen.compute.arrays import Raster
from worldgen.core.errors import MissingField, unknown
from worldgen.core.fields import CELLS, FIELDS, mappable
from worldgen.core.fields.climate import MONTHS
from worldgen.dataset import Dataset, field_table
from worldgen.export.formats import GeoTiff
from worldgen.export.framing import crs, export_surface, frame_for, size_m
from worldgen.export.output import check_room, described, writing
from worldgen.raster.frame import Frame, Images
from worldgen.raster.pixels import Pixels
from worldgen.render.layers.palettes import class_colours
from worldgen.surface.base import Patch


def export(world: Dataset, request: GeoTiff) -> list[Path]:
    name = request.field
    fields = mappable(field_table(world)[each] for each in world)
    if name in FIELDS and name not in world:
        raise MissingField(name, f" Choose from: {', '.join(fields)}.")
    if name not in fields:
        raise unknown("field", name, fields)
    field, frame = fields[name], frame_for(world, request)
    months = [request.month] if field.dims == CELLS or request.month else [*range(1, MONTHS + 1)]
    check_room((frame.width * frame.height * 14 + world["elevation"].size * 8) * len(months))
    has_table = field.classes and np.dtype(field.dtype) in (np.uint8, np.uint16)  # as TIFF allows
    profile = {
        "driver": "GTiff",
        "width": frame.width,
        "height": frame.height,
        "count": len(months),
        "dtype": field.dtype,
        "crs": crs(frame, world.radius_km),
        "transform": Affine(*_transform(frame, world.radius_km)),
        **({"photometric": "palette"} if has_table else {}),
        "bigtiff": "if_safer",
    }
    layout = {
        "compress": "deflate",
        "predictor": "yes" if field.is_numeric else "no",
        "resampling": "average" if field.is_numeric else "nearest",  # of the overviews
        "bigtiff": "if_safer",
    }
    # GDAL can finish without a word on a full disk, so Python does the writing.
    with writing([request.path]) as partial, MemoryFile() as memory, MemoryFile() as optimised:
        with memory.open(**profile) as file:
            bands = _bands(world, request, frame, months)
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
        rasterio.shutil.copy(memory.name, optimised.name, driver="COG", **layout)
        partial[request.path].write_bytes(optimised.getbuffer())
    return [request.path]


def _bands(
    world: Dataset, request: GeoTiff, frame: Frame, months: list[int | None]
) -> Iterable[Raster]:
    field = field_table(world)[request.field]

    def draw(_: Pixels, patch: Patch) -> Images:
        return {str(month): patch.field(field.name, month).astype(field.dtype) for month in months}

    return export_surface(world, request, frame.pixel, smooth=False).images(frame, draw).values()


def _transform(frame: Frame, radius_km: float) -> tuple[float, ...]:
    across, down = (360, 180) if frame.wraps else size_m(frame, radius_km)
    return across / frame.width, 0, -across / 2, 0, -down / frame.height, down / 2
