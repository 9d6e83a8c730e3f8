"""Compile plain cipher functions with Numba, to run natively or to trace themselves.

A cipher needs no decorators. Each function it reaches is copied, with the language's functions and
tables among its globals exchanged for one flavour's. Numba's own cache sees only the outermost
function's file, so the entry point is named after a hash of everything reached.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import types
from numba.core.caching import FunctionCache
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.imputils import lower_constant
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import unliteral
from numba.extending import models, register_model

from . import words
from .lowering import MemoryType, Table, primitives, unpacker
from .tape import CipherError, Source, function_key


class _PlacedLower(Lower):
    def lower_inst(self, inst: Any) -> None:
        self.builder.place = function_key(self.func_ir.func_id.code) | inst.loc.line
        super().lower_inst(inst)


@register_pass(mutates_CFG=True, analysis_only=False)
class _PlacedLowering(NativeLowering):
    """Tells the builder which line it is lowering, which Numba does not tell an operator."""

    _name = "placed_lowering"
    lowering_class = _PlacedLower


class _Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [(_PlacedLowering if p is NativeLowering else p, text) for p, text in manager.passes]
        manager.finalize()
        return [manager]


class _HelperType(types.Dispatcher):
    """A function passed as an argument. It carries no address, which would forbid caching."""


register_model(_HelperType)(models.OpaqueModel)
lower_constant(_HelperType)(lambda context, *_: context.get_dummy_value())


class _Helper(CPUDispatcher):
    @property
    def _numba_type_(self) -> Any:
        return _HelperType(self)

    def compile(self, signature: Any) -> Any:
        # Caught here, a failure is told of the innermost function, and not of a mode that calls it.
        try:
            return super().compile(signature)
        except CipherError:
            raise
        except Exception as error:
            raise _one_sentence(error, self.py_func) from None

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Left alone, Numba compiles the function again for each constant it is called with.
        plain = {name: unliteral(kind) for name, kind in kws.items()}
        template = super().get_call_template([unliteral(kind) for kind in args], plain)
        for signature in self.nopython_signatures:
            result = signature.return_type
            parts = result if isinstance(result, BaseTuple) else [result]
            if any(isinstance(part, MemoryType) for part in parts):
                raise CipherError(defined_at(self.py_func), "a function may fill an array, not return one.")
        return template


def defined_at(function: Callable[..., Any]) -> Source:
    """The first line of a function."""
    code = function.__code__
    return Source(code.co_filename, code.co_firstlineno, code.co_name)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


@cache
def _engine() -> str:
    return _digest([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


@cache
def _code_digest(code: CodeType, file: str) -> tuple[str, list[str]]:
    """The hash of some code, and the names that it uses. With an empty `file`, line numbers are left out."""
    parts = [
        (c.co_code, c.co_names, file and (c.co_firstlineno, c.co_linetable), c.co_argcount, c.co_varnames)
        + tuple(k for k in c.co_consts if not isinstance(k, CodeType))
        for c in _codes(code)
    ]
    function_key(code)
    return _digest(file, code.co_name, parts), sorted({name for c in _codes(code) for name in c.co_names})


_HELPERS: dict[str, _Helper] = {}
_OPTIONS = {"nopython": True, "no_cfunc_wrapper": True, "_nrt": False, "error_model": "numpy"}


class _Cloner:
    """Gives the hash of each value that a function reaches, and the copy of it that Numba compiles."""

    def __init__(self, flavour: str, placed: bool = True) -> None:
        self.flavour, self.placed = flavour, placed
        self.seen: dict[Any, tuple[str, Any] | None] = {}

    def copy(self, value: Any, names: list[str]) -> tuple[str, Any]:
        value = getattr(value, "py_func", value) if isinstance(value, CPUDispatcher) else value
        if isinstance(value, FunctionType) and value.__module__ == words.__name__:
            return value.__name__, primitives(self.flavour).get(value, value)
        if isinstance(value, FunctionType):
            return self.function(value)
        if isinstance(value, words.Memory):
            return str((value.key, value.offset, value.width, len(value))), Table(self.flavour, value)
        if isinstance(value, words.Word):
            return self.copy(value.value, names)
        if isinstance(value, tuple | list):
            items = [self.copy(item, names) for item in value]
            return _digest([key for key, _ in items]), tuple(item for _, item in items)
        if isinstance(value, np.ndarray):
            return _digest(value.dtype.str, value.shape, value.tobytes()), value
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in ("numpy", "math"):
            found = {
                name: self.copy(vars(value)[name], [other for other in names if other != name])
                for name in names
                if name in vars(value)
            }
            module = ModuleType(value.__name__)
            vars(module).update({name: item for name, (_, item) in found.items()})
            return _digest([(name, key) for name, (key, _) in found.items()]), module
        return ascii(list(value) if isinstance(value, EnumType) else value), value

    def function(self, function: FunctionType) -> tuple[str, Any]:
        if function not in self.seen:
            self.seen[function] = None
            self.seen[function] = self._function(function)
        copied = self.seen[function]
        if copied is None:
            raise CipherError(defined_at(function), "a cipher's function cannot call itself.")
        return copied

    def _function(self, function: FunctionType) -> tuple[str, Any]:
        code = function.__code__
        own, names = _code_digest(code, code.co_filename if self.placed else "")
        scope = function.__globals__
        reached = {name: self.copy(scope[name], names) for name in names if name in scope}
        cells = [self.copy(cell.cell_contents, names) for cell in function.__closure__ or ()]
        defaults = self.copy(function.__defaults__ or (), names)
        keys = [(name, key) for name, (key, _) in reached.items()], [key for key, _ in cells], defaults[0]
        key = _digest(_engine(), self.flavour, own, keys)
        if key not in _HELPERS:
            copied = {name: item for name, (_, item) in reached.items()} | {"__name__": __name__}
            closure = tuple(CellType(item) for _, item in cells)
            clone = FunctionType(code, copied, code.co_name, defaults[1] or None, closure)
            # Symbols of separately cached libraries meet in one process, so they must differ too.
            clone.__qualname__ = f"{code.co_name}_{key}"
            options = _OPTIONS | {"no_cpython_wrapper": True}
            _HELPERS[key] = _Helper(clone, targetoptions=options, pipeline_class=_Pipeline)
        return key, _HELPERS[key]


def fingerprint(value: object, placed: bool = True) -> str:
    """A hash of a function, or a tuple, and of every function, table and constant that it reaches now.

    Unless `placed`, moving the code to other lines or another file leaves the hash as it is.
    """
    return _Cloner("traced", placed).copy(value, [])[0]


_PASSED: set[str] = set()


def once(check: Callable[[], object], *facts: object) -> None:
    """Run a check, unless it has passed on the same facts before. An empty file in Numba's cache says so."""
    if (name := f"passed_{_digest(facts)}") in _PASSED:
        return
    try:
        marker = Path(FunctionCache(_entry).cache_path, name)
    except RuntimeError:  # nowhere to write: check in each process
        marker = None
    if not (marker and marker.exists()):
        check()
    _PASSED.add(name)
    if marker:
        marker.touch()


def _entry(rows: Any) -> None:
    body(*unpack(rows))  # type: ignore[name-defined]  # noqa: F821 (bound in each copy)


@cache
def _dispatcher(key: str, body: Any, flavour: str, widths: tuple[int, ...]) -> Callable[[Any], None]:
    scope = {"body": body, "unpack": unpacker(flavour, widths), "__name__": __name__}
    entry = FunctionType(_entry.__code__, scope)
    entry.__qualname__ = f"{flavour}_{_digest(key, widths)}"
    dispatcher = CPUDispatcher(entry, targetoptions=_OPTIONS)
    with suppress(RuntimeError):  # nowhere to write: compile each time
        dispatcher.enable_caching()
    return dispatcher.compile((types.int64[:, ::1],))


def compiled(function: Callable[..., Any], flavour: str, widths: tuple[int, ...]) -> Callable[[Any], None]:
    """The function as machine code that takes one row of (address or key, length) for each array."""
    return _dispatcher(*_Cloner(flavour).copy(function, []), flavour, widths)


def _one_sentence(error: Exception, function: Callable[..., Any]) -> CipherError:
    """Numba tells the innermost place first, after the lines that say what went wrong there."""
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    noise = "Failed in", "\x1b", "During:", "Pass "
    what = next((line for line in lines if not line.startswith(noise)), "")
    what = what.replace("NRT required but not enabled", "it makes a list; use a tuple or scratch()")
    place = getattr(error, "loc", None)
    known = place is not None and place.line and place.filename == function.__code__.co_filename
    source = Source(place.filename, place.line, "") if place and known else defined_at(function)
    return CipherError(source, f"Numba cannot compile this ({what.rstrip('.:')[:160]}).")
