"""What the field table says of each field."""

from dataclasses import dataclass

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.grid import read_only

# A name stands in config keys, in datasets and in file names.
PLAIN_NAME = r"[a-z][a-z0-9_]{0,63}"

CELLS = ("face", "y", "x")
DRIFT_CELLS = ("face", "drift_y", "drift_x")
CLIMATE_CELLS = ("face", "climate_y", "climate_x")


@dataclass(frozen=True)
class Field:
    """An array that a stage writes. A user's has a name, and a unit, description or classes."""

    name: str
    dtype: str = "f4"
    dims: tuple[str, ...] = CELLS
    unit: str = ""  # as UDUNITS spells it; empty for classes and indices
    description: str = ""
    # Values are whole multiples of this power of two, so their low bits compress to nothing.
    step: float | None = None
    classes: tuple[str, ...] = ()  # the name of each value, from 0
    standard_name: str = ""  # from the CF conventions
    stored: bool = True  # False for what stages only pass to one another

    def __post_init__(self) -> None:
        if isinstance(self.classes, list):
            object.__setattr__(self, "classes", tuple(self.classes))
        if self.classes:
            object.__setattr__(self, "dtype", "u1")

    @property
    def is_numeric(self) -> bool:
        """Whether values may be averaged: classes and indices may not."""
        return np.dtype(self.dtype).kind == "f"

    def finished(self, values: Array) -> Array:
        """The values as a world keeps them: of this dtype, rounded and read-only."""
        if values.ndim != len(self.dims):
            raise TypeError(f"{self.name} has the dimensions {self.dims}, not {values.shape}")
        kept = (
            np.empty(values.shape, self.dtype)
            if self.step
            else np.ascontiguousarray(values, self.dtype)
        )
        source, target = (values if self.step else kept).reshape(-1), kept.reshape(-1)

        def finish(start: int, stop: int) -> None:
            block = source[start:stop]
            # Kernels trust their input, and one NaN could send them off the end of an array.
            if not np.isfinite(block).all():
                raise ArithmeticError(f"{self.name} is not finite")
            if self.step:
                # Adding zero turns -0.0 into 0.0.
                target[start:stop] = np.rint(block / self.step) * self.step + 0.0

        if self.is_numeric:
            over_blocks(finish, source.size, block=2 * BLOCK)
        return read_only(kept)
