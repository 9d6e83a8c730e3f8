"""From measurements to the paper's rows: cycles, sizes and paths, and the arithmetic on them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from statistics import fmean

from reproduce.compiler.program import Program
from reproduce.compiler.target import Options
from reproduce.models import machine
from reproduce.tracing import Trace
from reproduce.tracing.routine import operations

from ..results import Rows
from .cases import MODES, NAMES, Case, Reading, cases, compiled, measure, trace

HAND = "wollinger.c64x.rc6.hand.cycles"
# Each critical path -> the single-block case whose trace it is taken from.
PATHS = {
    f"wollinger.path.{name}": Case(name.partition(".")[0], "c6201", name.endswith(".dec"), 1)
    for name in ("rijndael", "twofish", "rc6.enc", "rc6.dec", "mars", "serpent.enc", "serpent.dec")
}


def size_id(case: Case) -> str:
    """The row of Table 2 for a case of Table 1."""
    return f"wollinger.t2.{case.name}.{case.direction}.{case.mode}.program"


def rate(case: Case, cycles: float) -> float:
    """Mbit/s at the machine's clock."""
    clock: int = machine(case.machine).parameters["clock_mhz"]
    return 128 * clock / cycles


@cache
def critical_path(traced: Trace) -> int:
    """On Clapp's machine. It takes the selected instructions alone, so nothing is scheduled."""
    clapp = machine("clapp")
    return Program(traced, clapp, clapp.target(), Options()).critical_path


def rom(traces: Iterable[Trace]) -> int:
    """The bytes of the constant tables that any of the traces reads."""
    routines = [routine for traced in traces for routine in traced.routines.values()]
    arrays = {op.array for routine in routines for op in operations(routine.body)}
    return sum(array.size for array in arrays if array and array.kind == "table")


def measured(reading: Reading) -> Rows:
    """The cycles, sizes and paths. No choice bears on the estimate for hand assembly."""
    rows: Rows = {case.id: measure(case, reading).cycles for case in cases()}
    on_c6201 = [case for case in cases() if case.machine == "c6201"]
    rows |= {size_id(case): compiled(case, reading).program.code_bytes for case in on_c6201}
    for name in NAMES:
        rows[f"wollinger.t2.{name}.rom"] = rom(trace(c, reading) for c in on_c6201 if c.name == name)
    rows |= {key: critical_path(trace(case, reading)) for key, case in PATHS.items()}
    by_hand = (Case("rc6", "c64x", decrypt, 1) for decrypt in (False, True))
    return rows | {HAND: fmean(compiled(case, effort="best").cycles for case in by_hand)}


def derived(given: Rows, quoted: Mapping[str, float]) -> Iterator[tuple[str, float, tuple[str, ...]]]:
    """Every rate, ratio, mean and cell of the draft: its id, its value, and the counts that it comes from."""
    for case in cases():
        line, speed = f"wollinger.{case.table}.{case.name}.{case.direction}", rate(case, given[case.id])
        yield f"{line}.{case.mode}.rate", speed, (case.id,)
        if case.blocks > 1:
            yield f"{line}.ratio", speed / quoted[f"{line}.pentium.rate"], (case.id,)
        elif (case.name, case.machine) == ("rc6", "c6201"):
            yield f"wollinger.draft.rc6.{case.direction}.single.cycles", given[case.id], (case.id,)
            yield f"wollinger.draft.rc6.{case.direction}.single.rate", speed, (case.id,)
    for name, mode in product(NAMES, MODES):
        both = [case for case in cases() if (case.name, case.machine, case.mode) == (name, "c6201", mode)]
        mean = fmean(rate(case, given[case.id]) for case in both)
        yield f"wollinger.mean.{name}.{mode}", mean, tuple(case.id for case in both)
