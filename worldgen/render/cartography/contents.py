"""What a map is asked to show."""

from dataclasses import dataclass

from worldgen.core.files import PathLike


@dataclass(frozen=True, eq=False)
class Contents:
    """All but the last are described by `render_map`."""

    layer: str = "relief"
    month: int | None = None
    clouds: bool = False
    hillshade: bool = True
    texture: PathLike | None = None
    filter: str = "auto"
    graticule: bool = False
    legend: bool = False
    title: str | None = None
    transparent: bool = False
    labels: bool = False
    places: PathLike | None = None
    scale_bar: bool = False
    as_lines: bool = False  # words, shores and rivers are kept out of the picture, to go over it
