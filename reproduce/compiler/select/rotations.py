"""Recognises a rotation that is written as two shifts."""

from collections.abc import Callable
from typing import NamedTuple

from .terms import Expr, Term, possible_ones, with_constant

Make = Callable[..., Expr]  # see `Algebra.make`
REACH = 5  # how far down a chain of XORs, ORs or additions the other shift is looked for


class _Count(NamedTuple):
    """A shift's count, modulo the width: sign * base + constant."""

    base: Term | None
    sign: int
    constant: int


def unmasked(make: Make, count: Expr, bits: int) -> Expr:
    """A shift's count without a mask that keeps all the bits that count."""
    if isinstance(count, int):
        return count % bits
    if count.kind == "zext" and (inner := unmasked(make, count.args[0], bits)) != count.args[0]:
        return make("zext", inner, bits=64)
    masked = with_constant(count, "and")
    return masked[0] if masked and not ~masked[1] & bits - 1 else count


def _count(expr: Expr, bits: int) -> _Count:
    if isinstance(expr, int):
        return _Count(None, 0, expr)
    first, last = (expr.args[0], expr.args[-1]) if expr.args else (None, None)
    all_count = isinstance(last, int) and not ~last & bits - 1
    match expr.kind:
        case "zext" | "trunc" | "and" if expr.kind != "and" or all_count:
            inner, sign, constant = first, 1, 0
        case "not" | "xor" if expr.kind == "not" or all_count:
            inner, sign, constant = first, -1, -1
        case "add" if isinstance(last, int):
            inner, sign, constant = first, 1, last
        case "sub" if isinstance(first, int):
            inner, sign, constant = last, -1, first
        case _:
            return _Count(expr, 1, 0)
    count = _count(inner or 0, bits)
    return _Count(count.base, sign * count.sign, sign * count.constant + constant)


def _never_zero(count: _Count, bits: int) -> bool:
    base, sign, constant = count
    if base is None:
        return constant % bits != 0
    always = (with_constant(base, "or") or (0, 0))[1] % bits
    possible = [n for n in range(bits) if not n & ~base.ones and n & always == always]
    return all((sign * n + constant) % bits for n in (base.look_up.values if base.look_up else possible))


def _source(shift: Term) -> Expr:
    """The word that is shifted, without a mask that only clears bits which are shifted out."""
    word, count = shift.args
    if isinstance(count, int) and (masked := with_constant(word, "and")):
        lost = possible_ones(masked[0]) & ~masked[1]
        if not (lost << count) % (1 << shift.bits) if shift.kind == "shl" else not lost >> count:
            return masked[0]
    return word


def _paired(make: Make, join: str, shift: Term, back: Term) -> Expr | None:
    """The rotation that two opposite shifts make, in the direction of the first."""
    word, bits = _source(shift), shift.bits
    if word == _source(back):
        early = 0
    elif with_constant(back.args[0], back.kind) == (word, 1):  # x >> 1 >> 31 - n is 0 where n is
        early = 1
    else:
        return None
    there, again = _count(shift.args[1], bits), _count(back.args[1], bits)
    opposite = there.base is again.base and there.sign == -again.sign
    if not opposite or (there.constant + again.constant + early) % bits:
        return None
    # By a count of 0, both shifts give the word itself, and only OR makes the word of that.
    if join != "or" and not early and not _never_zero(there, bits):
        return None
    return make("rotl" if shift.kind == "shl" else "rotr", word, shift.args[1], bits=bits)


def _absorbed(make: Make, join: str, chain: Expr, shift: Term, reach: int) -> Expr | None:
    """The chain with one of its shifts turned into the rotation that it makes with this one."""
    if isinstance(chain, int):
        return None
    if {chain.kind, shift.kind} == {"shl", "shr"}:
        # The count that is not negated gives the direction, so that it is used as it stands.
        first, second = sorted((chain, shift), key=lambda term: -_count(term.args[1], term.bits).sign)
        return _paired(make, join, first, second) or _paired(make, join, second, first)
    if chain.kind == join and reach:
        a, b = chain.args
        if found := _absorbed(make, join, b, shift, reach - 1):
            return make(join, a, found, bits=chain.bits)
        if found := _absorbed(make, join, a, shift, reach - 1):
            return make(join, found, b, bits=chain.bits)
    return None


def as_rotation(make: Make, join: str, a: Term, b: Term) -> Expr | None:
    """a and b joined by `or`, `xor` or `add`, if one is a shift that completes a rotation in the other."""
    for chain, shift in (a, b), (b, a):
        if shift.kind in ("shl", "shr") and (found := _absorbed(make, join, chain, shift, REACH)):
            return found
    return None
