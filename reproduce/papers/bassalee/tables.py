"""What the exhibits show beside the paper's rows, as lists of lines."""

from collections import Counter
from pathlib import Path
from typing import Any

from reproduce import dataflow
from reproduce.isa import Line
from reproduce.tools.files import read_csv

from ..results import Table
from . import runs
from .loops import ROUNDS, inner_loops, longest, round_cycles
from .rows import CASES, algorithm_gain
from .runs import ALGORITHMS, CIPHERS, FIRST, LEVELS, READINGS, SECOND, Case, Reading, cost
from .sequences import SEQUENCES, cycles, execute

NO_STALLS = {"pointer_latency": 1, "pointer_load_latency": 1, "multiplier_stall": 0, "bank_conflicts": False}
CAUSES = "issue", "branch", "pointer latency", "bank conflict", "interlock", "driver", "multi-cycle"
NOTABLE = 0.05  # a loop's least share of the cycles of its routine's inner loops


def _causes(reading: Reading) -> Table:
    """Each case's instructions and bytes of code, and what its cycles are booked to."""
    lines = []
    for case in CASES:
        done = runs.runs(case, reading)
        causes = sum((Counter(run.causes) for run in done), Counter[str]())
        lines.append(
            {"algorithm": ALGORITHMS[case.algorithm], "level": LEVELS[case.level]}
            | {"code bytes": done[0].program.code_bytes, "instructions": sum(r.instructions for r in done)}
            | {"cycles": causes.total(), **{cause: causes[cause] for cause in CAUSES}}
        )
    return lines


def _algorithm_gains(reading: Reading) -> Table:
    """Section 4.3's forms against the plain ones, at Optim. ECDSA's is for one signature."""
    lines = []
    for a in (*CIPHERS, "ecdsa") if reading is FIRST else CIPHERS:
        before, after = (cost(Case(a, "optim", textbook), reading).cycles for textbook in (True, False))
        time, energy = algorithm_gain(a, reading)
        lines.append(
            {"algorithm": ALGORITHMS[a], "plain form": "shift-and-add" if a == "ecdsa" else "textbook"}
            | {"its cycles": before, "section 4.3's cycles": after}
            | {"gain in time": round(time, 2), "gain in energy": round(energy, 2)}
        )
    return lines


def _routines() -> Table:
    """Each routine's percentage of a signature's cycles, under the first reading."""
    done = {title: runs.runs(Case("ecdsa", level), FIRST)[0] for level, title in LEVELS.items()}
    spent = {title: {**run.by_routine, "driver": run.causes["driver"]} for title, run in done.items()}
    optim = LEVELS["optim"]
    return [
        {"routine": name, "calls": done[optim].calls.get(name, "")}
        | {f"{title}, %": round(100 * spent[title][name] / run.cycles, 1) for title, run in done.items()}
        for name in sorted(spent[optim], key=lambda name: -spent[optim][name])
    ]


def witness() -> Table:
    """The stored cycles of one call of plain C, compiled by GCC and counted on GDB's simulator.

    `make crosscheck` measures them again, and checks the outputs; `docs/machines-blackfin.md` has the method.
    """
    lines = read_csv(Path(__file__).with_name("witness.csv"), ())
    return [{**line, "cycles": int(line["cycles"])} for line in lines]


def _beside_the_model(line: dict[str, Any]) -> dict[str, Any]:
    """A line of the witness with our cycles for the same call, without stalls: the simulator has none."""
    if line["form"] not in ("second reading", "textbook"):
        return line | {"model": None}
    case = Case(line["algorithm"], line["level"], textbook=line["form"] == "textbook")
    program = runs.compiled(case, SECOND).timed_on(runs.blackfin(**NO_STALLS))
    run, main = program.run(**runs.inputs(program)), program.trace.main
    return line | {"model": round(run.by_routine[main] / run.calls[main])}


def _alone() -> Table:
    """Each sequence alone."""
    return [
        {"sequence": n, "does": purpose, "bytes": execute(listing, registers).size, "cycles": cycles(n)}
        | {"with its loads": cycles(n, used=True) if use else ""}
        | {"and a filled wait": cycles(n, used=True, filled=True) if use else ""}
        for n, (purpose, listing, registers, use) in SEQUENCES.items()
    ]


def _in_loops(reading: Reading) -> Table:
    """Each sequence in Exten. code that is otherwise the same: one step or round, and the whole workload."""
    cases = [
        ("1, unbundled", Case("sha1", "exten", multi_issue=False)),
        ("1", Case("sha1", "exten")),
        ("2", Case("3des", "exten", sequence=2)),
        ("3", Case("3des", "exten")),
        *((str(n or 6), Case(a, "exten", sequence=n)) for a in CIPHERS for n in (4, 5, None)),
    ]

    def line(sequence: str, case: Case) -> dict[str, Any]:
        loop, cycles = longest(case), round(round_cycles(case, reading), 1)
        bound = dataflow.lower_bound(loop.graph).cycles * loop.iterations / ROUNDS[case.algorithm]
        about = {"algorithm": ALGORITHMS[case.algorithm], "sequence": sequence, "cycles": cycles}
        whole = cost(case, reading).cycles
        return about | {"lower bound": bound if reading is FIRST else "", "whole workload": whole}

    return [line(*case) for case in cases]


def _loops() -> Table:
    """One iteration of each notable inner loop at Exten., with and without multi-issue."""
    lines = []
    for algorithm, name in ALGORITHMS.items():
        multi, single = (inner_loops(Case(algorithm, "exten", multi_issue=m)) for m in (True, False))
        total = sum(loop.iterations * loop.cycles for loop in multi)
        for loop, alone in zip(multi, single, strict=True):
            if loop.iterations * loop.cycles >= NOTABLE * total:
                path = dataflow.critical_path(loop.graph)
                lines.append(
                    {"algorithm": name, "loop": loop.source, "instructions": len(loop.graph)}
                    | {"critical path": path, "ILP": round(len(loop.graph) / path, 2)}
                    | {"lower bound": dataflow.lower_bound(loop.graph).cycles}
                    | {"list schedule": len(loop.schedule), "measured": round(loop.cycles, 1)}
                    | {"single issue: list schedule": len(alone.schedule)}
                    | {"single issue: measured": round(alone.cycles, 1)}
                )
    return lines


def _slot(line: Line) -> dict[str, str]:
    """What a schedule shows of a line: its place in the bundle, a short text, and its kind."""
    instruction, text, kind = line.instruction, "MAC", "32-bit head"
    if instruction.width:
        text, kind = "store" if instruction.stores else "load", "access"
    elif instruction.unit != "multiply":
        text = tree[0] if isinstance(tree := instruction.effects["d"], tuple) else "move"
        kind = "16-bit, alone" if instruction.unit == "plain" else kind
    names = {"lea": "address", "and": "field", "shr": "field", "rotl": "rotate"}
    return {"unit": line.resources[0], "text": names.get(text, text), "kind": kind}


def _schedule(sequence: int | None) -> Table:
    """Each instruction of a round of AES at Exten., with its cycle."""
    packets = longest(Case("aes", "exten", sequence=sequence)).schedule
    return [{"cycle": cycle, **_slot(line)} for cycle, packet in enumerate(packets) for line in packet]


def tables() -> dict[str, Table]:
    """Every table, by its name. Those without a column `reading` are the first reading's."""
    return {
        "cycles": READINGS.both(_causes),
        "algorithm-level": READINGS.both(_algorithm_gains),
        "sequences-in-loops": READINGS.both(_in_loops),
        "routines": _routines(),
        "witness": [*map(_beside_the_model, witness())],
        "sequences": _alone(),
        "loops": _loops(),
        "sequence 6": _schedule(None),
        "sequence 5": _schedule(5),
    }
