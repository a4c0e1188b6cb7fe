"""Heights as a grey PNG, RAW or OpenEXR, in one piece or in tiles."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.progress import in_turn
from worldgen.export.framing import frame_for
from worldgen.export.greys import Greys, greys_for
from worldgen.export.output import Description, check_room, described, save_json, save_png, writing
from worldgen.export.presets import PLAIN, PRESETS
from worldgen.export.request import Request
from worldgen.imports.formats.description import DESCRIPTION_KEY, description_file
from worldgen.imports.heightmap.cells import land_record
from worldgen.world import World
from worldgen.zoom.frames import Frame, Images, MapFrame
from worldgen.zoom.ground import zoom_of
from worldgen.zoom.heights import GridHeights


def export(world: World, request: Request) -> list[Path]:
    path = request.path
    frame, greys = frame_for(world, request), greys_for(world, request)
    tiles = _tiles(frame, path, request.tiles) if request.tiles else {path: frame}
    tile = next(iter(tiles.values()))
    check_room(tile.shape[0] * tile.shape[1] * (8 if request.detail else 28))
    suffix = path.suffix.lower()
    is_raw, is_exr = suffix in (".r16", ".raw"), suffix == ".exr"
    south_first = is_raw and PRESETS.get(request.preset or "", PLAIN).raw_south_first
    in_metres = {"unit": "m", "min_m": greys.min_m, "max_m": greys.max_m}
    description = {
        **described(world, request),
        **tile.described(world.radius_km),
        "first_row": "south" if south_first else "north",
        **(in_metres if is_exr else greys.described()),
        **({"byte_order": "little-endian"} if is_raw else {}),
        **_settings(request.preset, tile, greys, world.radius_km),
    }
    draw = _drawer(world, request, frame, np.asarray if is_exr else greys.of)
    paths = [*tiles, description_file(path)]
    with writing(request, paths) as partial:

        def write(name: Path) -> None:
            pixels = draw(tiles[name])[:: -1 if south_first else 1]
            if not (request.tiles or request.size_km):
                description.update(land_record(world["elevation"], pixels))
            if is_raw:
                partial[name].write_bytes(pixels.astype("<u2").data)
            else:
                as_tile = {"coverage": "tile"} if request.tiles else {}
                (_save_exr if is_exr else save_png)(partial[name], pixels, description | as_tile)

        in_turn(write, list(tiles))
        listing = {"tiles": _listed(tiles, world.radius_km)} if request.tiles else {}
        save_json(partial[paths[-1]], description | listing)
    return paths


def _drawer(
    world: World, request: Request, frame: MapFrame, encode: Callable[[Array], Array]
) -> Callable[[Frame], Array]:
    """A function that gives the encoded heights of the frame, or of any of its tiles."""
    if not request.detail:
        ground = GridHeights(world, frame)
        return lambda tile: encode(ground.heights(tile))
    zoom, pixel_m = zoom_of(world), frame.pixel_m(world.radius_km)

    def block(points: Array) -> Images:
        return {"height": encode(zoom.surface(points, pixel_m).height)}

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


def _tiles(frame: MapFrame, path: Path, rows: int) -> dict[Path, MapFrame]:
    step = frame.steps[0] // rows
    return {
        path.with_stem(f"{path.stem}_x{column}_y{row}"): frame.tile(row, column, step + 1)
        for row in range(rows)
        for column in range(frame.steps[1] // step)
    }


def _listed(tiles: Mapping[Path, MapFrame], radius_km: float) -> list[Description]:
    """Each tile's file, and how far its north-west corner lies from that of the whole."""
    return [
        {
            "file": path.name,
            "east_m": tile.shown[1][0] * tile.pixel_size_m(radius_km)[0],
            "south_m": tile.shown[0][0] * tile.pixel_size_m(radius_km)[1],
        }
        for path, tile in tiles.items()
    ]


def _settings(preset: str | None, tile: MapFrame, greys: Greys, radius_km: float) -> Description:
    """What to type into the tool's import dialog, for ground at its true size."""
    (across, down), (rows, columns) = tile.pixel_size_m(radius_km), tile.shape
    span = round(greys.max_m - greys.min_m, 6)
    settings = {
        "unreal": {
            "scale_x": across * 100,
            "scale_y": down * 100,
            "scale_z": round(-2 * greys.min_m * 100 / 512, 6),
        },
        "unity": {
            "resolution": columns,
            "terrain_size": {"x": across * (columns - 1), "y": span, "z": down * (rows - 1)},
            "position_y": greys.min_m,
            "flip_vertically": False,
        },
        "godot": {
            "r16_size": [columns, rows],
            "r16_range": [greys.min_m, greys.max_m],
            "vertex_spacing": across,
        },
    }
    return {preset: settings[preset]} if preset in settings else {}
