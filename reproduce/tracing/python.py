"""Run a user's function as ordinary Python on words.

For the time of the call, the user's functions that it reaches have rewritten bytecode. It does the same on
plain values, but a word may index a list, and pass through int(), bytes() and the struct module.
"""

import builtins
import re
import struct
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, reduce
from operator import or_
from types import CodeType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from .bytecode import rewritten
from .language import equal, select
from .memory import Memory, table
from .reach import Reach, defined_at, is_users, names_in
from .tape import CipherError, Source
from .words import RECORDING, Bytes, Word, bounds, cast, fail, operand

MAX_SELECTED = 16  # the longest list of words that a word may index: each entry costs a select()
# What to add to Python's own message, when that names one of the classes that stand in for its types.
_REMEDIES = {
    "'Word'": "; compute it with a word's operators, or look it up in a list",
    "'Memory'": "; list(array) gives a list of its words",
    "'Bytes'": "; treat these bytes as a list",
}
_QUIET = ContextVar("quiet", default=False)
_REWRITING = threading.RLock()


class _Row:
    """The row of a nested list that a word has picked: `length` of all rows' items, from `start`."""

    def __init__(self, items: list[Any], start: Word, length: int) -> None:
        self.items, self.start, self.length = items, start, length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, j: Any) -> Any:
        j = _within(j, self.length) if isinstance(j, Word) else range(self.length)[j]
        return _look_up(self.items, self.start + j)


def _within(index: Word, length: int) -> Word:
    low, high = bounds(index)
    if low < 0 or high >= length:
        fail(f"this index can reach {low if low < 0 else high}, but its list has {length} entries; mask it.")
    return index


def _choices(items: Sequence[Any], index: Word) -> Iterator[tuple[int, Word]]:
    """Each place in a list of words, and whether it is the one that the index names."""
    if len(items) > MAX_SELECTED:
        fail(f"a word may index a list of at most {MAX_SELECTED} words; keep these in scratch({len(items)}).")
    _within(index, len(items))
    return ((j, equal(index, j)) for j in range(len(items)))


@lru_cache(256)
def _table(entries: tuple[int, ...]) -> Memory:
    needed = max(entry.bit_length() + (entry < 0) for entry in entries)
    if needed > 64:
        fail("an entry of this list passes 64 bits; split the list into halves.")
    bits = next(n for n in (8, 16, 32, 64) if n >= needed and (n >= 32 or min(entries) >= 0))
    return table((entry % (1 << bits) for entry in entries), bits)


def _look_up(container: Any, index: Word) -> Any:
    """container[index]. Constants become a table, and a few words are chosen among."""
    if isinstance(container, dict):
        if set(container) != set(range(len(container))):
            fail("a word may index a dictionary only if its keys are 0, 1, 2 and so on; use a list.")
        container = [container[j] for j in range(len(container))]
    items = container.tolist() if isinstance(container, np.ndarray) else list(container)
    if hasattr(items[0], "__len__") and not isinstance(items[0], str):
        if len({len(row) for row in items}) > 1:
            fail("a word may pick a row only among rows of one length.")
        return _Row([item for row in items for item in row], index * len(items[0]), len(items[0]))
    if any(isinstance(item, Word) for item in items):
        result = items[0]
        for j, chosen in _choices(items, index):
            result = select(chosen, items[j], result) if j else result
        return result
    entries = tuple(map(operand, items))
    result, declared = _table(entries)[index], index.bits == 64 and not index.exact
    result.bounds, result.exact = (min(entries), max(entries)), result.bits == 64 and not declared
    return cast(result, 64) if declared else result


class _Subscripts:
    """Takes `self[a, i]` in place of every `a[i]` of a user's code."""

    _INDEXED = list, tuple, bytes, bytearray, range, dict, np.ndarray

    def __getitem__(self, pair: tuple[Any, Any]) -> Any:
        container, index = pair
        if isinstance(container, np.ndarray) and type(index) is tuple and _has_words(index):
            return reduce(lambda row, j: self[row, j], index, container)
        if isinstance(index, Word) and isinstance(container, self._INDEXED):
            return _look_up(container, index)
        return container[index]

    def __setitem__(self, pair: tuple[Any, Any], value: Any) -> None:
        container, index = pair
        if isinstance(index, Word) and isinstance(container, list):
            for j, chosen in _choices(container, index):
                container[j] = select(chosen, value, container[j])
        elif isinstance(container, np.ndarray) and isinstance(value, Word) and not container.dtype.hasobject:
            fail("a NumPy array cannot hold a word; use a list.")
        else:
            container[index] = value


class _StandIn:
    """A built-in object with its call, or some of its attributes, replaced."""

    def __init__(self, real: Any, call: Any = None, **attributes: Any) -> None:
        vars(self).update(attributes, _real=real, _call=call or real)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)


def _has_words(items: Iterable[Any]) -> bool:
    return any(isinstance(item, Word) for item in items)


def _int(*arguments: Any, **keywords: Any) -> Any:
    return arguments[0] if _has_words(arguments[:1]) else int(*arguments, **keywords)


def _bytes(source: Any = b"", *encoding: str) -> Any:
    if not isinstance(source, Iterable) or isinstance(source, str | np.ndarray):
        return bytes(source, *encoding)
    if not _has_words(items := list(source)):
        return bytes(items)
    if not all(0 <= low <= high <= 255 for low, high in map(bounds, items)):
        fail("one of these bytes could pass 255; mask it.")
    return Bytes(items)


def _from_bytes(data: Any, byteorder: Any = "big", *, signed: bool = False) -> Any:
    if not _has_words(parts := _bytes(data)):
        return int.from_bytes(parts, byteorder, signed=signed)
    parts = parts if byteorder == "little" else parts[::-1]
    number = reduce(or_, (part << 8 * j for j, part in enumerate(parts)))
    return number - (parts[-1] >> 7 << 8 * len(parts)) if signed else number


def _fields(layout: str) -> tuple[Any, list[int]]:
    """The byte order of a struct format, and the size of each field."""
    if not re.fullmatch(r"[<>!](\s*\d*[BHILQ])*", layout):
        fail("with words, a struct format starts with <, > or !, and has only the codes B, H, I, L and Q.")
    runs = re.findall(r"(\d*)([A-Z])", layout)
    sizes = [struct.calcsize("<" + code) for count, code in runs for _ in range(int(count or 1))]
    return "little" if layout[0] == "<" else "big", sizes


def _pack(layout: str, *values: Any) -> Any:
    if not _has_words(values):
        return struct.pack(layout, *values)
    order, sizes = _fields(layout)
    return Bytes(b for x, size in zip(values, sizes, strict=True) for b in operand(x).to_bytes(size, order))


def _unpack(layout: str, data: Any) -> tuple[Any, ...]:
    if not _has_words(parts := list(data)) or len(parts) != struct.calcsize(layout):
        return struct.unpack(layout, bytes(len(parts)) if _has_words(parts) else bytes(data))
    order, sizes = _fields(layout)
    return tuple(_from_bytes([parts.pop(0) for _ in range(size)], order) for size in sizes)


def _isinstance(x: object, kind: Any) -> bool:
    forms = (x, 0) if isinstance(x, Word) else (b"", bytearray()) if isinstance(x, Bytes) else (x,)
    return any(isinstance(form, kind) for form in forms)


def _print(*values: Any, **keywords: Any) -> None:
    """Tracing runs on made-up data, so only a real run prints."""
    RECORDING.get().shows = True
    if RECORDING.get().rows is None and not _QUIET.get():
        print(*values, **keywords)


_STAND_INS = {
    id(int): _StandIn(int, _int, from_bytes=_from_bytes),
    id(bytes): _StandIn(bytes, _bytes),
    id(bytearray): _StandIn(bytearray, lambda *arguments: Bytes(_bytes(*arguments))),
    id(isinstance): _isinstance,
    id(hex): lambda x: f"{x:#x}",
    id(print): _print,
    id(struct): _StandIn(struct, pack=_pack, unpack=_unpack),
    id(struct.pack): _pack,
    id(struct.unpack): _unpack,
}
_EMPTY_BYTES = _StandIn(b"", join=lambda parts: _bytes(byte for part in parts for byte in part))


@lru_cache(1024)
def _rewritten(code: CodeType, file: str, stand_ins: tuple[tuple[str, object], ...]) -> CodeType:
    """`file` is there for the cache, to which the same code in two files is equal."""
    return rewritten(code, _Subscripts(), {b"": _EMPTY_BYTES, **dict(stand_ins)})


def _stand_ins(code: CodeType, scope: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name in names_in(code)[0]:
        value: Any = scope.get(name, vars(builtins).get(name))
        if stand_in := value.py_func if is_jitted(value) else _STAND_INS.get(id(value)):
            yield name, stand_in


def _place_of(error: Exception, function: Callable[..., Any]) -> Source:
    """The innermost line of a user's code that an exception passed, or else of any but the tracer's."""
    passed = traceback.walk_tb(error.__traceback__)
    frames = [(frame, line) for frame, line in passed if frame.f_globals.get("__package__") != __package__]
    for frame, line in reversed([pair for pair in frames if is_users(pair[0].f_globals)] or frames):
        return Source(frame.f_code.co_filename, line, frame.f_code.co_name)
    return defined_at(function)


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function on words. Any exception becomes a CipherError that names its line."""
    with _REWRITING:
        originals = [(user, user.__code__) for user in Reach(function).users]
        try:
            for user, code in originals:
                if not any(isinstance(constant, _Subscripts) for constant in code.co_consts):
                    stand_ins = tuple(_stand_ins(code, user.__globals__))
                    user.__code__ = _rewritten(code, code.co_filename, stand_ins)
            return function(*arguments)
        except CipherError:
            raise
        except Exception as error:
            sentence = f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(".: ")
            remedy = next((text for name, text in _REMEDIES.items() if name in sentence), "")
            raise CipherError(_place_of(error, function), f"{sentence}{remedy}.") from error
        finally:
            for user, code in originals:
                user.__code__ = code


@contextmanager
def quietly() -> Iterator[None]:
    """Silence the print() calls of users' ciphers."""
    token = _QUIET.set(True)
    try:
        yield
    finally:
        _QUIET.reset(token)
