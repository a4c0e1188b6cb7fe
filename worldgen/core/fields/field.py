"""What the field table says of each field."""

from dataclasses import dataclass

import numpy as np

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, exact_kernel
from worldgen.compute.threads import BLOCK, over_blocks
from worldgen.sphere.grid import flat_input, read_only

# A name stands in config keys, in datasets and in file names.
PLAIN_NAME = r"[a-z][a-z0-9_]{0,63}"

CELLS = ("face", "y", "x")
DRIFT_CELLS = ("face", "drift_y", "drift_x")
CLIMATE_CELLS = ("face", "climate_y", "climate_x")


@dataclass(frozen=True)
class Field:
    """An array that a stage writes.

    For a field of your own, give only `name`, and any of `unit`, `description` and `classes`.

    Parameters
    ----------
    name : str
        Small letters, digits and underscores, beginning with a letter.
    dtype : str
        The NumPy type in which it is kept. A field with classes is always ``"u1"``.
    dims : tuple of str
        The names of its dimensions. The default is the world's grid.
    unit : str
        As UDUNITS spells it, or empty for classes and indices.
    description : str
        One line, for legends and exported files.
    step : float or None
        Values are rounded to multiples of this power of two, so that they compress well.
    classes : tuple of str
        The name of each value, from 0, each as one word.
    standard_name : str
        Its name in the CF conventions, if it has one.
    stored : bool
        False for what stages only pass to one another.
    """

    name: str
    dtype: str = "f4"
    dims: tuple[str, ...] = CELLS
    unit: str = ""
    description: str = ""
    step: float | None = None
    classes: tuple[str, ...] = ()
    standard_name: str = ""
    stored: bool = True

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
            if self.step and block.dtype == target.dtype == np.float32:
                is_finite = _round(flat_input(block), np.float32(self.step), target[start:stop])
            elif (is_finite := bool(np.isfinite(block).all())) and self.step:
                target[start:stop] = np.rint(block / self.step) * self.step + 0.0
            # Kernels trust their input, and one NaN could send them off the end of an array.
            if not is_finite:
                raise ArithmeticError(f"{self.name} is not finite")

        if self.is_numeric:
            over_blocks(finish, source.size, block=2 * BLOCK)
        return read_only(kept)


@exact_kernel
def _round(values: Array, step: Scalar, result: Array) -> bool:
    """Round to multiples of a power of two, and say whether all the values were finite."""
    zero, per_step, is_finite = np.float32(0), np.float32(1) / step, True
    for i in range(values.size):
        result[i] = np.rint(values[i] * per_step) * step + zero  # which turns -0.0 into 0.0
        is_finite &= values[i] * zero == zero
    return is_finite
