"""A bottom-up list scheduler: in each cycle it takes the ready instructions with the longest paths.

Working backwards puts the loop's branch at its fixed distance from the end, and fetches keys no sooner
than they are needed. The order that the block comes in fits the registers. An instruction may leave
that order only if what remains still fits, so the scheduler never runs out of registers or has to spill.
"""

from typing import Any, NamedTuple

import numpy as np

from reproduce.jit import fast

DISTANCE, SEQUENCE = range(2)  # the rows of a schedule; see `_pass`
CYCLE, COUNT = range(2)  # of the latest reads of a value
ORDER, WINDOW = range(2)  # the columns of TRIES
GRAIN = 16  # priorities count sixteenths of a cycle
UNLIMITED = 1 << 20
U = np.uint32  # an unsigned index needs no test for counting from the end
# Each try: how much the given order counts beside the path, and how many cycles off the longest path
# an instruction may be if it takes a register.
TRIES = np.array([(0, UNLIMITED), (0, 6), (8, UNLIMITED), (8, 4), (0, 2), (32, 8), (256, UNLIMITED)])


class Problem(NamedTuple):
    """A block to schedule, as arrays. The nodes' order fits the registers; lists are padded with -1."""

    edge_start: Any  # node -> its first incoming edge
    edge_from: Any
    edge_latency: Any
    pools: Any  # node -> the pools of resources that it takes a place in
    pool_bits: Any  # the same, a bit for each
    capacity: Any  # pool -> places
    bank: Any  # node -> its memory bank's number, or 0
    stall: Any  # bank, bank -> the expected stall if they share a cycle, times GRAIN
    occupancy: Any
    planned: Any  # node -> the cycle that an earlier pass planned, or 0
    head: Any  # node -> the least distance from the block's start to its issue
    tail: Any  # node -> the least distance from its issue to the block's end
    sources: Any  # node -> values, with -1 for one that it reads again
    reads: Any  # node -> how often it reads each
    results: Any  # node -> the files of its results
    file: Any  # value -> file
    last_use: Any  # value -> node, or the number of nodes if it outlives the block
    pressure: Any  # file, node -> live values after the node
    limit: Any  # file -> registers
    terminator: bool  # the last node is issued exactly `tail` cycles before the end
    most_reads: int


@fast
def random_below(state: Any, bound: int) -> Any:
    """The next number of a seeded generator that is the same everywhere (splitmix64)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = (state[0] ^ state[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(z >> np.uint64(33)) % bound


@fast
def _depths(p: Problem, least: Any) -> Any:
    depth = least.astype(np.int64)
    for j in range(len(depth)):
        for e in range(p.edge_start[j], p.edge_start[j + 1]):
            depth[j] = max(depth[j], depth[p.edge_from[e]] + p.edge_latency[e])
    return depth


@fast
def _pass(
    p: Problem, priority: Any, depth: Any, due: Any, shy: int, window: int, give_up: int, out: Any
) -> tuple[int, int]:
    """Make one schedule: each node's distance from the end, and the order of issue.

    Returns the length, and the expected stalls times GRAIN, as soon as their cost must reach `give_up`.
    A node issues at least `depth` cycles after the start and `due` cycles before the end, and if `shy`
    no access risks a bank conflict.

    One function, as Numba counts references to every array at every call.
    """
    edge_start, edge_from, edge_latency = p.edge_start.view(U), p.edge_from.view(U), p.edge_latency
    pools, pool_bits, capacity, bank, stall = p.pools, p.pool_bits, p.capacity, p.bank.view(U), p.stall
    occupancy, tail, limit = p.occupancy, p.tail, p.limit
    sources, reads, results = p.sources, p.reads, p.results
    file, last_use = p.file.view(U), p.last_use.view(U)
    before_end, sequence = out[DISTANCE], out[SEQUENCE]
    n, pressure, longest = len(occupancy), p.pressure.copy(), 1
    waiting, earliest = np.zeros(n, dtype=np.int32), due.copy()
    for e in range(len(edge_from)):
        waiting[edge_from[e]] += 1
    work = np.zeros(len(capacity) + 1, dtype=np.int64)  # still to do in each pool; -1 is padding
    for j in range(n):
        longest = max(longest, occupancy[j], tail[j])
        before_end[j] = -1
        for c in range(pools.shape[1]):
            work[pools[j, c]] += occupancy[j]
    rows = 4
    while rows < 2 * longest + 2:
        rows *= 2
    used = np.zeros((rows, len(capacity)), dtype=np.int32)  # a ring over the cycles
    ring = U(rows - 1)
    full = np.zeros(rows, dtype=np.int64)  # a bit for each pool that is used up
    live, read = last_use == n, np.zeros((len(file), 2), dtype=np.int32)
    ready, count = np.empty(n, dtype=U), 0  # by rising priority
    fresh, new = np.empty(n, dtype=U), 0
    for j in range(n):
        if waiting[j] == 0:
            fresh[new] = j
            new += 1
    # The nodes that are left, as a linked list from the last one, `top`. Only their pressures are kept up.
    below, above, top, placed, cycle, stalls = np.arange(-1, n), np.arange(1, n + 2), n - 1, 0, 0, 0
    counted = limit[0] < UNLIMITED  # whether pressure matters at all
    length = 0  # the least that it can still be, by the paths and by the pools; in the end it is exact
    sharer = U(0)  # the bank used in this cycle
    while placed < n and length * GRAIN + stalls < give_up:
        for f in range(new):
            k = count
            while k and priority[ready[U(k - 1)]] > priority[fresh[f]]:
                ready[U(k)] = ready[U(k - 1)]
                k -= 1
            ready[k] = fresh[f]
            count += 1
        new, found, at = 0, -1, 0
        for k in range(count - 1, -1, -1):
            j = ready[U(k)]
            at = cycle + occupancy[j] - 1
            if p.terminator and placed == 0:
                if j != n - 1:
                    continue
                at = earliest[j]
            elif at < earliest[j] or (cycle == 0 and occupancy[j] > 0):
                continue
            taken = 0
            for t in range(at - occupancy[j] + 1, at + 1):
                taken |= full[t & ring]
            fits = not pool_bits[j] & taken and stall[bank[j], sharer] < (1 if shy else GRAIN)
            for c in range(1, pools.shape[1] if fits else 0):
                if pools[j, c] == pools[j, c - 1] >= 0:  # it takes two places
                    for t in range(at - occupancy[j] + 1, at + 1):
                        fits &= used[t & ring, pools[j, c]] + 2 <= capacity[pools[j, c]]
            for s in range(sources.shape[1] if fits else 0):
                v = sources[j, s]
                if v < 0:
                    continue
                if read[v, CYCLE] == at and read[v, COUNT] + reads[j, s] > p.most_reads:
                    fits = False
                if live[v] or j == top or not fits:
                    continue
                # This source would now live from its last use to here, and the results not at all.
                grows, start = 0, last_use[v]
                for t in range(results.shape[1]):
                    grows -= results[j, t] == file[v]
                for t in range(sources.shape[1]):
                    w = sources[j, t]
                    grows += w >= 0 and not live[w] and file[w] == file[v] and last_use[w] <= start
                if grows > 0:
                    fits, q = priority[j] + window * GRAIN >= priority[ready[count - 1]], top
                    while fits and counted and q >= start:
                        fits, q = pressure[file[v], U(q)] + grows <= limit[file[v]], below[U(q)]
            if fits:
                found = k
                break
        if found < 0:
            full[cycle & ring] = 0
            for pool in range(len(capacity)):
                work[pool] -= used[cycle & ring, pool]
                used[cycle & ring, pool] = 0
                length = max(length, cycle + work[pool] // capacity[pool])
            cycle, sharer = cycle + 1, U(0)
            continue
        j = ready[found]
        count -= 1
        for k in range(found, count):
            ready[U(k)] = ready[U(k + 1)]
        before_end[j], sequence[n - 1 - placed] = at, j
        below[above[j]], above[below[j]] = below[j], above[j]
        placed, top = placed + 1, below[n]
        length, stalls = max(length, at + depth[j]), stalls + stall[bank[j], sharer]
        sharer = bank[j] if bank[j] else sharer
        for c in range(pools.shape[1]):
            pool = pools[j, c]
            for t in range(at - occupancy[j] + 1, at + 1 if pool >= 0 else 0):
                used[t & ring, pool] += 1
                full[t & ring] |= (used[t & ring, pool] >= capacity[pool]) << pool
        for t in range(results.shape[1]):
            q = top
            while counted and results[j, t] >= 0 and q > j:
                pressure[U(results[j, t]), U(q)] -= 1
                q = below[U(q)]
        for s in range(sources.shape[1]):
            v = sources[j, s]
            if v >= 0:
                read[v, COUNT] = reads[j, s] + (read[v, COUNT] if read[v, CYCLE] == at else 0)
                read[v, CYCLE] = at
                q, live[v] = -1 if live[v] else top, True
                while counted and q >= last_use[v]:
                    pressure[file[v], U(q)] += 1
                    q = below[U(q)]
        for e in range(edge_start[j], edge_start[j + 1]):
            i = edge_from[e]
            earliest[i] = max(earliest[i], at + edge_latency[e])
            waiting[i] -= 1
            if waiting[i] == 0:
                fresh[new] = i
                new += 1
    return length, stalls


@fast
def solve(p: Problem, seed: int, enough: int) -> Any:
    """The best of a few list schedules. Ties go to the later node, or by lot if `seed` is not 0.

    Returns the length, the cycles with expected stalls, and the rows that `_pass` fills.
    """
    n, state = len(p.occupancy), np.full(1, seed, dtype=np.uint64)
    plain, planned = _depths(p, p.head), _depths(p, np.maximum(p.head, p.planned))
    enough = GRAIN * max(enough, (plain + p.tail).max())
    ties = np.array([random_below(state, GRAIN) if seed else 0 for _ in range(n)])
    best, trial = np.zeros((2, n), dtype=np.int32), np.zeros((2, n), dtype=np.int32)
    # The last tries follow the plan to the cycle, as far as the registers allow.
    exact, end, cost, length = p.tail.copy(), (planned + p.tail).max(), 1 << 40, 0
    for j in range(n - p.terminator):
        exact[j] = end - planned[j] if p.planned[j] else p.tail[j]
    for shy in range(1 + p.stall.any()):
        for depth, due in [(plain, p.tail), (planned, p.tail), (planned, exact)][: 1 + 2 * p.planned.any()]:
            for t in range(len(TRIES) if cost > enough else 0):
                by_order = np.arange(n) * TRIES[t, ORDER] * length // n
                priority = (depth * GRAIN + by_order) * GRAIN // (GRAIN + TRIES[t, ORDER]) + ties
                cycles, stalls = _pass(p, priority, plain, due, shy, TRIES[t, WINDOW], cost, trial)
                if cycles * GRAIN + stalls < cost:
                    cost, length, best, trial = cycles * GRAIN + stalls, cycles, trial, best
    return length, cost / GRAIN, best
