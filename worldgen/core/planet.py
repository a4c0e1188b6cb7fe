"""The planet's constants. A stage asks for each one that it uses by name."""

import math

from pydantic import field_validator

from worldgen.core.params import Params, param

EARTH_GRAVITY = 9.81  # m/s2
SHORTEST_DAY_H = 4


class PlanetParams(Params):
    """Size, spin and orbit. The defaults are Earth's."""

    radius_km: float = param(6371.0, ge=200, le=20000, help="Radius at sea level.")
    gravity_m_s2: float = param(
        EARTH_GRAVITY, ge=1, le=30, help="At the surface. It acts on the air and on ice sheets."
    )
    axial_tilt_deg: float = param(23.44, ge=0, le=90, help="Tilt of the axis; it makes seasons.")
    rotation_period_h: float = param(
        23.934,
        ge=-10000,
        le=10000,
        help="One turn against the stars. Negative spins backwards. At least 4 either way.",
    )
    year_days: float = param(
        365.256, ge=1, le=10000, help="Time for one orbit, in Earth's days. A month is a twelfth."
    )
    tidally_locked: bool = param(
        False, help="Keep the star over 0 N 0 E. The planet then turns once a year, with no tilt."
    )
    star_temperature_k: float = param(
        5772.0, ge=2500, le=7500, help="Of the star's surface. Snow looks dark to a cool, red star."
    )
    solar_constant_w_m2: float = param(
        1361.0, ge=1, le=1_000_000, help="Sunlight at the orbit's mean distance."
    )
    eccentricity: float = param(0.0167, ge=0, le=0.5, help="How far the orbit is from a circle.")
    perihelion_deg: float = param(
        283.0, ge=0, le=360, help="Where the sun is nearest, as an angle from the March equinox."
    )

    @property
    def turn_h(self) -> float:
        """The time that one turn really takes."""
        return 24 * self.year_days if self.tidally_locked else self.rotation_period_h

    @property
    def solar_day_h(self) -> float:
        """From one noon to the next. It is infinite if a turn takes just a year."""
        suns_an_hour = abs(1 / self.turn_h - 1 / (24 * self.year_days))
        return 1 / suns_an_hour if suns_an_hour else math.inf

    @property
    def obliquity_deg(self) -> float:
        """The tilt that the axis really has."""
        return 0 if self.tidally_locked else self.axial_tilt_deg

    @field_validator("rotation_period_h")
    @classmethod
    def _holds_together(cls, hours: float) -> float:
        if abs(hours) < SHORTEST_DAY_H:
            raise ValueError(f"a turn must take at least {SHORTEST_DAY_H} hours, either way")
        return hours
