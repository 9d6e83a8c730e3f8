"""Timing of an exposed pipeline: a packet a cycle, and only the stalls that freeze the whole machine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.isa import Code, Latency
from reproduce.jit import fast_with

Banks = tuple[int, int, int]
CAUSES = "issue", "delay slots", "bank conflict", "cross path"
ISSUE, DELAY, BANK, CROSS = range(4)
# Of a line. CYCLES and IDLE are its whole packet's, and 0 in all lines but the packet's first.
CYCLES, IDLE, WIDTH, LATENCY, CROSSED = range(5)


@fast_with(_nrt=False)
def _advance(machine: Any, usable: Any, booked: Any, lines: Any, addresses: Any) -> None:
    table, computed, count, bank_bits, block_bits, boundary = machine
    start = 0
    while start < len(lines):
        end, now = start + 1, booked[ISSUE] + booked[DELAY]  # stalls freeze the pipeline, and do not count
        while end < len(lines) and not table[lines[end], CYCLES]:
            end += 1
        booked[DELAY if table[lines[start], IDLE] else ISSUE] += table[lines[start], CYCLES]
        fresh, busy, block = False, 0, 0
        for k in range(start, end):
            crossed, width = table[lines[k], CROSSED], table[lines[k], WIDTH]
            fresh |= crossed >= 0 and usable[crossed] == now
            if width and count:
                bank, own = addresses[k] >> bank_bits & count - 1, addresses[k] - boundary >> block_bits
                touched = (2 << (width - 1 >> bank_bits)) - 1 << bank
                booked[BANK] += block == own and busy & touched != 0
                busy, block = touched, own
        booked[CROSS] += fresh
        for k in range(start, end):
            for result in range(computed.shape[1]):
                usable[computed[lines[k], result]] = now + table[lines[k], LATENCY]
        start = end


class ExposedTiming:
    """The timing model of a machine without interlocks.

    `banks` is (how many, bytes of each, bytes of a block of RAM), all powers of two, or 0 banks for no
    conflicts. A block of RAM starts at the address `boundary`.

    `crossed(line)` gives the register that a line reads over a cross path, where that stalls the machine
    for a cycle if the register has only just been written by anything but a load.
    """

    remembers = False

    def __init__(
        self, code: Code, latency: Latency, banks: Banks = (0, 1, 1), crossed: Any = None, boundary: int = 0
    ) -> None:
        numbers, _, writes, _, kind, examples = code.columns
        instructions = (line.instruction for line in examples)
        facts = [(i.occupancy, i.kind == "padding", i.width, latency(i), i.loads) for i in instructions]
        cycles, idle, widths, latencies, loads = np.array(facts, dtype=np.int64)[kind].T
        over = [numbers.get(crossed(line), -1) for line in code.lines] if crossed else [-1] * len(kind)
        table = np.column_stack([0 * cycles, 0 * idle, widths, latencies, over])
        starts = np.flatnonzero(code.opens)
        table[starts, CYCLES] = np.maximum.reduceat(cycles, starts)
        table[starts, IDLE] = np.minimum.reduceat(idle, starts)
        computed = np.where(loads[:, None], -1, writes)  # the results that a cross path must wait for
        self.machine = table, computed, banks[0], *(size.bit_length() - 1 for size in banks[1:]), boundary
        self.booked = np.zeros(len(CAUSES), dtype=np.int64)
        self.usable = np.full(len(numbers) + 1, -1, dtype=np.int64)  # the last for no register

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        _advance(self.machine, self.usable, self.booked, lines, addresses)

    def causes(self) -> dict[str, int]:
        return dict(zip(CAUSES, self.booked.tolist(), strict=True))
