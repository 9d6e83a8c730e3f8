"""Cluster assignment: put each value in the register file of side A or of side B.

The search leaves out invariants, the values made from constants and arguments alone. Each is then made
on every side that reads it.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reproduce.compiler import Function, Node, Options, Target, Value
from reproduce.compiler.liveness import LiveRanges
from reproduce.compiler.schedule import dependences
from reproduce.compiler.schedule.blocks import banks, late_values, margins
from reproduce.compiler.schedule.pools import Pools
from reproduce.compiler.schedule.pressure_order import copy_of
from reproduce.dataflow.arrays import as_bits, by_end, ints, numbered, padded
from reproduce.dataflow.clusters import RESULT, Clusters

from .issue import SIDES, open_to, ways
from .side_search import CYCLE, EITHER, FIRST, FREE, INVARIANT, PAST, Problem, State, search

STEPS = 200_000  # instructions placed in each phase, at the least; pipelining takes three times as many
SPARE = 2  # registers that the scheduler should have on each side, beyond what the source's order needs


def _invariant(node: Node) -> bool:
    return bool(node.results) and node.results[0].invariant


def clusters(blocks: Sequence[Sequence[Node]], target: Target) -> Clusters:
    """The ways to issue the nodes of some blocks. Those that differ only in their unit count as one."""
    nodes, producers = list[Node](), list[list[int]]()
    for block in blocks:
        makers = {value: j for j, node in enumerate(block, len(nodes)) for value in node.results}
        producers += [[makers.get(value, -1) for value in node.sources[:RESULT]] for node in block]
        nodes += block
    c64x = target.parameters["generation"] == "c64x"
    spans, choices, sides, crossed = {}, [], list[list[int]](), []
    for instruction in dict.fromkeys(node.instruction for node in nodes):
        sources, first = instruction.sources, len(sides)
        for way in {tuple(way.sides.items()): way for way in ways(instruction, c64x)}.values():
            own, unit = [way.sides[name] for name in sources], int(way.resources[0][1]) - 1
            files = (SIDES[way.sides[name]] for name in sources + instruction.results)
            choices.append(open_to(instruction, c64x, *files))
            sides.append([*[*own, FREE, FREE, FREE][:RESULT], way.sides.get("d", unit)])
            crossed.append(sources.index(way.crossed) if way.crossed else -1)
        spans[instruction] = first, len(sides)
    pools, stalls = Pools(target.costs.resources, choices), target.parameters["cross_path_stall"]
    return Clusters(
        ways=padded([spans[node.instruction] for node in nodes], 2),
        producers=padded(producers, RESULT),
        latency=ints([target.costs.latency(node.instruction) for node in nodes]),
        crossing=ints([stalls and not node.instruction.loads for node in nodes]),
        sides=padded(sides),
        crossed=ints(crossed),
        pools=padded([*map(pools.taken.__getitem__, choices)]),
        capacity=ints(pools.capacity),
    )


def _problem(
    function: Function, target: Target, options: Options, number: dict[Value, int]
) -> tuple[list[Node], Problem, Clusters]:
    """The nodes in the order of placing, which is by falling distance from their block's end, as arrays."""
    life, late, phis = LiveRanges(function), late_values(function), function.body.all_phis()
    blocks, ranges, lives = list[list[Node]](), list[list[int]](), list[tuple[int, ...]]()
    edges, facts = list[dependences.Edge](), list[tuple[int, int, int, bool]]()
    for index, block in enumerate(function.body.blocks()):
        own, first, first_life = [n for n in block.nodes if not _invariant(n)], len(facts), len(lives)
        found, (heads, heights) = dependences.edges(own, target), margins(own, late, target)
        for i, j, latency in sorted(found, reverse=True):
            heights[i] = max(heights[i], heights[j] + latency)
        urgent = sorted(range(len(own)), key=lambda j: (own[j].terminator, -heights[j]))
        rank = {j: k for k, j in enumerate(urgent, first)}
        if own and own[-1].terminator:  # the block ends with the branch's delay slots
            edges += [(rank[j], rank[len(own) - 1], heights[j] - heights[-1]) for j in range(len(own) - 1)]
        edges += [(rank[i], rank[j], latency) for i, j, latency in found]
        roots = {i for i, _, _ in found} - {j for _, j, _ in found}
        facts += [(heads[j], heights[j], j, j in roots and own[j].instruction.loads > 0) for j in rank]
        positions = [life.position[node] for node in own]
        for v in dict.fromkeys(v for node in own for v in node.sources + node.results if not v.invariant):
            lives.append((number[v], *(bisect_left(positions, at[v]) for at in (life.start, life.end))))
        blocks.append([own[j] for j in rank])
        ranges.append([index, first, len(facts), first_life, len(lives), len(own)])
    nodes, follows = [node for block in blocks for node in block], {v.next: number[v.inside] for v in phis}
    operands = padded([[*map(number.__getitem__, node.sources[:RESULT])] for node in nodes], RESULT + 1)
    operands[:, RESULT] = [number[node.results[0]] if node.results else -1 for node in nodes]
    (head, height, position, early), (bank, stall) = padded(facts).T.copy(), banks(nodes, function, target)
    c = clusters(blocks, target)
    arrives = {n: SIDES.index(v.file) for n in blocks[0] for v in n.sources[:1] if v in function.arguments}
    problem = Problem(
        *by_end(edges, len(nodes)),
        blocks=padded(ranges),
        weight=np.array([min(block.weight, 1 << 20) for block in function.body.blocks()], dtype=np.int64),
        head=head,
        height=height,
        position=position,
        early=early,
        operands=operands,
        follows=ints([follows.get(node.results[0], -1) if node.results else -1 for node in nodes]),
        arrives=ints(arrives.get(node, FREE) for node in nodes),
        bank=bank,
        stall=stall,
        bits=as_bits(c.pools),
        phis=padded([(number[v.inside], number[v.result]) for v in phis], 2),
        lives=padded(lives, 3),
        room=ints([len(target.isa.files[name]) - SPARE for name in SIDES]),
        register_cost=CYCLE if phis or options.cramped else CYCLE // 16,
        invariants=sum(value.invariant for value in number),
    )
    return nodes, problem, c


def _choose(function: Function, target: Target, options: Options) -> dict[Node, list[int]]:
    """Set the file of every value that is not invariant, and give the sides of each node's sources."""
    phis = {v: loop.block(0).weight for _, loop, _ in function.body.loops() for v in loop.phis}
    values = [v for node in function.body.nodes() for v in node.sources + node.results]
    values += [value for phi in phis for value in (phi.inside, phi.result)]
    number = {v: j for j, v in enumerate(sorted(dict.fromkeys(values), key=lambda v: not v.invariant))}
    nodes, p, c = _problem(function, target, options, number)
    node_weights = np.repeat(p.weight, p.blocks[:, PAST] - p.blocks[:, FIRST])
    weights = np.r_[node_weights, 2 * np.array([*phis.values()])]
    lots = np.repeat(np.arange(len(weights)), (1 + 15 * weights // weights.max()).astype(int))
    makers = {node.results[0]: node for node in nodes if node.results}
    deciding = [*nodes, *(makers.get(v.next) for v in phis)]
    parity = ints([n.origin.block & 1 if n and n.origin else 0 for n in deciding])
    twins = 2 * numbered([*(node.copy_class for node in nodes), *phis]) + parity
    # Start with the phis dealt out singly or in pairs, or with a side for each interleaved block.
    count = np.arange(len(phis))
    starts = np.array([*(np.r_[[FREE] * len(nodes), k & 1] for k in (count, count >> 1)), parity], np.int8)
    cycles = int(p.head.max() + c.latency.sum()) + 5 * len(nodes)
    s = State(
        wishes=np.zeros((2, len(twins)), dtype=np.int8),
        side=np.array([INVARIANT * value.invariant for value in number], dtype=np.int8),
        way=np.zeros(len(nodes), dtype=np.int32),
        start=np.zeros(len(nodes), dtype=np.int32),
        wanted=np.zeros((p.invariants, 2), dtype=np.bool_),
        used=np.zeros((cycles, len(c.capacity)), dtype=np.int8),
        full=np.zeros(cycles, dtype=np.int64),
        sharer=np.zeros(cycles, dtype=np.int64),
        changes=np.zeros((EITHER + 1, len(nodes) + 1), dtype=np.int32),
    )
    steps = max(STEPS * (3 if options.pipeline else 1), options.steps) // max(len(nodes), 100)
    search(p, c, s, starts, ints(lots), twins, options.seed, steps)
    for node, cycle, early in zip(nodes, s.start.tolist(), p.early.tolist(), strict=True):
        node.planned = 0 if early else cycle
    for block in function.body.blocks() if options.cramped else ():  # spill for the planned order
        block.nodes.sort(key=lambda node: (node.terminator, node.planned))
    for value, side in zip(number, s.side.tolist(), strict=True):
        value.file = value.file if value.invariant else SIDES[side & 1]
    return dict(zip(nodes, c.sides[s.way].tolist(), strict=True))


def assign_sides(function: Function, target: Target, options: Options) -> None:
    """Give every value a file, and add the moves and second copies of constants that this needs."""
    for value, register in function.arguments.items():
        value.file = register[0]
    chosen, entry = _choose(function, target, options), list[Node]()
    makers = {node.results[0]: node for node in function.body.nodes() if _invariant(node)}
    made: dict[Node, list[Node]] = {node: [] for node in makers.values()}
    copies: dict[tuple[Value, str], Value] = {}

    def invariant_on(value: Value, file: str) -> Value:
        if value not in makers and value.file == file:
            return value
        if (value, file) not in copies:
            copies[value, file] = copy = Value(target.isa.word, file, invariant=True)
            if node := makers.get(value):
                sources = {name: invariant_on(node.value(name), file) for name in node.instruction.sources}
                made[node].append(replace(node, operands={**node.operands, **sources, "d": copy}))
            else:
                entry.append(Node(target.move(file, value.file), {"a": value, "d": copy}))
        return copies[value, file]

    for v in function.body.all_phis():
        if v.first and v.first.invariant:
            v.first = invariant_on(v.first, v.inside.file)
        if v.next.invariant:
            v.next = invariant_on(v.next, v.inside.file)
    for node in chosen:
        for second in node.results[1:]:  # the search knows only of the first
            second.file = node.results[0].file
    moved: dict[Node, list[Node]] = {}
    for node, sides in chosen.items():
        for k, name in enumerate(node.instruction.sources):
            value, side = node.value(name), sides[min(k, RESULT)]  # further sources are on the result's side
            if value.invariant:
                node.set(**{name: invariant_on(value, SIDES[side])})
            elif value.file != SIDES[side]:
                move = copy_of(target, value, Value(target.isa.word, SIDES[side]))
                moved.setdefault(node, []).append(move)
                node.set(**{name: move.value("d")})
    for block in function.body.blocks():
        block.nodes = [new for node in block.nodes for new in made.get(node, [*moved.get(node, ()), node])]
    function.body.block(0).nodes[:0] = entry
