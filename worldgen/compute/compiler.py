"""Compile a kernel with numba, and spare it the work that makes no kernel faster."""

import operator
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
from llvmlite.binding import parse_assembly
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic

from worldgen.compute.machine_code import MachineCode, link_runtime
from worldgen.compute.signatures import Spelling, numba_type

# A kernel calls this to return an array. numba's own version would import numba.
_UNPICKLE = """
@worldgen_unpickle = external global i8
declare i8* @PyBytes_FromStringAndSize(i8*, i64)
declare i8* @PyObject_CallOneArg(i8*, i8*)
declare void @Py_DecRef(i8*)
define linkonce_odr i8* @numba_unpickle(i8* %data, i32 %size, i8* %hash) {
  %length = sext i32 %size to i64
  %bytes = call i8* @PyBytes_FromStringAndSize(i8* %data, i64 %length)
  %value = call i8* @PyObject_CallOneArg(i8* @worldgen_unpickle, i8* %bytes)
  call void @Py_DecRef(i8* %bytes)
  ret i8* %value
}
"""


def lean_jit(function: Callable[..., Any], pipeline_class: type = Compiler, **options: Any) -> Any:
    """As `numba.njit`."""
    scope = _BUILTINS | function.__globals__
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    copy.__qualname__, copy.__module__ = function.__qualname__, function.__module__
    return numba.njit(copy, pipeline_class=_with_our_library(pipeline_class), **options)


def machine_code(dispatcher: Any, signature: tuple[Spelling, ...]) -> tuple[MachineCode, bool]:
    """The code of a function from `lean_jit`, and whether another process could run it."""
    link_runtime()
    dispatcher.compile(arguments := tuple(map(numba_type, signature)))
    compiled = dispatcher.overloads[arguments]
    library, function = compiled.library, compiled.fndesc
    symbols = function.llvm_cpython_wrapper_name, function.env_name
    code = MachineCode(library._get_compiled_object(), *symbols, compiled.environment.consts)
    return code, not library.has_dynamic_globals


class _Library(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        if module.name != "wrapper":
            super().add_ir_module(module)
            return
        # This only unpacks the arguments from Python, but is often longer than the kernel.
        for function in (each for each in module.functions if not each.is_declaration):
            function.attributes.add("noinline")
            function.attributes.add("optnone")
        for text in (str(module), _UNPICKLE):
            parsed = parse_assembly(text)
            parsed.triple, parsed.data_layout = module.triple, module.data_layout
            self._final_module.link_in(parsed)


@cache
def _with_our_library(pipeline: Any) -> type:
    class Pipeline(pipeline):
        def compile_extra(self, function: Callable[..., Any]) -> Any:
            self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return Pipeline


def _extreme(beats: Callable[[Any, Any], Any]) -> Any:
    """Python's `min` or `max` of several numbers."""

    @intrinsic
    def extreme(typing: Any, *kinds: Any) -> Any:
        def lower(context: Any, builder: Any, _signature: Any, packed: Any) -> Any:
            compare = context.get_function(beats, types.boolean(common, common))
            best, *others = (
                context.cast(builder, builder.extract_value(packed[0], k), kind, common)
                for k, kind in enumerate(kinds)
            )
            for other in others:
                best = builder.select(compare(builder, (other, best)), other, best)
            return best

        common = typing.unify_types(*kinds)
        return (common(types.StarArgTuple.from_types(kinds)), lower) if len(kinds) > 1 else None

    return extreme


@intrinsic
def _truncated(_typing: Any, kind: Any) -> Any:
    """Python's `int`."""
    whole = kind if isinstance(kind, types.Integer) else types.int64
    return whole(kind), lambda context, builder, _, x: context.cast(builder, x[0], kind, whole)


# numba compiles its own versions as functions, once for each mix of types.
_BUILTINS = {"min": _extreme(operator.lt), "max": _extreme(operator.gt), "int": _truncated}
