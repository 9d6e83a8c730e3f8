"""Find everything that a function can reach: for a hash that shows any edit, and to tell whose code it is."""

import dis
import hashlib
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from gc import get_referents
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .memory import Memory
from .tape import Source, function_key
from .words import Word

_PACKAGE = __name__.partition(".")[0]
# Their code is taken never to change, and is neither searched nor rewritten.
_LIBRARIES = sys.stdlib_module_names | {"matplotlib", "networkx", "numba", "numpy", "pandas"}
_WRAPPERS = staticmethod, classmethod, property, cached_property, partial, MethodType, SimpleNamespace


def digest(*parts: object) -> str:
    """A short hash of values that are made of numbers and strings."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


@cache
def sources(folder: Path) -> str:
    """A hash of the code and data in a folder of this package."""
    paths = sorted(p for p in folder.rglob("*.*") if "__pycache__" not in p.relative_to(folder).parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()


def package_of(scope: dict[str, Any]) -> str:
    """The top-level package that these globals belong to."""
    return str(scope.get("__name__")).partition(".")[0]


def is_users(scope: dict[str, Any]) -> bool:
    """Whether these are the globals of a user's code, and not of this package or a library."""
    return package_of(scope) != _PACKAGE and package_of(scope) not in _LIBRARIES


def defined_at(function: Callable[..., Any]) -> Source:
    """The first line of a function, method, partial function or callable object."""
    while isinstance(function, partial):
        function = function.func
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return (
        Source(code.co_filename, code.co_firstlineno, code.co_name) if code else Source(repr(function), 1, "")
    )


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


@cache
def names_in(code: CodeType) -> tuple[list[str], list[str]]:
    """The globals that some code reads, and all the names that it uses, those of attributes included."""
    instructions = (i for c in _codes(code) for i in dis.get_instructions(c))
    loaded = {i.argval for i in instructions if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return sorted(loaded), sorted({name for c in _codes(code) for name in c.co_names})


@cache
def _code_digest(code: CodeType, file: str) -> str:
    """With an empty `file`, line numbers are left out."""
    function_key(code)  # a cached tape names the function without running it
    parts = [
        (c.co_code, c.co_names, file and (c.co_firstlineno, c.co_linetable), c.co_argcount, c.co_varnames)
        + tuple(Reach(k).key for k in c.co_consts if not isinstance(k, CodeType))
        for c in _codes(code)
    ]
    return digest(file, code.co_name, parts)


class Reach:
    """A search from one value through globals, closures, defaults, containers, classes and objects.

    `key` is a hash of all that it finds; unless `placed`, moving code to another line or file leaves it as it
    is. `users` are the functions among it that a user wrote.
    """

    def __init__(self, value: object, placed: bool = True) -> None:
        self.placed = placed
        self.users: list[FunctionType] = []
        self._seen: dict[int, tuple[int, object]] = {}  # holding each object keeps its id from being reused
        self.key = digest(self._summary(value, []))

    def _summary(self, value: Any, names: list[str]) -> object:
        """`names` are those that the nearest function uses, and so the attributes it may read of a module."""
        if type(value) is int:
            return hex(value)
        if type(value) in (str, bytes, bool, float) or value is None:
            return value
        if type(value) is tuple:
            return [self._summary(item, names) for item in value]
        if isinstance(value, ModuleType) and package_of(vars(value)) not in _LIBRARIES:
            found = [name for name in names if name in vars(value)]
            return [(n, self._summary(vars(value)[n], [m for m in names if m != n])) for n in found]
        if id(value) in self._seen:
            return self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        if isinstance(value, FunctionType):
            return self._function(value)
        return type(value).__name__, self._summary(_contents(value), names)

    def _function(self, function: FunctionType) -> object:
        code, scope = function.__code__, function.__globals__
        if scope.get("__package__") == __package__:
            return function.__qualname__
        cells = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # a variable that is not yet assigned
                cells.append(cell.cell_contents)
        if package_of(scope) in _LIBRARIES:  # it may be a decorator's wrapper around a user's function
            return function.__qualname__, self._summary(getattr(function, "__wrapped__", None), [])
        if is_users(scope):
            self.users.append(function)
        loaded, names = names_in(code)
        found = tuple((name, scope[name]) for name in loaded if name in scope)
        parts = found, tuple(cells), function.__defaults__, function.__kwdefaults__, vars(function)
        return _code_digest(code, code.co_filename if self.placed else ""), self._summary(parts, names)


def _contents(value: Any) -> object:
    """What an object other than a function holds, as far as it can matter to a cipher."""
    kind = value if isinstance(value, type) else type(value)
    home = sys.modules.get(kind.__module__)
    made_by_exec = kind.__module__ == "builtins" and kind.__flags__ & 1 << 9  # a heap type
    users = home is None or is_users(vars(home)) or made_by_exec
    if isinstance(value, type):
        members = (kv for kv in vars(value).items() if kv[0] not in ("__firstlineno__", "__slotnames__"))
        return (value.__bases__, *members) if users else value.__qualname__
    if isinstance(value, Memory):
        return value.key, value.offset, value.width, len(value)
    if isinstance(value, Word):
        return value.bits, value.fixed and value.value
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, tuple(value.flat) if value.dtype.hasobject else value.tobytes()
    own = (kind, object.__getstate__(value)) if users or kind.__module__.startswith(_PACKAGE + ".") else ()
    if isinstance(value, dict | MappingProxyType):
        return own, *value.items()
    if isinstance(value, list | tuple | deque):
        return own, *value
    if isinstance(value, set | frozenset):
        return own, *sorted(value, key=repr)
    if isinstance(value, _WRAPPERS):
        return tuple(get_referents(value))
    return own or getattr(value, "__wrapped__", None) or repr(value)
