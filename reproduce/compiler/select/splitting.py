"""Each 64-bit operation in terms of 32-bit ones, for machines whose registers hold 32 bits."""

from typing import NamedTuple

from reproduce.isa.expression import op, tree_of
from reproduce.tracing import Word, bswap, clmul, equal, mul_wide, sar, select, word


class Halves(NamedTuple):
    """A 64-bit word as two symbols."""

    low: Word
    high: Word


_ZERO = Halves(word(0), word(0))


def _left(high: Word, low: Word, count: Word) -> Word:
    """The high half of a pair, shifted left. XOR joins the parts, so that they can join a chain of XORs."""
    if isinstance(n := tree_of(count), int):
        return high << n % 32 ^ low >> -n % 32 if n % 32 else high
    return high << count ^ low >> 1 >> ~count


def _right(high: Word, low: Word, count: Word) -> Word:
    """The low half of a pair, shifted right."""
    if isinstance(n := tree_of(count), int):
        return _left(high, low, word(-n)) if n % 32 else low
    return low >> count ^ high << 1 << ~count


def _chosen(condition: Word, a: Halves, b: Halves, mask: int = -1) -> Halves:
    if isinstance(known := tree_of(condition), int):
        return a if known & mask else b
    condition &= mask
    return Halves(select(condition, a.low, b.low), select(condition, a.high, b.high))


def _shifted(kind: str, a: Halves, n: Word) -> Halves:
    """Shift by the low five bits of the count, and move the halves over if it has the sixth."""
    if kind == "shl":
        near = Halves(a.low << n, _left(a.high, a.low, n))
        return _chosen(n, Halves(word(0), near.low), near, 32)
    if kind in ("shr", "sar"):
        near = Halves(_right(a.high, a.low, n), op(kind, a.high, n))
        return _chosen(n, Halves(near.high, sar(a.high, 31) if kind == "sar" else word(0)), near, 32)
    low, high = _chosen(n, Halves(a.high, a.low), a, 32)
    if kind == "rotl":
        return Halves(_left(low, high, n), _left(high, low, n))
    return Halves(_right(high, low, n), _right(low, high, n))


def split(kind: str, a: Halves, b: Halves = _ZERO, c: Halves = _ZERO) -> Halves | None:
    """The halves of an operation's result, or None if it is to be expanded at its full width first."""
    match kind:
        case "zext":
            return a
        case "and" | "or" | "xor":
            return Halves(op(kind, a.low, b.low), op(kind, a.high, b.high))
        case "not" | "barrier":
            return Halves(op(kind, a.low), op(kind, a.high))
        case "bswap":
            return Halves(bswap(a.high), bswap(a.low))
        case "shl" | "shr" | "sar" | "rotl" | "rotr":
            return _shifted(kind, a, b.low)
        case "select":
            return _chosen(a.low | a.high, b, c)
        case "equal":
            return Halves(equal(a.low ^ b.low | a.high ^ b.high, 0), word(0))
        case "add" | "addc" | "carry" | "sub" | "subb" | "borrow" | "less":
            total, out = ("addc", "carry") if kind in ("add", "addc", "carry") else ("subb", "borrow")
            middle = op(out, a.low, b.low, c.low)
            if kind in (out, "less"):
                return Halves(op(out, a.high, b.high, middle), word(0))
            return Halves(op(total, a.low, b.low, c.low), op(total, a.high, b.high, middle))
        case "mul":
            low, high = mul_wide(a.low, b.low)
            return Halves(low, high + a.low * b.high + a.high * b.low)
        case "clmul":
            low, high = clmul(a.low, b.low)
            return Halves(low, high ^ clmul(a.low, b.high)[0] ^ clmul(a.high, b.low)[0])
        case "clmulh":
            low, high = clmul(a.high, b.high)
            return Halves(low ^ clmul(a.low, b.high)[1] ^ clmul(a.high, b.low)[1], high)
    return None
