"""An out-of-order core with the pipeline of SimpleScalar's sim-outorder: fetch, dispatch and commit.

An instruction fetched in cycle t is dispatched at t + 1, issues at t + 2, and with latency 1 writes
back at t + 3 and commits at t + 4, unless something holds it up. Every unit is pipelined. Dispatch makes
an instruction one or more operations, which `issue` times. Wrong-path instructions are left out.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.isa.code import Code, Line
from reproduce.jit import fast_with, inlined

from . import cache, hierarchy, issue
from .hierarchy import arrival, at_hand
from .issue import ALU, CAUSES, FETCH, FREE, NEVER, NONE, PORT, SIDE_CACHES, U, begin, depend, ring, submit

UNLIMITED = 1 << 16  # no window is larger, so no more instructions than this ever compete
# The kinds of work. A direct load needs no address add. Nor does an unordered one, which also ignores
# the stores since the last SYNC, and may use a side cache. The last three enter the load/store queue.
PLAIN, BRANCH, JUMP, SYNC, UNORDERED_LOAD, DIRECT_LOAD, LOAD, STORE = range(8)
BUCKETS = 1 << 14  # lists of the queued stores, by address
PARAMETERS = (
    "issue_width fetch_blocks window load_store_queue load_latency line_bytes split_accesses "
    "perfect_disambiguation perfect_memory perfect_prediction predictor_history misprediction_penalty "
)


def _record(fields: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in fields.split()])


CORE = _record(
    PARAMETERS
    + "instructions accesses operations links retired retired_accesses "  # how many there have been
    "fetch fetched blocks fetch_cause fetch_line history "  # the cycle, and what was fetched in it
    "dispatch synced store_addresses clock forgotten ready commit committed stores first_logged"
)
LINE = _record("kind unit latency address")
# An instruction in the window: its stages' cycles, its result, and the store that a load matches.
ROW = _record("fetched dispatched issued committed cause kind address result store")
# An access in the load/store queue: the results that are a store's address and data, and the list by address.
ENTRY = _record("committed address addressed data older")
State = namedtuple(
    "State",
    "core code reads writes producers window queue newest counters booked log icache dcache l2 bus "
    "operations links wheel ready passed waiting used capacity floor sectors",
)
staged = inlined(cache, hierarchy, issue)


class Work(NamedTuple):
    """What a line asks of the core. A store's first source is its base, and its second its data."""

    kind: int = PLAIN
    unit: int = ALU  # for a load, PORT, or SIDE_CACHES plus the number of its cache
    latency: int = 1  # for a load, from its access on


@staged
def _room(s: Any) -> int:
    """The first cycle in which the window and the load/store queue have room. It may not be known yet."""
    core = s.core[0]
    window, queue = ring(s.window, core.instructions - core.window), core.accesses - core.load_store_queue
    return int(max(window.committed, ring(s.queue, queue).committed))


@staged
def _fetch(s: Any, line: Any, clocked: bool) -> int:
    """Fetch and dispatch the next instruction, and give what held it up. The fetch queue holds a cycle's."""
    core = s.core[0]
    cause, core.fetch_cause = core.fetch_cause, FETCH
    peer = ring(s.window, core.instructions - core.issue_width).dispatched
    start = max(core.fetch + (core.fetched == core.issue_width), peer)
    if not core.perfect_memory and line.address & -core.line_bytes != core.fetch_line:
        (tlb, l1, fills), core.fetch_line = s.icache, line.address & -core.line_bytes
        if not at_hand(tlb, l1, fills, core.fetch_line, start):
            arrives = arrival(tlb, l1, fills, s.l2, s.bus, core.fetch_line, start, False)
            if arrives > start:
                start, cause = arrives, issue.MEMORY
    if start > core.fetch:
        core.fetch, core.fetched, core.blocks = start, 0, 0
    core.fetched += 1
    t, room = max(core.fetch + 1, core.dispatch, peer + 1), _room(s)
    if room > t:
        t, cause = room, issue.WINDOW
    if not clocked:
        issue.forget(s, t)
    core.dispatch = t
    return int(cause)


@staged
def _mispredicts(s: Any, line: Any, taken: bool) -> bool:
    """Predict a jump. A taken one ends a fetch block, and a mispredicted one stops fetch until it issues."""
    core, predicted = s.core[0], taken
    if line.kind == BRANCH and not core.perfect_prediction:
        at = U((line.address >> 2 ^ core.history) & len(s.counters) - 1)
        predicted = s.counters[at] >= 2
        s.counters[at] = min(3, s.counters[at] + 1) if taken else max(0, s.counters[at] - 1)
        core.history = (core.history << 1 | taken) & (1 << core.predictor_history) - 1
    core.blocks += taken
    if predicted != taken:
        core.fetch, core.fetched, core.blocks, core.fetch_cause = NEVER, 0, 0, issue.MISPREDICTION
    elif core.blocks == core.fetch_blocks:
        core.fetched = core.issue_width
    return bool(predicted != taken)


@staged
def _read(s: Any, operation: Any, line: int, first: int, end: int, clocked: bool) -> None:
    """Make an operation wait for some of a line's sources."""
    for k in range(first, end):
        if s.reads[line, U(k)] < 0:
            break
        depend(s, operation, s.producers[U(s.reads[line, U(k)] + 1)], issue.DEPENDENCE, clocked)


@staged
def _order(s: Any, operation: Any, row: Any, clocked: bool) -> None:
    """Make a load wait for the addresses of all earlier stores, and for the last one to its own address."""
    core = s.core[0]
    if not core.perfect_disambiguation:
        depend(s, operation, core.store_addresses, issue.ALIAS, clocked)
    store, oldest = s.newest[U(row.address >> 2 & BUCKETS - 1)], core.accesses - core.load_store_queue
    while store > oldest and ring(s.queue, store).address != row.address:
        store = ring(s.queue, store).older
    if store > oldest:
        row.store = store
        depend(s, operation, ring(s.queue, store).addressed, issue.DEPENDENCE, clocked)
        depend(s, operation, ring(s.queue, store).data, issue.DEPENDENCE, clocked)


@staged
def _dispatch(s: Any, index: int, kind: int, address: int, clocked: bool) -> None:
    """Put an executed line into the window."""
    core, line, sources = s.core[0], s.code[index], s.reads.shape[1]
    cause, row = _fetch(s, line, clocked), ring(s.window, core.instructions)
    row.fetched, row.dispatched, row.committed = core.fetch, core.dispatch, NEVER
    row.kind, row.address, row.store = kind, address, NONE
    added = 0
    if kind >= LOAD:
        operation = begin(s, ALU if core.split_accesses else FREE, 1, cause, clocked)
        _read(s, operation, index, 0, 1 if kind == STORE else sources, clocked)
        added, cause = submit(s, operation, row, clocked), operation.cause
    if kind == STORE:
        operation = begin(s, FREE, 0, cause, clocked)  # it ends when all store addresses so far are known
        depend(s, operation, added, issue.ALIAS, clocked)
        depend(s, operation, core.store_addresses, issue.ALIAS, clocked)
        core.store_addresses = submit(s, operation, row, clocked)
        entry, bucket = ring(s.queue, core.accesses), U(address >> 2 & BUCKETS - 1)
        entry.address, entry.addressed, entry.data = address, added, s.producers[s.reads[index, 1] + 1]
        entry.older, s.newest[bucket] = s.newest[bucket], core.accesses

    operation = begin(s, line.unit, line.latency, cause, clocked)
    operation.urgent = kind >= DIRECT_LOAD or kind == BRANCH or kind == JUMP or line.unit == issue.MULTIPLIER
    if kind >= LOAD:
        depend(s, operation, added, issue.INHERITED, clocked)
    if kind != LOAD:
        _read(s, operation, index, kind == STORE, sources, clocked)
    if kind == LOAD or kind == DIRECT_LOAD:
        operation.action = issue.READ
        _order(s, operation, row, clocked)
    elif kind == UNORDERED_LOAD:
        operation.action = issue.READ if line.unit == PORT else issue.READ_SIDE
        operation.time = max(operation.time, core.synced)
    elif kind == SYNC:
        core.synced = NEVER
    elif (kind == BRANCH or kind == JUMP) and _mispredicts(s, line, address != 0):
        operation.action = issue.REDIRECT
    row.result = submit(s, operation, row, clocked)
    for k in range(s.writes.shape[1]):
        s.producers[U(s.writes[index, U(k)] + 1)] = row.result
    if kind >= DIRECT_LOAD:
        ring(s.queue, core.accesses).committed = NEVER
        core.accesses += 1
    core.instructions += 1


@staged
def _commit(s: Any, row: Any, kind: int, operation: Any) -> None:
    """Commit the oldest instruction, which has issued. The cycles since the last commit go to its cause."""
    core = s.core[0]
    t, cause, storing = operation.time + 1, operation.cause, kind == STORE
    if t <= core.commit:
        t = core.commit
        if core.committed == core.issue_width:
            t, cause = t + 1, issue.ISSUE
        elif storing and core.stores == s.capacity[PORT]:  # stores share the ports, but not with loads
            t, cause = t + 1, issue.UNITS
    if t > core.commit:
        s.booked[U(cause)] += t - core.commit
        core.commit, core.committed, core.stores = t, 0, 0
    core.committed += 1
    row.committed, row.cause = t, cause
    if storing:  # it writes the cache now, and does not wait for a miss
        core.stores += 1
        issue.data_arrival(s, row.address, t)
    if kind >= DIRECT_LOAD:
        ring(s.queue, core.retired_accesses).committed = t
        core.retired_accesses += 1
    elif kind == SYNC:
        for side in range(len(s.sectors)):
            s.sectors[side, -1] = NONE
        core.synced = t
    if U(core.retired - core.first_logged) < len(s.log):
        s.log[core.retired - core.first_logged] = row
    core.retired += 1


@fast_with(cache, hierarchy, issue, _nrt=False)
def _oldest_first(s: Any, lines: Any, addresses: Any) -> int:
    """Time the instructions, and return how many: fewer than all if `used` needs more cycles."""
    core, done = s.core[0], 0
    while done < len(lines) and core.commit - core.dispatch + issue.SPARE < len(s.used):
        index, row = U(lines[U(done)]), ring(s.window, core.instructions)
        if s.code[index].kind == PLAIN:  # most are, and a constant gives them shorter code
            _dispatch(s, index, PLAIN, 0, False)
            _commit(s, row, PLAIN, s.operations[0])
        else:
            _dispatch(s, index, s.code[index].kind, addresses[U(done)], False)
            _commit(s, row, row.kind, s.operations[0])
        done += 1
    return done


@fast_with(cache, hierarchy, issue, _nrt=False)
def _clocked(s: Any, lines: Any, addresses: Any) -> int:
    """Dispatch all the instructions, and keep the clock up with them. Given none, finish those in flight."""
    core, done = s.core[0], 0
    while done < len(lines) or (not len(lines) and core.retired < core.instructions):
        if not len(lines) or core.clock <= core.dispatch or max(_room(s), core.fetch, core.synced) == NEVER:
            issue.tick(s)
            while core.retired < core.instructions:
                row = ring(s.window, core.retired)
                if ring(s.operations, row.result).pending != NONE:
                    break
                _commit(s, row, row.kind, ring(s.operations, row.result))
        else:
            index = U(lines[U(done)])
            if s.code[index].kind == PLAIN:
                _dispatch(s, index, PLAIN, 0, True)
            else:
                _dispatch(s, index, s.code[index].kind, addresses[U(done)], True)
            done += 1
    return done


def _ring(least: int, dtype: Any, *columns: int) -> NDArray[Any]:
    return np.zeros((1 << int(least - 1).bit_length(), *columns), dtype=dtype)


class OutOfOrderTiming:
    """The timing model of an out-of-order core, given the `work` of each line.

    `units` counts the ALUs, multipliers, rotators and cache ports. The cycles from one commit to the next
    go to whatever last held the later instruction up. The predictor has two-bit counters, chosen by the
    branch's address XOR the last outcomes, and at first weakly taken. Targets are always predicted.
    """

    def __init__(
        self, code: Code, p: Mapping[str, Any], work: Callable[[Line], Work], units: list[int],
        side_ports: int, table_bytes: int,
    ) -> None:  # fmt: skip
        numbers, reads, writes, address, *_ = code.columns
        lines = np.column_stack([[*map(work, code.lines)], address]).astype(np.int64).view(LINE)[:, 0]
        sides = max(0, int(lines["unit"].max()) + 1 - SIDE_CACHES)
        capacity = np.array([*[p["issue_width"]] * ALU, *units, *[side_ports] * sides])
        operations, core = _ring(3 * p["window"] + 3, issue.OPERATION), np.zeros(1, dtype=CORE)
        for name in PARAMETERS.split():
            core[name] = p[name]
        # Where nothing is limited, nothing competes, and the order makes no difference.
        clocked = p["issue_order"] != "oldest" and capacity.min() < UNLIMITED
        self._advance = _clocked if clocked else _oldest_first
        # Operation 0 and store 0 stand for none, so they must seem long gone.
        core["operations"], core["accesses"], core["retired_accesses"] = len(operations), UNLIMITED, UNLIMITED
        core["commit"], core["fetch_line"], core["fetch_cause"] = -1, -1, FETCH
        l2, bus = hierarchy.second_level(p)
        self.remembers = not (p["perfect_memory"] and p["perfect_prediction"])
        self.state = State(
            core, lines, reads, writes, l2=l2, bus=bus, operations=operations, capacity=capacity,
            producers=np.zeros(len(numbers) + 1, dtype=np.int64),  # the first for no register
            window=_ring(max(p["window"], p["issue_width"]), ROW),
            queue=_ring(2 * p["load_store_queue"], ENTRY),
            newest=np.zeros(BUCKETS, dtype=np.int64),
            counters=np.full(p["predictor_counters"], 2),
            booked=np.zeros(len(CAUSES), dtype=np.int64),
            log=np.zeros(0, dtype=ROW),
            icache=hierarchy.first_level(p),
            dcache=hierarchy.first_level(p),
            links=_ring(p["window"] * (reads.shape[1] + 4), issue.LINK),
            wheel=np.full(issue.WHEEL, NONE),
            ready=np.zeros(len(operations), dtype=np.int64),
            passed=np.zeros(len(operations), dtype=np.int64),
            waiting=np.zeros_like(capacity),
            used=_ring(256 + p["window"] * clocked * bool(sides), np.int32, len(capacity)),
            floor=np.zeros_like(capacity),
            sectors=np.full((sides, table_bytes // issue.SECTOR_BYTES + 1), -1),  # their arrivals, then a tag
        )  # fmt: skip

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        while (done := self._advance(self.state, lines, addresses)) < len(lines):
            lines, addresses, used = lines[done:], addresses[done:], self.state.used
            cycles = self.state.core["forgotten"] + np.arange(len(used))
            wider = _ring(4 * len(used), np.int32, used.shape[1])
            wider[cycles % len(wider)] = used[cycles % len(used)]
            self.state = self.state._replace(used=wider)

    def causes(self) -> dict[str, int]:
        self.advance(np.zeros(0, dtype=np.int32), np.zeros(0, dtype=np.int64))
        core = self.state.core[0]
        core["fetch"], core["fetched"], core["blocks"] = core["commit"] + 1, 0, 0
        return dict(zip(CAUSES, self.state.booked.tolist(), strict=True))

    def watch(self, start: int, count: int) -> NDArray[Any]:
        """An array that will hold the ROW of `count` instructions as they commit, after the next `start`."""
        self.state.core["first_logged"] = self.state.core["instructions"] + start
        self.state = self.state._replace(log=np.zeros(count, dtype=ROW))
        return np.asarray(self.state.log)
