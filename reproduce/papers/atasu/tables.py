"""What the exhibits show beside the paper's rows, as lists of lines."""

from typing import Any

from .rows import COMPACT, SIZED, look_up_tables, mix_share, one_mix_column
from .runs import DIRECTIONS, Reading, break_even, program

MISS_COSTS = 0, 10, 20, 30, 60, 80, 100


def tables() -> dict[str, list[dict[str, Any]]]:
    """By name. Columns `enc` and `dec` are the two directions."""
    fitted = program("bc", "enc").machine.parameters["miss_cycles"]
    return {
        "used": [{"version": v} | {d: list(look_up_tables(v, d)) for d in DIRECTIONS} for v in SIZED],
        "shares": [{"version": v} | {d: mix_share(v, d) for d in DIRECTIONS} for v in COMPACT],
        "listing": [
            {"instruction": str(line), "source": str(line.origin and line.origin.source)}
            for line in one_mix_column("proposed")
        ],
        "miss-cost": [
            {"miss_cycles": cost} | {d: break_even(d, Reading(miss_cycles=cost)) for d in DIRECTIONS}
            for cost in sorted({*MISS_COSTS, fitted})
        ],
    }
