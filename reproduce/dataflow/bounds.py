"""A lower bound on any schedule of a graph, from its paths and its resources together.

`graph.graph["capacity"]` says how many of each class of resource there are a cycle, and a node's `uses`
for how many cycles it takes one of each. A node cannot start before its ancestors have passed through
each class, each no sooner than it can start itself and soon enough to reach the node. That is a problem
with one resource, which earliest-deadline-first solves exactly (Rim and Jain); applying it node by node
lets the delays add up along the graph (Langevin and Cerny).
"""

from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from reproduce.tracing.jit import fast

from .paths import critical_path

LOOK_BACK = 160  # ancestors further back in the numbering are left out, which only weakens the bound


class Bound(NamedTuple):
    """Cycles, and what sets them: `path`, a class of resource, or `path and` one."""

    cycles: int
    by: str


@fast
def _earliest(edge_start: Any, edge_from: Any, edge_latency: Any, uses: Any, capacity: Any) -> Any:
    """The earliest start of the last node, and the cycles that each class has added on the way."""
    n = len(edge_start) - 1
    start, blame = np.zeros(n, dtype=np.int64), np.zeros((n, len(capacity)), dtype=np.int64)
    distance = np.empty(n, dtype=np.int64)
    for node in range(n):
        for e in range(edge_start[node], edge_start[node + 1]):
            if start[edge_from[e]] + edge_latency[e] >= start[node]:
                start[node], blame[node] = start[edge_from[e]] + edge_latency[e], blame[edge_from[e]]
        low = 0 if node == n - 1 else max(0, node - LOOK_BACK)
        distance[low:node], distance[node] = -1, 0
        for later in range(node, low, -1):
            for e in range(edge_start[later], edge_start[later + 1] if distance[later] >= 0 else 0):
                if edge_from[e] >= low:
                    distance[edge_from[e]] = max(distance[edge_from[e]], distance[later] + edge_latency[e])
        ancestors = low + np.flatnonzero(distance[low:node] >= 0)
        if len(ancestors) < 2:
            continue
        ancestors = ancestors[np.argsort(-distance[ancestors], kind="mergesort")]
        first, by_path, binding = start[ancestors].min(), start[node], -1
        for kind in range(len(capacity)):
            pieces = 0
            for u in ancestors:
                pieces += uses[u, kind]
            taken = np.zeros(by_path - first + pieces + 1, dtype=np.int64)
            for u in ancestors:
                for _ in range(uses[u, kind]):
                    cycle = start[u] - first
                    while taken[cycle] == capacity[kind]:
                        cycle += 1
                    taken[cycle] += 1
                    # A node that holds its unit is relaxed to pieces that are all due when its last is.
                    reached = first + cycle + distance[u] - (uses[u, kind] - 1)
                    if reached > start[node]:
                        start[node], binding = reached, kind
        if binding >= 0:
            blame[node, binding] += start[node] - by_path
    return start[n - 1], blame[n - 1]


def lower_bound(graph: "nx.DiGraph[int]") -> Bound:
    """No schedule of these instructions on these resources is shorter."""
    capacity: dict[str, int] = graph.graph.get("capacity", {})
    incoming = [[(u, edge["latency"]) for u, edge in before.items()] for before in graph.pred.values()]
    incoming.append(list(graph.nodes(data="latency", default=1)))  # a sink makes the last latency count
    edges = np.array([edge for before in incoming for edge in before], dtype=np.int64).reshape(-1, 2)
    rows = [[uses.get(name, 0) for name in capacity] for _, uses in graph.nodes(data="uses", default={})]
    uses = np.array(rows, dtype=np.int64).reshape(len(graph), len(capacity))
    counts = np.array(list(capacity.values()), dtype=np.int64)
    starts = np.cumsum([0, *map(len, incoming)])
    cycles, blame = _earliest(starts, edges[:, 0].copy(), edges[:, 1].copy(), uses, counts)
    filled, names = -(-uses.sum(axis=0) // counts), list(capacity)
    cycles = max(cycles, filled.max(initial=0))
    if cycles == critical_path(graph):
        return Bound(int(cycles), "path")
    # Filling and draining a unit takes a few cycles of path whatever the code is.
    if filled.max() >= 0.95 * cycles:
        return Bound(int(cycles), names[filled.argmax()])
    return Bound(int(cycles), f"path and {names[blame.argmax()]}")
