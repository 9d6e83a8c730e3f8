"""Code for a machine with two clusters, its sides, and an exact search over a small part of such code.

Each value lies on one side. An instruction reads a source from the other side through a cross path,
which is a resource, or after a move, which takes a cycle.
"""

from typing import Any, NamedTuple

import numpy as np

from reproduce.jit import fast

RESULT = 3  # the column of `Clusters.sides` after the three sources
MOST_STEPS = 2000  # of one search


class Clusters(NamedTuple):
    """The ways to issue each node. A way fixes the side of every operand. Lists are padded with -1."""

    ways: Any  # node -> its first way, and the one past its last
    producers: Any  # node, source -> the node that makes it
    latency: Any  # node -> the cycles until its result can be read
    crossing: Any  # node -> the further cycles until its result can be read through a cross path
    sides: Any  # way -> the sides of its three sources and of its result
    crossed: Any  # way -> the source that it reads through a cross path, or -1
    pools: Any  # way -> the pools of resources that it takes a place in
    capacity: Any  # pool -> places


NO_SIDES = Clusters(*(np.zeros((0,) * rank, dtype=np.int32) for rank in (2, 2, 1, 1, 2, 1, 2, 1)))


@fast
def can_schedule(c: Clusters, nodes: Any, earliest: Any, latest: Any) -> bool:
    """False only if these nodes provably cannot all issue within their windows, whatever their sides.

    There are at most 63, readers before their producers. The search tries every way and cycle, depth
    first, and from a dead end jumps back to the last node that had a part in it. It charges a move its
    cycle but no unit, and answers True if it runs out of steps.
    """
    ways, producers, latency, crossing, sides, crossed, pools, capacity = c
    n, first = len(nodes), earliest.min()
    used = np.zeros((latest.max() - first + 1, len(capacity)), dtype=np.int64)
    users = np.zeros(used.shape, dtype=np.int64)  # the same, with a bit for each node
    readers, count = np.zeros((n, RESULT * n), dtype=np.int64), np.zeros(n, dtype=np.int64)
    outside = np.ones((n, RESULT), dtype=np.int64)  # whether a source's producer is none of the nodes
    for source in range(RESULT * n):
        j, k = divmod(source, RESULT)
        for i in range(j + 1, n if producers[nodes[j], k] >= 0 else 0):
            if producers[nodes[j], k] == nodes[i]:
                readers[i, count[i]], count[i], outside[j, k] = source, count[i] + 1, 0
    way, cycle, culprits = np.zeros((3, n), dtype=np.int64)
    i, afresh = 0, True
    for _ in range(MOST_STEPS):
        node, placed = nodes[i], False
        if afresh:
            way[i], cycle[i], culprits[i] = ways[node, 0] - 1, -1, 0
        while not placed:
            cycle[i] -= 1
            if cycle[i] < earliest[i]:
                way[i] += 1
                if way[i] == ways[node, 1]:
                    break
                needless, culprit = crossed[way[i]] >= 0 and outside[i, crossed[way[i]]] > 0, 0
                cycle[i] = -1 if needless else latest[i]
                for r in range(count[i]):
                    j, k = divmod(readers[i, r], RESULT)
                    moved, crosses = sides[way[j], k] != sides[way[i], RESULT], crossed[way[j]] == k
                    due = cycle[j] - latency[node] - moved - crosses * crossing[node]
                    if due < cycle[i]:
                        cycle[i], culprit = due, 1 << j
                culprits[i] |= culprit
            placed = cycle[i] >= earliest[i]
            for p in range(pools.shape[1]):
                pool = pools[way[i], p]
                if placed and pool >= 0 and used[cycle[i] - first, pool] == capacity[pool]:
                    placed, culprits[i] = False, culprits[i] | users[cycle[i] - first, pool]
        if (placed and i == n - 1) or not (placed or culprits[i]):
            return placed
        # Take this node's resources, or else give back those of each node down to the last culprit.
        for j in range(i if placed else i - 1, -1, -1):
            for p in range(pools.shape[1]):
                if pools[way[j], p] >= 0:
                    used[cycle[j] - first, pools[way[j], p]] += 1 if placed else -1
                    users[cycle[j] - first, pools[way[j], p]] ^= 1 << j
            if placed or culprits[i] >> j:
                break
        if not placed:
            culprits[j] |= culprits[i] ^ 1 << j
        i, afresh = j + placed, placed
    return True
