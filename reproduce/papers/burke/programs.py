"""Table 1 and Figure 8: the ciphers and the new instructions, read from the compiled programs."""

from reproduce.tracing.routine import size

from ..results import Table
from .sessions import CIPHERS, program, trace

ROUNDS = dict(zip(CIPHERS, (48, 16, 8, 16, 1, 18, 10, 16), strict=True))
EXTENSIONS = "ROL, ROR", "ROLX, RORX", "MULMOD", "SBOX", "SBOXSYNC", "XBOX"


def ciphers() -> Table:
    """Each cipher's sizes. DES ignores a bit of each byte of its key."""
    return [
        {
            "cipher": title,
            "key bits": len(trace(name).sample(0)["key"]) * (7 if name == "3des" else 8),
            "block bits": 8 * trace(name).block_bytes,
            "rounds": ROUNDS[name],
            "traced operations a block": size(trace(name).routines["blocks"].body),
            "bytes of Alpha code": program(name).code_bytes,
        }
        for name, title in CIPHERS.items()
    ]


def extensions() -> Table:
    """Each new instruction, with an example from the optimised kernels."""
    kernels = {title: program(name, "optimised") for name, title in CIPHERS.items()}
    table = []
    for mnemonics in EXTENSIONS:
        lines = ((title, line) for title, kernel in kernels.items() for line in kernel.code.lines)
        uses = [(t, x) for t, x in lines if x.instruction.name.split(".")[0].upper() in mnemonics.split(", ")]
        first, example = uses[0]
        cycles = kernels[first].target.costs.latency(example.instruction)
        about = {"instruction": mnemonics, "example": str(example), "cycles on 4W": cycles}
        table.append(about | {"kernels that have it": ", ".join(dict(uses))})
    return table
