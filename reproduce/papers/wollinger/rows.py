"""From measurements to the paper's rows: cycles, sizes and paths, and the arithmetic on them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from statistics import fmean
from typing import Any

from reproduce.compiler import Options, Program
from reproduce.models import machine
from reproduce.tracing import Trace
from reproduce.tracing.routine import operations

from ..results import Rows
from .cases import DIRECTIONS, MODES, NAMES, Case, Reading, cases, compiled, measure, timed, trace

ON_C6201 = [case for case in cases() if case.machine == "c6201"]
HAND = "wollinger.c64x.rc6.hand.cycles"
# Each critical path -> the single-block case whose trace it is taken from.
_PATHS = "rijndael", "twofish", "rc6.enc", "rc6.dec", "mars", "serpent.enc", "serpent.dec"
PATHS = {f"wollinger.path.{n}": Case(n.partition(".")[0], "c6201", n.endswith(".dec"), 1) for n in _PATHS}


def size_id(case: Case) -> str:
    """The row of Table 2 for a case of Table 1."""
    return f"wollinger.t2.{case.name}.{case.direction}.{case.mode}.program"


def rate(case: Case, cycles: float) -> float:
    """Mbit/s at the machine's clock."""
    clock: int = machine(case.machine).parameters["clock_mhz"]
    return 128 * clock / cycles


@cache
def critical_path(traced: Trace) -> int:
    """The critical path on Clapp's machine. It needs only the selected instructions, and no schedule."""
    clapp = machine("clapp")
    return Program(traced, clapp, clapp.target(), Options()).critical_path


def rom(traces: Iterable[Trace]) -> int:
    """The bytes of the constant tables that any of the traces reads."""
    routines = [routine for traced in traces for routine in traced.routines.values()]
    arrays = {op.array for routine in routines for op in operations(routine.body)}
    return sum(array.size for array in arrays if array and array.kind == "table")


def measured(reading: Reading) -> Rows:
    """The cycles, sizes and paths."""
    rows: Rows = {case.id: measure(case, reading).cycles for case in cases()}
    rows |= {size_id(case): compiled(case, reading).program.code_bytes for case in ON_C6201}
    for name in NAMES:
        rows[f"wollinger.t2.{name}.rom"] = rom(trace(c, reading) for c in ON_C6201 if c.name == name)
    return rows | {key: critical_path(trace(case, reading)) for key, case in PATHS.items()}


def derived(given: Rows, quoted: Mapping[str, float]) -> Rows:
    """Every rate, ratio, mean and cell of the draft, from the cycle counts."""
    rows: Rows = {}
    for case in cases():
        line = f"wollinger.{case.table}.{case.name}.{case.direction}"
        rows[f"{line}.{case.mode}.rate"] = speed = rate(case, given[case.id])
        if case.blocks > 1:
            rows[f"{line}.ratio"] = speed / quoted[f"{line}.pentium.rate"]
        elif (case.name, case.machine) == ("rc6", "c6201"):
            draft = f"wollinger.draft.rc6.{case.direction}.single"
            rows |= {f"{draft}.cycles": given[case.id], f"{draft}.rate": speed}
    for name, mode in product(NAMES, MODES):
        both = (rows[f"wollinger.t1.{name}.{direction}.{mode}.rate"] for direction in DIRECTIONS)
        rows[f"wollinger.mean.{name}.{mode}"] = fmean(both)
    return rows


def experiments() -> dict[str, Rows]:
    """Three sensitivities, each one change to the first reading. The paper supports none of them."""

    def changed(chosen: list[Case], change: Callable[[Program], Program]) -> Rows:
        own = {case: timed(change(compiled(case).program)).cycles for case in chosen}
        return {case.id: min(own[case], own[case.single]) for case in chosen}

    def recompiled(**options: Any) -> Callable[[Program], Program]:
        return lambda program: program.with_options(replace(program.options, **options))

    tabled = [case for case in cases() if case.name in ("twofish", "rijndael", "mars")]
    rc6 = [case for case in ON_C6201 if case.name == "rc6"]
    serpent = [case for case in cases() if (case.name, case.blocks) == ("serpent", 1)]
    return {
        "no bank conflicts": changed(tabled, lambda p: p.timed_on(machine("c6201", bank_conflicts=False))),
        "RC6 with two multiplies": changed(rc6, recompiled(idiom="two multiplies")),
        "Serpent in source order": changed(serpent, recompiled(in_order=True)),
    }
