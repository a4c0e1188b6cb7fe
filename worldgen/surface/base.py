"""One interface to a world's ground: from its cells (`grid.py`), or the zoom's (`zoomed.py`)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from worldgen.compute.arrays import Array, Mask, Points, PointValues, Raster
from worldgen.dataset import Dataset
from worldgen.raster.frame import BLOCK_SIDE, Frame, Images
from worldgen.raster.pixels import Pixels, Subset

Made = TypeVar("Made")


class Patch(ABC):
    """The surface at some points. Every array has their shape."""

    @property
    @abstractmethod
    def water(self) -> PointValues:
        """DRY, SEA, LAKE or RIVER. Water under an ice sheet counts as dry."""

    @abstractmethod
    def heights(self, *, ice: bool, water: bool) -> PointValues:
        """Of the ground in m, or of the ice or the water that lies on it."""

    @abstractmethod
    def field(self, name: str, month: int | None = None) -> PointValues:
        """As `Dataset.field`."""

    @abstractmethod
    def frozen(self, month: int | None) -> PointValues:
        """The share that is under snow or ice."""

    @abstractmethod
    def class_shares(self, name: str) -> Iterator[tuple[int, PointValues]]:
        """Some classes of a field of the land, each with its share. The shares sum to 1."""


class Terrain(NamedTuple):
    """A block of a picture's ground."""

    height: Raster  # m: of the land or its ice, and of the sea floor
    land: Raster  # the share of the pixel that is not sea
    inland: Raster  # pixels from the coast, negative at sea; true only near it
    rugged: Raster  # about 0.1 on plains and 1 in high mountains
    shade: Raster  # from -1 in full shadow to 1 in full light, and 0 on the flat


class FreshWater(NamedTuple):
    """A block of a picture's lakes, and of the rivers that are wider than a line."""

    inside: Raster  # pixels from the shore, negative outside; true only near it
    is_lake: Mask
    flowing: Raster  # 1 where a stream can run, and 0 under ice or where no water is liquid
    tidal: Raster  # from 0 to 1: how much the water looks like the sea's, at a river's mouth


class Reaches(NamedTuple):
    """Straight pieces of river, pointing downstream. One that goes on ends where another starts."""

    starts: Points
    ends: Points
    flow: Array  # m3/s
    width_m: Array | None = None  # None for rivers that are only lines


class Courses(NamedTuple):
    """Points along one river after another, from upstream."""

    counts: Array  # how many each river has
    lat: PointValues
    lon: PointValues
    flow: PointValues  # m3/s


class Regions(NamedTuple):
    """Areas on a frame, ready to be traced."""

    labels: Raster
    level: Raster  # positive inside them, and smooth across their shore
    lead: Raster | float  # how far each pixel's label leads its neighbours', which places borders
    figures: dict[str, Array]  # by label


@dataclass(frozen=True)
class Surface(ABC):
    """A world's ground, water and fields, as pixels of one size show them.

    The methods for pictures return a function of a block's pixels, so that what all blocks need is
    made once, and on all threads.
    """

    world: Dataset
    pixel: float  # radians

    block_shape: ClassVar[tuple[int, int]] = BLOCK_SIDE, 4 * BLOCK_SIDE  # of pictures
    own_fields: ClassVar[tuple[str, ...]] = ()  # those that it does not take from the cells
    has_own_features: ClassVar[bool] = False  # peaks, islets and streams that no gazetteer lists

    @property
    def pixel_m(self) -> float:
        # Rounded, so that one size of pixel is one level of detail however it was worked out.
        return float(f"{1000 * self.world.radius_km * self.pixel:.12g}")

    @abstractmethod
    def at(self, points: Points) -> Patch:
        """Points that lie together."""

    def under(self, pixels: Pixels) -> Patch:
        """A block's patch, worked out once for all who ask."""
        return pixels.once(self, lambda _: self.at(pixels.exact_points))

    def read(self, points: Points, value: Callable[[Patch], PointValues]) -> PointValues:
        """A value at any number of points in any order, in bounded memory."""
        return value(self.at(points))

    @abstractmethod
    def images(
        self, frame: Frame, draw: Callable[[Pixels, Patch], Images], margin: int = 0
    ) -> Images:
        """`Frame.images`, with the patch under each block."""

    @abstractmethod
    def terrain(self, *, crags: bool = False) -> Callable[[Pixels], Terrain]:
        """`crags` asks that rough land be shaded with ridges, even where none are known."""

    @abstractmethod
    def fresh_water(self) -> Callable[[Pixels, Raster], FreshWater]:
        """The function takes `Terrain.land` too."""

    @abstractmethod
    def ice_cover(self) -> Callable[[Pixels, Subset], PointValues]:
        """The share of some pixels that is under ice all year."""

    @abstractmethod
    def least_flow(self, pen: float, scale: float = 1, stream_scale: float = 1) -> float:
        """The m3/s that a river needs to be drawn, where a fine line is `pen` pixels wide.

        `scale` multiplies it, and so does `stream_scale` if there are streams finer than the cells.
        """

    @abstractmethod
    def rivers(
        self, least_flow: float, margin: float, make: Callable[[Reaches], Made]
    ) -> Callable[[Pixels, Mask], Made]:
        """What `make` gives for at least the rivers within `margin` pixels of some of a block's."""

    @abstractmethod
    def river_courses(self, frame: Frame) -> Courses:
        """At least the rivers that cross a frame."""

    @abstractmethod
    def land_masses(self, frame: Frame) -> Regions: ...

    @abstractmethod
    def lakes(self, frame: Frame) -> Regions:
        """With each one's `level_m` and its greatest `depth_m`."""

    @abstractmethod
    def zones(self, frame: Frame, name: str) -> Regions:
        """A field's classes on land."""

    def prepare(self, points: Points) -> None:  # noqa: B027 (most surfaces have nothing to do)
        """Work out on all threads what a few blocks over these points will need."""

    def sweeping(self) -> AbstractContextManager[None]:
        """Within it, keep only what one pass over the planet needs, to spare memory."""
        return nullcontext()


def lake_figures(labels: Array, level_m: Array, depth_m: Array) -> dict[str, Array]:
    """From the label, the water's level and the depth at every place that is in a lake."""
    figures = {name: np.zeros(labels.max(initial=0) + 1) for name in ("depth_m", "level_m")}
    np.maximum.at(figures["depth_m"], labels, depth_m)
    np.maximum.at(figures["level_m"], labels, level_m)
    return {name: values.round(2) for name, values in figures.items()}


def chains(starts: Sequence[Hashable], ends: Sequence[Hashable], flow: Array) -> list[list[int]]:
    """Join reaches end to start, into rivers. At a confluence the larger goes on."""
    starting = {start: reach for reach, start in enumerate(starts)}
    feeder = {ends[reach]: reach for reach in np.argsort(flow, kind="stable").tolist()}
    onward = {reach: starting[place] for place, reach in feeder.items() if place in starting}
    rivers = [[reach] for reach in sorted(set(range(len(starts))) - set(onward.values()))]
    for river in rivers:
        while river[-1] in onward:
            river.append(onward[river[-1]])
    return rivers
