"""A world as users hold it."""

from collections.abc import Sequence
from importlib.util import find_spec
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from worldgen.api.validation import public
from worldgen.compute.arrays import Array, Points
from worldgen.core.errors import MissingField, WorldgenError, unknown
from worldgen.core.files import PathLike
from worldgen.core.limits import MAX_IMAGE_WIDTH
from worldgen.core.statistics import climate_warning
from worldgen.dataset import Dataset, field_table, stored_fields
from worldgen.gazetteer.statistics import statistics_of
from worldgen.people.food import Inhabited
from worldgen.sphere.geometry import from_lat_lon

if TYPE_CHECKING:
    import xarray

    from worldgen.people.society import People


class World(Inhabited):
    """A planet: read-only arrays by name, with the config that made them.

    `generate` and `load` give one. `world[name]` is a whole field: `(6, n, n)` on the cube grid,
    or `(12, 6, n, n)` if it is monthly. Iterating gives the fields' names. A notebook shows a map.

    Attributes
    ----------
    seed : int
        The seed that made it.
    resolution : int
        Cells along the edge of a cube face.
    radius_km : float
        The planet's radius.
    config : str
        The whole config, as TOML.
    version : str
        The version of worldgen that built it.

    Examples
    --------
    >>> world = worldgen.generate(seed=7, resolution=64)
    >>> world.classes("koppen")[10]
    'Cfb'
    """

    @classmethod
    def _of(cls, dataset: Dataset) -> Self:
        fields = stored_fields(dataset)
        return cls(dataset.config, fields, dataset.version, field_table(dataset).values())

    def _repr_png_(self) -> bytes:
        from worldgen.render import notebook_picture

        return notebook_picture(self)

    @property
    def statistics(self) -> dict[str, float]:
        """The summary figures by name, as in a batch's index: `"land_percent"` and the rest."""
        return statistics_of(self)

    @property
    def climate_warning(self) -> str:
        """Why this world's climate should not be trusted; an empty string if it may be."""
        return climate_warning(self)

    @public
    def classes(self, name: str) -> tuple[str, ...]:
        """Name the values of a field of classes.

        Parameters
        ----------
        name : str
            A field of classes, such as `"koppen"` or `"biome"`.

        Returns
        -------
        tuple of str
            The name of each value, from 0.
        """
        table = field_table(self)
        if name not in self:
            raise MissingField(name) if name in table else unknown("field", name, self)
        if not table[name].classes:
            choices = ", ".join(other for other in self if table[other].classes)
            raise WorldgenError(f"{name} has no classes. These fields do: {choices}.")
        return table[name].classes

    def field(self, name: str, month: int | None = None) -> Array:
        """Get a field on the cube grid, for one month or for the year.

        Parameters
        ----------
        name : str
            The field's name.
        month : int, optional
            From 1 to 12, for a monthly field. Without it, the result is the mean of the months.

        Returns
        -------
        numpy.ndarray
            Read-only values, of shape `(6, n, n)`.
        """
        return super().field(name, month)

    def sample(
        self,
        name: str,
        lat: ArrayLike,
        lon: ArrayLike,
        month: int | None = None,
        *,
        detail_m: float | None = None,
    ) -> Any:
        """Read a field at some places: bilinearly, or from the nearest cell for classes.

        Parameters
        ----------
        name : str
            The field's name.
        lat, lon : float or array_like
            Degrees north and east. Arrays are broadcast together.
        month : int, optional
            From 1 to 12, for a monthly field. Without it, the result is the mean of the months.
        detail_m : float, optional
            Read the zoom's ground, as a close-up with pixels of this many metres shows it.

        Returns
        -------
        scalar or numpy.ndarray
            A value for each place.
        """
        self._months(name, month)
        points = _points(lat, lon)
        if detail_m is None:
            return self.interpolate(name, points, month)
        is_number = isinstance(detail_m, Real) and not isinstance(detail_m, bool)
        if not (is_number and 0 < detail_m < np.inf):
            raise WorldgenError(f"detail_m is {detail_m!r}. Give a pixel's width in metres.")
        from worldgen.surface.zoomed import ZoomSurface

        surface = ZoomSurface(self, detail_m / (1000 * self.radius_km))
        values = surface.read(points, lambda patch: patch.field(name, month))
        return values.astype(field_table(self)[name].dtype)[()]

    @public
    def place(self, lat: float, lon: float, *, places: PathLike | None = None) -> dict[str, Any]:
        """Tell of one place, as `worldgen info --lat --lon --json` does.

        Parameters
        ----------
        lat, lon : float
            Degrees north and east.
        places : str or Path, optional
            A CSV file of your own names and towns.

        Returns
        -------
        dict
            Its `surface`, `elevation_m`, classes by name, `population_density`, `names`, `realm`,
            `province`, `nearest_town`, and the temperatures, rain and daylight of its `months`.
            On a world with no water, its rain, climate class, biome and soil are None.
        """
        from worldgen.people.place import describe_place

        return describe_place(self._people(places), _points(lat, lon))

    @public
    def route(
        self,
        start: str | Sequence[float],
        end: str | Sequence[float],
        *,
        overland: bool = False,
        places: PathLike | None = None,
    ) -> dict[str, Any]:
        """Find the quickest way between two places, as `worldgen route --json` does.

        Parameters
        ----------
        start, end : str or tuple of float
            The name of a town or a feature, or a latitude and a longitude in degrees.
        overland : bool
            Take no boat.
        places : str or Path, optional
            A CSV file of your own names and towns.

        Returns
        -------
        dict
            Its `length_km` and `days`, its `legs` by road, river or sea, and its `path` as pairs
            of latitude and longitude.
        """
        from worldgen.people.routes import route

        return route(self._people(places), start, end, overland=overland)

    def _people(self, places: PathLike | None) -> "People":
        from worldgen.gazetteer.places_file import read_places
        from worldgen.people.society import people_of

        return people_of(self, read_places(places) if places else ())

    def to_xarray(self, width: int | None = None) -> "xarray.Dataset":
        """Give the fields as an xarray dataset, with CF attributes. This needs xarray.

        Each variable is worked out when it is first read, so a large world costs only what is used.

        Parameters
        ----------
        width : int, optional
            Resample to a latitude-longitude grid with this even number of columns, and half as
            many rows, as the netCDF export does. Without it, the fields stay on the cube grid.

        Returns
        -------
        xarray.Dataset
            Its dimensions are `(face, y, x)`, with the coordinates `lat`, `lon` and `cell_area`,
            or with `width` they are `(lat, lon)`. Monthly fields have `month` first.

        Examples
        --------
        >>> data = world.to_xarray()
        >>> july = data.temperature.sel(month=7).weighted(data.cell_area).mean()
        >>> zonal = world.to_xarray(width=360).annual_precipitation.mean("lon")
        """
        is_even = isinstance(width, Integral) and int(width) % 2 == 0
        if width is not None and not (is_even and 2 <= width <= MAX_IMAGE_WIDTH):
            raise WorldgenError(
                f"width is {width!r:.60}. Choose an even number from 2 to {MAX_IMAGE_WIDTH}."
            )
        if not find_spec("xarray"):
            raise WorldgenError('to_xarray needs xarray: pip install "worldgen[xarray]"')
        from worldgen.api.labelled import to_xarray

        return to_xarray(self, width and int(width))


def _points(lat: ArrayLike, lon: ArrayLike) -> Points:
    try:
        lat, lon = np.broadcast_arrays(np.asarray(lat, float), np.asarray(lon, float))
    except (TypeError, ValueError):
        raise WorldgenError(
            "lat and lon must be numbers in degrees, or arrays of them whose shapes match."
        ) from None
    if not (np.all(np.abs(lat) <= 90) and np.all(np.isfinite(lon))):
        raise WorldgenError("lat must lie from -90 to 90 degrees, and lon must be finite.")
    return from_lat_lon(lat, lon)
