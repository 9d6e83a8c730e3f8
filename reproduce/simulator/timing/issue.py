"""The issue stage of the out-of-order core: operations wait for their operands, and then for a unit.

There are two orders among ready operations. With the oldest first, none ever delays an older one, so
each is given its cycle as soon as it is dispatched. In sim-outorder's order, branches, multiplies and the
accesses of the load/store queue go first: the last to become ready, and then the youngest. The others follow
by age. A younger operation can then delay an older one, so a clock steps through the cycles.

Each function takes the `State` of `out_of_order`. A result is known by its cycle or, if the state is
`clocked`, by its operation's number.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from reproduce.jit import inlined

from .cache import U, arrival, at_hand

# What is counted in each cycle. A FREE operation takes nothing, not even an issue slot.
SLOT, NO_UNIT, FREE, ALU, MULTIPLIER, ROTATOR, PORT, SIDE_CACHES = range(8)
CAUSES = "dependence", "fetch", "branch", "window", "alias", "issue", "units", "memory"
# The cause of a wait is INHERITED if it is whatever held up the producer.
DEPENDENCE, FETCH, MISPREDICTION, WINDOW, ALIAS, ISSUE, UNITS, MEMORY, INHERITED = range(len(CAUSES) + 1)
COMPUTE, REDIRECT, READ, READ_SIDE = range(4)  # what an operation does when it issues
NONE, NEVER = -1, 1 << 62  # no operation or link, and a cycle that is not known yet
SECTOR_BYTES = 32  # a side cache holds one aligned table, and fills it by sectors
WHEEL = 64  # lists of the operations whose operands are on their way, by cycle
SPARE = 64  # cycles of `used` for a new instruction's bookings
CYCLE = 1 << 20  # `used` counts for cycle t from t * CYCLE on, so that an earlier cycle's count means none


def record(wide: str, narrow: str = "") -> np.dtype[Any]:
    """The type of a record with these fields of 64 bits, and these of 32."""
    return np.dtype([(name, "i8") for name in wide.split()] + [(name, "i4") for name in narrow.split()])


# An operation. `time` is its earliest cycle to issue, and after that the cycle of its result. `pending`
# counts its producers that have not issued, and is NONE once it has itself. `consumers` starts a list of
# links, `next` continues a list of the wheel, and `instruction` is the number of the one that it is part of.
OPERATION = record("time consumers next instruction unit cause", "pending latency action urgent")
LINK = record("consumer", "next cause")


@inlined
def ring(array: Any, number: int) -> Any:
    """An entry of a circular array, whose length is a power of two."""
    return array[U(number & len(array) - 1)]


@inlined
def _full(s: Any, t: int, unit: int) -> bool:
    """Whether all units of a kind, or all issue slots, are taken in cycle t."""
    return bool(s.used[U(t & len(s.used) - 1), U(unit)] >= t * CYCLE + s.capacity[U(unit)])


@inlined
def _take(s: Any, t: int, unit: int) -> None:
    at = U(t & len(s.used) - 1), U(unit)
    s.used[at] = max(s.used[at], t * CYCLE) + 1


@inlined
def begin(s: Any, unit: int, latency: int, cause: int) -> Any:
    """A new operation of the instruction that is being dispatched. `cause` has held it up so far."""
    core = s.core
    new = ring(s.operations, core.operations) if s.clocked else s.new
    new.time, new.unit, new.latency, new.action, new.cause = core.dispatch + 1, unit, latency, COMPUTE, cause
    if s.clocked:
        new.pending, new.consumers, new.urgent, new.instruction = 0, NONE, False, core.instructions
    return new


@inlined
def _delay(operation: Any, until: int, cause: int, inherited: int) -> None:
    """Let an operation issue no earlier than a cycle."""
    cause = inherited if cause == INHERITED else cause
    operation.cause = cause if until > operation.time else operation.cause
    operation.time = max(operation.time, until)


@inlined
def depend(s: Any, operation: Any, result: int, cause: int) -> None:
    """Make the new operation wait for a result."""
    core, producer = s.core, ring(s.operations, result)
    if not s.clocked:
        _delay(operation, result, cause, operation.cause)
    elif core.operations - result >= len(s.operations):  # it came long ago
        return
    elif producer.pending == NONE:
        _delay(operation, producer.time, cause, producer.cause)
    else:
        link = ring(s.links, core.links)
        link.consumer, link.next, link.cause = core.operations, producer.consumers, cause
        producer.consumers = core.links & len(s.links) - 1
        operation.pending += 1
        core.links += 1


@inlined
def _await_cycle(s: Any, operation: Any, number: int) -> None:
    slot = U(max(operation.time, s.core.clock) & WHEEL - 1)
    operation.next, s.wheel[slot] = s.wheel[slot], number


@inlined
def _complete(s: Any, operation: Any, result: int) -> None:
    """Tell an operation's consumers when its result comes."""
    at, cause = operation.consumers, operation.cause
    operation.time, operation.pending = result, NONE
    while at != NONE:
        link = s.links[U(at)]
        number, at = link.consumer, link.next
        consumer = ring(s.operations, number)
        pending = consumer.pending - 1
        _delay(consumer, result, link.cause, cause)
        consumer.pending = pending
        if not pending:
            _await_cycle(s, consumer, number)


@inlined
def data_arrival(s: Any, address: int, t: int) -> int:
    """When the data cache has the line for an access in cycle t."""
    tlb, l1, fills = s.dcache
    if s.core.perfect_memory or at_hand(tlb, l1, fills, address, t):
        return t
    return arrival(tlb, l1, fills, s.l2, s.bus, address, t, True)


@inlined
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
        s.sectors[side, sector] = data_arrival(s, address, t) + s.core.load_latency - 1
    return int(s.sectors[side, sector])


@inlined
def _occupy(s: Any, operation: Any, t: int) -> int:
    """Issue an operation in cycle t, which has room for it, and give the cycle of a computed result."""
    unit, result = operation.unit, t + operation.latency
    _delay(operation, t, ISSUE if _full(s, t - 1, SLOT) else UNITS, UNITS)
    _take(s, t, SLOT)
    _take(s, t, unit)
    return int(result)


@inlined
def act(s: Any, operation: Any, row: Any, t: int) -> int:
    """Do the action of an operation that has issued in cycle t, and give the cycle of its result."""
    core, result, arrives = s.core, t + operation.latency, t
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


@inlined
def submit(s: Any, operation: Any) -> int:
    """Take the new operation, whose dependences have all been given, and give its result."""
    core, unit = s.core, operation.unit
    if s.clocked:
        if not operation.pending:
            _await_cycle(s, operation, core.operations)
        core.operations += 1
        return int(core.operations - 1)
    if unit == FREE:
        return int(operation.time + operation.latency)
    floor = s.floor[U(unit)]  # all cycles before it are full
    t = max(operation.time, floor)
    lowest = t <= max(floor, core.dispatch + 1)
    while _full(s, t, SLOT) | _full(s, t, unit):
        t += 1
    s.floor[U(unit)] = t if lowest else floor
    return _occupy(s, operation, t)


@inlined
def _add_ready(s: Any, operation: Any, number: int) -> None:
    """Add to the ready operations. The urgent ones are a sorted stack, and the others a ring of bits.

    To an urgent one's number, the caller adds a whole turn of `operations` for each cycle so far, so that
    the last to become ready sorts last. No word of the ring before `core.oldest` has a bit set.
    """
    core = s.core
    if operation.urgent:
        at = core.urgent
        while at and s.urgent[U(at - 1)] > number:
            s.urgent[U(at)], at = s.urgent[U(at - 1)], at - 1
        s.urgent[U(at)] = number
        core.urgent += 1
    else:
        s.ready[U(number >> 6 & len(s.ready) - 1)] |= 1 << (number & 63)
        first = (core.operations >> 6) - len(s.ready) + 1  # the ring holds no earlier word
        core.oldest = max(first, min(core.oldest, number >> 6))


@inlined
def _next_ready(s: Any) -> int:
    """Remove the ready operation whose turn it is, and give a number that `ring` finds it by."""
    core = s.core
    if core.urgent:
        core.urgent -= 1
        return int(s.urgent[U(core.urgent)])
    word = core.oldest
    while not ring(s.ready, word):
        word += 1
    bits = ring(s.ready, word)
    s.ready[U(word & len(s.ready) - 1)], core.oldest = bits & bits - 1, word
    return int(64 * word + trailing_zeros(bits))


@inlined
def tick(s: Any) -> None:
    """Issue the operations of one cycle."""
    core = s.core
    now, ready, passed, later = core.clock, core.ready, 0, NONE
    slot = U(now & WHEEL - 1)
    while True:
        while s.wheel[slot] != NONE:
            number = s.wheel[slot]
            operation = ring(s.operations, number)
            s.wheel[slot] = operation.next
            if operation.time > now:  # it waits for another turn of the wheel
                operation.next, later = later, number
            elif operation.unit == FREE:
                _complete(s, operation, now + operation.latency)
            else:
                s.waiting[U(operation.unit)] += 1
                _add_ready(s, operation, number + operation.urgent * now * len(s.operations))
                ready += 1
        if not ready or _full(s, now, SLOT):
            break
        number, ready = _next_ready(s), ready - 1
        operation = ring(s.operations, number)
        if _full(s, now, operation.unit):
            s.passed[U(passed)], passed = number, passed + 1
            if not _any_unit_serves(s, now):
                break
        else:
            row = ring(s.window, operation.instruction)
            s.waiting[U(operation.unit)] -= 1
            row.issued, result = now, _occupy(s, operation, now)
            _complete(s, operation, act(s, operation, row, now) if operation.action else result)
    core.ready = ready + passed
    while passed:
        passed -= 1
        _add_ready(s, ring(s.operations, s.passed[U(passed)]), s.passed[U(passed)])
    s.wheel[slot], core.clock = later, now + 1


@inlined
def _any_unit_serves(s: Any, t: int) -> bool:
    for unit in range(len(s.waiting)):
        if s.waiting[unit] and not _full(s, t, unit):
            return True
    return False
