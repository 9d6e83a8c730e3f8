"""Compile the package's own code with Numba, and keep the machine code on disk.

Left alone, Numba optimises each function and makes machine code of it, and does both again in every caller.
Here only an `Entry`, which Python calls, becomes machine code. All that it calls is `Inner`.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numba
from llvmlite import binding
from numba.core import types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.imputils import lower_constant
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.core.types.misc import unliteral
from numba.extending import models, register_model

F = TypeVar("F", bound=Callable[..., Any])
_OPTIONS = {"nopython": True, "no_cfunc_wrapper": True, "error_model": "numpy"}


class _Library(JITCodeLibrary):
    """One function's LLVM code. An inner function's is only linked into its callers, as it stands."""

    inner = False
    optimise: Callable[[Any], None]

    def _optimize_functions(self, module: Any) -> None:
        """Put variables in registers, so that callers copy less and optimise faster."""
        module.data_layout = self.codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_refprune_pass()
        passes.run(module, self.codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        if not self.inner:
            self.optimise(self)

    def _finalize_final_module(self) -> None:
        if not self.inner:
            super()._finalize_final_module()
        self._finalized = True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    """Numba's lowering to LLVM, into a `_Library`."""

    _name = "reproduce_lowering"
    lowering_class: Any = None

    def run_pass(self, state: Any) -> bool:
        settings = vars(state.func_id.func)
        state.library = library = _Library(state.targetctx.codegen(), state.func_id.func_qualname)
        library.enable_object_caching()
        library.optimise = settings.get("optimise", JITCodeLibrary._optimize_final_module)
        library.inner = state.flags.no_compile = state.flags.no_cpython_wrapper
        self.lowering_class = settings.get("lowering", Lower)
        return super().run_pass(state)


class _Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [(_Lowering if p is NativeLowering else p, text) for p, text in manager.passes]
        manager.finalize()
        return [manager]


class _InnerType(types.Dispatcher):
    """A function passed as an argument. It carries no address, which would forbid caching."""


register_model(_InnerType)(models.OpaqueModel)
lower_constant(_InnerType)(lambda context, *_: context.get_dummy_value())


class Inner(CPUDispatcher):
    """A function that only compiled code calls. Its attribute `lowering` may replace Numba's `Lower`."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        options |= {"no_cpython_wrapper": True}
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=_Pipeline)

    @property
    def _numba_type_(self) -> Any:
        return _InnerType(self)

    def add_overload(self, result: Any) -> None:
        """Callers find a function by its entry point. This one has none, so its library stands in."""
        self.targetctx.insert_user_function(result.library, result.fndesc, [result.library])
        self.overloads[result.signature.args] = result._replace(entry_point=result.library)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Left alone, Numba compiles the function again for each constant it is called with.
        plain = {name: unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template([unliteral(kind) for kind in args], plain)


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """A damaged file, as a full disk or a killed process leaves it, counts as a miss."""
        try:
            return super().load_overload(signature, context)
        except Exception:
            self.flush()
            return None


class Entry(CPUDispatcher):
    """A function that Python calls. Its attribute `optimise(library)` may replace Numba's LLVM passes."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=_Pipeline)
        self._inner = Inner(function, **options)
        with suppress(RuntimeError):  # there is nowhere to write
            self._cache = _Cache(function)

    @property
    def _numba_type_(self) -> Any:
        return self._inner._numba_type_

    @global_compiler_lock
    def compile(self, signature: Any) -> Any:
        """If another process is compiling this function, wait for it, and then load what it has stored."""
        with ExitStack() as files:
            with suppress(ImportError, OSError, TypeError):  # no locks on this system, or no cache
                import fcntl

                lock = Path(self._cache.cache_path, f"{self.py_func.__qualname__}.lock")
                fcntl.flock(files.enter_context(lock.open("w")), fcntl.LOCK_EX)
            return super().compile(signature)


def fast(function: F, **options: bool) -> F:
    """numba.njit with a cache.

    Numba's cache watches only the function's own file. Use `fast_with` to call another file's functions.
    """
    return function if numba.config.DISABLE_JIT else Entry(function, **options)


def fast_with(*modules: ModuleType, **options: bool) -> Callable[[F], F]:
    """`fast` for a function that calls compiled functions of these other modules."""

    def decorate(function: F) -> F:
        sources = "".join(map(inspect.getsource, modules))
        function.__qualname__ += "_" + hashlib.sha256(sources.encode()).hexdigest()[:20]
        return fast(function, **options)

    return decorate


# For a function that only compiled code calls, and that makes no array. A call of it is free.
inlined = fast_with(_nrt=False, forceinline=True)
