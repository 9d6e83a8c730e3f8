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


class Problem(NamedTuple):
    """A routine as arrays. Nodes are in the order of placing; operands are three sources and the result."""

    block_start: Any
    weight: Any
    edge_start: Any
    edge_from: Any
    edge_latency: Any
    edge_operand: Any  # which source the edge brings, if crossing it costs a cycle more
    latency: Any
    memory: Any  # node -> a further resource, or -1
    early: Any  # node -> whether it loads a key or the like, for a reader in its block
    operands: Any  # node -> values; -1 for none, -2 - k for invariant k
    way_start: Any  # node -> its first and past its last way
    way_sides: Any
    way_resources: Any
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
def _judge(p: Problem, wish: Any, side: Any, chosen: Any, start: Any, used: Any) -> int:
    """The cost of these wishes, one for each node and then each variable. Fills in sides, ways and cycles."""
    block_start, weight, latency, operands = p.block_start, p.weight, p.latency, p.operands
    edge_start, edge_from, edge_latency, edge_operand = (
        p.edge_start,
        p.edge_from,
        p.edge_latency,
        p.edge_operand,
    )
    way_start, way_sides, way_resources, way_crossed = (
        p.way_start,
        p.way_sides,
        p.way_resources,
        p.way_crossed,
    )
    capacity, variables, follows, life_start, lives = (
        p.capacity,
        p.variables,
        p.follows,
        p.life_start,
        p.lives,
    )
    memory, n, total = p.memory, len(latency), 0
    wanted = np.full((p.invariants + 1, 2), -1, dtype=np.int32)
    for k in range(len(variables)):
        side[variables[k, 0]] = side[variables[k, 1]] = wish[n + k]
    for block in range(len(weight)):
        first, last = block_start[block], block_start[block + 1]
        length, finishes, moves, load_a, held_a, held_b = 0, 0, 0, 0, 0, 0
        for j in range(first, last):
            ready, late = 0, 0  # late: the operands that are a cycle short of crossing when it is ready
            for e in range(edge_start[j], edge_start[j + 1]):
                at = start[edge_from[e]] + edge_latency[e]
                late = (0 if at > ready else late) | (edge_operand[e] if at >= ready else 0)
                ready = max(ready, at)
            best = 1 << 60
            for way in range(way_start[j, 0], way_start[j, 1]):
                wrong, own = 0, way_sides[way, 3]
                for k in range(3):
                    if operands[j, k] >= 0:
                        wrong += way_sides[way, k] == 1 - side[operands[j, k]]
                    elif operands[j, k] < -1 and way_crossed[way] == 1 << k:
                        wrong += 4
                wrong += follows[j] >= 0 and own != side[follows[j]]
                score = (wish[j] == 1 - own) << 40 | wrong << 32
                if score >= best:
                    continue
                at = ready + (wrong > 0 or late & way_crossed[way] != 0)
                a, b, c = way_resources[way, 0], way_resources[way, 1], way_resources[way, 2]
                while (
                    used[at, a] >= capacity[a]
                    or used[at, b] >= capacity[b]
                    or (c >= 0 and used[at, c] >= capacity[c])
                    or (memory[j] >= 0 and used[at, memory[j]] > 0)
                ):
                    at += 1
                score += 8 * at + 2 * (way_crossed[way] > 0) + ((2 * load_a > j - first) != own)
                if score < best:
                    best, chosen[j], start[j] = score, way, at
            way = chosen[j]
            if memory[j] >= 0:
                used[start[j], memory[j]] = 1
            for k in range(3):
                if way_resources[way, k] >= 0:
                    used[start[j], way_resources[way, k]] += 1
                invariant, where = -2 - operands[j, k], way_sides[way, k]
                if operands[j, k] >= 0 and side[operands[j, k]] == EITHER:
                    side[operands[j, k]] = max(where, 0)
                if invariant >= 0 and where >= 0 and wanted[invariant, where] != block:
                    total += CYCLE // 2 * (wanted[invariant, where] < 0)
                    wanted[invariant, where] = block
                    held_a += where == 0 and weight[block] > 1
                    held_b += where == 1 and weight[block] > 1
            if operands[j, 3] >= 0:
                side[operands[j, 3]] = EITHER if p.early[j] else way_sides[way, 3]
            load_a += way_sides[way, 3] == 0
            moves += best >> 32 & 255
            length, finishes = max(length, start[j] + latency[j]), finishes + start[j]
        used[: length + 1] = 0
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
    costs = np.array([_judge(p, wish, side, chosen, start, used) for wish in starts])
    best = starts[costs.argmin()].copy()
    wish, least = best.copy(), _judge(p, best, side, chosen, start, used)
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
        found = _judge(p, trial, side, chosen, start, used)
        if found <= cost + p.weight.max() * CYCLE * (steps - step) // (4 * steps):
            wish, cost, present = trial, found, chosen.copy()
            if found < least:
                best, least = trial, found
    _judge(p, best, side, chosen, start, used)
    return side, chosen, start
