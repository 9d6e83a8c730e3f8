"""Software pipelining: overlap the iterations of each innermost loop.

A modulo schedule divides the body into stages. The loop is then rewritten, still in SSA form, as a
prologue that starts the first iterations, a kernel that runs each stage for a different iteration, and
an epilogue that finishes the last ones. The later passes treat these as any other code, so the interval
that is finally reached obeys every rule of the machine and fits its registers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from reproduce.tracing import Source

from ..ir import Block, Function, Node, Phi, Region, Value
from ..target import Target
from . import dependences, modulo
from .pressure_order import own_nexts

MAX_STAGES = 4
MAX_NODES = 2000  # a longer loop has enough to overlap within one iteration
STRETCHES = 1, 1.1, 1.25, 1.5  # the intervals to plan for, over the bound, which knows no registers or sides


class Kernel(NamedTuple):
    """What became of one innermost loop. An iteration starts every `interval` cycles."""

    label: str
    source: Source | None
    resource_bound: int
    recurrence_bound: int
    stages: int = 1
    interval: int = 0


class Plan(NamedTuple):
    """For each node of a loop, its stage and how many cycles before the kernel's end it should issue."""

    stage: tuple[int, ...]
    before_end: tuple[int, ...]


class _Unroller:
    """Makes copies of a loop's nodes for numbered iterations."""

    def __init__(self, loop: Region, depth: int) -> None:
        self.depth, self.nexts = depth, {phi.inside: phi.next for phi in loop.phis}
        self.made = {value for node in loop.nodes() for value in node.results}
        self.values: dict[tuple[Value, int], Value] = {}

    def value(self, value: Value, iteration: int) -> Value:
        if value in self.nexts:
            value, iteration = self.nexts[value], iteration - 1
        if value in self.made and (value, iteration) not in self.values:
            self.values[value, iteration] = replace(value)
        return self.values.get((value, iteration), value)

    def node(self, node: Node, iteration: int) -> Node:
        names = {value: self.value(value, iteration) for value in node.sources + node.results}
        copy = node.renamed(names)
        copy.access = node.access and node.access.in_iteration(self.depth, iteration)
        return copy


def _analyse(loop: Region, depth: int, target: Target) -> modulo.Loop:
    """The dependences between iterations are those of a few iterations in a row."""
    original = set(loop.nodes())
    own_nexts(loop, target)
    nodes, unroller = loop.block(0).nodes, _Unroller(loop, depth)
    flat, n = [unroller.node(node, k) for k in range(MAX_STAGES) for node in nodes], len(nodes)
    edges = dependences.edges(flat, target)
    found = {modulo.Dependence(i % n, j % n, latency, j // n - i // n) for i, j, latency in edges}
    return modulo.Loop(nodes, found, set(nodes) - original, target)


def _plan(nodes: Sequence[Node], graph: modulo.Loop, stretch: float, most: int, target: Target) -> Plan:
    """Cut a modulo schedule into at most `most` stages."""
    least = max(graph.resource_bound, graph.recurrence_bound, *(n.instruction.occupancy for n in nodes), 1)
    interval = round(stretch * least)
    while (times := graph.schedule(interval)) is None:
        interval += 1 + interval // 32
    last = min(most - 1, max(times) // interval)
    stage = [max(0, last - time // interval) for time in times]
    # The loop counts the iterations that it starts, so the branch and all that it needs are in stage 0.
    stage[-1] = 0
    setters = {v: j for j, node in enumerate(nodes) for v in node.results if v.file in target.isa.flags}
    limits = [(d.earlier, d.later, d.distance) for d in reversed(graph.dependences)]
    limits += [(j, setters[v], 0) for j, node in enumerate(nodes) for v in node.sources if v in setters]
    while late := [limit for limit in limits if stage[limit[0]] > stage[limit[1]] + limit[2]]:
        for i, j, distance in late:
            stage[i] = min(stage[i], stage[j] + distance)
    return Plan(tuple(stage), tuple(1 + time % interval for time in times))


class _Site(NamedTuple):
    """An innermost loop, the blocks around it, and how many loops deep it lies."""

    before: Block
    loop: Region
    after: Block
    depth: int


def _sites(region: Region, depth: int = 1) -> Iterator[_Site]:
    for index, part in enumerate(region.parts):
        if isinstance(part, Region) and len(part.parts) > 1:
            yield from _sites(part, depth + 1)
        elif isinstance(part, Region) and len(part.block(0).nodes) <= MAX_NODES:
            yield _Site(region.block(index - 1), part, region.block(index + 1), depth)


def _rewrite(site: _Site, plan: Plan, counted: bool, target: Target) -> None:
    """Make the prologue, the kernel and the epilogue.

    The prologue numbers the iterations from 0. For the kernel and the epilogue, 0 is the newest one
    that the kernel has started, and the earlier ones are negative.
    """
    before, loop, after, depth = site
    own_nexts(loop, target)
    block, last = loop.block(0), max(plan.stage)
    stage, before_end = (dict(zip(block.nodes, column, strict=True)) for column in plan)
    *nodes, branch = block.nodes
    start, kernel, end = (_Unroller(loop, depth) for _ in range(3))
    start.values |= {(phi.next, -1): phi.first for phi in loop.phis if phi.first}
    end.values |= {(phi.next, 0): phi.result for phi in loop.phis}

    for node in (start.node(n, k) for k in range(last) for n in nodes if k + stage[n] < last):
        before.add(node)
    block.nodes = []
    for node in *sorted(nodes, key=lambda n: -stage[n]), branch:
        block.nodes.append(kernel.node(node, -stage[node]))
        block.nodes[-1].planned = max(plan.before_end) - before_end[node]
    after.nodes[:0] = [end.node(n, k) for k in range(1 - last, 1) for n in nodes if k + stage[n] > 0]

    # A value needs a phi for each time that it passes from one run of the kernel to the next.
    data, oldest = {phi.next for phi in loop.phis if phi.data}, dict[Value, int]()
    for value, k in [*kernel.values, *((value, k - 1) for value, k in end.values)]:
        oldest[value] = min(k, oldest.get(value, k))
    loop.phis = []
    for maker, value in ((node, value) for node in nodes for value in node.results):
        late = max(0, target.delay(maker, value, None) - before_end[maker])
        for k in range(-stage[maker] - 1, oldest[value] - 1, -1):
            values = kernel.value(value, k), kernel.value(value, k + 1), end.value(value, k + 1)
            first = start.values.get((value, k + last))
            loop.phis.append(Phi(first, *values, value in data, late, not counted))
            late = 0

    if last and counted:
        block.weight -= last * before.weight
        target.shorten_loop(before, last)
    elif last and target.skip:
        operands = {name: start.value(branch.value(name), 0) for name in branch.instruction.sources}
        before.nodes.append(Node(target.skip, {**operands, "target": after.label}, terminator=True))


class Pipeliner:
    """The ways to pipeline each innermost loop of a function.

    A loop gets no more stages than it has iterations. The count of a loop over blocks is known only at run
    time and may be 1, so that one gets two stages at most, and a branch around its kernel.
    """

    def __init__(self, function: Function, target: Target) -> None:
        self.function, self.target = function, target
        self.kernels: list[Kernel] = []  # as they are without pipelining
        self.plans: list[list[Plan]] = []  # for each loop, one for each of STRETCHES
        for before, loop, _, depth in _sites(function.copy().body):
            graph, block = _analyse(loop, depth, target), loop.block(0)
            most = min(MAX_STAGES, round(block.weight / before.weight))
            most = (2 if target.skip else 1) if function.looped and depth == 1 else most
            source = next((n.origin.source for n in block.nodes if n.origin and n.origin.source), None)
            self.kernels.append(Kernel(block.label, source, graph.resource_bound, graph.recurrence_bound))
            self.plans.append([_plan(block.nodes, graph, stretch, most, target) for stretch in STRETCHES])

    def rewritten(self, plans: Sequence[Plan | None]) -> Function:
        """A copy of the function, with each loop pipelined by its plan or, for None, left as it is."""
        function = self.function.copy()
        for site, plan in zip([*_sites(function.body)], plans, strict=True):
            if plan:
                _rewrite(site, plan, not (function.looped and site.depth == 1), self.target)
        function.remove_dead()
        return function
