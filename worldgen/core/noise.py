"""The choice of noise, which all stages share."""

from typing import Literal

from worldgen.core.params import Params, param


class NoiseParams(Params):
    """The noise that roughens coasts, plates and relief."""

    kind: Literal["simplex", "opensimplex"] = param(
        "simplex", help="Our own fast kernel, or the slower opensimplex package."
    )
