"""A folder of maps for a material: colour, normals, roughness, water, splats, biomes and flows."""

from pathlib import Path

import numpy as np

from worldgen.compute.progress import in_turn
from worldgen.compute.sharing import sharing
from worldgen.core.fields.water import BIOME
from worldgen.core.files import discard
from worldgen.dataset import Dataset
from worldgen.export import maps
from worldgen.export.flows import FLOWS, flow_maps, full_speed
from worldgen.export.formats import Textures
from worldgen.export.framing import described_frame, described_tiles, export_surface, tiles_for
from worldgen.export.greys import HeightScale, set_aside, taken_back
from worldgen.export.output import check_room, described, save_json, save_png, writing

_BYTES_PER_PIXEL = 48
_FLOW = "linear; (red or green - 128) / 127 and blue / 255 are shares of full_speed_m_s"
_MEANINGS = {
    "colour": "sRGB, unlit",
    "normal": "linear, in tangent space; red points to the image's right",
    "roughness": "linear; black is a mirror",
    "water": "white on seas and lakes",
    **dict.fromkeys(maps.SPLATS, "linear; the splats sum to 255"),
    **{f"biome_{kind}": "linear; the biomes' weights sum to 255" for kind in BIOME.classes},
    "river": "white on rivers",
    "water_height": "the water's surface, or dry ground; 16 bits on the scale in water_height",
    **dict.fromkeys(FLOWS, _FLOW),
}


def export(world: Dataset, request: Textures) -> list[Path]:
    tiles = tiles_for(world, request)
    first = next(iter(tiles.values()))
    check_room(first.shape[0] * first.shape[1] * _BYTES_PER_PIXEL)
    surface = export_surface(world, request, first.pixel, smooth=not first.wraps)
    exaggeration, scale = request.exaggeration_for(request.size_km), HeightScale(world, request)
    green = request.normal_green or request.conventions.normal_green
    with sharing():
        drawers = [
            maps.colour(surface, request),
            maps.normals(surface, exaggeration, ice=request.ice, green=green),
            maps.roughness(request.month),
            maps.waters(surface, request),
            maps.splats(surface, request.month),
            maps.biomes,
            lambda _, patch: {"water_height": scale.ground_and_water(patch)[1]},
            flow_maps(world, request.month, green),
        ]
    files = {end: {stem: request.path / f"{stem}{end}.png" for stem in _MEANINGS} for end in tiles}
    paths = [
        *(path for each in files.values() for path in each.values()),
        request.path / "textures.json",
    ]
    absent = set(maps.SPLATS)  # from every tile
    with writing(paths) as partial:

        def write(end: str) -> None:
            images = maps.draw_maps(surface, tiles[end], drawers)
            absent.difference_update([stem for stem in maps.SPLATS if images[stem].any()])
            for stem, path in files[end].items():
                image = images.pop(stem) if stem in images else np.zeros(first.shape, np.uint8)
                (set_aside if stem == "water_height" else save_png)(partial[path], image)

        in_turn(write, list(tiles))
        greys = scale.greys()
        for path in (partial[each["water_height"]] for each in files.values()):
            save_png(path, greys.of(taken_back(path, first)))
        description = {
            **described(world, request),
            **described_frame(first, world.radius_km),
            **maps.colour_source(request),
            "normal_green": green,
            "exaggeration": exaggeration,
            "water_height": greys.described(),
            "full_speed_m_s": {name: full_speed(world, name) for name in FLOWS},
            "files": {
                f"{stem}.png": meaning for stem, meaning in _MEANINGS.items() if stem not in absent
            },
        }
        if request.tiles:
            description["tiles"] = described_tiles(tiles, "suffix", world.radius_km)
        save_json(partial[paths[-1]], description)
    blank = {each[stem] for each in files.values() for stem in absent}
    discard(blank)
    return [path for path in paths if path not in blank]
