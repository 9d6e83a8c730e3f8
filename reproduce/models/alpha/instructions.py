"""The Alpha's integer instructions, as far as ciphers need them, in GNU syntax.

Meanings are over the real 64-bit registers, and patterns say what that does for a 32-bit word.
A `word` has anything in its upper half, and a `clean` one has zeros. A `quad` is a 64-bit word.
An instruction is listed once for each useful combination of register classes, the cleanest first, since
ties go to the earlier.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from reproduce.compiler.select.terms import Term, possible_ones, signed
from reproduce.isa.expression import Binary, address, binary, jump, lea, load, op, op64, register
from reproduce.isa.instruction import ANY, QUAD, Instruction, Rule, define, loading, storing
from reproduce.tracing import MASK, Word, bswap, rotl, rotr, sar, select, word, word64

DISPLACEMENT, POSITIVE = range(-(1 << 15), 1 << 15), range(1 << 15)
QUADS: dict[str, Any] = dict.fromkeys("abcd", QUAD)
_quad, _extended = partial(binary, bits=64), partial(op64, "sext")


def clean(operands: str) -> dict[str, Any]:
    """The register classes of an instruction whose named operands are zero-extended."""
    return dict.fromkeys(operands, "clean")


def _positive(term: Term) -> bool:
    """Whether sign extension leaves the upper half zero."""
    return possible_ones(term) >> 31 == 0


def operate(name: str, meaning: Binary, unit: str = "alu", **more: Any) -> list[Instruction]:
    """An operate instruction with a literal, and with a register. The keywords are those of `define`."""
    syntax = f"{name} {{a}}, {{b}}, {{d}}"
    return [define(syntax, meaning, unit, **more | {"b": range(256)}), define(syntax, meaning, unit, **more)]


def _longword(name: str, result: Binary, unit: str = "alu") -> Iterator[Instruction]:
    """32-bit arithmetic, which sign-extends its result."""
    forms = partial(operate, name, lambda a, b: _extended(result(a, b)), unit, pattern=result)
    yield from forms(d="clean", when=_positive) + forms()


ADD_CONSTANT = define("lda {d}, {n}({a})", lambda a, n: lea(a, n), n=DISPLACEMENT)
CMOVNE = define("cmovne {a}, {b}, {d}", lambda a, b, c: op64("select", a, b, c), overwrites="c")


def _inverted(kind: str) -> Binary:
    return lambda a, b: op64(kind, a, op64("not", b))


def _arithmetic() -> Iterator[Instruction]:
    yield from _longword("addl", lambda a, b: a + b)
    yield from operate("subl", lambda a, b: _extended(a - b), pattern="sub")
    yield from _longword("s4addl", lambda a, b: (a << 2) + b)
    yield from _longword("s8addl", lambda a, b: (a << 3) + b)
    yield from _longword("mull", lambda a, b: a * b, "multiply")
    yield define("subl $31, {a}, {d}", lambda a: _extended(0 - a), pattern=lambda a: 0 - a)
    yield replace(ADD_CONSTANT, pattern=lambda a, n: a + n)
    yield from operate("cmpult", _quad("less"), pattern="less", **clean("abd"))
    yield from operate("cmpeq", _quad("equal"), pattern="equal", **clean("abd"))
    for cleans in "abcd", "a":
        yield replace(CMOVNE, classes=clean(cleans), pattern=lambda a, b, c: select(a, b, c))


def _logic() -> Iterator[Instruction]:
    for kept in range(15, 0, -1):
        mask = _bytes(kept)
        pattern: Any = (lambda a: a) if mask == MASK else lambda a, m=mask: a & m
        yield replace(_zapnot(kept), classes=clean("d"), pattern=pattern)
    for name, meaning, does, combinations in (
        ("and", _quad("and"), lambda a, b: a & b, ("bd", "")),
        ("bis", _quad("or"), lambda a, b: a | b, ("abd", "")),
        ("xor", _quad("xor"), lambda a, b: a ^ b, ("abd", "")),
        ("bic", _inverted("and"), lambda a, b: a & ~b, ("ad", "")),
        ("ornot", _inverted("or"), lambda a, b: a | ~b, ("",)),
        ("eqv", _inverted("xor"), lambda a, b: a ^ ~b, ("",)),
        ("eqv", _inverted("xor"), lambda a, b: ~(a ^ b), ("",)),
    ):
        for cleans in combinations:
            yield from operate(name, meaning, pattern=does, **clean(cleans))
    yield define("ornot $31, {a}, {d}", lambda a: op64("not", a), pattern=lambda a: ~a)


def _narrowing(name: str, kind: str, unit: str = "alu") -> Iterator[Instruction]:
    """A 64-bit operate instruction whose result often fits a clean word."""
    for made in operate(name, _quad(kind), unit, **QUADS):
        yield from (replace(made, classes=QUADS | clean("d"), when=lambda term: term.ones <= MASK), made)


def _bytes(kept: int) -> int:
    return sum(255 << 8 * k for k in range(8) if kept >> k & 1)


def _zapnot(kept: int) -> Instruction:
    mask = _bytes(kept)
    result = QUAD if mask > MASK else "clean"
    return define(f"zapnot {{a}}, {kept}, {{d}}", lambda a: op64("and", a, mask), a=QUAD, d=result)


def _quadwords() -> Iterator[Instruction]:
    for name, kind in ("addq", "add"), ("subq", "sub"), ("bis", "or"), ("xor", "xor"):
        yield from operate(name, _quad(kind), **QUADS)
    for name, kind in ("and", "and"), ("cmpult", "less"), ("cmpeq", "equal"):
        yield from _narrowing(name, kind)
    yield from operate("sll", _quad("shl"), "shift", **QUADS)
    yield from _narrowing("srl", "shr", "shift")
    yield from operate("sra", _quad("sar"), "shift", **QUADS)
    for name, kind in ("bic", "and"), ("ornot", "or"), ("eqv", "xor"):
        yield from operate(name, _inverted(kind), **QUADS)
    yield from operate("mulq", _quad("mul"), "long multiply", **QUADS)
    yield from operate("umulh", _quad("mulhi"), "long multiply", **QUADS)
    yield from map(_zapnot, (3, 7, 15, 31, 63, 127, 0x33, 0x55))
    for k in range(1, 7):
        yield _field("extbl", k, lambda a, n=8 * k: op64("and", op64("shr", a, n), 255), a=QUAD)
    yield define("ornot $31, {a}, {d}", lambda a: op64("not", a), **QUADS)
    yield define("subq $31, {a}, {d}", lambda a: op64("sub", 0, a), **QUADS)
    yield replace(CMOVNE, classes=QUADS)
    yield define("addl {a}, 0, {d}", lambda a: _extended(a), d=QUAD)
    yield define("sll {a}, 32, {d}", lambda a: op64("shl", a, 32), "shift", d=QUAD, pattern="upper")
    yield define("bis {a}, {b}, {d}", _quad("or"), a="clean", b=QUAD, d=QUAD, pattern="pair")


def pair(low: Word | int, high: Word | int) -> Word:
    """Two words in one register."""
    return op("pair", low, op("upper", high))


def _bswap64(a: Word) -> Word:
    """Swap the bytes of each pair, then the pairs of each half, then the halves."""
    for n, mask in (8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF):
        a = (a & mask) << n | a >> n & mask
    return rotl(a, 32)


def _field(name: str, k: int, meaning: Callable[..., Word], **classes: str) -> Instruction:
    return define(f"{name} {{a}}, {k}, {{d}}", meaning, "shift", d="clean", **classes)


def _shifts() -> Iterator[Instruction]:
    """Shifts are 64 bits wide and count modulo 64. The patterns `sll` and `srl` count by a register."""

    def stays_clean(term: Term) -> bool:
        return isinstance(n := term.args[1], int) and possible_ones(term.args[0]) << (n & 31) <= MASK

    def shift(name: str, kind: str, pattern: str, cleans: str, **more: Any) -> Instruction:
        more |= clean(cleans) | ({} if pattern == name else {"b": range(32)})
        return define(f"{name} {{a}}, {{b}}, {{d}}", _quad(kind), "shift", pattern=pattern, **more)

    for k in 1, 2:
        yield _field("extbl", k, lambda a, n=8 * k: a >> n & 255)
        yield _field("insbl", k, lambda a, n=8 * k: (a & 255) << n)
    yield _field("extbl", 3, lambda a: a >> 24)
    yield _field("insbl", 3, lambda a: a << 24)
    yield _field("extwl", 1, lambda a: a >> 8 & 0xFFFF)
    yield _field("extwl", 2, lambda a: a >> 16)
    yield _field("inswl", 2, lambda a: a << 16)
    yield shift("sll", "shl", "shl", "ad", when=stays_clean)
    yield shift("sll", "shl", "shl", "")
    yield shift("srl", "shr", "shr", "ad")
    yield shift("srl", "shr", "srl_unclean", "")
    yield shift("sll", "shl", "sll", "")
    yield shift("srl", "shr", "srl", "ad")


def _constants() -> Iterator[Instruction]:
    for n, d in (POSITIVE, "clean"), (DISPLACEMENT, "word"):
        yield define("lda {d}, {n}($31)", lambda n: n, n=n, d=d)
        yield define("ldah {d}, {n}($31)", lambda n: op64("shl", n, 16), n=n, d=d, pattern="ldah")
    yield replace(ADD_CONSTANT, classes=clean("ad"), pattern="lda")


def _constant(n: int) -> Word | None:
    """LDAH and LDA, each of which adds a signed 16 bits."""
    if n > MASK:
        return None
    low = signed(n << 16) >> 16
    high = op("ldah", signed(n - low) >> 16)
    return op("lda", high, low) if low and 0 < n - low < 1 << 31 else high + low


_pointer = partial(define, p="pointer", d="pointer", b="clean")
DISPLACE = _pointer("lda {d}, {n}({p})", lambda p, n: lea(p, n), n=DISPLACEMENT)


def _addresses() -> Iterator[Instruction]:
    """The tables are reached from the global pointer, which the executor takes to point at them."""
    yield DISPLACE
    high = partial(_pointer, n=DISPLACEMENT, pattern="lea_high")
    yield high("ldah {d}, {n}({p})", lambda p, n: lea(p, op64("shl", n, 16)))
    yield _pointer("addq {b}, {p}, {d}", lambda p, b: lea(p, b))
    for s in 2, 3:
        scaled = partial(_pointer, pattern=lambda p, b, s=s: lea(p, b << s))
        yield scaled(f"s{1 << s}addq {{b}}, {{p}}, {{d}}", lambda p, b, s=s: lea(p, op64("shl", b, s)))
    for syntax, meaning, half in (
        ("ldah {d}, tables+{n}($29)", lambda n: address(n + 0x8000 & 0xFFFF0000), "gprelhigh"),
        ("lda {d}, tables+{n}({p})", lambda p, n: lea(p, _extended(sar(n << 16, 16))), "gprellow"),
    ):
        yield _pointer(f"{syntax} !{half}", meaning, n=ANY, pattern=half)


def _far(p: Word, n: int) -> Word | None:
    """A displacement beyond 16 bits."""
    low = signed(n << 16) >> 16
    return lea(op("lea_high", p, signed(n - low) >> 16), low) if low != signed(n) else None


_load, _store = (partial(access, n=DISPLACEMENT, p="pointer") for access in (loading, storing))
SPILL, RELOAD = _store("stq {a}, {n}({p})", 64, a=QUAD), _load("ldq {d}, {n}({p})", 64, d=QUAD)
_ldl = partial(_pointer, "ldl {d}, {n}({p})", lambda p, n: _extended(load(lea(p, n))), "load", n=DISPLACEMENT)
_ACCESSES = [
    _ldl(d="clean", pattern=lambda p, n: load(lea(p, n)), when=_positive),
    _ldl(d="word", pattern=lambda p, n: load(lea(p, n))),
    _load("ldwu {d}, {n}({p})", 16, d="clean"),
    _load("ldbu {d}, {n}({p})", 8, d="clean"),
    *(_store(name + " {a}, {n}({p})", bits) for name, bits in (("stl", 32), ("stw", 16), ("stb", 8))),
]
_LONGWORDS = *_arithmetic(), *_logic(), *_shifts(), *_constants()
INSTRUCTIONS = [*_LONGWORDS, *_addresses(), *_ACCESSES, *_quadwords(), SPILL, RELOAD]
RULES = [
    Rule(lambda n: n, _constant, "n"),
    Rule(lambda n: n, lambda n: pair(n & MASK, n >> 32) if n > MASK else None, "n"),
    Rule(lambda n: n, lambda n: None if n & MASK else op("upper", n >> 32), "n"),
    Rule(lambda n: address(n), lambda n: op("gprellow", op("gprelhigh", n), n), "n"),
    Rule(lambda p, n: lea(p, n), _far, "n"),
    # What a right shift brings in from the upper half does no harm if a mask removes it.
    Rule(lambda a, n, m: a >> n & m, lambda a, n, m: op("srl_unclean", a, n) & (m & MASK >> n), "n m"),
    Rule(lambda a, b: a << b, lambda a, b: op("sll", a, b & 31)),
    Rule(lambda a, b: a >> b, lambda a, b: op("srl", a, b & 31)),
    # Rotates as C spells them. A clean word shifted right by 32 is 0, so the second count needs no mask.
    Rule(lambda a, b: rotl(a, b), lambda a, b: op("sll", a, b & 31) | op("srl", a, 32 - (b & 31))),
    Rule(lambda a, b: rotr(a, b), lambda a, b: op("srl", a, b & 31) | op("sll", a, 32 - (b & 31))),
    # The two widths share the registers, so a conversion is at most a change of class.
    Rule(lambda a: word64(a), lambda a: a, regclass="clean"),
    Rule(lambda a: word(a), lambda a: a, bits=64),
    Rule(lambda a, n: sar(a, n), lambda a, n: word(sar(_extended(a), n)), "n"),
    Rule(lambda a, b: sar(a, b), lambda a, b: word(sar(_extended(a), word64(b & 31)))),
    Rule(lambda a, b: op("mulhi", a, b), lambda a, b: word(word64(a) * word64(b) >> 32)),
    Rule(lambda a, b, c: op("carry", a, b, c), lambda a, b, c: word(word64(a) + b + c >> 32)),
    Rule(lambda a: bswap(a), _bswap64, bits=64),
]

MOVE = define("bis $31, {a}, {d}", lambda a: a)
DECREMENT = define("subl {a}, 1, {d}", lambda a: _extended(a - 1))
BRANCH = define("bne {a}, {target}", lambda a, target: jump(target, a))
RETURN = define("ret $31, ($26), 1", lambda: jump(register("$26")))
