"""Critical paths and lower bounds, against worked cases and exhaustive search."""

from collections import Counter

import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce.dataflow import critical_nodes, critical_path, lower_bound
from reproduce.dataflow.arrays import as_bits, padded


def make(nodes, edges, **capacity):
    """nodes: (latency, uses); edges: (from, to), with the producer's latency."""
    graph = nx.DiGraph(capacity=capacity)
    graph.add_nodes_from((j, {"latency": latency, "uses": uses}) for j, (latency, uses) in enumerate(nodes))
    graph.add_edges_from((u, v, {"latency": nodes[u][0]}) for u, v in edges)
    return graph


def test_the_empty_graph_takes_no_time():
    assert critical_path(nx.DiGraph()) == 0
    assert critical_nodes(nx.DiGraph()) == []
    assert lower_bound(nx.DiGraph()) == (0, "path")


def test_the_last_latency_counts():
    graph = make([(1, {}), (5, {}), (2, {}), (3, {})], [(0, 1), (0, 2), (1, 3), (2, 3)])
    assert critical_path(graph) == 1 + 5 + 3
    assert critical_nodes(graph) == [0, 1, 3]
    assert lower_bound(graph) == (9, "path")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 40), max_size=4), max_size=5))
def test_padded_rows_and_their_bits(rows):
    array = padded(rows, 2)
    assert array.tolist() == [row + [-1] * (max([2, *map(len, rows)]) - len(row)) for row in rows]
    assert as_bits(array).tolist() == [sum(1 << n for n in set(row)) for row in rows]


def test_a_unit_binds():
    graph = make([(1, {"alu": 1, "issue": 1})] * 9, [], alu=2, issue=4)
    assert lower_bound(graph) == (5, "alu")


def test_the_issue_width_binds():
    graph = make([(1, {"a": 1, "issue": 1}), (1, {"b": 1, "issue": 1})] * 4, [], a=2, b=2, issue=2)
    assert lower_bound(graph) == (4, "issue")


def test_delays_add_up_from_round_to_round():
    # Each round: four loads on one port (cycles 0 to 3), the last done at 3 + 5, then their sum at 8.
    nodes, edges = [], []
    for start in 0, 5, 10:
        nodes += [(5, {"port": 1})] * 4 + [(1, {})]
        edges += [(start + k, start + 4) for k in range(4)] + [
            (start - 1, start + k) for k in range(4) if start
        ]
    graph = make(nodes, edges, port=1)
    assert critical_path(graph) == 3 * 6
    assert lower_bound(graph) == (3 * 9, "path and port")


def optimum(graph):
    """The shortest schedule. Placing nodes as early as possible, in every order, reaches it."""
    capacity, best = graph.graph["capacity"], float("inf")
    for order in nx.all_topological_sorts(graph):
        start, used = {}, Counter()
        for node in order:
            wanted = [(name, k) for name, cycles in graph.nodes[node]["uses"].items() for k in range(cycles)]
            at = max((start[u] + edge["latency"] for u, edge in graph.pred[node].items()), default=0)
            while any(used[name, at + k] >= capacity[name] for name, k in wanted):
                at += 1
            used.update((name, at + k) for name, k in wanted)
            start[node] = at
        best = min(best, max(start[node] + graph.nodes[node]["latency"] for node in graph))
    return best


@st.composite
def graphs(draw):
    nodes = []
    for _ in range(draw(st.integers(3, 7))):
        hold = draw(st.sampled_from([1, 1, 1, 2, 3]))
        nodes.append((hold + draw(st.integers(0, 3)), {draw(st.sampled_from("ab")): hold, "issue": hold}))
    pairs = [(u, v) for v in range(len(nodes)) for u in range(v)]
    edges = draw(st.lists(st.sampled_from(pairs), min_size=len(nodes) - 3, max_size=9, unique=True))
    return make(nodes, edges, a=draw(st.integers(1, 2)), b=1, issue=draw(st.integers(1, 3)))


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(graphs())
def test_no_bound_exceeds_the_optimum(graph):
    assert critical_path(graph) <= lower_bound(graph).cycles <= optimum(graph)
