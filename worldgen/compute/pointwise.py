"""Formulas that are written for one point, and run over arrays in one vectorised loop.

NumPy would make a pass over memory, and take the GIL, for each operator.
"""

from collections.abc import Callable
from functools import cache, cached_property, wraps
from typing import Any, cast, get_args, get_type_hints

import numpy as np
from numpy import float32

from worldgen.compute.arrays import Array
from worldgen.compute.jit import Function, Scalar, _Kernel, digest_of, exact_inlined
from worldgen.compute.signatures import spelled
from worldgen.compute.threads import BLOCK, over_blocks


def pointwise(function: Function) -> Function:
    """Let Python call a function of numbers with arrays of one shape, or tuples of such arrays.

    It works in float64, and gives float32 arrays: one, or the tuple that its annotation names.
    A kernel can call it with numbers. Like an `exact_kernel`, it rounds alike at every point, and
    it vectorises only if it calls nothing of the C library but `sqrt`.
    """
    return cast(Function, _Pointwise(function, inline=True, exact=True))


@exact_inlined
def lesser(a: Scalar, b: Scalar) -> Scalar:
    return a if a < b else b  # `min` would check for NaN


@exact_inlined
def greater(a: Scalar, b: Scalar) -> Scalar:
    return a if a > b else b


@exact_inlined
def clip(value: Scalar, low: Scalar, high: Scalar) -> Scalar:
    return lesser(greater(value, low), high)


@exact_inlined
def unit_range(value: Scalar) -> Scalar:
    return clip(value, float32(0), float32(1))


@exact_inlined
def ramp(value: Scalar, start: Scalar, end: Scalar) -> Scalar:
    """`curves.smoothstep` for one number."""
    share = clip((value - start) * (1 / (end - start)), 0.0, 1.0)
    return share * share * (3 - 2 * share)


@exact_inlined
def exp(x: Scalar) -> Scalar:
    """Good to 7 digits from -10 to 10. Far below that it is as good as 0."""
    x = greater(x, -80.0) / 64
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    return y**64


@exact_inlined
def tanh(x: Scalar) -> Scalar:
    return 1 - 2 / (exp(2 * lesser(x, 10.0)) + 1)


class _Pointwise(_Kernel):
    def __call__(self, *args: Any) -> Any:
        arrays, kinds = list[Array](), list[object]()
        args = _flat(args, arrays, kinds)
        if len(shapes := {array.shape for array in arrays}) != 1:
            raise ValueError(f"{self.function.__name__} needs arrays of one shape, not {shapes}.")
        (count, result), shape, size = self._result, arrays[0].shape, arrays[0].size
        rows = tuple([np.empty(size, float32) for _ in range(count)])
        # Flat arrays differ only in their dtypes, which are far quicker to read than a signature.
        if not (loop := self._loops.get(key := tuple(kinds))):
            signature = spelled(0), spelled(size), _read_only(spelled(args)), spelled(rows)
            loop = self._loops[key] = self.prepared(signature)
        if size <= 2 * BLOCK:
            loop(0, size, args, rows)
        else:
            over_blocks(loop, size, args, rows)
        return result(*(rows if len(shape) == 1 else [row.reshape(shape) for row in rows]))

    @cached_property
    def _loops(self) -> dict[tuple[object, ...], Callable[..., None]]:
        return {}

    @cached_property
    def _result(self) -> tuple[int, Callable[..., Any]]:
        """How many arrays the function gives, and what puts them together."""
        kind = get_type_hints(self.function)["return"]
        if hasattr(kind, "_fields"):
            return len(kind._fields), kind
        if getattr(kind, "__origin__", None) is tuple:
            return len(get_args(kind)), lambda *rows: rows
        return 1, lambda row: row

    @cached_property
    def digest(self) -> str:
        return digest_of((self, _Pointwise._entry.__code__, _lowering.__wrapped__.__code__))

    def _entry(self) -> Any:
        formula, (read, write, compiler) = self, _lowering()

        @wraps(self.function, updated=())
        def loop(start: int, stop: int, args: Any, rows: Any) -> None:
            for i in range(start, stop):
                write(rows, i, formula(*read(args, i)))

        del loop.__wrapped__  # numba would take the formula's parameters for the loop's
        return self._jitted(loop, pipeline_class=compiler, _nrt=False)


def _flat(values: Any, arrays: list[Array], kinds: list[object]) -> Any:
    """Nested tuples, with their arrays flat and their numbers floats. It adds to the two lists."""
    members: list[Any] = []
    for value in values:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            kinds.append(value.dtype.num)
            members.append(value.ravel())
        else:
            kinds.append(type(value))
            members.append(
                _flat(value, arrays, kinds) if isinstance(value, tuple) else float(value)
            )
    return tuple.__new__(type(values), members)


def _read_only(spelling: Any) -> Any:
    """One loop then serves arrays with either flag."""
    if isinstance(spelling, tuple):
        return spelling[0], *map(_read_only, spelling[1:])
    return spelling.replace(" rw", " r")


@cache
def _lowering() -> tuple[Any, Any, Any]:
    """How numba reads a point from nested tuples, how it writes one, and the loop's compiler."""
    from numba import types
    from numba.core.cgutils import unpack_tuple
    from numba.core.compiler import Compiler
    from numba.extending import intrinsic

    def of_point(kind: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            named = getattr(kind, "instance_class", None)
            return types.BaseTuple.from_types([*map(of_point, kind)], named)
        return types.float64

    def load(context: Any, builder: Any, kind: Any, value: Any, i: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            members = zip(kind, unpack_tuple(builder, value), strict=True)
            loaded = [load(context, builder, *member, i) for member in members]
            return context.make_tuple(builder, of_point(kind), loaded)
        if not isinstance(kind, types.Array):
            return value
        place = builder.gep(context.make_array(kind)(context, builder, value).data, [i])
        number = context.unpack_value(builder, kind.dtype, place)
        return context.cast(builder, number, kind.dtype, types.float64)

    def store(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (rows, i, point), (row_kinds, _, kinds) = args, signature.args
        is_tuple = isinstance(kinds, types.BaseTuple)
        numbers, kinds = (unpack_tuple(builder, point), kinds) if is_tuple else ([point], [kinds])
        for row, number, kind in zip(unpack_tuple(builder, rows), numbers, kinds, strict=True):
            place = builder.gep(context.make_array(row_kinds[0])(context, builder, row).data, [i])
            builder.store(context.cast(builder, number, kind, types.float32), place)

    @intrinsic
    def read(_typing: Any, args: Any, i: Any) -> Any:
        return of_point(args)(args, i), lambda context, builder, _, values: load(
            context, builder, args, *values
        )

    @intrinsic
    def write(_typing: Any, rows: Any, i: Any, point: Any) -> Any:
        return types.void(rows, i, point), store

    class Unaliased(Compiler):
        """The results are new arrays. Unless LLVM knows that, it won't vectorise among so many."""

        def __init__(self, *args: Any) -> None:
            super().__init__(*args)
            self.state.flags.noalias = True

    return read, write, Unaliased
