"""How long effort="best" takes for one whole cipher, in CPU seconds."""

import time

import reproduce
from benchmarks import Line
from reproduce.papers.wollinger.cases import cases, trace
from reproduce.tracing import Trace


def _seconds(traced: Trace, machine: str, per_call: bool = False) -> float:
    start = time.process_time()
    reproduce.machine(machine).compile(traced, effort="best", per_call=per_call)
    return time.process_time() - start


def measure() -> list[Line]:
    """The slowest of the AES finalists on each family of machines, once Numba's code is loaded."""
    lines = []
    for machine in "c6201", "c64x", "sa1110", "blackfin", "4w":
        _seconds(reproduce.cipher("speck").trace(), machine)
        seconds, name = max(
            (_seconds(reproduce.cipher(name).trace(), machine), name)
            for name in ("rijndael", "twofish", "rc6", "mars", "serpent")
        )
        lines.append((f"the search on {machine}, s (slowest: {name})", seconds, "under 5 s", seconds < 5))
    slowest = max(_seconds(trace(case), case.machine, per_call=True) for case in cases())
    return [
        *lines,
        ("the search for the slowest of Wollinger's cells, s", slowest, "under 10 s", slowest < 10),
    ]
