"""The config's `[heightmap]` section."""

from typing import Self

from pydantic import field_validator, model_validator

from worldgen.core.bounds import Bounds, parse_bounds, tidy_bounds
from worldgen.core.params import Params, param

MAX_HEIGHT_M = 100_000


class HeightmapParams(Params):
    """Your own map, in place of the generated terrain."""

    file: str | None = param(
        None, help="An equirectangular map: a grey picture, TIFF, OpenEXR, RAW, netCDF or .npy."
    )
    min_m: float | None = param(
        None, ge=-MAX_HEIGHT_M, le=MAX_HEIGHT_M, help="For an image: the height of black."
    )
    max_m: float | None = param(
        None, ge=-MAX_HEIGHT_M, le=MAX_HEIGHT_M, help="For an image: the height of white."
    )
    sea_grey: float | None = param(
        None,
        ge=0,
        le=65535,
        help="For an image: the lightest grey that is sea. Unset, greys run evenly from min_m "
        "to max_m.",
    )
    invert: bool = param(False, help="Swap black and white, or turn depths into heights.")
    bounds_deg: str | None = param(
        None, help='The map\'s edges, as "west,south,east,north". The rest of the planet is sea.'
    )
    variable: str | None = param(
        None, help="For netCDF or OpenEXR: the variable or channel that holds the heights."
    )
    flood: bool = param(False, help="Flood the map to sea.water_fraction.")

    @property
    def bounds(self) -> Bounds | None:
        return parse_bounds(self.bounds_deg) if self.bounds_deg else None

    _tidy_bounds = field_validator("bounds_deg", mode="before")(tidy_bounds)

    @model_validator(mode="after")
    def _range_holds_together(self) -> Self:
        if self.min_m is None or self.max_m is None:
            if (self.min_m, self.max_m, self.sea_grey) != (None, None, None):
                raise ValueError("give both min_m and max_m, the heights of black and of white")
        elif self.min_m >= self.max_m:
            raise ValueError("min_m must be below max_m; if the peaks are dark, set invert = true")
        elif self.sea_grey is not None and not self.min_m <= 0 < self.max_m:
            raise ValueError("sea_grey stands for 0 m, so give min_m <= 0 and max_m > 0")
        return self
