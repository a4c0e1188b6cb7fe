"""Heights as a grey PNG or as RAW, in one piece or in tiles."""

from collections.abc import Callable, Mapping
from pathlib import Path

from worldgen.compute.arrays import Array
from worldgen.compute.progress import in_turn
from worldgen.export.framing import frame_for
from worldgen.export.greys import Greys, greys_for
from worldgen.export.output import Description, check_room, described, save_json, save_png, writing
from worldgen.export.presets import PLAIN, PRESETS
from worldgen.export.request import Request
from worldgen.imports.heightmap.images import description_file
from worldgen.world import World
from worldgen.zoom.frames import Frame, Images, MapFrame
from worldgen.zoom.ground import zoom_of
from worldgen.zoom.heights import GridHeights


def export(world: World, request: Request) -> list[Path]:
    path = request.path
    frame, greys = frame_for(world, request), greys_for(world, request)
    tiles = _tiles(frame, path, request.tiles) if request.tiles else {path: frame}
    tile = next(iter(tiles.values()))
    check_room(tile.shape[0] * tile.shape[1] * (6 if request.detail else 28))
    is_raw = path.suffix.lower() != ".png"
    south_first = is_raw and PRESETS.get(request.preset or "", PLAIN).raw_south_first
    description = {
        **described(world, request),
        **tile.described(world.radius_km),
        "first_row": "south" if south_first else "north",
        **greys.described(),
        **({"byte_order": "little-endian"} if is_raw else {}),
        **_settings(request.preset, tile, greys, world.radius_km),
    }
    paths, draw = [*tiles, description_file(path)], _drawer(world, request, frame, greys)
    with writing(request, paths) as partial:

        def write(name: Path) -> None:
            pixels = draw(tiles[name])
            if is_raw:
                partial[name].write_bytes(pixels[:: -1 if south_first else 1].astype("<u2").data)
            else:
                as_tile = {"coverage": "tile"} if request.tiles else {}
                save_png(partial[name], pixels, description | as_tile)

        in_turn(write, list(tiles))
        listing = {"tiles": _listed(tiles, world.radius_km)} if request.tiles else {}
        save_json(partial[paths[-1]], description | listing)
    return paths


def _drawer(
    world: World, request: Request, frame: MapFrame, greys: Greys
) -> Callable[[Frame], Array]:
    """A function that gives the greys of the frame, or of any of its tiles."""
    if not request.detail:
        ground = GridHeights(world, frame)
        return lambda tile: greys.of(ground.heights(tile))
    zoom, pixel_m = zoom_of(world), frame.pixel_m(world.radius_km)

    def block(points: Array) -> Images:
        return {"height": greys.of(zoom.surface(points, pixel_m).height)}

    return lambda tile: tile.in_blocks(block)["height"]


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
