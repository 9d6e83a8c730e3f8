"""RV32IM in GNU syntax, and the rules that lead to its instructions."""

from collections.abc import Callable, Container

from reproduce.compiler.select.rules import POINTERS_ARE_WORDS
from reproduce.isa.expression import HERE, address, jump, lea, load, note, op, register, store
from reproduce.isa.instruction import ANY, Instruction, Rule
from reproduce.tracing import Word, equal, less, sar, select, sign_extend
from reproduce.tracing.operations import MASK

Binary = Callable[[Word, Word], Word]

IMMEDIATE, COUNT, UPPER = range(-2048, 2048), range(32), range(1 << 20)
BRANCH_REACH = 4096
SIGN = 1 << 31


def high(n: int) -> int:
    """%hi: the upper 20 bits of a constant, rounded so that adding `low(n)` gives the constant."""
    return (n + 0x800 & MASK) >> 12


def low(n: int) -> int:
    """%lo: the lower 12 bits of a constant, as a signed number."""
    return (n + 0x800 & 0xFFF) - 0x800


def named(operation: str) -> Binary:
    """One of the executor's operations for which the word language has no function."""
    return lambda a, b: op(operation, a, b)


def on_registers(name: str, f: Binary, unit: str = "alu") -> Instruction:
    """An operation on two registers."""
    return Instruction(f"{name} {{d}}, {{a}}, {{b}}", lambda a, b: f(a, b), unit)


def on_constant(name: str, f: Binary, values: Container[int] = IMMEDIATE, unit: str = "alu") -> Instruction:
    """An operation on a register and a constant."""
    return Instruction(f"{name} {{d}}, {{a}}, {{n}}", lambda a, n: f(a, n), unit, {"n": values})


def less_signed(a: Word, b: Word) -> Word:
    """1 if a is less than b as signed numbers."""
    return less(a ^ SIGN, b ^ SIGN)


def _signed_like(sign: Word, a: Word) -> Word:
    """a, negated if `sign` is negative."""
    return select(sign & SIGN, -a, a)


def _division(name: str, f: Binary, signed: bool) -> Instruction:
    """It notes how many leading bits of the divisor are not significant, as its time depends on that."""

    def meaning(a: Word, b: Word) -> dict[str, Word]:
        leading = select(b & SIGN, op("clz", ~b) - 1, op("clz", b)) if signed else op("clz", b)
        return {"d": f(a, b), "_": note(leading)}

    return Instruction(f"{name} {{d}}, {{a}}, {{b}}", meaning, "divide")


def _quotient(a: Word, b: Word) -> Word:
    return select(b, _signed_like(a ^ b, op("divu", _signed_like(a, a), _signed_like(b, b))), MASK)


def _remainder(a: Word, b: Word) -> Word:
    return _signed_like(a, op("remu", _signed_like(a, a), _signed_like(b, b)))


def _high_product(a: Word, b: Word) -> Word:
    """For a signed a and an unsigned b."""
    return op("mulhi", a, b) - select(a & SIGN, b, 0)


def _load(name: str, bits: int, signed: bool = False) -> Instruction:
    def meaning(p: Word, n: Word) -> Word:
        return sign_extend(load(lea(p, n), bits), bits) if signed else load(lea(p, n), bits)

    return Instruction(f"{name} {{d}}, {{n}}({{p}})", meaning, "load", {"n": IMMEDIATE})


def _store(name: str, bits: int) -> Instruction:
    syntax = f"{name} {{a}}, {{n}}({{p}})"
    return Instruction(syntax, lambda p, n, a: store(lea(p, n), a, bits), "store", {"n": IMMEDIATE})


def _branch(name: str, test: Binary) -> Instruction:
    syntax = f"{name} {{a}}, {{b}}, {{target}}"
    return Instruction(syntax, lambda a, b, target: jump(target, test(a, b)), "branch")


# The operations that have a form for a constant too: both names, the meaning, and the constant's values.
_OPERATIONS: list[tuple[str, str, Binary, range]] = [
    ("add", "addi", lambda a, b: a + b, IMMEDIATE),
    ("and", "andi", lambda a, b: a & b, IMMEDIATE),
    ("or", "ori", lambda a, b: a | b, IMMEDIATE),
    ("xor", "xori", lambda a, b: a ^ b, IMMEDIATE),
    ("sltu", "sltiu", less, IMMEDIATE),
    ("slt", "slti", less_signed, IMMEDIATE),
    ("sll", "slli", lambda a, b: a << b, COUNT),
    ("srl", "srli", lambda a, b: a >> b, COUNT),
    ("sra", "srai", sar, COUNT),
]
_TESTS: dict[str, Binary] = {
    "beq": equal,
    "bne": lambda a, b: a ^ b,
    "bltu": less,
    "bgeu": lambda a, b: less(a, b) ^ 1,
    "blt": less_signed,
    "bge": lambda a, b: less_signed(a, b) ^ 1,
}

_BASE = [
    *(on_constant(name, f, n, "shift" if n is COUNT else "alu") for _, name, f, n in _OPERATIONS),
    *(on_registers(name, f, "shift" if n is COUNT else "alu") for name, _, f, n in _OPERATIONS),
    on_registers("sub", lambda a, b: a - b),
    Instruction("lui {d}, {n:#x}", lambda n: n << 12, "alu", {"n": UPPER}, pattern="lui"),
    Instruction("auipc {d}, {n:#x}", lambda n: HERE + (n << 12), "alu", {"n": UPPER}),
    on_registers("mul", lambda a, b: a * b, "multiply"),
    on_registers("mulhu", named("mulhi"), "multiply high"),
    on_registers("mulh", lambda a, b: _high_product(a, b) - select(b & SIGN, a, 0), "multiply high"),
    on_registers("mulhsu", _high_product, "multiply high"),
    *(_division(name, named(name), signed=False) for name in ("divu", "remu")),
    _division("div", _quotient, signed=True),
    _division("rem", _remainder, signed=True),
    *map(_load, ("lw", "lhu", "lbu", "lh", "lb"), (32, 16, 8, 16, 8), (False, False, False, True, True)),
    *map(_store, ("sw", "sh", "sb"), (32, 16, 8)),
    *map(_branch, _TESTS, _TESTS.values()),
    Instruction("jal {d}, {target}", lambda target: {"d": HERE + 4, "_": jump(target)}, "jump"),
    Instruction(
        "jalr {d}, {n}({a})", lambda a, n: {"d": HERE + 4, "_": jump(a + n & ~1)}, "jump", {"n": IMMEDIATE}
    ),
]
BASE = {instruction.name: instruction for instruction in _BASE}

# Special cases of those, which the compiler writes as the assembler abbreviates them.
MOVE = Instruction("mv {d}, {a}", lambda a: a)
DECREMENT = Instruction("addi {d}, {a}, -1", lambda a: a - 1)
BRANCH = Instruction("bnez {a}, {target}", lambda a, target: jump(target, a), "branch")
RETURN = Instruction("ret", lambda: jump(register("ra")), "jump")
SPECIAL_CASES = [
    Instruction("li {d}, {n}", lambda n: n, "alu", {"n": IMMEDIATE}),
    Instruction("neg {d}, {a}", lambda a: 0 - a),
    Instruction("snez {d}, {a}", lambda a: less(0, a)),
    Instruction(
        "lui {d}, %hi(tables+{n})",
        lambda n: address(n) + 0x800 & 0xFFFFF000,
        immediates={"n": ANY},
        pattern="%hi",
    ),
    Instruction(
        "addi {d}, {a}, %lo(tables+{n})",
        lambda a, n: a + ((address(n) + 0x800 & 0xFFF) - 0x800),
        immediates={"n": ANY},
        pattern="%lo",
    ),
]

# The assembler leaves two instructions for each of these, and the linker shortens them to a JAL.
CALLS = [
    Instruction("call {target}", lambda target: {"ra": HERE + 4, "_": jump(target)}, "jump"),
    Instruction("tail {target}", lambda target: jump(target), "jump"),
]
# No handler is there to take a trap, so these end a run with an error.
TRAPS = [Instruction(name, lambda: jump(HERE & 0), "jump") for name in ("ecall", "ebreak", "unimp")]
FENCE = Instruction("fence", lambda: {}, "fence")


def _scaled_field(a: Word, n: int, m: int, k: int) -> Word:
    """A table's index is cut out and scaled by one shift and one mask."""
    return (a >> n - k if n >= k else a << k - n) & (m & MASK >> n) << k & MASK


RULES = [
    *POINTERS_ARE_WORDS,
    Rule(lambda n: n, lambda n: op("lui", high(n)) + low(n), "n"),
    Rule(lambda n: address(n), lambda n: op("%lo", op("%hi", n), n), "n"),
    Rule(lambda a, n, m, k: (a >> n & m) << k, _scaled_field, "n m k"),
]
