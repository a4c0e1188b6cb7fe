"""The config's section on impacts."""

from worldgen.core.params import Params, param


class ImpactParams(Params):
    """Impact craters."""

    surface_age_gyr: float = param(
        0.0,
        ge=0,
        le=4.5,
        help="How long the surface has gathered craters, at the Moon's rates. Most are over 3.8.",
    )
    air_pressure_bar: float | None = param(
        None,
        ge=0,
        le=100,
        help="The air that stopped the small ones and wore down the rest. Unset, it is "
        "climate.pressure_bar; set, that can change and leave the ground as it is.",
    )
    in_heightmap: bool = param(
        False, help="A heightmap shows its own craters, so add only those finer than its cells."
    )

    def under(self, pressure_bar: float) -> "ImpactParams":
        """With this air, unless another is set. No air acts where there are no craters."""
        if self.air_pressure_bar is not None or not self.surface_age_gyr:
            return self
        return self.model_copy(update={"air_pressure_bar": pressure_bar})
