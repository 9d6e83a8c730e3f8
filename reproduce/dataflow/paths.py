"""The longest path."""

import networkx as nx


def _finishes(graph: "nx.DiGraph[int]") -> tuple[dict[int, int], dict[int, int]]:
    """When each node is done at the earliest, and the predecessor that it waits for longest."""
    start: dict[int, int] = {}
    waits_for = {}
    for node, before in graph.pred.items():
        start[node], other = max(
            ((start[u] + edge["latency"], u) for u, edge in before.items()), default=(0, -1)
        )
        if other >= 0:
            waits_for[node] = other
    return {
        node: start[node] + latency for node, latency in graph.nodes(data="latency", default=1)
    }, waits_for


def critical_path(graph: "nx.DiGraph[int]") -> int:
    """The cycles that the graph takes with unlimited resources."""
    return max(_finishes(graph)[0].values(), default=0)


def critical_nodes(graph: "nx.DiGraph[int]") -> list[int]:
    """One longest path, first node first. Ties go to the later node."""
    finish, waits_for = _finishes(graph)
    path = [max(finish, key=lambda node: (finish[node], node))] if finish else []
    while path and path[-1] in waits_for:
        path.append(waits_for[path[-1]])
    return path[::-1]
