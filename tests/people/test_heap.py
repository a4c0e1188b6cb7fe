import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from worldgen.compute.jit import kernel
from worldgen.people.heap import EMPTY, drop_least, push


@kernel
def played(moves, heap, popped):
    count = 0
    for k, move in enumerate(moves):
        if move >= 0:
            count = push(heap, count, move)
        elif count:
            popped[k], count = heap[0], drop_least(heap, count)


@given(st.lists(st.integers(-15, 40), max_size=120))
def test_each_pop_gives_the_least_that_is_left(moves):
    moves, left, expected = moves + [-1] * len(moves), [], []
    for move in moves:
        left = sorted([*left, move] if move >= 0 else left)
        expected.append(left.pop(0) if move < 0 and left else -1)
    popped = np.full(len(moves), -1)
    played(np.array(moves, int), np.full(len(moves) + 3, EMPTY), popped)
    assert popped.tolist() == expected
