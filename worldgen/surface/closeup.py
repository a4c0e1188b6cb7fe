"""The world's fields on the zoom's ground: climate, ice and plants follow its height and slope."""

from collections.abc import Callable, Iterator
from math import pi

import numpy as np

from worldgen.climate import koppen
from worldgen.climate.downscaling import Downscaling
from worldgen.climate.surface import snow
from worldgen.compute.arrays import Array, Indices, Mask, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.compute.lazy import lazy
from worldgen.core.fields.climate import MONTHS, USUAL_DAILY_RANGE
from worldgen.dataset import Dataset, field_table, is_users
from worldgen.raster.sparse import sparsely
from worldgen.sphere.grid import Sites, locate
from worldgen.sphere.noise.fractal import Noise
from worldgen.surface import interpolators
from worldgen.surface.barren import barren_ground, is_barren
from worldgen.surface.base import Patch
from worldgen.surface.closeup_geology import CloseGeology
from worldgen.surface.waters import has_seas
from worldgen.surface.zoom.ground import zoom_of
from worldgen.surface.zoom.surface import DRY, FINEST_PIXEL_M, LAKE, SEA, Ground
from worldgen.water.biomes import Habitat, classify, plant_cover, usable_moisture

_EVAPORATION_PER_K = 0.05  # its growth with warmth
_FOOTING_M = 30.0  # the step over which a slope holds soil or snow
_SLOPE_EXPONENT = 0.22  # slopes flatten as this power of the step that they are measured over
_HOLDS_SNOW, _HOLDS_SOIL = (2.2, 1.0), (2.0, 1.0)  # slopes that hold none, and all
_SHEET_M = (100, 400)  # ice begins to spread as a sheet, and is all sheet
_OPAQUE_ICE_M, _HIDING_ICE_M = 10, 30  # ice this thick hides the ground, and a stream
_BURYING_ICE_M = 900  # ice this thick has a level surface, whatever lies under it
_SHORE_ICE_RISE = 40  # m of ice for each that the shore has risen
_INLAND = (0.9, 1.0)  # shares of land around, between which ice stops feeling the shore
_MARGIN_M = (2200, 300)  # the mean thickness around, where lobes begin and where they are full
_LOBE_CELLS, _LOBE_GAIN = 2.2, 0.48  # the first is their longest wave
_MARGIN_WARP_CELLS, _SALT_WARP_CELLS = 0.2, 0.36
_SOIL_SPREAD, _SHELTER_K = 0.1, 0.35  # how far moisture and summers stray from place to place
_EXPOSURE_K_PER_KM = 2.0  # wind and late snow, on summits above their surroundings
_MARSH_SLOPE, _PLAYA_SLOPES = 0.004, (0.04, 0.005)
_BROAD_PIXELS = 6
_YEAR_BLOCK = 6000  # twelve months of so many places stay in the processor's cache
_NODES_PER_PIXEL = 2  # each way: enough for the crests and creases that such pixels show
_FINEST_PATCH_PIXEL_M = 7.5  # the planet's noise has too few digits for finer pixels


class Closeup(Patch):
    """Some places, as float64 unit vectors `(3, ...)`, seen in pixels of `pixel_m`.

    All is worked out when first asked for, and depends only on the place and the pixel.
    """

    def __init__(
        self, world: Dataset, points: Array, pixel_m: float, bare: Ground | None = None
    ) -> None:
        self.world, self.points, self.pixel_m = world, points, pixel_m
        self._bare = bare or zoom_of(world).surface(points, pixel_m)

    def part(self, of: Callable[[Array], Array]) -> "Closeup":
        """Some of the places, for work that the rest don't need. `of` picks them from an array."""
        part = Closeup(self.world, of(self.points), self.pixel_m, Ground(*map(of, self._bare)))
        part.ice_thickness = of(self.ice_thickness)
        return part

    @lazy
    def ground(self) -> Ground:
        """The zoom's, without the water that ice has covered or that can't be liquid."""
        bare = self._bare
        is_dry = bare.height + self.ice_thickness > bare.water_level + _OPAQUE_ICE_M
        is_dry |= (bare.water > SEA) & ~self._can_be_liquid | (not has_seas(self.world))
        if not is_dry.any():
            return bare
        return bare._replace(
            water=np.where(is_dry, np.uint8(DRY), bare.water),
            cover=bare.cover * ~is_dry,
            water_level=np.where(is_dry, bare.height, bare.water_level),
        )

    @lazy
    def flowing(self) -> PointValues:
        """As in `FreshWater`."""
        return smoothstep(self.ice_thickness, _HIDING_ICE_M, 0) * self._can_be_liquid

    @lazy
    def _can_be_liquid(self) -> Mask:
        """By the cells' climate, since the height of each pixel would cut up lakes."""
        if (share := interpolators.thawed(self.world)) is None:
            return np.ones(self.points.shape[1:], bool)
        return share.linear(self._sites) > 0.5

    @property
    def water(self) -> PointValues:
        return self.ground.water

    def frozen(self, month: int | None) -> PointValues:
        return np.maximum(self.field("sea_ice", month), self.field("snow", month))

    def class_shares(self, name: str) -> Iterator[tuple[int, PointValues]]:
        classes = self.field(name)
        for kind in np.flatnonzero(np.bincount(classes.ravel())).tolist():
            yield kind, classes == kind

    def field(self, name: str, month: int | None = None) -> Array:
        """As `Dataset.field`. One that owes nothing to the fine ground is interpolated."""
        if name in _FINE and not is_users(self.world, name):
            return _FINE[name](self, month)
        grid = interpolators.field(self.world, name, month)
        values = (
            grid.linear(self._sites)
            if field_table(self.world)[name].is_numeric
            else grid.nearest(self._sites)
        )
        return values * (self.ground.water == SEA) if name in AT_SEA else values

    @lazy
    def ice_thickness(self) -> Array:
        """In m. Ice fills the valleys first, and peaks stand out of it until it is thick."""
        ground = self._bare.height
        if "ice_thickness" not in self.world:
            return np.zeros_like(ground)
        around_m = interpolators.ice_around(self.world).linear(self._sites)
        if not around_m.any():
            return around_m
        margin = smoothstep(around_m, 0, _OPAQUE_ICE_M) * smoothstep(around_m, *_MARGIN_M)
        sites = locate(self.warped(_MARGIN_WARP_CELLS * margin))
        sheets = interpolators.field(self.world, "ice_thickness")
        thickness = np.clip(sheets.cubic(sites), 0, 2 * sheets.linear(sites))
        # A cell's thin ice stands for glaciers on its summits, which `ice_cover` finds by itself.
        thickness *= smoothstep(thickness, *_SHEET_M)
        hidden = interpolators.field(self.world, "elevation").cubic(sites) - ground
        thickness += hidden * smoothstep(thickness, 0, _BURYING_ICE_M)
        # Its edge comes down to the shore, where a cliff would show the sea's pixels.
        at_shore = np.minimum(thickness, _SHORE_ICE_RISE * np.maximum(self._bare.water_level, 0))
        inland = smoothstep(interpolators.land_around(self.world).linear(self._sites), *_INLAND)
        return np.maximum(at_shore + (thickness - at_shore) * inland, 0)

    def warped(self, cells: Array | float) -> Points:
        """The points, displaced by noise of about so many cells, which gives an outline lobes."""
        return self._rounded + self._lobes * (cells * pi / 2 / self.world.resolution)

    @lazy
    def _lobes(self) -> Points:
        longest_km = _LOBE_CELLS * pi / 2 / self.world.resolution * self.world.radius_km
        return np.stack([self.patches(f"lobes {axis}", longest_km, _LOBE_GAIN) for axis in "xyz"])

    @lazy
    def geology(self) -> CloseGeology:
        return CloseGeology(self)

    def heights(self, *, ice: bool, water: bool) -> Array:
        """Of the ground in m, or of the ice or the water that lies on it."""
        solid = self._bare.height + self.ice_thickness if ice else self._bare.height
        return np.maximum(solid, self.ground.water_level) if water else solid

    @lazy
    def top(self) -> Array:
        """The height in m of what meets the air: ground, water or ice."""
        return self.heights(ice=True, water=True)

    @lazy
    def broad_top(self) -> Array:
        """`top` without its finest forms: those that hollows and ridges are measured against."""
        return self.top_in_pixels(_BROAD_PIXELS * max(self.pixel_m, FINEST_PIXEL_M))

    def top_in_pixels(self, pixel_m: float) -> Array:
        """`top`, as pixels several times as wide show it."""
        step = pixel_m / _NODES_PER_PIXEL / (1000 * self.world.radius_km)
        return sparsely(lambda nodes: Closeup(self.world, nodes, pixel_m).top, self.points, step)

    @lazy
    def steepness(self) -> Array:
        """The slope underfoot, which is steeper than a coarse pixel shows. Ice has none."""
        if is_barren(self.world):  # where it costs more than the heights, and is seldom wanted
            pixel = self.pixel_m / (1000 * self.world.radius_km)
            return self.underfoot(barren_ground(self.world).slope(self.points, pixel))
        return self.underfoot(self.ground.slope)

    def underfoot(self, slope: Array) -> Array:
        """As `steepness`, from any slope that these pixels show."""
        finer = max(self.pixel_m / _FOOTING_M, 1) ** _SLOPE_EXPONENT
        return slope * finer * smoothstep(self.ice_thickness, 3 * _OPAQUE_ICE_M, 0)

    @lazy
    def riverside(self) -> Array:
        """From 0 to 1: how well a stream waters the ground. It climbs no valley's wall."""
        wet = self.ground.riverside * smoothstep(self.steepness, 0.45, 0.05)
        # A floodplain ends at a ragged bluff, and has dry bars and wet swales within.
        wet = wet * np.exp(0.35 * self.patches("floods", 8, 0.85))
        return np.minimum(wet * (0.35 + smoothstep(wet, 0.2, 0.38)), 1)

    @lazy
    def _soils(self) -> Array:
        return self.patches("soils", 60)

    @lazy
    def rain_moisture(self) -> Array:
        """The rain over the potential evaporation, without what streams add."""
        water = self.field("annual_precipitation") * np.exp(_SOIL_SPREAD * self._soils)
        demand, summer_c = self.field("potential_evaporation"), self.field("summer_temperature")
        return usable_moisture(water, np.maximum(demand, 0), summer_c)

    @lazy
    def salt(self) -> Array:
        """From 0 to 1: over a half in a salt lake, or on the level floor of a salt flat."""
        salt = (saline := interpolators.saline(self.world)).spline(self._sites)
        if not salt.any():
            return salt
        # Without the warp, every small flat would be a disc.
        warped = saline.spline(locate(self.warped(_SALT_WARP_CELLS))) * (salt > 0)
        flat = warped * smoothstep(self.steepness, *_PLAYA_SLOPES)
        salt = np.where(self.ground.water == LAKE, salt, flat)
        return smoothstep(salt * (1 + 0.15 * self._soils), 0.1, 0.5)

    @lazy
    def habitat(self) -> Habitat:
        """With no Köppen classes, which only biomes need and which are slow."""
        ground, mean_c = self.ground, self.field("annual_temperature")
        soils, summer_c = self._soils, self.field("summer_temperature")
        exposure = _EXPOSURE_K_PER_KM * np.maximum(self.rise_km, 0)
        exposure += _SHELTER_K * self.patches("shelter", 12)
        return Habitat(
            moisture=self.rain_moisture + 0.8 * self.riverside,
            mean_c=mean_c,
            summer_c=summer_c - exposure,
            winter_c=self.field("winter_temperature"),
            koppen=np.zeros(mean_c.shape, np.uint8),
            ice=self.ice_cover,
            lake=ground.water == LAKE,
            saline=self.salt > 0.5,
            waterlogged=(self.steepness < _MARSH_SLOPE) & (self.riverside + 0.1 * soils > 0.8),
            daily_range=self._daily_range,
        )

    @lazy
    def plant_cover(self) -> Array:
        """Carried on under water, so that a shore's pixels can be blended."""
        land = self.habitat._replace(lake=np.zeros_like(self.habitat.lake))
        return plant_cover(land) * smoothstep(self.steepness, *_HOLDS_SOIL)

    def patches(self, name: str, longest_km: float, gain: float = 0.75) -> Array:
        """Noise of about 1 either way, to which finer pixels only add."""
        noise = Noise(self.world.seed, self.world.radius_km)
        shortest_km = 2.5 * max(self.pixel_m, _FINEST_PATCH_PIXEL_M) / 1000
        return noise.fbm(name, self._rounded, longest_km, shortest_km, gain) * (1 - gain**2) ** 0.5

    @lazy
    def _rules(self) -> Downscaling:
        return Downscaling.of(self.world)

    @lazy
    def _rounded(self) -> Points:
        """As the planet's own noise and cells take them."""
        return self.points.astype(np.float32)

    @lazy
    def _sites(self) -> Sites:
        return locate(self._rounded)

    @lazy
    def rise_km(self) -> Array:
        """How far the places lie above the world's own smooth surface."""
        smooth = interpolators.top(self.world)
        height_km = self._rules.height_km
        return (height_km(self.top) - height_km(smooth.cubic(self._sites))).astype(np.float32)

    @lazy
    def _warming(self) -> Array:
        return -self._rules.lapse_rate * self.rise_km

    @lazy
    def _annual_temperature(self) -> Array:
        return self._smooth["annual_temperature"] + self._warming

    @lazy
    def _annual_rain(self) -> Array:
        rain = np.maximum(self._smooth["annual_precipitation"], 0)
        return rain * (1 + np.tanh(self._rules.height_rain * self.rise_km))

    def _temperature(self, month: int | None) -> Array:
        mean = self._annual_temperature
        return self._whole_year[0][month - 1].reshape(mean.shape) if month else mean

    def _daily_extreme(self, name: str, month: int | None) -> Array:
        """The day's high or low, which lies as far from the mean as on the world's grid."""
        extreme, mean = (
            interpolators.field(self.world, each, month).linear(self._sites)
            for each in (name, "temperature")
        )
        return self._temperature(month) + (extreme - mean)

    @lazy
    def _daily_range(self) -> Array:
        if "daily_range" not in self.world:
            return np.full(self.top.shape, USUAL_DAILY_RANGE, np.float32)
        return self.field("daily_range")

    def _rain(self, month: int | None) -> Array:
        total = self._annual_rain
        return self._whole_year[1][month - 1].reshape(total.shape) if month else total / MONTHS

    def _year(self, at: Indices | slice) -> tuple[Array, Array]:
        """Temperature and rain, each `(months, places)`, at some of the places in a row."""
        sites = Sites(*(part.ravel()[at] for part in self._sites))
        warmth, rain = interpolators.seasons(self.world).linear(sites).reshape(2, MONTHS, -1)
        warmth += self._annual_temperature.ravel()[at]
        rain *= self._annual_rain.ravel()[at]
        return warmth, rain

    @lazy
    def _whole_year(self) -> tuple[Array, Array]:
        return self._year(slice(None))

    @lazy
    def ice_cover(self) -> Array:
        """The share of the ground under ice that lasts the year."""
        share = smoothstep(self.ice_thickness + 6 * self._bare.glacier, 0, 30).astype(np.float32)
        cold = np.flatnonzero(self.field("summer_temperature") < snow.NO_ICE_ABOVE)
        for at in np.array_split(cold, cold.size // _YEAR_BLOCK + 1) if cold.size else ():
            lasting = snow.ice_sheet(*self._year(at), self._rules, self._daily_range.take(at))
            lasting *= smoothstep(self.steepness.take(at), *_HOLDS_SNOW)
            share.put(at, np.maximum(share.take(at), lasting))
        return share

    @lazy
    def _snow_of_months(self) -> Array:
        cover = snow.snow_cover(*self._whole_year, self._rules, self._daily_range.ravel())
        return cover.reshape(MONTHS, *self.top.shape)

    def _snow(self, month: int | None) -> Array:
        cover = self._snow_of_months[month - 1] if month else self._snow_of_months.mean(axis=0)
        return np.maximum(cover * smoothstep(self.steepness, *_HOLDS_SNOW), self.ice_cover)

    @lazy
    def _koppen(self) -> Array:
        return koppen.classify(*self._whole_year, self.points[2].ravel() >= 0).reshape(
            self.top.shape
        )

    def _biome(self) -> Array:
        return classify(self.habitat._replace(koppen=self._koppen))

    def _ashore(self, values: Array) -> Array:
        return values * (self.ground.water != SEA)

    @lazy
    def _smooth(self) -> dict[str, Array]:
        """The cells' own climate."""
        values = interpolators.annual(self.world).cubic(self._sites)
        return dict(zip(interpolators.ANNUAL, values, strict=True))


AT_SEA = ("sea_ice", "sea_temperature", "current_east", "current_north")
_FINE: dict[str, Callable[[Closeup, int | None], Array]] = {
    "elevation": lambda at, _: at.ground.height,
    "water_level": lambda at, _: at.ground.water_level,
    "lake_depth": lambda at, _: (
        (at.ground.water_level - at.ground.height) * (at.ground.water == LAKE)
    ),
    "ice_thickness": lambda at, _: at.ice_thickness,
    "temperature": Closeup._temperature,
    "temperature_high": lambda at, month: at._daily_extreme("temperature_high", month),
    "temperature_low": lambda at, month: at._daily_extreme("temperature_low", month),
    "annual_temperature": lambda at, _: at._annual_temperature,
    "summer_temperature": lambda at, _: at._smooth["summer_temperature"] + at._warming,
    "winter_temperature": lambda at, _: at._smooth["winter_temperature"] + at._warming,
    "precipitation": Closeup._rain,
    "annual_precipitation": lambda at, _: at._annual_rain,
    "potential_evaporation": lambda at, _: (
        np.maximum(at._smooth["potential_evaporation"], 0)
        * np.exp(_EVAPORATION_PER_K * at._warming)
    ),
    "snow": lambda at, month: at._ashore(at._snow(month)),
    "ice_sheet": lambda at, _: at._ashore(at.ice_cover),
    "koppen": lambda at, _: at._ashore(at._koppen),
    "biome": lambda at, _: at._ashore(at._biome()),
    "rock": lambda at, _: at.geology.rock,
    "soil": lambda at, _: at.geology.soil,
    "vegetation": lambda at, _: at.plant_cover * (at.ground.water == DRY),
}
FINE_FIELDS = tuple(_FINE)
