"""What each colour of a drawing means.

The sea is the background that the land lies in. Hue decides the kind of land, and only on a relief
map: on a political one, all countries are plain land.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from PIL import ImageColor

from worldgen.compute.arrays import Array
from worldgen.imports.formats import Unfit
from worldgen.imports.sketch.hues import NEUTRAL, WATERY, Hue, hue_of
from worldgen.imports.sketch.outlines import is_outlined
from worldgen.imports.sketch.palette import (
    BLUE_LINE,
    BROWN_LINE,
    CLEAR,
    FIRST_FILL,
    INK,
    NAVY,
    Palette,
    distance,
    lit_alike,
)
from worldgen.imports.sketch.shapes import (
    LINE,
    PEN,
    broad,
    contacts,
    edge_of,
    extents,
    filled_in,
    near,
    regions,
    size_of,
)

_RELIEF = {
    Hue.BLUE: "sea",
    Hue.CYAN: "lake",
    Hue.YELLOW: "highland",
    Hue.SAND: "desert",
    Hue.BROWN: "mountains",
}
_EARTHY = (Hue.GREEN, Hue.YELLOW, Hue.BROWN)
# How readily a colour is taken for the sea, where it is no more the background than another.
_SEA_ODDS = {Hue.BLUE: 5, Hue.CYAN: 4, Hue.PAPER: 1, Hue.DARK: 1, Hue.SAND: 0.8}
_OTHER_ODDS = 0.4
_CLEARLY = 1.6  # the sea must be this many times as likely as the next colour
_TRACE, _SOME = 0.002, 0.03  # shares of the picture or of its land
_BARE = 0.9  # share of a pen drawing that is paper
_LARGEST_LAKES = 0.07  # share of a political map's land; a blue with more is a country
_DARKER_GREEN, _DARK_GREEN = 0.76, 115  # forest's brightness: beside another green's, and of 255
_SHADOW = 0.15  # the least share of the picture's edge that a shadow across it takes
_OTHER_LIGHT = 35  # how far uneven light may leave two parts of one colour apart
_NAMED_WITHIN = 40  # how near a colour in `sketch.colours` must be to one of the picture's
_BLUE_SHAPES = "its blue shapes may be seas, or land drawn on paper"


class Colours:
    """A palette's colours, with how they lie."""

    def __init__(self, palette: Palette, stated: Mapping[str, str]) -> None:
        self.palette, self.count = palette, len(palette.colours)
        self.hues = [hue_of(colour) for colour in palette.colours]
        self._pixels = np.bincount(palette.labels.ravel(), minlength=self.count)
        self.stated = {k: meaning for name, meaning in stated.items() for k in self._named(name)}
        present = map(int, np.flatnonzero(self._pixels))
        self.lines = [label for label in present if self._is_line(label)]
        self.ink = np.isin(palette.labels, self.lines)
        # The picture with its lines rubbed out, and their blurred edges.
        self.ground = filled_in(palette.labels, self.ink | near(self.ink, LINE) & ~palette.is_exact)
        self.shares = np.bincount(self.ground.ravel(), minlength=self.count) / self.ground.size
        self.fills = [int(label) for label in np.argsort(-self.shares) if self.shares[label]]
        self.doubt = ""  # why the user must settle the reading
        self.is_political = self.is_outlined = False

    def of_edit(self) -> dict[int, str]:
        """An edit has no background, so hue alone decides."""
        meanings = self._by_hue(self.fills) | self._of_lines()
        dark = {label: "sea" for label in self.fills if self.hues[label] == Hue.DARK}
        return meanings | dark | self.stated | {CLEAR: "clear"}

    def of_map(self, *, is_region: bool) -> dict[int, str]:
        seas = self._seas(is_region=is_region)
        others = [label for label in self.fills if label not in seas]
        coast = self._contacts[seas].sum(axis=0)
        waters = [label for label in others if self.hues[label] in WATERY]
        land = [label for label in others if label not in waters]
        # Shallows follow the whole coast, and a blue country only some of it.
        is_shallow = self._contacts[np.ix_(waters, land)].sum() > 3 * coast[land].sum()
        ashore = [k for k in waters if self._contacts[k, land].any() and self._is_coastal(k, coast)]
        countries = waters if not land else [] if is_shallow else ashore
        is_blue = any(self.hues[label] in WATERY for label in seas if label != CLEAR)
        if seas and not (is_blue and others):
            self.is_outlined = is_outlined(np.isin(self.ground, seas), self.ink)
        self.is_political = not self.is_outlined and self._looks_political(land, countries, coast)
        if self.is_outlined:
            meanings = self._by_hue(others)
        elif self.is_political:
            least = _LARGEST_LAKES * self.shares[others].sum()
            inland = [k for k in waters if self.shares[k] > least and not is_shallow]
            meanings = self._by_hue(waters) | dict.fromkeys([*land, *countries, *inland], "lowland")
        else:
            meanings = self._by_hue(others) | self._plain_land(land, coast)
        if seas and not (is_blue or is_shallow):
            meanings |= {label: "lake" for label in waters if meanings[label] == "sea"}
        return meanings | dict.fromkeys(seas, "sea") | self._of_lines() | self.stated

    def _named(self, name: str) -> list[int]:
        """The picture's colour that is nearest to this one, or else all that have its hue."""
        rgb = np.array(ImageColor.getrgb(name))
        present = np.flatnonzero(self._pixels[INK:]) + INK
        offsets = distance(self.palette.colours[present], rgb)
        alike = [int(k) for k in present if self.hues[k] == hue_of(rgb) and name[0] != "#"]
        if alike or offsets.min() < _NAMED_WITHIN:
            return alike or [int(k) for k in present[offsets < offsets.min() + 4]]
        names = ", ".join(map(self.palette.name, present.tolist()))
        raise Unfit(f"has no colour like {name}, which sketch.colours names. It has {names}.")

    def _is_line(self, label: int) -> bool:
        if label in self.stated:
            return self.stated[label] in ("ink", "river") or label < FIRST_FILL
        if label < FIRST_FILL:
            return label != CLEAR
        # On bare paper, the colour of sand may be faded sepia.
        is_bare = self._pixels.max() > _BARE * self._pixels.sum()
        paints = (Hue.GREEN, Hue.YELLOW) if is_bare else (Hue.GREEN, Hue.YELLOW, Hue.SAND)
        if self.hues[label] in paints or label == self._pixels.argmax():
            return False
        mask = self.palette.labels == label
        if broad(mask, PEN).sum() > self._pixels[label] / 4:
            return False
        pieces, sizes = regions(mask, diagonal=True)
        lengths = np.hypot(*extents(pieces))
        is_long = (lengths > 4 * PEN * size_of(mask)) & (sizes < lengths**2 / 6)
        return bool(sizes[is_long].sum() > sizes.sum() / 2)

    def _of_lines(self) -> dict[int, str]:
        def meaning(label: int) -> str:
            hue = self.hues[label] if label >= FIRST_FILL else None
            if (label == BLUE_LINE or hue in WATERY) and self.palette.colours[label, 2] > NAVY:
                return "river"
            is_brown = label == BROWN_LINE or hue == Hue.BROWN
            return "mountains" if is_brown and not self.is_political else "ink"

        return {label: meaning(label) for label in self.lines}

    @cached_property
    def _contacts(self) -> Array:
        return contacts(self.ground, self.count)

    def _is_coastal(self, label: int, coast: Array) -> bool:
        return bool(coast[label] > 0.2 * self._contacts[label].sum())

    def _seas(self, *, is_region: bool) -> list[int]:
        """The colours of the open sea. A drawing that is all land has none."""
        stated = [label for label in self.fills if self.stated.get(label) == "sea"]
        free = [k for k in self.fills if k not in self.stated and self.shares[k] > _TRACE]
        if stated or CLEAR in free or not free:
            return stated or [CLEAR] * (CLEAR in free)
        odds = {k: self._backgroundness(k) * _SEA_ODDS.get(self.hues[k], _OTHER_ODDS) for k in free}
        best, *rest = sorted(free, key=lambda label: -odds[label])
        hue, blues = self.hues[best], [k for k in free if self.hues[k] in WATERY]
        blue_share, rest_share = self.shares[blues].sum(), self.shares[rest].sum()
        has_green = any(self.hues[label] == Hue.GREEN for label in free)
        cause = "two colours may each be the background"
        if hue in WATERY:
            rivals = [k for k in rest if k not in blues and odds[k] * _CLEARLY > odds[best]]
            rivals = [k for k in rivals if self.hues[k] not in _EARTHY]
            # With no green to mark the land, tan or brown round blue shapes may be their paper.
            if not (is_region or has_green):
                rivals += [k for k in rest if k not in blues and self._surrounds(k, blues)]
        elif hue == Hue.GREEN or (hue in _EARTHY and has_green and blue_share > _SOME):
            seas = [label for label in blues if self.hues[label] == Hue.BLUE]
            if seas or blue_share > 5 * _SOME:
                return (seas or blues)[:1]
            if rest and not (is_region or self.stated):
                self._hesitate("it has no blue to be the sea", (best, "sea"), (best, "lowland"))
            return []
        elif blues and blue_share > 0.7 * rest_share:
            rivals, cause = blues, _BLUE_SHAPES
        else:
            rivals = [label for label in rest if odds[label] * _CLEARLY > odds[best]]
        shaded = [label for label in rest if self._is_shadow(label, best)]
        if shaded and hue not in WATERY:
            cause = "a part of it may be in shadow"
            self._hesitate(cause, (best, "sea"), (shaded[0], "sea"), both=True)
        elif rivals:
            is_paper = hue in WATERY and self._surrounds(rivals[0], blues)
            self._hesitate(_BLUE_SHAPES if is_paper else cause, (best, "sea"), (rivals[0], "sea"))
        pockets = [label for label in rest if label in shaded or self._is_pocket(label, best)]
        return [best, *pockets] if rest or self.lines or hue not in _EARTHY else []

    def _surrounds(self, label: int, others: list[int]) -> bool:
        """Whether a colour has more of the picture than the others, and more of its edge."""
        edge = np.bincount(edge_of(self.ground), minlength=self.count)
        return all(share[label] > share[others].sum() for share in (self.shares, edge))

    def _is_shadow(self, label: int, sea: int) -> bool:
        """Whether this may be the sea, or its paper, beyond the edge of a shadow."""
        mask = self.ground == label
        edge = edge_of(near(mask, PEN / 2))  # the rest of a frame may darken the last pixels
        if not lit_alike(*self.palette.colours[[label, sea]]) or edge.mean() < _SHADOW:
            return False
        # A drawing in ink has its coasts inked, and a shadow's edge is not.
        border = near(mask, LINE) & near(self.ground == sea, LINE)
        inked = near(self.ink, LINE)
        is_bare = 2 * inked[border].sum() < border.sum() < inked.sum()
        is_faint = distance(*self.palette.colours[[label, sea]]) < _OTHER_LIGHT
        return self.hues[sea] in WATERY or bool(is_bare or is_faint)

    def _is_pocket(self, label: int, sea: int) -> bool:
        """Whether this is sea that land cuts off at the edge, and that lay in another light."""
        if distance(*self.palette.colours[[label, sea]]) > _OTHER_LIGHT:
            return False
        pieces, sizes = regions(self.ground == label)
        waters, areas = regions(self.ground == sea)
        pockets = np.isin(pieces, edge_of(pieces)) & (pieces > 0)
        shore = waters[near(pockets, LINE) & ~pockets] == areas.argmax()
        return bool(pockets.sum() > sizes.sum() / 2 and shore.sum() < 0.2 * shore.size)

    def _backgroundness(self, label: int) -> float:
        """The colour's share of the picture's edge, plus its largest region's of the picture."""
        mask = self.ground == label
        return float(edge_of(mask).mean() + regions(mask, wraps=True)[1].max() / mask.size)

    def _hesitate(self, cause: str, *readings: tuple[int, str], both: bool = False) -> None:
        """`both` says that the second reading adds to the first."""
        one, other = (f"{self.palette.name(label)}={meaning}" for label, meaning in readings)
        settings = (f'--set "sketch.colours={each}"' for each in (one, f"{one}," * both + other))
        cure = f"Say which colour is the sea, with {' or '.join(settings)}"
        self.doubt = f"can be read in two ways, since {cause}. {cure}"

    def _looks_political(self, land: list[int], blue_countries: list[int], coast: Array) -> bool:
        """Countries have colours that no relief has, or borders, or lie side by side on a coast."""
        total = self.shares[land].sum() + self.shares[blue_countries].sum()
        large = [k for k in (*land, *blue_countries) if self.shares[k] > _SOME * total]
        is_purple = any(self.hues[label] == Hue.PURPLE for label in large)
        if is_purple or self.shares[blue_countries].sum() > 3 * _SOME * total:
            return True
        coastal = [label for label in large if self._is_coastal(label, coast)]
        if len(coastal) < 2:
            return False
        inked = near(self.ink, LINE)
        borders = self._contacts[np.ix_(coastal, coastal)].sum()
        bare = contacts(np.where(inked, CLEAR, self.ground), self.count)[np.ix_(coastal, coastal)]
        reds = [k for k in coastal if self.hues[k] == Hue.BROWN and self.shares[k] > 0.1 * total]
        is_bright = any(self.palette.colours[label].max() > 190 for label in reds)
        # On a relief map one colour has nearly all the coast.
        is_shared = coast[coastal].max() < 0.75 * coast[large].sum()
        return bool(is_shared and (bare.sum() < borders / 2 or (len(coastal) > 2 and is_bright)))

    def _by_hue(self, labels: list[int]) -> dict[int, str]:
        meanings = {label: _RELIEF.get(self.hues[label], "lowland") for label in labels}
        greens = {k: self.palette.colours[k, 1] for k in labels if self.hues[k] == Hue.GREEN}
        usual = next(iter(greens.values()), 0)  # the commonest
        limit = max(_DARKER_GREEN * usual, _DARK_GREEN)
        return meanings | {label: "forest" for label in greens if greens[label] < limit}

    def _plain_land(self, land: list[int], coast: Array) -> dict[int, str]:
        """The colour along most of the coast is just the colour of land, whichever it is."""
        if not land:
            return {}
        exposure = coast if coast[land].any() else self.shares
        usual = max(land, key=lambda label: exposure[label])
        has_green = any(self.hues[label] == Hue.GREEN for label in land)
        is_most = exposure[usual] > 0.6 * exposure[land].sum()
        is_plain = not has_green or (is_most and self.hues[usual] != Hue.YELLOW)
        return {usual: "lowland"} if is_plain or self.hues[usual] in NEUTRAL else {}
