"""Instructions as GNU as has them, printed and read. The text names each one's unit and paths."""

import re

from reproduce.isa.code import Line
from reproduce.isa.parser import Parser

from . import issue, legality

# Most encodings let only the second source cross. These do the same with their sources exchanged.
MIRRORS = {"cmpltu": "cmpgtu", "mpylhu": "mpyhlu"} | {
    name: name for name in ("add", "and", "or", "xor", "cmpeq", "mpyu", "mpyhu")
}
PSEUDO = {f"{mirror} {{b}}, {{a}}, {{d}}": f"{name} {{a}}, {{b}}, {{d}}" for name, mirror in MIRRORS.items()}
PSEUDO |= {
    "add {a}, {n}, {d}": "add {n}, {a}, {d}",
    "sub {a}, {n}, {d}": "add -{n}, {a}, {d}",
    "nop": "nop 1",
}
_UNIT = re.compile(r"\.[LSMD][12](X|T[12])?\b", re.IGNORECASE)


def _unit(resources: tuple[str, ...]) -> str:
    return "." + resources[0] + "".join(r if r[0] == "T" else "X" for r in resources[2:])


def assembly(line: Line) -> str:
    """With its unit, and with operands in the order that the unit's encoding has them."""
    name, operands, syntax = legality.mnemonic(line.instruction), dict(line.operands), line.instruction.syntax
    if not line.resources:
        return syntax
    unit = _unit(line.resources)
    if legality.crossed(line) == ["a"] and "b" in operands and name in MIRRORS and not line.instruction.own:
        operands["a"], operands["b"] = operands["b"], operands["a"]
        syntax, name = syntax.replace(name, MIRRORS[name], 1), MIRRORS[name]
    if name == "add" and unit[1] == "D" and line.instruction.immediates:
        syntax = "add {a}, {n}, {d}"
    return (
        syntax.replace(f"{name} ", f"{name} {unit} ", 1)
        .format(**operands)
        .replace(f"*+{operands.get('p')}(-", f"*-{operands.get('p')}(")
    )


def read(text: str, parser: Parser, c64x: bool) -> list[Line]:
    """The inverse of `assembly`. An access need not name its path to memory."""
    unit = found[0].upper() if (found := _UNIT.search(text)) else ""

    def place(line: Line) -> None:
        instruction = line.instruction
        if instruction.kind != "padding":
            files = [line.operands[name][0] for name in instruction.sources + instruction.results]
            ways = {_unit(way): way for way in issue.open_to(instruction, c64x, *files)}
            if instruction.jumps:  # a predicate may be on either side
                ways = {_unit(way.resources): way.resources for way in issue.ways(instruction, c64x)}
            if not (named := [way for name, way in ways.items() if unit in (name, name.partition("T")[0])]):
                raise ValueError(f"with these operands it needs {' or '.join(ways) or 'other sides'}")
            line.resources = named[0]

    text = re.sub(r"\*\s*-(\w+)\s*(\(.*\))", r"*+\1(-\2)", _UNIT.sub(" ", text, count=1))
    return parser.lines(re.sub(r"\*\s*([AB]\d+)\s*(,|$)", r"*+\1(0)\2", text, flags=re.IGNORECASE), place)
