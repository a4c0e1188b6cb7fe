"""Names for arrays that say what they hold. To the type checker they are all alike."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Points: TypeAlias = Array  # unit vectors, (3, ...)
CellValues: TypeAlias = Array  # one value for each cell of the cube grid, (6, n, n) or flat
PointValues: TypeAlias = Array  # one value for each of some points
Mask: TypeAlias = Array  # booleans
Indices: TypeAlias = Array  # whole numbers that index another array
Raster: TypeAlias = Array  # (rows, columns) or (rows, columns, channels)
