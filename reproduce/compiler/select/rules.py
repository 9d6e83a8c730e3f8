"""The rewrite rules that serve every machine: each operation in terms of simpler ones."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from operator import or_, xor

from reproduce.isa import Rule
from reproduce.isa.expression import Symbol, lea, op, parameters, tree_of
from reproduce.tracing import Word, barrier, bswap, equal, less, mulmod, rotl, rotr, sar, select

from .terms import possible_ones


def _below(bits: int, *words: Word) -> bool:
    """Whether the words are all known to fit in this many bits."""
    return not any(possible_ones(w) >> bits for w in words)


def _mulmod(a: Word, b: Word, by_sign: bool = False) -> Word:
    """Lai's low-high rule, without its branch: 65536 is -1 modulo 65537."""
    a, b = a & 0xFFFF, b & 0xFFFF
    product = a * b
    low, high = product & 0xFFFF, product >> 16
    borrow = low - high >> 31 if by_sign else less(low, high)
    return select(product, low - high + borrow, 1 - a - b) & 0xFFFF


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
    moved = ((a, b)[half] << far if far > 0 else (a, b)[half] >> -far for half, far in masks)
    return reduce(or_, (word & mask for word, mask in zip(moved, masks.values(), strict=True)))


def _carry(a: Word, b: Word, c: Word) -> Word:
    """A sum has wrapped if it is less than one of its terms."""
    return less(a + b, a) if tree_of(c) == 0 else less(a + b, a) | less(a + b + c, c)


def _high_product(a: Word, b: Word) -> Word:
    """From the four products of halves, summed so that nothing overflows (Hacker's Delight, 8-2)."""
    half = a.bits // 2
    mask = (1 << half) - 1
    middle = (a >> half) * (b & mask) + ((a & mask) * (b & mask) >> half)
    crossed = (a & mask) * (b >> half) + (middle & mask)
    return (a >> half) * (b >> half) + (middle >> half) + (crossed >> half)


def _carry_less(a: Word, b: Word, kind: str) -> Word:
    """Half of a carry-less product, by integer products, as in BearSSL's GHASH.

    Each factor is split into words that have only every fourth or fifth bit. The carries of their
    products then stay in the gaps, and are masked off.
    """
    skipped = a.bits * (kind == "mulhi")
    gap = 5 if skipped == 64 else 4
    masks = [sum(1 << n for n in range(k, 2 * a.bits, gap)) for k in range(gap)]
    xs, ys = ([x & mask % (1 << a.bits) for mask in masks] for x in (a, b))
    sums = (reduce(xor, (op(kind, xs[j], ys[k - j], bits=a.bits) for j in range(gap))) for k in range(gap))
    return any_of(total & (mask >> skipped) % (1 << a.bits) for total, mask in zip(sums, masks, strict=True))


def _sar(a: Word, n: Word | int) -> Word:
    """Bias the word to an unsigned one, shift, and take off what is left of the bias."""
    sign = 1 << a.bits - 1
    return ((a ^ sign) >> n) - (sign >> n)


# What the simplifier makes of these operations on a machine that has no pattern for them.
EXPANSIONS: dict[str, Callable[..., Word]] = {
    "addc": lambda a, b, c: a + b + c,
    "subb": lambda a, b, c: a - b - c,
    "carry": _carry,
    "borrow": lambda a, b, c: less(a, b) | less(a - b, c) if tree_of(c) != 0 else less(a, b),
    "mulhi": _high_product,
    "clmul": lambda a, b: _carry_less(a, b, "mul"),
    "clmulh": lambda a, b: _carry_less(a, b, "mulhi"),
    "sar": _sar,
}


def _of_any_width(w: int) -> list[Rule]:
    """The rules for words of w bits."""
    top = w - 1
    rules = [
        Rule(lambda a, n: rotl(a, n), lambda a, n: a << n | a >> w - n, "n"),
        Rule(lambda a, n: rotl(a, n), lambda a, n: rotr(a, w - n), "n"),
        Rule(lambda a, b: rotl(a, b), lambda a, b: a << b | a >> -b),
        Rule(lambda a, b: rotr(a, b), lambda a, b: a >> b | a << -b),
        Rule(lambda a, b: rotl(a, b), lambda a, b: rotr(a, -b)),
        Rule(lambda a, b: rotr(a, b), lambda a, b: rotl(a, -b)),
        Rule(lambda a: ~a, lambda a: a ^ (1 << w) - 1),
        Rule(lambda a, n: a + n, lambda a, n: a - (-n), "n"),
        Rule(lambda a, b: less(a, b), lambda a, b: (a - b) >> top if _below(top, a, b) else None),
        Rule(lambda a, b: less(a, b), lambda a, b: (~a & b | (~a | b) & (a - b)) >> top),
        Rule(lambda a, b: equal(a, b), lambda a, b: less(a ^ b, 1)),
        Rule(lambda a, b, c: select(a, b, c), lambda a, b, c: c ^ (b ^ c) & -a if _below(1, a) else None),
        Rule(lambda a, b, c: select(a, b, c), lambda a, b, c: c ^ (b ^ c) & equal(a, 0) - 1),
        Rule(lambda a, n: sar(a, n), _sar, "n"),
        Rule(lambda a: barrier(a), lambda a: a),
    ]
    for kind, expansion in EXPANSIONS.items():
        rules.append(Rule(_pattern(kind, w, parameters(expansion)), expansion, last_resort=True))
    return [replace(rule, bits=w) for rule in rules]


def _pattern(kind: str, bits: int, names: tuple[str, ...]) -> Callable[[], Word]:
    return lambda: op(kind, *map(Symbol, names), bits=bits)


COMMON = [
    *_of_any_width(32),
    *_of_any_width(64),
    Rule(lambda a: bswap(a), lambda a: a << 24 | (a & 0xFF00) << 8 | (a >> 8 & 0xFF00 | a >> 24)),
    Rule(lambda a: bswap(a), lambda a: rotl(a, 8) & 0x00FF00FF | rotl(a & 0x00FF00FF, 24)),
    Rule(lambda a, b: mulmod(a, b), _mulmod),
    Rule(lambda a, b: mulmod(a, b), partial(_mulmod, by_sign=True)),  # for an addition that shifts for free
    Rule(lambda a, b, n: op("permute", a, b, n), _permute, "n"),
]

# Where pointers are words and live among them.
POINTERS_ARE_WORDS = [Rule(lambda a, b: lea(a, b), lambda a, b: a + b)]
