"""An out-of-order core with the pipeline of SimpleScalar's sim-outorder, issuing oldest first.

An instruction fetched in cycle t is dispatched at t + 1, issues at t + 2, and with latency 1 writes
back at t + 3 and commits at t + 4, unless something holds it up. Every unit is pipelined and the
oldest goes first, so no instruction delays an older one: one pass in program order can give each the
first cycle that has room. Wrong-path instructions are left out; they would be the youngest.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.isa.code import Code, Line
from reproduce.jit import fast_with

from . import cache, hierarchy
from .hierarchy import arrival, at_hand

UNLIMITED = 1 << 16  # no window is larger, so no more instructions than this ever compete
# The kinds of work. A direct load needs no address add. Nor does an unordered one, which also ignores
# the stores since the last SYNC, and may use a side cache. The last three enter the load/store queue.
PLAIN, BRANCH, RETURN, SYNC, UNORDERED_LOAD, DIRECT_LOAD, LOAD, STORE = range(8)
SLOT, NO_UNIT, ALU, MULTIPLIER, ROTATOR, PORT, SIDE_CACHES = range(7)  # what is booked in each cycle
CAUSES = "dependence", "fetch", "branch", "window", "alias", "issue", "units", "memory"
DEPENDENCE, FETCH, MISPREDICTION, WINDOW, ALIAS, ISSUE, UNITS, MEMORY = range(len(CAUSES))
FETCHED, DISPATCHED, ISSUED, COMMITTED = range(4)  # an instruction's row in the window
RETIRED, ADDRESS, DATA_READY, OLDER = range(4)  # an access's row in the load/store queue
BUCKETS = 1 << 14  # lists of the queued stores, by address
SECTOR_BYTES = 32  # a side cache holds one aligned table, and fills it by sectors

PARAMETERS = (
    *("issue_width", "fetch_blocks", "window", "load_store_queue"),
    *("load_latency", "line_bytes"),
    *("split_accesses", "perfect_disambiguation", "perfect_memory", "perfect_prediction"),
    *("predictor_history", "misprediction_penalty"),
)
STATE = (
    *("instructions", "accesses", "fetch", "fetched", "blocks", "fetch_cause", "fetch_line", "history"),
    *("dispatch", "commit", "store_addresses", "synced"),
)
CORE = np.dtype([(name, np.int64) for name in (*PARAMETERS, *STATE)])
LINE = np.dtype([(name, np.uint32) for name in ("kind", "unit", "latency", "a", "b", "c", "d", "address")])


class Work(NamedTuple):
    """What a line asks of the core. An access's first source is its base, and a store's second its data."""

    kind: int = PLAIN
    unit: int = ALU  # for an unordered load, PORT or SIDE_CACHES plus the number of its cache
    latency: int = 1  # unless it goes to the data cache


@fast_with(cache, hierarchy)
def _advance(  # one function, so that the stages share their state in registers
    cores: Any, code: Any, lines: Any, addresses: Any, ready: Any, window: Any, queue: Any, newest: Any,
    used: Any, capacity: Any, floor: Any, counters: Any, sectors: Any, causes: Any,
    itlb: Any, il1: Any, ifills: Any, dtlb: Any, dl1: Any, dfills: Any, l2: Any, bus: Any,
) -> int:  # fmt: skip
    """Time the instructions, and return how many: fewer than all if `used` needs more cycles."""
    core, U = cores[0], np.uint64
    width, hit, real_memory = core.issue_width, core.load_latency - 1, not core.perfect_memory
    cycles, rows, entries = len(used) - 1, len(window) - 1, len(queue) - 1  # rings, so these are masks
    n, m, fetch, fetched, dispatch, commit = (
        core.instructions, core.accesses, core.fetch, core.fetched, core.dispatch, core.commit
    )  # fmt: skip

    def book(earliest: int, unit: Any, cause: int) -> tuple[int, int]:
        """Take the first cycle with an issue slot and the unit. All before the unit's floor are full."""
        t = max(earliest, floor[unit])
        lowest = t <= max(floor[unit], dispatch + 1)
        while used[U(t & cycles), SLOT] >= width or used[U(t & cycles), unit] >= capacity[unit]:
            t += 1
        used[U(t & cycles), SLOT] += 1
        used[U(t & cycles), unit] += 1
        if lowest:
            floor[unit] = t
        if t > earliest:
            cause = ISSUE if used[U(t - 1 & cycles), SLOT] >= width else UNITS
        return t, cause

    def take_port(t: int) -> int:
        while used[U(t & cycles), PORT] >= capacity[PORT]:
            t += 1
        used[U(t & cycles), PORT] += 1
        return t

    def data_arrival(address: int, t: int) -> int:
        if not real_memory or at_hand(dtlb, dl1, dfills, address, t):
            return t
        return arrival(dtlb, dl1, dfills, l2, bus, address, t, True)

    done = 0
    while done < len(lines) and commit - dispatch + 8 < cycles:
        line, address = code[U(lines[done])], addresses[done]
        kind, unit = np.int64(line.kind), np.int64(line.unit)
        done += 1

        # Fetch. The fetch queue holds one cycle's worth.
        cause, core.fetch_cause = core.fetch_cause, FETCH
        peer = U(n - width & rows)  # the instruction one width before
        start = max(fetch + (fetched == width), window[peer, DISPATCHED])
        if real_memory and line.address & -core.line_bytes != core.fetch_line:
            core.fetch_line = line.address & -core.line_bytes
            if not at_hand(itlb, il1, ifills, core.fetch_line, start):
                arrives = arrival(itlb, il1, ifills, l2, bus, core.fetch_line, start, False)
                if arrives > start:
                    start, cause = arrives, MEMORY
        if start > fetch:
            fetch, fetched, core.blocks = start, 0, 0
        fetched += 1

        # Dispatch. A full load/store queue stops every kind of instruction.
        t = max(fetch + 1, dispatch, window[peer, DISPATCHED] + 1)
        room = window[U(n - core.window & rows), COMMITTED]
        room = max(room, queue[U(m - core.load_store_queue & entries), RETIRED])
        if room > t:
            t, cause = room, WINDOW
        for past in range(dispatch, min(t, dispatch + cycles + 1)):
            for resource in range(len(capacity)):
                used[U(past & cycles), resource] = 0
        dispatch = t

        # Issue.
        t, operands = dispatch + 1, ready[line.a]
        if kind != STORE:
            operands = max(operands, ready[line.b], ready[line.c])
        if operands > t:
            t, cause = operands, DEPENDENCE
        if kind < UNORDERED_LOAD:
            t, cause = book(t, unit, cause)
            result = t + line.latency
        elif kind == UNORDERED_LOAD:
            t, cause = book(max(t, core.synced), unit, cause)
            result = t + (max(hit, 1) if unit == PORT else line.latency)
            if unit == PORT:
                arrives = data_arrival(address, t)
                if arrives > t:
                    result, cause = result + arrives - t, MEMORY
            elif real_memory:
                table_bytes = (sectors.shape[1] - 1) * SECTOR_BYTES
                own, sector = sectors[unit - SIDE_CACHES], address % table_bytes // SECTOR_BYTES
                if own[-1] != address // table_bytes:
                    own[:], own[-1] = -1, address // table_bytes
                if own[sector] < 0:
                    own[sector] = data_arrival(address, take_port(t)) + hit
                if own[sector] > t:
                    result, cause = own[sector] + line.latency, MEMORY
        else:
            if kind != DIRECT_LOAD:  # the address add
                if core.split_accesses:
                    t, cause = book(t, ALU, cause)
                t += 1
            bucket, stored = U(address >> 2 & BUCKETS - 1), 0
            if kind == STORE:
                core.store_addresses = max(core.store_addresses, t)
                if ready[line.b] > t:
                    t, cause = ready[line.b], DEPENDENCE
                stored = t
                t, cause = book(t, NO_UNIT, cause)
                result = t
            else:
                if core.store_addresses > t and not core.perfect_disambiguation:
                    t, cause = core.store_addresses, ALIAS
                store, oldest = newest[bucket], m - core.load_store_queue
                while store > oldest and queue[store & entries, ADDRESS] != address:
                    store = queue[store & entries, OLDER]
                retired = 0
                if store > oldest:
                    retired = queue[store & entries, RETIRED]
                    if queue[store & entries, DATA_READY] > t:
                        t, cause = queue[store & entries, DATA_READY], DEPENDENCE
                t, cause = book(t, PORT, cause)
                result = t + max(hit, kind == DIRECT_LOAD)
                if t < retired:  # forwarded from the queue
                    result = min(result, t + 1)
                else:
                    arrives = data_arrival(address, t)
                    if arrives > t:
                        result, cause = result + arrives - t, MEMORY
        ready[line.d] = result

        # Commit. A store writes the cache now, and does not wait for a miss.
        retire = max(result + 1, commit, window[peer, COMMITTED] + 1)
        if retire > max(result + 1, commit):
            cause = ISSUE
        if kind == STORE:
            granted = take_port(retire)
            if granted > retire:
                retire, cause = granted, UNITS
            data_arrival(address, retire)
            entry = U(m & entries)
            queue[entry, ADDRESS], queue[entry, DATA_READY] = address, stored
            queue[entry, OLDER], newest[bucket] = newest[bucket], m
        if kind >= DIRECT_LOAD:
            queue[U(m & entries), RETIRED] = retire
            m += 1
        causes[cause] += retire - commit
        commit, row = retire, U(n & rows)
        window[row, FETCHED], window[row, DISPATCHED] = fetch, dispatch
        window[row, ISSUED], window[row, COMMITTED] = t, commit
        n += 1

        if kind == SYNC:
            sectors[:], core.synced = -1, commit
        elif kind in (BRANCH, RETURN):
            taken = predicted = address != 0
            if kind == BRANCH and not core.perfect_prediction:
                counter = (line.address >> 2 ^ core.history) % len(counters)
                predicted = counters[counter] >= 2
                counters[counter] = min(3, counters[counter] + 1) if taken else max(0, counters[counter] - 1)
                core.history = (core.history << 1 | taken) & (1 << core.predictor_history) - 1
            core.blocks += taken
            if predicted != taken:  # written back 3 cycles after its fetch, it costs just the penalty
                fetch, fetched, core.blocks = result + core.misprediction_penalty - 2, 0, 0
                core.fetch_cause = MISPREDICTION
            elif core.blocks == core.fetch_blocks:
                fetched = width

    core.instructions, core.accesses, core.fetch, core.fetched = n, m, fetch, fetched
    core.dispatch, core.commit = dispatch, commit
    return done


def _ring(least: int, columns: int) -> NDArray[np.int64]:
    return np.zeros((1 << (least - 1).bit_length(), columns), dtype=np.int64)


class OutOfOrderTiming:
    """The timing model of an out-of-order core, given the `work` of each line.

    The cycles from one commit to the next go to whatever last held the later instruction up.

    The predictor has two-bit counters, chosen by the branch's address XOR the last outcomes, and
    at first weakly taken. Targets and returns are always predicted.
    """

    def __init__(
        self, code: Code, p: Mapping[str, Any], work: Callable[[Line], Work], units: list[int],
        side_ports: int, table_bytes: int,
    ) -> None:  # fmt: skip
        numbers, reads, writes, address, *_ = code.columns
        if reads.shape[1] > 3 or writes.shape[1] > 1:
            raise ValueError("the out-of-order core takes at most three sources and one result")
        # Padding reads a register that is never written, and writes one that is never read.
        sources, result = reads[:, :3] + 1, np.where(writes[:, 0] < 0, len(numbers), writes[:, 0]) + 1
        table = np.column_stack([[*map(work, code.lines)], sources, result, address])
        self.code = table.astype(np.uint32).view(LINE)[:, 0]
        caches = max(0, int(self.code["unit"].max()) + 1 - SIDE_CACHES)
        self.capacity = np.array([p["issue_width"], p["issue_width"], *units, *[side_ports] * caches])
        self.core = np.zeros(1, dtype=CORE)
        for name in PARAMETERS:
            self.core[name] = p[name]
        self.core["accesses"] = UNLIMITED  # so that store 0, which ends every list, has left the queue
        self.core["commit"], self.core["fetch_line"], self.core["fetch_cause"] = -1, -1, FETCH
        self.ready = np.zeros(len(numbers) + 2, dtype=np.int64)
        self.window = _ring(max(p["window"], p["issue_width"]), 4)
        self.queue = _ring(p["load_store_queue"], 4)
        self.newest = np.zeros(BUCKETS, dtype=np.int64)
        self.used = np.zeros((256, len(self.capacity)), dtype=np.int32)  # from the last dispatch on
        self.floor = np.zeros(len(self.capacity), dtype=np.int64)
        self.counters = np.full(p["predictor_counters"], 2, dtype=np.int64)
        # For each side cache, when each sector arrives; then the tag.
        self.sectors = np.full((caches, table_bytes // SECTOR_BYTES + 1), -1)
        self.booked = np.zeros(len(CAUSES), dtype=np.int64)
        self.memory = *hierarchy.first_level(p), *hierarchy.first_level(p), *hierarchy.second_level(p)
        self.remembers = not (p["perfect_memory"] and p["perfect_prediction"])

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        while True:
            done = _advance(
                self.core, self.code, lines, addresses, self.ready, self.window, self.queue, self.newest,
                self.used, self.capacity, self.floor, self.counters, self.sectors, self.booked, *self.memory,
            )  # fmt: skip
            if done == len(lines):
                return
            lines, addresses = lines[done:], addresses[done:]
            cycles = self.core["dispatch"] + np.arange(len(self.used))
            wider = np.zeros((4 * len(self.used), len(self.capacity)), dtype=np.int32)
            wider[cycles % len(wider)] = self.used[cycles % len(self.used)]
            self.used = wider

    def causes(self) -> dict[str, int]:
        core = self.core[0]
        core["fetch"], core["fetched"], core["blocks"] = core["commit"] + 1, 0, 0
        return dict(zip(CAUSES, self.booked.tolist(), strict=True))

    def timeline(self) -> NDArray[np.int64]:
        """The cycles of fetch, dispatch, issue and commit, for the last instructions that fit the window.

        For a load or store, issue is that of the access, after the address add.
        """
        count = int(self.core["instructions"][0])
        return self.window[np.arange(max(0, count - len(self.window)), count) % len(self.window)]
