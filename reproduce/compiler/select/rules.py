"""The rewrite rules that serve every machine: each operation in terms of simpler ones."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from reproduce.isa.expression import lea, op
from reproduce.isa.instruction import Rule
from reproduce.tracing import Word, bswap, equal, less, mulmod, rotl, rotr, select, word

from .terms import possible_ones


def _below(bits: int, *words: Word) -> bool:
    """Whether the words are all known to fit in this many bits."""
    return not any(possible_ones(w) >> bits for w in words)


def _mulmod(a: Word, b: Word) -> Word:
    """Lai's low-high rule, without its branch: 65536 is -1 modulo 65537."""
    a, b = a & 0xFFFF, b & 0xFFFF
    product = a * b
    low, high = product & 0xFFFF, product >> 16
    return select(product, low - high + less(low, high), 1 - a - b) & 0xFFFF


def picks_of(packed: int) -> bytes:
    """The bit numbers of a `permute` term, whose last operand packs them."""
    return bytes(pick & 63 for pick in packed.to_bytes(32, "little"))


def any_of(words: Iterable[Word]) -> Word:
    """The OR of one or more words, as a balanced tree."""
    level = list(words)
    while len(level) > 1:
        level = [reduce(or_, level[j : j + 2]) for j in range(0, len(level), 2)]
    return level[0]


def _permute(a: Word, b: Word, n: int) -> Word:
    """One shift and mask for all the bits of one word that move the same distance."""
    masks: dict[tuple[int, int], int] = {}
    for j, pick in enumerate(picks_of(n)):
        move = pick >> 5, j - (pick & 31)
        masks[move] = masks.get(move, 0) | 1 << j
    moved = (
        ((a, b)[half] << far if far > 0 else (a, b)[half] >> -far) & m for (half, far), m in masks.items()
    )
    return reduce(or_, moved)


COMMON = [
    Rule(lambda a, n: rotl(a, n), lambda a, n: a << n | a >> 32 - n, "n"),
    Rule(lambda a, n: rotl(a, n), lambda a, n: rotr(a, 32 - n), "n"),
    Rule(lambda a, b: rotl(a, b), lambda a, b: a << b | a >> -b),
    Rule(lambda a, b: rotr(a, b), lambda a, b: a >> b | a << -b),
    Rule(lambda a, b: rotl(a, b), lambda a, b: rotr(a, -b)),
    Rule(lambda a, b: rotr(a, b), lambda a, b: rotl(a, -b)),
    Rule(lambda a: bswap(a), lambda a: a << 24 | (a & 0xFF00) << 8 | (a >> 8 & 0xFF00 | a >> 24)),
    Rule(lambda a: bswap(a), lambda a: rotl(a, 8) & 0x00FF00FF | rotl(a & 0x00FF00FF, 24)),
    Rule(lambda a, b: mulmod(a, b), _mulmod),
    Rule(lambda a, b, n: op("permute", a, b, n), _permute, "n"),
    Rule(lambda a: ~a, lambda a: a ^ word(-1)),
    Rule(lambda a, n: a + n, lambda a, n: a - (-n), "n"),
    Rule(lambda a, b: less(a, b), lambda a, b: (a - b) >> 31 if _below(31, a, b) else None),
    Rule(lambda a, b: less(a, b), lambda a, b: (~a & b | (~a | b) & (a - b)) >> 31),
    Rule(lambda a, b: equal(a, b), lambda a, b: less(a ^ b, 1)),
    Rule(lambda a, b, c: select(a, b, c), lambda a, b, c: c ^ (b ^ c) & -a if _below(1, a) else None),
    Rule(lambda a, b, c: select(a, b, c), lambda a, b, c: c ^ (b ^ c) & equal(a, 0) - 1),
]

# Where pointers are words and live among them.
POINTERS_ARE_WORDS = [Rule(lambda a, b: lea(a, b), lambda a, b: a + b)]
