"""The search for sides, in Numba.

A quick schedule, which places the most urgent instruction first wherever it can start soonest, judges
an assignment; a seeded local search then changes the side that single instructions wish for.
"""

from typing import Any, NamedTuple

import numpy as np

from reproduce.compiler import scheduler
from reproduce.compiler.scheduler import random_below
from reproduce.tracing.jit import fast_with

CYCLE = 256  # the cost of one
FREE, EITHER = -1, 3  # no wish or no demand; a side that the first reader will choose
NO_LIMIT = 1 << 62
U: Any = np.uint64  # an unsigned index needs no test for counting from the end
# For each set of objections, the moves that it takes. An invariant should not take the cross path.
WRONG = np.array([n.bit_count() + 3 * (n & 0o444).bit_count() for n in range(1 << 11)])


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
    way_start: Any  # node -> its first and past its last way
    way_sides: Any
    way_resources: Any
    way_bits: Any  # the same, a bit for each
    way_objects: Any  # to source k on side s (bit 3k + s) or invariant (3k + 2); to following side s (9 + s)
    way_crossed: Any
    capacity: Any
    variables: Any  # -> inside, result
    follows: Any  # node -> the variable's `inside` whose side its result should have, or -1
    life_start: Any  # block -> its first lifetime
    lives: Any  # -> value, start, end, in the block's own positions
    room: Any  # side -> registers
    values: int
    invariants: int
    horizon: int


@fast_with(scheduler)
def _judge(p: Problem, wish: Any, side: Any, chosen: Any, start: Any, used: Any, enough: int) -> int:
    """The cost of these wishes, one for each node and then each variable. Fills in sides, ways and cycles,
    unless the cost passes `enough` first."""
    block_start, weight, latency, operands = p.block_start, p.weight, p.latency, p.operands
    edge_start, edge_from, edge_latency = p.edge_start, p.edge_from, p.edge_latency
    way_start, way_sides, way_resources = p.way_start, p.way_sides, p.way_resources
    edge_operand, way_bits, way_objects, way_crossed = (
        p.edge_operand,
        p.way_bits,
        p.way_objects,
        p.way_crossed,
    )
    capacity, variables, follows, memory, early = p.capacity, p.variables, p.follows, p.memory, p.early
    life_start, lives, n, total = p.life_start, p.lives, len(latency), 0
    full = np.zeros(len(used), dtype=np.int32)  # a bit for each resource that is used up
    wanted = np.full((p.invariants + 1, 2), -1, dtype=np.int32)
    for k in range(len(variables)):
        side[variables[k, 0]] = side[variables[k, 1]] = wish[n + k]
    for block in range(len(weight)):
        first, last = block_start[block], block_start[block + 1]
        length, finishes, moves, load_a, held_a, held_b = 0, 0, 0, 0, 0, 0
        for placed in range(last - first):
            j, ready, late = U(first + placed), 0, 0  # late: the operands a cycle short of crossing by then
            for e in range(U(edge_start[j]), U(edge_start[j + U(1)])):
                at = start[U(edge_from[e])] + edge_latency[e]
                late = (0 if at > ready else late) | (edge_operand[e] if at >= ready else 0)
                ready = max(ready, at)
            facts = 0 if follows[j] < 0 else 1 << 9 + side[U(follows[j])]
            for k in range(3):
                if operands[j, k] != -1:
                    facts |= (1 << (2 if operands[j, k] < 0 else side[U(operands[j, k])]) & 7) << 3 * k
            best, way, begins, unwished, lighter = 1 << 60, U(0), U(0), 1 - wish[j], 2 * load_a > placed
            for other in range(U(way_start[j, 0]), U(way_start[j, 1])):
                wrong, own = WRONG[U(facts & way_objects[other])], way_sides[other, 3]
                score = (
                    (own == unwished) << 40 | wrong << 32 | 2 * (way_crossed[other] > 0) | (lighter != own)
                )
                at = ready + ((wrong | late & way_crossed[other]) > 0)
                if score + 8 * at < best:
                    while full[U(at)] & (way_bits[other] | memory[j]):
                        at += 1
                    if score + 8 * at < best:
                        best, way, begins = score + 8 * at, other, U(at)
            chosen[j], start[j] = way, begins
            full[begins] |= memory[j]
            for k in range(3):
                resource = way_resources[way, k]
                if resource >= 0:
                    used[begins, U(resource)] += 1
                    full[begins] |= (used[begins, U(resource)] >= capacity[U(resource)]) << resource
                invariant, where = -2 - operands[j, k], way_sides[way, k]
                if operands[j, k] >= 0 and side[operands[j, k]] == EITHER:
                    side[operands[j, k]] = max(where, 0)
                if invariant >= 0 and where >= 0 and wanted[invariant, where] != block:
                    total += CYCLE // 2 * (wanted[invariant, where] < 0)
                    wanted[invariant, where] = block
                    held_a += where == 0 and weight[block] > 1
                    held_b += where == 1 and weight[block] > 1
            if operands[j, 3] >= 0:
                side[operands[j, 3]] = EITHER if early[j] else way_sides[way, 3]
            load_a += way_sides[way, 3] == 0
            moves += best >> 32 & 255
            length, finishes = max(length, start[j] + latency[j]), finishes + start[j]
        used[: length + 1] = full[: length + 1] = 0
        changes, excess = np.zeros((2, last - first + 2), dtype=np.int32), 0
        for k in range(life_start[block], life_start[block + 1]):
            changes[side[lives[k, 0]], lives[k, 1]] += 1
            changes[side[lives[k, 0]], lives[k, 2]] -= 1
        for s in range(2):
            live, peak = 0, 0
            for q in range(changes.shape[1]):
                live += changes[s, q]
                peak = max(peak, live)
            excess += max(0, peak + (held_b if s else held_a) - p.room[s])
        total += weight[block] * (
            CYCLE * length + CYCLE // 2 * moves + CYCLE * excess + CYCLE * finishes // (last - first + 1)
        )
        if total > enough:
            break
    return total


@fast_with(scheduler)
def search(p: Problem, starts: Any, lots: Any, genes: Any, parity: Any, seed: int, steps: int) -> Any:
    """Threshold accepting, from the best of the starts. `lots` lists what to change, hot code often.

    Nodes with one gene may change together, those of odd `parity` the opposite way.
    """
    n, state = len(p.latency), np.full(1, seed, dtype=np.uint64)
    side, chosen = np.zeros(p.values, dtype=np.int8), np.zeros(n, dtype=np.int32)
    start = np.zeros(n, dtype=np.int32)
    used = np.zeros((p.horizon, len(p.capacity)), dtype=np.int8)
    costs = np.array([_judge(p, wish, side, chosen, start, used, NO_LIMIT) for wish in starts])
    best = starts[costs.argmin()].copy()
    wish, least = best.copy(), _judge(p, best, side, chosen, start, used, NO_LIMIT)
    cost, present = least, chosen.copy()
    for step in range(steps):
        trial = wish.copy()
        for _ in range(1 + random_below(state, 3)):
            j = lots[random_below(state, len(lots))]
            other = 1 - (p.way_sides[present[j], 3] if j < n else trial[j])
            free, together = j < n and random_below(state, 6) == 0, random_below(state, steps) >= step
            for k in range(len(trial)):
                if k == j or (together and genes[k] == genes[j]):
                    trial[k] = FREE if free else other ^ parity[j] ^ parity[k]
        enough = cost + p.weight.max() * CYCLE * (steps - step) // (4 * steps)
        found = _judge(p, trial, side, chosen, start, used, enough)
        if found <= enough:
            wish, cost, present = trial, found, chosen.copy()
            if found < least:
                best, least = trial, found
    _judge(p, best, side, chosen, start, used, NO_LIMIT)
    return side, chosen, start
