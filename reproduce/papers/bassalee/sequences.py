"""The paper's six assembly sequences, as `sequences.toml` lists them, run on the model."""

import re
import tomllib
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from reproduce.isa.assembler import assemble
from reproduce.isa.expression import TABLES_AT, address, load, register
from reproduce.isa.instruction import ANY, define
from reproduce.models import machine
from reproduce.simulator.computer import AddressSpace, Computer
from reproduce.simulator.microcode import Executable

# Word j of the table is 1000 + j. The parameter of sequence 3 asks for six bits from bit 22.
DATA = f".data\n.long {', '.join(str(1000 + j) for j in range(16))}\nparameters: .long 0x1606\n.text\n"

# Sequence 3 needs three instructions that our compiler never writes.
I2 = register("I2")
_HALF, _LOAD = partial(define, unit="plain", n=ANY), partial(define, unit="index load", size=2)
FURTHER = (
    _HALF("I2.H = tables+{n}", lambda n: {"I2": I2 & 0xFFFF | address(n) & 0xFFFF0000}),
    _HALF("I2.L = tables+{n}", lambda n: {"I2": I2 & 0xFFFF0000 | address(n) & 0xFFFF}),
    _LOAD("{a}.L = W[I2++]", lambda a: {"a": a & 0xFFFF0000 | load(I2, 16), "I2": I2 + 2}),
)


class Sequence(NamedTuple):
    """A listing, the registers that it starts from, and what must follow for its addresses to be used."""

    purpose: str
    listing: str
    registers: dict[str, int]
    use: str


def _sequence(entry: dict[str, Any]) -> Sequence:
    pointers = {name: TABLES_AT + offset for name, offset in entry.get("pointers", {}).items()}
    return Sequence(entry["purpose"], entry["listing"], entry["registers"] | pointers, entry.get("use", ""))


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
SEQUENCES = {int(number): _sequence(entry) for number, entry in _ENTRIES.items()}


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
    spent = sum(computer.causes().values()) - costs.parameters["jump_cycles"]
    size = sum(line.instruction.size for line in code.lines[:-1])
    return Outcome(spent, size, {name: computer[name] for name in costs.isa.files["D"]})


def cycles(number: int, *, used: bool = False, filled: bool = False) -> int:
    """The cycles of a sequence as listed or, if `used`, with its loads.

    If `filled`, three unrelated instructions follow its first write of a pointer, and are not charged to it.
    """
    _, listing, registers, use = SEQUENCES[number]
    work = " R2 = R2 & R3;" * 3 * filled
    text, waits = re.subn(r"\bP\d = .*?;", lambda write: write[0] + work, listing + use * used, count=1)
    return execute(text, registers).cycles - 3 * filled * waits
