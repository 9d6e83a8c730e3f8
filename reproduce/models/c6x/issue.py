"""The ways to issue an instruction: on which unit, with each operand on which side."""

from functools import cache
from typing import NamedTuple

from reproduce.isa import Instruction

SIDES = "AB"
# The letters of the units that can run each class. `signed` is what the C64x's .D did not learn.
LETTERS = {"alu": "LSD", "logic": "LS", "signed": "LS", "shift": "S", "compare": "L", "address": "D"}
LETTERS |= {"multiply": "M", "rotate": "M", "load": "D", "store": "D", "branch": "S"}


class Way(NamedTuple):
    """The resources taken, the unit first, and the side that each operand must be on."""

    resources: tuple[str, ...]
    sides: dict[str, int]
    crossed: str = ""


def letters(unit: str, c64x: bool) -> str:
    """The units, on either side, for a class of instructions."""
    return "LSD" if c64x and unit == "logic" else LETTERS[unit]


def _crossable(instruction: Instruction, letter: str, c64x: bool) -> str:
    crosses: str = getattr(instruction, "crosses", "".join(instruction.sources[:3]))  # a user's: any source
    name = "" if instruction.own else instruction.name
    if letter == "D" and not c64x:
        return ""
    if name == "sub" and len(crosses) == 2 and letter not in ("LS" if c64x else "L"):
        return "b"
    return crosses


@cache
def ways(instruction: Instruction, c64x: bool) -> list[Way]:
    """All the ways to issue an instruction, those without a cross path first."""
    found = []
    on_stack = instruction.classes.get("p") == "stack"  # a copy of B15 would not take the long offset
    for side in (1,) if on_stack else (0, 1):
        own = dict.fromkeys((*instruction.sources, *instruction.results), side)
        for letter in letters(instruction.unit, c64x):
            unit = f"{letter}{side + 1}"
            if instruction.width:  # the data may be on either side, and takes that side's path to memory
                data, paths = "d" if instruction.loads else "a", (side, 1 - side)
                found += [Way((unit, "issue", f"T{path + 1}"), own | {data: path}) for path in paths]
            elif instruction.jumps:  # a predicate may be on either side; a jump to a register needs .S2
                found += [Way((unit, "issue"), own)] if instruction.sources or side else []
            else:
                found.append(Way((unit, "issue"), own))
                for name in _crossable(instruction, letter, c64x):
                    found.append(Way((unit, "issue", f"X{side + 1}"), own | {name: 1 - side}, name))
    return sorted(found, key=lambda way: bool(way.crossed))


@cache
def open_to(instruction: Instruction, c64x: bool, *files: str) -> tuple[tuple[str, ...], ...]:
    """The resources of each way that suits these files of its sources and results."""
    sides = set(zip((*instruction.sources, *instruction.results), map(SIDES.index, files), strict=True))
    return tuple(way.resources for way in ways(instruction, c64x) if sides.issuperset(way.sides.items()))
