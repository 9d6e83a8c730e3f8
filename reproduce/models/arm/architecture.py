"""ARMv4 under the ARM procedure call standard, and the parameters of the StrongARM."""

import re
from collections.abc import Iterable
from dataclasses import replace

from reproduce.isa import Architecture, Convention, Line, Parameters, Parser, RegisterClass, defined_in
from reproduce.isa.expression import jump
from reproduce.isa.instruction import Instruction, Where
from reproduce.simulator.timing import cache
from reproduce.tracing import MASK

from . import frame, instructions
from .instructions import BNE, CONSTANT, Z, encodable

CACHES = {"icache": "round-robin", "dcache": "round-robin", "minicache": "lru"}
ORDER = [*(f"r{n}" for n in (*range(13), *range(16, 34))), "lr", "pc"]  # of the registers in a list
_MULTIPLE = re.compile(r"(?:(push|stm(?:db|fd) sp ?! ?,)|pop|ldm(?:ia|fd)? sp ?! ?,) ?\{(.*)\}")


class ArmArchitecture(Architecture, beside=__file__):
    """The real machine has 14 registers to allocate. Any beyond those are named from r16 on."""

    instructions = instructions.INSTRUCTIONS
    classes = dict.fromkeys(("word", "carry - 1", "-borrow"), RegisterClass("r"))
    classes |= dict.fromkeys(("flags", "carry", "borrow"), RegisterClass("flags"))
    flags = frozenset({"flags"})
    pseudo = {"ldr {d}, ={n}": lambda d, n: f"mov {d}, #{n}" if encodable(n & MASK) else f"mvn {d}, #{~n}"}
    limits = "; a frame holds at most 4 KB"

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        arguments = "r0", "r1", "r2", "r3"
        saved = [*(f"r{n}" for n in (*range(4, 12), *range(16, parameters["registers"] + 2))), "lr"]
        self.files = {"r": (*arguments, "r12", *saved)[: parameters["registers"]], "flags": ("cpsr",)}
        self.convention = Convention(arguments, "sp", "lr", frozenset(saved))

    @classmethod
    def fault(cls, parameters: Parameters) -> str:
        for name in CACHES:
            size, ways = parameters[f"{name}_bytes"], parameters[f"{name}_ways"]
            if not cache.fits(size, ways, parameters["line_bytes"]):
                return f"{name}_bytes must be {name}_ways times line_bytes times a power of two"
        return ""

    def readable(self) -> Iterable[Instruction]:
        yield from (i for i in defined_in(instructions, frame) if i is not CONSTANT)
        literal = Where(lambda n: not encodable(n & MASK) and not encodable(~n & MASK))
        yield replace(CONSTANT, immediates={"n": literal})
        yield replace(BNE, syntax="beq {target}", meaning=lambda a, target: jump(target, a & Z))

    def read(self, text: str, parser: Parser) -> list[Line]:
        """Parse an instruction. A push or a pop gets a definition of its own for its list of registers."""
        if not (found := _MULTIPLE.fullmatch(" ".join(text.lower().split()))):
            return parser.lines(text)
        allowed = [name for name in ORDER if name in parser.names or name == "pc" and not found[1]]
        names = set[str]()
        for part in found[2].split(","):
            ends = [parser.word(name.strip()) for name in part.split("-")]
            if not set(ends).issubset(allowed):
                raise ValueError(f"`{part.strip()}` cannot stand in this list of registers")
            names.update(ends, allowed[allowed.index(ends[0]) : allowed.index(ends[-1])])
        return [Line((frame.push if found[1] else frame.pop)(tuple(sorted(names, key=ORDER.index))))]
