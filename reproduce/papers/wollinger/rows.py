"""From measurements to the paper's rows: cycles, sizes and paths, and the arithmetic on them."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from reproduce.compiler.program import Program
from reproduce.compiler.target import Options
from reproduce.models import machine
from reproduce.tracing import Trace
from reproduce.tracing.routine import operations

from ..results import Rows
from .cases import CIPHERS, DIRECTIONS, MODES, Case, Measurement, cases

HAND = "wollinger.c64x.rc6.hand.cycles"
# Each critical path -> the single-block case whose trace it is taken from.
PATHS = {
    f"wollinger.path.{name}": Case(name.partition(".")[0], "c6201", name.endswith(".dec"), 1)
    for name in ("rijndael", "twofish", "rc6.enc", "rc6.dec", "mars", "serpent.enc", "serpent.dec")
}


def size_id(case: Case) -> str:
    """The row of Table 2 for a case of Table 1."""
    return f"wollinger.t2.{case.name}.{case.direction}.{MODES[case.blocks == 1]}.program"


def rate(case: Case, cycles: float) -> float:
    """Mbit/s at the machine's clock."""
    clock: int = machine(case.machine).parameters["clock_mhz"]
    return 128 * clock / cycles


def critical_path(trace: Trace) -> int:
    """On Clapp's machine. It takes the selected instructions alone, so nothing is scheduled."""
    clapp = machine("clapp")
    return Program(trace, clapp, clapp.target(), Options()).critical_path


def rom(traces: Iterable[Trace]) -> int:
    """The bytes of the constant tables that any of the traces reads."""
    routines = [routine for trace in traces for routine in trace.routines.values()]
    arrays = {op.array for routine in routines for op in operations(routine.body)}
    return sum(array.size for array in arrays if array and array.kind == "table")


def of_programs(measured: Mapping[Case, Measurement]) -> Rows:
    """Cycles and sizes, from each case's own program. A multi-block case needs its neighbour."""
    rows: Rows = {}
    for case, own in measured.items():
        rows[case.id] = min(own.cycles, measured[case.single].cycles)
        if case.machine == "c6201":
            rows[size_id(case)] = own.program.code_bytes
    for name, ours in CIPHERS.items():
        traces = {case.decrypt: own.program.trace for case, own in measured.items() if case.cipher == ours}
        if len(traces) == len(DIRECTIONS):
            rows[f"wollinger.t2.{name}.rom"] = rom(traces.values())
    return rows


def with_derived(given: Rows, quoted: Mapping[str, float]) -> Rows:
    """The rows, and every rate, ratio, mean and cell of the draft that follows from them."""
    rows = dict(given)
    for case in (case for case in cases() if case.id in given):
        line, mode, _ = case.id.rsplit(".", 2)
        rows[f"{line}.{mode}.rate"] = speed = rate(case, given[case.id])
        if mode == "multi":
            rows[f"{line}.ratio"] = speed / quoted[f"{line}.pentium.rate"]
        elif (case.cipher, case.machine) == ("rc6", "c6201"):
            draft = line.replace(".t1.", ".draft.")
            rows |= {f"{draft}.single.cycles": given[case.id], f"{draft}.single.rate": speed}
    for name in CIPHERS:
        for mode in MODES:
            both = [f"wollinger.t1.{name}.{direction}.{mode}.rate" for direction in DIRECTIONS]
            if all(key in rows for key in both):
                rows[f"wollinger.mean.{name}.{mode}"] = fmean(rows[key] for key in both)
    return rows
