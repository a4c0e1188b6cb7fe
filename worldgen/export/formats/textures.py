"""A folder of maps for a material: colour, normals, roughness, water, biomes and flows."""

from itertools import chain
from pathlib import Path

from worldgen.compute.progress import in_turn
from worldgen.core.fields.water import BIOME
from worldgen.dataset import Dataset
from worldgen.export.detail import detailed_maps
from worldgen.export.flows import FLOWS, flow_map, full_speed
from worldgen.export.framing import frame_for, listed, tiles_of
from worldgen.export.greys import greys_for
from worldgen.export.output import check_room, described, save_json, save_png, writing
from worldgen.export.request import Request
from worldgen.export.scale import exaggeration_for
from worldgen.export.surface import colour_source, grid_maps, layer_for
from worldgen.render.sampling.sharing import sharing

_MAPS = {
    "colour": "sRGB, unlit",
    "normal": "linear, in tangent space; red points to the image's right",
    "roughness": "linear; black is a mirror",
    "water": "white on seas and lakes",
    "biomes": "linear; the biomes' weights sum to 255",
    "river": "white on rivers",
    "water_height": "the water's surface, or dry ground; 16 bits on the scale in water_height",
}
_FLOW = "linear; (red or green - 128) / 127 and blue / 255 are shares of full_speed_m_s"


def export(world: Dataset, request: Request) -> list[Path]:
    tiles = tiles_of(frame_for(world, request), request)
    first = next(iter(tiles.values()))
    check_room(first.shape[0] * first.shape[1] * (18 if request.detail else 48))
    exaggeration = exaggeration_for(request, request.size_km)
    greys = greys_for(request.elevation(world), request.preset, request.detail)
    meanings = {stem: meaning for name, meaning in _MAPS.items() for stem in _stems(name)}
    meanings |= dict.fromkeys(FLOWS, _FLOW)
    description = {
        **described(world, request),
        **first.described(world.radius_km),
        **colour_source(request),
        "normal_green": request.green,
        "exaggeration": exaggeration,
        "water_height": greys.described(),
        "full_speed_m_s": {name: full_speed(world, name) for name in FLOWS},
        "files": {f"{stem}.png": meaning for stem, meaning in meanings.items()},
    }
    if request.tiles:
        description["tiles"] = listed(tiles, "suffix", world.radius_km)
    files = {end: [request.path / f"{stem}{end}.png" for stem in meanings] for end in tiles}
    paths = [*chain(*files.values()), request.path / "textures.json"]
    surface_maps = detailed_maps if request.detail else grid_maps

    def write(end: str) -> None:
        maps = surface_maps(world, tiles[end], request, exaggeration, list(_MAPS))
        flows = (flow_map(world, tiles[end], request, name) for name in FLOWS)
        for path, image in zip(files[end], chain(maps, flows), strict=True):
            save_png(partial[path], image)

    with sharing():
        layer_for(world, request, first.pixel)  # a wrong layer is refused before a folder is made
        with writing(paths) as partial:
            in_turn(write, list(tiles))
            save_json(partial[paths[-1]], description)
    return paths


def _stems(name: str) -> list[str]:
    return [f"biome_{kind}" for kind in BIOME.classes] if name == "biomes" else [name]
