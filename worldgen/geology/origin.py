"""How a world's ground was made, which decides what its geology is read from."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Self

from worldgen.geology.setting import Plates


class Origin(NamedTuple):
    """It comes from the config, so that a world stored without some fields gets no other rock."""

    crust: Literal["plates", "map", "rock", "ice"] = "map"  # the last two are stagnant lids
    water_fraction: float | None = None  # None if the user's map or drawing sets the coast

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Self:
        def key(section: str, name: str, default: Any = None) -> Any:
            return config.get(section, {}).get(name, default)

        water_fraction = key("sea", "water_fraction")
        if key("plates", "count") == 1:
            return cls(key("lid", "crust", "rock"), water_fraction)
        if key("heightmap", "file"):
            return cls("map")
        return cls("plates", None if key("sketch", "file") else water_fraction)

    @property
    def is_lid(self) -> bool:
        return self.crust in ("rock", "ice")

    @property
    def sources(self) -> tuple[str, ...]:
        """The fields that tell the crust's history."""
        return ("resurfaced",) if self.is_lid else Plates._fields if self.crust == "plates" else ()
