"""How long effort="best" takes for one whole cipher."""

import time

import reproduce
from benchmarks import Line


def _seconds(name: str, machine: str) -> float:
    trace = reproduce.cipher(name).trace()
    start = time.perf_counter()
    reproduce.machine(machine).compile(trace, effort="best")
    return time.perf_counter() - start


def measure() -> list[Line]:
    """The slowest of the AES finalists on each family of machines, once Numba's code is loaded."""
    lines = []
    for machine in "c6201", "c64x", "sa1110", "blackfin", "4w":
        _seconds("speck", machine)
        seconds, name = max(
            (_seconds(name, machine), name) for name in ("rijndael", "twofish", "rc6", "mars", "serpent")
        )
        lines.append((f"the search on {machine}, s (slowest: {name})", seconds, "under 5 s", seconds < 5))
    return lines
