"""The local search that assigns instructions to sides, in Numba.

A quick schedule, which places the most urgent instruction first wherever it can start soonest, judges
an assignment. The search changes *wishes*: the side, if any, that each instruction is told to take.
"""

from typing import Any, NamedTuple

import numpy as np

from reproduce.compiler.schedule import list_scheduler as scheduler
from reproduce.compiler.schedule.list_scheduler import random_below
from reproduce.jit import fast_with

CYCLE = 256  # the cost of one
FREE = -1  # no wish, or no demand
INVARIANT, EITHER = 2, 3  # beside the sides 0 and 1: made on any side that asks; left to the first reader
RESULT = 3  # the column of `operands` and `way_sides` after the three sources
INSTRUCTION, FIRST_WAY = range(2)  # the columns of `kind`
MOVES, COUNT, WAYS = range(3)  # of `shortlists`
VALUE, START, END = range(3)  # of `lives`
U: Any = np.uint64  # an unsigned index needs no test for counting from the end


class Problem(NamedTuple):
    """A routine as arrays. Nodes are in the order of placing; operands are three sources and the result."""

    block_start: Any
    weight: Any
    edge_start: Any
    edge_from: Any
    edge_latency: Any
    edge_operand: Any  # which source the edge brings, if crossing it costs a cycle more
    latency: Any
    memory: Any  # node -> the bit of a further resource, or 0
    early: Any  # node -> whether it loads a key or the like, for a reader in its block
    operands: Any  # node -> values; -1 for none, -2 - k for invariant k
    kind: Any  # node -> its instruction's number, and that one's first way
    # Instruction, situation -> the moves that its best ways take, how many ways those are, and which.
    # A situation's digits are where the three sources are, the side to follow, and the wish.
    shortlists: Any
    way_sides: Any
    way_resources: Any
    way_bits: Any  # the same, a bit for each
    way_crossed: Any
    capacity: Any
    phis: Any  # -> inside, result
    follows: Any  # node -> the variable's `inside` whose side its result should have, or -1
    life_start: Any  # block -> its first lifetime
    lives: Any  # -> value, start, end, in the block's own positions
    room: Any  # side -> registers
    values: int
    invariants: int
    horizon: int


class State(NamedTuple):
    """Wishes, one for each node and then each variable, and what comes of them."""

    wish: Any
    side: Any  # of each value
    way: Any
    start: Any
    wanted: Any  # block, 2 * invariant + side -> whether it is read there
    cost: Any  # of each block


@fast_with(scheduler)
def _place(p: Problem, s: State, block: int, used: Any, full: Any) -> None:
    """Schedule a block. `used` counts the resources in each cycle, and `full` has a bit for each used up."""
    edge_start, edge_from, edge_latency = p.edge_start, p.edge_from, p.edge_latency
    kind, way_sides, way_resources = p.kind, p.way_sides, p.way_resources
    way_bits, shortlists, way_crossed = p.way_bits, p.shortlists, p.way_crossed
    edge_operand, latency, operands, capacity = p.edge_operand, p.latency, p.operands, p.capacity
    follows, memory, early, lives = p.follows, p.memory, p.early, p.lives
    wish, side, chosen, start, wanted = s.wish, s.side, s.way, s.start, s.wanted[block]
    first, count = p.block_start[block], p.block_start[block + 1] - p.block_start[block]
    length, finishes, moves, load_a = 0, 0, 0, 0
    wanted[:] = False
    for placed in range(count):
        j, ready, late = U(first + placed), 0, 0  # late: the operands a cycle short of crossing by then
        for e in range(U(edge_start[j]), U(edge_start[j + U(1)])):
            at = start[U(edge_from[e])] + edge_latency[e]
            late = (0 if at > ready else late) | (edge_operand[e] if at >= ready else 0)
            ready = max(ready, at)
        facts = 0
        for k in range(3):
            facts = 4 * facts + (INVARIANT if operands[j, k] < 0 else side[U(operands[j, k])])
        facts = 4 * facts + (EITHER if follows[j] < 0 else side[U(follows[j])])
        instruction, situation = U(kind[j, INSTRUCTION]), U(3 * facts + wish[j] - FREE)
        best, way, begins, lighter = 1 << 60, U(0), U(0), 2 * load_a > placed
        wrong = shortlists[instruction, situation, MOVES]
        for k in range(shortlists[instruction, situation, COUNT]):
            other = U(kind[j, FIRST_WAY] + shortlists[instruction, situation, U(WAYS + k)])
            score = 2 * (way_crossed[other] > 0) | (lighter != way_sides[other, RESULT])
            at = ready + ((wrong | late & way_crossed[other]) > 0)
            if score + 8 * at < best:
                while full[U(at)] & (way_bits[other] | memory[j]):
                    at += 1
                if score + 8 * at < best:
                    best, way, begins = score + 8 * at, other, U(at)
        chosen[j], start[j] = way, begins
        full[begins] |= memory[j]
        for k in range(3):
            resource, value, where = way_resources[way, k], operands[j, k], way_sides[way, k]
            if resource >= 0:
                used[begins, U(resource)] += 1
                full[begins] |= (used[begins, U(resource)] >= capacity[U(resource)]) << resource
            if value >= 0 and side[value] == EITHER:
                side[value] = max(where, 0)
            if value < -1 and where >= 0:
                wanted[U(2 * (-2 - value) + where)] = True
        if operands[j, RESULT] >= 0:
            side[operands[j, RESULT]] = EITHER if early[j] else way_sides[way, RESULT]
        load_a += way_sides[way, RESULT] == 0
        moves += wrong
        length, finishes = max(length, start[j] + latency[j]), finishes + start[j]
    used[: length + 1].fill(0)
    full[: length + 1].fill(0)
    changes, excess = np.zeros((2, count + 2), dtype=np.int32), 0
    for k in range(U(p.life_start[block]), U(p.life_start[block + 1])):
        changes[U(side[U(lives[k, VALUE])]), U(lives[k, START])] += 1
        changes[U(side[U(lives[k, VALUE])]), U(lives[k, END])] -= 1
    for file in range(2):
        live, peak = 0, 0
        for q in range(count + 2):
            live += changes[file, q]
            peak = max(peak, live)
        held = wanted[file::2].sum() if p.weight[block] > 1 else 0
        excess += max(0, peak + held - p.room[file])
    cycles = CYCLE * (length + excess) + CYCLE // 2 * moves + CYCLE * finishes // (count + 1)
    s.cost[block] = p.weight[block] * cycles


@fast_with(scheduler)
def _judge(p: Problem, s: State, before: State, afresh: bool, used: Any, full: Any) -> int:
    """The cost of a state whose wishes have changed since `before`. Only affected blocks are rescheduled."""
    wish, side, old_wish, old_side = s.wish, s.side, before.wish, before.side
    lives, n = p.lives, len(p.latency)
    for k in range(len(p.phis)):
        afresh |= wish[n + k] != old_wish[n + k]
        side[p.phis[k]] = wish[n + k]
    for block in range(len(p.weight)):
        reached = afresh
        for j in range(U(p.block_start[block]), U(p.block_start[block + 1])):
            reached |= wish[j] != old_wish[j]
        for k in range(U(p.life_start[block]), U(p.life_start[block + 1])):
            reached |= side[U(lives[k, VALUE])] != old_side[U(lives[k, VALUE])]
        if reached:
            _place(p, s, block, used, full)
    copies = 0  # each invariant is made once on each side that wants it
    for k in range(s.wanted.shape[1]):
        anywhere = False
        for block in range(len(p.weight)):
            anywhere |= s.wanted[block, k]
        copies += anywhere
    return int(s.cost.sum() + CYCLE // 2 * copies)


@fast_with(scheduler)
def _copy(s: State) -> State:
    return State(s.wish.copy(), s.side.copy(), s.way.copy(), s.start.copy(), s.wanted.copy(), s.cost.copy())


@fast_with(scheduler)
def search(
    p: Problem, starts: Any, lots: Any, copy_classes: Any, parity: Any, seed: int, steps: int
) -> State:
    """Threshold accepting, from the best of the starts. `lots` lists what to change, hot code often.

    Nodes of one copy class may change together, those of odd `parity` the opposite way.
    """
    n, blocks, random = len(p.latency), len(p.weight), np.full(1, seed, dtype=np.uint64)
    used, full = np.zeros((p.horizon, len(p.capacity)), dtype=np.int8), np.zeros(p.horizon, dtype=np.int32)
    zeros, wanted = np.zeros(n, dtype=np.int32), np.zeros((blocks, 2 * p.invariants), dtype=np.bool_)
    best = State(starts[0], np.zeros(p.values, dtype=np.int8), zeros, zeros, wanted, 0 * p.weight)
    least = 1 << 62
    for wish in starts:
        trial = _copy(best)
        trial.wish[:] = wish
        found = _judge(p, trial, best, True, used, full)
        if found < least:
            best, least = trial, found
    present, cost, heaviest = best, least, p.weight.max()
    for step in range(steps):
        trial = _copy(present)
        wish = trial.wish
        for _ in range(1 + random_below(random, 3)):
            j = lots[random_below(random, len(lots))]
            other = 1 - (p.way_sides[present.way[j], RESULT] if j < n else wish[j])
            free, together = j < n and random_below(random, 6) == 0, random_below(random, steps) >= step
            for k in range(0 if together else j, len(wish) if together else j + 1):
                if copy_classes[U(k)] == copy_classes[j]:
                    wish[k] = FREE if free else other ^ parity[j] ^ parity[k]
        found = _judge(p, trial, present, False, used, full)
        if found <= cost + heaviest * CYCLE * (steps - step) // (4 * steps):
            present, cost = trial, found
            if found < least:
                best, least = trial, found
    return best
