"""The innermost loops of a case's main routine: their graphs, their schedules and their cycles."""

from functools import cache
from typing import Any, NamedTuple

import networkx as nx

from reproduce.compiler.schedule.block_graph import block_graph
from reproduce.isa.code import Packet

from ..profile import profile
from .runs import Case, inputs, run

ROUNDS_AN_ITERATION = {"aes": 1, "3des": 2, "sha1": 1}


class InnerLoop(NamedTuple):
    """One iteration of an innermost loop. Its schedule has spills and copies, and its graph has not."""

    source: str
    graph: "nx.DiGraph[int]"
    schedule: list[Packet]  # one for each cycle
    iterations: int  # in the whole run
    cycles: float  # as measured


@cache
def inner_loops(case: Case) -> list[InnerLoop]:
    """The innermost loops of the main routine, in the order of the source. The level needs hardware loops."""
    compiled, counts = run(case).program, run(case).counts
    name, code, target = compiled.trace.main, compiled.code, compiled.target
    function = compiled.selected(name)
    target.passes(function, compiled.options)
    schedules = {section.label: section.packets for section in compiled.routines[name].scheduled}
    spent, found = profile(compiled, inputs(case)), []
    for _, loop, _ in function.body.loops():
        if len(loop.parts) == 1:
            block = loop.block(0)
            first = code.labels[block.label]
            end = next(j for j in range(first, len(code.lines)) if code.lines[j].instruction.jumps)
            iterations, nodes = int(counts[first]), block.nodes[:-1]
            source = next(node.origin.source for node in nodes[::-1] if node.origin and node.origin.source)
            graph, cycles = block_graph(nodes, target), int(spent[first:end].sum()) / iterations
            found.append(
                InnerLoop(
                    f"{source.function}, {source}", graph, schedules[block.label][:-1], iterations, cycles
                )
            )
    return found


def longest(algorithm: str, **change: Any) -> InnerLoop:
    """The inner loop with the longest iteration at Exten.: the rounds, or SHA-1's steps 40 to 59."""
    return max(inner_loops(Case(algorithm, "exten", **change)), key=lambda loop: loop.cycles)


def round_cycles(algorithm: str, style: str | None = None) -> float:
    """The cycles of one round of that loop."""
    return longest(algorithm, style=style).cycles / ROUNDS_AN_ITERATION[algorithm]
