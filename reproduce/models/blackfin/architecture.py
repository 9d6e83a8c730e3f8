"""The Blackfin under the calling convention of its C compilers, and its parameters."""

from collections.abc import Callable, Collection, Iterable

from reproduce.isa.architecture import Architecture, Convention, RegisterClass, Toolchain
from reproduce.isa.code import Code, Illegal, Line, Packet, Section
from reproduce.isa.instruction import Instruction
from reproduce.isa.parameters import CYCLES, LATENCY, SWITCH, Parameter
from reproduce.isa.parser import Parser

from . import legality, syntax
from .instructions import DISJOINT, EXTRACT, MULTIPLY, SELECTABLE

_ENERGY = Parameter(range(1, 10_001), None, "timing")


class BlackfinArchitecture(Architecture):
    """Eight data and six pointer registers are allocated. Index registers and accumulators are named."""

    schema = {
        "multi_issue": Parameter(SWITCH, changes="instructions"),
        "bank_conflicts": Parameter(SWITCH, "less", "timing"),
        "hardware_loops": Parameter(range(3), changes="instructions"),
        **dict.fromkeys(("load_latency", "pointer_latency", "pointer_load_latency"), LATENCY),
        **dict.fromkeys(("multiply_latency", "jump_cycles"), LATENCY),
        "mispredict_cycles": Parameter(CYCLES, "less", "timing"),
        "multiplier_stall": Parameter(range(101), "less"),
        **dict.fromkeys(("memory_energy", "multiply_energy", "stall_energy"), _ENERGY),
    }
    instructions = [*SELECTABLE, MULTIPLY, *DISJOINT, EXTRACT]
    files = {"D": tuple(f"R{n}" for n in range(8)), "P": tuple(f"P{n}" for n in range(6)), "CC": ("CC",)}
    flags = frozenset({"CC"})
    classes = {
        "word": RegisterClass("D"),
        "pointer": RegisterClass("P"),
        "flag": RegisterClass("CC"),
        "even": RegisterClass("D", only=("R4",)),
        "odd": RegisterClass("D", only=("R5",)),
    }
    pointer = "pointer"
    convention = Convention(
        arguments=("R0", "R1", "R2"),
        stack_pointer="SP",
        link_register="RETS",
        preserved=frozenset({"R4", "R5", "R6", "R7", "P3", "P4", "P5"}),
        stack_arguments_at=12,
        stack_class="pointer",
    )
    toolchain = Toolchain(
        "blackfin",
        (),
        "L0 to L3 must be 0, as they are in C. Addresses are absolute.",
        (),
        prefix="_",
        comment="#|//",
        widest=3,
        word_bytes=2,
        aligns_in_bytes=True,
    )
    pseudo = syntax.PSEUDO

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        shown = next((line for line in packet if line.origin), packet[0])
        return [(" || ".join(map(str, packet)) + ";" * (shown.instruction.size > 0), shown)]

    def check(self, code: Code, latency: Callable[[Instruction], int]) -> None:
        for packet in code.packets():
            own = [line.instruction.name for line in packet if line.instruction.own]
            if len(packet) > 1 and (fault := legality.fault(text := self.text(packet)[0][0], own)):
                raise Illegal(f"illegal bundle `{text}`: {fault}", packet[0])

    def readable(self) -> Iterable[Instruction]:
        return syntax.readable()

    def registers(self, regclass: str) -> Collection[str]:
        file, _, only = self.classes[regclass]
        return only or (*self.files[file], *("SP", "FP") * (file == "P"))

    def read(self, text: str, parser: Parser) -> list[Line]:
        return parser.lines(syntax.respelled(text))

    def link(self, sections: list[Section]) -> None:
        syntax.close_loops(sections)
