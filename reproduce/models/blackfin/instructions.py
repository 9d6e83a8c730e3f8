"""The Blackfin's instructions, in the syntax of GNU as.

A unit says where an instruction may stand in a bundle. `alu`, `shift` and `multiply` are the 32-bit
instructions that can head one; `load` and `store` fit its first 16-bit slot, and through an index
register either slot; `plain` instructions, XOR among them, always issue alone.
"""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import cache
from typing import Any

from reproduce.compiler.select.terms import Term, possible_ones
from reproduce.isa.expression import address, jump, lea, load, op, register, store
from reproduce.isa.instruction import ANY, Instruction, Rule
from reproduce.tracing import Word, equal, less, rotl, sar, select, sign_extend

IMMEDIATE7 = range(-64, 64)
COUNT = {"n": range(32)}
POINTERS = dict.fromkeys("dpq", "pointer")


def plain(syntax: str, meaning: Callable[..., Any], size: int = 2, **more: Any) -> Instruction:
    """An instruction that cannot be part of a bundle."""
    return Instruction(syntax, meaning, "plain", size=size, **more)


def _disjoint(term: Term) -> bool:
    return not possible_ones(term.args[0]) & possible_ones(term.args[1])


def _small_count(term: Term) -> bool:
    return possible_ones(term.args[1]) < 32


def _halves(term: Term) -> bool:
    return possible_ones(term.args[0]) | possible_ones(term.args[1]) <= 0xFFFF


_HALF: dict[str, Callable[[Word], Word]] = {"L": lambda a: a & 0xFFFF, "H": lambda a: a >> 16}


def _signed(half: Word) -> Word:
    return (half ^ 0x8000) - 0x8000


# Moves and constants. A 32-bit constant is two instructions, which `frame` writes out.

MOVES = {
    (to, source): plain("{d} = {a}", lambda a: a, classes={"d": to, "a": source})
    for to in ("word", "pointer")
    for source in ("word", "pointer")
}
TO_POINTER, FROM_POINTER = MOVES["pointer", "word"], MOVES["word", "pointer"]
LOW_HALF = plain("{a}.L = {n}", lambda a, n: {"a": a & 0xFFFF0000 | n}, 4, immediates={"n": ANY})
HIGH_HALF = plain("{a}.H = {n}", lambda a, n: {"a": a & 0xFFFF | n << 16}, 4, immediates={"n": ANY})
ADDRESS = plain(
    "{d} = tables+{n}", lambda n: address(n), 8, immediates={"n": ANY}, classes=POINTERS, occupancy=2
)
DATA_ADDRESS = replace(ADDRESS, classes={})
ADDRESS_HALVES = (
    replace(
        LOW_HALF,
        syntax="{a}.L = tables+{n}",
        meaning=lambda a, n: {"a": a & 0xFFFF0000 | address(n) & 0xFFFF},
    ),
    replace(
        HIGH_HALF,
        syntax="{a}.H = tables+{n}",
        meaning=lambda a, n: {"a": a & 0xFFFF | address(n) & 0xFFFF0000},
    ),
)


def _constants(regclass: str) -> list[Instruction]:
    ways = (
        ("{n} (X)", IMMEDIATE7, 2),
        ("{n} (X)", range(-1 << 15, 0), 4),
        ("{n:#x} (Z)", range(1 << 16), 4),
        ("{n:#x}", ANY, 8),
    )
    return [
        plain(
            "{d} = " + text,
            lambda n: n,
            size,
            immediates={"n": values},
            classes={"d": regclass},
            occupancy=1 + size // 8,
        )
        for text, values, size in ways
    ]


CONSTANTS = {regclass: _constants(regclass) for regclass in ("word", "pointer")}


def constant(regclass: str, value: int) -> Instruction:
    """The shortest way to make a constant."""
    return next(way for way in CONSTANTS[regclass] if value in way.immediates["n"])


# Arithmetic. Each 32-bit form here has a 16-bit twin in NARROW, for when it issues alone.

ADD = Instruction("{d} = {a} + {b} (NS)", lambda a, b: a + b)
SUBTRACT = Instruction("{d} = {a} - {b} (NS)", lambda a, b: a - b)
SHIFT_LEFT = Instruction("{d} = {a} << {n}", lambda a, n: a << n, "shift", COUNT)
SHIFT_RIGHT = Instruction("{d} = {a} >> {n}", lambda a, n: a >> n, "shift", COUNT)
SHIFT_SIGNED = Instruction("{d} = {a} >>> {n}", lambda a, n: sar(a, n), "shift", COUNT)
NARROW = {
    SHIFT_SIGNED: plain("{d} >>>= {n}", SHIFT_SIGNED.meaning, immediates=COUNT, tied={"d": "a"}),
    ADD: plain("{d} = {a} + {b}", ADD.meaning),
    SUBTRACT: plain("{d} = {a} - {b}", SUBTRACT.meaning),
    SHIFT_LEFT: plain("{d} <<= {n}", SHIFT_LEFT.meaning, immediates=COUNT, tied={"d": "a"}),
    SHIFT_RIGHT: plain("{d} >>= {n}", SHIFT_RIGHT.meaning, immediates=COUNT, tied={"d": "a"}),
}
AND = plain("{d} = {a} & {b}", lambda a, b: a & b)
LOW_BYTE = plain("{d} = {a}.B (Z)", lambda a: a & 0xFF)
MULTIPLY = Instruction("{d} *= {b}", lambda a, b: a * b, "long multiply", tied={"d": "a"}, size=2)

ARITHMETIC = [
    ADD,
    SUBTRACT,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_SIGNED,
    AND,
    LOW_BYTE,
    plain("{d} = {a} | {b}", lambda a, b: a | b),
    plain("{d} = {a} ^ {b}", lambda a, b: a ^ b),
    plain("{d} = ~{a}", lambda a: ~a),
    plain("{d} = -{a}", lambda a: 0 - a),
    plain("{d} = {a}.L (Z)", lambda a: a & 0xFFFF),
    plain("{d} = {a}.L (X)", lambda a: sign_extend(a, 16)),
    plain("{d} = {a}.B (X)", lambda a: sign_extend(a, 8)),
    plain(
        "{d} >>>= {b}",
        lambda a, b: sar(a, select(b >> 5, 31, b)),
        pattern="sar",
        when=_small_count,
        tied={"d": "a"},
    ),
    plain("{d} += {n}", lambda a, n: a + n, immediates={"n": IMMEDIATE7}, tied={"d": "a"}),
    plain(
        "{d} >>= {b}",
        lambda a, b: select(b >> 5, 0, a >> b),
        pattern=lambda a, b: a >> b,
        when=_small_count,
        tied={"d": "a"},
    ),
    Instruction(
        "{d} = LSHIFT {a} BY {b}.L",
        lambda a, b: select(b & 32, a >> 1 >> ~b, a << b),
        "shift",
        pattern=lambda a, b: a << b,
        when=_small_count,
    ),
    Instruction(
        "{d} = {a}.L * {b}.L (FU)",
        lambda a, b: (a & 0xFFFF) * (b & 0xFFFF),
        "multiply",
        pattern=lambda a, b: a * b,
        when=_halves,
    ),
    *(
        Instruction(
            f"{{d}} = {{a}}.{x} * {{b}}.{y} (FU)",
            lambda a, b, x=x, y=y: _HALF[x](a) * _HALF[y](b),
            "multiply",
        )
        for x, y in ("LL", "HL", "HH")
    ),
    *(
        Instruction(f"{{d}} = ALIGN{n} ({{a}}, {{b}})", lambda a, b, n=n: a << 32 - n ^ b >> n, "shift")
        for n in (8, 16, 24)
    ),
    *(
        Instruction(f"{{d}} = ALIGN{n} ({{a}}, {{a}})", lambda a, n=n: rotl(a, 32 - n), "shift")
        for n in (8, 16, 24)
    ),
]

# What goes through the flag CC. ROT turns 33 bits, so CC must first get the bit that comes round.

_SETS, _TURNS = {"d": "flag"}, {"c": "flag", "e": "flag"}
TEST = plain("CC = {a}", lambda a: less(0, a), classes=_SETS, pattern=lambda a: a)
CONDITIONS = [
    TEST,
    plain("{d} = CC", lambda a: a, classes={"a": "flag"}),
    plain("CC = {a} < {n} (IU)", lambda a, n: less(a, n), immediates={"n": range(8)}, classes=_SETS),
    plain("CC = {a} < {b} (IU)", lambda a, b: less(a, b), classes=_SETS),
    plain("CC = {a} == {n}", lambda a, n: equal(a, n), immediates={"n": range(-4, 4)}, classes=_SETS),
    plain("CC = {a} == {b}", lambda a, b: equal(a, b), classes=_SETS),
    plain("IF CC {d} = {b}", lambda a, b, c: select(a, b, c), classes={"a": "flag"}, tied={"d": "c"}),
    plain("CC = BITTST ({a}, {n})", lambda a, n: a >> n & 1, immediates=COUNT, classes=_SETS, pattern="bit"),
    Instruction(
        "{d} = ROT {a} BY 1",
        lambda a, c: {"d": a << 1 | c, "e": a >> 31},
        "shift",
        classes=_TURNS,
        pattern="turn left",
    ),
    Instruction(
        "{d} = ROT {a} BY -1",
        lambda a, c: {"d": a >> 1 | c << 31, "e": a & 1},
        "shift",
        classes=_TURNS,
        pattern="turn right",
    ),
]

RULES = [
    Rule(lambda a: rotl(a, 1), lambda a: op("turn left", a, op("bit", a, 31))),
    Rule(lambda a: rotl(a, 31), lambda a: op("turn right", a, op("bit", a, 0))),
    Rule(lambda a, b: a << b, lambda a, b: a << (b & 31) if possible_ones(b) > 31 else None),
    Rule(lambda a, b: a >> b, lambda a, b: a >> (b & 31) if possible_ones(b) > 31 else None),
    Rule(lambda a, b: sar(a, b), lambda a, b: sar(a, b & 31) if possible_ones(b) > 31 else None),
]

# Pointers. There is no base + index mode, so a look-up adds first.

STEP = plain(
    "{d} += {n}", lambda p, n: lea(p, n), immediates={"n": IMMEDIATE7}, classes=POINTERS, tied={"d": "p"}
)
SCALED = (
    plain("{d} = {p} + {q}", lambda p, q: lea(p, q), classes=POINTERS),
    plain("{d} = {p} + ({q} << 1)", lambda p, q: lea(p, q << 1), classes=POINTERS),
    plain("{d} = {p} + ({q} << 2)", lambda p, q: lea(p, q << 2), classes=POINTERS),
)


def _transfer(storing: bool, width: int, place: str) -> str:
    place = {4: "", 2: "W", 1: "B"}[width] + f"[{place}]"
    return f"{place} = {{a}}" if storing else f"{{d}} = {place}" + " (Z)" * (width < 4)


@cache
def displaced(storing: bool, width: int, regclass: str = "word") -> tuple[Instruction, Instruction]:
    """The 16-bit and the 32-bit access at a pointer plus a constant. The short byte form has no offset."""

    def way(place: str, unit: str, offsets: Container[int], size: int) -> Instruction:
        return Instruction(
            _transfer(storing, width, place),
            (lambda p, n, a: store(lea(p, n), a, 8 * width))
            if storing
            else lambda p, n: load(lea(p, n), 8 * width),
            unit,
            {"n": offsets},
            {"p": "pointer", "a" if storing else "d": regclass},
            size=size,
        )

    unit = "load" if not storing else "store" if regclass == "word" else "pointer store"
    short = way("{p} + {n}", unit, range(0, 16 * width, width), 2) if width > 1 else way("{p}", unit, (0,), 2)
    return short, way("{p} + {n}", unit, range(-width << 15, width << 15, width), 4)


def access(storing: bool, width: int, offset: int, regclass: str = "word") -> Instruction:
    """The shorter of the two, if the offset allows it."""
    short, long = displaced(storing, width, regclass)
    return short if offset in short.immediates["n"] else long


_STEPS = {0: "", 1: "++", -1: "--"}


@cache
def stepping(storing: bool, width: int, direction: int) -> Instruction:
    """An access that then moves its pointer one element up or down."""
    step = direction * width
    return Instruction(
        _transfer(storing, width, "{p}" + _STEPS[direction]),
        (lambda p, a: {"_": store(p, a, 8 * width), "e": lea(p, step)})
        if storing
        else lambda p: {"d": load(p, 8 * width), "e": lea(p, step)},
        "store" if storing else "load",
        classes={"p": "pointer", "e": "pointer"},
        tied={"e": "p"},
        size=2,
    )


@cache
def streaming(storing: bool, index: str, direction: int) -> Instruction:
    """A word access through an index register, which then moves one word up or down, or stays."""
    at = register(index)
    moves = {index: lea(at, 4 * direction)} if direction else {}
    return Instruction(
        _transfer(storing, 4, index + _STEPS[direction]),
        (lambda a: {"_": store(at, a), **moves}) if storing else lambda: {"d": load(at), **moves},
        "index store" if storing else "index load",
        size=2,
    )


@cache
def set_index(index: str) -> Instruction:
    """Start a stream."""
    return plain(index + " = {p}", lambda p: {index: p}, classes=POINTERS)


# The paper's extensions.

EXTRACT = Instruction(
    "{d} = EXTRACT ({a}, {c}.L) (Z)", lambda a, c: a >> (c >> 8) & (1 << c) - 1, "shift", pattern="extract"
)


def _field(a: Word, n: int, m: int) -> Word | None:
    """The control word has the field's position in its second byte and its length in the first."""
    length = m.bit_length()
    return op("extract", a, n << 8 | length) if m & m + 1 == 0 and length <= min(16, 32 - n) else None


FIELD_RULES = [
    Rule(lambda a, n, m: a >> n & m, _field, "n m"),
    Rule(lambda a, m: a & m, lambda a, m: None if m in (0xFF, 0xFFFF) else _field(a, 0, m), "m"),
]
# Unlike OR and XOR, an addition can head a bundle.
DISJOINT = [replace(ADD, pattern=p, when=_disjoint) for p in (lambda a, b: a | b, lambda a, b: a ^ b)]
NARROW |= dict.fromkeys(DISJOINT, NARROW[ADD])
PACK = Instruction("{d} = PACK ({a}.L, {b}.L)", lambda a, b: a << 16 | b & 0xFFFF, "shift")
ODD_BYTES = Instruction("{d} = {a} >> 8 (V)", lambda a: a >> 8 & 0x00FF00FF, "shift")
RAISE_BYTES = Instruction("{d} = {a} << 8 (V)", lambda a: a << 8 & 0xFF00FF00, "shift")


def _accumulated(a: Word, b: Word, name: str) -> dict[str, Word]:
    """The low 32 bits of both accumulators, which is all that an address needs."""
    low, high = _signed(a & 0xFFFF) * _signed(b & 0xFFFF), _signed(a >> 16) * _signed(b >> 16)
    return {"A0": op(name, register("A0"), low), "A1": op(name, register("A1"), high)}


def _addresses(a: Word, b: Word) -> dict[str, Word]:
    sums = _accumulated(a, b, "add")
    return {"d": sums["A0"], "e": sums["A1"], **sums}


SET_ACCUMULATORS = [Instruction(f"{n} = {{a}}", lambda a, n=n: {n: a}) for n in ("A0", "A1")]
DUAL_MAC = Instruction(
    "{e} = (A1 += {a}.H * {b}.H), {d} = (A0 += {a}.L * {b}.L) (IS)",
    _addresses,
    "multiply",
    classes={"d": "even", "e": "odd"},
)
UNDO_MAC = Instruction(
    "A1 -= {a}.H * {b}.H, A0 -= {a}.L * {b}.L (IS)", lambda a, b: _accumulated(a, b, "sub"), "multiply"
)

# Control.

DECREMENT = plain("{d} += -1", lambda a: a - 1, tied={"d": "a"})
BRANCH = Instruction(
    "IF CC JUMP {target} (BP)", lambda a, target: jump(target, a), "branch", classes={"a": "flag"}, size=2
)
LEAVE = replace(BRANCH, syntax="IF !CC JUMP {target}", meaning=lambda a, target: jump(target, equal(a, 0)))
JUMP = Instruction("JUMP.L {target}", lambda target: jump(target), "branch")
RETURN = Instruction("RTS", lambda: jump(register("RETS")), "branch", size=2)
NOP = Instruction("NOP", lambda: {}, "nop", size=2, kind="padding")
MNOP = Instruction("MNOP", lambda: {}, "nop", kind="padding")
PUSH = plain("[--SP] = {a}", lambda a: {"_": store(register("SP") - 4, a), "SP": register("SP") - 4})
POP = {
    regclass: plain(
        "{d} = [SP++]", lambda: {"d": load(register("SP")), "SP": register("SP") + 4}, classes={"d": regclass}
    )
    for regclass in ("word", "pointer")
}


def _hardware_loop(counter: str) -> tuple[Instruction, Instruction]:
    left = register(counter) - 1
    return (
        plain(f"LSETUP ({{first}}, {{last}}) {counter} = {{p}}", lambda p: {counter: p}, 4, classes=POINTERS),
        Instruction(
            f"/* {counter} repeats from {{target}} */",
            lambda target: {counter: left, "_": jump(target, left)},
            "loop",
            size=0,
            occupancy=0,
        ),
    )


# Each is (set-up, end), innermost first. The end stands for the sequencer, and is no instruction.
HARDWARE_LOOPS = _hardware_loop("LC1"), _hardware_loop("LC0")

INSTRUCTIONS = [
    *ARITHMETIC,
    *CONDITIONS,
    *CONSTANTS["word"],
    *CONSTANTS["pointer"],
    ADDRESS,
    TO_POINTER,
    FROM_POINTER,
    STEP,
    *SCALED,
    *(way for storing in (False, True) for width in (4, 2, 1) for way in displaced(storing, width)),
    MULTIPLY,
    *DISJOINT,
    EXTRACT,
]
