"""How a world's ground was made, which decides what its geology is read from."""

from collections.abc import Mapping
from math import inf
from typing import Any, Literal, NamedTuple, Self

from worldgen.geology.setting import Plates

# Plagioclase floats on a magma ocean only where the pressure is low. The Moon (1.6 m/s2) has such a
# crust, and Mercury and Mars (3.7) have not.
FLOTATION_GRAVITY_M_S2 = 2.5


class Origin(NamedTuple):
    """It comes from the config, so that a world stored without some fields gets no other rock."""

    # The last three are the first crusts of stagnant lids.
    crust: Literal["plates", "map", "anorthosite", "basalt", "ice"] = "map"
    water_fraction: float | None = None  # None if the user's map or drawing sets the coast

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Self:
        def key(section: str, name: str, default: Any = None) -> Any:
            return config.get(section, {}).get(name, default)

        water_fraction = key("sea", "water_fraction")
        if key("plates", "count") == 1:
            if key("lid", "crust") == "ice":
                return cls("ice", water_fraction)
            floats = key("planet", "gravity_m_s2", inf) < FLOTATION_GRAVITY_M_S2
            return cls("anorthosite" if floats else "basalt", water_fraction)
        if key("heightmap", "file"):
            return cls("map")
        return cls("plates", None if key("sketch", "file") else water_fraction)

    @property
    def is_lid(self) -> bool:
        return self.crust not in ("plates", "map")

    @property
    def sources(self) -> tuple[str, ...]:
        """The fields that tell the crust's history."""
        return ("resurfaced",) if self.is_lid else Plates._fields if self.crust == "plates" else ()
