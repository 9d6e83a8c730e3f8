"""The Blackfin's instructions, in the syntax of GNU as.

A unit says where an instruction may stand in a bundle. `alu`, `shift` and `multiply` are the 32-bit
instructions that can head one; `load` and `store` fit its first 16-bit slot, and through an index
register either slot; `plain` instructions, XOR among them, always issue alone.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from reproduce.compiler.select.terms import Term, possible_ones
from reproduce.isa.expression import address, jump, lea, load, op, register, store
from reproduce.isa.instruction import ANY, Instruction, Rule, define, loading, storing
from reproduce.tracing import Word, equal, less, rotl, rotr, sar, select, sign_extend

IMMEDIATE7 = range(-64, 64)
COUNT = range(32)
POINTERS: dict[str, Any] = dict.fromkeys("dpq", "pointer")


def plain(syntax: str, meaning: Callable[..., Any], size: int = 2, **more: Any) -> Instruction:
    """An instruction that cannot be part of a bundle."""
    return define(syntax, meaning, "plain", size=size, **more)


def _disjoint(term: Term) -> bool:
    return not possible_ones(term.args[0]) & possible_ones(term.args[1])


def _small_count(term: Term) -> bool:
    return possible_ones(term.args[1]) < 32


def _halves(term: Term) -> bool:
    return possible_ones(term.args[0]) | possible_ones(term.args[1]) <= 0xFFFF


def _either_way(a: Word, b: Word) -> Word:
    """A shift by a count of six bits, to the right if that is negative."""
    return select(b & 32, a >> 1 >> ~b, a << b)


def _product(x: str, y: str) -> Instruction:
    """The unsigned product of two halves, each L or H."""
    half: dict[str, Callable[[Word], Word]] = {"L": lambda a: a & 0xFFFF, "H": lambda a: a >> 16}
    return define(f"{{d}} = {{a}}.{x} * {{b}}.{y} (FU)", lambda a, b: half[x](a) * half[y](b), "multiply")


def _align(n: int, low: str, meaning: Callable[..., Word]) -> Instruction:
    return define(f"{{d}} = ALIGN{n} ({{a}}, {low})", meaning, "shift")


def _signed(half: Word) -> Word:
    return (half ^ 0x8000) - 0x8000


# Moves and constants. A 32-bit constant is two instructions, which `frame` writes out.

_CLASSES = "word", "pointer"
MOVES = {(d, a): plain("{d} = {a}", lambda a: a, d=d, a=a) for d in _CLASSES for a in _CLASSES}
TO_POINTER, FROM_POINTER = MOVES["pointer", "word"], MOVES["word", "pointer"]
LOW_HALF = plain("{a}.L = {n}", lambda a, n: {"a": a & 0xFFFF0000 | n}, 4, n=ANY)
HIGH_HALF = plain("{a}.H = {n}", lambda a, n: {"a": a & 0xFFFF | n << 16}, 4, n=ANY)
ADDRESS = plain("{d} = tables+{n}", lambda n: address(n), 8, n=ANY, d="pointer", occupancy=2)
DATA_ADDRESS = replace(ADDRESS, classes={})
ADDRESS_HALVES = (
    plain("{a}.L = tables+{n}", lambda a, n: {"a": a & 0xFFFF0000 | address(n) & 0xFFFF}, 4, n=ANY),
    plain("{a}.H = tables+{n}", lambda a, n: {"a": a & 0xFFFF | address(n) & 0xFFFF0000}, 4, n=ANY),
)
CONSTANTS = {
    d: [
        plain("{d} = {n} (X)", lambda n: n, n=IMMEDIATE7, d=d),
        plain("{d} = {n} (X)", lambda n: n, 4, n=range(-1 << 15, 0), d=d),
        plain("{d} = {n:#x} (Z)", lambda n: n, 4, n=range(1 << 16), d=d),
        plain("{d} = {n:#x}", lambda n: n, 8, n=ANY, d=d, occupancy=2),
    ]
    for d in _CLASSES
}


def constant(regclass: str, value: int) -> Instruction:
    """The shortest way to make a constant."""
    return next(way for way in CONSTANTS[regclass] if value in way.immediates["n"])


# Arithmetic. Each 32-bit form here has a 16-bit twin in NARROW, for when it issues alone.

ADD = define("{d} = {a} + {b} (NS)", lambda a, b: a + b)
SUBTRACT = define("{d} = {a} - {b} (NS)", lambda a, b: a - b)
SHIFT_LEFT = define("{d} = {a} << {n}", lambda a, n: a << n, "shift", n=COUNT)
SHIFT_RIGHT = define("{d} = {a} >> {n}", lambda a, n: a >> n, "shift", n=COUNT)
SHIFT_SIGNED = define("{d} = {a} >>> {n}", lambda a, n: sar(a, n), "shift", n=COUNT)
NARROW = {
    SHIFT_SIGNED: plain("{d} >>>= {n}", SHIFT_SIGNED.meaning, n=COUNT, overwrites="a"),
    ADD: plain("{d} = {a} + {b}", ADD.meaning),
    SUBTRACT: plain("{d} = {a} - {b}", SUBTRACT.meaning),
    SHIFT_LEFT: plain("{d} <<= {n}", SHIFT_LEFT.meaning, n=COUNT, overwrites="a"),
    SHIFT_RIGHT: plain("{d} >>= {n}", SHIFT_RIGHT.meaning, n=COUNT, overwrites="a"),
}
AND = plain("{d} = {a} & {b}", lambda a, b: a & b)
LOW_BYTE = plain("{d} = {a}.B (Z)", lambda a: a & 0xFF)
MULTIPLY = define("{d} *= {b}", lambda a, b: a * b, "long multiply", overwrites="a", size=2)

_small_shift = partial(plain, when=_small_count, overwrites="a")
BY_REGISTER = {  # a count of 32 shifts everything out
    "shr": plain("{d} >>= {b}", lambda a, b: select(b >> 5, 0, a >> b), overwrites="a", pattern="shr32"),
    "shl": define("{d} = LSHIFT {a} BY {b}.L", _either_way, "shift", pattern="shl32"),
}
ARITHMETIC = [ADD, SUBTRACT, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_SIGNED, AND, LOW_BYTE]
ARITHMETIC += [
    plain("{d} = {a} | {b}", lambda a, b: a | b),
    plain("{d} = {a} ^ {b}", lambda a, b: a ^ b),
    plain("{d} = ~{a}", lambda a: ~a),
    plain("{d} = -{a}", lambda a: 0 - a),
    plain("{d} = {a}.L (Z)", lambda a: a & 0xFFFF),
    plain("{d} = {a}.L (X)", lambda a: sign_extend(a, 16)),
    plain("{d} = {a}.B (X)", lambda a: sign_extend(a, 8)),
    _small_shift("{d} >>>= {b}", lambda a, b: sar(a, select(b >> 5, 31, b)), pattern="sar"),
    plain("{d} += {n}", lambda a, n: a + n, n=IMMEDIATE7, overwrites="a"),
    *(replace(BY_REGISTER[name], pattern=name, when=_small_count) for name in ("shr", "shl")),
    *BY_REGISTER.values(),
    replace(_product("L", "L"), pattern="mul", when=_halves),
    *map(_product, "LHH", "LLH"),
    *(_align(n, "{b}", lambda a, b, n=n: a << 32 - n ^ b >> n) for n in (8, 16, 24)),
    *(_align(n, "{a}", lambda a, n=n: rotl(a, 32 - n)) for n in (8, 16, 24)),
]

# What goes through the flag CC. ROT turns 33 bits, so CC must first get the bit that comes round.

_turn = partial(define, unit="shift", c="flag", e="flag")
TEST = plain("CC = {a}", lambda a: less(0, a), d="flag", pattern=lambda a: a)
CONDITIONS = [
    TEST,
    plain("{d} = CC", lambda a: a, a="flag"),
    plain("CC = {a} < {n} (IU)", lambda a, n: less(a, n), n=range(8), d="flag"),
    plain("CC = {a} < {b} (IU)", lambda a, b: less(a, b), d="flag"),
    plain("CC = {a} == {n}", lambda a, n: equal(a, n), n=range(-4, 4), d="flag"),
    plain("CC = {a} == {b}", lambda a, b: equal(a, b), d="flag"),
    plain("IF CC {d} = {b}", lambda a, b, c: select(a, b, c), a="flag", overwrites="c"),
    plain("CC = BITTST ({a}, {n})", lambda a, n: a >> n & 1, n=COUNT, d="flag", pattern="bit"),
    _turn("{d} = ROT {a} BY 1", lambda a, c: {"d": a << 1 | c, "e": a >> 31}, pattern="turn left"),
    _turn("{d} = ROT {a} BY -1", lambda a, c: {"d": a >> 1 | c << 31, "e": a & 1}, pattern="turn right"),
]

RULES = [
    Rule(lambda a: rotl(a, 1), lambda a: op("turn left", a, op("bit", a, 31))),
    Rule(lambda a: rotl(a, 31), lambda a: op("turn right", a, op("bit", a, 0))),
    Rule(lambda a, b: rotl(a, b), lambda a, b: a << (b & 31) | op("shr32", a, 32 - (b & 31))),
    Rule(lambda a, b: rotr(a, b), lambda a, b: a >> (b & 31) | op("shl32", a, 32 - (b & 31))),
    Rule(lambda a, b: a << b, lambda a, b: a << (b & 31) if possible_ones(b) > 31 else None),
    Rule(lambda a, b: a >> b, lambda a, b: a >> (b & 31) if possible_ones(b) > 31 else None),
    Rule(lambda a, b: sar(a, b), lambda a, b: sar(a, b & 31) if possible_ones(b) > 31 else None),
]

# Pointers. There is no base + index mode, so a look-up adds first.

STEP = plain("{d} += {n}", lambda p, n: lea(p, n), n=IMMEDIATE7, overwrites="p", **POINTERS)
SCALED = (
    plain("{d} = {p} + {q}", lambda p, q: lea(p, q), **POINTERS),
    plain("{d} = {p} + ({q} << 1)", lambda p, q: lea(p, q << 1), **POINTERS),
    plain("{d} = {p} + ({q} << 2)", lambda p, q: lea(p, q << 2), **POINTERS),
)


def _transfer(stores: bool, width: int, place: str) -> str:
    place = {4: "", 2: "W", 1: "B"}[width] + f"[{place}]"
    return f"{place} = {{a}}" if stores else f"{{d}} = {place}" + " (Z)" * (width < 4)


@cache
def displaced(stores: bool, width: int, regclass: str = "word") -> tuple[Instruction, Instruction]:
    """The 16-bit and the 32-bit access at a pointer plus a constant. The short byte form has no offset."""
    unit = "load" if not stores else "store" if regclass == "word" else "pointer store"
    make: Any = partial(storing, a=regclass) if stores else partial(loading, d=regclass)
    way, syntax = partial(make, bits=8 * width, unit=unit, p="pointer"), partial(_transfer, stores, width)
    place, offsets = ("{p} + {n}", range(0, 16 * width, width)) if width > 1 else ("{p}", (0,))
    far = range(-width << 15, width << 15, width)
    return way(syntax(place), n=offsets, size=2), way(syntax("{p} + {n}"), n=far)


def access(stores: bool, width: int, offset: int, regclass: str = "word") -> Instruction:
    """The 16-bit form of an access if its offset fits, and else the 32-bit form."""
    short, long = displaced(stores, width, regclass)
    return short if offset in short.immediates["n"] else long


_STEPS = {0: "", 1: "++", -1: "--"}


@cache
def stepping(stores: bool, width: int, direction: int) -> Instruction:
    """An access that then moves its pointer one element up or down."""
    step, syntax = direction * width, _transfer(stores, width, "{p}" + _STEPS[direction])
    make = partial(define, syntax, p="pointer", e="pointer", tied={"e": "p"}, size=2)
    if stores:
        return make(lambda p, a: {"_": store(p, a, 8 * width), "e": lea(p, step)}, "store")
    return make(lambda p: {"d": load(p, 8 * width), "e": lea(p, step)}, "load")


@cache
def streaming(stores: bool, index: str, direction: int) -> Instruction:
    """A word access through an index register, which then moves one word up or down, or stays."""
    at, syntax = register(index), _transfer(stores, 4, index + _STEPS[direction])
    moves = {index: lea(at, 4 * direction)} if direction else {}
    if stores:
        return define(syntax, lambda a: {"_": store(at, a), **moves}, "index store", size=2)
    return define(syntax, lambda: {"d": load(at), **moves}, "index load", size=2)


@cache
def set_index(index: str) -> Instruction:
    """The instruction that points an index register at an array."""
    return plain(index + " = {p}", lambda p: {index: p}, p="pointer")


# The paper's extensions.

_EXTRACT = "{d} = EXTRACT ({a}, {c}.L) (Z)"
EXTRACT = define(_EXTRACT, lambda a, c: a >> (c >> 8) & (1 << c) - 1, "shift", pattern="extract")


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
PACK = define("{d} = PACK ({a}.L, {b}.L)", lambda a, b: a << 16 | b & 0xFFFF, "shift")
ODD_BYTES = define("{d} = {a} >> 8 (V)", lambda a: a >> 8 & 0x00FF00FF, "shift")
RAISE_BYTES = define("{d} = {a} << 8 (V)", lambda a: a << 8 & 0xFF00FF00, "shift")


def _accumulated(a: Word, b: Word, name: str = "sub") -> dict[str, Word]:
    """The low 32 bits of both accumulators, which is all that an address needs."""
    low, high = _signed(a & 0xFFFF) * _signed(b & 0xFFFF), _signed(a >> 16) * _signed(b >> 16)
    return {"A0": op(name, register("A0"), low), "A1": op(name, register("A1"), high)}


def _addresses(a: Word, b: Word) -> dict[str, Word]:
    sums = _accumulated(a, b, "add")
    return {"d": sums["A0"], "e": sums["A1"], **sums}


SET_ACCUMULATORS = [define(f"{n} = {{a}}", lambda a, n=n: {n: a}) for n in ("A0", "A1")]
_DUAL = "{e} = (A1 += {a}.H * {b}.H), {d} = (A0 += {a}.L * {b}.L) (IS)"
DUAL_MAC = define(_DUAL, _addresses, "multiply", d="even", e="odd")
UNDO_MAC = define("A1 -= {a}.H * {b}.H, A0 -= {a}.L * {b}.L (IS)", _accumulated, "multiply")

# Control.

DECREMENT = plain("{d} += -1", lambda a: a - 1, overwrites="a")
BRANCH = define("IF CC JUMP {target} (BP)", lambda a, target: jump(target, a), "branch", a="flag", size=2)
LEAVE = replace(BRANCH, syntax="IF !CC JUMP {target}", meaning=lambda a, target: jump(target, equal(a, 0)))
JUMP = define("JUMP.L {target}", lambda target: jump(target), "branch")
RETURN = define("RTS", lambda: jump(register("RETS")), "branch", size=2)
NOP = define("NOP", lambda: {}, "nop", size=2, kind="padding")
MNOP = define("MNOP", lambda: {}, "nop", kind="padding")
_SP = register("SP")
PUSH = plain("[--SP] = {a}", lambda a: {"_": store(_SP - 4, a), "SP": _SP - 4})
POP = {d: plain("{d} = [SP++]", lambda: {"d": load(_SP), "SP": _SP + 4}, d=d) for d in _CLASSES}


def _hardware_loop(counter: str) -> tuple[Instruction, Instruction]:
    left, remark = register(counter) - 1, f"/* {counter} repeats from {{target}} */"
    setup = plain(f"LSETUP ({{first}}, {{last}}) {counter} = {{p}}", lambda p: {counter: p}, 4, p="pointer")
    end = define(remark, lambda target: {counter: left, "_": jump(target, left)}, "loop", size=0, occupancy=0)
    return setup, end


# Each is (set-up, end), innermost first. The end stands for the sequencer, and is no instruction.
HARDWARE_LOOPS = _hardware_loop("LC1"), _hardware_loop("LC0")

_POINTING = ADDRESS, TO_POINTER, FROM_POINTER, STEP, *SCALED
_ACCESSES = [way for stores in (False, True) for width in (4, 2, 1) for way in displaced(stores, width)]
INSTRUCTIONS = [*ARITHMETIC, *CONDITIONS, *CONSTANTS["word"], *CONSTANTS["pointer"], *_POINTING, *_ACCESSES]
INSTRUCTIONS += [MULTIPLY, *DISJOINT, EXTRACT]
