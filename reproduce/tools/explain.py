"""Why a cipher takes its cycles on a machine."""

import argparse
import json
import linecache
import textwrap
from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

from reproduce import dataflow, models
from reproduce.compiler import Machine, Program, Run
from reproduce.compiler.select.nearest import nearest_line
from reproduce.compiler.select.own_instructions import applications
from reproduce.errors import InputError
from reproduce.models.files import nearest
from reproduce.simulator.assembled import Call
from reproduce.tools import display, loading
from reproduce.tools.changes import SHOWN, most_helpful
from reproduce.tools.display import Table
from reproduce.tools.workload import SESSION_BYTES, Workload
from reproduce.tracing import Source, Trace

FORMAT = 1
PATH_LINES = 8
_short = partial(textwrap.shorten, width=72, placeholder=" ...")


def _path(program: Program) -> list[dict[str, Any]]:
    """The source lines on a critical path, each with its share of the cycles, the costliest first."""
    graph = program.shared_graph
    path = dataflow.critical_nodes(graph)
    waits = [graph[earlier][later]["latency"] for earlier, later in pairwise(path)]
    cycles, mnemonics = Counter[Source](), dict[Source, Counter[str]]()
    for node, wait in zip(path, waits + [graph.nodes[last]["latency"] for last in path[-1:]], strict=True):
        source = getattr(graph.nodes[node]["origin"], "source", None) or Source("", 0, "")
        cycles[source] += wait
        mnemonics.setdefault(source, Counter())[graph.nodes[node]["op"]] += 1
    for file in {source.file for source in cycles}:
        linecache.checkcache(file)  # it may have been edited since it was last shown
    return [
        source._asdict()
        | {"text": linecache.getline(source.file, source.line).strip(), "cycles": total}
        | {"instructions": dict(mnemonics[source])}
        for source, total in cycles.most_common()
    ]


def units(run: Run | Call) -> list[dict[str, Any]]:
    """How many the machine has of each unit, and the share of the run for which they were busy."""
    used, costs = Counter[str](), run.program.costs
    for line, times in zip(run.program.code.lines, run.counts.tolist(), strict=True):
        if line.instruction.size and (unit := line.instruction.unit) != "nop" and unit in costs.units:
            for resource in line.resources or costs.units[unit].choices[0]:
                used[resource] += times * line.instruction.occupancy
    return [{"unit": u, "count": n, "busy": used[u] / (n * run.cycles)} for u, n in costs.resources.items()]


@lru_cache(maxsize=1)
def _latest(algorithm: Any, choices: tuple[Any, ...], routines: tuple[Any, ...]) -> Trace:
    """The latest trace is kept, and with it the compiler's work, for the next question about that cipher."""
    return loading.trace(algorithm, dict(zip(loading.TRACE_OPTIONS, choices)))


def _facts(algorithm: Any, machine: Machine, options: Mapping[str, Any]) -> dict[str, Any]:
    routines = tuple(loading.trace(algorithm, options).routines.values())  # others, after any edit
    trace = _latest(algorithm, tuple(map(options.get, loading.TRACE_OPTIONS)), routines)
    workload = Workload(trace, options["session"], options["cold"])
    program = loading.compiled(trace, machine, options)
    run = workload.run(program)
    blocks = run.blocks[trace.main]
    recompile = partial(loading.compiled, trace, options=options)
    changes = most_helpful(run, workload, recompile, options["thorough"])
    helpful = [change for change in changes[:SHOWN] if change.cycles < run.cycles]
    switched_on: dict[str, Any] = {change.parameter: True for change in helpful if change.value is True}
    keyed, has_modes = bool(algorithm.key_bits), bool(algorithm.modes)
    return {
        "format": FORMAT,
        "cipher": trace.name,
        "machine": machine.name,
        "assumed": models.machine(machine, **switched_on).assumed,
        "options": {
            "decrypt": bool(options["decrypt"]),
            "key_bits": int(options["key_bits"] or algorithm.key_bits[0]) if keyed else None,
            "mode": options["mode"] or "ecb" if has_modes else None,
            "interleave": trace.interleave,
            "setup": bool(options["setup"]),
            "cold": workload.cold,
            "unroll": options["unroll"] or False,
            "style": program.target.style,
            "effort": options["effort"] or "list",
            "pipeline": bool(options["pipeline"]),
        },
        "parameters": dict(machine.parameters),
        "bytes": workload.bytes,
        "cycles": run.cycles,
        "cycles_per_byte": run.cycles / workload.bytes,
        "instructions": run.instructions,
        "code_bytes": program.code_bytes,
        "table_bytes": program.table_bytes,
        "stack_bytes": program.stack_bytes,
        "routines": dict(run.by_routine),
        "block": {
            "routine": trace.main,
            "streamed": bool(trace.streams(trace.main)),
            "count": blocks,
            "cycles": run.by_routine[trace.main] / blocks,
            "lower_bound": program.lower_bound,
            "bound_by": program.bound_by,
            "critical_path": program.critical_path,
            "instructions": program.instructions,
            "ilp": program.ilp,
        },
        "causes": dict(Counter(run.causes).most_common()),
        "units": units(run),
        "path": _path(program),
        "loops": [k._asdict() | {"source": k.source and k.source._asdict()} for k in program.kernels],
        "own_instructions": [
            {"name": own.name, "places": len(lines), "executed": int(run.counts[lines].sum())}
            | ({} if lines else {"nearest": nearest_line(program, own)})
            for own, lines in applications(program)
        ],
        "changes_measured": len(changes),
        "changes": [
            {"parameter": key, "from": machine.parameters[key], "to": value, "cycles": cycles}
            | {"cycles_per_byte": cycles / workload.bytes, "speedup": run.cycles / cycles}
            for key, value, cycles in helpful
        ],
    }


class Explanation:
    """What `explain` found. It prints as text, and shows as tables in Jupyter."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self._facts = facts
        self.cycles: int = facts["cycles"]
        self.cycles_per_byte: float = facts["cycles_per_byte"]

    def as_dict(self) -> dict[str, Any]:
        """What `explain --json` prints."""
        return deepcopy(self._facts)

    def __repr__(self) -> str:
        return display.text(*self._parts())

    def _repr_html_(self) -> str:
        return display.html(*self._parts())

    def _parts(self) -> list[str | Table]:
        facts, block = self._facts, self._facts["block"]
        by_bytes = block["streamed"]
        unit, key = ("cycles per byte", "cycles_per_byte") if by_bytes else ("cycles", "cycles")
        one = "block" if by_bytes else f"call of {block['routine']}"
        parts: list[str | Table] = [
            f"{facts['cipher']} on {facts['machine']}: {facts[key]:,.{2 * by_bytes}f} {unit}",
            *[f"The timing of {', '.join(facts['assumed'])} is assumed."] * bool(facts["assumed"]),
            self._conditions(),
            self._bound(one),
        ]
        for loop in facts["loops"]:
            where = " at {function}:{line}".format(**loop["source"]) if loop["source"] else ""
            parts.append(
                f"The loop{where} starts an iteration every {loop['interval']} cycles, with {loop['stages']}"
                f" under way. Its resources need {loop['resource_bound']} cycles, and its recurrences"
                f" {loop['recurrence_bound']}."
            )
        for own in facts["own_instructions"]:
            applied = f"ran {own['executed']:,} times, from {own['places']:,} of the code's lines"
            applied = f"{applied}." if own["places"] else f"never applied. {own.get('nearest', '')}"
            parts.append(f"Your instruction {own['name']} {applied}")
        parts += [*display.spent(facts["routines"], facts["causes"], facts["units"]), self._path(one)]
        rows = [
            (f"{c['parameter']} {c['from']} -> {c['to']}".lower(), c[key], f"{c['speedup']:.3f}x")
            for c in facts["changes"]
        ]
        title = f"Most helpful single changes, of {facts['changes_measured']} measured"
        none = "No single change to the machine that was tried helps."
        return [*parts, Table(title, ("change", unit, "speed-up"), rows) if rows else none]

    def _conditions(self) -> str:
        facts, options = self._facts, self._facts["options"]
        conditions = [
            f"{facts['bytes']:,} bytes",
            options["decrypt"] and "decrypted",
            options["mode"] and options["mode"].upper(),
            options["key_bits"] and f"{options['key_bits']}-bit key",
            options["interleave"] > 1 and f"{options['interleave']} blocks at a time",
            options["setup"] and "with key set-up",
            "cold start" if options["cold"] else "warm start",
            options["style"] != "plain" and f"style {options['style']}",
        ]
        return (
            f"{', '.join(filter(None, conditions))}: {self.cycles:,} cycles, {facts['instructions']:,}"
            f" instructions, {facts['code_bytes']:,} bytes of code, {facts['table_bytes']:,} of tables and"
            f" {facts['stack_bytes']:,} of stack. The output matches the native cipher's."
        )

    def _bound(self, one: str) -> str:
        block = self._facts["block"]
        by = block["bound_by"].replace("path", "the critical path", 1).replace("issue", "the issue width")
        overlap = " Successive blocks overlap, so the run beats the bound for one alone."
        overlap *= block["cycles"] < block["lower_bound"]
        where = f" in {block['routine']}" * (block["streamed"] and len(self._facts["routines"]) > 1)
        return (
            f"A {one} takes {block['cycles']:,.1f} cycles{where}."
            f" The lower bound is {block['lower_bound']:,g}, set by {by}:"
            f" {block['instructions']:,g} instructions, a critical path of"
            f" {block['critical_path']:,} cycles, ILP {block['ilp']:.2f}.{overlap}"
        )

    def _path(self, one: str) -> Table:
        path, total = self._facts["path"], self._facts["block"]["critical_path"]
        rows = []
        for p in path[:PATH_LINES]:
            place = f"{p['function']}:{p['line']}" if p["line"] else ""
            rows.append((p["cycles"], place, _short(p["text"] or "(no source)")))
        if rest := path[PATH_LINES:]:
            rows.append((sum(p["cycles"] for p in rest), "", f"({len(rest)} more lines)"))
        return Table(f"Critical path of one {one}: {total:,} cycles", ("cycles", "line", "source"), rows)


def explain(
    cipher: Any,
    machine: Any,
    *,
    decrypt: bool = False,
    key_bits: int | None = None,
    mode: str | None = None,
    session: int = SESSION_BYTES,
    interleave: int = 1,
    setup: bool = False,
    cold: bool = False,
    unroll: bool | int = False,
    style: str | None = None,
    effort: str = "list",
    pipeline: bool = False,
    thorough: bool = False,
    **changes: Any,
) -> Explanation:
    """Compile the cipher, run `session` bytes, check the output, and say where the cycles go.

    The cipher and the machine are objects, names or files. The other options are those of `trace`,
    `compile` and `run`; any further keyword changes the machine, as in `machine()`.
    `thorough` measures every single change to the machine, and not only the promising ones.
    Raises ValueError for bad input.

    >>> explain("speck", "clapp").as_dict()["block"]["critical_path"]  # 3 a round, and a last XOR
    82
    """
    options = dict(locals())
    base = models.machine(machine)
    for key in changes.keys() - {*base.parameters, "instructions"}:
        raise InputError(nearest(key, [*base.parameters, "instructions", *options]))
    return Explanation(_facts(loading.cipher(cipher), models.machine(base, **changes), options))


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    """The arguments that `from_arguments` reads."""
    loading.add_arguments(parser)
    add = parser.add_argument
    add("--session", type=int, default=SESSION_BYTES, metavar="BYTES", help="default: %(default)s")
    add("--cold", action="store_true", help="start with empty caches and predictors")
    add("--thorough", action="store_true", help="measure every single change to the machine")


def from_arguments(args: argparse.Namespace) -> Explanation:
    """The explanation that a command line asks for."""
    machine = loading.machine(args)
    return Explanation(_facts(loading.cipher(args.cipher), machine, vars(args)))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(args: argparse.Namespace) -> int:
    found = from_arguments(args)
    print(json.dumps(found.as_dict(), indent=2) if args.json else found)
    return 0
