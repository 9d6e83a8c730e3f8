"""Finished code: instructions with real registers, in packets, at addresses."""

import linecache
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from reproduce.dataflow.arrays import ints, numbered, padded
from reproduce.tracing import Op

from .instruction import Instruction

CODE_AT = 0x10000


def inert(text: str) -> str:
    """Text for a comment: printable ASCII on one line, which neither ends it nor joins the next line."""
    text = re.sub(r"[^ -~]|\\", "?", text)
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?\?)(?=/)", " ", text)  # C reads ??/ as a backslash


@dataclass(eq=False, slots=True)
class Line:
    """An instruction whose operands are register names, constants, and a label named `target`."""

    instruction: Instruction
    operands: dict[str, Any] = field(default_factory=dict)
    origin: Op | None = None  # the traced operation that it serves
    resources: tuple[str, ...] = ()  # what the scheduler gave it, its unit first
    address: int = 0

    @property
    def reads(self) -> list[str]:
        """The registers read, operands first."""
        return [*map(self.operands.__getitem__, self.instruction.sources), *self.instruction.named_reads]

    @property
    def writes(self) -> list[str]:
        """The registers written, in the order of the meaning."""
        return [*map(self.operands.get, self.instruction.written, self.instruction.written)]

    @property
    def comment(self) -> str:
        """The line of the cipher that it serves, if any."""
        if not (source := self.origin and self.origin.source):
            return ""
        text = linecache.getline(source.file, source.line).strip()
        return inert(f"{source}  {text[:77] + '...' if len(text) > 80 else text}".rstrip())

    def __str__(self) -> str:
        return self.instruction.syntax.format(**self.operands)


Packet = list[Line]


class Illegal(ValueError):
    """Code breaks a rule of its machine at this line."""

    def __init__(self, fault: str, line: Line) -> None:
        super().__init__(fault)
        self.line = line


@dataclass(eq=False)
class Section:
    """A basic block under its label. As scheduled, it has a packet for each cycle, empty ones too."""

    label: str
    packets: list[Packet]
    weight: float = 1


class Frame(NamedTuple):
    """What a function needs of the stack: bytes at the stack pointer, and registers to preserve."""

    local_bytes: int
    saved: tuple[str, ...]


class Extent(NamedTuple):
    """A piece of data memory. Its kind is `table`, `stack`, or `boundary`: where a second memory starts."""

    kind: str
    address: int
    size: int
    width: int = 4


class Columns(NamedTuple):
    """The lines as arrays for the timing models. Rows of registers are padded with -1."""

    numbers: dict[str, int]  # of the registers
    reads: Any
    writes: Any
    address: Any
    kind: Any  # lines of one kind have the same instruction and write the same registers
    examples: list[Line]  # one of each kind


class Code:
    """The routines of one program, laid out one after another, each on a 32-byte boundary.

    `lines` is the order of execution, which within a packet puts stores last: a load beside a store
    sees the old data. The executor and the timing models name a line by its index there.
    """

    def __init__(self, routines: dict[str, list[Section]]) -> None:
        self.routines = routines
        self.lines: list[Line] = []
        self.opens: list[bool] = []  # whether each line is the first of its packet
        self.labels: dict[str, int] = {}  # routines' names and sections' labels -> line
        self.addresses: dict[str, int] = {}  # of the same names
        self.entries: dict[int, int] = {}  # each address that a jump may go to -> line
        self.sizes: dict[str, int] = {}
        self.end = CODE_AT
        for name, sections in routines.items():
            self.end = start = self.end + -self.end % 32
            self.labels[name], self.addresses[name] = len(self.lines), start
            for section in sections:
                self.labels[section.label], self.addresses[section.label] = len(self.lines), self.end
                for packet in section.packets:
                    for line in packet:
                        if line is packet[0] and line.instruction.size:
                            self.entries[self.end] = len(self.lines)
                        line.address = self.end
                        self.end += line.instruction.size
                    self.lines += sorted(packet, key=lambda line: line.instruction.stores)
                    self.opens += [index == 0 for index in range(len(packet))]
            self.sizes[name] = self.end - start

    @cached_property
    def columns(self) -> Columns:
        """The lines as arrays, made once because the same code may be timed on many machines."""
        lines, numbers = self.lines, defaultdict[str, int](count().__next__)
        reads = [[*map(numbers.__getitem__, line.reads)] for line in lines]
        writes = [[*map(numbers.__getitem__, line.writes)] for line in lines]
        kind = numbered((line.instruction, *own) for line, own in zip(lines, writes, strict=True))
        examples = [*dict(zip(kind.tolist(), lines, strict=True)).values()]
        address = ints([line.address for line in lines])
        return Columns(dict(numbers), padded(reads, 3), padded(writes), address, kind, examples)

    def packets(self) -> Iterator[Packet]:
        """Every packet, in the order of addresses."""
        return (p for sections in self.routines.values() for section in sections for p in section.packets)
