"""What GNU as reads for the ARM besides the instructions as they are printed."""

import re
from collections.abc import Callable
from dataclasses import replace

from reproduce.isa.architecture import defined_in
from reproduce.isa.code import Line
from reproduce.isa.expression import jump
from reproduce.isa.instruction import Where
from reproduce.isa.parser import Parser
from reproduce.tracing.operations import MASK

from . import frame, instructions
from .instructions import BNE, CONSTANT, OPERATIONS, SHIFTS, Z, encodable

ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12", "r13": "sp", "r14": "lr", "r15": "pc"}
ORDER = [*(f"r{n}" for n in (*range(13), *range(16, 34))), "lr", "pc"]  # of the registers in a list
READABLE = [
    *(i for i in defined_in(instructions, frame) if i is not CONSTANT),
    replace(
        CONSTANT, immediates={"n": Where(lambda n: not encodable(n & MASK) and not encodable(~n & MASK))}
    ),
    replace(BNE, syntax="beq {target}", meaning=lambda a, target: jump(target, a & Z)),
]
PSEUDO: dict[str, str | Callable[..., str]] = {
    "nop": "mov r0, r0",
    "bx lr": "mov pc, lr",
    "ldr {d}, ={n}": lambda d, n: f"mov {d}, #{n}" if encodable(n & MASK) else f"mvn {d}, #{~n}",
    "ldr {d}, {n}": "ldr {d}, [pc, #{n} - . - 8]",
    "mov {d}, #{n}": "mvn {d}, #~{n}",
    "add {d}, {a}, #{n}": "sub {d}, {a}, #-{n}",
    "sub {d}, {a}, #{n}": "add {d}, {a}, #-{n}",
    "and {d}, {a}, #{n}": "bic {d}, {a}, #~{n}",
}
for last in "{b}", "#{n}":
    PSEUDO |= {f"{name} {{d}}, {last}": f"{name} {{d}}, {{d}}, {last}" for name in (*OPERATIONS, "subs")}
    PSEUDO |= {f"{name} {{d}}, {{a}}, {last}": f"mov {{d}}, {{a}}, {name} {last}" for name in SHIFTS}
_MULTIPLE = re.compile(r"(?:(push|stm(?:db|fd) sp ?! ?,)|pop|ldm(?:ia|fd)? sp ?! ?,) ?\{(.*)\}")


def read(text: str, parser: Parser) -> list[Line]:
    """A push or a pop, whose list makes it an instruction of its own, or any other instruction."""
    if not (found := _MULTIPLE.fullmatch(" ".join(text.lower().split()))):
        return parser.lines(re.sub(r"\[\s*(\w+)\s*\]$", r"[\1, #0]", text))
    names = set[str]()
    for part in found[2].split(","):
        ends = [parser.word(name.strip()) for name in part.split("-")]
        if not all(
            name in ORDER and (name in parser.names or name == "pc" and not found[1]) for name in ends
        ):
            raise ValueError(f"`{part.strip()}` cannot stand in this list of registers")
        names.update(ends, ORDER[ORDER.index(ends[0]) : ORDER.index(ends[-1])])
    listed = tuple(name for name in ORDER if name in names and (name in parser.names or name == "pc"))
    return [Line(frame.push(listed) if found[1] else frame.pop(listed))]
