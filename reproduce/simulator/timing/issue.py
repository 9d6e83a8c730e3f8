"""The issue stage of the out-of-order core: operations wait for their operands, and then for a unit.

There are two orders among ready operations. With the oldest first, none ever delays an older one, so
each is given its cycle as soon as it is dispatched. In sim-outorder's order, branches, multiplies and the
accesses of the load/store queue go first: the last to become ready, and then the youngest. The others follow
by age. A younger operation can then delay an older one, so a clock steps through the cycles.

Each function takes the `State` of `out_of_order`. Where `clocked` is an argument it is a constant, so that
each order gets code of its own. A result is known by its cycle or, if `clocked`, by its operation's number.
"""

from typing import Any

import numpy as np

from reproduce.jit import inlined

from . import cache, hierarchy
from .hierarchy import arrival, at_hand

# What is counted in each cycle. A FREE operation takes nothing, not even an issue slot.
SLOT, NO_UNIT, FREE, ALU, MULTIPLIER, ROTATOR, PORT, SIDE_CACHES = range(8)
CAUSES = "dependence", "fetch", "branch", "window", "alias", "issue", "units", "memory"
DEPENDENCE, FETCH, MISPREDICTION, WINDOW, ALIAS, ISSUE, UNITS, MEMORY = range(len(CAUSES))
INHERITED = -1  # the cause of a wait that goes to whatever held up the producer
COMPUTE, REDIRECT, READ, READ_SIDE = range(4)  # what an operation does when it issues
NONE, NEVER = -1, 1 << 62  # no operation or link, and a cycle that is not known yet
SECTOR_BYTES = 32  # a side cache holds one aligned table, and fills it by sectors
WHEEL = 64  # lists of the operations whose operands are on their way, by cycle
SPARE = 64  # cycles of `used` for a new instruction's bookings, and for past ones that are not yet cleared
U: Any = np.uint64  # an unsigned index needs no test for counting from the end

# An operation. `time` is its earliest cycle to issue, and after that the cycle of its result. `pending`
# counts its producers that have not issued, and is NONE once it has itself. `consumers` starts a list of
# links, `next` continues a list of the wheel, and `row` is its instruction's in the window.
_SMALL = "pending consumers next row unit latency action urgent cause"
OPERATION = np.dtype([("time", np.int64), *((name, np.int32) for name in _SMALL.split())])
LINK = np.dtype([("consumer", np.int32), ("next", np.int32), ("cause", np.int32)])


@inlined()
def ring(array: Any, number: int) -> Any:
    """An entry of a circular array, whose length is a power of two."""
    return array[U(number & len(array) - 1)]


@inlined()
def _full(s: Any, t: int, unit: int) -> bool:
    """Whether all units of a kind, or all issue slots, are taken in cycle t."""
    return bool(s.used[U(t & len(s.used) - 1), U(unit)] >= s.capacity[U(unit)])


@inlined()
def _take(s: Any, t: int, unit: int) -> None:
    s.used[U(t & len(s.used) - 1), U(unit)] += 1


@inlined()
def begin(s: Any, unit: int, latency: int, cause: int, clocked: bool) -> Any:
    """A new operation of the instruction that is being dispatched. `cause` has held it up so far."""
    core = s.core[0]
    new = ring(s.operations, core.operations) if clocked else s.operations[0]
    new.time, new.unit, new.latency, new.action, new.cause = core.dispatch + 1, unit, latency, COMPUTE, cause
    if clocked:
        new.pending, new.consumers, new.urgent = 0, NONE, False
        new.row = core.instructions & len(s.window) - 1
    return new


@inlined()
def _delay(operation: Any, producer: Any, cause: int) -> None:
    if producer.time > operation.time:
        operation.time, operation.cause = producer.time, producer.cause if cause == INHERITED else cause


@inlined()
def depend(s: Any, operation: Any, result: int, cause: int, clocked: bool) -> None:
    """Make the new operation wait for a result."""
    core, producer = s.core[0], ring(s.operations, result)
    if not clocked:
        if result > operation.time:
            operation.time, operation.cause = result, operation.cause if cause == INHERITED else cause
    elif core.operations - result >= len(s.operations):  # it came long ago
        return
    elif producer.pending == NONE:
        _delay(operation, producer, cause)
    else:
        link = ring(s.links, core.links)
        link.consumer, link.next, link.cause = core.operations, producer.consumers, cause
        producer.consumers = core.links & len(s.links) - 1
        operation.pending += 1
        core.links += 1


@inlined()
def _await_cycle(s: Any, number: int) -> None:
    operation = ring(s.operations, number)
    slot = U(max(operation.time, s.core[0].clock) & WHEEL - 1)
    operation.next, s.wheel[slot] = s.wheel[slot], number & len(s.operations) - 1


@inlined()
def _complete(s: Any, operation: Any, result: int) -> None:
    """Tell an operation's consumers when its result comes."""
    operation.time, operation.pending, at = result, NONE, operation.consumers
    while at != NONE:
        link = s.links[U(at)]
        consumer, at = ring(s.operations, link.consumer), link.next
        _delay(consumer, operation, link.cause)
        consumer.pending -= 1
        if not consumer.pending:
            _await_cycle(s, link.consumer)


@inlined(cache, hierarchy)
def data_arrival(s: Any, address: int, t: int) -> int:
    """When the data cache has the line for an access in cycle t."""
    tlb, l1, fills = s.dcache
    if s.core[0].perfect_memory or at_hand(tlb, l1, fills, address, t):
        return t
    return arrival(tlb, l1, fills, s.l2, s.bus, address, t, True)


@inlined(cache, hierarchy)
def _sector_arrival(s: Any, side: int, address: int, t: int) -> int:
    """When a side cache has the sector for an access in cycle t. It takes a port to fetch one."""
    tag = s.sectors.shape[1] - 1
    table, sector = divmod(address // SECTOR_BYTES, tag)
    if s.sectors[side, tag] != table:
        for other in range(tag):
            s.sectors[side, other] = -1
        s.sectors[side, tag] = table
    if s.sectors[side, sector] < 0:
        while _full(s, t, PORT):
            t += 1
        _take(s, t, PORT)
        s.sectors[side, sector] = data_arrival(s, address, t) + s.core[0].load_latency - 1
    return int(s.sectors[side, sector])


@inlined(cache, hierarchy)
def _issue(s: Any, operation: Any, row: Any, t: int) -> int:
    """Issue an operation in cycle t, which has room for it, and give the cycle of its result."""
    core = s.core[0]
    _take(s, t, SLOT)
    _take(s, t, operation.unit)
    if t > operation.time:
        operation.cause = ISSUE if _full(s, t - 1, SLOT) else UNITS
    row.issued, result, arrives = t, t + operation.latency, t
    if operation.action == READ:
        if row.store != NONE and t < ring(s.queue, row.store).committed:  # forwarded from the queue
            result = min(result, t + 1)
        else:
            arrives = data_arrival(s, row.address, t)
    elif operation.action == READ_SIDE and not core.perfect_memory:
        arrives = _sector_arrival(s, operation.unit - SIDE_CACHES, row.address, t)
    elif operation.action == REDIRECT:  # written back 3 cycles after its fetch, it costs just the penalty
        core.fetch = result + core.misprediction_penalty - 2
    if arrives > t:
        result, operation.cause = result + arrives - t, MEMORY
    return int(result)


@inlined(cache, hierarchy)
def submit(s: Any, operation: Any, row: Any, clocked: bool) -> int:
    """Take the new operation, whose dependences have all been given, and give its result."""
    core, unit = s.core[0], U(operation.unit)
    if clocked:
        if not operation.pending:
            _await_cycle(s, core.operations)
        core.operations += 1
        return int(core.operations - 1)
    if unit == FREE:
        operation.time += operation.latency
    else:  # all cycles before a unit's floor are full
        t = max(operation.time, s.floor[unit])
        lowest = t <= max(s.floor[unit], core.dispatch + 1)
        while _full(s, t, SLOT) or _full(s, t, unit):
            t += 1
        if lowest:
            s.floor[unit] = t
        operation.time = _issue(s, operation, row, t)
    return int(operation.time)


@inlined()
def _push(heap: Any, size: int, key: int) -> None:
    while size and heap[U(size - 1 >> 1)] > key:
        heap[U(size)], size = heap[U(size - 1 >> 1)], size - 1 >> 1
    heap[U(size)] = key


@inlined()
def _pop(heap: Any, size: int) -> None:
    """Remove the least key, leaving `size` of them."""
    key, at, child = heap[U(size)], 0, 1
    while child < size:
        child += heap[U(child + 1)] < heap[U(child)]
        if key <= heap[U(child)]:
            break
        heap[U(at)], at, child = heap[U(child)], child, 2 * child + 1
    heap[U(at)] = key


@inlined(cache, hierarchy)
def tick(s: Any) -> None:
    """Issue the operations of one cycle. The ready ones are a heap of their numbers, negative if urgent."""
    core, size = s.core[0], len(s.operations)
    now, ready, passed, later = core.clock, core.ready, 0, NONE
    slot = U(now & WHEEL - 1)
    while True:
        while s.wheel[slot] != NONE:
            at = s.wheel[slot]
            operation = s.operations[U(at)]
            s.wheel[slot] = operation.next
            if operation.time > now:  # it waits for another turn of the wheel
                operation.next, later = later, at
            elif operation.unit == FREE:
                _complete(s, operation, now + operation.latency)
            else:
                number = core.operations - (core.operations - at - 1 & size - 1) - 1
                _push(s.ready, ready, ~(now * size + number) if operation.urgent else number)
                s.waiting[U(operation.unit)] += 1
                ready += 1
        if not ready or _full(s, now, SLOT):
            break
        key = s.ready[0]
        operation = ring(s.operations, ~key if key < 0 else key)
        unit = U(operation.unit)
        full = _full(s, now, unit)
        if full and not _any_unit_serves(s, now):
            break
        ready -= 1
        _pop(s.ready, ready)
        if not full:
            s.waiting[unit] -= 1
            _complete(s, operation, _issue(s, operation, s.window[U(operation.row)], now))
        else:
            s.passed[U(passed)], passed = key, passed + 1
    for k in range(passed):
        _push(s.ready, ready + k, s.passed[U(k)])
    s.wheel[slot], core.ready, core.clock = later, ready + passed, now + 1
    forget(s, now)


@inlined()
def _any_unit_serves(s: Any, t: int) -> bool:
    serves = False
    for unit in range(len(s.waiting)):
        serves |= s.waiting[unit] > 0 and not _full(s, t, unit)
    return serves


@inlined()
def forget(s: Any, t: int) -> None:
    """Free the counts of the cycles before t for later ones, many at a time."""
    core = s.core[0]
    if t - core.forgotten < SPARE // 2:
        return
    for past in range(core.forgotten, min(t, core.forgotten + len(s.used))):
        for unit in range(s.used.shape[1]):
            s.used[U(past & len(s.used) - 1), U(unit)] = 0
    core.forgotten = t
