"""The C6x instructions that ciphers need, and rules for what is missing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from reproduce.compiler.select.rules import POINTERS_ARE_WORDS
from reproduce.compiler.select.terms import possible_ones
from reproduce.isa.expression import Binary, address, binary, jump, lea, load, op, register, store
from reproduce.isa.instruction import ANY, Instruction, Rule, define, loading, storing
from reproduce.tracing import Word, bswap, equal, less, mul_wide, rotl, rotr, sar, select

FIVE_BITS, SIGNED_FIVE, SIGNED_16 = range(32), range(-16, 16), range(-32768, 32768)
_mpyu, _mpylhu, _mpyhu = map(binary, ("mpyu", "mpylhu", "mpyhu"))


@dataclass(frozen=True, eq=False, repr=False)
class C6xInstruction(Instruction):
    """A C6x instruction. `crosses` lists the sources of which one may come over the cross path."""

    crosses: str = ""


def _make(syntax: str, meaning: Callable[..., Any], unit: str, crosses: str = "", **more: Any) -> Instruction:
    return C6xInstruction(**vars(define(syntax, meaning, unit, **more)), crosses=crosses)


def _low_half(n: Word) -> Word:
    return (n & 0xFFFF ^ 0x8000) - 0x8000


def _high_half(a: Word, n: Word) -> Word:
    return a & 0xFFFF | n & 0xFFFF0000


def _by_six_bits(shifted: Word, count: Word) -> Word:
    """A register's count has six bits, so that 32 to 63 shift everything out."""
    return select(count & 32, 0, shifted)


MOVE = _make("mv {a}, {d}", lambda a: a, "alu", "a")
DECREMENT = _make("add -1, {a}, {d}", lambda a: a - 1, "signed", "a")
BRANCH = _make("[{a}] b {target}", lambda a, target: jump(target, a), "branch", a="predicate")
SKIP = _make("[!{a}] b {target}", lambda a, target: jump(target, equal(a, 0)), "branch", a="predicate")
RETURN = _make("b B3", lambda: jump(register("B3")), "branch")
ADD_CONSTANT = _make("addk {n}, {d}", lambda a, n: a + n, "shift", n=SIGNED_16, overwrites="a")
ADD_WORDS = _make("addaw {a}, {n}, {d}", lambda a, n: a + (n << 2), "address", n=FIVE_BITS)
SUBTRACT_WORDS = _make("subaw {a}, {n}, {d}", lambda a, n: a - (n << 2), "address", n=FIVE_BITS)


@cache
def nop(cycles: int) -> Instruction:
    """A NOP, which stands for one to nine empty cycles."""
    return _make(f"nop {cycles}", lambda: {}, "nop", occupancy=cycles, kind="padding")


def _accesses(letter: str, size: int) -> list[Instruction]:
    """An offset counts elements, and only the stack pointer takes a long one."""
    wide, scale = 8 * size, size.bit_length() - 1
    ld, st = f"ld{letter}{'u' * (size < 4)} ", f"st{letter} {{a}}, "

    def indexed(p: Word, a: Word) -> Word:
        return lea(p, a << scale if scale else a)

    short, long = range(-31 * size, 32 * size, size), range(0, 32768 * size, size)
    return [
        loading(ld + "*+{p}({n}), {d}", wide, n=short),
        storing(st + "*+{p}({n})", wide, n=short),
        loading(ld + "*+{p}({n}), {d}", wide, n=long, p="stack"),
        storing(st + "*+{p}({n})", wide, n=long, p="stack"),
        _make(ld + "*+{p}[{b}], {d}", lambda p, b: load(indexed(p, b), wide), "load"),
        _make(st + "*+{p}[{b}]", lambda p, b, a: store(indexed(p, b), a, wide), "store"),
    ]


_half = partial(_make, unit="shift", n=ANY)
_WORDS = _accesses("w", 4)
RELOAD, SPILL = _WORDS[2:4]

C62X = [
    _make("add {a}, {b}, {d}", lambda a, b: a + b, "alu", "ab"),
    _make("sub {a}, {b}, {d}", lambda a, b: a - b, "alu", "ab"),
    _make("add {n}, {a}, {d}", lambda a, n: a + n, "alu", "a", n=range(16)),
    _make("add {n}, {a}, {d}", lambda a, n: a + n, "signed", "a", n=SIGNED_FIVE),
    _make("add {n}, {a}, {d}", lambda a, n: a + n, "address", n=FIVE_BITS),
    _make("sub {n}, {a}, {d}", lambda a, n: n - a, "signed", "a", n=SIGNED_FIVE),
    _make("addah {a}, {b}, {d}", lambda a, b: a + (b << 1), "address"),
    _make("addaw {a}, {b}, {d}", lambda a, b: a + (b << 2), "address"),
    _make("addaw {a}, {n}, {d}", ADD_WORDS.meaning, "address", n=FIVE_BITS, pattern="words on"),
    _make("subaw {a}, {n}, {d}", SUBTRACT_WORDS.meaning, "address", n=FIVE_BITS, pattern="words back"),
    _make("and {a}, {b}, {d}", lambda a, b: a & b, "logic", "ab"),
    _make("or {a}, {b}, {d}", lambda a, b: a | b, "logic", "ab"),
    _make("xor {a}, {b}, {d}", lambda a, b: a ^ b, "logic", "ab"),
    _make("and {n}, {a}, {d}", lambda a, n: a & n, "logic", "a", n=SIGNED_FIVE),
    _make("or {n}, {a}, {d}", lambda a, n: a | n, "logic", "a", n=SIGNED_FIVE),
    _make("xor {n}, {a}, {d}", lambda a, n: a ^ n, "logic", "a", n=SIGNED_FIVE),
    _make("shl {a}, {n}, {d}", lambda a, n: a << n, "shift", "a", n=FIVE_BITS),
    _make("shru {a}, {n}, {d}", lambda a, n: a >> n, "shift", "a", n=FIVE_BITS),
    _make("shl {a}, {b}, {d}", lambda a, b: _by_six_bits(a << b, b), "shift", "a", pattern="shl6"),
    _make("shru {a}, {b}, {d}", lambda a, b: _by_six_bits(a >> b, b), "shift", "a", pattern="shr6"),
    _make("shr {a}, {n}, {d}", lambda a, n: sar(a, n), "shift", "a", n=FIVE_BITS),
    _make("shr {a}, {b}, {d}", lambda a, b: sar(a, select(b & 32, 31, b)), "shift", "a", pattern="sar6"),
    _make("ext {a}, {n}, {m}, {d}", lambda a, n, m: sar(a << n, m), "shift", n=FIVE_BITS, m=FIVE_BITS),
    _make("extu {a}, {n}, {m}, {d}", lambda a, n, m: a << n >> m, "shift", n=FIVE_BITS, m=FIVE_BITS),
    _make("cmpltu {a}, {b}, {d}", less, "compare", "ab"),
    _make("cmpgtu {n}, {a}, {d}", lambda a, n: less(a, n), "compare", "a", n=range(16)),
    _make("cmpeq {a}, {b}, {d}", equal, "compare", "ab"),
    _make("cmpeq {n}, {a}, {d}", lambda a, n: equal(a, n), "compare", "a", n=SIGNED_FIVE),
    _make("mpyu {a}, {b}, {d}", lambda a, b: (a & 0xFFFF) * (b & 0xFFFF), "multiply", "ab", pattern="mpyu"),
    _make("mpylhu {a}, {b}, {d}", lambda a, b: (a & 0xFFFF) * (b >> 16), "multiply", "ab", pattern="mpylhu"),
    _make("mpyhu {a}, {b}, {d}", lambda a, b: (a >> 16) * (b >> 16), "multiply", "ab", pattern="mpyhu"),
    _make("zero {d}", lambda n: n, "alu", n=(0,)),
    _make("mvk {n}, {d}", lambda n: n, "shift", n=SIGNED_16),
    _half("mvkl {n}, {d}", _low_half, pattern="low"),
    _half("mvkh {n}, {d}", _high_half, overwrites="a", pattern="high"),
    _half("mvkl tables+{n}, {d}", lambda n: _low_half(address(n)), pattern="%lo"),
    _half("mvkh tables+{n}, {d}", lambda a, n: _high_half(a, address(n)), overwrites="a", pattern="%hi"),
    *_WORDS,
    *_accesses("h", 2),
    *_accesses("b", 1),
]

C64X = [
    _make("mvk {n}, {d}", lambda n: n, "alu", n=SIGNED_FIVE),
    _make("andn {a}, {b}, {d}", lambda a, b: a & ~b, "logic", "b"),
    _make("swap2 {a}, {d}", lambda a: rotl(a, 16), "signed"),
    _make("swap4 {a}, {d}", lambda a: rotl(bswap(a), 16), "compare", "a", pattern="swap4"),
    _make("rotl {a}, {n}, {d}", lambda a, n: rotl(a, n), "rotate", "a", n=FIVE_BITS),
    _make("rotl {a}, {b}, {d}", lambda a, b: rotl(a, b), "rotate", "a"),
    *C62X,
]


def _field(a: Word, n: int, m: int) -> Word | None:
    """(a >> n) & m as EXTU, for a mask of low bits."""
    length = m.bit_length()
    return a << 32 - n - length >> 32 - length if m & m + 1 == 0 and n + length < 32 else None


def _product(a: Word, b: Word) -> Word:
    crossed = [_mpylhu(low, high) for low, high in ((a, b), (b, a)) if possible_ones(high) >> 16]
    return _mpyu(a, b) + (sum(crossed[1:], crossed[0]) << 16) if crossed else _mpyu(a, b)


def _high_product(a: Word, b: Word) -> Word:
    """As in `rules`, but the multipliers pick the halves themselves."""
    middle = _mpylhu(b, a) + (_mpyu(a, b) >> 16)
    return _mpyhu(a, b) + (middle >> 16) + (_mpylhu(a, b) + (middle & 0xFFFF) >> 16)


def _rotated(a: Word, count: Word, toward: str, back: str) -> Word:
    """The two parts have no bit in common, so that ADD, which .D can do too, serves as OR."""
    return op(toward, a, count) + op(back, a, 32 - count)


def _early_count(rotate: Binary, toward: str, back: str) -> Rule:
    """The low five bits of a rotated word come straight from the word."""
    return Rule(
        lambda a, b, n: rotate(a, rotl(b, n)),
        lambda a, b, n: _rotated(a, b >> 32 - n & 31, toward, back) if n > 4 else None,
        "n",
    )


RULES = [
    *POINTERS_ARE_WORDS,
    Rule(lambda n: n, lambda n: op("high", op("low", n), n), "n"),
    Rule(lambda n: address(n), lambda n: op("%hi", op("%lo", n), n), "n"),
    Rule(lambda a, n: a + n, lambda a, n: None if n % 4 else op("words on", a, n // 4), "n"),
    Rule(lambda a, n: a + n, lambda a, n: None if n % 4 else op("words back", a, (1 << 30) - n // 4), "n"),
    Rule(lambda a, n, m: a >> n & m, _field, "n m"),
    Rule(lambda a, m: a & m, lambda a, m: _field(a, 0, m), "m"),
    Rule(lambda a, b: a << b, lambda a, b: op("shl6", a, b & 31)),
    Rule(lambda a, b: a >> b, lambda a, b: op("shr6", a, b & 31)),
    Rule(lambda a, b: sar(a, b), lambda a, b: op("sar6", a, b & 31)),
    Rule(lambda a, b: mul_wide(a, b)[1], _high_product),
    Rule(
        lambda a, b, n, m: a << n ^ b >> m,
        lambda a, b, n, m: (a << n) + (b >> m) if n + m == 32 else None,
        "n m",
    ),
    Rule(lambda a, n: rotl(a, n), lambda a, n: (a >> 32 - n) + (a << n), "n"),
    Rule(lambda a, b: rotl(a, b), lambda a, b: _rotated(a, b & 31, "shl6", "shr6")),
    Rule(lambda a, b: rotr(a, b), lambda a, b: _rotated(a, b & 31, "shr6", "shl6")),
    Rule(lambda a, b: a * b, _product),
    Rule(lambda a: bswap(a), lambda a: rotl(op("swap4", a), 16)),
]

# x(2x + 1) = x + 2 low^2 + (low * high << 18)
_QUADRATIC = Rule(lambda a: a * ((a << 1) + 1), lambda a: a + (_mpyu(a, a) << 1) + (_mpylhu(a, a) << 18))
_COUNTS = [_early_count(rotl, "shl6", "shr6"), _early_count(rotr, "shr6", "shl6")]
IDIOMS = {"two multiplies": [_QUADRATIC], "two multiplies, early counts": [_QUADRATIC, *_COUNTS]}
