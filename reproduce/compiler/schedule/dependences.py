"""The dependence graph of straight-line code."""

from collections.abc import Iterator, Mapping, Sequence

import networkx as nx

from ..ir import Access, Node, Value
from ..target import Target

Edge = tuple[int, int, int]  # earlier, later, latency
Webs = Mapping[Value, object]  # values with the same web share a register


def _memory_edges(nodes: Sequence[Node], target: Target) -> Iterator[Edge]:
    """An access follows each earlier one to its region, unless both load or they provably differ."""
    stored = {node.access.region for node in nodes if node.access and node.instruction.stores}
    # Accesses with the same unknowns meet only within one aligned 8 bytes.
    seen: dict[object, dict[object, dict[int, list[tuple[int, Access]]]]] = {region: {} for region in stored}
    for j, node in enumerate(nodes):
        if (access := node.access) and access.region in stored:
            groups = seen[access.region]
            near = groups.setdefault(access.unknowns, {}).setdefault(access.offset >> 3, [])
            far = (
                b for unknowns, group in groups.items() if unknowns != access.unknowns for b in group.values()
            )
            for bucket in (near, *far):
                for i, other in bucket:
                    if (node.instruction.stores or nodes[i].instruction.stores) and access.may_overlap(other):
                        yield i, j, target.costs.memory_delay(nodes[i].instruction, node.instruction)
            if node.instruction.stores:
                near[:] = [entry for entry in near if entry[1] != access]
            near.append((j, access))


def edges(nodes: Sequence[Node], target: Target, webs: Webs | None = None) -> Iterator[Edge]:
    """All dependences, some pairs more than once."""
    makers: dict[object, int] = {}
    writers: dict[object, int] = {}
    readers: dict[object, list[int]] = {}
    for j, node in enumerate(nodes):
        for value in node.sources:
            if value in makers:
                yield makers[value], j, target.delay(nodes[makers[value]], value, node)
            if webs and value in webs:
                readers.setdefault(webs[value], []).append(j)
        for name in node.instruction.named_reads:
            if name in writers:
                yield writers[name], j, target.costs.latency(nodes[writers[name]].instruction, name)
            readers.setdefault(name, []).append(j)
        written: tuple[object, ...] = node.instruction.named_writes
        for value in reversed(node.results):
            makers[value] = j
            if webs and value in webs:
                written = webs[value], *written
        for register in written:
            yield from ((i, j, int(target.reads_late(nodes[i]))) for i in readers.pop(register, ()) if i != j)
            if register in writers:
                yield writers[register], j, 1
            writers[register] = j
    yield from _memory_edges(nodes, target)


def graph(nodes: Sequence[Node], target: Target, webs: Webs | None = None) -> "nx.DiGraph[int]":
    """The graph of positions in `nodes`. An edge's `latency` is the least distance between two issues."""
    longest: dict[tuple[int, int], int] = {}
    for i, j, latency in edges(nodes, target, webs):
        if longest.setdefault((i, j), latency) < latency:
            longest[i, j] = latency
    result: nx.DiGraph[int] = nx.DiGraph()
    result.add_nodes_from(range(len(nodes)))
    for (i, j), latency in longest.items():
        result.add_edge(i, j, latency=latency)
    return result
