"""Each pixel's paint. Where a colour lies can change what it means."""

from collections.abc import Container, Iterable

import numpy as np
from scipy import ndimage

from worldgen.compute.arrays import Mask, Raster
from worldgen.imports.sketch.colours import Colours
from worldgen.imports.sketch.hues import NEUTRAL, WATERY, Hue
from worldgen.imports.sketch.outlines import enclosed_land
from worldgen.imports.sketch.palette import CLEAR, distance
from worldgen.imports.sketch.rivers import rivers_among
from worldgen.imports.sketch.shapes import LINE, PEN, broad, filled_in, near, regions, share_in
from worldgen.terrain.drawn.paint import Drawn

_LETTERING = 0.05  # a black or white with more of the land than this is land, however thin
_CLEAN = 0.8  # share of the pixels that have just their colour
_FAINT = 40  # levels of 255
_WIDEST_BORDER = 0.7 * PEN  # half width


def paint_of(meaning: str) -> Drawn:
    """Rivers and ink have no paint of their own."""
    return Drawn.__members__.get(meaning.upper(), Drawn.CLEAR)


class Painting:
    """`paints` has a `Drawn` for each pixel, and `rivers` marks the pixels of rivers."""

    def __init__(self, colours: Colours, meanings: dict[int, str], *, wraps: bool) -> None:
        self._colours, self.meanings = colours, dict(meanings)
        self._is_edit = meanings.get(CLEAR) == "clear"
        self._seas = [label for label in colours.fills if meanings[label] == "sea"]
        # A colour whose meaning the user has stated keeps it everywhere.
        self._guessed = [k for k in colours.fills if k not in colours.stated and k != CLEAR]
        paints = self._land_and_sea(wraps=wraps)
        ranges = self._lines("mountains") | (paints == Drawn.MOUNTAINS)
        paints = _with_ranges(paints, ranges, is_edit=self._is_edit)
        _whiten_peaks(paints, self._filled(self._of_hue([Hue.PAPER])) & (paints == Drawn.LOWLAND))
        _open_lagoons(paints, self._filled(self._guessed))
        self.rivers = self._find_rivers(paints)
        self.paints = under_rivers(paints, self.rivers)

    def _land_and_sea(self, *, wraps: bool) -> Raster:
        colours = self._colours
        table = [paint_of(self.meanings.get(label, "")) for label in range(colours.count)]
        paints = np.array(table, np.uint8)[colours.ground]
        if colours.is_outlined:
            paper = paints == Drawn.SEA
            paints[paper & enclosed_land(paper, colours.ink, wraps=wraps)] = Drawn.LOWLAND
        if self._is_edit:
            return paints
        most = _LETTERING * colours.shares[self._guessed].sum()
        rare = [k for k in self._of_hue(NEUTRAL) if colours.shares[k] < most]
        # Where land has nearly the sea's colour, stains and JPEG leave specks of it in the sea.
        rgb, is_noisy = colours.palette.colours, colours.palette.is_exact.mean() < _CLEAN
        dry = [k for k in self._guessed if is_noisy and colours.hues[k] not in WATERY]
        rare += [k for k in dry if (distance(rgb[self._seas], rgb[k]) < _FAINT).any()]
        return _without_lettering(paints, self._filled(k for k in rare if k not in self._seas))

    def _find_rivers(self, paints: Raster) -> Mask:
        colours, sea = self._colours, paints == Drawn.SEA
        coastal = near(sea, PEN)
        for label in set(colours.lines) - colours.stated.keys():
            is_outline = coastal[colours.palette.labels == label].mean() > 0.5
            if self.meanings[label] == "river" and is_outline:
                self.meanings[label] = "ink"
        blue = [label for label in colours.fills if colours.hues[label] in WATERY]
        water = self._filled(k for k in blue if self.meanings[k] in ("sea", "lake") and k != CLEAR)
        # A river widens where it meets a lake, so each kind of water is judged alone.
        narrows = water & ~(broad(water & sea, LINE) | broad(paints == Drawn.LAKE, LINE))
        lines = self._lines("river")
        if colours.is_political:
            borders = self._borders(sea & ~broad(sea, _WIDEST_BORDER), lines)
            paints[borders & sea] = Drawn.LOWLAND
            lines, narrows, sea = lines & ~borders, narrows & ~borders, sea & ~borders
        rivers = rivers_among(lines, narrows, sea & ~narrows)
        if self._is_edit:  # with no sea round it, a broad stroke of water is a strait
            paints[strokes := broad(lines, LINE)] = Drawn.SEA
            rivers &= ~near(strokes, PEN)
        return rivers

    def _borders(self, channels: Mask, lines: Mask) -> Mask:
        """Those thin channels and blue lines that mostly part one country from another."""
        ground, thin = self._colours.ground, channels | lines
        countries = filled_in(ground, near(thin, LINE / 2) & ~self._filled(self._seas) | thin)
        countries = filled_in(countries, np.isin(countries, self._seas))
        seams = ndimage.maximum_filter(countries, 2) != ndimage.minimum_filter(countries, 2)
        seams |= broad(self._lines("ink"), LINE / 2)  # JPEG tints the edges of these
        pieces, sizes = regions(thin, diagonal=True)
        return thin & (share_in(pieces, sizes, near(seams, _WIDEST_BORDER)) > 0.5)[pieces]

    def _of_hue(self, hues: Container[Hue]) -> list[int]:
        return [label for label in self._guessed if self._colours.hues[label] in hues]

    def _filled(self, labels: Iterable[int]) -> Mask:
        return np.isin(self._colours.ground, list(labels))

    def _lines(self, meaning: str) -> Mask:
        labels = [label for label in self._colours.lines if self.meanings[label] == meaning]
        return np.isin(self._colours.palette.labels, labels)


def _without_lettering(paints: Raster, neutral: Mask) -> Raster:
    """Shapes of these colours that are thin nearly all over are letters or specks."""
    pieces, sizes = regions(neutral, diagonal=True)
    return filled_in(paints, neutral & (share_in(pieces, sizes, broad(neutral, PEN)) < 0.2)[pieces])


def _with_ranges(paints: Raster, brown: Mask, *, is_edit: bool) -> Raster:
    """Brown is mountains, but for specks and thin lines by the sea, unless they are in highland."""
    if not brown.any():
        return paints
    thin = brown & ~broad(brown, PEN)
    pieces, sizes = regions(brown, diagonal=True)
    is_outline = share_in(pieces, sizes, thin & near(paints == Drawn.SEA, LINE)) > 0.4
    is_speck = sizes < brown.size * (2 * LINE) ** 2 * (not is_edit)
    is_summit = share_in(pieces, sizes, near(paints == Drawn.HIGHLAND, LINE / 2)) > 0.5
    stray = brown & ((is_outline | is_speck) & ~is_summit)[pieces]
    paints = np.where(stray & (paints == Drawn.MOUNTAINS), np.uint8(Drawn.LOWLAND), paints)
    paints[brown & ~stray] = Drawn.MOUNTAINS
    return paints


def _whiten_peaks(paints: Raster, white: Mask) -> None:
    """In place: white inside a range is snow, and so part of the range."""
    patches, sizes = regions(white)
    snowy = share_in(patches, sizes, near(paints == Drawn.MOUNTAINS, LINE))
    paints[(1.5 * snowy > share_in(patches, sizes, near(~white, LINE)))[patches]] = Drawn.MOUNTAINS


def _open_lagoons(paints: Raster, is_guessed: Mask) -> None:
    """In place: a lake that is open to the sea is the sea's shallows."""
    lakes, sizes = regions((paints == Drawn.LAKE) & is_guessed)
    if sizes.any():
        shore = share_in(lakes, sizes, near(broad(paints == Drawn.SEA, LINE), LINE / 2))
        paints[(shore > 0)[lakes] & broad(lakes > 0, LINE / 2)] = Drawn.SEA


def under_rivers(paints: Raster, rivers: Mask) -> Raster:
    """A river's pixels take the paint beside them."""
    if not (rivers.any() and paints.any()):
        return paints
    rows, columns = (np.flatnonzero(rivers.any(axis=axis)) for axis in (1, 0))
    box = np.s_[max(rows[0] - 8, 0) : rows[-1] + 9, max(columns[0] - 8, 0) : columns[-1] + 9]
    paints[box] = filled_in(paints[box], rivers[box])
    return paints
