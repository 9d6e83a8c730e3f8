"""The loops of a case's main routine: their graphs, their schedules and their cycles."""

from functools import cache
from typing import NamedTuple

import networkx as nx

from reproduce.compiler.schedule.block_graph import block_graph
from reproduce.isa import Packet

from ..running import profile
from .runs import FIRST, Case, Reading, compiled, inputs

ROUNDS = {"aes": 9, "3des": 48, "sha1": 20}  # that one loop serves: the full rounds, or one function's steps


class InnerLoop(NamedTuple):
    """One iteration of an innermost loop. Its schedule has spills and copies, and its graph has not."""

    source: str
    graph: "nx.DiGraph[int]"
    schedule: list[Packet]  # one for each cycle
    iterations: int  # in the whole run
    cycles: float  # as measured


@cache
def inner_loops(case: Case) -> list[InnerLoop]:
    """The main routine's innermost loops at Exten. under the first reading, in the source's order."""
    program = compiled(case, FIRST)
    name, code, target = program.trace.main, program.code, program.target
    function = program.selected(name).copy()
    target.passes(function, program.options)
    schedules = {section.label: section.packets for section in program.routines[name].scheduled()}
    (counts, spent), found = profile(program, inputs(program)), []
    for _, loop, _ in function.body.loops():
        if len(loop.parts) == 1:
            block = loop.block(0)
            first = code.labels[block.label]
            end = next(j for j in range(first, len(code.lines)) if code.lines[j].instruction.jumps)
            iterations, nodes = int(counts[first]), block.nodes[:-1]
            source = next(node.origin.source for node in nodes[::-1] if node.origin and node.origin.source)
            graph, cycles = block_graph(nodes, target), int(spent[first:end].sum()) / iterations
            schedule = schedules[block.label][:-1]
            found.append(InnerLoop(f"{source.function}, {source}", graph, schedule, iterations, cycles))
    return found


def longest(case: Case) -> InnerLoop:
    """The inner loop with the longest iteration: the rounds, or SHA-1's steps 40 to 59."""
    return max(inner_loops(case), key=lambda loop: loop.cycles)


@cache
def round_cycles(case: Case, reading: Reading) -> float:
    """The cycles of one round or step, with any loops inside it."""
    program, rounds = compiled(case, reading), ROUNDS[case.algorithm]
    code, (counts, spent) = program.code, profile(program, inputs(program))
    main = code.labels[program.trace.main]
    jumps = ((at, line.operands.get("target")) for at, line in enumerate(code.lines[main:], main))
    loops = [(code.labels[target], last) for last, target in jumps if target]
    # An iteration of the loop over rounds has one round or two; of SHA-1's four such loops, take the slowest.
    totals = [spent[first : last + 1].sum() for first, last in loops if counts[first] in (rounds, rounds / 2)]
    return float(max(totals)) / rounds
