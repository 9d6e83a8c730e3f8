"""Schedule each block of a function: from its dependence graph to the scheduler's arrays, and back."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from reproduce.dataflow.arrays import as_bits, incoming, ints, numbered, padded

from ..ir import Block, Function, Node
from ..liveness import LiveRanges
from ..target import Options, Resources, Target
from . import dependences
from .list_scheduler import UNLIMITED, Problem, solve


@dataclass
class Schedule:
    """When each node issues within its block and on what, and each block's length in cycles."""

    cycles: dict[Node, int] = field(default_factory=dict)
    resources: dict[Node, Resources] = field(default_factory=dict)
    lengths: dict[Block, int] = field(default_factory=dict)
    problems: dict[Block, Problem] = field(default_factory=dict)

    def held_back(self, seed: int) -> float:
        """The cycles that endless registers would save the list schedules."""
        saved = 0.0
        for block, p in self.problems.items():
            length, _ = solve(p._replace(limit=p.limit + UNLIMITED), ints(()), seed, 0, 0)
            saved += block.weight * max(0, self.lengths[block] - length)
        return saved


def _ways(nodes: Sequence[Node], target: Target) -> tuple[list[tuple[Resources, str]], Any, int]:
    """The ways to issue, each with what its node reserves; each node's span of them, least contended
    first; and the cycles that the units need."""
    own = [(target.issues(node), node.reserves) for node in nodes]
    kinds = defaultdict[tuple[Resources, ...], int](int)
    demand, certain = defaultdict[str, int](int), defaultdict[str, int](int)
    for (choices, _), count in (counts := Counter(own)).items():
        kinds[choices] += count
    for choices, count in kinds.items():
        for resources in choices:
            for name in resources[:1]:
                demand[name] += 840 * count // (len(choices) * target.costs.resources[name])
        for name in set(choices[0]).intersection(*choices):
            certain[name] += count
    ways, spans = list[tuple[Resources, str]](), {}
    for choices, memory in counts:
        spans[choices, memory] = len(ways), len(ways) + len(choices)
        ways += [(way, memory) for way in sorted(choices, key=lambda r: demand[r[0]] if r else 0)]
    least = max((-(-count // target.costs.resources[name]) for name, count in certain.items()), default=0)
    return ways, ints(chain.from_iterable(map(spans.__getitem__, own))).reshape(-1, 2), least


def _pressure(life: LiveRanges, file: Mapping[str, int]) -> Any:
    changes = np.zeros((len(file), life.now + 2), dtype=np.int32)
    rows = ints([file[value.file] for value in life.start])
    np.add.at(changes, (rows, ints(life.start.values())), 1)
    np.add.at(changes, (rows, ints(map(life.end.__getitem__, life.start))), -1)
    return changes.cumsum(axis=1, dtype=np.int32)


def _once_each(sources: Any) -> tuple[Any, Any]:
    """Rows of values with -1 for a repeat, and how often each stood in its row."""
    same = sources[:, :, None] == sources[:, None, :]
    return np.where(np.tril(same, -1).any(axis=2), -1, sources), same.sum(axis=2, dtype=np.int32)


def _tails(nodes: Sequence[Node], target: Target, life: LiveRanges, end: int) -> Any:
    """The least distance from each node's issue to the block's end."""
    tails = [node.instruction.occupancy for node in nodes]
    for j, node in enumerate(nodes):
        for value in node.results:
            if life.end[value] >= end:
                tails[j] = max(tails[j], target.delay(node, value, None))
    if target.isa.exposed and nodes[-1].instruction.jumps:
        tails[-1] = target.costs.latency(nodes[-1].instruction)
    return ints(tails)


def schedule(
    function: Function, target: Target, webs: dependences.Webs, limits: Mapping[str, int], options: Options
) -> Schedule:
    """Schedule every block, and leave its nodes in the order of issue.

    Of the search's steps, the blocks that run most get most.
    """
    life, result = LiveRanges(function), Schedule()
    file, resource = ({name: j for j, name in enumerate(names)} for names in (limits, target.costs.resources))
    pressure = _pressure(life, file)
    work = sum(block.weight * len(block.nodes) for block in function.body.blocks())
    every, first = list(function.body.nodes()), 0
    number = {v: j for j, v in enumerate(dict.fromkeys(chain.from_iterable(n.sources for n in every)))}
    sources, reads = _once_each(padded([[*map(number.__getitem__, node.sources)] for node in every]))
    results = padded([[file[v.file] for v in node.results if v in life.uses] for node in every])
    files = ints([0 if value.register else file[value.file] for value in number])
    ends = ints([life.end.get(value, life.now) for value in number])
    for block in function.body.blocks():
        nodes, (low, high) = block.nodes, life.span[block]
        own, first = slice(first, first + len(nodes)), first + len(nodes)
        result.lengths[block] = 0
        if not nodes:
            continue
        graph = dependences.graph(nodes, target, webs)
        if options.in_order or not target.optimise:
            graph.add_edges_from(
                [(j, j + 1) for j in range(len(nodes) - 1) if not graph.has_edge(j, j + 1)], latency=0
            )
        ways, spans, least = _ways(nodes, target)
        taken = padded([[resource[name] for name in (*way, memory) if name] for way, memory in ways])
        problem = Problem(
            *incoming(graph),
            way_span=spans,
            ways=taken,
            way_bits=as_bits(taken),
            capacity=ints(target.costs.resources.values()),
            occupancy=ints([node.instruction.occupancy for node in nodes]),
            planned=ints([node.planned for node in nodes]),
            tail=_tails(nodes, target, life, high),
            sources=sources[own],
            reads=reads[own],
            results=results[own],
            file=files,
            last_use=np.minimum(ends, high) - (low + 1),
            pressure=np.ascontiguousarray(pressure[:, low + 1 : high]),
            limit=ints(limits.values()),
            terminator=nodes[-1].terminator,
            most_reads=target.reads_per_register,
        )
        steps = int(options.steps * block.weight / work)
        copy_classes = numbered(node.copy_class for node in nodes if steps)
        length, (before_end, way, sequence) = solve(problem, copy_classes, options.seed, steps, least)
        result.lengths[block], result.problems[block] = length, problem
        result.cycles.update(zip(nodes, (length - before_end).tolist(), strict=True))
        result.resources.update(zip(nodes, [ways[j][0] for j in way.tolist()], strict=True))
        block.nodes = [nodes[j] for j in sequence.tolist()]
    return result
