"""The C62x and C64x as the compiler sees them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from reproduce.compiler.code import Code, Extent, Frame, Line, Packet, Section
from reproduce.compiler.function import Function, Node, Value
from reproduce.compiler.instruction import Instruction
from reproduce.compiler.target import Form, Margin, Options, Resources, Target, Timing, Unit

from ..exposed import ExposedTiming
from . import instructions, issue, legality, syntax
from .frame import finish
from .sides import assign_sides

LATENCY = range(1, 101)


class C6x(Target):
    """Two sides, each with a register file and the units .L, .S, .M and .D; nothing waits for a result."""

    schema: ClassVar[Mapping[str, Any]] = {
        "generation": ("c62x", "c64x"),
        "clock_mhz": range(1, 100_001),
        "issue_width": range(1, 9),
        "registers": range(16, 65),
        **dict.fromkeys(("l_units", "s_units", "m_units", "d_units", "cross_paths"), range(1, 9)),
        **dict.fromkeys(("load_latency", "multiply_latency", "rotate_latency", "branch_latency"), LATENCY),
        "cross_path_stall": (False, True),
        "bank_conflicts": (False, True),
        "banks": (2, 4, 8, 16, 32),
        "bank_bytes": (2, 4, 8),
        "block_bytes": tuple(1 << n for n in range(10, 25)),
    }
    arguments = "A4", "B4", "A6", "B6", "A8", "B8"
    stack_pointer, stack_form, link_register = "B15", "stack", "B3"
    preserved = frozenset(f"{side}{n}" for side in "AB" for n in range(10, 16)) - {"B15"} | {"B3"}
    exposed = True
    reach, reads_per_register = 128, 4
    margins = Margin(0, 0, 2), Margin(0, 3, 6), Margin(4, 0, 4)
    frame_start = 4  # the word at the stack pointer belongs to whatever is called next
    decrement, branch = instructions.DECREMENT, instructions.BRANCH
    rules, idioms = instructions.RULES, instructions.IDIOMS

    def __init__(self, parameters: Mapping[str, Any], style: str) -> None:
        super().__init__(parameters, style)
        self.c64x, self.stalls = parameters["generation"] == "c64x", parameters["cross_path_stall"]
        self.instructions = instructions.C64X if self.c64x else instructions.C62X
        # Predicates late, as loops need them; registers that must be saved last. B15 is the stack pointer.
        numbers = [*range(3, 10), *range(16, parameters["registers"]), 0, 1, 2, *range(10, 16)]
        self.files = {
            "A": tuple(f"A{n}" for n in numbers),
            "B": (*(f"B{n}" for n in numbers if n not in (3, 15)), "B3"),
        }
        predicates = ("A1", "A2", "B0", "B1", "B2", *["A0"] * self.c64x)
        self.forms = {
            "word": Form("A"),
            "stack": Form("B", ("word",)),
            "predicate": Form("A", only=predicates),
        }
        counts = {letter: parameters[f"{letter.lower()}_units"] for letter in "LSMD"}
        counts |= {"X": parameters["cross_paths"], "T": parameters["d_units"]}
        self.resources = {f"{name}{side}": n for name, n in counts.items() for side in (1, 2)}
        self.resources |= {"issue": parameters["issue_width"], "lower memory": 1, "upper memory": 1}
        self.two_memories = parameters["bank_conflicts"] and not self.c64x
        self.units = {
            unit: Unit(
                parameters.get(f"{unit}_latency", 1),
                tuple(
                    (f"{letter}{side}", "issue")
                    for letter in issue.letters(unit, self.c64x)
                    for side in (1, 2)
                ),
            )
            for unit in issue.LETTERS
        } | {"nop": Unit(1, ((),))}

    def cost(self, instruction: Instruction) -> float:
        """Ciphers run out of .S slots first, as only .S shifts; a mask in a register is the better buy."""
        return super().cost(instruction) + {"shift": 0.25, "logic": 0.02}.get(instruction.unit, 0)

    def passes(self, function: Function, options: Options) -> None:
        assign_sides(function, self, self.c64x, options)

    def issues(self, node: Node) -> tuple[Resources, ...]:
        return issue.open_to(node.instruction, self.c64x, *[v.file for v in node.sources + node.results])

    def delay(self, producer: Node, value: Value, consumer: Node | None) -> int:
        if self.stalls and consumer and consumer.results and not (consumer.access or producer.access):
            return self.latency(producer.instruction) + (consumer.results[0].file != value.file)
        return self.latency(producer.instruction)

    def move(self, to: str, source: str) -> Instruction:
        return instructions.MOVE

    def spill(self, file: str, offset: int) -> Instruction:
        return instructions.SPILL

    def reload(self, file: str, offset: int) -> Instruction:
        return instructions.RELOAD

    def frame_bytes(self, frame: Frame) -> int:
        """A multiple of 8. The frame gains the word that the caller left free, and leaves one itself."""
        return (frame.local_bytes - self.frame_start + 4 * len(frame.saved) + 7) // 8 * 8

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        return finish(sections, frame, self, straddle=self.c64x)

    def check(self, code: Code) -> None:
        legality.check(code, self.parameters, self.latency)

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        p = self.parameters

        def crossed(line: Line) -> str:
            return "".join(str(line.operands[name]) for name in legality.crossed(line))

        boundary = next((extent.address for extent in memory if extent.kind == "boundary"), 0)
        banks = p["banks"] * p["bank_conflicts"], p["bank_bytes"], p["block_bytes"]
        return ExposedTiming(code, self.latency, banks, crossed if self.stalls else None, boundary)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """Arguments are set in a call's delay slots; a test takes a cycle before its branch."""
        delay: int = self.parameters["branch_latency"]
        return calls * delay + (taken + untaken) * (1 + delay)

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        return [(("|| " if j else "   ") + syntax.assembly(line), line) for j, line in enumerate(packet)]
