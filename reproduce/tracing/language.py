"""The word language: its public names, and its functions on words. `memory` defines those on arrays."""

from collections.abc import Iterator, Sequence
from operator import index as to_int

from .memory import Memory, as_bytes, as_words, permute, read, scratch, table
from .tape import MAX_ROWS
from .words import RECORDING, TOO_LONG, Word, apply, cast, fail, record

__all__ = [
    "Memory", "Word", "add_carry", "as_bytes", "as_words", "barrier", "bswap", "byte", "clmul", "equal",
    "less", "loop", "mul_wide", "mulmod", "permute", "read", "replace", "rotl", "rotr", "sar", "scratch",
    "select", "sign_extend", "sub_borrow", "table", "word", "word64",
]  # fmt: skip


def word(value: Word | int) -> Word:
    """A constant as a 32-bit word, or the low half of a 64-bit word."""
    return cast(value, 32)


def word64(value: Word | int) -> Word:
    """A constant as a 64-bit word, or a 32-bit word extended with zeros."""
    return cast(value, 64)


def loop(iterations: int) -> Iterator[Word]:
    """Like range(iterations), but it stays a loop in the compiled program, and its counter is a word.

    Every iteration must do the same operations with the same constants.
    """
    if not 0 <= to_int(iterations) <= MAX_ROWS:
        fail(f"a loop has 0 to {MAX_ROWS:,} iterations, not {iterations}.")
    record("loop", 0, 32, word(iterations))
    tape = RECORDING.get().rows or ()
    before = len(tape)
    for iteration in range(iterations):
        if iteration == 1 and before + iterations * (len(tape) - before) > MAX_ROWS:
            fail(TOO_LONG)
        counter = record("iteration", iteration, 32)
        counter.bounds = 0, iterations - 1
        yield counter
    record("end", 0, 32)


def rotl(x: Word | int, n: Word | int) -> Word:
    """Rotate left by n, modulo the width of x."""
    return apply("rotl", x, n)


def rotr(x: Word | int, n: Word | int) -> Word:
    """Rotate right by n, modulo the width of x."""
    return apply("rotr", x, n)


def sar(x: Word | int, n: Word | int) -> Word:
    """Shift right, filling with copies of the top bit."""
    _check_count("a shift count", n, 0, _bits(x) - 1)
    return apply("sar", x, n)


def sign_extend(x: Word, n: int) -> Word:
    """The low n bits of x as a signed number, in two's complement."""
    _check_count("a number of bits", n, 1, _bits(x))
    return sar(apply("shl", x, _bits(x) - n), _bits(x) - n)


def byte(x: Word | int, k: int) -> Word:
    """Byte k of x; byte 0 is the lowest."""
    _check_count("a byte's number", k, 0, _bits(x) // 8 - 1)
    return apply("byte", x, k)


def bswap(x: Word | int) -> Word:
    """The bytes of x in the opposite order."""
    return apply("bswap", x)


def less(a: Word | int, b: Word | int) -> Word:
    """1 if a < b, unsigned, else 0."""
    return apply("less", a, b)


def equal(a: Word | int, b: Word | int) -> Word:
    """1 if a = b, else 0."""
    return apply("equal", a, b)


def select(condition: Word | int, a: Word | int, b: Word | int) -> Word:
    """a if the condition is not 0, else b, without a branch."""
    return apply("select", cast(condition, _bits(condition)), a, b)


def mulmod(a: Word | int, b: Word | int) -> Word:
    """The product of the low 16 bits of a and b modulo 65537, where 0 stands for 65536."""
    return apply("mulmod", a, b, bits=32)


def mul_wide(a: Word | int, b: Word | int) -> tuple[Word, Word]:
    """The low and the high word of the unsigned product."""
    return _pair("mul", "mulhi", a, b)


def clmul(a: Word | int, b: Word | int) -> tuple[Word, Word]:
    """The low and the high word of the carry-less product, that of two polynomials over GF(2)."""
    return _pair("clmul", "clmulh", a, b)


def add_carry(a: Word | int, b: Word | int, carry: Word | int) -> tuple[Word, Word]:
    """a + b + the lowest bit of `carry`, and the carry out of that sum."""
    return _pair("addc", "carry", a, b, carry)


def sub_borrow(a: Word | int, b: Word | int, borrow: Word | int) -> tuple[Word, Word]:
    """a - b - the lowest bit of `borrow`, and 1 if that is below zero, else 0."""
    return _pair("subb", "borrow", a, b, borrow)


def barrier(x: Word) -> Word:
    """x itself, computed as it is written: the compiler regroups and simplifies nothing across this."""
    return apply("barrier", x)


def replace(words: Sequence[Word], j: int, value: Word | int) -> tuple[Word, ...]:
    """The tuple with its entry j changed. All its entries become words of one width."""
    if not 0 <= to_int(j) < len(words):
        fail(f"index {j} is outside this tuple of {len(words)} words.")
    bits = max(map(_bits, words))
    old = [cast(x, bits) for x in words]
    return (*old[:j], cast(value, bits), *old[j + 1 :])


def _bits(x: Word | int) -> int:
    return x.bits if isinstance(x, Word) else 32


def _check_count(what: str, count: Word | int, least: int, most: int) -> None:
    if not isinstance(count, Word) and not least <= count <= most:
        fail(f"{what} must be {least} to {most}, not {count}.")


def _pair(low: str, high: str, *operands: Word | int) -> tuple[Word, Word]:
    bits = max(map(_bits, operands))
    words = [cast(x, bits) for x in operands]
    return cast(apply(low, *words), bits), apply(high, *words)
