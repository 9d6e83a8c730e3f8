"""ARMv4 under the ARM procedure call standard, and the parameters of the StrongARM."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from reproduce.errors import InputError
from reproduce.isa import architecture
from reproduce.isa.architecture import Architecture, Convention, RegisterClass, Toolchain
from reproduce.isa.code import Code, Line
from reproduce.isa.instruction import Instruction
from reproduce.isa.parameters import LATENCY, SWITCH, Parameter, powers_of_two
from reproduce.isa.parser import Parser
from reproduce.simulator.timing import cache

from . import syntax
from .instructions import INSTRUCTIONS

CACHES = {"icache": "round-robin", "dcache": "round-robin", "minicache": "lru"}


class ArmArchitecture(Architecture):
    """The real machine has 14 registers to allocate. Any beyond those are named from r16 on."""

    schema = {
        "registers": Parameter(range(6, 33)),
        **dict.fromkeys(("load_latency", "multiply_latency"), LATENCY),
        **dict.fromkeys(("register_shift_cycles", "branch_cycles"), LATENCY),
        "miss_cycles": Parameter(range(10_001), "less", "timing"),
        "line_bytes": Parameter(powers_of_two(2, 8), changes="timing"),
        **{f"{name}_bytes": Parameter(range(4, (1 << 20) + 1, 4), changes="timing") for name in CACHES},
        **{f"{name}_ways": Parameter(range(1, 257), changes="timing") for name in CACHES},
        "sboxes_in_minicache": Parameter(SWITCH, changes="timing"),
    }
    instructions = INSTRUCTIONS
    classes = dict.fromkeys(("word", "carry - 1", "-borrow"), RegisterClass("r"))
    classes |= dict.fromkeys(("flags", "carry", "borrow"), RegisterClass("flags"))
    flags = frozenset({"flags"})
    toolchain = Toolchain(
        "sa1110",
        (".cpu strongarm1110", ".syntax unified", ".arm", architecture.STACK_NOT_EXECUTABLE),
        "Call from ARM code, not Thumb. Addresses are absolute, so link with -no-pie or -static.",
        comment="@|//",
    )
    aliases, pseudo = syntax.ALIASES, syntax.PSEUDO

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        arguments = "r0", "r1", "r2", "r3"
        saved = [*(f"r{n}" for n in (*range(4, 12), *range(16, parameters["registers"] + 2))), "lr"]
        self.files = {"r": (*arguments, "r12", *saved)[: parameters["registers"]], "flags": ("cpsr",)}
        self.convention = Convention(arguments, "sp", "lr", frozenset(saved))

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        for name in CACHES:
            size, ways = parameters[f"{name}_bytes"], parameters[f"{name}_ways"]
            if not cache.fits(size, ways, parameters["line_bytes"]):
                return f"{name}_bytes must be {name}_ways times line_bytes times a power of two"
        return ""

    def check(self, code: Code, latency: Callable[[Instruction], int]) -> None:
        for line in code.lines:
            if any(line.operands[name] not in values for name, values in line.instruction.immediates.items()):
                raise InputError(f"`{line}` is out of an ARM instruction's reach; a frame holds at most 4 KB")

    def readable(self) -> Iterable[Instruction]:
        return syntax.READABLE

    def directive(self, name: str, arguments: list[str], parser: Parser) -> bool:
        return name in (".arch", ".fpu", ".eabi_attribute", ".ltorg", ".pool")

    def read(self, text: str, parser: Parser) -> list[Line]:
        return syntax.read(text, parser)
