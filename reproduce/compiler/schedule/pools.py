"""Functional units as pools, so that a scheduler need not choose a unit until the cycle is complete.

An instruction that can run on any of several units takes a place in every pool that contains them all.
The instructions of a cycle can be given units exactly if no pool overflows (Hall's theorem). This needs
the sets of units to be nested or disjoint, and the ways to issue an instruction to differ only in its unit.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from reproduce.simulator.costs import Resources

Choices = tuple[Resources, ...]  # the ways to issue one instruction


@lru_cache(4096)
def _places(choices: Choices, *pools: frozenset[str]) -> list[int]:
    """The pools that an instruction takes a place in. It takes two where it needs two of the members."""
    return [k for k, pool in enumerate(pools) for _ in range(min(len(pool & {*way}) for way in choices))]


class Pools:
    """The pools that instructions with these choices need, numbered from 0."""

    def __init__(self, resources: Mapping[str, int], kinds: Iterable[Choices]) -> None:
        members: dict[frozenset[str], None] = {}
        for choices in filter(all, kinds := dict.fromkeys(kinds)):
            members |= {frozenset([r]): None for r in choices[0] if all(r in other for other in choices)}
            members[frozenset(choice[0] for choice in choices)] = None
        self.members = list(members)
        self.capacity = [sum(resources[name] for name in pool) for pool in members]
        self.taken = {choices: _places(choices, *members) for choices in kinds}

    def least_cycles(self, work: Iterable[tuple[Choices, int]]) -> int:
        """The cycles that the busiest pool needs, for instructions with these choices and occupancies."""
        load = [0] * len(self.capacity)
        for (choices, occupancy), count in Counter(work).items():
            for pool in self.taken[choices]:
                load[pool] += occupancy * count
        return max((-(-n // size) for n, size in zip(load, self.capacity, strict=True)), default=0)


def choose_units(packet: Sequence[Choices], resources: Mapping[str, int]) -> Sequence[Resources]:
    """A way to issue each instruction of one cycle. Those with the fewest ways choose first."""
    if len(packet) == 1:
        return packet[0][:1]
    free, chosen = dict(resources), [choices[0] for choices in packet]
    for j in sorted(range(len(packet)), key=lambda j: len(packet[j])):
        if chosen[j]:
            chosen[j] = next(way for way in packet[j] if free[way[0]])
            free[chosen[j][0]] -= 1
    return chosen
