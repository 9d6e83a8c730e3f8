"""Words: the values that a cipher computes with when it runs as Python. Operations record themselves.

A word wraps at its width. It also knows bounds on the integer that Python, which never wraps, would hold in
its place. Code written for such integers can therefore go beyond 32 bits: `%`, comparisons, a shift by 32
or more and a wider mask compute their operands again in 64 bits, and refuse if even that is too narrow.
"""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from .operations import CODES, MASK, SHIFTS, Interval, evaluate, interval, result_bits
from .tape import MAX_ROWS, CipherError, constant_operand, function_key, source_of

MAX_ELEMENTS = 1 << 16
TOO_LONG = f"the trace passes the limit of {MAX_ROWS:,} operations."
_DIVISION = "a word can only be divided by a positive plain integer, with // or %."
# The low bits of these operations' results depend only on the low bits of the values that they combine.
_MODULAR = frozenset({"add", "sub", "mul", "and", "or", "xor", "not", "shl", "select"})
_HUGE = 1 << 128  # bounds stop growing here
_UNBOUNDED = -_HUGE, _HUGE


@dataclass(eq=False)
class Recording:
    """What is noted during one call of a cipher's function."""

    rows: list[tuple[int, ...]] | None  # the tape, if the call is traced
    exact: bool = False  # whether 32-bit words must follow Python's integers, and never wrap unseen
    coarse: bool = False  # whether a division must not rely on how small its dividend is
    grows: bool = False  # whether it takes a 32-bit word beyond 32 bits, and so asks for that
    made: dict[tuple[int, int], int] = field(default_factory=dict)  # see fold()
    scratches: dict[int, object] = field(default_factory=dict)  # the latest array of each scratch() call
    blank: set[int] = field(default_factory=set)  # the blank arguments that no store has gone to yet
    shows: bool = False  # whether it prints, or turns a word into text
    masks: bool = False  # whether it masks whole words, as code for Python's integers does
    wraps_at: int = 0  # the first place where wrapping gave another value than Python's integers would


RECORDING: ContextVar[Recording] = ContextVar("recording", default=Recording(None))  # noqa: B039


def caller() -> FrameType:
    """The innermost running function that is not part of the tracer."""
    frame = sys._getframe(1)
    while frame.f_globals.get("__package__") == __package__ and frame.f_back:
        frame = frame.f_back
    return frame


def place() -> int:
    """The line of the cipher that is running, as the tape names it."""
    frame = caller()
    return function_key(frame.f_code) | frame.f_lineno


def fail(sentence: str) -> NoReturn:
    """Raise a CipherError for the line of the cipher that is running."""
    raise CipherError(source_of(place()), sentence)


def record(name: str, value: int, bits: int, *operands: "Word", at: tuple[int, ...] = (0, 0, 0, 0)) -> "Word":
    """Add an operation to the tape, if there is one, and return its result. `at` has the array's columns."""
    result, recording, nodes = Word(value, bits), RECORDING.get(), [-1, -1, -1]
    result.recording = recording
    for j, operand in enumerate(operands):
        if operand.recording is recording:
            nodes[j] = operand.row
            result.fixed &= operand.fixed
        elif operand.fixed:
            nodes[j] = constant_operand(operand.value)
            if recording.rows:
                recording.made[len(recording.rows), j] = operand.row
        else:
            fail("this word was kept from an earlier call; hand such values on in an array, such as K.")
    if recording.rows is not None:
        if (row := len(recording.rows)) >= MAX_ROWS:
            fail(TOO_LONG)
        recording.rows.append((CODES[name], *nodes, *at, bits, place()))
        result.row = row
    return result


def _refuse(sentence: str) -> Any:
    return lambda *_: fail(sentence)


def _both_ways(name: str) -> tuple[Callable[[Any, Any], Any], ...]:
    """An operator's method, and the one for its operands swapped."""
    if name == "less":
        return lambda a, b: _compare(name, a, b), lambda b, a: _compare(name, a, b)
    return lambda a, b: _operate(name, a, b), lambda b, a: _operate(name, a, b)


class Word:
    """An unsigned value of 32 or 64 `bits`. A plain integer beside a word is a constant of its width."""

    __array_ufunc__ = None  # a NumPy integer on the left defers to the word

    bits = 32
    fixed = True  # whether it is the same for every key and all data
    recording: Recording | None = None  # the call that computed it; None for a constant
    row = 0  # where it is on that call's tape; for a constant, the tape's length when it was made
    bounds: Interval | None = None  # on Python's integer in its place; None for any value of its width
    formula: tuple[str, tuple["Word | int", ...]] | None = None  # how it was computed, if it may have wrapped
    exact = False  # whether it has 64 bits only because an integer outgrew 32

    def __init__(self, value: int, bits: int = 32) -> None:
        self.value, self.bits = value & (1 << bits) - 1, bits

    @staticmethod
    def apply(name: str, operands: list["Word"]) -> "Word":
        """Compute and record an operation. The compiler's symbolic words override this."""
        bits = result_bits(name, operands[0].bits)
        return record(name, evaluate(name, *[w.value for w in operands], bits=bits), bits, *operands)

    __add__, __radd__ = _both_ways("add")
    __sub__, __rsub__ = _both_ways("sub")
    __mul__, __rmul__ = _both_ways("mul")
    __and__, __rand__ = _both_ways("and")
    __or__, __ror__ = _both_ways("or")
    __xor__, __rxor__ = _both_ways("xor")
    __lshift__, __rlshift__ = _both_ways("shl")
    __rshift__, __rrshift__ = _both_ways("shr")
    __lt__, __gt__ = _both_ways("less")

    def __invert__(self) -> "Word":
        return apply("not", self)

    def __neg__(self) -> "Word":
        return apply("sub", 0, self)

    def __floordiv__(self, divisor: int) -> "Word":
        return _divide(self, divisor, remainder=False)

    def __mod__(self, divisor: int) -> "Word":
        return _divide(self, divisor, remainder=True)

    def __divmod__(self, divisor: int) -> tuple["Word", "Word"]:
        return self // divisor, self % divisor

    def __le__(self, other: "Word | int") -> Any:
        return _compare("less", other, self) ^ True

    def __ge__(self, other: "Word | int") -> Any:
        return _compare("less", self, other) ^ True

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, Word | int | np.integer) and _compare("equal", self, other)

    def __ne__(self, other: Any) -> Any:
        return (self == other) ^ True

    def to_bytes(self, length: int = 1, byteorder: str = "big") -> "Bytes":
        """Like int.to_bytes."""
        parts = [self >> 8 * j & 255 for j in range(length)]
        return Bytes(parts if byteorder == "little" else parts[::-1])

    def __deepcopy__(self, _: object) -> "Word":
        return self

    def __format__(self, spec: str) -> str:
        RECORDING.get().shows = True
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        return f"word(0x{self:08x})" if self.bits == 32 else f"word64(0x{self:016x})"

    __bool__ = _refuse(
        "this branches on a word or a comparison of words, so no one trace would serve every input;"
        " use select(condition, a, b)."
    )
    __index__ = __int__ = __float__ = __hash__ = _refuse(
        "a word is used as a plain number, which one trace cannot know for every input;"
        " compute with its operators, or look the answer up in a list or table()."
    )
    __truediv__ = __rtruediv__ = __rfloordiv__ = __rmod__ = _refuse(_DIVISION)
    __pow__ = __rpow__ = _refuse("words have no ** operator; multiply, or shift.")


class Bytes(list[Any]):
    """Stands for a bytes or bytearray object whose bytes may be words."""

    def __getitem__(self, index: Any) -> Any:
        return Bytes(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def __add__(self, other: Any) -> "Bytes":
        return Bytes([*self, *other])

    def __radd__(self, other: Any) -> "Bytes":
        return Bytes([*other, *self])

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, list | bytes | bytearray) and list(self) == list(other)

    __ne__ = object.__ne__

    def hex(self) -> str:
        return "".join(f"{byte:02x}" for byte in self)


def operand(value: Any) -> Word | int:
    """A word as it is, or any kind of integer as a plain one."""
    if type(value) is int or isinstance(value, Word):
        return value
    if not isinstance(value, int | np.integer | np.bool_):
        fail(f"a word or an integer is needed here, not {type(value).__name__}.")
    return int(value)


def bounds(x: Word | int) -> Interval:
    """The least and the greatest integer that Python could hold in place of x."""
    return (x.bounds or (0, (1 << x.bits) - 1)) if isinstance(x, Word) else (x, x)


def wrapped(x: Word | int) -> bool:
    """Whether x is a word whose value may differ from the integer that Python would hold."""
    return isinstance(x, Word) and x.bounds is not None and (x.bounds[0] < 0 or x.bounds[1] >> x.bits > 0)


def _held(x: Word) -> Interval:
    """The least and the greatest value of the word itself."""
    return (0, (1 << x.bits) - 1) if wrapped(x) else bounds(x)


def cast(value: Word | int, bits: int) -> Word:
    """The value as a word of this width, which forgets that it may have wrapped."""
    if not isinstance(x := operand(value), Word):
        constant = Word(x, bits)
        constant.bounds = constant.value, constant.value
        constant.row = len(RECORDING.get().rows or ())
        return constant
    if x.bits != bits:
        return apply("zext" if bits == 64 else "trunc", x, bits=x.bits)
    if not (x.exact or wrapped(x)) or type(x) is not Word:
        return x
    plain = Word(x.value, bits)
    plain.fixed, plain.recording, plain.row = x.fixed, x.recording, x.row
    plain.bounds = _held(x)
    return plain


def _width(name: str, operands: tuple[Word | int, ...]) -> int:
    if name in SHIFTS and isinstance(operands[0], Word):
        return operands[0].bits
    return max([x.bits for x in operands if isinstance(x, Word)], default=32)


def apply(name: str, *operands: Word | int, bits: int = 0) -> Word:
    """An operation on words and integers, which are converted to `bits` bits or else to a common width."""
    bits = bits or _width(name, operands)
    exact = bits == 64 and not _declared_wide(*operands) and _width("", operands) == 64
    if exact and name == "select":
        operands = tuple(_widened(x, {}) for x in operands)
    words = [x if isinstance(x, Word) and x.bits == bits else cast(x, bits) for x in operands]
    for w in words:
        if type(w) is not Word:
            return w.apply(name, words)
    result = Word.apply(name, words)
    result.exact = exact and name != "trunc"
    if name not in _MODULAR:
        result.bounds = interval(name, bits, *map(_held, words))
        result.bounds = _held(result)
        return result
    given = [bounds(w if isinstance(x, Word) else int(x)) for x, w in zip(operands, words)]
    low, high = result.bounds = interval(name, bits, *given)
    if low < 0 or high >> bits:
        result.formula = name, operands
        result.bounds = (low, high) if max(-low, high) < _HUGE else _UNBOUNDED
    return result


def _widened(x: Any, done: dict[int, Word]) -> Any:
    """The low 64 bits of the integer that Python would hold in place of x."""
    if not isinstance(x, Word) or x.bits == 64:
        return x
    if id(x) not in done:
        if not wrapped(x):
            done[id(x)] = apply("zext", x)
        elif x.formula and x.bounds != _UNBOUNDED:
            done[id(x)] = apply(x.formula[0], *[_widened(y, done) for y in x.formula[1]], bits=64)
        else:
            _too_wide()
    return done[id(x)]


def _too_wide() -> NoReturn:
    fail("in Python this value could be negative or pass 64 bits; mask it first, or wrap it with word().")


def _unwrapped(x: Any) -> Any:
    """The integer that Python would hold in place of x, in 64 bits if it needs them."""
    x = _widened(x, {}) if wrapped(x) else x
    return _too_wide() if bounds(x)[0] < 0 or bounds(x)[1] >> 64 else x


def _operate(name: str, a: Word | int, b: Word | int) -> Word:
    """One of Python's binary operators. It works in 64 bits where Python's integer must outgrow 32."""
    a, b, recording = operand(a), operand(b), RECORDING.get()
    words, bits = [x for x in (a, b) if isinstance(x, Word)], _width(name, (a, b))
    constant = b if isinstance(b, int) else a if isinstance(a, int) else 0
    long_shift = name in SHIFTS and isinstance(b, int) and not 0 <= b < bits
    if long_shift and (constant < 0 or type(a) is not Word):
        fail(f"a shift count must be 0 to {bits - 1}, not {b}.")
    if long_shift and name == "shr" and not wrapped(a):
        return cast(0, 64 if _declared_wide(a) else 32)

    whole_mask = name == "and" and constant >> bits - 1 > 0 and not constant & constant + 1
    wide_constant = constant > MASK and (name == "shr" or (whole_mask and wrapped(words[0])))
    grows = bits == 32 and (long_shift or wide_constant or (name == "shr" and recording.exact and wrapped(a)))
    exact = (grows or words[0].exact or words[-1].exact) and not _declared_wide(a, b)
    if name == "shr" and (exact or long_shift or wide_constant):
        a = _unwrapped(a)
    if exact:
        a, b, bits = _widened(a, {}), _widened(b, {}), 64

    recording.masks |= whole_mask or exact
    recording.grows |= grows
    if name in SHIFTS:
        loses = name == "shr" and (wrapped(a) or constant < 0) or not long_shift and bounds(b)[1] > bits
    else:
        loses = not exact and any(x.bits < bits and wrapped(x) for x in words)
    if loses and not recording.wraps_at:
        recording.wraps_at = place()

    if long_shift and constant >= bits:  # every bit is shifted out
        result = apply("and", a, 0)
        result.bounds = (0, 0) if name == "shr" else _UNBOUNDED
    else:
        result = apply(name, a, b, bits=bits)
    return _fitted(result) if exact else result


def _declared_wide(*operands: Word | int) -> bool:
    """Whether one of them is a 64-bit word from word64() or an array, which keeps its width and may wrap."""
    return any(isinstance(x, Word) and x.bits == 64 and not x.exact for x in operands)


def _fitted(x: Word) -> Word:
    """A result that outgrew 32 bits, as a 32-bit word again if it fits."""
    x.exact = x.bits == 64
    return cast(x, 32) if not wrapped(x) and bounds(x)[1] <= MASK else x


def _compare(name: str, a: Any, b: Any) -> Word | bool:
    """a < b or a == b. If the bounds decide, as in a check of an argument's range, it is a plain bool."""
    a, b = operand(a), operand(b)
    low, high = interval("sub", 0, bounds(a), bounds(b))
    if high < 0 or low > 0 or (low == 0 and (name == "less" or high == 0)):
        return high < 0 if name == "less" else low == high == 0
    if lift := -min(bounds(a)[0], bounds(b)[0], 0):
        a, b = a + lift, b + lift
    result = apply(name, _unwrapped(a), _unwrapped(b))
    return result if _declared_wide(a, b) else cast(result, 32)


def _divide(x: Word, divisor: Any, remainder: bool) -> Word:
    """x % divisor or x // divisor, by a multiplication with the reciprocal."""
    if isinstance(m := operand(divisor), Word) or m <= 0:
        fail(_DIVISION)
    if m.bit_count() == 1:
        return x & m - 1 if remainder else x >> m.bit_length() - 1
    if remainder and bounds(x)[0] < 0:
        x -= bounds(x)[0] // m * m
    n = _unwrapped(x)
    most = (1 << n.bits) - 1 if RECORDING.get().coarse else bounds(n)[1]
    needed = most.bit_length() + m.bit_length()
    bits = 32 if needed <= 32 and n.bits == 32 else 64
    if most < m:
        return x if remainder else x & 0
    n = cast(n, bits)
    if needed <= bits:  # Lemire, Kaser and Kurz, "Faster remainder by direct computation", 2019
        reciprocal = (1 << bits) // m + 1
        result = apply("mulhi", n * reciprocal, m) if remainder else apply("mulhi", n, reciprocal)
    else:  # Barrett's estimate, which is at most one too small
        estimate = apply("mulhi", n, (1 << bits) // m)
        rest = cast(n - estimate * m, bits)
        done = apply("less", rest, m)  # `<` would record nothing in an iteration whose bounds decide it
        result = apply("select", done, *((rest, rest - m) if remainder else (estimate, estimate + 1)))
    result.bounds = 0, m - 1 if remainder else most // m
    return result if _declared_wide(x) else _fitted(result)
