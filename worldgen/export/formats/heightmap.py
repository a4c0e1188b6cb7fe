"""Heights as a grey PNG, RAW or OpenEXR, in one piece or in tiles."""

import json
from collections.abc import Callable
from math import floor, log10
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.progress import in_turn
from worldgen.dataset import Dataset
from worldgen.export.framing import frame_for, listed, tiles_of
from worldgen.export.greys import Greys, greys_for
from worldgen.export.output import Description, check_room, described, save_json, save_png, writing
from worldgen.export.request import Request
from worldgen.imports.formats.description import DESCRIPTION_KEY, description_file
from worldgen.imports.heightmap.cells import land_record
from worldgen.raster.frames import Frame, Images, MapFrame
from worldgen.surface.closeup import Closeup
from worldgen.surface.heights import GridHeights

_UNITY_SIZE = {"x": 100_000, "y": 10_000, "z": 100_000}  # the most that its inspector takes
_TERRAIN3D_SPACING = (0.25, 100)


def export(world: Dataset, request: Request) -> list[Path]:
    path, frame, elevation = request.path, frame_for(world, request), request.elevation(world)
    greys = greys_for(elevation, request.preset, request.detail)
    tiles = {path.with_stem(path.stem + end): t for end, t in tiles_of(frame, request).items()}
    tile = next(iter(tiles.values()))
    rows, columns = tile.shape
    check_room(rows * columns * (8 if request.detail else 28))
    suffix = path.suffix.lower()
    is_raw, is_exr = suffix in (".r16", ".raw"), suffix == ".exr"
    south_first = is_raw and request.conventions.raw_south_first
    in_metres = {"unit": "m", "min_m": greys.min_m, "max_m": greys.max_m}
    description = {
        **described(world, request),
        **tile.described(world.radius_km),
        "first_row": "south" if south_first else "north",
        **(in_metres if is_exr else greys.described()),
        **({"byte_order": "little-endian"} if is_raw else {}),
        **_settings(request.preset, tile, greys, world.radius_km),
    }
    # Unreal learns a RAW file's size from a file of the same stem.
    needs_sidecars = is_raw and request.preset == "unreal"
    sidecars = [name.with_suffix(".json") for name in tiles if needs_sidecars]
    draw = _drawer(world, request, frame, np.asarray if is_exr else greys.of)
    paths = [*tiles, *sidecars, description_file(path)]
    with writing(paths) as partial:

        def write(name: Path) -> None:
            pixels = draw(tiles[name])[:: -1 if south_first else 1]
            if not (request.tiles or request.size_km):
                description.update(land_record(elevation, pixels))
            if is_raw:
                partial[name].write_bytes(pixels.astype("<u2").data)
            else:
                as_tile = {"coverage": "tile"} if request.tiles else {}
                (_save_exr if is_exr else save_png)(partial[name], pixels, description | as_tile)

        in_turn(write, list(tiles))
        for sidecar in sidecars:
            save_json(partial[sidecar], {"width": columns, "height": rows, "bbp": 16})
        by_name = {name.name: tile for name, tile in tiles.items()}
        listing = {"tiles": listed(by_name, "file", world.radius_km)} if request.tiles else {}
        save_json(partial[paths[-1]], description | listing)
    return paths


def _drawer(
    world: Dataset, request: Request, frame: MapFrame, encode: Callable[[Array], Array]
) -> Callable[[Frame], Array]:
    """A function that gives the encoded heights of the frame, or of any of its tiles."""
    if not request.detail:
        ground = GridHeights(world, frame, ice=request.ice)
        return lambda tile: encode(ground.heights(tile))
    pixel_m = frame.pixel_m(world.radius_km)

    def block(points: Array) -> Images:
        heights = Closeup(world, points, pixel_m).heights(ice=request.ice, water=False)
        return {"height": encode(heights)}

    return lambda tile: tile.in_blocks(block)["height"]


def _save_exr(path: Path, metres: Array, description: Description) -> None:
    """The same floats in red, green and blue, which is what Terrain3D takes."""
    import OpenEXR

    header = {"compression": OpenEXR.ZIP_COMPRESSION, DESCRIPTION_KEY: json.dumps(description)}
    channels = dict.fromkeys("RGB", np.ascontiguousarray(metres, np.float32))
    try:
        OpenEXR.File(header, channels).write(str(path))
    except RuntimeError as error:  # how the library reports a full disk
        raise OSError(str(error)) from error


def _settings(preset: str | None, tile: MapFrame, greys: Greys, radius_km: float) -> Description:
    """What to type into the tool's import dialog, for ground as near its true size as it takes."""
    (across, down), (rows, columns) = tile.pixel_size_m(radius_km), tile.shape
    span = round(greys.max_m - greys.min_m, 6)
    if preset == "unreal":
        scale_z = round(-2 * greys.min_m * 100 / 512, 6)
        return {preset: {"scale_x": across * 100, "scale_y": down * 100, "scale_z": scale_z}}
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
