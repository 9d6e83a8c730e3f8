"""Decorators that compile the package's own inner loops with Numba."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def fast(function: F) -> F:
    """numba.njit, cached where there is somewhere to write.

    Numba's cache watches only the function's own file. Use `fast_with` to call another file's functions.
    """
    dispatcher = numba.njit(error_model="numpy")(function)
    if not numba.config.DISABLE_JIT:
        with suppress(RuntimeError):
            dispatcher.enable_caching()
    return cast(F, dispatcher)


def fast_with(*modules: ModuleType) -> Callable[[F], F]:
    """`fast` for a function that calls compiled functions of these other modules."""

    def decorate(function: F) -> F:
        sources = "".join(map(inspect.getsource, modules))
        function.__qualname__ += "_" + hashlib.sha256(sources.encode()).hexdigest()[:20]
        return fast(function)

    return decorate
