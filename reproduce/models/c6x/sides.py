"""Put each value on side A or B.

A quick schedule, which places the most urgent instruction first wherever it can start soonest, judges
an assignment; a seeded local search then changes the side that single instructions prefer. What is
made from constants and arguments alone is on both sides for the asking, and is made where it is used.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from reproduce.compiler import dependences, scheduler
from reproduce.compiler.function import Block, Function, Lifetimes, Node, Value
from reproduce.compiler.instruction import Instruction
from reproduce.compiler.order import copy_of
from reproduce.compiler.schedule import padded
from reproduce.compiler.scheduler import random_below
from reproduce.compiler.target import Options, Target
from reproduce.tracing.jit import fast_with

from .issue import SIDES, Way

STEPS = 400_000  # instructions placed in all, at the least
CYCLE = 256  # the cost of one
FREE, EITHER = -1, 3  # no wish or no demand; a side that the first reader will choose
SPARE = 2  # registers that the scheduler should have on each side, beyond what the source's order needs


class Problem(NamedTuple):
    """A routine as arrays. Nodes are in the order of placing; operands are three sources and the result."""

    block_start: Any
    weight: Any
    edge_start: Any
    edge_from: Any
    edge_latency: Any
    edge_operand: Any  # which source the edge brings, if crossing it costs a cycle more
    latency: Any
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
    n, total = len(latency), 0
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
                wrong, own = 0, way_sides[way, 4]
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
                ):
                    at += 1
                score += 8 * at + 2 * (way_crossed[way] > 0) + ((2 * load_a > j - first) != own)
                if score < best:
                    best, chosen[j], start[j] = score, way, at
            way = chosen[j]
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
                side[operands[j, 3]] = EITHER if p.early[j] else way_sides[way, 4]
            load_a += way_sides[way, 4] == 0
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
def _search(p: Problem, starts: Any, lots: Any, genes: Any, parity: Any, seed: int, steps: int) -> Any:
    """Threshold accepting, from the best of the starting wishes. `lots` lists what to change, hot code often."""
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
            other = 1 - (p.way_sides[present[j], 4] if j < n else trial[j])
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


def _invariant(node: Node) -> bool:
    return any(value.invariant for value in node.results)


def _urgent_first(block: Block, target: Target) -> tuple[list[Node], list[list[tuple[int, int, int]]]]:
    """The nodes by falling distance to the end, each with (predecessor, latency, operand) in that numbering."""
    nodes = [node for node in block.nodes if not _invariant(node)]
    edges, height = sorted(dependences.edges(nodes, target), reverse=True), [0] * len(nodes)
    for i, j, latency in edges:
        height[i] = max(height[i], height[j] + latency)
    order = sorted(range(len(nodes)), key=lambda j: -height[j])
    rank = {j: k for k, j in enumerate(order)}
    incoming: list[list[tuple[int, int, int]]] = [[] for _ in nodes]
    for i, j, latency in edges:
        stalls = target.parameters["cross_path_stall"] and not nodes[i].instruction.loads
        operand = sum(1 << k for k, value in enumerate(nodes[j].sources) if value in nodes[i].results)
        incoming[rank[j]].append((rank[i], latency, operand * stalls))
    return [nodes[j] for j in order], incoming


def _choose(
    function: Function, target: Target, ways: Callable[[Instruction], list[Way]], options: Options
) -> dict[Node, Way]:
    """Set the file of every value that is not invariant, and give each node's way."""
    life, blocks = Lifetimes(function), list(function.body.blocks())
    variables = [(v, loop.block(0).weight) for _, loop, _ in function.body.loops() for v in loop.variables]
    number = {value: j for j, value in enumerate(v for v in life.end | life.start if not v.invariant)}
    number |= {v.inside: len(number) + k for k, v in enumerate(v for v, _ in variables if not v.first)}
    invariants: dict[Value, int] = {}
    early: set[Node] = set()
    nodes, incoming, block_start, lives, life_start, lots = [], [], [0], [], [0], []
    heaviest = max(block.weight for block in blocks)
    for block in blocks:
        ordered, edges = _urgent_first(block, target)
        incoming += [[(i + len(nodes), *rest) for i, *rest in before] for before in edges]
        lots += [*range(len(nodes), len(nodes) + len(ordered))] * int(1 + 7 * block.weight // heaviest)
        nodes += ordered
        read = {value for node in ordered for value in node.sources}
        early |= {n for n, before in zip(ordered, edges) if n.instruction.loads and not before and n.results[0] in read}
        block_start.append(len(nodes))
        positions = sorted(life.position[node] for node in ordered)
        for value in dict.fromkeys(
            v for node in ordered for v in node.sources + node.results if not v.invariant
        ):
            lives.append((number[value], *np.searchsorted(positions, (life.start[value], life.end[value]))))
        life_start.append(len(lives))
    for k, (_, weight) in enumerate(variables):
        lots += [len(nodes) + k] * int(1 + 15 * weight // heaviest)
    spans: dict[Instruction, tuple[int, int]] = {}
    table: list[tuple[Instruction, Way]] = []
    for instruction in dict.fromkeys(node.instruction for node in nodes):
        spans[instruction] = len(table), len(table) + len(ways(instruction))
        table += [(instruction, way) for way in ways(instruction)]

    def operands(node: Node) -> list[int]:
        sources = [
            -2 - invariants.setdefault(v, len(invariants)) if v.invariant else number[v] for v in node.sources
        ]
        return [*sources, -1, -1, -1][:3] + [number[node.results[0]] if node.results else -1]

    def sides(instruction: Instruction, way: Way) -> list[int]:
        sources = [way.sides.get(name, FREE) for name in instruction.sources]
        return [*sources, FREE, FREE, FREE, FREE][:4] + [way.sides.get("d", int(way.resources[0][1]) - 1)]

    def ints(values: Any, *shape: int) -> Any:
        return np.array(values, dtype=np.int32).reshape(-1, *shape)

    resource, nexts = (
        {name: j for j, name in enumerate(target.resources)},
        {v.next: v.inside for v, _ in variables},
    )
    latencies, flat = (
        [target.latency(node.instruction) for node in nodes],
        ints([e for b in incoming for e in b], 3),
    )
    problem = Problem(
        ints(block_start),
        np.array([min(block.weight, 1 << 20) for block in blocks], dtype=np.int64),
        ints(np.cumsum([0, *map(len, incoming)])),
        *(np.ascontiguousarray(flat[:, k]) for k in range(3)),
        ints(latencies),
        ints([node in early for node in nodes]),
        ints([operands(node) for node in nodes], 4),
        ints([spans[node.instruction] for node in nodes], 2),
        ints([sides(*entry) for entry in table], 5),
        padded([[resource[name] for name in way.resources] for _, way in table] + [[0] * 3]),
        ints([1 << i.sources.index(way.crossed) if way.crossed else 0 for i, way in table]),
        ints(list(target.resources.values())),
        ints([(number[v.inside], number[v.result]) for v, _ in variables], 2),
        ints([number[nexts[n.results[0]]] if n.results and n.results[0] in nexts else -1 for n in nodes]),
        ints(life_start),
        ints(lives, 3),
        ints([len(target.files[name]) - SPARE for name in SIDES]),
        len(number),
        len(invariants),
        sum(latencies) + 2 * len(nodes) + 2,
    )
    makers = {node.results[0]: node for node in nodes if node.results}
    owners = nodes + [makers.get(v.next) for v, _ in variables]
    parity = np.array(
        [node.origin.block & 1 if node and node.origin else 0 for node in owners], dtype=np.int8
    )
    kinds: dict[object, int] = {}
    genes = ints([kinds.setdefault(gene, len(kinds)) for gene in [node.gene for node in nodes] + variables])
    count = np.arange(len(variables))
    # Start with the variables dealt out singly or in pairs, or with a side for each interleaved block.
    starts = [np.r_[[FREE] * len(nodes), dealt & 1] for dealt in (count, count >> 1)] + [parity]
    steps = max(STEPS, options.steps) // max(len(nodes), 100)
    side, chosen, start = _search(
        problem, np.array(starts, dtype=np.int8), ints(lots), genes, parity, options.seed, steps
    )
    for node, cycle in zip(nodes, start.tolist(), strict=True):
        node.hint = cycle
    for value, j in number.items():
        value.file = SIDES[side[j]]
    return {node: table[way][1] for node, way in zip(nodes, chosen.tolist(), strict=True)}


def assign_sides(
    function: Function, target: Target, ways: Callable[[Instruction], list[Way]], options: Options
) -> None:
    """Give every value a file, and add the moves and second copies of constants that this needs."""
    if all(map(_invariant, function.body.nodes())):
        return
    for value, register in function.arguments.items():
        value.file = register[0]
    chosen, entry = _choose(function, target, ways, options), list[Node]()
    makers = {node.results[0]: node for node in function.body.nodes() if _invariant(node)}
    made: dict[Node, list[Node]] = {node: [] for node in makers.values()}
    copies: dict[tuple[Value, str], Value] = {}

    def invariant_on(value: Value, file: str) -> Value:
        if value not in makers and value.file == file:
            return value
        if (value, file) not in copies:
            copies[value, file] = copy = Value(target.word, file, invariant=True)
            if node := makers.get(value):
                sources = {name: invariant_on(node.value(name), file) for name in node.instruction.sources}
                made[node].append(replace(node, operands=node.operands | sources | {"d": copy}))
            else:
                entry.append(Node(target.move(file, value.file), {"a": value, "d": copy}))
        return copies[value, file]

    for _, loop, _ in function.body.loops():
        for v in loop.variables:
            v.first, v.next = (
                invariant_on(x, v.inside.file) if x and x.invariant else x for x in (v.first, v.next)
            )  # type: ignore[assignment]
    moved: dict[Node, list[Node]] = {}
    for node, way in chosen.items():
        for name, side in way.sides.items():
            value = node.value(name)
            if value.invariant:
                node.operands[name] = invariant_on(value, SIDES[side])
            elif value.file != SIDES[side] and name != "d":
                moved.setdefault(node, []).append(
                    move := copy_of(target, value, Value(target.word, SIDES[side]))
                )
                node.operands[name] = move.value("d")
    for block in function.body.blocks():
        block.nodes = [new for node in block.nodes for new in made.get(node, [*moved.get(node, ()), node])]
    function.body.block(0).nodes[:0] = entry
