"""A lower bound on any schedule of a graph, from its paths and its resources together.

`graph.graph["capacity"]` says how many of each class of resource there are a cycle, and a node's `uses`
for how many cycles it takes one of each. A node cannot start before its ancestors have passed through
each class, each no sooner than it can start itself and soon enough to reach the node. That is a problem
with one resource, which earliest-deadline-first solves exactly (Rim and Jain); applying it node by node
lets the delays add up along the graph (Langevin and Cerny).

Where `graph.graph["clusters"]` describes a machine's two sides, a node is delayed further for as long as
an exact search proves that its nearest tight ancestors cannot be placed in time.
"""

from itertools import chain, repeat
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from reproduce.jit import fast, fast_with

from . import clusters
from .arrays import by_end, ints
from .clusters import NO_SIDES, Clusters, can_schedule
from .paths import critical_path

LOOK_BACK = 160  # ancestors further back in the numbering are left out, which only weakens the bound
NEAREST, SLACKS = 48, (1, 3)  # the exact search takes so many ancestors, with up to so many cycles of slack


class Bound(NamedTuple):
    """Cycles, and what sets them: `path`, a class of resource, or `path and` one."""

    cycles: int
    by: str


@fast
def _argsort(keys: Any) -> Any:
    """A stable counting sort. NumPy's sorts take Numba several seconds to compile."""
    least, order = keys.min(), np.zeros(len(keys), dtype=np.int64)
    past = np.bincount(keys - least).cumsum()
    for j in range(len(keys) - 1, -1, -1):
        past[keys[j] - least] -= 1
        order[past[keys[j] - least]] = j
    return order


@fast_with(clusters)
def _sides_delay(sides: Clusters, node: int, low: int, start: Any, distance: Any, failed: Any) -> bool:
    """Whether the sides provably keep a node from starting as soon as `start` says.

    Each round of a cipher poses the same problems, so `failed` keeps the hashes of those that proved nothing.
    """
    nearest = _argsort(distance[low : min(node + 1, len(sides.ways))][::-1].copy())
    tight, earliest, latest = np.zeros((3, NEAREST), dtype=np.int64)
    for loosest in SLACKS:
        n = key = 0
        for back in nearest:
            u = low + len(nearest) - 1 - back
            if n < NEAREST and distance[u] >= 0 and start[node] - distance[u] - start[u] <= loosest:
                tight[n], earliest[n], latest[n] = u, start[u], start[node] - distance[u]
                for fact in node - u, np.int64(sides.ways[u, 0]), start[node] - start[u], distance[u]:
                    key = int(key * 1_000_003 + fact) % (1 << 43)
                n += 1
        if n > 2 and failed[key % len(failed)] != key:
            if not can_schedule(sides, tight[:n], earliest[:n], latest[:n]):
                return True
            failed[key % len(failed)] = key
    return False


@fast_with(clusters)
def _earliest(
    edge_start: Any, edge_from: Any, edge_latency: Any, uses: Any, holds: Any, capacity: Any, sides: Any
) -> Any:
    """The earliest start of the last node, and the cycles that each class, and last the sides, have added."""
    n = len(edge_start) - 1
    start, blame = np.zeros(n, dtype=np.int64), np.zeros((n, len(capacity) + 1), dtype=np.int64)
    distance, (owner, offset, slack) = np.zeros(n, dtype=np.int64), np.zeros((3, holds.sum()), dtype=np.int64)
    failed = np.zeros(4 * n, dtype=np.int64)
    for node in range(n):
        for e in range(edge_start[node], edge_start[node + 1]):
            if start[edge_from[e]] + edge_latency[e] >= start[node]:
                start[node] = start[edge_from[e]] + edge_latency[e]
                for kind in range(blame.shape[1]):
                    blame[node, kind] = blame[edge_from[e], kind]
        low = 0 if node == n - 1 else max(0, node - LOOK_BACK)
        distance[low:node], distance[node] = -1, 0
        for later in range(node, low, -1):
            for e in range(edge_start[later], edge_start[later + 1] if distance[later] >= 0 else 0):
                if edge_from[e] >= low:
                    distance[edge_from[e]] = max(distance[edge_from[e]], distance[later] + edge_latency[e])
        # A node that holds its unit is a piece of work for each cycle: (the node, which cycle).
        count = 0
        for u in range(low, node):
            for k in range(holds[u] if distance[u] >= 0 else 0):
                owner[count], offset[count], slack[count] = u, k, k - distance[u]
                count += 1
        if count < 2:
            continue
        urgent, first, by_path, binding = _argsort(slack[:count]), start[low:node].min(), start[node], -1
        taken = np.zeros(by_path - first + 2 * count + 1, dtype=np.int64)
        for kind in range(len(capacity)):
            taken[:] = 0
            for piece in urgent:
                if offset[piece] < uses[owner[piece], kind]:
                    cycle = start[owner[piece]] + offset[piece] - first
                    while taken[cycle] == capacity[kind]:
                        cycle += 1
                    taken[cycle] += 1
                    if first + cycle - slack[piece] > start[node]:
                        start[node], binding = first + cycle - slack[piece], kind
        if binding >= 0:
            blame[node, binding] += start[node] - by_path
        while len(sides.ways) and _sides_delay(sides, node, low, start, distance, failed):
            start[node] += 1
            blame[node, -1] += 1
    return start[n - 1], blame[n - 1]


def lower_bound(graph: "nx.DiGraph[int]") -> Bound:
    """No schedule of these instructions on these resources is shorter."""
    capacity: dict[str, int] = graph.graph.get("capacity", {})
    names, counts = list(capacity), ints(capacity.values())
    own = (map(facts.get("uses", {}).get, names, repeat(0)) for _, facts in graph.nodes(data=True))
    uses = ints(chain.from_iterable(own)).reshape(len(graph), len(names))
    sides = graph.graph.get("clusters") or NO_SIDES
    to_sink = ((node, len(graph), latency) for node, latency in graph.nodes(data="latency", default=1))
    edges = by_end(chain(graph.edges(data="latency"), to_sink), len(graph) + 1)
    cycles, blame = _earliest(*edges, uses, uses.max(1, initial=0), counts, sides)
    filled = -(-uses.sum(axis=0) // counts)
    cycles = max(cycles, filled.max(initial=0))
    if cycles == critical_path(graph):
        return Bound(int(cycles), "path")
    # Filling and draining a unit takes a few cycles of path whatever the code is.
    if filled.max() >= 0.95 * cycles:
        return Bound(int(cycles), names[filled.argmax()])
    return Bound(int(cycles), f"path and {[*names, 'sides'][blame.argmax()]}")
