"""What a map is asked to show."""

from dataclasses import dataclass

from worldgen.compute.lazy import lazy
from worldgen.core.files import PathLike
from worldgen.gazetteer.places_file import Place, read_places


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
    towns: bool = False
    hex_km: float | None = None
    miles: bool = False
    as_lines: bool = False  # words, shores and rivers are kept out of the picture, to go over it

    @lazy
    def own_places(self) -> tuple[Place, ...]:
        """The rows of the places file."""
        return () if self.places is None else tuple(read_places(self.places))

    @property
    def is_lettered(self) -> bool:
        wanted = self.as_lines, self.labels, self.places, self.scale_bar, self.towns
        return any(wanted) or self.hex_km is not None
