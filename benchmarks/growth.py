"""How the time and the memory of a compilation grow with the code, on every family."""

import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import reproduce
from benchmarks import Line
from reproduce import BlockCipher, byte, loop, rotl, scratch, table
from reproduce.models import MACHINES

STEPS = 150, 1500
SBOX = table(n * 2654435761 % 2**32 for n in range(256))


def _look_ups(state: Any, K: Any, _: Any, step: int) -> Any:
    a, b, c, d = state
    return b, c, d, rotl(a + b, 7) ^ SBOX[byte(c, 1)] + K[step & 3] ^ d


def _stores(state: Any, _: Any, cells: Any, __: int) -> Any:
    a, b, c, d = state
    cells[a & 15] = b + c
    return b, c, d, cells[d & 15] + a ^ b >> 3


def _constants(state: Any, _: Any, __: Any, step: int) -> Any:
    a, b, c, d = state
    return b, c, d, rotl(a + b, 7) ^ d + (step * 2654435761 & 0xFFFFFFFF)


def _cost(machine: str, shape: Callable[..., Any], steps: int) -> tuple[float, int]:
    """The mean CPU seconds and, from a further compilation, the peak bytes."""

    def encrypt(K: Any, block: Any) -> Any:
        cells = scratch(16)
        for j in loop(16):
            cells[j] = block[0] + j
        for step in range(steps):
            block = shape(block, K, cells, step)
        return block

    # The collector makes a full pass only now and then. A short compilation is repeated until it has done
    # the work of a long one, so that both pay their share of that.
    measured, *timed = (BlockCipher("long", encrypt).trace() for _ in range(1 + max(STEPS) // steps))
    start = time.process_time()
    for trace in timed:
        reproduce.machine(machine).compile(trace)
    seconds = (time.process_time() - start) / len(timed)
    tracemalloc.start()
    reproduce.machine(machine).compile(measured)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def measure() -> list[Line]:
    """For ten times the straight-line code, the worst of three shapes on one machine of each family."""
    lines = []
    for machine in {reproduce.machine(name).family: name for name in reversed(MACHINES)}.values():
        reproduce.machine(machine).compile(reproduce.cipher("rc4").trace())  # Numba loads its code
        pairs = [[_cost(machine, shape, n) for n in STEPS] for shape in (_look_ups, _stores, _constants)]
        for column, what in enumerate(("time", "memory")):
            ratio = max(long[column] / short[column] for short, long in pairs)
            lines.append((f"times the {what} on {machine}", ratio, "at most 15", ratio <= 15))
    return lines
