"""The instructions that Burke et al. propose in their section 5.

No assembler knows them, so the syntax is ours: `sbox.T.B` reads table number T at byte B of a
register, `sbox.T.B.a` has the alias bit, and `xbox.B` fills byte B. 32-bit results are zero-extended.
The 64-bit rotations end in `q`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import permutations

from reproduce.compiler.select.rules import any_of, picks_of
from reproduce.compiler.select.terms import Term, possible_ones
from reproduce.isa.expression import binary, lea, load, op, op64
from reproduce.isa.instruction import Instruction, Rule, define
from reproduce.tracing import MASK, Array, Word, byte, rotl

from .instructions import QUADS, operate, pair

TABLE_BYTES = 1024
LEFT, RIGHT = range(17), range(17, 32)  # the compiler knows only left rotations by a constant

_on_rotator = partial(define, unit="rotate", d="clean")
ROTATES = [
    _on_rotator("rol {a}, {n}, {d}", lambda a, n: rotl(a, n), n=LEFT),
    _on_rotator("ror {a}, 32-{n}, {d}", lambda a, n: rotl(a, n), n=RIGHT),
    _on_rotator("rol {a}, {b}, {d}", binary("rotl")),
    _on_rotator("ror {a}, {b}, {d}", binary("rotr")),
    *operate("rolq", binary("rotl", 64), "rotate", **QUADS),
    *operate("rorq", binary("rotr", 64), "rotate", **QUADS),
]


def can_be_sbox(region: object) -> bool:
    """Whether an array starts on a 1 KB boundary, as a caller's and a constant one of that size must."""
    return isinstance(region, Array) and region.kind in ("table", "argument") and region.size >= TABLE_BYTES


def _in_sbox(term: Term) -> bool:
    """Whether a load reads a word of an aligned table, at an index below 256."""
    access = term.access
    if not access or not can_be_sbox(access.region) or access.offset % TABLE_BYTES:
        return False
    return [(step, possible_ones(index) >> 8) for index, step in access.unknowns] == [(4, 0)]


def _sbox(k: int, index: Callable[[Word], Word]) -> Instruction:
    """The look-up of byte k, for a cipher that spells that byte as `index` does."""

    def meaning(p: Word, a: Word) -> Word:
        return load(lea(op64("and", p, -TABLE_BYTES), byte(a, k) << 2))

    made = define(f"sbox.{{table}}.{k} {{p}}, {{a}}, {{d}}", meaning, "sbox", p="pointer", d="clean")
    return replace(made, pattern=lambda p, a: load(lea(p, index(a) << 2)), when=_in_sbox)


_BYTES = lambda a: a & 255, lambda a: a >> 8 & 255, lambda a: a >> 16 & 255, lambda a: a >> 24
SBOXES = [*map(_sbox, range(4), _BYTES), _sbox(0, lambda a: a)]
ALIASED = {i: replace(i, syntax=i.syntax.replace(" ", ".a ", 1), unit="aliased sbox") for i in SBOXES}
SBOXSYNC = Instruction("sboxsync", lambda: {})


def _xbox(a: Word, b: Word, n: Word) -> Word:
    return op64("shl", op64("gather", a, b), n << 3)


def _permute(a: Word, b: Word, n: int) -> Word:
    """An XBOX for each byte of the result, whose map holds eight bit numbers of six bits."""
    picks = picks_of(n)
    name, source = ("xbox32", a) if max(picks) < 32 else ("xbox64", pair(a, b))
    maps = [sum(pick << 6 * j for j, pick in enumerate(picks[8 * k : 8 * k + 8])) for k in range(4)]
    return any_of(op(name, source, pair(m & MASK, m >> 32), k) for k, m in enumerate(maps))


def _frees_its_operand(term: Term) -> bool:
    """Whether nothing later needs the word that ROLX overwrites. Copying it would cost what ROLX saves."""
    pairs = permutations([arg for arg in term.args if isinstance(arg, Term)], 2)
    return any(turned.name == "rotl" and (x.uses <= 1 or x.last_user == id(term)) for turned, x in pairs)


_xoring = partial(_on_rotator, when=_frees_its_operand, overwrites="b")
OPTIMISED = [
    _xoring("rolx {a}, {n}, {d}", lambda a, n, b: rotl(a, n) ^ b, n=LEFT),
    _xoring("rorx {a}, 32-{n}, {d}", lambda a, n, b: rotl(a, n) ^ b, n=RIGHT),
    define("mulmod {a}, {b}, {d}", binary("mulmod"), "multiply", d="clean"),
    *SBOXES,
    _on_rotator("xbox.{n} {a}, {b}, {d}", _xbox, n=range(4), a="word", b="quad", pattern="xbox32"),
    _on_rotator("xbox.{n} {a}, {b}, {d}", _xbox, n=range(4), a="quad", b="quad", pattern="xbox64"),
]
OPTIMISED_RULES = [
    Rule(lambda a, b, n: op("permute", a, b, n), _permute, "n"),
    # Eight bits from anywhere are a byte of the rotated word, and one rotation serves several look-ups.
    Rule(
        lambda p, a, n: load(lea(p, (a >> n & 255) << 2)),
        lambda p, a, n: load(lea(p, (rotl(a, 32 - n % 8) >> n - n % 8 & 255) << 2)) if n % 8 else None,
        "n",
    ),
]
