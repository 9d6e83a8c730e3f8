"""One block's selected instructions, unrolled, as a dataflow graph with the machine's resources."""

import math
from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import Any

import networkx as nx

from reproduce.isa import Instruction

from ..ir import Block, Node, Region, Value
from ..target import Target
from .dependences import Edge, memory_edges, register_edges
from .pools import Pools

MAX_SIDED = 1200  # nodes; the bound of a longer block ignores sides, which take too long to count
FORWARDING = 1  # the latency of a load that an out-of-order machine serves from its queue of stores


def unrolled(
    region: Region, names: dict[Value, Value], carried: Container[object], counters: tuple[int, ...] = ()
) -> Iterator[Node]:
    """Each node for each time that it runs, but for branches and what is made from constants alone.

    A reader follows its value's latest definition, so only the values that phis carry, and constants such as
    counters and pointers, need new ones. `names` collects those. Most nodes thus need no copy.
    """
    for part in region.parts:
        if isinstance(part, Block):
            for node in part.nodes:
                constant = not node.access and all(names.get(v, v).invariant for v in node.sources)
                for v in node.results:
                    names[v] = Value(v.regclass, v.file, constant) if constant or v in carried else v
                if not constant and not node.terminator:
                    varies = node.access and node.access.unknowns
                    if varies or any(names.get(v, v) is not v for v in node.sources + node.results):
                        node = node.renamed(names)
                        node.access = node.access and node.access.at(counters)
                    yield node
        else:
            state = [names.get(v, v) for v in (phi.first or phi.inside for phi in part.phis)]
            for counter in range(round(part.block(0).weight / region.block(0).weight)):
                names.update(zip((phi.inside for phi in part.phis), state, strict=True))
                yield from unrolled(part, names, carried, (*counters, counter))
                state = [names.get(phi.next, phi.next) for phi in part.phis]
            names.update(zip((phi.result for phi in part.phis), state, strict=True))


def _certain_memory_edges(nodes: Sequence[Node], target: Target) -> Iterator[Edge]:
    """From a store to each load that provably reads what it wrote. No reordering can break these."""
    written: dict[object, tuple[object, dict[int, int]]] = {}  # region -> latest base, each byte's store
    for j, node in enumerate(nodes):
        if access := node.access:
            base, stores = written.get(access.region, (None, {}))
            stores = stores if base == access.base else {}
            touched = range(access.offset, access.offset + access.width)
            if node.instruction.stores:
                stores.update(dict.fromkeys(touched, j))
                written[access.region] = access.base, stores
            else:
                for i in dict.fromkeys(stores[byte] for byte in touched if byte in stores):
                    yield i, j, target.costs.memory_delay(nodes[i].instruction, node.instruction)


def block_graph(nodes: Sequence[Node], target: Target) -> "nx.DiGraph[int]":
    """The graph of the nodes, each with its mnemonic `op`, `unit`, `latency`, `uses` and traced `origin`."""
    nodes, units = [node for node in nodes if target.counted(node)], target.costs.units
    pools = Pools(target.costs.resources, (unit.choices for unit in units.values()))
    first_user = {frozenset(way[0] for way in u.choices if way): name for name, u in reversed(units.items())}
    names = [min(pool) if len(pool) == 1 else f"{first_user[pool]} units" for pool in pools.members]

    @cache
    def facts(instruction: Instruction, unit: str) -> dict[str, Any]:
        latency = target.costs.latency(instruction) if instruction.results else 1
        uses = {names[pool]: instruction.occupancy for pool in pools.taken[units[unit].choices]}
        latency = max(latency, instruction.occupancy)
        return {"op": instruction.name, "unit": instruction.unit, "latency": latency, "uses": uses}

    graph: nx.DiGraph[int] = nx.DiGraph(capacity=dict(zip(names, pools.capacity, strict=True)))
    graph.graph["clusters"] = target.clusters(nodes) if 0 < len(nodes) <= MAX_SIDED else None
    for j, node in enumerate(nodes):
        graph.add_node(j, **facts(node.instruction, target.unit_in_graph(node)), origin=node.origin)
    if target.reorders:
        memory = [*_certain_memory_edges(nodes, target)]
        forwarded = {load for _, load, _ in memory}
    else:
        memory, forwarded = [*memory_edges(nodes, target, math.inf)], set()
    edges = sorted((*register_edges(nodes, target), *memory))  # of two, the longer stays
    graph.add_edges_from((i, j, {"latency": FORWARDING if i in forwarded else n}) for i, j, n in edges)
    return graph
