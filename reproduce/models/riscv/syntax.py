"""What GNU as reads beyond the real instructions, and how it and the linker turn that into them."""

import re
import tomllib
from pathlib import Path

from reproduce.isa.code import CODE_AT, Line
from reproduce.isa.expression import HERE, jump
from reproduce.isa.instruction import ANY, Instruction
from reproduce.isa.parser import Parser
from reproduce.isa.tokens import NAME

from .extensions import EXTENSIONS
from .instructions import BRANCH_REACH, high, low

ARGUMENTS, TEMPORARIES, SAVED = (tuple(f"{kind}{k}" for k in range(n)) for kind, n in zip("ats", (8, 7, 12)))
NAMES = "zero", "ra", "sp", "gp", "tp", *TEMPORARIES[:3], *SAVED[:2], *ARGUMENTS, *SAVED[2:], *TEMPORARIES[3:]
ALIASES = {f"x{number}": name for number, name in enumerate(NAMES)} | {"fp": "s0"}
OPPOSITES = {"beq": "bne", "bne": "beq", "blt": "bge", "bge": "blt", "bltu": "bgeu", "bgeu": "bltu"}

# The assembler leaves two instructions for each of these, and the linker shortens them to a JAL.
CALLS = [
    Instruction("call {target}", lambda target: {"ra": HERE + 4, "_": jump(target)}, "jump"),
    Instruction("tail {target}", lambda target: jump(target), "jump"),
]
# No handler is there to take a trap, so these end a run with an error.
TRAPS = [Instruction(name, lambda: jump(HERE & 0), "jump") for name in ("ecall", "ebreak", "unimp")]
FENCE = Instruction("fence", lambda: {}, "fence")


def _load_constant(d: str, n: int) -> str:
    if n not in ANY:
        raise ValueError(f"{n} does not fit in 32 bits")
    return f"lui {d}, {high(n)}" + f"; addi {d}, {d}, {low(n)}" * (low(n) != 0)


PSEUDO = tomllib.loads(Path(__file__).with_name("pseudo.toml").read_text(encoding="utf-8"))
PSEUDO["li {d}, {n}"] = _load_constant


def remedy(mnemonic: str) -> str:
    """Why a mnemonic cannot be used, and what to do about it. Empty if nothing is known of it."""
    if having := [name for name, added in EXTENSIONS.items() if any(i.name == mnemonic for i in added)]:
        return f"{mnemonic} is in an extension that is switched off; give the machine {having[0]}=True"
    if mnemonic.startswith("c."):
        return f"{mnemonic} is a compressed instruction, which is not modelled; write its 32-bit form"
    if mnemonic.startswith("f") and not mnemonic.startswith("fence"):
        return f"{mnemonic} is a floating-point instruction, which these cores lack; use integers instead"
    if mnemonic.startswith(("csr", "rd")):
        return f"{mnemonic} uses a control register, which is not modelled; a run reports its own cycles"
    return ""


def directive(name: str, arguments: list[str], parser: Parser) -> bool:
    """Take note of `.option` and `.attribute`. False for any other directive."""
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


def _out_of_reach(here: int, target: int, parser: Parser) -> bool:
    """Whether GNU as lengthens a branch. To it, each call on the way still has two instructions."""
    distance = target - here
    if abs(distance) >= BRANCH_REACH // 2 and parser.previous:
        first, last = sorted((address - CODE_AT) // 4 for address in (here, target))
        calls = sum(line.instruction in CALLS for line in parser.previous.lines[first:last])
        distance += 4 * calls if distance > 0 else -4 * calls
    return not -BRANCH_REACH <= distance < BRANCH_REACH


def read(text: str, parser: Parser) -> list[Line]:
    """The lines that GNU as and ld make of one instruction."""
    mnemonic, operands = [*text.removesuffix("@plt").split(maxsplit=1), ""][:2]
    mnemonic, here = mnemonic.lower(), parser.symbols["."]
    options = {option.removeprefix("no"): not option.startswith("no") for option in parser.options}
    if mnemonic == "la" and options.get("pic"):
        raise ValueError("a global offset table is not modelled; compile with -fno-pic, or write lla")
    if mnemonic in ("call", "tail") and NAME.fullmatch(operands) and operands not in parser.symbols:
        raise ValueError(f"{operands} is not defined in this text; add its source, as no library is linked")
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
