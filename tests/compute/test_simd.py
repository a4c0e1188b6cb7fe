import numpy as np
import pytest

from worldgen.compute.jit import kernel
from worldgen.compute.simd import weighted_square


@kernel
def both_squares(values, first, stride, a, b):
    return (
        weighted_square(values, first, stride, (a[0], a[1]), (b[0], b[1])),
        weighted_square(values, first, stride, (a[0], a[1], a[2], a[3]), (b[0], b[1], b[2], b[3])),
    )


def test_a_weighted_square_is_the_product_of_matrices():
    rng = np.random.default_rng(1)
    grid, (down, across) = rng.random((9, 11), np.float32), rng.random((2, 4), np.float32)
    expected = [down[:n] @ grid[5 : 5 + n, 7 : 7 + n] @ across[:n] for n in (2, 4)]
    assert both_squares(grid.ravel(), 5 * 11 + 7, 11, down, across) == pytest.approx(expected)
