"""A world's geology, which can be read at any point."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from worldgen.compute.arrays import Array, CellValues, Points, PointValues
from worldgen.compute.curves import smoothstep
from worldgen.core.fields.geology import ROCK
from worldgen.geology import sand
from worldgen.geology.bedrock import Bedrock, Contacts, find_contacts, folding_of, on_lid, shares
from worldgen.geology.origin import Origin
from worldgen.geology.relief import measure_relief, strike_of
from worldgen.geology.setting import Plates, from_plates, from_sea_floor
from worldgen.sphere.calculus import smooth
from worldgen.sphere.geometry import tangent_part
from worldgen.sphere.grid import Grid, locate
from worldgen.sphere.halo import with_halo
from worldgen.sphere.interpolate import HALO, Stack
from worldgen.sphere.noise.fractal import Noise
from worldgen.sphere.resample import resample

FINEST_GRID = 256  # provinces are far wider than its cells, so a finer world adds nothing
PROVINCE_RADII_KM = (4500.0, 9000.0)  # past these radii, provinces keep their share of the globe
CONTACT_BLEND, SAND_BLEND, SHARP = 0.1, 0.15, 1e-6  # in the units of `Contacts`
ASHEN_VOLCANISM = 0.8  # soils form in ash where volcanoes are this active
DEEP_SAND = 0.55  # desert soils lie between the dunes of a sand sea's margin
STRETCHED_HEIGHT_M = (700, 1400)  # weak crust this high spreads under its own weight
BARE_FLOOR = (0.0, 0.05)  # shares of the planet, over which the sea leaves the continents' shelves
ISLAND_RUGGEDNESS_M = (40, 160)  # oceanic crust has volcanoes where it is as rugged as an island
RIVERLESS_SAND = 0.7  # without rivers to bring it, sand is this much scarcer
CLIMATE_FIELDS = (
    *("annual_precipitation", "potential_evaporation", "ice_sheet"),
    *("coarse_wind_east", "coarse_wind_north"),
)


class Fields(Protocol):
    def __getitem__(self, name: str, /) -> Array: ...


class Structure(NamedTuple):
    """How the rock lies. All but the strike run from 0 to 1."""

    folding: Array
    faulting: Array  # active normal faults: rifts, and basins and ranges
    bedding: Array  # flat beds or lava flows, which wear into steps
    volcanism: Array  # young volcanoes
    strike: Points  # the unit tangent along folds and faults; its sign is arbitrary


class Geology:
    """Smooth functions of place. Only `dunes`, and the sand in `rock`, depend on the climate."""

    def __init__(self, fields: Fields, seed: int, radius_km: float, origin: Origin) -> None:
        self._fields, self.origin, self.radius_km = fields, origin, radius_km
        self.grid = grid = Grid(min(fields["elevation"].shape[-1], FINEST_GRID))
        self._noise = noise = Noise(seed, float(np.clip(radius_km, *PROVINCE_RADII_KM)))
        elevation = resample(fields["elevation"], grid.n)
        self.relief = measure_relief(elevation, noise.radius_km, _drained(fields, origin))
        if origin.crust == "plates":
            plates = Plates(*(fields[name] for name in Plates._fields))
            self._setting = from_plates(plates, elevation, noise.radius_km)
        else:
            self._setting = from_sea_floor(elevation.clip(0) if origin.is_lid else elevation, noise)
        self._contacts = find_contacts(self.relief, self._setting, noise)
        if origin.is_lid:
            self._contacts = on_lid(self._contacts, resample(fields["resurfaced"], grid.n), origin)
        self._contact_reader = _Reader(self._contacts)

    def with_climate(self, fields: Fields) -> "Geology":
        """A geology that was begun from the ground alone, with all of the world's fields."""
        whole = copy(self)
        whole._fields = fields
        return whole

    def contacts(self, points: Points) -> Contacts:
        return Contacts(*self._contact_reader(points))

    def bedrock(self, points: Points) -> Bedrock:
        """Each rock's share, blended over some tens of kilometres at a contact."""
        return shares(self.contacts(points), CONTACT_BLEND)

    def bedrock_of_cells(self) -> Bedrock:
        """The same on a whole grid, of at most `FINEST_GRID`."""
        return shares(self._contacts, CONTACT_BLEND)

    def structure(self, points: Points) -> Structure:
        contacts = self.contacts(points)
        rock, folding = shares(contacts, CONTACT_BLEND), folding_of(contacts.folded)
        faulting, volcanism, *tensor = self._structure_reader(points)
        layered = rock.sandstone + rock.shale + rock.limestone + rock.basalt
        return Structure(
            folding=folding * (1 - rock.alluvium - rock.basalt - rock.andesite).clip(0),
            faulting=faulting.clip(0, 1),
            bedding=layered * (1 - folding),
            volcanism=volcanism.clip(0, 1) * (rock.andesite + rock.basalt),
            strike=strike_of(tensor, points),
        )

    def dunes(self, points: Points) -> sand.Dunes:
        share = smoothstep(self.sand_depth(points), -SAND_BLEND, SAND_BLEND)
        return sand.dunes_of(share, tangent_part(np.stack(self._drift_reader(points)), points))

    def rock(self, points: Points) -> PointValues:
        """The class of `ROCK` on land, with sharp contacts."""
        return rock_class(self.contacts(points), self.sand_depth(points))

    def sand_depth(self, points: Points) -> PointValues:
        """0 on the edge of a sand sea, and near 1 in its heart."""
        return self._sand_reader(points)[0]

    def terrain(self, points: Points) -> list[PointValues]:
        """The ruggedness in metres, and the wetness: from -1 on a hill to 1 in a valley."""
        return self._terrain_reader(points)

    @cached_property
    def _terrain_reader(self) -> "_Reader":
        return _Reader([self.relief.ruggedness, np.tanh(self.relief.valleys)])

    @cached_property
    def _structure_reader(self) -> "_Reader":
        setting, relief = self._setting, self.relief
        weak = self._noise.fbm("extension", self.grid.points, 2500, 1200) + 2 * setting.back_arc
        stretched = smoothstep(weak, 0.1, 0.8) * smoothstep(relief.regional, *STRETCHED_HEIGHT_M)
        stretched *= smoothstep(self._contacts.folded, 1.5, 0.5)
        islands = setting.oceanic * smoothstep(relief.ruggedness, *ISLAND_RUGGEDNESS_M)
        volcanism = np.maximum.reduce([setting.arc, setting.rift, islands])
        return _Reader([np.maximum(setting.rift, stretched), volcanism, *relief.grain])

    @cached_property
    def _sand_reader(self) -> "_Reader":
        return _Reader([self.sand_depth_of_cells])

    @cached_property
    def sand_depth_of_cells(self) -> CellValues:
        rain, demand, ice = (resample(self._fields[f], self.grid.n) for f in CLIMATE_FIELDS[:3])
        speed = resample(np.hypot(*self._winds).mean(axis=0), self.grid.n)
        # Sand travels, so it answers to the climate of its region.
        aridity = smooth(np.minimum((rain + 1) / (demand + 1), 0.5), 60 / self._noise.radius_km)
        supply = sand.sand_supply(self.relief, self._noise)
        supply -= RIVERLESS_SAND * (self.origin.is_lid and not self.origin.water_fraction)
        return sand.sand_seas(supply, aridity, speed * (1 - ice))

    @cached_property
    def _drift_reader(self) -> "_Reader":
        return _Reader(sand.sand_drift(*self._winds))

    @property
    def _winds(self) -> list[Array]:
        return [self._fields[name] for name in CLIMATE_FIELDS[3:]]


def _drained(fields: Fields, origin: Origin) -> float:
    """From 0 to 1: how far the sea lies below the continents. No edit can change it."""
    if origin.is_lid:
        return 1.0
    if origin.water_fraction is None:
        return 0.0
    crust = fields["crust"]
    continents = np.average(crust.mean(axis=0), weights=Grid(crust.shape[-1]).face_area)
    return float(smoothstep(1 - origin.water_fraction - continents, *BARE_FLOOR))


def rock_class(contacts: Contacts, sand_depth: PointValues) -> PointValues:
    classes = np.array([ROCK.classes.index(name) for name in Bedrock._fields], np.uint8)
    bedrock = classes[np.argmax(shares(contacts, SHARP), axis=0)]
    return np.where(sand_depth > 0, np.uint8(ROCK.classes.index("sand")), bedrock)


class _Reader:
    """Several fields on one grid, read together at points."""

    def __init__(self, fields: Iterable[CellValues]) -> None:
        self._fields = [values.astype(np.float32, copy=False) for values in fields]
        self._centres = Grid(self._fields[0].shape[-1]).points

    def __call__(self, points: Points) -> list[PointValues]:
        if points is self._centres or np.array_equal(points, self._centres):
            return self._fields
        return list(self._stack.cubic(locate(points)))

    @cached_property
    def _stack(self) -> Stack:
        dilated = (with_halo(field, HALO) for field in self._fields)
        return Stack(dilated, len(self._fields), self._fields[0].shape[-1])
