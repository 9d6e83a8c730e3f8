"""Compile the package's own cipher functions with Numba, to run natively or to trace themselves.

A cipher needs no decorators. Each function it reaches is copied, with the language's functions and
tables among its globals exchanged for one flavour's. Numba's own cache sees only the outermost
function's file, so the entry point is named after a hash of everything reached.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba.core import types
from numba.core.caching import FunctionCache
from numba.core.ir import Jump
from numba.core.lowering import Lower

from reproduce.jit import Entry, Inner

from .lowering import Constant, primitives, runner
from .memory import Memory
from .reach import digest, fingerprint, names_in, package_of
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


@cache
def _sources(*patterns: str) -> str:
    """A hash of some of the tracer's own files."""
    paths = [path for pattern in patterns for path in Path(__file__).parent.glob(f"{pattern}.py")]
    return digest([path.read_bytes() for path in sorted(paths)])


_HELPERS: dict[str, Inner] = {}


def _for_numba(value: Any, flavour: str, names: list[str]) -> Any:
    """What stands for a global in compiled code of one flavour. Of a module, only these names are kept."""
    if isinstance(value, FunctionType):
        return primitives(flavour).get(value) or _helper(value, flavour)
    if isinstance(value, Memory | Word):
        return Constant(flavour, value)
    if isinstance(value, tuple | list):
        return tuple(_for_numba(item, flavour, names) for item in value)
    if isinstance(value, ModuleType) and package_of(vars(value)) == package_of(globals()):
        module = ModuleType(value.__name__)
        for name in set(names) & set(vars(value)):
            setattr(module, name, _for_numba(vars(value)[name], flavour, [n for n in names if n != name]))
        return module
    return value


def _helper(function: Any, flavour: str) -> Inner:
    generator = _sources("codegen", "compilation", "lowering", "operations", "tape")
    if (key := digest(generator, flavour, fingerprint(function))) not in _HELPERS:
        code, scope = function.__code__, function.__globals__
        loaded, names = names_in(code)
        copied = {name: _for_numba(scope[name], flavour, names) for name in loaded if name in scope}
        cells = [CellType(_for_numba(c.cell_contents, flavour, names)) for c in function.__closure__ or ()]
        defaults = _for_numba(function.__defaults__, flavour, names)
        clone = FunctionType(code, copied | {"__name__": __name__}, code.co_name, defaults, tuple(cells))
        # Symbols of separately cached libraries meet in one process, so they must differ too.
        clone.__qualname__ = f"{code.co_name}_{key}"
        vars(clone).update(vars(function) if flavour == "native" else {}, lowering=_PlacedLower)
        _HELPERS[key] = Inner(clone, _nrt=False)
    return _HELPERS[key]


def _entry(rows: Any) -> None:
    run(rows)  # type: ignore[name-defined]  # noqa: F821 (bound in each copy)


@cache
def _dispatcher(body: Inner, flavour: str, shapes: tuple[Array, ...]) -> Callable[[Any], None]:
    entry = FunctionType(_entry.__code__, {"run": runner(flavour, body, shapes), "__name__": __name__})
    entry.__qualname__ = f"{flavour}_{digest(body.py_func.__qualname__, shapes)}"
    # A tracer runs once. Native code gains from a second round, after the first has unrolled its loops.
    vars(entry)["rounds"] = 2 if flavour == "native" else 0
    return Entry(entry, _nrt=False).compile((types.int64[:, ::1],))


def compiled(function: Callable[..., Any], flavour: str, shapes: tuple[Array, ...]) -> Callable[[Any], None]:
    """The function as machine code, which takes the rows that `lowering.runner` describes."""
    return _dispatcher(_helper(function, flavour), flavour, shapes)


_PASSED: set[str] = set()


def once(check: Callable[[], bool], *facts: object) -> None:
    """Run a check, unless it has returned True on the same facts before. A file in Numba's cache says so."""
    if (name := f"passed_{digest(_sources('*'), facts)}") in _PASSED:
        return
    try:
        marker = Path(FunctionCache(_entry).cache_path, name)
    except RuntimeError:  # nowhere to write: check in each process
        marker = None
    if (marker and marker.exists()) or check():
        _PASSED.add(name)
        if marker:
            marker.touch()
