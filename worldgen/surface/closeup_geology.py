"""Rock and soil on the zoom's ground, where contacts follow the contours."""

from typing import TYPE_CHECKING
from weakref import proxy

import numpy as np

from worldgen.compute.arrays import PointValues
from worldgen.compute.lazy import lazy
from worldgen.core.fields.geology import ROCK
from worldgen.dataset import geology_of
from worldgen.geology.bedrock import Bedrock, Contacts, in_valleys, shares
from worldgen.geology.model import ASHEN_VOLCANISM, DEEP_SAND, rock_class
from worldgen.geology.soil import Site, classify_soil
from worldgen.surface.zoom.surface import SEA

if TYPE_CHECKING:
    from worldgen.surface.closeup import Closeup

_FRAYING_CELLS = 0.1  # how far a contact strays from its smooth line
_FLOODPLAIN, _THIN_SAND = 0.7, 0.25  # the shares from which these deposits are mapped
_SOFT_CONTACT = 0.04  # in the units of `Contacts`: debris hides the line itself
_STEEP_RUGGEDNESS_M = 600.0  # a slope of 1 wears its soil as land this rugged does


class CloseGeology:
    def __init__(self, near: "Closeup") -> None:
        # `near` holds this. In a cycle, every block's arrays would wait for the garbage collector.
        self._near: Closeup = proxy(near)
        self._geology = geology_of(near.world)

    @lazy
    def bedrock(self) -> Bedrock:
        return shares(self._contacts, _SOFT_CONTACT)

    @lazy
    def rock(self) -> PointValues:
        """The zoom's own sands and floodplains lie on top."""
        near, ground = self._near, self._near.ground
        alluvium = np.maximum(self._contacts.alluvium, ground.alluvium - _FLOODPLAIN)
        rock = rock_class(self._contacts._replace(alluvium=alluvium), ground.sand - _THIN_SAND)
        rock[near.habitat.saline] = ROCK.classes.index("salt")
        return rock * (near.water != SEA)

    @lazy
    def soil(self) -> PointValues:
        near = self._near
        site = Site(
            rock=self.rock,
            biome=near.field("biome"),
            mean_c=near.habitat.mean_c,
            summer_c=near.habitat.summer_c,
            humidity=near.rain_moisture,
            height_m=near.ground.height,
            ruggedness_m=0.5 * self._ruggedness_m + _STEEP_RUGGEDNESS_M * near.steepness,
            wetness=self._valleys,
            thaws=near.flowing > 0.5,
            shifting=(self._geology.sand_depth(self._points) > DEEP_SAND) | (near.riverside > 0.8),
            ash=self._geology.structure(self._points).volcanism > ASHEN_VOLCANISM,
        )
        return classify_soil(site)

    @lazy
    def _points(self) -> PointValues:
        return self._near.warped(_FRAYING_CELLS)

    @lazy
    def _ruggedness_m(self) -> PointValues:
        return self._geology.terrain(self._near.points)[0]

    @lazy
    def _valleys(self) -> PointValues:
        """From -1 on a hill that the cells are too coarse to show, to 1 in such a valley."""
        return np.tanh(-1000 * self._near.rise_km / (2 * self._ruggedness_m))

    @lazy
    def _contacts(self) -> Contacts:
        return in_valleys(self._geology.contacts(self._points), self._valleys)
