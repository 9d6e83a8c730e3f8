"""The single changes to a machine that would help a program most.

A change doubles one resource, halves one delay, or sets one switch. Compiling for every change would
take seconds, so they are first put in order cheaply. Each figure that is reported is a real run of the
program that the compiler makes for the changed machine.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from reproduce import dataflow, models
from reproduce.compiler.machine import Machine
from reproduce.compiler.program import Program, Run
from reproduce.compiler.target import Target
from reproduce.report.explain_session import Session

SHOWN = 3
PROBE_BYTES = 128
LINES_TO_COMPILE = 500  # a short program can afford trials that promise little
_COSTS = re.compile("latency|cycles|penalty|stall|conflicts|split")  # less of these is better
# What the compiler never looks at: caches, banks, prediction and the out-of-order core's queues.
TIMING_ONLY = re.compile(
    "_bytes|_ways|bank|minicache|miss|l2_|tlb|memory|bus|fetch|predict|perfect|window|queue|split"
)
_NOT_CYCLES = re.compile("clock|energy")
_OTHER_CODE = "extensions", "multi_issue", "hardware_loops"  # useless to a program compiled without


class Change(NamedTuple):
    """A parameter's new value, and the cycles of the session with it."""

    parameter: str
    value: Any
    cycles: int


def candidates(machine: Machine) -> Iterator[tuple[str, Machine]]:
    """Each parameter moved by a factor of two, or as far as the family allows, in the helpful direction."""
    for key, valid in machine.family.schema.items():
        old = machine.parameters[key]
        if isinstance(old, str) or _NOT_CYCLES.search(key):
            continue
        assert isinstance(valid, range | tuple)
        if _COSTS.search(key):
            new = type(old)(max(min(valid[0], valid[-1]), (old + 1) // 2 if old > 1 else 0))
        else:
            new = type(old)(min(max(valid[0], valid[-1]), 2 * old or 1))
        if new != old:
            try:
                yield key, models.machine(machine, **{key: new})
            except ValueError:  # it does not go with the other parameters
                continue


def resource_use(run: Run) -> Counter[str]:
    """For each of the machine's resources, the cycles for which the run's instructions took one."""
    used, units = Counter[str](), run.program.target.units
    for line, count in zip(run.program.code.lines, run.counts.tolist(), strict=True):
        instruction = line.instruction
        if instruction.size and instruction.unit != "nop" and instruction.unit in units:
            for resource in line.resources or units[instruction.unit].choices[0]:
                used[resource] += count * instruction.hold
    return used


class _Screen:
    """Guesses the share of a run's cycles that a change would save."""

    def __init__(self, run: Run, blocks: int, probe: Callable[[Program], Run]) -> None:
        self.program, self.blocks, self.probe = run.program, blocks / run.program.trace.interleave, probe
        self.graph, self.used = run.program.graph(), resource_use(run)
        self.executed = list(zip(run.program.code.lines, run.counts.tolist(), strict=True))
        self.cycles = probe(run.program).cycles
        spills = (n for line, n in self.executed if line.instruction.width and not line.origin and n > 1)
        self.spilled = sum(spills) / run.instructions

    def _pressure(self, target: Target) -> float:
        """A soft maximum of what limits a static schedule: its path, its branches and each resource."""
        old, graph = self.program.target.units, self.graph
        limits = [n / target.resources[resource] for resource, n in self.used.items()]
        limits += [sum(n * target.latency(x.instruction) for x, n in self.executed if x.instruction.jumps)]
        path = self.program.critical_path
        if saved := {
            name: old[name].latency - new.latency for name, new in target.units.items() if new != old[name]
        }:
            graph = graph.copy()
            for before, _, edge in graph.edges(data=True):
                edge["latency"] -= min(edge["latency"], saved.get(graph.nodes[before]["unit"], 0))
            path = dataflow.critical_path(graph) if saved else path
        return float(sum(limit**3 for limit in (*limits, path * self.blocks)) ** (1 / 3))

    def promise(self, key: str, machine: Machine) -> float:
        if key in _OTHER_CODE:
            return 1
        old = self.program.target
        new = machine.target(old.style)
        if new.files != old.files:
            return self.spilled
        if old.exposed and (new.units, new.resources) != (old.units, old.resources):
            return 1 - self._pressure(new) / self._pressure(old)  # the old schedule would gain nothing
        return 1 - self.probe(self.program.timed_on(machine)).cycles / self.cycles


def most_helpful(
    run: Run, session: Session, blocks: int, compiled: Callable[[Machine], Program], thorough: bool
) -> list[Change]:
    """Every change that was measured, the most helpful first. Ties keep the order of trial."""
    program, changes = run.program, list[Change]()
    machines = dict(candidates(program.machine))
    promise = dict.fromkeys(machines, 1.0)
    if not thorough:
        # A set-up or a cold start would weigh too much in a short probe.
        most = 32 * PROBE_BYTES if session.cold or len(run.by_routine) > 1 else PROBE_BYTES
        inputs = program.trace.sample(min(most, session.bytes))
        screen = _Screen(run, blocks, partial(Program.run, cold=session.cold, **inputs))
        promise = {key: screen.promise(key, machine) for key, machine in machines.items()}
    lines = 0
    for key in sorted((key for key in machines if promise[key] > 0), key=lambda key: -promise[key]):
        same_code = TIMING_ONLY.search(key)
        lines += 0 if same_code else len(program.code.lines)
        gains = sorted(1 - change.cycles / run.cycles for change in changes)
        to_beat = gains[-SHOWN] if len(gains) >= SHOWN else 0
        if promise[key] > to_beat or (promise[key] > to_beat / 2 if same_code else lines <= LINES_TO_COMPILE):
            machine = machines[key]
            cycles = session.run(program.timed_on(machine) if same_code else compiled(machine)).cycles
            changes.append(Change(key, machine.parameters[key], cycles))
    return sorted(changes, key=lambda change: change.cycles)
