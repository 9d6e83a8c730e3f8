"""RV32IM under the ILP32 calling convention, and the parameters of a small in-order core."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from reproduce.isa.architecture import Architecture, Convention, RegisterClass, Toolchain
from reproduce.isa.code import Code
from reproduce.isa.instruction import Instruction
from reproduce.isa.parameters import CYCLES, LATENCY, SWITCH, Parameter

from . import syntax
from .extensions import EXTENSIONS
from .instructions import BASE, RETURN, SPECIAL_CASES, high, low
from .syntax import ARGUMENTS, SAVED, TEMPORARIES

REGISTERS = 27  # all but zero, sp, gp and tp, and ra, which forms the addresses of a large frame


class RiscVArchitecture(Architecture):
    """RV32IM, with each extension that is switched on. Registers beyond the real ones are named from x32."""

    schema = {
        "registers": Parameter(range(10, 65)),
        **{f"{name}_cycles": LATENCY for name in ("access", "multiply", "multiply_high", "rotate", "crypto")},
        "load_use_stall": Parameter(range(101), "less"),
        **{f"{name}_cycles": Parameter(CYCLES, "less", "timing") for name in ("branch", "jump", "fence")},
        **dict.fromkeys(("jumps_from_decode", "overwrite_stall"), Parameter(SWITCH, None, "timing")),
        "divider": Parameter(("fixed", "early-out"), None, "timing"),
        **dict.fromkeys(EXTENSIONS, Parameter(SWITCH, changes="instructions", default=False)),
    }
    classes = {"word": RegisterClass("x")}
    convention = Convention(ARGUMENTS, "sp", "ra", frozenset(SAVED))
    zero = "zero", "x0"
    aliases, pseudo = syntax.ALIASES, syntax.PSEUDO
    operators = {"%hi": high, "%lo": low}
    read, directive = staticmethod(syntax.read), staticmethod(syntax.directive)

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        extensions = [name for name in EXTENSIONS if parameters[name]]
        added = dict.fromkeys(instruction for name in extensions for instruction in EXTENSIONS[name])
        self.instructions = [*SPECIAL_CASES, *BASE.values(), *added]
        invented = (f"x{32 + n}" for n in range(parameters["registers"] - REGISTERS))
        self.files = {"x": (*ARGUMENTS, *TEMPORARIES, *invented, *SAVED)[: parameters["registers"]]}
        arch = f'.attribute arch, "{"_".join(["rv32im", *extensions])}"'
        caution = "Addresses are absolute, so link statically."
        self.toolchain = Toolchain("ibex", (arch,), caution)

    def readable(self) -> Iterable[Instruction]:
        return *self.instructions, RETURN, *syntax.CALLS, *syntax.TRAPS

    def registers(self, regclass: str) -> Collection[str]:
        return *syntax.NAMES, *self.files["x"]

    def unknown(self, mnemonic: str) -> str:
        return syntax.remedy(mnemonic) or super().unknown(mnemonic)

    def check(self, code: Code, latency: Callable[[Instruction], int]) -> None:
        for line in code.lines:
            if any(line.operands[name] not in values for name, values in line.instruction.immediates.items()):
                raise ValueError(f"the constant of `{line}` is out of a RISC-V instruction's reach")
