"""Compile the package's own cipher functions with Numba, to run natively or to trace themselves.

A cipher needs no decorators. Each function it reaches is copied, with the language's functions and
tables among its globals exchanged for those of `lowering`. Numba's own cache sees only the outermost
function's file, so the entry point is named after a hash of everything reached.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba.core import types
from numba.core.caching import FunctionCache
from numba.core.ir import Jump
from numba.core.lowering import Lower

from reproduce.jit import Entry, Inner

from .lowering import PRIMITIVES, Constant, runner
from .memory import Memory
from .reach import Reach, digest, names_in, package_of, sources
from .tape import Array, function_key
from .words import Word


class _PlacedLower(Lower):
    """Tells the builder which line it is lowering, which Numba does not tell an operator.

    A function whose loops have constant counts may set `unroll_natively`, to have LLVM unroll them all.
    """

    def lower_inst(self, inst: Any) -> None:
        self.builder.place = function_key(self.func_ir.func_id.code) | inst.loc.line
        super().lower_inst(inst)
        jumps_back = isinstance(inst, Jump) and self.blkmap[inst.target].is_terminated
        if jumps_back and vars(self.func_ir.func_id.func).get("unroll_natively"):
            hint = self.module.add_metadata(["llvm.loop.unroll.full"])
            loop = self.module.add_metadata([self.builder.block.name, hint])
            loop.operands = loop, hint  # LLVM knows a loop's hints by a node that names itself first
            self.builder.block.terminator.set_metadata("llvm.loop", loop)


_FOLDER = Path(__file__).parent
_HELPERS: dict[str, Inner] = {}


def _for_numba(value: Any, names: list[str]) -> Any:
    """What stands for a global in compiled code. Of a module, only these names are kept."""
    if isinstance(value, FunctionType):
        return PRIMITIVES.get(value) or _helper(value)
    if isinstance(value, Memory | Word):
        return Constant(value)
    if isinstance(value, tuple | list):
        return tuple(_for_numba(item, names) for item in value)
    if isinstance(value, ModuleType) and package_of(vars(value)) == package_of(globals()):
        module = ModuleType(value.__name__)
        for name in set(names) & set(vars(value)):
            setattr(module, name, _for_numba(vars(value)[name], [n for n in names if n != name]))
        return module
    return value


def _helper(function: Any) -> Inner:
    if (key := Reach(function).key) not in _HELPERS:
        code, scope = function.__code__, function.__globals__
        loaded, names = names_in(code)
        copied = {name: _for_numba(scope[name], names) for name in loaded if name in scope}
        cells = [CellType(_for_numba(c.cell_contents, names)) for c in function.__closure__ or ()]
        defaults = _for_numba(function.__defaults__, names)
        clone = FunctionType(code, copied | {"__name__": __name__}, code.co_name, defaults, tuple(cells))
        vars(clone).update(vars(function), lowering=_PlacedLower, key=key)
        _HELPERS[key] = Inner(clone, _nrt=False)
    return _HELPERS[key]


def _entry(rows: Any) -> None:
    run(rows)  # type: ignore[name-defined]  # noqa: F821 (bound in each copy)


def _optimise(library: Any, tracing: bool) -> None:
    module = library._final_module
    for symbol in *module.functions, *module.global_variables:
        if symbol.linkage.name.endswith("_odr"):  # or else a tracer and native code would share one copy
            symbol.linkage = "internal"
    if tracing:  # it runs once, so LLVM takes its quickest way to machine code
        for function in library.get_defined_functions():
            function.add_function_attribute("noinline")
            function.add_function_attribute("optnone")
    else:
        for level in 1, 2:  # the second round gains from the loops that the first has unrolled
            passes, builder = library.codegen._module_pass_manager(opt=level)
            passes.run(module, builder)


@cache
def _dispatcher(body: Inner, shapes: tuple[Array, ...], tracing: bool) -> Callable[[Any], None]:
    entry = FunctionType(_entry.__code__, {"run": runner(body, shapes, tracing), "__name__": __name__})
    name = digest(sources(_FOLDER), body.py_func.key, shapes)
    entry.__qualname__ = f"{'traced' if tracing else 'native'}_{name}"
    vars(entry)["optimise"] = partial(_optimise, tracing=tracing)
    return Entry(entry, _nrt=False).compile((types.int64[:, ::1],))


def compiled(function: Callable[..., Any], shapes: tuple[Array, ...], tracing: bool) -> Callable[[Any], None]:
    """The function as machine code, which takes the rows that `lowering.runner` describes."""
    return _dispatcher(_helper(function), shapes, tracing)


_PASSED: set[str] = set()


def once(check: Callable[[], bool], *facts: object) -> None:
    """Run a check, unless it has returned True on the same facts before. A file in Numba's cache says so."""
    if (name := f"passed_{digest(sources(_FOLDER), facts)}") in _PASSED:
        return
    try:
        marker = Path(FunctionCache(_entry).cache_path, name)
    except RuntimeError:  # nowhere to write: check in each process
        marker = None
    if (marker and marker.exists()) or check():
        _PASSED.add(name)
        if marker:
            marker.touch()
