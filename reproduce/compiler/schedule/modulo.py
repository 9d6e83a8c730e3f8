"""Modulo scheduling: a schedule of one iteration that can start again every `interval` cycles.

This is Rau's iterative algorithm. It works backwards, as the list scheduler does, so that nothing is
fetched sooner than it is needed. Times therefore count cycles before the end of the iteration.
"""

from bisect import bisect_left
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from ..ir import Node
from ..target import Target
from .pools import Pools

BUDGET = 6  # placements for each instruction, before an interval is given up


class Dependence(NamedTuple):
    """A node issues at least `latency` cycles after another did, `distance` iterations earlier."""

    earlier: int
    later: int
    latency: int
    distance: int


class Loop:
    """A loop's nodes and dependences, with the two lower bounds on its initiation interval.

    `free` are the copies that may yet be coalesced. They take no unit and no time here.
    """

    def __init__(self, nodes: list[Node], found: set[Dependence], free: set[Node], target: Target) -> None:
        self.dependences = sorted(d._replace(latency=0) if nodes[d.earlier] in free else d for d in found)
        work = [(((),) if n in free else target.choices(n), n.instruction.occupancy) for n in nodes]
        pools = Pools(target.costs.resources, (choices for choices, _ in work))
        self.capacity = pools.capacity
        self.needs = [[(pool, k) for pool in pools.taken[choices] for k in range(n)] for choices, n in work]
        self.incoming: list[list[Dependence]] = [[] for _ in nodes]
        self.outgoing: list[list[Dependence]] = [[] for _ in nodes]
        for dependence in self.dependences:
            self.outgoing[dependence.earlier].append(dependence)
            self.incoming[dependence.later].append(dependence)
        self.resource_bound = pools.least_cycles(work)
        intervals = range(sum(d.latency for d in self.dependences) + 1)
        self.recurrence_bound = bisect_left(intervals, True, key=lambda n: self._depths(n) is not None)

    def _depths(self, interval: int) -> list[int] | None:
        """Each node's earliest start, or None if a cycle of dependences is too long for the interval."""
        depth = [0] * len(self.needs)
        for _ in range(2 + len({d.later for d in self.dependences if d.distance})):
            before = depth.copy()
            for earlier, later, latency, distance in self.dependences:
                depth[later] = max(depth[later], depth[earlier] + latency - distance * interval)
            if depth == before:
                return depth
        return None

    def schedule(self, interval: int) -> list[int] | None:
        """Each node's time, or None if no schedule was found. The interval must meet both bounds."""
        depth = self._depths(interval)
        assert depth is not None
        time, tried = dict[int, int](), dict[int, int]()
        table: list[list[list[int]]] = [[[] for _ in range(interval)] for _ in self.capacity]
        heapify(waiting := [(-d, -j) for j, d in enumerate(depth)])

        def slots(j: int, at: int) -> list[tuple[list[int], int]]:
            return [(table[pool][(at - k) % interval], self.capacity[pool]) for pool, k in self.needs[j]]

        def fits(j: int, at: int) -> bool:
            places = zip(self.needs[j], slots(j, at), strict=True)
            return all(len(users) + self.needs[j].count(need) <= size for need, (users, size) in places)

        def evict(j: int) -> None:
            for users, _ in slots(j, time.pop(j)):
                users.remove(j)
            heappush(waiting, (-depth[j], -j))

        for _ in range(BUDGET * len(depth)):
            j = -heappop(waiting)[1]
            placed = (d for d in self.outgoing[j] if d.later in time)
            least = max([0, *(time[d.later] + d.latency - d.distance * interval for d in placed)])
            free = (t for t in range(least, least + interval) if fits(j, t))
            at = tried[j] = next(free, max(least, tried.get(j, -1) + 1))
            for users, size in slots(j, at):
                if len(users) == size:
                    evict(users[0])
                users.append(j)
            time[j] = at
            for d in self.incoming[j]:
                if d.earlier in time and time[d.earlier] < at + d.latency - d.distance * interval:
                    evict(d.earlier)
            if not waiting:
                return [time[j] for j in range(len(depth))]
        return None
