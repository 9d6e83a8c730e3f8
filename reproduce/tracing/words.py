"""The language that ciphers are written in: words, arrays and their functions, in plain Python.

While a function is traced, each operation also adds a row to the tape. `lowering` gives the same
language to Numba.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from operator import index as to_int
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from .operations import CODES, MASK, evaluate, permuted
from .tape import MAX_ROWS, TABLES, Array, CipherError, function_key, source_of

__all__ = [
    "Memory", "Word", "as_bytes", "as_words", "bswap", "byte", "equal", "less", "loop", "mulmod", "permute",
    "read", "replace", "rotl", "rotr", "scratch", "select", "table", "word",
]  # fmt: skip
TAPE: ContextVar[list[tuple[int, ...]] | None] = ContextVar("tape", default=None)
MAX_ELEMENTS = 1 << 16
_TOO_LONG = f"the trace passes the limit of {MAX_ROWS:,} operations."
_COUNTS = {"shl": ("a shift count", 31), "shr": ("a shift count", 31), "byte": ("a byte's number", 3)}


def _caller() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_code.co_filename == __file__ and frame.f_back:
        frame = frame.f_back
    return frame


def _place() -> int:
    frame = _caller()
    return function_key(frame.f_code) | frame.f_lineno


def _fail(sentence: str) -> NoReturn:
    raise CipherError(source_of(_place()), sentence)


def _record(name: str, value: int, *operands: "Word", array: "Memory | None" = None) -> "Word":
    tape = TAPE.get()
    if tape is None:
        return Word(value)
    if len(tape) >= MAX_ROWS:
        _fail(_TOO_LONG)
    at = (0, 0, 0, 0) if array is None else (array.key, array.offset, array.width, len(array))
    nodes = [operand.node for operand in operands] + [-1] * (3 - len(operands))
    tape.append((CODES[name], *nodes, *at, _place()))
    fixed = all(operand.fixed for operand in operands) and (array is None or array.data.readonly)
    return Word(value, len(tape) - 1, fixed)


def _apply(name: str, *operands: "Word | int") -> "Word":
    words = [word(operand) for operand in operands]
    kind = next((type(w) for w in words if type(w) is not Word), Word)
    if kind is Word and name in _COUNTS and not isinstance(count := operands[1], Word):
        what, limit = _COUNTS[name]
        if not 0 <= count <= limit:
            _fail(f"{what} must be 0 to {limit}, not {count}.")
    return kind.apply(name, words)


def _operator(name: str) -> tuple[Callable[[Any, "Word | int"], "Word"], ...]:
    return lambda a, b: _apply(name, a, b), lambda b, a: _apply(name, a, b)


def _refuse(sentence: str) -> Any:
    return lambda *_: _fail(sentence)


def _unsupported(symbol: str) -> Any:
    return _refuse(f"words have no {symbol} operator; they have + - * & | ^ ~ << >>.")


class Word:
    """An unsigned 32-bit value. Arithmetic wraps, and a plain integer beside a word is a constant."""

    __slots__ = ("fixed", "node", "value")
    __array_ufunc__ = None  # a NumPy integer on the left defers to the word

    def __init__(self, value: int, node: int | None = None, fixed: bool = True) -> None:
        self.fixed = fixed  # whether it is the same for every key and all data
        self.value = value & MASK
        self.node = -1 - self.value if node is None else node

    @staticmethod
    def apply(name: str, operands: list["Word"]) -> "Word":
        """Compute and record an operation. The compiler's symbolic words override this."""
        return _record(name, evaluate(name, *(w.value for w in operands)), *operands)

    __add__, __radd__ = _operator("add")
    __sub__, __rsub__ = _operator("sub")
    __mul__, __rmul__ = _operator("mul")
    __and__, __rand__ = _operator("and")
    __or__, __ror__ = _operator("or")
    __xor__, __rxor__ = _operator("xor")
    __lshift__, __rlshift__ = _operator("shl")
    __rshift__, __rrshift__ = _operator("shr")

    def __invert__(self) -> "Word":
        return _apply("not", self)

    def __neg__(self) -> "Word":
        return _apply("sub", 0, self)

    def __repr__(self) -> str:
        return f"word(0x{self.value:08x})"

    __bool__ = _refuse("this branches on a word, so no one trace would serve every input; use select().")
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse(
        "a comparison of words would branch on data; use less(), equal() and select()."
    )
    __index__ = __int__ = __float__ = __hash__ = _refuse(
        "a word is used as a plain number; only table() and the cipher's arrays take a word as index."
    )
    __truediv__ = __rtruediv__ = _unsupported("/")
    __floordiv__ = __rfloordiv__ = _unsupported("//")
    __mod__ = __rmod__ = _unsupported("%")
    __pow__ = __rpow__ = _unsupported("**")


class Memory:
    """An array of words, halves or bytes. It takes a word or an integer as index; `a[n:]` is a view."""

    __slots__ = ("data", "key", "offset", "unset", "width")

    def __init__(self, data: memoryview, width: int, key: int, offset: int = 0) -> None:
        self.data, self.width, self.key, self.offset = data, width, key, offset
        self.unset: set[int] = set()  # bytes of a scratch array that hold nothing yet

    def __len__(self) -> int:
        return len(self.data) // self.width

    def __iter__(self) -> NoReturn:
        _fail("an array cannot be iterated or unpacked; index it.")

    def __reduce__(self) -> tuple[Any, ...]:
        """A table travels with a cipher that is sent to another process."""
        return _unpickled, (TABLES[self.key], self.key, self.offset, len(self.data), self.width)

    def _view(self, start: int, stop: int, width: int) -> "Memory":
        view = Memory(self.data[start:stop], width, self.key, self.offset + start)
        view.unset = self.unset
        return view

    def _bytes(self, start: int, size: int) -> range:
        return range(self.offset + start, self.offset + start + size)

    def _start(self, index: Word) -> int:
        if index.value >= len(self):
            signed = index.value - (index.value >> 31 << 32)
            _fail(f"index {signed} is outside this array of {len(self)} entries.")
        return index.value * self.width

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            start, stop = to_int(index.start or 0), len(self) if index.stop is None else to_int(index.stop)
            if index.step is not None or not 0 <= start <= stop <= len(self):
                _fail(f"a slice of this array must lie in 0:{len(self)}, without a step.")
            return self._view(start * self.width, stop * self.width, self.width)
        start = self._start(index := word(index))
        if self.unset and index.fixed and not self.unset.isdisjoint(self._bytes(start, self.width)):
            _fail("this reads an entry of a scratch array before anything is stored there.")
        if self.unset and not index.fixed and not self.unset.isdisjoint(self._bytes(0, len(self.data))):
            _fail("this index depends on data, so fill the whole scratch array first, or index a full slice.")
        value = int.from_bytes(self.data[start : start + self.width], "little")
        return _record("load", value, index, array=self)

    def __setitem__(self, index: Word | int, value: Word | int) -> None:
        if self.data.readonly:
            _fail("a table is constant; store into the key schedule or a scratch() array.")
        start = self._start(index := word(index))
        self.data[start : start + self.width] = word(value).value.to_bytes(4, "little")[: self.width]
        if index.fixed:
            self.unset.difference_update(self._bytes(start, self.width))
        _record("store", 0, index, word(value), array=self)


def _unpickled(array: Array, key: int, offset: int, size: int, width: int) -> Memory:
    TABLES[key] = array
    return Memory(memoryview(array.contents)[offset : offset + size], width, key, offset)


def table(values: Iterable[int], bits: int = 32) -> Memory:
    """A constant table of 8-, 16- or 32-bit entries. Make it once, outside the cipher's functions."""
    entries = [to_int(value) for value in islice(values, MAX_ELEMENTS + 1)]
    if bits not in (8, 16, 32) or not 0 < len(entries) <= MAX_ELEMENTS:
        _fail(f"a table has 1 to {MAX_ELEMENTS} entries of 8, 16 or 32 bits.")
    if min(entries) < 0 or max(entries) >> bits:
        _fail(f"an entry of this table does not fit in {bits} bits.")
    width = bits // 8
    contents = np.array(entries, dtype=f"<u{width}").tobytes()
    digest = hashlib.sha256(bytes([width]) + contents).hexdigest()
    key = 1 << 60 | int(digest[:15], 16)
    TABLES[key] = Array(f"table_{digest[:8]}", len(entries), width, "table", contents=contents)
    return Memory(memoryview(contents), width, key)


def scratch(words: int) -> Memory:
    """An array of words that lives until the calling function returns. `words` is a constant."""
    if not 0 < words <= MAX_ELEMENTS:
        _fail(f"a scratch array has 1 to {MAX_ELEMENTS} words.")
    array = Memory(memoryview(bytearray(4 * words)), 4, -(_place() + (_caller().f_lasti << 40)))
    array.unset.update(range(4 * words))
    _record("scratch", 0, word(words), array=array)
    return array


def as_bytes(array: Memory) -> Memory:
    """The same memory, byte by byte; words are stored lowest byte first."""
    return array._view(0, len(array.data), 1)


def as_words(array: Memory) -> Memory:
    """The same memory, word by word. It must start on a word boundary."""
    if array.offset % 4:
        _fail("as_words() needs a view that starts on a word boundary.")
    return array._view(0, len(array.data), 4)


def loop(iterations: int) -> Iterator[Word]:
    """Like range(iterations), but it stays a loop in the compiled program, and its counter is a word.

    Every iteration must do the same operations with the same constants.
    """
    if not 0 <= to_int(iterations) <= MAX_ROWS:
        _fail(f"a loop has 0 to {MAX_ROWS:,} iterations, not {iterations}.")
    _record("loop", 0, word(iterations))
    tape = TAPE.get() or ()
    before = len(tape)
    for iteration in range(iterations):
        if iteration == 1 and before + iterations * (len(tape) - before) > MAX_ROWS:
            _fail(_TOO_LONG)
        yield _record("iteration", iteration)
    _record("end", 0)


def word(value: Word | int) -> Word:
    """A constant as a word."""
    if isinstance(value, Word):
        return value
    if not isinstance(value, int | np.integer):
        _fail(f"a word or an integer is needed here, not {type(value).__name__}.")
    return Word(int(value))


def rotl(x: Word | int, n: Word | int) -> Word:
    """Rotate left by the low five bits of n."""
    return _apply("rotl", x, n)


def rotr(x: Word | int, n: Word | int) -> Word:
    """Rotate right by the low five bits of n."""
    return _apply("rotr", x, n)


def byte(x: Word | int, k: int) -> Word:
    """Byte k of x; byte 0 is the lowest."""
    return _apply("byte", x, k)


def bswap(x: Word | int) -> Word:
    """The four bytes of x in the opposite order."""
    return _apply("bswap", x)


def less(a: Word | int, b: Word | int) -> Word:
    """1 if a < b, unsigned, else 0. The carry out of s = a + b is less(s, a)."""
    return _apply("less", a, b)


def equal(a: Word | int, b: Word | int) -> Word:
    """1 if a = b, else 0."""
    return _apply("equal", a, b)


def select(condition: Word | int, a: Word | int, b: Word | int) -> Word:
    """a if the condition is not 0, else b, without a branch."""
    return _apply("select", condition, a, b)


def mulmod(a: Word | int, b: Word | int) -> Word:
    """The product of the low 16 bits of a and b modulo 65537, where 0 stands for 65536."""
    return _apply("mulmod", a, b)


def permute(low: Word | int, high: Word | int, picks: Memory) -> Word:
    """Gather bits: bit j of the result is bit picks[j] of the pair; `picks` is a table of 32 bytes."""
    if not picks.data.readonly or picks.width != 1 or len(picks) != 32:
        _fail("permute() needs a table of 32 bit numbers, made with bits=8.")
    value = permuted(word(low).value, word(high).value, picks.data)
    return _record("permute", value, word(low), word(high), array=picks)


def read(array: Memory, count: int) -> tuple[Word, ...]:
    """The first `count` entries as a tuple. `count` is a constant."""
    return tuple(array[j] for j in range(count))


def replace(words: tuple[Word, ...], j: int, value: Word | int) -> tuple[Word, ...]:
    """The tuple with its entry j changed."""
    if not 0 <= to_int(j) < len(words):
        _fail(f"index {j} is outside this tuple of {len(words)} words.")
    return (*words[:j], word(value), *words[j + 1 :])
