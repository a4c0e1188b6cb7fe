"""A priority queue of integers for kernels, several times as quick there as `heapq`.

It is a heap in which each node has four children, so that they share a cache line. The caller keeps
the array and the count. Unused places, at least three, hold `EMPTY`, which spares some tests.
"""

import numpy as np
from numpy import uint64

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Scalar, inlined, kernel

EMPTY = np.iinfo(np.int64).max
_ONE, _TWO, _FOUR = uint64(1), uint64(2), uint64(4)


@kernel
def enlarged(heap: Array, size: int) -> Array:
    larger = np.empty(size, np.int64)
    for i in range(size):
        larger[i] = heap[i] if i < heap.size else EMPTY
    return larger


@inlined
def push(heap: Array, count: int, key: Scalar) -> int:
    """Returns the new count."""
    at = uint64(count)
    while at and heap[(at - _ONE) >> _TWO] > key:
        heap[at], at = heap[(at - _ONE) >> _TWO], (at - _ONE) >> _TWO
    heap[at] = key
    return count + 1


@inlined
def drop_least(heap: Array, count: int) -> int:
    """Remove `heap[0]`, and return the new count."""
    last, at = uint64(count - 1), uint64(0)
    key, heap[last] = heap[last], EMPTY
    while _FOUR * at + _ONE < last:
        first = _FOUR * at + _ONE
        left = first + uint64(heap[first + _ONE] < heap[first])
        right = first + _TWO + uint64(heap[first + _TWO + _ONE] < heap[first + _TWO])
        child = left + (right - left) * uint64(heap[right] < heap[left])
        if heap[child] >= key:
            break
        heap[at], at = heap[child], child
    heap[at] = key if last else EMPTY
    return count - 1
