"""What the field table says of each field."""

from dataclasses import dataclass

import numpy as np

from worldgen.sphere.geometry import Array
from worldgen.sphere.grid import read_only
from worldgen.sphere.threads import over_blocks

CELLS = ("face", "y", "x")
DRIFT_CELLS = ("face", "drift_y", "drift_x")
CLIMATE_CELLS = ("face", "climate_y", "climate_x")


@dataclass(frozen=True)
class Field:
    name: str
    dtype: str
    dims: tuple[str, ...]
    unit: str  # as UDUNITS spells it; empty for classes and indices
    description: str
    # Values are whole multiples of this power of two, so their low bits compress to nothing.
    step: float | None = None
    classes: tuple[str, ...] = ()  # the name of each value, from 0
    standard_name: str = ""  # from the CF conventions
    stored: bool = True  # False for what stages only pass to one another

    @property
    def is_numeric(self) -> bool:
        """Whether values may be averaged: classes and indices may not."""
        return np.dtype(self.dtype).kind == "f"

    def finished(self, values: Array) -> Array:
        """The values as a world keeps them: of this dtype, rounded and read-only."""
        if values.ndim != len(self.dims):
            raise TypeError(f"{self.name} has the dimensions {self.dims}, not {values.shape}")
        # Kernels trust their input, and one NaN could send them off the end of an array.
        if self.is_numeric and values.size and not np.isfinite([values.min(), values.max()]).all():
            raise ArithmeticError(f"{self.name} is not finite")
        if self.step is None:
            return read_only(np.ascontiguousarray(values, self.dtype))
        source, rounded, step = values.reshape(-1), np.empty(values.size, self.dtype), self.step

        def round_block(start: int, stop: int) -> None:
            # Adding zero turns -0.0 into 0.0.
            rounded[start:stop] = np.rint(source[start:stop] / step) * step + 0.0

        over_blocks(round_block, values.size)
        return read_only(rounded.reshape(values.shape))
