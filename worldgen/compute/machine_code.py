"""Run a compiled kernel without importing numba, which would take half a second.

The code needs only LLVM's linker and three small C libraries of numba's. This reaches into
numba, so it serves only the releases that we have tested. `benchmarks/startup.py` measures it.
"""

import builtins
import ctypes
import math
import os
import pickle
import sys
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

_unpickle = cache(pickle.loads)


class MachineCode(NamedTuple):
    object_file: bytes
    entry: str  # the symbol of the function that Python calls
    environment: str  # and of the pointer through which that finds its `constants`
    constants: list[Any]

    def loaded(self, name: str) -> Callable[..., Any]:
        import llvmlite.binding as llvm

        functions = link_runtime()
        # An engine for each kernel, since two processes may have given their code the same symbols.
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine()
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.object_file))
        engine.finalize_object()
        environment = functions.Environment({})
        environment.consts[:] = self.constants
        pointer = engine.get_global_value_address(self.environment)
        ctypes.c_void_p.from_address(pointer).value = id(environment)
        entry = engine.get_function_address(self.entry)
        return functions.make_function(builtins, name, "", entry, environment, (engine,))


@cache
def toolchain() -> tuple[object, ...]:
    """All that decides a kernel's machine code, beside the kernel itself."""
    import llvmlite.binding as llvm
    import numpy

    release = (_numba_folder() / "_version.py").read_bytes()
    harmless = "NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS", "NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"
    settings = [s for s in os.environ.items() if s[0].startswith("NUMBA_") and s[0] not in harmless]
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM can't list them on every system
        features = ""
    versions = sys.version, release, llvm.llvm_version_info, numpy.__version__
    return *versions, sorted(settings), *processor, features


@cache
def link_runtime() -> ModuleType:
    """Tell LLVM where the functions lie that kernels call. Gives numba's maker of functions."""
    import llvmlite.binding as llvm

    functions, helpers, memory = map(
        _numba_library, ("_dynfunc", "_helperlib", "core.runtime._nrt_python")
    )
    memory.memsys_use_cpython_allocator()
    symbols = {"_Py_NoneStruct": id(None), "worldgen_unpickle": id(_unpickle)}
    for value in vars(builtins).values():
        if isinstance(value, type) and issubclass(value, BaseException):
            symbols[f"PyExc_{value.__name__}"] = id(value)
    for name, address in (functions.c_helpers | helpers.c_helpers).items():
        symbols[f"numba_{name}"] = address
        if hasattr(math, name) or hasattr(math, name.removesuffix("f")):
            symbols[name] = address
    for name, address in memory.c_helpers.items():
        symbols[name if name.startswith("_") else f"NRT_{name}"] = address
    for name, address in symbols.items():
        llvm.add_symbol(name, address)
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return functions


def _numba_library(path: str) -> ModuleType:
    if library := sys.modules.get(name := f"numba.{path}"):
        return library
    spec = PathFinder.find_spec(name, [str(_numba_folder().joinpath(*path.split(".")[:-1]))])
    assert spec
    library = module_from_spec(spec)
    sys.modules.pop(name, None)  # or a later import of numba would not bind it to its package
    return library


@cache
def _numba_folder() -> Path:
    spec = find_spec("numba")
    assert spec
    return Path(str(spec.origin)).parent
