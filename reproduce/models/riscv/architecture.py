"""RV32IM under the ILP32 calling convention, and the parameters of a small in-order core."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from reproduce.isa import ANY, Architecture, Convention, Instruction, Parser, RegisterClass, Toolchain
from reproduce.isa.code import CODE_AT, Line
from reproduce.isa.tokens import NAME

from .extensions import EXTENSIONS
from .instructions import BASE, BRANCH_REACH, CALLS, FENCE, RETURN, SPECIAL_CASES, TRAPS, high, low

REGISTERS = 27  # all but zero, sp, gp and tp, and ra, which forms the addresses of a large frame
ARGUMENTS, TEMPORARIES, SAVED = (tuple(f"{kind}{k}" for k in range(n)) for kind, n in zip("ats", (8, 7, 12)))
OPPOSITES = {"beq": "bne", "bne": "beq", "blt": "bge", "bge": "blt", "bltu": "bgeu", "bgeu": "bltu"}


def _load_constant(d: str, n: int) -> str:
    if n not in ANY:
        raise ValueError(f"{n} does not fit in 32 bits")
    return f"lui {d}, {high(n)}" + f"; addi {d}, {d}, {low(n)}" * (low(n) != 0)


def _out_of_reach(here: int, target: int, parser: Parser) -> bool:
    """Whether GNU as lengthens a branch. To it, each call on the way still has two instructions."""
    distance = target - here
    if abs(distance) >= BRANCH_REACH // 2 and parser.previous:
        first, last = sorted((address - CODE_AT) // 4 for address in (here, target))
        calls = sum(line.instruction in CALLS for line in parser.previous.lines[first:last])
        distance += 4 * calls if distance > 0 else -4 * calls
    return not -BRANCH_REACH <= distance < BRANCH_REACH


class RiscVArchitecture(Architecture, beside=__file__):
    """RV32IM, with each extension that is switched on. Registers beyond the real ones are named from x32."""

    classes = {"word": RegisterClass("x")}
    toolchain: Toolchain
    convention = Convention(ARGUMENTS, "sp", "ra", frozenset(SAVED))
    zero = "zero", "x0"
    pseudo = {"li {d}, {n}": _load_constant}
    operators = {"%hi": high, "%lo": low}

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        extensions = [name for name in EXTENSIONS if parameters[name]]
        added = dict.fromkeys(instruction for name in extensions for instruction in EXTENSIONS[name])
        self.instructions = [*SPECIAL_CASES, *BASE.values(), *added]
        invented = (f"x{32 + n}" for n in range(parameters["registers"] - REGISTERS))
        self.files = {"x": (*ARGUMENTS, *TEMPORARIES, *invented, *SAVED)[: parameters["registers"]]}
        arch = f'.attribute arch, "{"_".join(["rv32im", *extensions])}"'
        self.toolchain = self.toolchain._replace(directives=[arch])

    def readable(self) -> Iterable[Instruction]:
        return *self.instructions, RETURN, *CALLS, *TRAPS

    def registers(self, regclass: str) -> Collection[str]:
        return *self.toolchain.aliases.values(), *self.files["x"]

    def unknown(self, mnemonic: str) -> str:
        if having := [name for name, added in EXTENSIONS.items() if any(i.name == mnemonic for i in added)]:
            return f"{mnemonic} is in an extension that is switched off; give the machine {having[0]}=True"
        return super().unknown(mnemonic)

    def directive(self, name: str, arguments: list[str], parser: Parser) -> bool:
        match name, *arguments:
            case (".attribute", "arch" | "5", isa) if not re.match(r'"rv32[^c_]*(_[^c][^_]*)*"', isa):
                raise ValueError("this asks for 64-bit or compressed code; compile with -march=rv32im")
            case (".option", "rvc"):
                raise ValueError("compressed instructions are not modelled; remove this line")
            case (".option", "pop") if "push" in parser.options:
                del parser.options[-parser.options[::-1].index("push") - 1 :]
            case (".option", option, *_):
                parser.options.append(option)
        return name in (".attribute", ".option")

    def read(self, text: str, parser: Parser) -> list[Line]:
        """The lines that GNU as and ld make of one instruction."""
        mnemonic, operands = [*text.removesuffix("@plt").split(maxsplit=1), ""][:2]
        mnemonic, here = mnemonic.lower(), parser.symbols["."]
        options = {option.removeprefix("no"): not option.startswith("no") for option in parser.options}
        if mnemonic == "la" and options.get("pic"):
            raise ValueError("a global offset table is not modelled; compile with -fno-pic, or write lla")
        if mnemonic in ("call", "tail") and NAME.fullmatch(operands) and operands not in parser.symbols:
            advice = "add its source, as no library is linked"
            raise ValueError(f"{operands} is not defined in this text; {advice}")
        if mnemonic in ("call", "tail") and not options.get("relax", True):
            via, link = ("ra", "ra") if mnemonic == "call" else ("t1", "zero")
            upper = parser.lines(f"auipc {via}, %hi({operands} - .)")
            return upper + parser.lines(f"jalr {link}, %lo({operands} - .)({via})")
        if mnemonic in ("fence", "fence.tso") and re.fullmatch(r"([iorw]+\s*,\s*[iorw]+)?", operands):
            return [Line(FENCE)]
        # %pcrel_lo names the AUIPC that has the address, so that address is kept under the AUIPC's own.
        if found := re.search(r"%pcrel_hi\((.*)\)", operands):
            parser.symbols[f".pcrel{here}"] = parser.value(f"{found[1]} - .")
            operands = operands.replace(found[0], f"%hi(.pcrel{here})")
        operands = re.sub(r"%pcrel_lo\((.*?)\)", lambda at: f"%lo(.pcrel{parser.value(at[1])})", operands)
        lines = parser.lines(f"{mnemonic} {operands}")
        if opposite := OPPOSITES.get(lines[0].instruction.name):
            a, b, target = (lines[0].operands[name] for name in ("a", "b", "target"))
            if _out_of_reach(here, parser.value(target), parser):
                return parser.lines(f"{opposite} {a}, {b}, . + 8") + parser.lines(f"j {target}")
        return lines
