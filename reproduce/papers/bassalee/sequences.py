"""The paper's six assembly sequences, mended as the errata say, and run on the model."""

from typing import NamedTuple

import numpy as np

from reproduce.isa.code import Code, Line, Packet, Section
from reproduce.isa.expression import TABLES_AT, load, register
from reproduce.isa.instruction import Instruction
from reproduce.models import machine
from reproduce.models.blackfin import instructions as isa
from reproduce.simulator.computer import AddressSpace, Computer
from reproduce.simulator.microcode import Executable

# Word j of the tables is 1000 + j, and the parameter of sequence 3 follows them: six bits from bit 22.
TABLE = 1000 + np.arange(16, dtype="<u4")
CONTROL = 22 << 8 | 6

_LOAD_HALF = Instruction(
    "{a}.L = W[I2++]",
    lambda a: {"a": a & 0xFFFF0000 | load(register("I2"), 16), "I2": register("I2") + 2},
    "index load",
    size=2,
)


def _one(instruction: Instruction, **operands: str | int) -> Packet:
    return [Line(instruction, operands)]


def _load(to: str, pointer: str, form: str = "word") -> Packet:
    return _one(isa.access(False, 4, 0, form), d=to, p=pointer, n=0)


def _store(source: str) -> Packet:
    return _one(isa.stepping(True, 4, 1), a=source, p="P3", e="P3")


class Sequence(NamedTuple):
    """A listing, the registers that it starts from, and what must follow for its addresses to be used."""

    purpose: str
    listing: list[Packet]
    registers: dict[str, int]
    use: list[Packet]


def sequences() -> dict[int, Sequence]:
    """The six sequences, by the paper's numbers."""
    total = {"d": "R7", "a": "R7", "b": "R1"}
    low, high = (_one(half, a="I2", n=TABLE.nbytes) for half in isa.ADDRESS_HALVES)
    narrow, macs = isa.NARROW, {"a": "R6", "b": "R1"}
    field, look_up = {"R7": 0x12345678, "R5": 0x12345678}, {"P1": TABLES_AT, "R1": 3}
    return {
        1: Sequence(
            "add f, K and W to T",
            [
                _one(isa.ADD, **total) + _one(isa.streaming(False, "I0", 1), d="R1") + _one(isa.NOP),
                _one(isa.ADD, **total) + _one(isa.streaming(False, "I1", 0), d="R1") + _one(isa.NOP),
                _one(isa.ADD, **total),
            ],
            {"R7": 1, "R1": 20, "I0": TABLES_AT, "I1": TABLES_AT + 4},
            [],
        ),
        2: Sequence(
            "a field by shift and mask",
            [
                _one(isa.constant("word", 63), d="R3", n=63),
                _one(isa.SHIFT_RIGHT, d="R0", a="R7", n=22),
                _one(isa.AND, d="R4", a="R0", b="R3"),
            ],
            field,
            [],
        ),
        3: Sequence(
            "a field by EXTRACT",
            [high, low, _one(_LOAD_HALF, a="R3"), _one(isa.EXTRACT, d="R4", a="R5", c="R3")],
            field,
            [],
        ),
        4: Sequence(
            "an address in data registers",
            [
                _one(isa.FROM_POINTER, d="R0", a="P1"),
                _one(narrow[isa.SHIFT_LEFT], d="R1", a="R1", n=2),
                _one(narrow[isa.ADD], d="R0", a="R0", b="R1"),
                _one(isa.TO_POINTER, d="P0", a="R0"),
            ],
            look_up,
            [_load("R4", "P0")],
        ),
        5: Sequence(
            "an address in pointer registers",
            [_one(isa.TO_POINTER, d="P2", a="R1"), _one(isa.SCALED[2], d="P0", p="P1", q="P2")],
            look_up,
            [_load("R4", "P0")],
        ),
        6: Sequence(
            "two addresses in the MACs",
            [
                _one(isa.DUAL_MAC, d="R4", e="R5", **macs),
                _one(isa.UNDO_MAC, **macs) + _store("R4") + _one(isa.NOP),
            ],
            {"A0": TABLES_AT, "A1": TABLES_AT, "R6": 4 << 16 | 4, "R1": 7 << 16 | 3}
            | {"P3": TABLES_AT + 128, "P4": TABLES_AT + 128, "P5": TABLES_AT + 132},
            [
                _store("R5"),
                _load("P0", "P4", "pointer"),
                _load("P1", "P5", "pointer"),
                _load("R4", "P0"),
                _load("R5", "P1"),
            ],
        ),
    }


def execute(packets: list[Packet], registers: dict[str, int]) -> tuple[int, dict[str, int]]:
    """The cycles that the packets take, and the data registers afterwards."""
    target = machine("blackfin").target()
    code = Code({"sequence": [Section("start", [*packets, _one(isa.RETURN)])]})
    target.check(code)
    memory = AddressSpace(np.array([*TABLE, CONTROL], "<u4").tobytes(), heap_bytes=256)
    computer = Computer(Executable(code, target.costs), target.costs, memory)
    for name, value in registers.items():
        computer[name] = value
    computer.execute("sequence", len(code.lines))
    after = {name: computer[name] for name in target.isa.files["D"]}
    return sum(computer.causes().values()) - target.parameters["jump_cycles"], after  # less the return


def cycles(number: int, *, used: bool = False, filled: bool = False) -> int:
    """The cycles of a sequence as listed or, if `used`, with its loads.

    If `filled`, three unrelated instructions follow its write of a pointer, and are not charged to it.
    """
    _, listing, registers, use = sequences()[number]
    packets = listing + use * used
    writes = [j for j, packet in enumerate(packets) if packet[0].instruction.classes.get("d") == "pointer"]
    work = [_one(isa.AND, d="R2", a="R2", b="R3") for _ in range(3 * (filled and bool(writes)))]
    at = writes[0] + 1 if writes else 0
    return execute(packets[:at] + work + packets[at:], registers)[0] - len(work)
