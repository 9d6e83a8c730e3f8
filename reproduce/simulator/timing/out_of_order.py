"""An out-of-order core with the pipeline of SimpleScalar's sim-outorder: fetch, dispatch and commit.

An instruction fetched in cycle t is dispatched at t + 1, issues at t + 2, and with latency 1 writes
back at t + 3 and commits at t + 4, unless something holds it up. Every unit is pipelined. Dispatch makes
an instruction one or more operations, which `issue` times. Wrong-path instructions are left out.
"""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.dataflow.arrays import ints
from reproduce.isa import Code
from reproduce.jit import fast_with, inlined

from . import cache, issue, reference
from .cache import U, arrival, at_hand
from .issue import ALU, CAUSES, FETCH, FREE, NEVER, NONE, PORT, SIDE_CACHES, begin, depend, ring, submit
from .reference import assign, by_reference

UNLIMITED = 1 << 16  # no window is larger, so no more instructions than this ever compete
# The kinds of work. A direct load needs no address add. Nor does an unordered one, which also ignores
# the stores since the last SYNC, and may use a side cache. The last three enter the load/store queue.
PLAIN, BRANCH, JUMP, SYNC, UNORDERED_LOAD, DIRECT_LOAD, LOAD, STORE = range(8)
PARAMETERS = (
    "issue_width fetch_blocks window load_store_queue load_latency line_bytes split_accesses "
    "perfect_disambiguation perfect_memory perfect_prediction predictor_history misprediction_penalty "
)
CORE = issue.record(
    PARAMETERS
    + "instructions accesses operations links retired retired_accesses "  # how many there have been
    "fetch fetched blocks fetch_cause fetch_line history "  # the cycle, and what was fetched in it
    "dispatch synced store_addresses clock ready urgent oldest commit committed stores first_logged"
)
# A line of code, with its first two sources and first result. Any `more` are in `reads` and `writes`.
LINE = issue.record("kind unit latency address index a b d more")
# An instruction in the window: its stages' cycles, its result, and the store that a load matches.
ROW = issue.record("fetched dispatched issued committed address result store", "cause kind")
# An access in the load/store queue: the results that are a store's address and data, and the list by address.
ENTRY = issue.record("committed address addressed data older")
# `new` is the only operation of a state that is not `clocked`.
State = namedtuple(
    "State",
    "clocked core new code reads writes l2 bus operations capacity producers window queue newest "
    "counters booked log icache dcache links wheel ready urgent passed waiting used floor sectors",
)


class Work(NamedTuple):
    """What a line asks of the core. A store's first source is its base, and its second its data."""

    kind: int = PLAIN
    unit: int = ALU  # for a load, PORT, or SIDE_CACHES plus the number of its cache
    latency: int = 1  # for a load, from its access on


@inlined
def _room(s: Any) -> int:
    """The first cycle in which the window and the load/store queue have room. It may not be known yet."""
    core = s.core
    window, queue = ring(s.window, core.instructions - core.window), core.accesses - core.load_store_queue
    return int(max(window.committed, ring(s.queue, queue).committed))


@inlined
def _fetch(s: Any, line: Any) -> int:
    """Fetch and dispatch the next instruction, and give what held it up. The fetch queue holds a cycle's."""
    core = s.core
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
    core.dispatch = t
    return int(cause)


@inlined
def _mispredicts(s: Any, line: Any, taken: bool) -> bool:
    """Predict a jump. A taken one ends a fetch block, and a mispredicted one stops fetch until it issues."""
    core, predicted = s.core, taken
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


@inlined
def _read(s: Any, operation: Any, register: int) -> None:
    depend(s, operation, s.producers[U(register)], issue.DEPENDENCE)


@inlined
def _read_others(s: Any, operation: Any, line: Any) -> None:
    """Make an operation wait for all of a line's sources but the first."""
    _read(s, operation, line.b)
    for k in range(2, s.reads.shape[1] if line.more else 2):
        _read(s, operation, s.reads[line.index, k])


@inlined
def _order(s: Any, operation: Any, row: Any) -> None:
    """Make a load wait for the addresses of all earlier stores, and for the last one to its own address."""
    core = s.core
    if not core.perfect_disambiguation:
        depend(s, operation, core.store_addresses, issue.ALIAS)
    store, oldest = ring(s.newest, row.address >> 2), core.accesses - core.load_store_queue
    while store > oldest and ring(s.queue, store).address != row.address:
        store = ring(s.queue, store).older
    if store > oldest:
        row.store = store
        depend(s, operation, ring(s.queue, store).addressed, issue.DEPENDENCE)
        depend(s, operation, ring(s.queue, store).data, issue.DEPENDENCE)


@inlined
def _address(s: Any, line: Any, row: Any, cause: int) -> tuple[int, int]:
    """Add the address of a load or store. Gives that result, and what held it up."""
    core = s.core
    operation = begin(s, ALU if core.split_accesses else FREE, 1, cause)
    _read(s, operation, line.a)
    if line.kind == LOAD:
        _read_others(s, operation, line)
    added, cause = submit(s, operation), operation.cause
    if line.kind == STORE:
        operation = begin(s, FREE, 0, cause)  # it ends when all store addresses so far are known
        depend(s, operation, added, issue.ALIAS)
        depend(s, operation, core.store_addresses, issue.ALIAS)
        core.store_addresses = submit(s, operation)
        entry, bucket = ring(s.queue, core.accesses), U(row.address >> 2 & len(s.newest) - 1)
        entry.address, entry.addressed, entry.data = row.address, added, s.producers[line.b]
        entry.older, s.newest[bucket] = s.newest[bucket], core.accesses
    return added, cause


@inlined
def _dispatch(s: Any, line: Any, kind: int, address: int) -> None:
    """Put an executed line into the window."""
    core, d, more = s.core, line.d, line.more  # read before any store, which a later load may wait for
    cause, row = _fetch(s, line), ring(s.window, core.instructions)
    row.fetched, row.dispatched, row.committed, row.kind = core.fetch, core.dispatch, NEVER, kind
    if kind != PLAIN:
        row.address, row.store = address, NONE
    added, cause = _address(s, line, row, cause) if kind >= LOAD else (0, cause)
    operation = begin(s, line.unit, line.latency, cause)
    operation.urgent = kind >= DIRECT_LOAD or kind == BRANCH or kind == JUMP or line.unit == issue.MULTIPLIER
    if kind >= LOAD:
        depend(s, operation, added, issue.INHERITED)
    else:
        _read(s, operation, line.a)
    if kind != LOAD:
        _read_others(s, operation, line)
    if kind == LOAD or kind == DIRECT_LOAD:
        operation.action = issue.READ
        _order(s, operation, row)
    elif kind == UNORDERED_LOAD:
        operation.action = issue.READ if line.unit == PORT else issue.READ_SIDE
        operation.time = max(operation.time, core.synced)
    elif kind == SYNC:
        core.synced = NEVER
    elif (kind == BRANCH or kind == JUMP) and _mispredicts(s, line, address != 0):
        operation.action = issue.REDIRECT
    result = submit(s, operation)
    if not s.clocked:  # it has issued already
        row.issued = operation.time
        result = result if kind == PLAIN else issue.act(s, operation, row, row.issued)
        operation.time = result
    row.result = s.producers[U(d)] = result
    for k in range(1, s.writes.shape[1] if more else 1):
        s.producers[s.writes[line.index, k]] = result
    if kind >= DIRECT_LOAD:
        ring(s.queue, core.accesses).committed = NEVER
        core.accesses += 1
    core.instructions += 1


@inlined
def _commit(s: Any, row: Any, kind: int, operation: Any) -> None:
    """Commit the oldest instruction, which has issued. The cycles since the last commit go to its cause."""
    core = s.core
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
    if 0 <= core.retired - core.first_logged < len(s.log):
        s.log[core.retired - core.first_logged] = row
    core.retired += 1


@fast_with(cache, issue, reference, _nrt=False)
def _oldest_first(state: State, lines: Any, addresses: Any) -> int:
    """Time the instructions, and return how many: fewer than all if `used` needs more cycles."""
    s = by_reference(state)
    assert not s.clocked  # which lets the compiler leave out the other order
    core, done = s.core, 0
    while done < len(lines) and core.commit - core.dispatch + issue.SPARE < len(s.used):
        line, row = s.code[U(lines[U(done)])], ring(s.window, core.instructions)
        if line.kind == PLAIN:  # most are, and a constant gives them shorter code
            _dispatch(s, line, PLAIN, 0)
            _commit(s, row, PLAIN, s.new)
        else:
            _dispatch(s, line, line.kind, addresses[U(done)])
            _commit(s, row, line.kind, s.new)
        done += 1
    assign(state.core, core)
    return done


@fast_with(cache, issue, reference, _nrt=False)
def _clocked(state: State, lines: Any, addresses: Any) -> int:
    """Dispatch all the instructions, and keep the clock up with them. Given none, finish those in flight."""
    s = by_reference(state)
    assert s.clocked
    core, done = s.core, 0
    while done < len(lines) or (not len(lines) and core.retired < core.instructions):
        if not len(lines) or core.clock <= core.dispatch or max(_room(s), core.fetch, core.synced) == NEVER:
            issue.tick(s)
            while core.retired < core.instructions:
                row = ring(s.window, core.retired)
                if ring(s.operations, row.result).pending != NONE:
                    break
                _commit(s, row, row.kind, ring(s.operations, row.result))
        else:
            line = s.code[U(lines[U(done)])]
            if line.kind == PLAIN:
                _dispatch(s, line, PLAIN, 0)
            else:
                _dispatch(s, line, line.kind, addresses[U(done)])
            done += 1
    assign(state.core, core)
    return done


vars(getattr(_clocked, "py_func", _clocked))["rounds"] = 2  # a second round of optimisation gains 8%


def _ring(least: int, dtype: Any, *columns: int) -> NDArray[Any]:
    return np.zeros((1 << int(least - 1).bit_length(), *columns), dtype=dtype)


class OutOfOrderTiming:
    """The timing model of an out-of-order core, given the `work` of each line.

    `units` counts the ALUs, multipliers, rotators and cache ports. The cycles from one commit to the next
    go to whatever last held the later instruction up. The predictor has two-bit counters, chosen by the
    branch's address XOR the last outcomes, and at first weakly taken. Targets are always predicted.
    """

    def __init__(
        self, code: Code, p: Mapping[str, Any], work: Sequence[Work], units: list[int],
        side_ports: int, table_bytes: int,
    ) -> None:  # fmt: skip
        numbers, reads, writes, address, *_ = code.columns
        more = (reads[:, 2] >= 0) | (writes[:, 1:] >= 0).any(axis=1)
        # No source becomes a register that nothing writes, and no result one that nothing reads.
        reads, writes = reads % (len(numbers) + 1), writes % (len(numbers) + 2)
        columns = ints(chain(*work)).reshape(-1, 3), address, np.arange(len(work))
        lines = np.column_stack([*columns, reads[:, :2], writes[:, 0], more]).view(LINE)[:, 0]
        sides = max(0, int(lines["unit"].max()) + 1 - SIDE_CACHES)
        capacity = np.array([*[p["issue_width"]] * ALU, *units, *[side_ports] * sides])
        accesses = min(p["window"], p["load_store_queue"])
        operations, core = _ring(p["window"] + 2 * accesses + 3, issue.OPERATION), np.zeros(1, dtype=CORE)[0]
        for name in PARAMETERS.split():
            core[name] = p[name]
        # Where nothing is limited, nothing competes, and the order makes no difference.
        clocked = p["issue_order"] != "oldest" and int(capacity.min()) < UNLIMITED
        self._advance = _clocked if clocked else _oldest_first
        # Operation 0 and store 0 stand for none, so they must seem long gone.
        core["operations"], core["accesses"], core["retired_accesses"] = len(operations), UNLIMITED, UNLIMITED
        core["commit"], core["fetch_line"], core["fetch_cause"] = -1, -1, FETCH
        self.remembers = not (p["perfect_memory"] and p["perfect_prediction"])
        self.state = State(
            clocked, core, operations[0], lines, reads, writes, *cache.second_level(p),
            operations, capacity,
            producers=np.zeros(len(numbers) + 2, dtype=np.int64),  # each register's latest result
            window=_ring(max(p["window"], p["issue_width"]), ROW),
            queue=_ring(2 * p["load_store_queue"], ENTRY),
            newest=_ring(8 * p["load_store_queue"], np.int64),  # lists of the queued stores, by address
            counters=np.full(p["predictor_counters"], 2),
            booked=np.zeros(len(CAUSES), dtype=np.int64),
            log=np.zeros(0, dtype=ROW),
            icache=cache.first_level(p),
            dcache=cache.first_level(p),
            links=_ring(p["window"] * reads.shape[1] + 4 * accesses, issue.LINK),
            wheel=np.full(issue.WHEEL, NONE),
            ready=_ring(len(operations) // 64 + 2, np.int64),
            urgent=np.zeros(len(operations), dtype=np.int64),
            passed=np.zeros(len(operations), dtype=np.int64),  # ready ones that found their unit full
            waiting=np.zeros_like(capacity),  # how many ready operations each unit has
            used=_ring(256 + p["window"] * clocked * bool(sides), np.int64, len(capacity)),
            floor=np.zeros_like(capacity),
            sectors=np.full((sides, table_bytes // issue.SECTOR_BYTES + 1), -1),  # their arrivals, then a tag
        )  # fmt: skip

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        while (done := self._advance(self.state, lines, addresses)) < len(lines):
            lines, addresses = lines[done:], addresses[done:]
            self.state = self.state._replace(used=np.tile(self.state.used, (4, 1)))

    def causes(self) -> dict[str, int]:
        core = self.state.core
        if core["retired"] < core["instructions"]:
            self.advance(np.zeros(0, dtype=np.int32), np.zeros(0, dtype=np.int64))
        core["fetch"], core["fetched"], core["blocks"] = core["commit"] + 1, 0, 0
        return dict(zip(CAUSES, self.state.booked.tolist(), strict=True))

    def watch(self, start: int, count: int) -> NDArray[Any]:
        """An array that will hold the ROW of `count` instructions as they commit, after the next `start`."""
        self.state.core["first_logged"] = self.state.core["instructions"] + start
        self.state = self.state._replace(log=np.zeros(count, dtype=ROW))
        return np.asarray(self.state.log)
