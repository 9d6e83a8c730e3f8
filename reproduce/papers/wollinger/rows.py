"""From measurements to the paper's rows: cycles, sizes and paths, and the arithmetic on them."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from reproduce.compiler.program import Program
from reproduce.compiler.target import Options
from reproduce.models import machine
from reproduce.tracing import Trace
from reproduce.tracing.routine import operations

from .cells import CIPHERS, DIRECTIONS, MODES, Cell, Measurement, cells

Rows = dict[str, float]

HAND = "wollinger.c64x.rc6.hand.cycles"
# Each critical path -> the single-block cell whose trace it is taken from.
PATHS = {
    f"wollinger.path.{name}": f"wollinger.t1.{name if '.' in name else f'{name}.enc'}.single.cycles"
    for name in ("rijndael", "twofish", "rc6.enc", "rc6.dec", "mars", "serpent.enc", "serpent.dec")
}


def size_id(cell: Cell) -> str:
    """The row of Table 2 for a cell of Table 1."""
    return cell.id.replace(".t1.", ".t2.").replace(".cycles", ".program")


def rate(cell: Cell, cycles: float) -> float:
    """Mbit/s at the machine's clock."""
    clock: int = machine(cell.machine).parameters["clock_mhz"]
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


def of_programs(measured: Mapping[Cell, Measurement]) -> Rows:
    """Cycles and sizes, from each cell's own program. A multi-block cell needs its neighbour."""
    rows: Rows = {}
    for cell, own in measured.items():
        rows[cell.id] = min(own.cycles, measured[cell.single].cycles)
        if cell.machine == "c6201":
            rows[size_id(cell)] = own.program.code_bytes
    for name, ours in CIPHERS.items():
        traces = {cell.decrypt: own.program.trace for cell, own in measured.items() if cell.cipher == ours}
        if len(traces) == len(DIRECTIONS):
            rows[f"wollinger.t2.{name}.rom"] = rom(traces.values())
    return rows


def with_derived(given: Rows, quoted: Mapping[str, float]) -> Rows:
    """The rows, and every rate, ratio, mean and cell of the draft that follows from them."""
    rows = dict(given)
    for cell in (cell for cell in cells() if cell.id in given):
        line, mode, _ = cell.id.rsplit(".", 2)
        rows[f"{line}.{mode}.rate"] = speed = rate(cell, given[cell.id])
        if mode == "multi":
            rows[f"{line}.ratio"] = speed / quoted[f"{line}.pentium.rate"]
        elif (cell.cipher, cell.machine) == ("rc6", "c6201"):
            draft = line.replace(".t1.", ".draft.")
            rows |= {f"{draft}.single.cycles": given[cell.id], f"{draft}.single.rate": speed}
    for name in CIPHERS:
        for mode in MODES:
            both = [f"wollinger.t1.{name}.{direction}.{mode}.rate" for direction in DIRECTIONS]
            if all(key in rows for key in both):
                rows[f"wollinger.mean.{name}.{mode}"] = fmean(rows[key] for key in both)
    return rows
