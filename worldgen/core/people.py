"""The config's section on people. No stage reads it, since they are worked out on request."""

from worldgen.core.params import Params, param


class PeopleParams(Params):
    """Who lives there. These change no stored field."""

    crowding: float = param(
        1.0, ge=0, le=10, help="Scales the population. At 1, Earth holds about a billion."
    )
    realms: int = param(100, ge=0, le=2000, help="How many realms, if there are towns enough.")
