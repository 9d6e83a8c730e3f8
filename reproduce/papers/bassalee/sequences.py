"""The paper's six assembly sequences, mended as the errata say, and run on the model."""

import re
from typing import NamedTuple

from reproduce.isa.assembler import assemble
from reproduce.isa.expression import TABLES_AT, address, load, register
from reproduce.isa.instruction import ANY, Instruction
from reproduce.models import machine
from reproduce.simulator.computer import AddressSpace, Computer
from reproduce.simulator.microcode import Executable

# Word j of the table is 1000 + j. The parameter of sequence 3 asks for six bits from bit 22.
DATA = f".data\n.long {', '.join(str(1000 + j) for j in range(16))}\nparameters: .long 0x1606\n.text\n"

# Sequence 3 needs three instructions that our compiler never writes.
I2 = register("I2")
FURTHER = (
    Instruction(
        "I2.H = tables+{n}", lambda n: {"I2": I2 & 0xFFFF | address(n) & 0xFFFF0000}, "plain", {"n": ANY}
    ),
    Instruction(
        "I2.L = tables+{n}", lambda n: {"I2": I2 & 0xFFFF0000 | address(n) & 0xFFFF}, "plain", {"n": ANY}
    ),
    Instruction(
        "{a}.L = W[I2++]", lambda a: {"a": a & 0xFFFF0000 | load(I2, 16), "I2": I2 + 2}, "index load", size=2
    ),
)


class Sequence(NamedTuple):
    """A listing, the registers that it starts from, and what must follow for its addresses to be used."""

    purpose: str
    listing: str
    registers: dict[str, int]
    use: str = ""


_FIELD, _LOOK_UP = {"R7": 0x12345678, "R5": 0x12345678}, {"P1": TABLES_AT, "R1": 3}
SEQUENCES = {
    1: Sequence(
        "add f, K and W to T",
        "R7 = R7 + R1 (NS) || R1 = [I0++] || NOP; R7 = R7 + R1 (NS) || R1 = [I1] || NOP; R7 = R7 + R1 (NS);",
        {"R7": 1, "R1": 20, "I0": TABLES_AT, "I1": TABLES_AT + 4},
    ),
    2: Sequence("a field by shift and mask", "R3 = 63; R0 = R7 >> 22; R4 = R0 & R3;", _FIELD),
    3: Sequence(
        "a field by EXTRACT",
        "I2.H = parameters; I2.L = parameters; R3.L = W[I2++]; R4 = EXTRACT (R5, R3.L) (Z);",
        _FIELD,
    ),
    4: Sequence(
        "an address in data registers", "R0 = P1; R1 <<= 2; R0 = R0 + R1; P0 = R0;", _LOOK_UP, "R4 = [P0];"
    ),
    5: Sequence("an address in pointer registers", "P2 = R1; P0 = P1 + (P2 << 2);", _LOOK_UP, "R4 = [P0];"),
    6: Sequence(
        "two addresses in the MACs",
        "R5 = (A1 += R6.H * R1.H), R4 = (A0 += R6.L * R1.L) (IS); "
        "A1 -= R6.H * R1.H, A0 -= R6.L * R1.L (IS) || [P3++] = R4 || NOP;",
        {"A0": TABLES_AT, "A1": TABLES_AT, "R6": 4 << 16 | 4, "R1": 7 << 16 | 3}
        | dict.fromkeys(("P3", "P4"), TABLES_AT + 128),
        "[P3++] = R5; P0 = [P4]; P1 = [P4 + 4]; R4 = [P0]; R5 = [P1];",
    ),
}


class Outcome(NamedTuple):
    """What some instructions take, and the data registers after them."""

    cycles: int
    size: int
    registers: dict[str, int]


def execute(text: str, registers: dict[str, int]) -> Outcome:
    """Assemble and run straight-line code. The return that ends it is not counted."""
    costs = machine("blackfin").target().costs
    code, data, *_ = assemble(f"{DATA}start: {text} RTS;", costs.isa, costs.latency, FURTHER)
    computer = Computer(Executable(code, costs), costs, AddressSpace(data, heap_bytes=256))
    for name, value in registers.items():
        computer[name] = value
    computer.execute("start", len(code.lines))
    return Outcome(
        sum(computer.causes().values()) - costs.parameters["jump_cycles"],
        sum(line.instruction.size for line in code.lines[:-1]),
        {name: computer[name] for name in costs.isa.files["D"]},
    )


def cycles(number: int, *, used: bool = False, filled: bool = False) -> int:
    """The cycles of a sequence as listed or, if `used`, with its loads.

    If `filled`, three unrelated instructions follow its first write of a pointer, and are not charged to it.
    """
    _, listing, registers, use = SEQUENCES[number]
    work = " R2 = R2 & R3;" * 3 * filled
    text, waits = re.subn(r"\bP\d = .*?;", lambda write: write[0] + work, listing + use * used, count=1)
    return execute(text, registers).cycles - 3 * filled * waits
