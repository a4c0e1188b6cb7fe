"""The types of a kernel's arguments, told apart as numba would, and as quickly."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np

# "int64" for a number, "float32 2 C rw" for an array, and for a tuple its class and its members'.
Spelling: TypeAlias = str | tuple[Any, ...]

_C_ORDER, _FORTRAN_ORDER, _WRITEABLE = 0x1, 0x2, 0x400  # NumPy's flags


def spelled(value: Any) -> Spelling:
    if isinstance(value, np.ndarray):
        return _array(value.dtype, value.ndim, value.flags.num)
    if isinstance(value, tuple):
        return type(value), *map(spelled, value)
    return _scalar(value.__class__)


def numba_type(spelling: Spelling) -> Any:
    from numba import from_dtype, types

    if isinstance(spelling, tuple):
        kind, *members = spelling
        return types.BaseTuple.from_types([*map(numba_type, members)], kind)
    if spelling == "none":
        return types.none
    dtype, *array = spelling.split()
    scalar = from_dtype(np.dtype(dtype))
    return types.Array(scalar, int(array[0]), array[1], array[2] == "r") if array else scalar


@cache
def _array(dtype: np.dtype, dimensions: int, flags: int) -> str:
    layout = "C" if flags & _C_ORDER else "F" if flags & _FORTRAN_ORDER else "A"
    return f"{dtype} {dimensions} {layout} {'rw' if flags & _WRITEABLE else 'r'}"


@cache
def _scalar(kind: type) -> str:
    if kind is type(None):
        return "none"
    dtype = np.dtype(int if issubclass(kind, int) and kind is not bool else kind)
    if dtype.kind not in "biufc":
        raise TypeError(f"A kernel takes numbers, arrays, tuples and None, and no {kind.__name__}.")
    return str(dtype)
