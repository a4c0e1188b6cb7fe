"""A folder of maps for a material: colour, normals, roughness, water and biome weights."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.core.fields import FIELDS
from worldgen.export.framing import frame_for
from worldgen.export.output import check_room, described, save_json, save_png, writing
from worldgen.export.presets import PLAIN, PRESETS
from worldgen.export.request import Request
from worldgen.export.scale import exaggeration_for
from worldgen.export.surface import SurfaceMaps, as_bytes, colour_source, painter
from worldgen.world import World
from worldgen.zoom.frames import Frame

_MAPS = {
    "colour": "sRGB, unlit",
    "normal": "linear, in tangent space; red points to the image's right",
    "roughness": "linear; black is a mirror",
    "water": "white on seas and lakes",
}


def export(world: World, request: Request) -> list[Path]:
    frame = frame_for(world, request)
    check_room(frame.rows * frame.columns * 48)
    colours = painter(world, request, frame.pixel)
    green = request.normal_green or PRESETS.get(request.preset or "", PLAIN).normal_green
    exaggeration = exaggeration_for(request, request.size_km)
    biomes = [f"biome_{name}" for name in FIELDS["biome"].classes]
    maps = _MAPS | dict.fromkeys(biomes, "linear; the biomes' weights sum to 255")
    description = {
        **described(world, request),
        **frame.described(world.radius_km),
        **colour_source(request),
        "normal_green": green,
        "exaggeration": exaggeration,
        "files": {f"{name}.png": meaning for name, meaning in maps.items()},
    }

    def images() -> Iterator[Array]:
        yield colours(frame)
        surface = SurfaceMaps(world, frame, request)
        yield surface.normals(exaggeration, green)
        yield surface.roughness()
        yield as_bytes(surface.water)
        yield from _biome_weights(world, frame, surface.ground)

    paths = [request.path / name for name in (*description["files"], "textures.json")]
    with writing(request, paths) as partial:
        for path, image in zip(paths[:-1], images(), strict=True):
            save_png(partial[path], image)
        save_json(partial[paths[-1]], description)
    return paths


def _biome_weights(world: World, frame: Frame, ground: Array) -> Iterator[Array]:
    """Biomes blend into each other over a cell, and end sharply at the ground's own coast."""
    biome, land = world["biome"], world["elevation"] > 0
    land_share = frame.sample(land.astype(np.float32))
    dry = (ground > 0) & (land_share > 0)
    # Differences of rounded running totals add up exactly, where rounded weights would not.
    before = np.zeros(frame.shape, np.uint8)
    for index in range(len(FIELDS["biome"].classes)):
        total = before
        if (biome == index).any():
            so_far = frame.sample((land & (biome <= index)).astype(np.float32))
            share = np.divide(so_far, land_share, out=np.ones_like(so_far), where=dry)
            total = np.maximum(as_bytes(np.minimum(share, 1)), before)
        yield total - before
        before = total
