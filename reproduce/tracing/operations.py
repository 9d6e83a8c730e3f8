"""The operations on 32-bit words: one list for every cipher and machine."""

from collections.abc import Callable, Sequence

MASK = 0xFFFFFFFF


def _rotl(x: int, n: int) -> int:
    return x << (n & 31) | x >> (-n & 31)


def _mulmod(a: int, b: int) -> int:
    return (a & 0xFFFF or 0x10000) * (b & 0xFFFF or 0x10000) % 0x10001 & 0xFFFF


# Shift and rotate counts use their low five bits.
MEANINGS: dict[str, Callable[..., int]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "not": lambda a: ~a,
    "shl": lambda a, n: a << (n & 31),
    "shr": lambda a, n: a >> (n & 31),
    "rotl": _rotl,
    "rotr": lambda a, n: _rotl(a, -n),
    "less": lambda a, b: int(a < b),
    "equal": lambda a, b: int(a == b),
    "select": lambda c, a, b: a if c else b,
    "byte": lambda a, k: a >> 8 * (k & 3) & 255,
    "bswap": lambda a: int.from_bytes(a.to_bytes(4, "little"), "big"),
    "mulmod": _mulmod,
}
ARITY = {name: meaning.__code__.co_argcount for name, meaning in MEANINGS.items()}
ARITY |= {"permute": 2, "load": 1, "store": 2}
COMMUTATIVE = frozenset({"add", "mul", "and", "or", "xor", "equal", "mulmod"})

# A tape holds operations, and marks for scratch arrays and loops.
NAMES = (*ARITY, "scratch", "loop", "iteration", "end")
CODES = {name: code for code, name in enumerate(NAMES)}


def evaluate(name: str, *operands: int) -> int:
    """The result of an operation that touches no array."""
    return MEANINGS[name](*operands) & MASK


def permuted(low: int, high: int, picks: Sequence[int]) -> int:
    """Bit j of the result is bit picks[j] of the 64-bit pair; bit 0 is the lowest."""
    pair = high << 32 | low
    return sum((pair >> (pick & 63) & 1) << j for j, pick in enumerate(picks))
