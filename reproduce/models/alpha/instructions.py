"""The Alpha's integer instructions, as far as ciphers need them, in GNU syntax.

Meanings are over the real 64-bit registers, and patterns say what that does for a 32-bit word.
A `word` has anything in its upper half, and a `clean` one has zeros. A `quad` is a 64-bit word.
An instruction is listed once for each useful combination of register classes, the cleanest first, since
ties go to the earlier.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from reproduce.compiler.select.terms import Term, possible_ones, signed
from reproduce.isa.expression import address, jump, lea, load, op, op64, register, store
from reproduce.isa.instruction import ANY, QUAD, Instruction, Rule
from reproduce.tracing import Word, bswap, equal, less, rotl, rotr, sar, select, word, word64
from reproduce.tracing.operations import MASK

Binary = Callable[[Any, Any], Word]

LITERAL = {"b": range(256)}
DISPLACEMENT = {"n": range(-(1 << 15), 1 << 15)}
QUADS = dict.fromkeys("abcd", QUAD)
POSITIVE = {"n": range(1 << 15)}


def clean(operands: str) -> dict[str, str]:
    """The register classes of an instruction whose named operands are zero-extended."""
    return dict.fromkeys(operands, "clean")


def _quad(name: str) -> Binary:
    return lambda a, b: op64(name, a, b)


def _extended(value: Word) -> Word:
    return op64("sext", value)


def _positive(term: Term) -> bool:
    """Whether sign extension leaves the upper half zero."""
    return possible_ones(term) >> 31 == 0


def _operate(
    name: str, meaning: Binary, pattern: Binary, cleans: str, unit: str = "alu", **more: Any
) -> Iterator[Instruction]:
    """An operate instruction with a literal, and with a register. `cleans` names its clean operands."""
    for immediates in LITERAL, {}:
        syntax, both = f"{name} {{a}}, {{b}}, {{d}}", (lambda a, b: meaning(a, b), lambda a, b: pattern(a, b))
        yield Instruction(syntax, both[0], unit, immediates, clean(cleans), both[1], **more)


def _longword(name: str, result: Binary, unit: str = "alu") -> Iterator[Instruction]:
    """32-bit arithmetic, which sign-extends its result."""
    yield from _operate(name, lambda a, b: _extended(result(a, b)), result, "d", unit, when=_positive)
    yield from _operate(name, lambda a, b: _extended(result(a, b)), result, "", unit)


ADD_CONSTANT = Instruction("lda {d}, {n}({a})", lambda a, n: lea(a, n), "alu", DISPLACEMENT)
CMOVNE = Instruction("cmovne {a}, {b}, {d}", lambda a, b, c: op64("select", a, b, c), tied={"d": "c"})


def _inverted(kind: str) -> Binary:
    return lambda a, b: op64(kind, a, op64("not", b))


def _arithmetic() -> Iterator[Instruction]:
    yield from _longword("addl", lambda a, b: a + b)
    yield from _operate("subl", lambda a, b: _extended(a - b), lambda a, b: a - b, "")
    yield from _longword("s4addl", lambda a, b: (a << 2) + b)
    yield from _longword("s8addl", lambda a, b: (a << 3) + b)
    yield from _longword("mull", lambda a, b: a * b, "multiply")
    yield Instruction("subl $31, {a}, {d}", lambda a: _extended(0 - a), pattern=lambda a: 0 - a)
    yield replace(ADD_CONSTANT, pattern=lambda a, n: a + n)
    yield from _operate("cmpult", _quad("less"), less, "abd")
    yield from _operate("cmpeq", _quad("equal"), equal, "abd")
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
            yield from _operate(name, meaning, does, cleans)
    yield Instruction("ornot $31, {a}, {d}", lambda a: op64("not", a), pattern=lambda a: ~a)


def quadword(name: str, meaning: Binary, unit: str = "alu", narrows: bool = False) -> Iterator[Instruction]:
    """A 64-bit operate instruction. If it `narrows`, its result often fits a clean word."""
    for immediates in LITERAL, {}:
        made = Instruction(f"{name} {{a}}, {{b}}, {{d}}", meaning, unit, immediates, QUADS)
        if narrows:
            yield replace(made, classes=QUADS | clean("d"), when=lambda term: term.ones <= MASK)
        yield made


def _bytes(kept: int) -> int:
    return sum(255 << 8 * k for k in range(8) if kept >> k & 1)


def _zapnot(kept: int) -> Instruction:
    mask = _bytes(kept)
    classes = {"a": QUAD, "d": QUAD if mask > MASK else "clean"}
    return Instruction(f"zapnot {{a}}, {kept}, {{d}}", lambda a: op64("and", a, mask), classes=classes)


def _quadwords() -> Iterator[Instruction]:
    for name, kind in ("addq", "add"), ("subq", "sub"), ("bis", "or"), ("xor", "xor"):
        yield from quadword(name, _quad(kind))
    for name, kind in ("and", "and"), ("cmpult", "less"), ("cmpeq", "equal"):
        yield from quadword(name, _quad(kind), narrows=True)
    for name, kind in ("sll", "shl"), ("srl", "shr"), ("sra", "sar"):
        yield from quadword(name, _quad(kind), "shift", narrows=kind == "shr")
    for name, kind in ("bic", "and"), ("ornot", "or"), ("eqv", "xor"):
        yield from quadword(name, _inverted(kind))
    yield from quadword("mulq", _quad("mul"), "long multiply")
    yield from quadword("umulh", _quad("mulhi"), "long multiply")
    yield from map(_zapnot, (3, 7, 15, 31, 63, 127, 0x33, 0x55))
    for k in range(1, 7):
        extract = _field("extbl", k, lambda a, n=8 * k: op64("and", op64("shr", a, n), 255))
        yield replace(extract, classes=QUADS | clean("d"))
    yield Instruction("ornot $31, {a}, {d}", lambda a: op64("not", a), classes=QUADS)
    yield Instruction("subq $31, {a}, {d}", lambda a: op64("sub", 0, a), classes=QUADS)
    yield replace(CMOVNE, classes=QUADS)
    yield Instruction("addl {a}, 0, {d}", lambda a: _extended(a), classes={"d": QUAD})
    yield Instruction("sll {a}, 32, {d}", lambda a: op64("shl", a, 32), "shift", {}, {"d": QUAD}, "upper")
    yield Instruction("bis {a}, {b}, {d}", _quad("or"), "alu", {}, QUADS | clean("a"), "pair")


def pair(low: Word | int, high: Word | int) -> Word:
    """Two words in one register."""
    return op("pair", low, op("upper", high))


def _bswap64(a: Word) -> Word:
    """Swap the bytes of each pair, then the pairs of each half, then the halves."""
    for n, mask in (8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF):
        a = (a & mask) << n | a >> n & mask
    return rotl(a, 32)


def _field(name: str, k: int, meaning: Callable[..., Word]) -> Instruction:
    return Instruction(f"{name} {{a}}, {k}, {{d}}", meaning, "shift", {}, clean("d"))


def _shifts() -> Iterator[Instruction]:
    """Shifts are 64 bits wide and count modulo 64. `sll` and `srl` name them for the rules."""

    def stays_clean(term: Term) -> bool:
        return isinstance(n := term.args[1], int) and possible_ones(term.args[0]) << (n & 31) <= MASK

    def shift(name: str, kind: str, pattern: str, cleans: str, **more: Any) -> Instruction:
        counted = {"b": range(32)} if pattern != name else {}  # `sll` and `srl` count by a register
        syntax = f"{name} {{a}}, {{b}}, {{d}}"
        return Instruction(syntax, _quad(kind), "shift", counted, clean(cleans), pattern, **more)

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
    for immediates, classes in (POSITIVE, clean("d")), (DISPLACEMENT, {}):
        yield Instruction("lda {d}, {n}($31)", lambda n: n, "alu", immediates, classes)
        high = Instruction("ldah {d}, {n}($31)", lambda n: op64("shl", n, 16), "alu", immediates, classes)
        yield replace(high, pattern="ldah")
    yield replace(ADD_CONSTANT, classes=clean("ad"), pattern="lda")


def _constant(n: int) -> Word | None:
    """LDAH and LDA, each of which adds a signed 16 bits."""
    if n > MASK:
        return None
    low = signed(n << 16) >> 16
    high = op("ldah", signed(n - low) >> 16)
    return op("lda", high, low) if low and 0 < n - low < 1 << 31 else high + low


POINTERS = {"p": "pointer", "d": "pointer", "b": "clean"}
DISPLACE = Instruction("lda {d}, {n}({p})", lambda p, n: lea(p, n), "alu", DISPLACEMENT, POINTERS)
DISPLACE_HIGH = Instruction(
    "ldah {d}, {n}({p})", lambda p, n: lea(p, op64("shl", n, 16)), "alu", DISPLACEMENT, POINTERS, "lea_high"
)


def _addresses() -> Iterator[Instruction]:
    """The tables are reached from the global pointer, which the executor takes to point at them."""
    yield DISPLACE
    yield DISPLACE_HIGH
    yield Instruction("addq {b}, {p}, {d}", lambda p, b: lea(p, b), classes=POINTERS)
    for scale in 2, 3:
        yield Instruction(
            f"s{1 << scale}addq {{b}}, {{p}}, {{d}}",
            lambda p, b, s=scale: lea(p, op64("shl", b, s)),
            classes=POINTERS,
            pattern=lambda p, b, s=scale: lea(p, b << s),
        )
    for syntax, meaning, half in (
        ("ldah {d}, tables+{n}($29)", lambda n: address(n + 0x8000 & 0xFFFF0000), "gprelhigh"),
        ("lda {d}, tables+{n}({p})", lambda p, n: lea(p, _extended(sar(n << 16, 16))), "gprellow"),
    ):
        yield Instruction(f"{syntax} !{half}", meaning, "alu", {"n": ANY}, POINTERS, half)


def _far(p: Word, n: int) -> Word | None:
    """A displacement beyond 16 bits."""
    low = signed(n << 16) >> 16
    return lea(op("lea_high", p, signed(n - low) >> 16), low) if low != signed(n) else None


def _load(name: str, width: int, regclass: str, when: Callable[[Term], bool] | None = None) -> Instruction:
    def value(p: Word, n: Word) -> Word:
        return load(lea(p, n), width)

    meaning = (lambda p, n: _extended(value(p, n))) if width == 32 else value
    classes = {"p": "pointer", "d": regclass}
    return Instruction(f"{name} {{d}}, {{n}}({{p}})", meaning, "load", DISPLACEMENT, classes, value, when)


def _store(name: str, width: int) -> Instruction:
    syntax, classes = f"{name} {{a}}, {{n}}({{p}})", {"p": "pointer", "a": QUAD if width == 64 else "word"}
    return Instruction(syntax, lambda p, n, a: store(lea(p, n), a, width), "store", DISPLACEMENT, classes)


SPILL, RELOAD = _store("stq", 64), _load("ldq", 64, QUAD)
INSTRUCTIONS = [
    *_arithmetic(),
    *_logic(),
    *_shifts(),
    *_constants(),
    *_addresses(),
    _load("ldl", 32, "clean", _positive),
    _load("ldl", 32, "word"),
    _load("ldwu", 16, "clean"),
    _load("ldbu", 8, "clean"),
    _store("stl", 32),
    _store("stw", 16),
    _store("stb", 8),
    *_quadwords(),
    SPILL,
    RELOAD,
]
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

MOVE = Instruction("bis $31, {a}, {d}", lambda a: a)
DECREMENT = Instruction("subl {a}, 1, {d}", lambda a: _extended(a - 1))
BRANCH = Instruction("bne {a}, {target}", lambda a, target: jump(target, a))
RETURN = Instruction("ret $31, ($26), 1", lambda: jump(register("$26")))
