"""Timing of an in-order pipeline with interlocks: a packet issues once all that it reads is ready.

A packet is one line or a bundle. Caches block: a miss stops the machine while the line comes in.
Stores bring no line in, and leave through a write buffer that is taken never to fill.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.dataflow.arrays import ints
from reproduce.isa import Code, Extent, Line
from reproduce.jit import fast_with

from . import cache
from .cache import Cache, U, hits

CAUSES = "issue", "multi-cycle", "branch", "bank conflict", "instruction miss", "data miss"
ISSUE, MULTI_CYCLE, BRANCH, BANK, FETCH_MISS, DATA_MISS = range(len(CAUSES))
FIELDS = "opens address cycles taken untaken cause lag lagged waits_to_write early varies loads stores width"
LineCost = Callable[[Line], "Cost"]
LINE = np.dtype([(name, np.int64) for name in FIELDS.split()])


class Cost(NamedTuple):
    """The timing of one line. A bundle is as slow as its slowest line."""

    cycles: int = 1  # to issue; a line of size 0 takes none
    latencies: Sequence[int] = ()  # from its issue, for each of `line.writes`; `cycles` for those left out
    cause: str = "interlock"  # what a wait for its results is booked to
    taken: int = 0  # further cycles if it jumps
    untaken: int = 0  # and if it could have, but does not
    lag: int = 0  # how much later its results reach a `lagged` line, as from an ALU to a multiplier
    lagged: bool = False
    waits_to_write: bool = False  # whether it also waits for an earlier result on its way to its register
    early: bool = False  # whether it jumps from the decode stage, so that its wait there hides `taken`
    varies: bool = False  # whether it takes further cycles, which depend on the value that it notes


class Caches(NamedTuple):
    """Blocking caches. Data in the `mapped` extents goes through the `side` cache instead of `data`."""

    miss_cycles: int
    instructions: Cache
    data: Cache
    side: Cache
    mapped: Sequence[Extent] = ()


@fast_with(cache, _nrt=False)
def _advance(machine: Any, caches: Any, state: Any, lines: Any, addresses: Any) -> None:
    table, reads, writes, latencies, bank_mask, by_note = machine
    miss_cycles, instructions, data, side, mapped = caches
    booked, per_line, ready, writer, decoded = state
    now, start = booked.sum(), U(0)

    def misses(line: Any, at: int) -> int:
        """The cache lines that a load brings in. Several accesses are to consecutive, rising addresses."""
        missed, aside, loads = 0, False, line.loads > 0
        for k in range(len(mapped)):
            aside |= mapped[k, 0] <= at < mapped[k, 1]
        for k in range(line.loads + line.stores):
            address = at + k * line.width
            hit = hits(side, address, loads) if aside else hits(data, address, loads)
            missed += loads and not hit
        return missed

    while start < U(len(lines)):
        end, began = start + U(1), now
        while end < U(len(lines)) and not table[lines[end]].opens:
            end += U(1)
        if miss_cycles >= 0 and not hits(instructions, table[lines[start]].address, True):
            booked[FETCH_MISS] += miss_cycles
            now += miss_cycles

        operands, cause, cycles, bank = 0, 0, 0, -1
        for k in range(start, end):
            for r in range(reads.shape[1]):
                if reads[lines[k], r] < 0:
                    break
                register = U(reads[lines[k], r])
                producer = table[writer[register]]
                usable = ready[register] + producer.lag * table[lines[k]].lagged
                if usable > operands:
                    operands, cause = usable, producer.cause
            cycles = max(cycles, table[lines[k]].cycles)
        issue, first, result = max(now, operands), table[lines[start]], writes[lines[start], 0]
        if first.waits_to_write and result >= 0 and ready[U(result)] > issue:
            issue, cause = ready[U(result)], table[writer[U(result)]].cause
        booked[cause] += issue - now

        redirect = 0
        for k in range(start, end):
            line = table[lines[k]]
            redirect += line.taken if addresses[k] else line.untaken
            if line.early:
                redirect = max(0, redirect - (issue - max(decoded[0], operands)))
                # It stays in that stage until its target comes, and there waits for its own result too.
                redirect += redirect > 0 and reads[lines[k], 0] == result >= 0
            if line.varies:
                booked[MULTI_CYCLE] += by_note[addresses[k]]
                issue += by_note[addresses[k]]
            if line.width and miss_cycles >= 0:
                stall = miss_cycles * misses(line, addresses[k])
                booked[DATA_MISS] += stall
                issue += stall
            if line.width and bank_mask:
                conflict = addresses[k] & bank_mask == bank
                booked[BANK] += conflict
                issue, bank = issue + conflict, addresses[k] & bank_mask
        for k in range(start, end):
            for w in range(writes.shape[1]):
                if writes[lines[k], w] < 0:
                    break
                register = U(writes[lines[k], w])
                ready[register], writer[register] = issue + latencies[lines[k], w], lines[k]

        booked[ISSUE] += min(cycles, 1)
        booked[MULTI_CYCLE] += max(cycles - 1, 0)
        booked[BRANCH] += redirect
        now, decoded[0] = issue + cycles + redirect, issue + 1 + redirect
        per_line[lines[start]] += now - began
        start = end


class InOrderTiming:
    """The timing model of an in-order machine, given the `cost` of each line.

    Two accesses of one bundle stall for a cycle if their addresses agree in the bits of `bank_mask`.
    Without `caches`, memory always answers at once. A line that both accesses memory and jumps is taken.
    `by_note` has the further cycles of a line that `varies`, for each value that it may note.
    """

    def __init__(
        self, code: Code, cost: LineCost, caches: Caches | None = None, bank_mask: int = 0, by_note: Any = ()
    ) -> None:
        self.names = {name: number for number, name in enumerate(CAUSES)}
        numbers, reads, writes, address, kind, examples = code.columns
        rows, latencies, most = [], [], writes.shape[1]
        for line in examples:
            c, i = cost(line), line.instruction
            cycles, cause = c.cycles if i.size else 0, self.names.setdefault(c.cause, len(self.names))
            hazards = c.lag, c.lagged, c.waits_to_write, c.early, c.varies
            rows.append((cycles, c.taken, c.untaken, cause, *hazards, i.loads, i.stores, i.width))
            latencies.append([*c.latencies, *[c.cycles] * most][:most])
        table = np.column_stack([code.opens, address, np.array(rows, dtype=np.int64)[kind]])
        table = np.pad(table, ((0, 1), (0, 0)))  # the last row stands for the caller, as a register's writer
        described = table.view(LINE)[:, 0], reads, writes, np.array(latencies)[kind]
        self.machine = *described, bank_mask, ints(by_note)

        self.remembers = caches is not None
        unused = cache.empty(1, 1, 1)
        caches = caches or Caches(-1, unused, unused, unused)
        mapped = np.array([(e.address, e.address + e.size) for e in caches.mapped], dtype=np.int64)
        self.caches = (*caches[:4], mapped.reshape(-1, 2))

        self.booked = np.zeros(len(self.names), dtype=np.int64)
        self.per_line = np.zeros(len(code.lines), dtype=np.int64)
        ready, writer = np.zeros(len(numbers), dtype=np.int64), np.full(len(numbers), len(code.lines), U)
        decoded = np.zeros(1, dtype=np.int64)  # when the next line enters the decode stage
        self.state = self.booked, self.per_line, ready, writer, decoded

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        _advance(self.machine, self.caches, self.state, lines.view(np.uint32), addresses)

    def causes(self) -> dict[str, int]:
        return dict(zip(self.names, self.booked.tolist(), strict=True))
