"""The single changes to a machine that would help a program most.

A change doubles one resource, halves one delay, or sets one switch. Compiling for every change would
take seconds, so they are first put in order cheaply. Each figure that is reported is a real run of the
program that the compiler makes for the changed machine.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from reproduce import dataflow, models
from reproduce.compiler import Machine, Program, Run
from reproduce.simulator.assembled import Call
from reproduce.simulator.costs import Costs
from reproduce.tools.workload import Workload

Compiler = Callable[[Machine], Program]
SHOWN = 3
LINES_TO_COMPILE = 500  # a short program can afford trials that promise little


class Change(NamedTuple):
    """A parameter's new value, and the cycles of the session with it."""

    parameter: str
    value: Any
    cycles: int


def candidates(machine: Machine) -> Iterator[tuple[str, Machine]]:
    """Each parameter moved by a factor of two, or as far as the family allows, in the helpful direction."""
    for key, parameter in machine.family.architecture.schema.items():
        if (new := parameter.improved(machine.parameters[key])) != machine.parameters[key]:
            try:
                yield key, models.machine(machine, **{key: new})
            except ValueError:  # it does not go with the other parameters
                continue


def resource_use(run: Run | Call) -> Counter[str]:
    """For each of the machine's resources, the cycles for which the run's instructions took one."""
    used, units = Counter[str](), run.program.costs.units
    for line, times in zip(run.program.code.lines, run.counts.tolist(), strict=True):
        instruction = line.instruction
        if instruction.size and instruction.unit != "nop" and instruction.unit in units:
            for resource in line.resources or units[instruction.unit].choices[0]:
                used[resource] += times * instruction.occupancy
    return used


class _Screen:
    """Guesses the share of a run's cycles that a change would save, erring on the hopeful side."""

    def __init__(self, run: Run, probe: Callable[[Program], int]) -> None:
        self.run, self.program, self.probe = run, run.program, probe
        trace = run.program.trace
        self.groups, self.probed = run.blocks[trace.main] / trace.interleave, probe(run.program)
        self.executed = list(zip(run.program.code.lines, run.counts.tolist(), strict=True))

    def _registers(self) -> float:
        """The share of cycles that more registers might save: those of the spill code, and where an
        exposed pipeline has used every register, half of the gap between schedule and lower bound."""
        program, target = self.program, self.program.target
        spills = sum(n for line, n in self.executed if line.instruction.width and not line.origin and n > 1)
        written = {register for line in program.code.lines for register in line.writes}
        cramped = target.isa.exposed and any(written.issuperset(file) for file in target.isa.files.values())
        return spills / self.run.instructions + cramped * (1 - program.lower_bound / program.list_cycles) / 2

    def _units(self, new: Costs) -> float:
        """The share that an added unit might save, which grows quickly as the old ones get busier."""
        old = self.program.target.costs.resources
        used = resource_use(self.run)
        added = (n / old[name] for name, n in used.items() if new.resources[name] > old[name])
        return (max(added, default=0) / self.run.cycles) ** 3 / 2

    def _latencies(self, new: Costs) -> float:
        """The share that shorter latencies might save on branches and on the critical path. The path
        counts twice, since a loop's iterations wait for each other more than its graph shows."""
        old, graph = self.program.target.costs, self.program.shared_graph
        saved = {name: unit.latency - new.units[name].latency for name, unit in old.units.items()}
        sooner = {node: cycles for node, own in graph.nodes(data=True) if (cycles := saved[own["unit"]])}
        path = self.program.critical_path - dataflow.critical_path(graph, sooner) if sooner else 0
        branches, times = 0, {id(line): n for line, n in self.executed}
        for section in chain.from_iterable(self.program.code.routines.values()):
            cycles = sum(packet[0].instruction.occupancy for packet in section.packets)
            for jump in (line for packet in section.packets for line in packet if line.instruction.jumps):
                delay = old.latency(jump.instruction)
                if cycles <= delay + 2:  # a longer block hides the delay behind its own work
                    branches += times[id(jump)] * (delay - new.latency(jump.instruction))
        return (2 * path * self.groups + branches) / self.run.cycles

    def promise(self, key: str, machine: Machine) -> float:
        old, trace = self.program.target, self.program.trace
        new = machine.target(old.style)
        if machine.family.architecture.schema[key].changes == "instructions":
            # An extension can help only if one of its instructions is selected.
            added = {*new.instructions} - {*old.instructions}
            trial = Program(trace, machine, new, self.program.options)
            nodes = (node for name in trace.routines for node in trial.selected(name).body.nodes())
            return not added or any(node.instruction in added for node in nodes)
        if new.isa.files != old.isa.files:
            return self._registers()
        # Without interlocks, the old schedule would gain nothing from more units or shorter latencies.
        if old.isa.exposed and new.costs.resources != old.costs.resources:
            return self._units(new.costs)
        if old.isa.exposed and new.costs.units != old.costs.units:
            return self._latencies(new.costs)
        return 1 - self.probe(self.program.timed_on(machine)) / self.probed


def most_helpful(run: Run, workload: Workload, compiled: Compiler, thorough: bool) -> list[Change]:
    """Every change that was measured, the most helpful first. Ties keep the order of trial."""
    program, changes = run.program, list[Change]()
    machines = dict(candidates(program.machine))
    promise = dict.fromkeys(machines, 1.0)
    if not thorough:
        screen = _Screen(run, workload.probe)
        promise = {key: screen.promise(key, machine) for key, machine in machines.items()}
    lines = 0
    for key in sorted((key for key in machines if promise[key] > 0), key=lambda key: -promise[key]):
        same_code = program.target.isa.schema[key].changes == "timing"
        lines += 0 if same_code else len(program.code.lines)
        gains = sorted(1 - change.cycles / run.cycles for change in changes)
        to_beat = gains[-SHOWN] if len(gains) >= SHOWN else 0
        if promise[key] > to_beat or (promise[key] > to_beat / 2 if same_code else lines <= LINES_TO_COMPILE):
            machine = machines[key]
            cycles = workload.run(program.timed_on(machine) if same_code else compiled(machine)).cycles
            changes.append(Change(key, machine.parameters[key], cycles))
    return sorted(changes, key=lambda change: change.cycles)
