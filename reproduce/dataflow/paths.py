"""The critical path of a dataflow graph: its longest path."""

import networkx as nx


def _finishes(graph: "nx.DiGraph[int]") -> tuple[dict[int, int], dict[int, int]]:
    """When each node is done at the earliest, and the predecessor that it waits for longest."""
    start, waits_for = dict.fromkeys(graph, 0), {}
    for node, successors in graph.adjacency():
        for later, edge in successors.items():
            if (ready := start[node] + edge["latency"]) >= start[later]:
                start[later], waits_for[later] = ready, node
    return {node: start[node] + own.get("latency", 1) for node, own in graph.nodes(data=True)}, waits_for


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
