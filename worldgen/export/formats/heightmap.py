"""Heights as a grey PNG, RAW or OpenEXR, in one piece or in tiles."""

import json
from math import floor, log10
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.progress import in_turn
from worldgen.dataset import Dataset
from worldgen.export.formats import Heightmap
from worldgen.export.framing import (
    described_frame,
    described_tiles,
    export_surface,
    pixel_size_m,
    tiles_for,
)
from worldgen.export.greys import Greys, HeightScale, cell_heights, set_aside, taken_back
from worldgen.export.maps import draw_maps
from worldgen.export.output import Description, check_room, described, save_json, save_png, writing
from worldgen.imports.formats.description import DESCRIPTION_KEY, description_file
from worldgen.imports.heightmap.cells import land_record
from worldgen.raster.frame import Frame

_BYTES_PER_PIXEL = 12
_UNITY_SIZE = {"x": 100_000, "y": 10_000, "z": 100_000}  # the most that its inspector takes
_TERRAIN3D_SPACING = (0.25, 100)


def export(world: Dataset, request: Heightmap) -> list[Path]:
    path, scale = request.path, HeightScale(world, request)
    tiles = {path.with_stem(path.stem + end): t for end, t in tiles_for(world, request).items()}
    first = next(iter(tiles.values()))
    check_room(first.shape[0] * first.shape[1] * _BYTES_PER_PIXEL)
    surface = export_surface(world, request, first.pixel, smooth=not first.wraps)
    # Unreal learns a RAW file's size from a file of the same stem.
    needs_sidecars = _is_raw(path) and request.preset == "unreal"
    sidecars = [name.with_suffix(".json") for name in tiles if needs_sidecars]
    paths = [*tiles, *sidecars, description_file(path)]
    with writing(paths) as partial:

        def draw(name: Path) -> None:
            ground = [lambda _, patch: {"height": scale.ground_and_water(patch)[0]}]
            set_aside(partial[name], draw_maps(surface, tiles[name], ground)["height"])

        in_turn(draw, list(tiles))
        greys = scale.greys()
        description = _described(world, request, first, greys)
        for name in tiles:
            pixels = taken_back(partial[name], first)[:: -1 if _is_south_first(request) else 1]
            pixels = pixels if _is_exr(path) else greys.of(pixels)
            if not (request.tiles or request.size_km):
                description |= land_record(cell_heights(world, request), pixels)
            if _is_raw(path):
                partial[name].write_bytes(pixels.astype("<u2").data)
            else:
                own = description | ({"coverage": "tile"} if request.tiles else {})
                (_save_exr if _is_exr(path) else save_png)(partial[name], pixels, own)
        for sidecar in sidecars:
            # Unreal reads `bpp`. Other exporters write `bbp`, so some tools look for that.
            size = {"width": first.shape[1], "height": first.shape[0]}
            save_json(partial[sidecar], size | {"bpp": 16, "bbp": 16})
        if request.tiles:
            by_name = {name.name: tile for name, tile in tiles.items()}
            description["tiles"] = described_tiles(by_name, "file", world.radius_km)
        save_json(partial[paths[-1]], description)
    return paths


def _is_raw(path: Path) -> bool:
    return path.suffix.lower() in (".r16", ".raw")


def _is_exr(path: Path) -> bool:
    return path.suffix.lower() == ".exr"


def _is_south_first(request: Heightmap) -> bool:
    return _is_raw(request.path) and request.conventions.raw_south_first


def _described(world: Dataset, request: Heightmap, tile: Frame, greys: Greys) -> Description:
    in_metres = {"unit": "m", "min_m": greys.min_m, "max_m": greys.max_m}
    return {
        **described(world, request),
        **described_frame(tile, world.radius_km),
        "first_row": "south" if _is_south_first(request) else "north",
        **(in_metres if _is_exr(request.path) else greys.described()),
        **({"byte_order": "little-endian"} if _is_raw(request.path) else {}),
        **_settings(request.preset, tile, greys, world.radius_km),
    }


def _save_exr(path: Path, metres: Array, description: Description) -> None:
    """The same floats in red, green and blue, which is what Terrain3D takes."""
    import OpenEXR

    header = {"compression": OpenEXR.ZIP_COMPRESSION, DESCRIPTION_KEY: json.dumps(description)}
    channels = dict.fromkeys("RGB", np.ascontiguousarray(metres, np.float32))
    try:
        OpenEXR.File(header, channels).write(str(path))
    except RuntimeError as error:  # how the library reports a full disk
        raise OSError(str(error)) from error


def _settings(preset: str | None, tile: Frame, greys: Greys, radius_km: float) -> Description:
    """What to type into the tool's import dialog, for ground as near its true size as it takes."""
    (across, down), (rows, columns) = pixel_size_m(tile, radius_km), tile.shape
    span = round(greys.max_m - greys.min_m, 6)
    if preset == "unreal":
        # In cm. Grey 32768 lies at the landscape's own Z, and a grey is 1/128 of its Z scale.
        step = 100 * span / greys.white
        heights = {"scale_z": 128 * step, "location_z": (32768 - greys.sea_grey) * step}
        heights = {name: round(value, 4) for name, value in heights.items()}
        return {preset: {"scale_x": across * 100, "scale_y": down * 100, **heights}}
    if preset == "unity":
        size = {"x": across * (columns - 1), "y": span, "z": down * (rows - 1)}
        unit = _round_up(max(1, *(size[axis] / most for axis, most in _UNITY_SIZE.items())))
        settings = {
            "resolution": columns,
            "terrain_size": {axis: metres / unit for axis, metres in size.items()},
            "position_y": greys.min_m / unit,
            "flip_vertically": False,
        }
    elif preset == "godot":
        least, most = _TERRAIN3D_SPACING
        unit = _round_up(max(across / most, 1)) if across >= least else across / least
        settings = {
            "r16_size": [columns, rows],
            "r16_range": [greys.min_m / unit, greys.max_m / unit],
            "exr_import_scale": 1 / unit,
            "vertex_spacing": across / unit,
        }
    else:
        return {}
    return {preset: settings | {"metres_per_unit": unit}}


def _round_up(scale: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10(scale))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= scale)
