"""The type of every array. A kernel's docstring gives the shapes and units of its own."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
