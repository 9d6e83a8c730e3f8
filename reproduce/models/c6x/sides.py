"""Cluster assignment: put each value in the register file of side A or of side B.

The search leaves out invariants, the values made from constants and arguments alone. Each is then made
on every side that reads it.
"""

from bisect import bisect_left
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from reproduce.compiler.ir import Block, Function, Node, Value
from reproduce.compiler.liveness import LiveRanges
from reproduce.compiler.schedule import dependences
from reproduce.compiler.schedule.pressure_order import copy_of
from reproduce.compiler.target import Options, Target
from reproduce.dataflow.arrays import as_bits, ints, numbered, padded
from reproduce.isa.instruction import Instruction

from .issue import SIDES, Way, ways
from .side_search import FREE, INVARIANT, Problem, search

STEPS = 400_000  # instructions placed in all, at the least
SPARE = 2  # registers that the scheduler should have on each side, beyond what the source's order needs
MOST_WAYS = 24  # three units on two sides, with any of three sources crossing or none
UNWISHED = 16  # more than the moves that a way can take

Edges = list[list[tuple[int, int, int]]]  # node -> (predecessor, latency, operand)


def _invariant(node: Node) -> bool:
    return bool(node.results) and node.results[0].invariant


def _urgent_first(block: Block, target: Target) -> tuple[list[Node], Edges]:
    """The nodes by falling distance to the end, and their edges in that numbering."""
    nodes = [node for node in block.nodes if not _invariant(node)]
    edges, height = sorted(dependences.edges(nodes, target), reverse=True), [0] * len(nodes)
    for i, j, latency in edges:
        height[i] = max(height[i], height[j] + latency)
    order = sorted(range(len(nodes)), key=lambda j: -height[j])
    rank = {j: k for k, j in enumerate(order)}
    incoming: Edges = [[] for _ in nodes]
    stalls = target.parameters["cross_path_stall"]
    for i, j, latency in edges:
        operand = 0
        if stalls and not nodes[i].instruction.loads:
            operand = sum(1 << k for k, value in enumerate(nodes[j].sources) if value in nodes[i].results)
        incoming[rank[j]].append((rank[i], latency, operand))
    return [nodes[j] for j in order], incoming


def _sides(instruction: Instruction, way: Way) -> list[int]:
    """Of three sources, and then of the result or, failing that, the unit."""
    sources = [way.sides.get(name, FREE) for name in instruction.sources]
    return [*[*sources, FREE, FREE, FREE][:3], way.sides.get("d", int(way.resources[0][1]) - 1)]


@cache
def _shortlists(instruction: Instruction, c64x: bool) -> NDArray[np.uint8]:
    """See `Problem.shortlists`. A wish comes first, and then the fewest moves."""
    *found, follows, wish = np.indices((4, 4, 4, 4, 3)).reshape(5, -1)
    options, ranks = ways(instruction, c64x), []
    for way in options:
        *sides, own = _sides(instruction, way)
        moves = sum(at == 1 - side for at, side in zip((*found, follows), (*sides, own)) if side != FREE)
        if way.crossed:  # an invariant should not take the cross path
            moves += 4 * (found[instruction.sources.index(way.crossed)] == INVARIANT)
        ranks.append(moves + UNWISHED * (wish + FREE == 1 - own))
    least = np.min(ranks, axis=0)
    behind = np.transpose(ranks > least)
    rows = np.zeros((len(least), 2 + MOST_WAYS), dtype=np.uint8)
    rows[:, 0], rows[:, 1] = least % UNWISHED, (~behind).sum(axis=1)
    rows[:, 2 : 2 + len(options)] = behind.argsort(axis=1, kind="stable")
    return rows


class _Chooser:
    """A function as the search's arrays, and the search's answer as files and ways."""

    def __init__(self, function: Function, target: Target, c64x: bool) -> None:
        self.target, self.life, self.blocks = target, LiveRanges(function), list(function.body.blocks())
        loops = [loop for _, loop, _ in function.body.loops()]
        self.phis = {v: loop.block(0).weight for loop in loops for v in loop.phis}
        values = dict.fromkeys([*self.life.end, *(v.inside for v in self.phis)])
        self.number = {value: j for j, value in enumerate(v for v in values if not v.invariant)}
        self.invariants = {value: j for j, value in enumerate(v for v in values if v.invariant)}
        self.invariants[function.stack] = len(self.invariants)
        self.nodes: list[Node] = []
        self.incoming: Edges = []
        self.early: list[bool] = []
        self.lives: list[tuple[int, ...]] = []
        self.block_start, self.life_start = [0], [0]
        for block in self.blocks:
            self._add(block)
        self.kinds: dict[Instruction, tuple[int, int]] = {}
        self.ways: list[tuple[Instruction, Way]] = []
        for instruction in dict.fromkeys(node.instruction for node in self.nodes):
            self.kinds[instruction] = len(self.kinds), len(self.ways)
            self.ways += [(instruction, way) for way in ways(instruction, c64x)]
        self.shortlists = np.array([_shortlists(instruction, c64x) for instruction in self.kinds])

    def _add(self, block: Block) -> None:
        (nodes, incoming), life = _urgent_first(block, self.target), self.life
        self.incoming += [[(i + len(self.nodes), a, b) for i, a, b in edges] for edges in incoming]
        read = {value for node in nodes for value in node.sources}
        for node, edges in zip(nodes, incoming, strict=True):
            self.early.append(node.instruction.loads > 0 and not edges and node.results[0] in read)
        positions = sorted(life.position[node] for node in nodes)
        for value in dict.fromkeys(v for node in nodes for v in node.sources + node.results):
            if not value.invariant:
                span = bisect_left(positions, life.start[value]), bisect_left(positions, life.end[value])
                self.lives.append((self.number[value], *span))
        self.nodes += nodes
        self.block_start.append(len(self.nodes))
        self.life_start.append(len(self.lives))

    def _operands(self, node: Node) -> list[int]:
        sources = [-2 - self.invariants[v] if v.invariant else self.number[v] for v in node.sources]
        return [*[*sources, -1, -1, -1][:3], self.number[node.results[0]] if node.results else -1]

    def _problem(self) -> Problem:
        target, nodes, number = self.target, self.nodes, self.number
        resource = {name: j for j, name in enumerate(target.costs.resources)}
        follows = {v.next: number[v.inside] for v in self.phis}
        edges = padded([edge for edges in self.incoming for edge in edges], 3)
        taken = padded([[resource[name] for name in way.resources] for _, way in self.ways], 3)
        latencies = [target.costs.latency(node.instruction) for node in nodes]
        return Problem(
            block_start=ints(self.block_start),
            weight=np.array([min(block.weight, 1 << 20) for block in self.blocks], dtype=np.int64),
            edge_start=ints(np.cumsum([0, *map(len, self.incoming)])),
            edge_from=edges[:, 0].copy(),
            edge_latency=edges[:, 1].copy(),
            edge_operand=edges[:, 2].copy(),
            latency=ints(latencies),
            memory=ints([0 for node in nodes]),
            early=ints(self.early),
            operands=padded([self._operands(node) for node in nodes]),
            kind=padded([self.kinds[node.instruction] for node in nodes]),
            shortlists=self.shortlists,
            way_sides=padded([_sides(*entry) for entry in self.ways]),
            way_resources=taken,
            way_bits=as_bits(taken),
            way_crossed=ints([1 << i.sources.index(w.crossed) if w.crossed else 0 for i, w in self.ways]),
            capacity=ints(target.costs.resources.values()),
            phis=padded([(number[v.inside], number[v.result]) for v in self.phis], 2),
            follows=ints([follows.get(node.results[0], -1) if node.results else -1 for node in nodes]),
            life_start=ints(self.life_start),
            lives=padded(self.lives, 3),
            room=ints([len(target.isa.files[name]) - SPARE for name in SIDES]),
            values=len(number),
            invariants=len(self.invariants),
            horizon=sum(latencies) + 3 * len(nodes) + 2,
        )

    def choose(self, options: Options) -> dict[Node, Way]:
        """Set the file of every value that is not invariant, and give each node's way."""
        nodes, phis = self.nodes, list(self.phis)
        weights = np.repeat([block.weight for block in self.blocks], np.diff(self.block_start))
        weights = np.r_[weights, 2 * np.array(list(self.phis.values()))]
        lots = np.repeat(np.arange(len(weights)), (1 + 15 * weights // weights.max()).astype(int))
        makers = {node.results[0]: node for node in nodes if node.results}
        owners = [*nodes, *(makers.get(v.next) for v in phis)]
        parity = np.array([n.origin.block & 1 if n and n.origin else 0 for n in owners], dtype=np.int8)
        copy_classes = numbered([*(node.copy_class for node in nodes), *phis])
        # Start with the variables dealt out singly or in pairs, or with a side for each interleaved block.
        count = np.arange(len(phis))
        starts = np.array(
            [np.r_[[FREE] * len(nodes), c & 1] for c in (count, count >> 1)] + [parity], np.int8
        )
        steps = max(STEPS, options.steps) // max(len(nodes), 100)
        found = search(self._problem(), starts, ints(lots), copy_classes, parity, options.seed, steps)
        for node, cycle in zip(nodes, found.start.tolist(), strict=True):
            node.planned = cycle
        for value, j in self.number.items():
            value.file = SIDES[found.side[j]]
        return {node: self.ways[way][1] for node, way in zip(nodes, found.way.tolist(), strict=True)}


def assign_sides(function: Function, target: Target, c64x: bool, options: Options) -> None:
    """Give every value a file, and add the moves and second copies of constants that this needs."""
    if all(map(_invariant, function.body.nodes())):
        return
    for value, register in function.arguments.items():
        value.file = register[0]
    chosen, entry = _Chooser(function, target, c64x).choose(options), list[Node]()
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
    for node, way in chosen.items():
        for name, side in way.sides.items():
            value = node.value(name)
            if value.invariant:
                node.set(**{name: invariant_on(value, SIDES[side])})
            elif value.file != SIDES[side] and name != "d":
                move = copy_of(target, value, Value(target.isa.word, SIDES[side]))
                moved.setdefault(node, []).append(move)
                node.set(**{name: move.value("d")})
    for block in function.body.blocks():
        block.nodes = [new for node in block.nodes for new in made.get(node, [*moved.get(node, ()), node])]
    function.body.block(0).nodes[:0] = entry
