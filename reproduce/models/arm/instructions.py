"""The ARMv4 instructions that ciphers use, in GNU syntax, and the rules that lead to them."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from reproduce.compiler.select.rules import POINTERS_ARE_WORDS
from reproduce.compiler.select.terms import possible_ones
from reproduce.isa.expression import Binary, address, jump, lea, load, op, store
from reproduce.isa.instruction import ANY, Instruction, Rule, Where, define, loading, storing
from reproduce.tracing import MASK, Word, bswap, equal, less, rotl, rotr, sar, select
from reproduce.tracing.language import add_carry, mul_wide, sub_borrow

Z, C = 1 << 30, 1 << 29  # the zero and carry flags; no instruction here reads the other two


def encodable(n: int) -> bool:
    """Whether a constant is 8 bits rotated by an even amount."""
    return 0 <= n <= MASK and any((n << k | n >> 32 - k) & MASK < 256 for k in range(0, 32, 2))


IMMEDIATE, AMOUNT = Where(encodable), range(1, 32)
SECOND_OPERANDS: Any = ("#{b}", {"b": IMMEDIATE}), ("{b}", {})
SHIFTS: dict[str, Binary] = {"lsl": operator.lshift, "lsr": operator.rshift, "ror": rotr, "asr": sar}
OPERATIONS: dict[str, Binary] = {"add": operator.add, "sub": operator.sub, "rsb": lambda a, b: b - a}
OPERATIONS |= {"and": operator.and_, "orr": operator.or_, "eor": operator.xor, "bic": lambda a, b: a & ~b}


def _data_processing(name: str, f: Binary) -> Iterator[Instruction]:
    """One operation, with each kind of second operand."""
    head, base = f"{name} {{d}}, {{a}}, ", "" if name in ("add", "sub", "rsb") else ":#x"
    clear = name if name == "bic" else None
    yield define(head + f"#{{n{base}}}", lambda a, n: f(a, n), n=IMMEDIATE, pattern=clear)
    yield define(head + "{b}", lambda a, b: f(a, b))
    for word, shift in SHIFTS.items():
        yield define(head + f"{{b}}, {word} #{{n}}", lambda a, b, n, s=shift: f(a, s(b, n)), n=AMOUNT)
    yield define(head + "{b}, ror {c}", lambda a, b, c: f(a, rotr(b, c)), "register shift")


def _moves() -> Iterator[Instruction]:
    for word, shift in SHIFTS.items():
        operand = f"{{d}}, {{a}}, {word} #{{n}}"
        yield define(f"mov {operand}", lambda a, n, s=shift: s(a, n), "shift", n=AMOUNT)
        yield define(f"mvn {operand}", lambda a, n, s=shift: ~s(a, n), "shift", n=AMOUNT)
    yield define("mov {d}, {a}, ror {b}", lambda a, b: rotr(a, b), "register shift")
    for word in "lsl", "lsr", "asr":  # the count is the register's low byte, and from 32 on all bits go
        yield define(
            f"mov {{d}}, {{a}}, {word} {{b}}",
            lambda a, b, s=SHIFTS[word]: select(b & 0xE0, s(s(a, 31), 1), s(a, b)),
            "register shift",
            pattern=word,
        )


def _accesses(size: str, width: int) -> Iterator[Instruction]:
    """A load and a store in each addressing mode. Halfwords have short offsets and no shifts."""
    ldr, str_ = f"ldr{size} {{d}}, ", f"str{size} {{a}}, "
    near = range(-255, 256) if size == "h" else range(-4095, 4096)
    yield loading(ldr + "[{p}, #{n}]", width, n=near)
    yield storing(str_ + "[{p}, #{n}]", width, n=near)
    yield define(ldr + "[{p}, {b}]", lambda p, b: load(lea(p, b), width), "load")
    yield define(str_ + "[{p}, {b}]", lambda p, b, a: store(lea(p, b), a, width), "store")
    for word in () if size == "h" else ("lsl", "lsr"):
        at, s = f"[{{p}}, {{b}}, {word} #{{n}}]", SHIFTS[word]
        yield define(ldr + at, lambda p, b, n, s=s: load(lea(p, s(b, n)), width), "load", n=AMOUNT)
        yield define(str_ + at, lambda p, b, n, a, s=s: store(lea(p, s(b, n)), a, width), "store", n=AMOUNT)


def _post_indexed(plain: Instruction) -> Instruction:
    """An access at the bare pointer, which then steps by n."""
    width, syntax = 8 * plain.width, plain.syntax.replace(", #{n}]", "], #{n}")
    stepping = replace(plain, syntax=syntax, tied={"e": "p"})
    if plain.loads:
        return replace(stepping, meaning=lambda p, n: {"d": load(p, width), "e": p + n})
    return replace(stepping, meaning=lambda p, n, a: {"_": store(p, a, width), "e": p + n})


def _compared(a: Word, b: Word | int) -> Word:
    return select(less(a, b), 0, select(equal(a, b), Z | C, C))


def _conditional() -> Iterator[Instruction]:
    """Comparisons, and moves that happen if a flag is clear."""
    yield define("cmp {a}, #{n}", lambda a, n: _compared(a, n), n=IMMEDIATE, d="flags", pattern="cmp")
    yield define("cmp {a}, {b}", _compared, d="flags", pattern="cmp")
    for (name, flag), (text, second) in product({"movne": Z, "movlo": C}.items(), SECOND_OPERANDS):
        more = {"f": "flags", "overwrites": "a", "pattern": name, **second}
        yield define(f"{name} {{d}}, {text}", lambda f, b, a, n=flag: select(f & n, a, b), **more)


def _carrying(first: str, later: str, step: Callable[..., Any], regclass: str) -> Iterator[Instruction]:
    """ADDS, ADC and ADCS, or their likes for subtraction, where the flag C is the opposite of the borrow."""
    flip = int(regclass == "borrow")

    def meaning(a: Word, b: Word, f: Word | int) -> dict[str, Word]:
        total, out = step(a, b, f >> 29 ^ flip)
        return {"d": total, "e": (out ^ flip) * C | equal(total, 0) * Z}

    forms: dict[str, Any] = {  # the meaning and the pattern of each
        f"{first}s": (lambda a, b: meaning(a, b, flip * C), lambda a, b: (op(first, a, b), step(a, b, 0)[1])),
        later: (lambda a, b, f: meaning(a, b, f)["d"], lambda a, b, f: step(a, b, f)[0]),
        f"{later}s": (meaning, lambda a, b, f: step(a, b, f)),
    }
    for (text, second), (name, (does, pattern)) in product(SECOND_OPERANDS, forms.items()):
        yield define(f"{name} {{d}}, {{a}}, {text}", does, e=regclass, f=regclass, pattern=pattern, **second)


_conversion = partial(define, pattern=lambda a: a)
# A carry or borrow into the flags, and out of them in two steps.
CONVERSIONS = [
    _conversion("cmp {a}, #1", lambda a: _compared(a, 1), d="carry"),
    _conversion("rsbs {e}, {a}, #0", lambda a: {"d": select(a, 0, Z | C), "e": -a}, d="borrow"),
    _conversion("sbc {d}, {d}, {d}", lambda a: (a >> 29 & 1) - 1, a="carry", d="carry - 1"),
    _conversion("sbc {d}, {d}, {d}", lambda a: (a >> 29 & 1) - 1, a="borrow", d="-borrow"),
    _conversion("add {d}, {a}, #1", lambda a: a + 1, a="carry - 1"),
    _conversion("rsb {d}, {a}, #0", lambda a: -a, a="-borrow"),
]


def _accumulated(a: Word, b: Word, p: Word, q: Word) -> tuple[Word, Word]:
    """The pair (q, p) plus a product, as the splitting of 64-bit words spells it."""
    low, high = mul_wide(a, b)
    return p + low, add_carry(q, high, add_carry(p, low, 0)[1])[0]


_long = partial(Instruction, unit="long multiply", distinct="a")
ACCESSES = [*_accesses("", 32), *_accesses("h", 16), *_accesses("b", 8)]
LDR, STR = ACCESSES[:2]
POST_INDEXED = {plain: _post_indexed(plain) for plain in ACCESSES if plain.syntax.endswith("[{p}, #{n}]")}
ARITHMETIC = {name: list(_data_processing(name, f)) for name, f in OPERATIONS.items()}
ADD, SUB = ARITHMETIC["add"][0], ARITHMETIC["sub"][0]
AND, BIC = ARITHMETIC["and"][1], ARITHMETIC["bic"][1]
MOV = define("mov {d}, {a}", lambda a: a)
SUBS = define("subs {d}, {a}, #1", lambda a: {"d": a - 1, "e": _compared(a, 1)}, e="flags")
BNE = define("bne {target}", lambda a, target: jump(target, ~a & Z), "branch", a="flags")

# These two become loads from a literal pool once the code is laid out.
CONSTANT = define("ldr {d}, ={n:#x}", lambda n: n, "load", n=ANY)
ADDRESS = define("ldr {d}, =tables+{n}", lambda n: address(n), "load", n=ANY)

INSTRUCTIONS = [
    define("mov {d}, #{n:#x}", lambda n: n, n=IMMEDIATE),
    define("mvn {d}, #{n:#x}", lambda n: ~n, n=IMMEDIATE, pattern="mvn"),
    CONSTANT,
    ADDRESS,
    define("mvn {d}, {a}", lambda a: ~a),
    *_moves(),
    *(form for forms in ARITHMETIC.values() for form in forms),
    define("mul {d}, {a}, {b}", lambda a, b: a * b, "multiply", distinct="a"),
    define("mla {d}, {a}, {b}, {c}", lambda a, b, c: a * b + c, "multiply", distinct="a"),
    _long("umull {d}, {e}, {a}, {b}", lambda a, b: mul_wide(a, b)),
    _long("umlal {d}, {e}, {a}, {b}", _accumulated, tied={"d": "p", "e": "q"}),
    *_conditional(),
    *_carrying("add", "adc", add_carry, "carry"),
    *_carrying("sub", "sbc", sub_borrow, "borrow"),
    *CONVERSIONS,
    *ACCESSES,
    loading("ldrsh {d}, [{p}, #{n}]", 16, signed=True, n=range(-255, 256)),
    loading("ldrsb {d}, [{p}, #{n}]", 8, signed=True, n=range(-255, 256)),
]


def _rotation(f: Binary) -> Rule:
    """There is no ROL: a second operand that turns left turns right by the rest."""
    return Rule(lambda a, b, c: f(a, rotl(b, c)), lambda a, b, c: f(a, rotr(b, 32 - c)))


def _look_up(width: int) -> Rule:
    """Mask an index where it stands and shift it in the address: the mask then needs no register."""
    scale = width // 16

    def in_place(p: Word, a: Word, n: int, m: int) -> Word:
        field = a & (m << n & MASK)
        return load(lea(p, field >> n - scale if n >= scale else field << scale - n), width)

    def plain(p: Word, a: Word, n: Word, m: Word) -> Word:
        return load(lea(p, (a >> n & m) << scale if scale else a >> n & m), width)

    return Rule(plain, in_place, "n m")


RULES = [
    *POINTERS_ARE_WORDS,
    *map(_rotation, OPERATIONS.values()),
    _look_up(32),
    _look_up(8),
    Rule(lambda n: n, lambda n: op("mvn", ~n & MASK), "n"),
    Rule(lambda a, n: a & n, lambda a, n: op("bic", a, ~n & possible_ones(a)), "n"),
    # A trace takes a shift's count modulo 32, and the machine modulo 256.
    Rule(lambda a, n: a << n, lambda a, n: op("lsl", a, n & 31)),
    Rule(lambda a, n: a >> n, lambda a, n: op("lsr", a, n & 31)),
    Rule(lambda a, n: sar(a, n), lambda a, n: op("asr", a, n & 31)),
    # Half of a 64-bit rotation is two shifts, and each can be the second operand of an EOR.
    Rule(lambda a, b, c, n, m: a ^ (b << n ^ c >> m), lambda a, b, c, n, m: a ^ b << n ^ c >> m, "n m"),
    Rule(lambda a: bswap(a), lambda a: rotr(a, 8) ^ ((a ^ rotr(a, 16)) & 0xFF00FFFF) >> 8),
    Rule(lambda a, b: less(a, b), lambda a, b: op("movlo", op("cmp", a, b), 1, 0)),
    Rule(lambda a, b: equal(a, b), lambda a, b: op("movne", op("cmp", a, b), 0, 1)),
    Rule(lambda a, b, c: select(a, b, c), lambda a, b, c: op("movne", op("cmp", a, 0), b, c)),
]
