"""Schedule each block of a function: from its dependence graph to the scheduler's arrays, and back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import dependences
from .function import Block, Function, Lifetimes, Node, Value
from .scheduler import Problem, solve
from .target import Options, Resources, Target
from .webs import Web


@dataclass
class Schedule:
    """When each node issues within its block and on what, and each block's length in cycles."""

    cycles: dict[Node, int] = field(default_factory=dict)
    resources: dict[Node, Resources] = field(default_factory=dict)
    lengths: dict[Block, int] = field(default_factory=dict)


def padded(rows: Sequence[Sequence[int]]) -> Any:
    """Lists of different lengths as one array, filled up with -1."""
    width = max([1, *map(len, rows)])
    return np.array([[*row, *[-1] * (width - len(row))] for row in rows], dtype=np.int32).reshape(-1, width)


def _ints(values: Any) -> Any:
    return np.fromiter(values, dtype=np.int32)


def _ways(nodes: Sequence[Node], target: Target) -> tuple[list[Sequence[Resources]], int]:
    """Each node's ways to issue, the least contended unit first; and the cycles that the units need."""
    ways = [tuple(target.issues(node)) for node in nodes]
    kinds, demand, certain = Counter(ways), Counter[str](), Counter[str]()
    for choices, count in kinds.items():
        for resources in choices:
            for name in resources[:1]:
                demand[name] += 840 * count // (len(choices) * target.resources[name])
        certain.update(dict.fromkeys(set(choices[0]).intersection(*choices), count))
    ranked = {kind: sorted(kind, key=lambda r: demand[r[0]] if r else 0) for kind in kinds}
    least = max((-(-count // target.resources[name]) for name, count in certain.items()), default=0)
    return [ranked[kind] for kind in ways], least


def _pressure(life: Lifetimes, files: Sequence[str]) -> Any:
    changes = np.zeros((len(files), life.now + 2), dtype=np.int32)
    rows = [files.index(value.file) for value in life.start]
    np.add.at(changes, (rows, list(life.start.values())), 1)
    np.add.at(changes, (rows, [life.end[value] for value in life.start]), -1)
    return changes.cumsum(axis=1, dtype=np.int32)


def schedule(
    function: Function, target: Target, webs: Mapping[Value, Web], limits: Mapping[str, int], options: Options
) -> Schedule:
    """Schedule every block, and leave its nodes in the order of issue.

    Of the search's steps, the blocks that run most get most.
    """
    life, files, result = Lifetimes(function), list(limits), Schedule()
    pressure, resource = _pressure(life, files), {name: j for j, name in enumerate(target.resources)}
    work = sum(block.weight * len(block.nodes) for block in function.body.blocks())
    for block in function.body.blocks():
        nodes, (low, high) = block.nodes, life.span[block]
        result.lengths[block] = 0
        if not nodes:
            continue
        graph = dependences.graph(nodes, target, webs)
        if options.in_order or not target.optimise:
            graph.add_edges_from(
                [(j, j + 1) for j in range(len(nodes) - 1) if not graph.has_edge(j, j + 1)], latency=0
            )
        incoming = [[(i, edge["latency"]) for i, edge in before.items()] for before in graph.pred.values()]
        ways, least = _ways(nodes, target)
        reads = [Counter(node.sources) for node in nodes]
        number = {value: j for j, value in enumerate(dict.fromkeys(v for read in reads for v in read))}
        tails = [
            max(
                [
                    node.instruction.hold,
                    *(target.delay(node, v, None) for v in node.results if life.end[v] >= high),
                ]
            )
            for node in nodes
        ]
        if target.exposed and nodes[-1].instruction.jumps:
            tails[-1] = target.latency(nodes[-1].instruction)
        problem = Problem(
            np.cumsum([0, *map(len, incoming)], dtype=np.int32),
            _ints(i for before in incoming for i, _ in before),
            _ints(latency for before in incoming for _, latency in before),
            np.cumsum([0, *map(len, ways)], dtype=np.int32),
            padded(
                [
                    [resource[r] for r in (*way, node.memory) if r]
                    for node, own in zip(nodes, ways)
                    for way in own
                ]
            ),
            _ints(target.resources.values()),
            _ints(node.instruction.hold for node in nodes),
            _ints(node.hint for node in nodes),
            _ints(tails),
            padded([[number[value] for value in read] for read in reads]),
            padded([list(read.values()) for read in reads]),
            padded([[files.index(v.file) for v in node.results if v in life.uses] for node in nodes]),
            _ints(0 if value.register else files.index(value.file) for value in number),
            _ints(min(life.end.get(value, high), high) - low - 1 for value in number),
            np.ascontiguousarray(pressure[:, low + 1 : high]),
            _ints(limits.values()),
            nodes[-1].closes,
            target.reads_per_register,
        )
        kinds: dict[object, int] = {}
        genes = _ints(kinds.setdefault(node.gene, len(kinds)) for node in nodes)
        steps = int(options.steps * block.weight / work)
        length, (before_end, way, sequence) = solve(problem, genes, options.seed, steps, least)
        result.lengths[block] = length
        for node, choices, distance, choice in zip(
            nodes, ways, before_end.tolist(), way.tolist(), strict=True
        ):
            result.cycles[node], result.resources[node] = length - distance, choices[choice]
        block.nodes = [nodes[j] for j in sequence.tolist()]
    return result
