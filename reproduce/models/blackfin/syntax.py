"""What GNU as reads for the Blackfin besides the instructions as they are printed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from reproduce.isa.architecture import defined_in
from reproduce.isa.code import Illegal, Line, Section
from reproduce.isa.instruction import Instruction

from . import instructions
from .instructions import ADDRESS_HALVES, HARDWARE_LOOPS, HIGH_HALF, LOW_HALF, PUSH

PSEUDO: dict[str, str | Callable[..., str]] = {
    "{d} = {n}": "{d} = {n} (X)",
    "JUMP {target}": "JUMP.L {target}",
    "JUMP.S {target}": "JUMP.L {target}",
}
_RESPELLINGS = (
    (r"\b([RP]\d)\.", r"\1 ."),  # a part of a register is a token of its own
    (r"(?<!B)\[\s*(P\d|SP|FP)\s*\]", r"[\1 + 0]"),
    (r"\[\s*(\w+)\s*-(?!-)", r"[\1 + -"),
)


def readable() -> Iterator[Instruction]:
    """Every real instruction. A constant of 32 bits is none, but two."""
    halves = [replace(half, immediates={"n": range(1 << 16)}) for half in (LOW_HALF, HIGH_HALF)]
    yield from (i for i in defined_in(instructions) if i.size < 8 and i not in (LOW_HALF, HIGH_HALF))
    yield from halves
    yield from (replace(i, classes={"a": "pointer"}) for i in (*halves, *ADDRESS_HALVES, PUSH))
    for storing, direction in product((False, True), (1, -1)):
        yield from instructions.displaced(storing, 4, "pointer")
        yield from (instructions.stepping(storing, width, direction) for width in (1, 2, 4))
    for index in "I0", "I1", "I2", "I3":
        yield instructions.set_index(index)
        yield from (instructions.streaming(s, index, way) for s, way in product((False, True), (1, 0, -1)))


def respelled(text: str) -> str:
    """The text as the instructions' syntax has it."""
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def close_loops(sections: list[Section]) -> None:
    """Put each hardware loop's end, which is no instruction and has no text, after its last instruction."""
    lines = [line for section in sections for packet in section.packets for line in packet]
    places = {section.label: j for j, section in enumerate(sections)}
    for setup, end in reversed(HARDWARE_LOOPS):  # where two loops end together, the inner one's end is first
        for line in (line for line in lines if line.instruction is setup):
            later = sections[places.get(line.operands["last"], len(sections)) :]
            if not (packets := next((section.packets for section in later if section.packets), None)):
                raise Illegal("a loop must end at the label of an instruction", line)
            closing = Line(end, {"target": line.operands["first"]})
            if not any(packet[0].instruction is end for packet in packets[1:3]):
                packets.insert(1, [closing])
