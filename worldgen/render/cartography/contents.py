"""What a map is asked to show."""

from dataclasses import dataclass

from worldgen.core.files import PathLike


@dataclass(frozen=True)
class Contents:
    """Each is described by `render_map`."""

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
