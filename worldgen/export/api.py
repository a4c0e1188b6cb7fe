"""The public function, apart from the checks, which the command line loads without NumPy."""

from pathlib import Path

from worldgen.core.files import PathLike
from worldgen.dataset import Dataset
from worldgen.export.checks import check_export


def export_world(
    world: Dataset,
    path: PathLike,
    format: str,
    *,
    width: int | None = None,
    layer: str | None = None,
    texture: PathLike | None = None,
    field: str | None = None,
    month: int | None = None,
    lat: float | None = None,
    lon: float | None = None,
    size_km: float | None = None,
    bearing: float | None = None,
    preset: str | None = None,
    tiles: int | None = None,
    normal_green: str | None = None,
    exaggeration: float | None = None,
    shape: str | None = None,
    tessellation: str | None = None,
    segments: int | None = None,
    sea_floor: bool = False,
    detail: bool = False,
    zooms: str | tuple[int, int] | None = None,
    ice: bool = False,
) -> list[Path]:
    """Write a world for another program, and return the paths of the files.

    `format` is netcdf, geotiff, geojson, heightmap, textures, cubemap, glb, obj, stl, profile or
    tiles. The options are the flags of `worldgen export`; one that the format does not use is an
    error.
    """
    options = {
        "width": width,
        "layer": layer,
        "texture": texture,
        "field": field,
        "month": month,
        "lat": lat,
        "lon": lon,
        "size_km": size_km,
        "bearing": bearing,
        "preset": preset,
        "tiles": tiles,
        "normal_green": normal_green,
        "exaggeration": exaggeration,
        "shape": shape,
        "tessellation": tessellation,
        "segments": segments,
        "sea_floor": sea_floor,
        "detail": detail,
        "zooms": zooms,
        "ice": ice,
    }
    return check_export(format, options, path).write(world)
