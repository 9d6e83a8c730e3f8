"""What the exhibits show beside the paper's rows, as lists of lines."""

from ..results import Table
from .rows import COMPACT, SIZED, look_up_tables, mix_share, one_mix_column
from .runs import DIRECTIONS, READINGS, Case, Reading, break_even, cold, program

MISS_COSTS = 0, 10, 20, 30, 60, 80, 100


def _shares(reading: Reading) -> Table:
    return [{"version": v} | {d: mix_share(Case(v, d), reading) for d in DIRECTIONS} for v in COMPACT]


def tables() -> dict[str, Table]:
    """Every table, by its name. Columns `enc` and `dec` are the two directions."""
    fitted = program(Case("bc", "enc")).machine.parameters["miss_cycles"]
    return {
        "used": [{"version": v} | {d: list(look_up_tables(v, d)) for d in DIRECTIONS} for v in SIZED],
        "shares": READINGS.both(_shares),
        "listing": [
            {"instruction": str(line), "source": str(line.origin and line.origin.source)}
            for line in one_mix_column("proposed")
        ],
        "cold-causes": [
            {"version": v, "direction": d} | cold(Case(v, d), 1) for d in DIRECTIONS for v in ("bc", "v2")
        ],
        "miss-cost": [
            {"miss_cycles": cost} | {d: break_even(d, cost) for d in DIRECTIONS}
            for cost in sorted({*MISS_COSTS, fitted})
        ],
    }
