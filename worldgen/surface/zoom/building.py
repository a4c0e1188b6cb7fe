"""Working out one tile from those of the level above."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from worldgen.compute.arrays import Array, Indices, Points
from worldgen.surface.zoom import cover, hills, tributaries
from worldgen.surface.zoom import reaches as reach
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.layers import ACTUAL, COVER, MARGIN, REFERENCE, Cover, Layers
from worldgen.surface.zoom.means import debt_at, repaid
from worldgen.surface.zoom.noise import Scale
from worldgen.surface.zoom.site import Site
from worldgen.surface.zoom.stencil import put_columns
from worldgen.surface.zoom.structure import structure_of
from worldgen.surface.zoom.surface import RIVER_CELLS, river_width_m
from worldgen.surface.zoom.tiles import HALO, Tile, Tiles, with_margin
from worldgen.surface.zoom.traits import Traits
from worldgen.surface.zoom.valleys import carve

_FINEST_STREAM_CELL_M = 12.0  # narrower cells start no streams: creep fills such rills
# Of the open sea: a bed under water, and none of the other layers.
_SEA_FLOOR = np.array([[[-100 * (name == "bed")]] for name in Layers._fields], np.float32)
_Part = tuple[Indices | slice, Site]  # some of a block's cells, and their site


def build(tiles: Tiles, core: Block) -> Tile:
    scale = tiles.planet.scale._replace(cell_m=tiles.cell_m(core.side))
    return (_first if core.side == tiles.resolution else _finer)(tiles, core, scale)


def _first(tiles: Tiles, core: Block, scale: Scale) -> Tile:
    block, planet = core.grown(MARGIN + 1), tiles.planet
    parts = [
        (
            on,
            hills.first_layers(site, REFERENCE),
            hills.first_layers(site, ACTUAL),
            cover.first_cover(site),
            site.traits,
        )
        for on, site in _sites(tiles, core, block, block.centres(), core.side)
    ]
    *stacks, traits = _joined(parts)
    reaches = planet.reaches.compress(core.holds(planet.starts), 0)
    grounds = Layers(*stacks[REFERENCE]), Layers(*stacks[ACTUAL])
    tributaries.settle(reaches, block, grounds, Traits(*traits), scale.cell_m)
    rivers = _rivers(core, planet.rivers, reaches[:0], scale)
    return Tile(_kept(stacks, core, block), reaches, rivers, reach.starts_of(reaches))


def _finer(tiles: Tiles, core: Block, scale: Scale) -> Tile:
    starts_streams = scale.cell_m > _FINEST_STREAM_CELL_M
    block = core.grown(HALO if starts_streams else MARGIN + 1)
    points, parts, old = block.centres(), [], list[reach.Reaches]()
    sites = list(_sites(tiles, core, block, points, core.side // 2))
    if all(site.is_open_sea.all() and not len(tiles.reaches_at(site)) for _, site in sites):
        return _open_sea(tiles, core, block, sites)
    for on, site in sites:
        reaches = tiles.reaches_at(site)
        texture, covered, layers = hills.texture_of(site), tiles.cover_at(site), []
        structure = structure_of(site)
        # The first debts tell of valleys that are far too wide, so they are not passed on.
        debt = debt_at(tiles, site) if core.side > 4 * tiles.resolution else None
        for ground in (REFERENCE, ACTUAL) if starts_streams else (ACTUAL,):
            above, rise = tiles.layers_at(site, ground)
            valleys = carve(site.bins, reaches, above, ground, site.scale, False)
            if ground == ACTUAL and debt:
                above, valleys = repaid(site, debt, above, valleys)
            layers.append(hills.next_layers(site, above, rise, valleys, texture, structure, ground))
            if len(layers) == 1:  # the actual floors' widths must not steer new streams
                nearest = np.where(valleys.nearest < 0, -1, valleys.nearest + sum(map(len, old)))
                streams = nearest.astype(np.float32), valleys.distance_m
                others = *site.strike, texture.form, site.divide_m, *streams
        covered = cover.next_cover(site, covered, valleys, reaches, texture, structure)
        parts.append((on, layers[0], layers[-1], covered, site.traits, others))
        old.append(reaches)
        if site.face == core.face:
            own = reaches

    *stacks, rows, rest = _joined(parts)
    grounds, traits = (Layers(*stacks[REFERENCE]), Layers(*stacks[ACTUAL])), Traits(*rows)
    cover.spread(Cover(*stacks[COVER]), grounds[ACTUAL], traits, block.shape[1], scale.cell_m)
    reaches = reach.refined(own, scale)
    reaches = reaches.compress(core.holds(reach.nodes(reaches, reach.START)), 0)
    if starts_streams:
        strike, (form, divide_m, nearest, distance_m) = np.stack(rest[:3]), rest[3:]
        found = tributaries.Cells(
            block, points, grounds, traits, strike, form, divide_m, nearest.astype(int), distance_m
        )
        born = tributaries.start_streams(found, core, np.concatenate(old), scale)
        reaches = np.concatenate([reaches, reach.refined(born, scale)])
    tributaries.settle(reaches, block, grounds, traits, scale.cell_m)

    rivers = np.concatenate([tile.rivers for tile in tiles.covering([core.halved()]).values()])
    cells_wide = river_width_m(own[:, reach.DISCHARGE]) / scale.cell_m
    newly_wide = own[(cells_wide > RIVER_CELLS) & (cells_wide <= 2 * RIVER_CELLS)]
    rivers = _rivers(core, newly_wide, rivers, scale)
    return Tile(_kept(stacks, core, block), reaches, rivers, reach.starts_of(reaches))


def _open_sea(tiles: Tiles, core: Block, block: Block, sites: list[_Part]) -> Tile:
    """Only the depth shows here, and no land is near enough to feel the rest."""
    parts = []
    for on, site in sites:
        depth = cover.next_depth(tiles.depth_at(site), hills.bumps_of(site), site.scale.cell_m / 2)
        parts.append((on, cover.bare(depth, np.ones_like(depth))))
    (covered,), none = _kept(_joined(parts), core, block), tiles.planet.reaches[:0]
    grounds = np.broadcast_to(_SEA_FLOOR, (len(_SEA_FLOOR), *covered.shape[1:]))
    return Tile([grounds, grounds, covered], none, none, reach.starts_of(none))


def _sites(tiles: Tiles, core: Block, block: Block, points: Points, side: int) -> Iterator[_Part]:
    """For each face that a block's cells are on: which they are, and their site at a level."""
    zoom, (y, x) = side / block.side, block.lines()
    if block.on_face() == block:
        cells = np.stack(np.broadcast_arrays((y + 0.5) * zoom - 0.5, (x + 0.5) * zoom - 0.5))
        yield slice(None), Site(tiles.planet, points, block.face, side, cells.reshape(2, -1), core)
        return
    faces, y, x = block.folded_cells()
    cells = (np.stack([y, x]) + 0.5) * zoom - 0.5
    for face in np.flatnonzero(np.bincount(faces)).tolist():
        on = np.flatnonzero(faces == face)
        yield on, Site(tiles.planet, points.take(on, 1), face, side, cells.take(on, 1), core)


def _joined(parts: Sequence[tuple[Any, ...]]) -> list[Sequence[Array]]:
    """Groups of arrays for all of a block's cells. A part is some cells, and then their groups."""
    cells, *groups = zip(*parts, strict=True)
    if len(parts) == 1:
        return [group[0] for group in groups]
    joined = [np.empty((len(group[0]), sum(map(len, cells))), np.float32) for group in groups]
    for whole, group in zip(joined, groups, strict=True):
        for on, rows in zip(cells, group, strict=True):
            put_columns(whole, on, rows)
    return [list(whole) for whole in joined]


def _kept(stacks: list[Sequence[Array]], core: Block, block: Block) -> list[Array]:
    kept = with_margin(core).slices(block)
    return [
        np.stack([layer.reshape(block.shape)[kept] for layer in stack], dtype=np.float32)
        for stack in stacks
    ]


def _rivers(core: Block, new: reach.Reaches, old: reach.Reaches, scale: Scale) -> reach.Reaches:
    """Those that come near a tile, of the wide rivers and of reaches that are now wide enough."""
    if not len(old) + len(new):
        return old
    rivers = np.concatenate([old, reach.refined(new, scale._replace(cell_m=scale.cell_m / 4))])
    points, starts = core.centres(), reach.nodes(rivers, reach.START).T
    outside = np.maximum(points.min(axis=1) - starts, starts - points.max(axis=1)).max(axis=1)
    margin_m = 4 * scale.cell_m + 1.5 * river_width_m(rivers[:, reach.DISCHARGE])
    return np.unique(rivers[outside * scale.radius_m <= margin_m], axis=0)
