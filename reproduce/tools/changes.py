"""The single changes to a machine that would help a program most.

A change doubles one resource, halves one delay, or sets one switch. Compiling for every change would
take seconds, so they are first put in order cheaply. Each figure that is reported is a real run of the
program that the compiler makes for the changed machine.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from reproduce import models
from reproduce.compiler import Machine, Program, Run, Target
from reproduce.compiler.passes import Compiled
from reproduce.simulator.costs import Costs
from reproduce.tools.workload import Workload

Compiler = Callable[[Machine], Program]
SHOWN = 3
MINOR = 0.05  # a routine that takes a smaller share of the cycles has no say in what is tried
FEW_LINES = 500  # until so many have been compiled, every change that promises anything is tried
MANY_LINES = 2500  # after so many, a change must promise half of the best gain so far, and not just a tenth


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


def _useful_features(program: Program, routines: list[str], features: Mapping[str, Machine]) -> set[str]:
    """The features that can help. One that adds instructions can only if some of them are selected.

    All are tried together. Those that were used may have hidden others, so the rest are tried again.
    """
    style, old, trace = program.target.style, {*program.target.instructions}, program.trace
    added = {key: {*machine.target(style).instructions} - old for key, machine in features.items()}
    unused = {key: features[key].parameters[key] for key in features if added[key]}
    while unused:
        machine = models.machine(program.machine, **unused)
        trial = Program(trace, machine, machine.target(style), program.options)
        selected = {node.instruction for name in routines for node in trial.selected(name).body.nodes()}
        if not any(added[key] & selected for key in unused):
            break
        unused = {key: value for key, value in unused.items() if not added[key] & selected}
    return features.keys() - unused


def _only_idle_units(program: Program, new: Costs) -> bool:
    """Whether the new costs differ in some classes of instructions, and the program has none of those."""

    def facts(costs: Costs) -> set[tuple[Any, ...]]:
        units = costs.units.items()
        return {(name, u, *(costs.resources[r] for way in u.choices for r in way)) for name, u in units}

    changed = {name for name, *_ in facts(new) - facts(program.costs)}
    return bool(changed) and changed.isdisjoint(line.instruction.unit for line in program.code.lines)


def _gain(old: Compiled, target: Target) -> float:
    """The share of its cycles that a routine saves if it is scheduled again for a better machine."""
    return 1 - old.allocation.draft.schedule(target).cost / max(1, old.allocation.timed.cost)


def _promises(run: Run, machines: Mapping[str, Machine], workload: Workload) -> dict[str, float]:
    """For each change, a hopeful guess at the share of the run's cycles that it would save."""
    program, old, schema = run.program, run.program.target, run.program.target.isa.schema
    features = {key: machine for key, machine in machines.items() if schema[key].changes == "instructions"}
    major = [name for name, cycles in run.by_routine.items() if cycles > MINOR * run.cycles]
    probe = workload.probe(run)
    useful, probed = _useful_features(program, major, features), probe(program)
    shares = zip(program.code.lines, (run.counts * (run.counts > 1) / run.instructions).tolist(), strict=True)
    spills = sum(share for line, share in shares if line.instruction.width and not line.origin)

    @cache
    def promise(key: str) -> float:
        if key in features:
            return key in useful
        machine, switch = machines[key], schema[key].moot_with
        if switch and (switch not in machines or promise(switch) <= 0):
            return 0
        if _only_idle_units(program, (new := machine.target(old.style)).costs):
            return 0
        roomier = new.isa.files != old.isa.files
        if old.isa.exposed and schema[key].changes == "code":
            # Without interlocks only a new schedule gains. A whole compilation may gain half as much more.
            saved = sum(run.by_routine[name] * _gain(program.routines[name], new) for name in major)
            return spills * roomier + 1.5 * saved / run.cycles
        return spills if roomier else 1 - probe(program.timed_on(machine)) / probed

    return {key: promise(key) for key in machines}


def most_helpful(run: Run, workload: Workload, compiled: Compiler, thorough: bool) -> list[Change]:
    """Every change that was measured, the most helpful first. Ties keep the order of trial."""
    program, changes = run.program, list[Change]()
    machines = dict(candidates(program.machine))
    promise, lines = dict.fromkeys(machines, 1.0) if thorough else _promises(run, machines, workload), 0
    for key in sorted((key for key in machines if promise[key] > 0), key=lambda key: -promise[key]):
        same_code = program.target.isa.schema[key].changes == "timing"
        lines += 0 if same_code else len(program.code.lines)
        gains, to_beat = sorted(1 - change.cycles / run.cycles for change in changes), 0.0
        if len(gains) >= SHOWN:
            costly = not same_code and lines > MANY_LINES
            to_beat = max(gains[-SHOWN], gains[-1] * (0.5 if costly else 0.1 if gains[-SHOWN] > 0 else 0))
        if promise[key] > to_beat or (promise[key] > to_beat / 2 if same_code else lines <= FEW_LINES):
            machine = machines[key]
            cycles = workload.run(program.timed_on(machine) if same_code else compiled(machine)).cycles
            changes.append(Change(key, machine.parameters[key], cycles))
    return sorted(changes, key=lambda change: change.cycles)
