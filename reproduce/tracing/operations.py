"""The operations on words of 32 or 64 bits, and what they compute: one list for every cipher and machine."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor

MASK = 0xFFFFFFFF
Interval = tuple[int, int]  # the least and the greatest value


def _rotl(bits: int, x: int, n: int) -> int:
    return x << n % bits | x >> -n % bits


def _clmul(a: int, b: int) -> int:
    return reduce(xor, (a << j for j in range(b.bit_length()) if b >> j & 1), 0)


# Each takes the width first. `evaluate` cuts the result to that width.
MEANINGS: dict[str, Callable[..., int]] = {
    "add": lambda _, a, b: a + b,
    "sub": lambda _, a, b: a - b,
    "mul": lambda _, a, b: a * b,
    "and": lambda _, a, b: a & b,
    "or": lambda _, a, b: a | b,
    "xor": lambda _, a, b: a ^ b,
    "not": lambda _, a: ~a,
    "shl": lambda bits, a, n: a << n % bits,
    "shr": lambda bits, a, n: a >> n % bits,
    "rotl": _rotl,
    "rotr": lambda bits, a, n: _rotl(bits, a, -n),
    "less": lambda _, a, b: int(a < b),
    "equal": lambda _, a, b: int(a == b),
    "select": lambda _, c, a, b: a if c else b,
    "byte": lambda bits, a, k: a >> 8 * k % bits & 255,
    "bswap": lambda bits, a: int.from_bytes(a.to_bytes(bits // 8, "little"), "big"),
    "mulmod": lambda _, a, b: (a & 0xFFFF or 0x10000) * (b & 0xFFFF or 0x10000) % 0x10001 & 0xFFFF,
    "sar": lambda bits, a, n: a - (a >> bits - 1 << bits) >> n % bits,
    "mulhi": lambda bits, a, b: a * b >> bits,
    "addc": lambda _, a, b, c: a + b + (c & 1),
    "carry": lambda bits, a, b, c: a + b + (c & 1) >> bits,
    "subb": lambda _, a, b, c: a - b - (c & 1),
    "borrow": lambda _, a, b, c: int(a < b + (c & 1)),
    "clmul": lambda _, a, b: _clmul(a, b),
    "clmulh": lambda bits, a, b: _clmul(a, b) >> bits,
    "zext": lambda _, a: a,
    "trunc": lambda _, a: a & MASK,
    "barrier": lambda _, a: a,
}
ARITY = {name: meaning.__code__.co_argcount - 1 for name, meaning in MEANINGS.items()}
ARITY |= {"permute": 2, "load": 1, "store": 2}
COMMUTATIVE = frozenset({"add", "mul", "and", "or", "xor", "equal", "mulmod", "mulhi", "clmul", "clmulh"})
SHIFTS = frozenset({"shl", "shr", "sar", "rotl", "rotr", "byte"})  # as wide as their first operand

# A tape holds operations, and marks for scratch arrays and loops.
NAMES = (*ARITY, "scratch", "loop", "iteration", "end")
CODES = {name: code for code, name in enumerate(NAMES)}


def evaluate(name: str, *operands: int, bits: int = 32) -> int:
    """The result, of `bits` bits, of an operation that touches no array."""
    return MEANINGS[name](bits, *operands) & (1 << bits) - 1


def result_bits(name: str, bits: int) -> int:
    """The width of an operation's result, given that of its operands."""
    return 64 if name == "zext" else 32 if name == "trunc" else bits


def operand_bits(name: str, bits: int, j: int) -> int:
    """The width of an operation's operand j, given that of its result."""
    is_index = j == 0 and name in ("load", "store")
    return 32 if name == "zext" or is_index else 64 if name == "trunc" else bits


def permuted(low: int, high: int, picks: Sequence[int]) -> int:
    """Bit j of the result is bit picks[j] of the 64-bit pair; bit 0 is the lowest."""
    pair = high << 32 | low
    return sum((pair >> (pick & 63) & 1) << j for j, pick in enumerate(picks))


def interval(name: str, bits: int, *operands: Interval) -> Interval:
    """Bounds on an operation's result, before it is cut to `bits` bits, from bounds on its operands."""
    (a, b), (c, d) = operands[0], operands[-1]
    match name:
        case "add":
            return a + c, b + d
        case "sub":
            return a - d, b - c
        case "mul":
            return min(corners := (a * c, a * d, b * c, b * d)), max(corners)
        case "not":
            return ~b, ~a
        case "and" if a >= 0 or c >= 0:
            return 0, min(high for low, high in operands if low >= 0)
        case "and" | "or" | "xor":
            power = 1 << max(b, d, ~a, ~c).bit_length()
            return 0 if min(a, c) >= 0 else -power, power - 1
        case "shl" | "shr":
            c, d = (c, d) if 0 <= c and d < bits else (0, bits - 1)
            return (a >> d, b >> c) if name == "shr" else interval("mul", bits, (a, b), (1 << c, 1 << d))
        case "select":
            return min(operands[1][0], c), max(operands[1][1], d)
        case "mulhi":
            return a * c >> bits, b * d >> bits
        case "zext" | "trunc" | "barrier":
            return a, b
        case "less" | "equal" | "carry" | "borrow":
            return 0, 1
    return 0, {"byte": 255, "mulmod": 0xFFFF}.get(name, (1 << bits) - 1)
