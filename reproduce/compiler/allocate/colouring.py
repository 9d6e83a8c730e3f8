"""Register assignment, or colouring: after scheduling, give each web of values a register."""

from bisect import bisect_right
from itertools import accumulate, chain
from typing import Any

import numpy as np

from reproduce.dataflow.arrays import by_end, ints, numbered, padded
from reproduce.jit import fast

from ..ir import Function, Value
from ..liveness import LiveRanges
from ..schedule.blocks import Schedule
from ..target import Target
from .coalescing import Web, Webs

ATTEMPTS = 24
HORIZON = 4096  # positions that the best fit looks ahead


def _occupied(function: Function, target: Target, timed: Schedule) -> LiveRanges:
    """The live ranges of a scheduled function, changed to say exactly when each value holds its register."""
    life = LiveRanges(function, timed.order)
    for block, nodes in timed.order.items():
        # A branch is the last node, but issues before its delay slots.
        issues, before = [*accumulate(map(timed.cycles.__getitem__, nodes), max)], life.span[block][0]
        for node, cycle in zip(nodes, issues, strict=True):
            for value in node.sources if target.reads_late(node) else ():
                if value in life.end:
                    life.end[value] = max(life.end[value], before + bisect_right(issues, cycle) + 1)
            # Without interlocks, a register is free for other uses until the result lands in it.
            for value in node.results if target.isa.exposed else ():
                landing = before + bisect_right(issues, cycle + target.costs.latency(node.instruction) - 1)
                life.start[value], life.end[value] = landing, max(life.end[value], landing + 1)
    return life


@fast
def _assign(spans: Any, allowed: Any, kind: Any, queue: Any, best_fit: bool, taken: Any, chosen: Any) -> int:
    """Give each web of the queue a free register of those `allowed` to its kind: the first or, for the best
    fit, the one that is wanted again soonest. Returns a web for which none is free, or -1."""
    first, start, end = spans
    for web in queue:
        chosen[web], soonest, reach = -1, 1 << 30, min(taken.shape[1], end[first[web + 1] - 1] + HORIZON)
        for register in allowed[kind[web]]:
            free, last = register >= 0 and soonest > 0, 0
            for span in range(first[web], first[web + 1] if free else 0):
                at = start[span]
                while free and at < end[span]:
                    free, at, last = not taken[register, at], at + 1, max(last, at + 1) * best_fit
            while free and 0 < last < min(soonest, reach) and not taken[register, last]:
                last += 1
            if free and last < soonest:
                chosen[web], soonest = register, last
        if chosen[web] < 0:
            return int(web)
        for span in range(first[web], first[web + 1]):
            for at in range(start[span], end[span]):
                taken[chosen[web], at] = True
    return -1


def colour(function: Function, target: Target, webs: Webs, timed: Schedule) -> dict[Value, str] | str:
    """The register of each value or, if none is found for one, the name of its file."""
    life, files = _occupied(function, target, timed), target.isa.files
    names, values = [*dict.fromkeys(chain(*files.values()))], sorted(life.start, key=life.start.__getitem__)
    owners, number = [webs.get(v, v) for v in values], {name: j for j, name in enumerate(names)}
    every, rows = [*dict.fromkeys(owners)], zip(values, numbered(owners).tolist(), strict=True)
    spans = by_end([(life.start[v], web, life.end[v]) for v, web in rows], len(every))
    kinds = [(each.only, each.values[0].file) if isinstance(each, Web) else ((), each.file) for each in every]
    allowed = padded([[number[name] for name in only or files[file]] for only, file in dict.fromkeys(kinds)])
    queue = sorted(range(len(every)), key=lambda j: len(kinds[j][0]) or 1 << 10)
    kind, chosen = numbered(kinds), np.zeros(len(every), dtype=np.int32)
    for attempt in range(ATTEMPTS):
        taken = np.zeros((len(names), life.now + 1), dtype=np.bool_)
        if (failed := _assign(spans, allowed, kind, ints(queue), attempt > 0, taken, chosen)) < 0:
            members = (each.values if isinstance(each, Web) else [each] for each in every)
            return {v: names[j] for own, j in zip(members, chosen.tolist(), strict=True) for v in own}
        if attempt:  # from now on, only the webs that have no choice go before it
            queue.remove(failed)
            queue.insert(sum(len(kinds[j][0]) == 1 for j in queue), failed)
    return kinds[failed][1]
