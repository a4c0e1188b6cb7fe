"""How each kind of name is set. Lengths are in ems: the size of a small name on that map."""

from collections.abc import Callable
from typing import NamedTuple

from worldgen.compute.arrays import Array
from worldgen.render.vector.fonts import BOLD, ITALIC, ROMAN, Font


class TextStyle(NamedTuple):
    font: Font
    ink: str  # a field of `Inks`
    least: float  # the feature's size on the map at which it is first named
    sizes: tuple[float, float]  # of its type, from then until it has grown eightfold
    spacing: float = 0  # the most that is added between letters, as a share of the type's size
    capitals: bool = False
    slant: float = 0  # how freely it leaves the level to follow a shape, from 0 to 1
    rank: float = 1  # how early it chooses its place


STYLES = {
    "ocean": TextStyle(ITALIC, "sea", 5, (1.3, 2.1), 1.0, True, 0.12, rank=30),
    "sea": TextStyle(ITALIC, "sea", 2.4, (1.0, 1.9), 0.5, False, 0.35, rank=4),
    "gulf": TextStyle(ITALIC, "sea", 2.2, (0.95, 1.6), 0.3, False, 0.35, rank=2),
    "bay": TextStyle(ITALIC, "sea", 2.0, (0.9, 1.3), 0.15, False, 0.3),
    "strait": TextStyle(ITALIC, "sea", 1.6, (0.9, 1.25), 0.2, False, 0.9),
    "trench": TextStyle(ITALIC, "sea", 1.7, (0.85, 1.1), 0.3, False, 1, rank=0.5),
    "continent": TextStyle(BOLD, "land", 5, (1.3, 2.5), 1.1, True, 0.15, rank=30),
    "archipelago": TextStyle(ROMAN, "land", 2.6, (0.95, 1.4), 0.3, False, 0.3, rank=2),
    "island": TextStyle(ROMAN, "land", 0.65, (0.88, 1.35), 0.5, rank=1.5),
    "cape": TextStyle(ROMAN, "land", 3.6, (0.82, 0.92), rank=0.6),
    "range": TextStyle(ROMAN, "relief", 3.4, (0.85, 1.45), 0.6, True, 1, rank=3),
    "peak": TextStyle(ROMAN, "land", 10, (0.92, 1.02), rank=3.1),
    "desert": TextStyle(ROMAN, "relief", 3.6, (0.95, 1.7), 0.6, False, 0.4, rank=2),
    "plain": TextStyle(ROMAN, "plants", 6.5, (0.95, 1.6), 0.5, False, 0.3, rank=0.7),
    "plateau": TextStyle(ROMAN, "relief", 6, (0.95, 1.6), 0.5, False, 0.4, rank=0.7),
    "hills": TextStyle(ROMAN, "relief", 7, (0.95, 1.5), 0.45, False, 0.6, rank=0.7),
    "forest": TextStyle(ROMAN, "plants", 7, (0.95, 1.6), 0.45, False, 0.3, rank=0.7),
    "marsh": TextStyle(ROMAN, "plants", 6, (0.95, 1.4), 0.4, False, 0.3, rank=0.7),
    "crater": TextStyle(ROMAN, "land", 2.4, (0.88, 1.4), 0.2, rank=2),
    "mare": TextStyle(ITALIC, "land", 3, (1.05, 1.9), 0.5, False, 0.25, rank=6),
    "chaos": TextStyle(ITALIC, "relief", 3, (1.0, 1.7), 0.4, False, 0.25, rank=4),
    "lake": TextStyle(ITALIC, "water", 1.05, (0.88, 1.3), 0.25, False, 0.4),
    "river": TextStyle(ITALIC, "water", 7, (0.92, 1.2), 0.12, rank=1.5),
    "capital": TextStyle(BOLD, "land", 4, (0.8, 1.3), capitals=True, rank=400),
    "city": TextStyle(BOLD, "land", 3.5, (0.85, 1.25), rank=60),
    "port": TextStyle(ROMAN, "land", 4, (1.0, 1.15), rank=26),
    "town": TextStyle(ROMAN, "land", 3.5, (0.85, 1.05), rank=25),
    "castle": TextStyle(ROMAN, "land", 4, (1.0, 1.0), rank=20),
    "ruin": TextStyle(ITALIC, "land", 4, (0.95, 0.95), rank=3),
    "village": TextStyle(ROMAN, "land", 0, (0.8, 0.8), rank=1.2),
    "realm": TextStyle(BOLD, "realm", 2.0, (0.8, 2.1), 0.9, True, 0.35, rank=2500),
    "region": TextStyle(BOLD, "relief", 0, (1.7, 1.7), 0.35, True, rank=350),
}


class Inks(NamedTuple):
    land: str
    relief: str
    plants: str
    realm: str
    sea: str
    water: str
    halo: str
    halo_opacity: float


InkChoice = Callable[[Array], Inks]  # gives those that show against the picture at some places


ON_LIGHT = Inks("#14161a", "#42230c", "#1d3a20", "#4a2258", "#0e3260", "#0f4480", "#ffffff", 0.5)
ON_DARK = Inks("#ffffff", "#ffeccd", "#e9f7d9", "#f6e3ff", "#cfe6fb", "#d9edff", "#0b1420", 0.55)
