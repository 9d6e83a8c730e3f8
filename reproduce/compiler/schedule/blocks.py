"""Schedule each block of a function: from its dependence graph to the scheduler's arrays, and back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reproduce.dataflow.arrays import as_bits, by_end, ints, numbered, padded

from ..ir import Block, Function, Node, Region, Value
from ..liveness import Limits, LiveRanges
from ..target import Options, Target
from .dependences import Webs, edges
from .list_scheduler import GRAIN, UNLIMITED, Problem, solve
from .pools import Pools


@dataclass
class Schedule:
    """When each node issues within its block, and each block's length in cycles."""

    cycles: dict[Node, int] = field(default_factory=dict)
    order: dict[Block, list[Node]] = field(default_factory=dict)  # of issue
    lengths: dict[Block, int] = field(default_factory=dict)
    costs: dict[Block, float] = field(default_factory=dict)  # the lengths plus the expected stalls
    problems: dict[Block, Problem] = field(default_factory=dict)

    @property
    def cost(self) -> float:
        """The expected cycles of one call."""
        return sum(block.weight * cycles for block, cycles in self.costs.items())

    def held_back(self, seed: int) -> float:
        """How many cycles shorter the list schedules would be with unlimited registers."""
        free = {block: p._replace(limit=p.limit + UNLIMITED) for block, p in self.problems.items()}
        return self.cost - sum(block.weight * solve(p, seed, 0)[1] for block, p in free.items())


def banks(nodes: Sequence[Node], function: Function, target: Target) -> tuple[Any, Any]:
    """The number of each node's memory bank, or 0, and the matrix of expected stalls times GRAIN."""
    own = [None, *(node.access and target.bank(node.access, function) for node in nodes)]
    kinds = dict.fromkeys(own)
    stalls = [[round(GRAIN * target.stall(a, b)) if a and b else 0 for b in kinds] for a in kinds]
    return numbered(own)[1:], np.array(stalls, dtype=np.int32)


def late_values(function: Function) -> dict[Value, int]:
    """The values that may still be on their way when a block ends, and for how many cycles.

    They are phis of pipelined loops. Each must be read in both of the blocks that can come next, as
    only that keeps its register reserved, and the block long enough, until it has arrived.
    """
    late = dict[Value, int]()
    for _, loop, after in function.body.loops():
        if phis := [phi for phi in loop.phis if phi.late]:
            read = {value for block in (loop.block(0), after) for n in block.nodes for value in n.sources}
            for phi in (phi for phi in phis if read >= {phi.inside, phi.result}):
                late |= dict.fromkeys((phi.inside, phi.next, phi.result), phi.late)
    return late


def margins(nodes: Sequence[Node], late: Mapping[Value, int], target: Target) -> tuple[list[int], list[int]]:
    """For each node of a block, the least distance of its issue from the block's start and from its end."""
    made = {value for node in nodes for value in node.results} if late else ()
    heads, tails = [0] * len(nodes), [node.instruction.occupancy for node in nodes]
    for j, node in enumerate(nodes):
        for value in node.sources if late else ():
            heads[j] = max(heads[j], 0 if value in made else late.get(value, 0))
        for value in node.results:
            tails[j] = max(tails[j], target.delay(node, value, None) - late.get(value, 0))
    if target.isa.exposed and nodes and nodes[-1].instruction.jumps:
        tails[-1] = target.costs.latency(nodes[-1].instruction)
    return heads, tails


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


def _stall_between_iterations(loop: Region, timed: Schedule, target: Target) -> int:
    """The cycles that a loop of one block waits for a result of the iteration before, as on a cross path."""
    block, nexts = loop.block(0), {phi.inside: phi.next for phi in loop.phis}
    makers, stall = {value: node for node in block.nodes for value in node.results}, 0
    for node in block.nodes:
        for value in (nexts[v] for v in node.sources if nexts.get(v) in makers):
            ready = timed.cycles[makers[value]] + target.delay(makers[value], value, node)
            stall = max(stall, ready - timed.lengths[block] - timed.cycles[node])
    return stall


class Scheduler:
    """Schedules a function's blocks from their present order, for any machine with these register files."""

    def __init__(self, function: Function, webs: Webs, files: Iterable[str]) -> None:
        self.function, self.webs, self.late = function, webs, late_values(function)
        life, file = LiveRanges(function), {name: j for j, name in enumerate(files)}
        self.nodes, pressure, first = list(function.body.nodes()), _pressure(life, file), 0
        number = {v: j for j, v in enumerate(dict.fromkeys(v for n in self.nodes for v in n.sources))}
        sources, reads = _once_each(padded([tuple(map(number.__getitem__, n.sources)) for n in self.nodes]))
        results = padded([tuple(file[v.file] for v in n.results if v in life.uses) for n in self.nodes])
        self.file = ints([0 if value.register else file[value.file] for value in number])
        ends = ints([life.end.get(value, life.now) for value in number])
        # Each block's share of the nodes, and the fields of its `Problem` that no machine changes.
        self.blocks: dict[Block, tuple[slice, dict[str, Any]]] = {}
        for block in function.body.blocks():
            own, first = slice(first, first + len(block.nodes)), first + len(block.nodes)
            low, high = life.span[block]
            fields = {"sources": sources[own], "reads": reads[own], "results": results[own]}
            fields["last_use"] = np.minimum(ends, high) - (low + 1)
            self.blocks[block] = own, fields | {"pressure": np.ascontiguousarray(pressure[:, low + 1 : high])}

    def schedule(self, target: Target, limits: Limits, options: Options) -> Schedule:
        """Schedule every block. The function stays as it is."""
        choices, result = [*map(target.issues, self.nodes)], Schedule()
        pools = Pools(target.costs.resources, choices)
        bank, stall = banks(self.nodes, self.function, target)
        taken = padded([*map(pools.taken.__getitem__, choices)])
        for block, (own, fields) in self.blocks.items():
            result.lengths[block] = result.costs[block] = 0
            if not (nodes := self.nodes[own]):
                continue
            found = edges(nodes, target, self.webs)
            if options.in_order or not target.optimise:
                found += [(j, j + 1, 0) for j in range(len(nodes) - 1)]
            occupancy = [node.instruction.occupancy for node in nodes]
            heads, tails = margins(nodes, self.late, target)
            tails[-1] += block.early
            problem = Problem(
                *by_end(found, len(nodes)),
                **fields,
                pools=taken[own],
                pool_bits=as_bits(taken[own]),
                capacity=ints(pools.capacity),
                bank=bank[own],
                stall=stall,
                occupancy=ints(occupancy),
                planned=ints([node.planned for node in nodes]),
                head=ints(heads),
                tail=ints(tails),
                file=self.file,
                limit=ints(limits.values()),
                terminator=nodes[-1].terminator,
                most_reads=target.reads_per_register,
            )
            least = pools.least_cycles(zip(choices[own], occupancy, strict=True))
            length, cycles, (before_end, sequence) = solve(problem, options.seed, least)
            result.lengths[block], result.costs[block], result.problems[block] = length, cycles, problem
            result.cycles.update(zip(nodes, (length - before_end).tolist(), strict=True))
            result.order[block] = [nodes[j] for j in sequence.tolist()]
        for _, loop, _ in self.function.body.loops():
            if len(loop.parts) == 1:
                result.costs[loop.block(0)] += _stall_between_iterations(loop, result, target)
        return result
