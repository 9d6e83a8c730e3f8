"""Timing of an exposed pipeline: a packet a cycle, and only the stalls that freeze the whole machine."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.compiler.code import Code, Line
from reproduce.tracing.jit import fast

CAUSES = "issue", "delay slots", "bank conflict", "cross path"
ISSUE, DELAY, BANK, CROSS = range(4)
CYCLES, IDLE, WIDTH, CROSSED, WRITTEN, LATENCY = range(6)


@fast
def _advance(table: Any, banks: Any, usable: Any, booked: Any, lines: Any, addresses: Any) -> None:
    count, bank_bytes, block_bytes, boundary = banks
    start = 0
    while start < len(lines):
        end, now = start + 1, booked[ISSUE] + booked[DELAY]  # stalls freeze the pipeline, and do not count
        while end < len(lines) and not table[lines[end], CYCLES]:
            end += 1
        booked[DELAY if table[lines[start], IDLE] else ISSUE] += table[lines[start], CYCLES]
        fresh, busy, block = False, 0, 0
        for k in range(start, end):
            crossed, width = table[lines[k], CROSSED], table[lines[k], WIDTH]
            fresh |= crossed > 0 and usable[crossed] == now
            if width and count:
                touched = (1 << (width + bank_bytes - 1) // bank_bytes) - 1 << addresses[
                    k
                ] // bank_bytes % count
                booked[BANK] += block == (addresses[k] - boundary) // block_bytes and busy & touched != 0
                busy, block = touched, (addresses[k] - boundary) // block_bytes
        booked[CROSS] += fresh
        for k in range(start, end):
            usable[table[lines[k], WRITTEN]] = now + table[lines[k], LATENCY]
        start = end


class ExposedTiming:
    """`banks` is (how many, bytes of each, bytes of a block), with 0 banks for no conflicts.
    A block starts at the address `boundary`.

    `crossed` gives the register that a line reads over a cross path, where that stalls the machine
    for a cycle if the register has only just been written by anything but a load.
    """

    remembers = False

    def __init__(
        self,
        code: Code,
        latency: Callable[[Line], int],
        banks: tuple[int, int, int] = (0, 1, 1),
        crossed: Callable[[Line], str] = lambda _: "",
        boundary: int = 0,
    ) -> None:
        numbers, rows = {"": 0}, []
        for line in code.lines:
            instruction, writes = line.instruction, line.writes
            over = numbers.setdefault(crossed(line), len(numbers))
            written = numbers.setdefault(writes[0], len(numbers)) if writes and not instruction.loads else 0
            rows.append(
                (instruction.hold, instruction.unit == "nop", instruction.width, over, written, latency(line))
            )
        self.table = table = np.array(rows, dtype=np.int64)
        starts = np.flatnonzero(code.opens)  # a packet's first row speaks for all of it
        cycles, idle = (
            np.maximum.reduceat(table[:, CYCLES], starts),
            np.minimum.reduceat(table[:, IDLE], starts),
        )
        table[:, CYCLES] = 0
        table[starts, CYCLES], table[starts, IDLE] = cycles, idle
        self.banks, self.booked = (*banks, boundary), np.zeros(len(CAUSES), dtype=np.int64)
        self.usable = np.full(len(numbers), -1, dtype=np.int64)

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        _advance(self.table, self.banks, self.usable, self.booked, lines, addresses)

    def causes(self) -> dict[str, int]:
        return dict(zip(CAUSES, self.booked.tolist(), strict=True))
