"""Two things that a kernel can't say in Python: a filter's sum in vector instructions, and a hint.

They are written in LLVM's own instructions, which every processor accepts.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any


class _Intrinsic:
    """A function for kernels, whose body is given numba's types and writes LLVM's instructions."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.py_func = function

    def __call__(self, *_: Any) -> Any:
        raise TypeError(f"Only a kernel can call {self.py_func.__name__}.")

    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        self._callee = intrinsic(self.py_func)
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(self._callee)


@_Intrinsic
def weighted_square(_: Any, values: Any, first: Any, stride: Any, down: Any, across: Any) -> Any:
    """The sum of `down[y] * across[x] * values[first + y * stride + x]`.

    `values` is flat and contiguous. The weights are two tuples of two numbers, or of four. LLVM
    vectorises a loop over neighbouring elements, but not one that reads a square at each step.
    """
    from llvmlite import ir
    from numba import types

    side, first, stride = len(across), types.intp, types.intp  # numba converts any integers
    assert down == across == types.UniTuple(values.dtype, side)

    def write(context: Any, code: Any, _: Any, arguments: Any) -> Any:
        array, at, step, rows, columns = arguments
        data = context.make_array(values)(context, code, array).data
        vector, lane = ir.VectorType(columns.type.element, side), ir.IntType(32)

        def packed(numbers: Any, order: Iterable[int]) -> Any:
            result = vector(None)
            for place, k in enumerate(order):
                result = code.insert_element(result, code.extract_value(numbers, k), lane(place))
            return result

        total = None
        for y in range(side):
            row = code.load(code.bitcast(code.gep(data, [at]), vector.as_pointer()), align=1)
            row = code.fmul(row, packed(rows, [y] * side), flags=["contract"])
            total, at = code.fadd(total, row, flags=["contract"]) if y else row, code.add(at, step)
        total = code.fmul(total, packed(columns, range(side)))
        for gap in range(side // 2, 0, -1):  # each lane adds another, until all hold the sum
            others = ir.VectorType(lane, side)([k ^ gap for k in range(side)])
            total = code.fadd(total, code.shuffle_vector(total, total, others))
        return code.extract_element(total, lane(0))

    return values.dtype(values, first, stride, down, across), write


@_Intrinsic
def prefetch(_: Any, values: Any, index: Any) -> Any:
    """Start to load an element of a contiguous array, by its flat index. Any index is safe."""
    from llvmlite import ir
    from numba import types

    index = types.intp

    def write(context: Any, code: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(values)(context, code, arguments[0]).data
        number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = code.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        place = code.bitcast(code.gep(data, arguments[1:]), pointer)
        code.call(hint, [place, number(0), number(3), number(1)])  # to read, soon, as data

    return types.void(values, index), write
