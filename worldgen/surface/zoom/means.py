"""Keeping the mean height of each of the world's cells.

Valleys and plains take more from one cell than from another. So at each of the first levels a cell
is sampled when it is first needed, and what it lacks is added to its hills.
"""

import numpy as np

from worldgen.compute.arrays import Array, Indices
from worldgen.compute.curves import smoothstep
from worldgen.surface.zoom.blocks import Block
from worldgen.surface.zoom.debt import Debt, hills
from worldgen.surface.zoom.layers import ACTUAL, MARGIN, Layers
from worldgen.surface.zoom.sampling import sample
from worldgen.surface.zoom.site import Site
from worldgen.surface.zoom.stencil import interpolate
from worldgen.surface.zoom.tiles import Tiles, cores_of
from worldgen.surface.zoom.valleys import MEAN_LIFT, Valleys

# For a level with so many cells along one of the world's, the samples along that. Finer levels
# move a mean little.
_SAMPLES = {2: 4, 4: 8, 8: 10, 16: 12, 32: 12}
_BLEND = 0.3, 0.7  # two cells' debts are blended over this part of the way between their centres


def debt_at(tiles: Tiles, site: Site) -> Debt | None:
    side, window, grid, means = site.block.side, site.window, tiles.planet.grid, tiles.planet.mean
    if (span := side // tiles.resolution) not in _SAMPLES:
        return None
    cells = window.cells[(window.cells >= 0) & (means.take(window.cells) > 0)]
    if not cells.size:
        return None
    # Threads may fill in one cell together, but with the same values. Its hills are never 0.
    if (debts := tiles.debts.get(side)) is None:
        debts = tiles.debts.setdefault(side, np.zeros((2, grid.size), np.float32))
    while (cells := cells[debts[1, cells] == 0]).size:
        face, y, x = map(int, np.unravel_index(cells[0], grid.shape))
        (core,) = cores_of(Block(side, face, span * y, span * y + 1, span * x, span * x + 1))
        y0, y1, x0, x1 = (line // span for line in core[2:])
        held = grid.ringed_indices[face, y0 + 1 : y1 + 1, x0 + 1 : x1 + 1].ravel()
        # The last level's tiles hold few cells, which need no other tile.
        held = held[means.take(held) > 0] if span == max(_SAMPLES) else np.intersect1d(held, cells)
        mean, usual = _measured(tiles, core, np.stack(np.unravel_index(held, grid.shape)[1:]))
        debts[0, held] = means.take(held) - mean
        debts[1, held] = usual + 1e-3
    down, right = (smoothstep(share, *_BLEND) for share in window.stencil[1:3])
    return Debt(
        *interpolate(window.around(debts), window.stencil._replace(down=down, right=right), False)
    )


def _measured(tiles: Tiles, core: Block, world_cells: Indices) -> list[Array]:
    """The mean height and `hills` of some cells in a tile, at `(2, cells)` rows and columns."""
    span = core.side // tiles.resolution
    count = _SAMPLES[span]
    inner = (np.indices((count, count)).reshape(2, 1, -1) + 0.5) / count
    cells = (span * (world_cells[..., None] + inner) - 0.5).reshape(2, -1)
    # At the last level, building the tiles around would cost much and change little.
    if is_alone := span == max(_SAMPLES):
        top, bottom, left, right = core.grown(-MARGIN)[2:]
        cells = cells.clip([[top], [left]], [[bottom - 1], [right - 1]])
    site = Site(tiles.planet, core.points_at(cells), core.face, core.side, cells, core)
    reaches = tiles.covering([core])[core].reaches if is_alone else tiles.reaches_at(site)
    (layers, rise), cover, pixel_m = (
        tiles.layers_at(site, ACTUAL),
        tiles.cover_at(site),
        site.scale.cell_m / 2,
    )
    height = sample(site, layers, rise, cover, reaches, reaches[:0], pixel_m, None).water_level
    return [
        values.reshape(-1, count**2).mean(axis=1)
        for values in (height, hills(site, height, layers.relief))
    ]


def repaid(site: Site, debt: Debt, above: Layers, valleys: Valleys) -> tuple[Layers, Valleys]:
    """A lower bed would leave its streams on ridges, so an excess comes out of the relief."""
    owed = debt.repayment(site, valleys.bed + above.relief - MEAN_LIFT * above.lift, above.relief)
    kept = 1 + (owed / (above.relief + 1e-3)).clip(-0.5, 0)
    above = above._replace(relief=above.relief * kept, reserve=above.reserve * kept)
    return above, valleys._replace(bed=valleys.bed + owed.clip(0))
