"""How each kind of name is set. Lengths are in ems: the size of a small name on that map."""

from typing import NamedTuple

from worldgen.render.vector.fonts import BOLD, ITALIC, ROMAN, Font


class Style(NamedTuple):
    font: Font
    ink: str  # a field of `Inks`
    least: float  # the feature's size on the map at which it is first named
    sizes: tuple[float, float]  # of its type, from then until it has grown eightfold
    spacing: float = 0  # the most that is added between letters, as a share of the type's size
    capitals: bool = False
    slant: float = 0  # how freely it leaves the level to follow a shape, from 0 to 1
    rank: float = 1  # how early it chooses its place


STYLES = {
    "ocean": Style(ITALIC, "sea", 5, (1.3, 2.1), 1.0, True, 0.12, rank=30),
    "sea": Style(ITALIC, "sea", 2.4, (1.0, 1.9), 0.5, False, 0.35, rank=4),
    "gulf": Style(ITALIC, "sea", 2.2, (0.95, 1.6), 0.3, False, 0.35, rank=2),
    "bay": Style(ITALIC, "sea", 2.0, (0.9, 1.3), 0.15, False, 0.3),
    "strait": Style(ITALIC, "sea", 1.6, (0.9, 1.25), 0.2, False, 0.9),
    "trench": Style(ITALIC, "sea", 1.7, (0.85, 1.1), 0.3, False, 1, rank=0.5),
    "continent": Style(BOLD, "land", 5, (1.3, 2.5), 1.1, True, 0.15, rank=30),
    "archipelago": Style(ROMAN, "land", 2.6, (0.95, 1.4), 0.3, False, 0.3, rank=2),
    "island": Style(ROMAN, "land", 0.65, (0.88, 1.35), 0.5, rank=1.5),
    "cape": Style(ROMAN, "land", 3.6, (0.82, 0.92), rank=0.6),
    "range": Style(ROMAN, "relief", 3.4, (0.85, 1.45), 0.6, True, 1, rank=3),
    "peak": Style(ROMAN, "land", 10, (0.92, 1.02), rank=3.1),
    "desert": Style(ROMAN, "relief", 3.6, (0.95, 1.7), 0.6, False, 0.4, rank=2),
    "plain": Style(ROMAN, "plants", 6.5, (0.95, 1.6), 0.5, False, 0.3, rank=0.7),
    "plateau": Style(ROMAN, "relief", 6, (0.95, 1.6), 0.5, False, 0.4, rank=0.7),
    "hills": Style(ROMAN, "relief", 7, (0.95, 1.5), 0.45, False, 0.6, rank=0.7),
    "forest": Style(ROMAN, "plants", 7, (0.95, 1.6), 0.45, False, 0.3, rank=0.7),
    "marsh": Style(ROMAN, "plants", 6, (0.95, 1.4), 0.4, False, 0.3, rank=0.7),
    "lake": Style(ITALIC, "water", 1.05, (0.88, 1.3), 0.25, False, 0.4),
    "river": Style(ITALIC, "water", 7, (0.92, 1.2), 0.12, rank=1.5),
    "capital": Style(BOLD, "land", 0, (1.3, 1.3), capitals=True, rank=400),
    "city": Style(BOLD, "land", 0, (1.2, 1.2), rank=300),
    "town": Style(ROMAN, "land", 0, (1.15, 1.15), rank=200),
    "village": Style(ROMAN, "land", 0, (0.95, 0.95), rank=100),
    "region": Style(BOLD, "relief", 0, (1.7, 1.7), 0.35, True, rank=50),
}


class Inks(NamedTuple):
    land: str
    relief: str
    plants: str
    sea: str
    water: str
    halo: str
    halo_opacity: float
    pictorial: bool = False  # peaks are drawn as mountains, and have no sign or height


ON_LIGHT = Inks("#14161a", "#42230c", "#1d3a20", "#0e3260", "#0f4480", "#ffffff", 0.5)
ON_DARK = Inks("#ffffff", "#ffeccd", "#e9f7d9", "#cfe6fb", "#d9edff", "#0b1420", 0.55)
