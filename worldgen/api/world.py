"""A world as users hold it."""

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from worldgen.compute.arrays import Array
from worldgen.core.errors import WorldgenError
from worldgen.dataset import Dataset, field_table, stored_fields
from worldgen.sphere.geometry import from_lat_lon


class World(Dataset):
    """Read-only arrays by name, with the config that made them. See `generate` and `load`."""

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        fields = stored_fields(dataset)
        return cls(dataset.config, fields, dataset.version, field_table(dataset).values())

    def _repr_png_(self) -> bytes:
        """The picture that a notebook shows."""
        from worldgen.render import notebook_picture

        return notebook_picture(self)

    def sample(
        self,
        name: str,
        lat: ArrayLike,
        lon: ArrayLike,
        month: int | None = None,
        *,
        detail_m: float | None = None,
    ) -> Any:
        """`field` at places given in degrees: bilinear, or the nearest cell for classes.

        With `detail_m`, it is read on the zoom's ground, as pixels of that many metres show it.
        """
        self._months(name, month)
        points = _points(lat, lon)
        if detail_m is None:
            return self.interpolate(name, points, month)
        is_number = isinstance(detail_m, Real) and not isinstance(detail_m, bool)
        if not (is_number and 0 < detail_m < np.inf):
            raise WorldgenError(f"detail_m is {detail_m!r}. Give a pixel's width in metres.")
        from worldgen.surface.closeup import sample

        return sample(self, name, points, float(detail_m), month)[()]


def _points(lat: ArrayLike, lon: ArrayLike) -> Array:
    try:
        lat, lon = np.broadcast_arrays(np.asarray(lat, float), np.asarray(lon, float))
    except (TypeError, ValueError):
        raise WorldgenError(
            "lat and lon must be numbers in degrees, or arrays of them whose shapes match."
        ) from None
    if not (np.all(np.abs(lat) <= 90) and np.all(np.isfinite(lon))):
        raise WorldgenError("lat must lie from -90 to 90 degrees, and lon must be finite.")
    return from_lat_lon(lat, lon)
