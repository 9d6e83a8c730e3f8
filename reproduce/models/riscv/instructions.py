"""RV32IM in GNU syntax, and the rules that lead to its instructions."""

from typing import Any

from reproduce.compiler.select.rules import POINTERS_ARE_WORDS
from reproduce.isa import Instruction
from reproduce.isa.expression import HERE, Binary, address, binary, jump, note, op, register
from reproduce.isa.instruction import ANY, Rule, define, loading, on_constant, on_registers, storing
from reproduce.tracing import MASK, Word, equal, less, select

IMMEDIATE, COUNT, UPPER = range(-2048, 2048), range(32), range(1 << 20)
BRANCH_REACH = 4096
SIGN = 1 << 31


def high(n: int) -> int:
    """%hi: the upper 20 bits of a constant, rounded so that adding `low(n)` gives the constant."""
    return (n + 0x800 & MASK) >> 12


def low(n: Any) -> Any:
    """%lo: the lower 12 bits of a constant, as a signed number."""
    return (n + 0x800 & 0xFFF) - 0x800


def less_signed(a: Word, b: Word) -> Word:
    """1 if a is less than b as signed numbers."""
    return less(a ^ SIGN, b ^ SIGN)


def _signed_like(sign: Word, a: Word) -> Word:
    """a, negated if `sign` is negative."""
    return select(sign & SIGN, -a, a)


def _division(name: str) -> Instruction:
    """It notes how many leading bits of the divisor are not significant, as its time depends on that."""

    def meaning(a: Word, b: Word) -> dict[str, Word]:
        if name.endswith("u"):
            return {"d": op(name, a, b), "_": note(op("clz", b))}
        size = op(name + "u", _signed_like(a, a), _signed_like(b, b))
        result = select(b, _signed_like(a ^ b, size), MASK) if name == "div" else _signed_like(a, size)
        return {"d": result, "_": note(select(b & SIGN, op("clz", ~b) - 1, op("clz", b)))}

    return define(f"{name} {{d}}, {{a}}, {{b}}", meaning, "divide")


def _high_product(a: Word, b: Word) -> Word:
    """For a signed a and an unsigned b."""
    return op("mulhi", a, b) - select(a & SIGN, b, 0)


def _branch(name: str, test: Binary) -> Instruction:
    return define(f"{name} {{a}}, {{b}}, {{target}}", lambda a, b, target: jump(target, test(a, b)), "branch")


# The operations that have a form for a constant too.
_ALU: dict[str, Binary] = {name: binary(name) for name in ("add", "and", "or", "xor")}
_ALU |= {"sltu": less, "slt": less_signed}
_SHIFTS = {"sll": binary("shl"), "srl": binary("shr"), "sra": binary("sar")}
_TESTS: dict[str, Binary] = {
    "beq": equal,
    "bne": lambda a, b: a ^ b,
    "bltu": less,
    "bgeu": lambda a, b: less(a, b) ^ 1,
    "blt": less_signed,
    "bge": lambda a, b: less_signed(a, b) ^ 1,
}
_LOADS, _SIGNED, _STORES = {"lw": 32, "lhu": 16, "lbu": 8}, {"lh": 16, "lb": 8}, {"sw": 32, "sh": 16, "sb": 8}

_BASE = [
    *(on_constant("sltiu" if name == "sltu" else name + "i", f, IMMEDIATE) for name, f in _ALU.items()),
    *(on_constant(name + "i", f, COUNT, "shift") for name, f in _SHIFTS.items()),
    *(on_registers(name, f) for name, f in _ALU.items()),
    *(on_registers(name, f, "shift") for name, f in _SHIFTS.items()),
    on_registers("sub", lambda a, b: a - b),
    define("lui {d}, {n:#x}", lambda n: n << 12, n=UPPER, pattern="lui"),
    define("auipc {d}, {n:#x}", lambda n: HERE + (n << 12), n=UPPER),
    on_registers("mul", lambda a, b: a * b, "multiply"),
    on_registers("mulhu", binary("mulhi"), "multiply high"),
    on_registers("mulh", lambda a, b: _high_product(a, b) - select(b & SIGN, a, 0), "multiply high"),
    on_registers("mulhsu", _high_product, "multiply high"),
    *map(_division, ("divu", "remu", "div", "rem")),
    *(loading(name + " {d}, {n}({p})", bits, n=IMMEDIATE) for name, bits in _LOADS.items()),
    *(loading(name + " {d}, {n}({p})", bits, signed=True, n=IMMEDIATE) for name, bits in _SIGNED.items()),
    *(storing(name + " {a}, {n}({p})", bits, n=IMMEDIATE) for name, bits in _STORES.items()),
    *map(_branch, _TESTS, _TESTS.values()),
    define("jal {d}, {target}", lambda target: {"d": HERE + 4, "_": jump(target)}, "jump"),
    define("jalr {d}, {n}({a})", lambda a, n: {"d": HERE + 4, "_": jump(a + n & ~1)}, "jump", n=IMMEDIATE),
]
BASE = {each.name: each for each in _BASE}

# Special cases of those, which the compiler writes as the assembler abbreviates them.
MOVE = define("mv {d}, {a}", lambda a: a)
DECREMENT = define("addi {d}, {a}, -1", lambda a: a - 1)
BRANCH = define("bnez {a}, {target}", lambda a, target: jump(target, a), "branch")
RETURN = define("ret", lambda: jump(register("ra")), "jump")
SPECIAL_CASES = [
    define("li {d}, {n}", lambda n: n, n=IMMEDIATE),
    define("neg {d}, {a}", lambda a: 0 - a),
    define("snez {d}, {a}", lambda a: less(0, a)),
    define("lui {d}, %hi(tables+{n})", lambda n: address(n) + 0x800 & 0xFFFFF000, n=ANY, pattern="%hi"),
    define("addi {d}, {a}, %lo(tables+{n})", lambda a, n: a + low(address(n)), n=ANY, pattern="%lo"),
]

# The assembler leaves two instructions for each of these, and the linker shortens them to a JAL.
CALLS = [
    define("call {target}", lambda target: {"ra": HERE + 4, "_": jump(target)}, "jump"),
    define("tail {target}", lambda target: jump(target), "jump"),
]
# No handler is there to take a trap, so these end a run with an error.
TRAPS = [define(name, lambda: jump(HERE & 0), "jump") for name in ("ecall", "ebreak", "unimp")]
FENCE = define("fence", lambda: {}, "fence")


def _scaled_field(a: Word, n: int, m: int, k: int) -> Word:
    """A table's index is cut out and scaled by one shift and one mask."""
    return (a >> n - k if n >= k else a << k - n) & (m & MASK >> n) << k & MASK


RULES = [
    *POINTERS_ARE_WORDS,
    Rule(lambda n: n, lambda n: op("lui", high(n)) + low(n), "n"),
    Rule(lambda n: address(n), lambda n: op("%lo", op("%hi", n), n), "n"),
    Rule(lambda a, n, m, k: (a >> n & m) << k, _scaled_field, "n m k"),
]
