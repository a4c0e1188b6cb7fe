"""The atlas's figures and climate charts."""

from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from worldgen.compute.arrays import Array
from worldgen.core.fields import Field
from worldgen.core.fields.climate import KOPPEN, MONTHS
from worldgen.core.fields.geology import ROCK
from worldgen.dataset import Dataset, is_users
from worldgen.gazetteer.statistics import statistics_of
from worldgen.render.atlas.sheets import sheet
from worldgen.render.cartography.framing import map_frame
from worldgen.render.cartography.graticule import degrees_text
from worldgen.render.layers.layer import MONTH_NAMES
from worldgen.render.layers.palettes import CLASS_COLOURS, class_label
from worldgen.render.maps import draw_map
from worldgen.render.vector.marks import Drawing
from worldgen.render.vector.pdf import Plate
from worldgen.sphere.geometry import from_lat_lon
from worldgen.surface.waters import has_seas

_WARM, _WET, _YEAR = "#d9622b", "#4b8fcc", "#26303a"
_SEASONS = ("January", 1, _WET), ("July", 7, _WARM), ("Year", None, _YEAR)
_STATIONS = 8

_Curve = tuple[str, Array, str]  # its label, the cells' values and its colour


def facts(world: Dataset) -> list[str]:
    area, height = world["cell_area"], world["elevation"]
    texts = [
        f"Radius {world.radius_km:,.0f} km",
        f"Land {np.average(height > 0, weights=area):.0%}" * has_seas(world),
        f"Heights from {height.min():,.0f} to {statistics_of(world)['highest_peak_m']:,.0f} m",
        f"Mean {np.average(world['annual_temperature'], weights=area):.1f} °C",
        f"{np.average(world['annual_precipitation'], weights=area):,.0f} mm of rain a year"
        * has_seas(world),
    ]
    return [text.replace("-", "\N{MINUS SIGN}") for text in texts if text]


def summary(world: Dataset) -> Figure:
    """With no water, day and night take the place of rain, and rocks that of climates."""
    page = sheet("In figures", "Means along each parallel, and shares by area.")
    (warmth, second), (heights, shares) = page.subplots(
        2, 2, gridspec_kw={"left": 0.08, "right": 0.95, "top": 0.81, "hspace": 0.4}
    )

    def seasons(name: str) -> Iterator[_Curve]:
        for label, month, colour in _SEASONS:
            yield label, world.field(name, month), colour

    _by_latitude(warmth, world, "Temperature (°C)", seasons("temperature"))
    if has_seas(world) or "temperature_high" not in world:
        _by_latitude(second, world, "Precipitation (mm a month)", seasons("precipitation"))
    else:
        day, night = (world.field(f"temperature_{end}") for end in ("high", "low"))
        curves = ("Warmest", day, _WARM), ("Coldest", night, _WET)
        _by_latitude(second, world, "Day and night (°C)", curves)
    _hypsometry(heights, world)
    if has_seas(world):
        _shares(shares, world, KOPPEN, "The commonest climates (% of the land)")
    elif not is_users(world, "rock"):
        _shares(shares, world, ROCK, "The commonest rocks (% of the ground)")
    return page


def _by_latitude(axes: Axes, world: Dataset, title: str, curves: Iterable[_Curve]) -> None:
    for label, values, colour in curves:
        axes.plot(*zonal_mean(world, values), color=colour, label=label)
    axes.set(title=title, xlim=(-90, 90))
    axes.set_xticks(range(-90, 91, 30), [degrees_text(d, "N", "S") for d in range(-90, 91, 30)])
    axes.grid(color="#e8ebee")
    axes.legend()


def _shares(axes: Axes, world: Dataset, field: Field, title: str) -> None:
    areas, colours = _class_areas(world, field), [*CLASS_COLOURS[field.name].values()]
    common = [kind for kind in np.argsort(-areas)[: 14 if field is KOPPEN else 6] if areas[kind]]
    names = [field.classes[kind].replace("_", " ") for kind in common]
    axes.bar(names, 100 * areas[common] / max(areas.sum(), 1), color=[colours[k] for k in common])
    axes.set_title(title)


def zonal_mean(world: Dataset, values: Array) -> tuple[Array, Array]:
    """The middle latitudes of some bands, and the mean in each."""
    count, area = min(world.resolution // 2, 60), world["cell_area"].ravel()
    band = np.minimum((world["lat"].ravel() + 90) * count / 180, count - 1).astype(int)
    mean = np.bincount(band, values.ravel() * area) / np.bincount(band, area)
    return (np.arange(count) + 0.5) * 180 / count - 90, mean


def stations(world: Dataset, projection: str, width: int) -> Figure:
    band = " The band runs from night to day." if "temperature_high" in world else ""
    page = sheet(
        "A year in the commonest climates", f"At a typical place in each, month by month.{band}"
    )
    areas = _class_areas(world, KOPPEN)
    kinds = sorted(kind for kind in np.argsort(-areas)[:_STATIONS] if areas[kind])
    cells = [typical_cell(world, kind) for kind in kinds]
    lat, lon = world["lat"].flat[cells], world["lon"].flat[cells]
    months = monthly_values(world, from_lat_lon(lat, lon))
    grid = page.add_gridspec(
        3, 3, left=0.07, right=0.93, top=0.81, bottom=0.09, hspace=0.6, wspace=0.42
    )
    for index, kind in enumerate(kinds):
        axes = page.add_subplot(grid[index + (index >= 4)])
        where = degrees_text(round(lat[index]), "N", "S") + " "
        where += degrees_text(round(lon[index]), "E", "W")
        height = world["elevation"].flat[cells[index]]
        name = class_label("koppen", KOPPEN.classes[kind])
        axes.set_title(f"{index + 1}  {name}\n{where}, {height:,.0f} m", size=10)
        _climograph(axes, months, index)
    picture = draw_map(world, projection=projection, width=width // 3)
    box = 0.355, 0.335, 0.29, 0.25
    page.add_artist(Plate(Drawing(picture), box))
    locator = page.add_axes(box, xlim=(0, picture.width), ylim=(picture.height, 0), aspect=1)
    locator.set_axis_off()
    frame = map_frame(projection, picture.width, world.radius_km)
    places, ring = (
        frame.places(from_lat_lon(lat, lon)),
        {"boxstyle": "circle,pad=0.15", "fc": "w", "lw": 0.5},
    )
    for index in np.flatnonzero(frame.holds(places)).tolist():  # a projection may show only some
        at = places[index]
        locator.text(at.real, at.imag, str(index + 1), size=6, ha="center", va="center", bbox=ring)
    return page


def monthly_values(world: Dataset, points: Array) -> dict[str, Array]:
    """What a climate chart shows, each `(points, months)`. Older worlds lack highs and lows."""
    names = "temperature", "temperature_high", "temperature_low", "precipitation"
    return {
        name: np.stack([world.interpolate(name, points, m + 1) for m in range(MONTHS)], axis=1)
        for name in names
        if name in world
    }


def typical_cell(world: Dataset, kind: int) -> int:
    """The cell of a Köppen class that is nearest to that class's medians."""
    cells = np.flatnonzero(world["koppen"] == kind)
    names = "summer_temperature", "winter_temperature", "annual_precipitation", "elevation"
    traits = np.stack([world[name].flat[cells] for name in names])
    oddness = (traits - np.median(traits, axis=1)[:, None]) / (traits.std(axis=1)[:, None] + 1e-6)
    return int(cells[(oddness**2).sum(axis=0).argmin()])


def _class_areas(world: Dataset, field: Field) -> Array:
    areas = np.bincount(world[field.name].ravel(), world["cell_area"].ravel(), len(field.classes))
    areas[0] = 0  # the sea
    return areas


def _hypsometry(axes: Axes, world: Dataset) -> None:
    area, edges = np.histogram(world["elevation"], 600, weights=world["cell_area"].astype(float))
    above, km = 100 * (1 - np.cumsum(area) / area.sum()), edges[1:] / 1000
    floor = min(km[0], 0)
    if has_seas(world):
        axes.fill_between(above, np.minimum(km, 0), 0, color="#b5d5ea", lw=0)
    axes.fill_between(above, km, floor, color="#cdb88c", lw=0)
    axes.set(title="Height (km)", xlabel="% of the surface that is higher", xlim=(0, 100))
    axes.set_ylim(bottom=floor)


def _climograph(axes: Axes, values: dict[str, Array], index: int) -> None:
    """One of several places, on axes that fit them all."""
    warmth, rain = values["temperature"], values["precipitation"]
    low, high = (values.get(f"temperature_{end}", warmth) for end in ("low", "high"))
    months, right = range(MONTHS), axes.twinx()
    axes.vlines(months, 0, rain[index], color=_WET, alpha=0.75, lw=10)
    axes.set_xticks([])  # each tick is five artists, and slow to make
    for month, name in enumerate(MONTH_NAMES):
        axes.text(
            month, -0.05, name[0], ha="center", va="top", transform=axes.get_xaxis_transform()
        )
    axes.set(xlim=(-0.9, MONTHS - 0.1), ylim=(0, 1.1 * max(rain.max(), 10)))
    axes.set_ylabel("mm", color=_WET)
    right.plot(warmth[index], color=_WARM, lw=1.8)
    right.fill_between(months, low[index], high[index], color=_WARM, alpha=0.2, lw=0)
    right.set_ylim(low.min() - 4, high.max() + 4)
    right.set_ylabel("°C", color=_WARM)
    right.spines["right"].set_visible(True)
    # Given places, matplotlib is spared measuring every tick's figure again.
    axes.yaxis.set_label_coords(-0.15, 0.5)
    right.yaxis.set_label_coords(1.16, 0.5)
    for each in (axes, right):
        each.xaxis.set_label_coords(0.5, 0)
