"""The C62x and C64x under TI's calling convention, and their parameters."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from reproduce.isa.architecture import Architecture, Convention, RegisterClass, Toolchain, defined_in
from reproduce.isa.code import Code, Line, Packet, Section
from reproduce.isa.instruction import Instruction
from reproduce.isa.parameters import LATENCY, SWITCH, Parameter, powers_of_two
from reproduce.isa.parser import Parser

from . import frame, instructions, legality, syntax

_UNITS = "l_units", "s_units", "m_units", "d_units", "cross_paths"
_LATENCIES = "load_latency", "multiply_latency", "rotate_latency", "branch_latency"


class C6xArchitecture(Architecture):
    """Two sides, each with a register file and the units .L, .S, .M and .D. Nothing waits for a result."""

    schema = {
        "generation": Parameter(("c62x", "c64x"), None, "instructions"),
        "clock_mhz": Parameter(range(1, 100_001), None, "timing"),
        "issue_width": Parameter(range(1, 9)),
        "registers": Parameter(range(16, 65)),
        **dict.fromkeys(_UNITS, Parameter(range(1, 9))),
        **dict.fromkeys(_LATENCIES, LATENCY),
        "cross_path_stall": Parameter(SWITCH, "less"),
        "bank_conflicts": Parameter(SWITCH, "less"),
        "banks": Parameter(powers_of_two(1, 5)),
        "bank_bytes": Parameter(powers_of_two(1, 3)),
        "block_bytes": Parameter(powers_of_two(10, 24), changes="timing"),
    }
    convention = Convention(
        arguments=("A4", "B4", "A6", "B6", "A8", "B8"),
        stack_pointer="B15",
        link_register="B3",
        preserved=frozenset(f"{side}{n}" for side in "AB" for n in range(10, 16)) - {"B15"} | {"B3"},
        frame_start=4,
        stack_class="stack",
    )
    exposed = True
    pseudo = syntax.PSEUDO

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        self.c64x = c64x = parameters["generation"] == "c64x"
        self.instructions = instructions.C64X if c64x else instructions.C62X
        # Predicates late, as loops need them; registers that must be saved last. B15 is the stack pointer.
        numbers = [*range(3, 10), *range(16, parameters["registers"]), 0, 1, 2, *range(10, 16)]
        self.files = {
            "A": tuple(f"A{n}" for n in numbers),
            "B": (*(f"B{n}" for n in numbers if n not in (3, 15)), "B3"),
        }
        predicates = ("A1", "A2", "B0", "B1", "B2", *["A0"] * c64x)
        self.classes = {
            "word": RegisterClass("A"),
            "stack": RegisterClass("B", ("word",)),
            "predicate": RegisterClass("A", only=predicates),
        }
        self.toolchain = Toolchain(
            "c64x" if c64x else "c6201",
            (f".arch {parameters['generation']}",),
            "Call with interrupts off: registers are in use while new values are on their way to them.",
            at_most=("issue_width", "registers", *_UNITS),
            exactly=_LATENCIES,
            remark="; {}",
            comment=r";|^\*",
            separator="@",
            widest=8,
        )

    def check(self, code: Code, latency: Callable[[Instruction], int]) -> None:
        legality.check(code, self.parameters, latency)

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        return [(("|| " if j else "   ") + syntax.assembly(line), line) for j, line in enumerate(packet)]

    def readable(self) -> Iterable[Instruction]:
        others = (i for i in defined_in(instructions) if i not in instructions.C64X)
        return *self.instructions, *others, *map(instructions.nop, range(1, 10))

    def registers(self, regclass: str) -> Collection[str]:
        special = {"stack": ("B14", "B15"), "predicate": self.classes["predicate"].only}
        return special.get(regclass) or (*self.files["A"], *self.files["B"], "B15")

    def read(self, text: str, parser: Parser) -> list[Line]:
        return syntax.read(text, parser, self.c64x)

    def link(self, sections: list[Section]) -> None:
        if not self.c64x:
            frame.pad(sections)
