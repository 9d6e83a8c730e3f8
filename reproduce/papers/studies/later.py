"""Do Burke's instructions help algorithms that were designed after them?

The conventions are those of his Figure 10 in `papers.burke`: 4 KB, CBC where there are modes, warm
caches, no key set-up, and one binary for each style, timed on every machine. A MAC or an authenticated
cipher is timed with all its work on the key, and the NTT on one polynomial of 512 bytes.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from reproduce.compiler import Run
from reproduce.models import machine
from reproduce.tools import loading

from ..burke.sessions import SESSION_BYTES, TABLE_2
from ..results import Table
from ..running import checked

# These are measured only on whole messages: a run calls several routines, or a block's graph is large.
WHOLE_MESSAGES = (
    "sha512", "sha3-256", "shake128", "ascon-hash256", "ascon-aead128", "poly1305", "chacha20-poly1305",
    "aes-gcm", "ml-kem-ntt",
)  # fmt: skip
CIPHERS = "chacha20", "sha256", "sm4", "camellia", "speck", *WHOLE_MESSAGES
BARS = ("original", "4w"), ("rotates", "4w"), *(("optimised", name) for name in TABLE_2)  # style, machine


def _extensions(run: Run) -> str:
    """The instructions that a plain Alpha lacks, with their shares of all that ran."""
    plain = {instruction.name for instruction in run.program.machine.target("original").instructions}
    new = {instruction.name for instruction in run.program.target.instructions} - plain
    counts = Counter[str]()
    for line, count in zip(run.program.code.lines, run.counts.tolist(), strict=True):
        if line.instruction.name in new:
            counts[line.instruction.name.partition(".")[0]] += count
    return ", ".join(f"{name} {n / run.instructions:.0%}" for name, n in counts.most_common())


def measure(given: Any) -> Table:
    """One line: cycles per byte for each of `BARS`, two speed-ups, and the extensions that were used."""
    algorithm = loading.cipher(given)
    trace = algorithm.trace(mode="cbc" if algorithm.modes else None)
    programs = {style: machine("4w").compile(trace, style=style) for style in machine("4w").styles}
    runs = {f"{s} on {on}": checked(programs[s].timed_on(machine(on)), SESSION_BYTES) for s, on in BARS}
    best, size = runs["optimised on 4w"], trace.message_bytes(trace.sample(SESSION_BYTES))
    line = {"cipher": algorithm.name} | {bar: run.cycles / size for bar, run in runs.items()}
    line |= {f"speed-up over {s}": runs[f"{s} on 4w"].cycles / best.cycles for s in ("original", "rotates")}
    return [line | {"extensions used": _extensions(best)}]


def jobs() -> list[Callable[[], Table]]:
    """One job for each algorithm."""
    return [partial(measure, name) for name in CIPHERS]
