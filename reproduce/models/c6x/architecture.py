"""The C62x and C64x under TI's calling convention, and their parameters."""

import re
from collections.abc import Collection, Iterable

from reproduce.isa import Code, Instruction, Line, Packet, Parameters, Parser, Section
from reproduce.isa.architecture import Architecture, Convention, Latency, RegisterClass, Toolchain, defined_in

from . import frame, instructions, issue, legality

# Most encodings let only the second source cross. These do the same with their sources exchanged.
MIRRORS = {name: name for name in ("add", "and", "or", "xor", "cmpeq", "mpyu", "mpyhu")}
MIRRORS |= {"cmpltu": "cmpgtu", "mpylhu": "mpyhlu"}
_UNIT = re.compile(r"\.[LSMD][12](X|T[12])?\b", re.IGNORECASE)


def _unit(resources: tuple[str, ...]) -> str:
    return "." + resources[0] + "".join(r if r[0] == "T" else "X" for r in resources[2:])


def _assembly(line: Line) -> str:
    """A line's text with its unit, and with operands in the order that the unit's encoding has them."""
    name, operands, syntax = legality.mnemonic(line.instruction), dict(line.operands), line.instruction.syntax
    if not line.resources:
        return syntax
    unit = _unit(line.resources)
    if legality.crossed(line) == ["a"] and "b" in operands and name in MIRRORS and not line.instruction.own:
        operands["a"], operands["b"] = operands["b"], operands["a"]
        syntax, name = syntax.replace(name, MIRRORS[name], 1), MIRRORS[name]
    if name == "add" and unit[1] == "D" and line.instruction.immediates:
        syntax = "add {a}, {n}, {d}"
    text = syntax.replace(f"{name} ", f"{name} {unit} ", 1).format(**operands)
    return text.replace(f"*+{operands.get('p')}(-", f"*-{operands.get('p')}(")


class C6xArchitecture(Architecture, beside=__file__):
    """The C6x: two sides, each with a register file and the units .L, .S, .M and .D, and no interlocks."""

    toolchain: Toolchain
    convention = Convention(
        arguments=("A4", "B4", "A6", "B6", "A8", "B8"),
        stack_pointer="B15",
        link_register="B3",
        preserved=frozenset(f"{side}{n}" for side in "AB" for n in range(10, 16)) - {"B15"} | {"B3"},
        frame_start=4,
        stack_class="stack",
    )
    exposed = True
    pseudo = {f"{mirror} {{b}}, {{a}}, {{d}}": f"{x} {{a}}, {{b}}, {{d}}" for x, mirror in MIRRORS.items()}

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.c64x = c64x = parameters["generation"] == "c64x"
        self.instructions = instructions.C64X if c64x else instructions.C62X
        # Predicates late, as loops need them; registers that must be saved last. B15 is the stack pointer.
        numbers = [*range(3, 10), *range(16, parameters["registers"]), 0, 1, 2, *range(10, 16)]
        self.files = {"A": tuple(f"A{n}" for n in numbers)}
        self.files["B"] = *(f"B{n}" for n in numbers if n not in (3, 15)), "B3"
        predicates = ("A1", "A2", "B0", "B1", "B2", *["A0"] * c64x)
        self.classes = {"word": RegisterClass("A"), "stack": RegisterClass("B", ("word",))}
        self.classes["predicate"] = RegisterClass("A", only=predicates)
        machine, arch = "c64x" if c64x else "c6201", f".arch {parameters['generation']}"
        self.toolchain = self.toolchain._replace(machine=machine, directives=[arch])

    def check(self, code: Code, latency: Latency) -> None:
        legality.check(code, self.parameters, latency)

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        return [(("|| " if j else "   ") + _assembly(line), line) for j, line in enumerate(packet)]

    def readable(self) -> Iterable[Instruction]:
        others = (i for i in defined_in(instructions) if i not in instructions.C64X)
        return *self.instructions, *others, *map(instructions.nop, range(1, 10))

    def registers(self, regclass: str) -> Collection[str]:
        special = {"stack": ("B14", "B15"), "predicate": self.classes["predicate"].only}
        return special.get(regclass) or (*self.files["A"], *self.files["B"], "B15")

    def read(self, text: str, parser: Parser) -> list[Line]:
        """Parse an instruction with its unit. A load or store need not name its path to memory."""
        unit = found[0].upper() if (found := _UNIT.search(text)) else ""

        def place(line: Line) -> None:
            if (instruction := line.instruction).kind == "padding":
                return
            files = [line.operands[name][0] for name in instruction.sources + instruction.results]
            ways = {_unit(way): way for way in issue.open_to(instruction, self.c64x, *files)}
            if instruction.jumps:  # a predicate may be on either side
                ways = {_unit(way.resources): way.resources for way in issue.ways(instruction, self.c64x)}
            if not (named := [way for name, way in ways.items() if unit in (name, name.partition("T")[0])]):
                raise ValueError(f"with these operands it needs {' or '.join(ways) or 'other sides'}")
            line.resources = named[0]

        return parser.lines(_UNIT.sub(" ", text, count=1), place)

    def link(self, sections: list[Section]) -> None:
        if not self.c64x:
            frame.pad(sections)
