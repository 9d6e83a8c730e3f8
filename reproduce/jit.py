"""Decorators that compile the package's own inner loops with Numba."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """A damaged file, as a full disk or a killed process leaves it, counts as a miss."""
        try:
            return super().load_overload(signature, context)
        except Exception:
            self.flush()
            return None


def cached(dispatcher: Any) -> Any:
    """The Numba function, with its machine code kept on disk if there is somewhere to write."""
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(dispatcher.py_func)
    return dispatcher


def fast(function: F, **options: bool) -> F:
    """numba.njit with a cache.

    Numba's cache watches only the function's own file. Use `fast_with` to call another file's functions.
    """
    compiler = numba.njit(error_model="numpy", **options)
    return function if numba.config.DISABLE_JIT else cached(compiler(function))


def fast_with(*modules: ModuleType, **options: bool) -> Callable[[F], F]:
    """`fast` for a function that calls compiled functions of these other modules."""

    def decorate(function: F) -> F:
        sources = "".join(map(inspect.getsource, modules))
        function.__qualname__ += "_" + hashlib.sha256(sources.encode()).hexdigest()[:20]
        return fast(function, **options)

    return decorate


def inlined(*modules: ModuleType) -> Callable[[F], F]:
    """`fast_with` for a function that only compiled code calls, and that makes no array. A call is free."""
    return fast_with(*modules, _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
