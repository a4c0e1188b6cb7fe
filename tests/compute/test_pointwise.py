"""A formula for one point gives what NumPy gives for arrays."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from worldgen.compute.arrays import Array
from worldgen.compute.curves import smoothstep
from worldgen.compute.pointwise import exp, pointwise, ramp, tanh
from worldgen.compute.threads import BLOCK, thread_limit


class Pair(NamedTuple):
    first: Array
    second: Array


@pointwise
def curves(x: Array) -> tuple[Array, Array, Array]:
    return exp(x), tanh(x), ramp(x, 3, -2)


@pointwise
def chosen(pair: Pair, is_first: Array, times: float) -> Pair:
    return Pair(times * (pair.first if is_first else pair.second), curves(pair.first)[2])


def test_the_curves_are_numpys():
    x = np.linspace(-10, 10, 2001)
    truth = np.exp(x), np.tanh(x), smoothstep(x, 3, -2)
    np.testing.assert_allclose(curves(x), truth, rtol=3e-7, atol=1e-12)
    far = np.array([-1e30, -500, 500])
    np.testing.assert_allclose(curves(far)[1], [-1, -1, 1], rtol=1e-7)
    np.testing.assert_allclose(curves(far)[0][:2], 0, atol=1e-30)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=3), st.integers(-5, 5))
def test_tuples_masks_and_numbers_of_any_layout_reach_each_point(shape, times):
    first, second = np.random.default_rng(shape).normal(size=(*shape, 2)).T
    found = chosen(Pair(first, second), first > second, times)
    assert found.first.dtype == np.float32
    assert first.flags.writeable
    np.testing.assert_array_equal(found.first, np.float32(times * np.maximum(first, second)))
    np.testing.assert_allclose(found.second, smoothstep(first, 3, -2), rtol=1e-6)


def test_a_point_has_one_value_whatever_its_place_and_the_threads():
    x = np.random.default_rng(1).normal(size=3 * BLOCK + 5)
    with thread_limit(2):
        whole = np.array(curves(x))
    for part in (slice(1, 2), slice(3, 40), slice(-7, None)):
        np.testing.assert_array_equal(curves(x[part]), whole[:, part])


def test_arrays_of_two_shapes_are_refused():
    with pytest.raises(ValueError, match="one shape"):
        chosen(Pair(np.zeros(3), np.zeros(4)), np.zeros(3, bool), 1)
