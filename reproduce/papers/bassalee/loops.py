"""The innermost loops of a job's main routine: their graphs, their schedules and their cycles."""

from functools import cache
from typing import Any, NamedTuple

import networkx as nx

from reproduce.ciphers.ecdsa_k163.driver import Driver
from reproduce.compiler.passes import select
from reproduce.compiler.schedule.block_graph import block_graph
from reproduce.isa.code import Packet
from reproduce.papers.profile import profile
from reproduce.tracing import Host

from .runs import Job, inputs, program

ROUNDS_A_TRIP = {"aes": 1, "3des": 2, "sha1": 1}


class InnerLoop(NamedTuple):
    """One trip. The graph lacks spills and the moves of variables, which the schedule has."""

    source: str
    graph: "nx.DiGraph[int]"
    schedule: list[Packet]  # one for each cycle
    trips: int  # in one call
    cycles: float  # as measured


def _one_product(host: Host) -> None:
    """A signature's products all run the same instructions."""
    driver = Driver(host)
    driver.multiply(driver.number(), *driver.g)


@cache
def inner_loops(job: Job) -> list[InnerLoop]:
    """In the order of the source. For a level with hardware loops."""
    compiled, given = program(job), inputs(job)
    driver = compiled.trace.driver
    if job.algorithm == "ecdsa":
        driver, given = _one_product, {}
    name, code, target = compiled.trace.main, compiled.code, compiled.target
    function = select(compiled.trace, name, target, compiled.options, looped=False).copy()
    target.passes(function, compiled.options)
    schedules = {section.label: section.packets for section in compiled.routines[name].scheduled}
    spent, counts, found = (
        profile(compiled, driver, given),
        compiled.simulate(driver, given, False).counts,
        [],
    )
    for _, loop, _ in function.body.loops():
        if len(loop.parts) == 1:
            block = loop.block(0)
            first = code.labels[block.label]
            end = next(j for j in range(first, len(code.lines)) if code.lines[j].instruction.jumps)
            trips, nodes = int(counts[first]), block.nodes[:-1]
            source = next(node.origin.source for node in nodes[::-1] if node.origin and node.origin.source)
            graph, cycles = block_graph(nodes, target), int(spent[first:end].sum()) / trips
            found.append(
                InnerLoop(f"{source.function}, {source}", graph, schedules[block.label][:-1], trips, cycles)
            )
    return found


def longest(algorithm: str, **change: Any) -> InnerLoop:
    """The inner loop with the longest trip at Exten.: the rounds, or SHA-1's steps 40 to 59."""
    return max(inner_loops(Job(algorithm, "exten", **change)), key=lambda loop: loop.cycles)


def round_cycles(algorithm: str, **coding: object) -> float:
    """One round of that loop, with the coding changed."""
    return longest(algorithm, coding=tuple(coding.items())).cycles / ROUNDS_A_TRIP[algorithm]
