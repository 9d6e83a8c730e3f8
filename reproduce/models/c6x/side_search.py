"""The local search that assigns instructions to sides, in Numba.

A quick schedule, which places the most urgent instruction first wherever it can start soonest, judges
an assignment. The search changes *wishes*: the side that an instruction is told to take, if any, and
whether it should wait a cycle. It works on the whole function, and then on a moving window.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reproduce.compiler.schedule import list_scheduler as scheduler
from reproduce.compiler.schedule.list_scheduler import GRAIN, random_below
from reproduce.dataflow.arrays import ints, padded
from reproduce.dataflow.clusters import RESULT, Clusters
from reproduce.jit import fast_with, inlined

CYCLE = 256  # the cost of one
FREE = -1  # no wish, or no side
INVARIANT, EITHER = 2, 3  # beside the sides 0 and 1: made on any side that asks; left to the first reader
WINDOW = 64  # nodes, of which the first half are then fixed
AHEAD = 8  # cycles by which a node without predecessors may precede the one placed before it
SIDE, WAIT = range(2)  # the rows of the wishes
VALUE, START, END = range(3)  # the columns of `lives`
BLOCK, FIRST, PAST, FIRST_LIFE, PAST_LIFE, POSITIONS = range(6)  # the columns of a range of nodes
U: Any = np.uint64  # an unsigned index needs no test for counting from the end


class Problem(NamedTuple):
    """A function as arrays. Its nodes are in the order of placing, and lists are padded with -1."""

    edge_start: Any
    edge_from: Any
    edge_latency: Any
    blocks: Any  # each as a range of nodes
    weight: Any
    head: Any  # node -> the least distance from its block's start
    height: Any  # and from its block's end
    position: Any  # node -> its place in the order that spilling will be planned on
    early: Any  # node -> whether it loads a key or the like, for a reader in its block
    operands: Any  # node -> its three sources and its result
    follows: Any  # node -> the value whose side its result should have, as both belong to one phi
    arrives: Any  # node -> the side on which its first source arrives, if it reads an argument on entry
    bank: Any
    stall: Any
    bits: Any  # way -> a bit for each of its pools
    phis: Any  # -> inside, result
    lives: Any  # each block's live ranges, over the positions
    room: Any  # side -> registers
    register_cost: int  # of each one over that, in a window
    invariants: int  # the values below this number


class State(NamedTuple):
    """The state of the search: the side wished for each node and phi, and the placement that results."""

    wishes: Any
    side: Any  # of each value
    way: Any
    start: Any
    wanted: Any  # invariant, side -> whether the block reads it there
    used: Any  # cycle, pool -> places taken
    full: Any  # cycle -> a bit for each pool that is used up
    sharer: Any  # cycle -> the bank that it has an access to
    changes: Any  # side, position -> the step in live values; `_place` clears the sides 0 and 1


@inlined
def _side(side: Any, value: int) -> Any:
    return side[U(value)] if value >= 0 else FREE


@fast_with(scheduler, _nrt=False)  # it makes no array, so it need not count references to them
def _place(p: Problem, c: Clusters, s: State, part: Any, lives: Any, keep: int) -> int:
    """Schedule a range of nodes, and give its cost. The nodes below `keep` hold on to their resources."""
    edge_start, edge_from, edge_latency, operands = p.edge_start, p.edge_from, p.edge_latency, p.operands
    head, height, early, follows = p.head, p.height, p.early, p.follows
    arrives, bank, stall, bits = p.arrives, p.bank, p.stall, p.bits
    ways, producers, latency, crossing, sides, crossed, pools, capacity = c
    wishes, side, chosen, start, wanted, used, full, sharer, changes = s
    length, starts, extra, lean = 0, 0, 0, 0  # lean: how many more nodes side B has than side A
    for j in range(U(part[FIRST]), U(part[PAST])):
        ready = head[j]
        if edge_start[j] == edge_start[j + U(1)] and j > p.blocks[part[BLOCK], FIRST]:
            ready = max(ready, start[j - U(1)] - AHEAD)
        for e in range(U(edge_start[j]), U(edge_start[j + U(1)])):
            ready = max(ready, start[U(edge_from[e])] + edge_latency[e])
        first, second = _side(side, operands[j, 0]), _side(side, operands[j, 1])
        third, due = _side(side, operands[j, 2]), _side(side, follows[j])
        best, way, begins, moves = 1 << 60, U(0), U(0), 0
        for other in range(U(ways[j, 0]), U(ways[j, 1])):
            own, k, at = sides[other, RESULT], crossed[other], ready + wishes[WAIT, j]
            wrong = int(first == 1 - sides[other, 0]) + (second == 1 - sides[other, 1])
            wrong += int(third == 1 - sides[other, 2]) + (due == 1 - own)
            # A wish comes first, then few moves, an early start, no crossing, and the less busy side.
            shunned = 16 * (wishes[SIDE, j] == 1 - own) + wrong
            if shunned << 32 > best:
                continue
            shunned += 4 * (k >= 0 and side[U(operands[j, U(k)])] == INVARIANT)
            score = (shunned << 32) + 2 * (k >= 0) + ((lean > 0) == own)
            i = producers[j, U(k)] if k >= 0 else -1
            if i >= 0:
                at = max(at, start[U(i)] + latency[U(i)] + crossing[U(i)])
            at = max(at + (wrong > 0), arrives[j] == 1 - sides[other, 0])
            if score + 8 * at < best:
                while full[U(at)] & bits[other] or stall[U(bank[j]), U(sharer[U(at)])] >= GRAIN:
                    at += 1
                if score + 8 * at < best:
                    best, way, begins, moves = score + 8 * at, other, U(at), wrong
        chosen[j], start[j] = way, begins
        extra += CYCLE // 2 * moves + CYCLE // GRAIN * stall[U(bank[j]), U(sharer[begins])]
        if not sharer[begins]:
            sharer[begins] = bank[j]
        for k in range(pools.shape[1]):
            pool = pools[way, k]
            if pool >= 0:
                used[begins, U(pool)] += 1
                full[begins] |= (used[begins, U(pool)] >= capacity[U(pool)]) << pool
        for source in range(RESULT):
            value = operands[j, source]
            if value >= 0 and side[U(value)] == EITHER:
                side[U(value)] = sides[way, source]
            if 0 <= value < p.invariants:
                wanted[U(value), U(sides[way, source])] = True
        if operands[j, RESULT] >= 0:
            side[U(operands[j, RESULT])] = EITHER if early[j] else sides[way, RESULT]
        length, starts = max(length, start[j] + height[j]), starts + start[j]
        lean += 2 * sides[way, RESULT] - 1
    for j in range(U(max(keep, part[FIRST])), U(part[PAST])):
        at = U(start[j])
        sharer[at] = 0 if sharer[at] == bank[j] else sharer[at]
        for k in range(pools.shape[1]):
            pool = pools[U(chosen[j]), k]
            if pool >= 0:
                used[at, U(pool)] -= 1
                full[at] &= ~(1 << pool)
    count = part[PAST] - part[FIRST]
    for k in range(U(part[FIRST_LIFE]), U(part[PAST_LIFE])):
        changes[U(side[U(lives[k, VALUE])]), U(lives[k, START])] += 1
        changes[U(side[U(lives[k, VALUE])]), U(lives[k, END])] -= 1
    for file in range(2):
        live, peak, held = 0, 0, 0
        for at in range(U(part[POSITIONS] + 1)):
            live, changes[file, at] = live + changes[file, at], 0
            peak = max(peak, live)
        for value in range(p.invariants):
            held, wanted[value, file] = held + wanted[value, file], False
        extra += p.register_cost * max(0, peak + held - p.room[file]) * max(WINDOW, count) // WINDOW
        extra += CYCLE // 16 * held
    return int(CYCLE * length + CYCLE * starts // (count + 1) + extra)


@fast_with(scheduler, _nrt=False)
def _judge(p: Problem, c: Clusters, s: State, parts: Any, lives: Any, keep: int) -> int:
    """The cost of the present wishes, over some ranges of nodes."""
    cost = 0
    for k in range(len(p.phis)):
        s.side[p.phis[k, 0]] = s.side[p.phis[k, 1]] = s.wishes[SIDE, len(p.head) + k]
    for part in parts:
        cost += p.weight[part[BLOCK]] * _place(p, c, s, part, lives, keep)
    return cost


@fast_with(scheduler)
def _copy_wishes(source: Any, destination: Any, low: int, high: int) -> None:
    for k in range(low, high):  # a slice would take Numba seconds to compile
        destination[SIDE, k], destination[WAIT, k] = source[SIDE, k], source[WAIT, k]


@fast_with(scheduler)
def _improve(
    p: Problem, c: Clusters, s: State, twins: Any, parts: Any, lives: Any, lots: Any, seed: int, steps: int,
    keep: int,
) -> int:  # fmt: skip
    """Threshold accepting on the wishes of `lots`. It leaves the best ones in place, and gives their cost.

    Early on, the nodes with one number in `twins`, apart from its lowest bit, change together. That bit
    says which of them take the opposite side. For `keep`, see `_place`.
    """
    low, high, wishes, random = lots[0], lots[-1] + 1, s.wishes, np.full(1, seed, dtype=np.uint64)
    present, best, heaviest = wishes.copy(), wishes.copy(), 0
    for part in parts:
        heaviest = max(heaviest, p.weight[part[BLOCK]])
    cost = least = _judge(p, c, s, parts, lives, 0)
    for step in range(steps):
        for _ in range(1 + random_below(random, 3)):
            j, kind = lots[random_below(random, len(lots))], random_below(random, 8)
            row, wish = SIDE, 1 - (c.sides[s.way[j], RESULT] if j < len(p.head) else wishes[SIDE, j])
            if j < len(p.head) and kind < 2:
                row, wish = (WAIT, 1 - wishes[WAIT, j]) if kind else (SIDE, FREE)
            together = random_below(random, steps) >= step
            for k in range(low if together else j, high if together else j + 1):
                if twins[k] >> 1 == twins[j] >> 1:
                    wishes[row, k] = wish ^ (twins[k] ^ twins[j]) * (row == SIDE and wish != FREE)
        found = _judge(p, c, s, parts, lives, 0)
        if found <= cost + heaviest * CYCLE * (steps - step) // (4 * steps):
            cost = found
            _copy_wishes(wishes, present, low, high)
        if found < least:
            least = found
            _copy_wishes(wishes, best, low, high)
        _copy_wishes(present, wishes, low, high)
    _copy_wishes(best, wishes, low, high)
    return _judge(p, c, s, parts, lives, keep)


def search(
    p: Problem, c: Clusters, s: State, starts: Any, lots: Any, twins: Any, seed: int, steps: int
) -> None:
    """Leave a good assignment in the state. `lots` lists the nodes and phis to change, hot ones often."""
    improve = partial(_improve, p, c, s, twins)  # Numba would compile each further entry afresh

    def cost(sides: Any) -> int:
        s.wishes[SIDE] = sides
        return improve(p.blocks, p.lives, lots, seed, 0, 0)

    s.wishes[SIDE] = min(starts, key=cost)
    least, wishes = improve(p.blocks, p.lives, lots, seed, steps, 0), s.wishes.copy()
    for block, first, past, first_life, past_life, _ in p.blocks.tolist():
        for low in range(first, past if past - first > WINDOW else 0, WINDOW // 2):
            nodes, lives = ints(range(low, min(past, low + WINDOW))), p.lives[first_life:past_life]
            begin, end = p.position[nodes].min(), p.position[nodes].max() + 1
            lives = lives[(lives[:, START] < end) & (lives[:, END] > begin)]
            lives[:, START:] = lives[:, START:].clip(begin, end) - begin
            parts = padded([[block, low, low + len(nodes), 0, len(lives), end - begin]])
            improve(parts, lives, nodes, seed + low, steps // 2, low + WINDOW // 2)
            fixed = nodes[: WINDOW // 2]  # they must fall the same way when the whole block is placed
            s.wishes[SIDE, fixed] = c.sides[s.way[fixed], RESULT]
        s.used[:] = s.full[:] = s.sharer[:] = 0
    if cost(s.wishes[SIDE]) > least:
        s.wishes[:] = wishes
        cost(wishes[SIDE])
