"""The whole config: each section lives beside the stage that it steers."""

from collections.abc import Iterator
from functools import cache
from typing import ClassVar, Literal

from pydantic import field_validator
from pydantic.fields import FieldInfo

from worldgen.climate import ClimateParams
from worldgen.config.history import checked_history
from worldgen.core.limits import MAX_RESOLUTION, MAX_SEED, MIN_RESOLUTION
from worldgen.core.params import Params, param
from worldgen.core.people import PeopleParams
from worldgen.core.planet import PlanetParams
from worldgen.imports.heightmap import HeightmapParams
from worldgen.plugins.section import with_sections
from worldgen.plugins.user_stage import UserStage
from worldgen.terrain.drawn.params import SketchParams
from worldgen.terrain.impacts.params import ImpactParams
from worldgen.terrain.landforms.hotspots import HotspotParams
from worldgen.terrain.lid.params import LidParams
from worldgen.terrain.surface.erosion import ErosionParams
from worldgen.terrain.surface.sea_level import SeaParams
from worldgen.terrain.tectonics.continents import ContinentParams
from worldgen.terrain.tectonics.drift import DriftParams
from worldgen.terrain.tectonics.plates import PlateParams
from worldgen.water import WaterParams


class NoiseParams(Params):
    """The noise that roughens coasts, plates and relief."""

    kind: Literal["simplex", "opensimplex"] = param(
        "simplex", help="Our own fast kernel, or the slower opensimplex package."
    )


class Config(Params):
    user_stages: ClassVar[tuple[UserStage, ...]] = ()

    seed: int | None = param(
        None, ge=0, le=MAX_SEED, help="The same seed gives the same world. Unset, one is chosen."
    )
    resolution: int = param(
        256, ge=MIN_RESOLUTION, le=MAX_RESOLUTION, help="Cells along the edge of a cube face."
    )
    history: tuple[str, ...] = param(
        (),
        help="The steps that changed the ground, oldest first, such as 'edit 1', 'sea 0.8' and "
        "'stage craters'. worldgen keeps this list; shorten it to undo a step.",
    )
    planet: PlanetParams = PlanetParams()
    sea: SeaParams = SeaParams()
    continents: ContinentParams = ContinentParams()
    plates: PlateParams = PlateParams()
    drift: DriftParams = DriftParams()
    hotspots: HotspotParams = HotspotParams()
    lid: LidParams = LidParams()
    impacts: ImpactParams = ImpactParams()
    erosion: ErosionParams = ErosionParams()
    noise: NoiseParams = NoiseParams()
    heightmap: HeightmapParams = HeightmapParams()
    sketch: SketchParams = SketchParams()
    climate: ClimateParams = ClimateParams()
    water: WaterParams = WaterParams()
    people: PeopleParams = PeopleParams()

    _check_history = field_validator("history")(checked_history)

    def flat(self) -> dict[str, object]:
        """Every value by its dotted key."""
        return {key: _value(self, key) for key in config_keys(type(self))}


def schema_of(stages: tuple[UserStage, ...]) -> type[Config]:
    """The config of worlds that have these stages of the user's."""
    return with_sections(Config, stages) if stages else Config


@cache
def config_keys(schema: type[Config] = Config) -> dict[str, FieldInfo]:
    """Every dotted key, with its type, bounds and help."""
    return dict(_keys(schema, ""))


def _keys(model: type[Params], prefix: str) -> Iterator[tuple[str, FieldInfo]]:
    for name, info in model.model_fields.items():
        if isinstance(info.default, Params):
            yield from _keys(type(info.default), f"{name}.")
        else:
            yield prefix + name, info


def _value(config: Config, key: str) -> object:
    section, _, name = key.rpartition(".")
    return getattr(getattr(config, section) if section else config, name)
